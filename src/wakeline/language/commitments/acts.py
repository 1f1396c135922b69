"""Whether two verbs name one act, as "buy" and "pick up" may."""

import re
from collections import defaultdict
from functools import cache

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments.detection import plain_form, verb_of
from wakeline.language.commitments.lexicon import ACTS

ANY = "any"  # the act of "do" or "handle", and of no verb at all

_SAME: dict[str, str] = {verb: act for act, verbs in ACTS["same"].items() for verb in verbs.split()}
# Verbs that are built so name one precise act, and are nobody's slang for another.
_PRECISE = lazy_regex(r"\w{3,}(?:ate|i[sz]e|ify|[^e]en|ировать)|(?:un|de|dis)\w{5,}")
_UNDOING = ("un", "de", "dis")
_CAUSING = ("get", "have")  # "get the tap fixed"
_PARTICLE_REACH = 5  # words after its verb: "give Pete his drill back"
_LOOSE_PARTICLES = frozenset({"back", "off", "up", "out", "over", "down", "from", "know"})
_RESULTS = frozenset({"done", "ready", "sorted", "working", "running"})
_LOOSE_NOUNS = frozenset({"look", "read", "ring", "call", "buzz", "word", "line"})


def term_for(verb: str) -> str:
    """What is stored for a verb, which its plain synonyms share."""
    return _SAME.get(verb, verb) or ANY


def verb_phrase(verb: str, task: str) -> str:
    """The verb with its particle, or the one that an empty verb leads to: "finish writing"."""
    words = re.findall(r"[\w'-]+", plain_form(task))
    following = words[words.index(verb) + 1 :][:_PARTICLE_REACH] if verb in words else []
    loose = [word for word in following if word in _LOOSE_PARTICLES | _LOOSE_NOUNS | _RESULTS]
    phrases = (f"{verb}_{word}" for word in (*following[:1], *loose))
    phrase = next((each for each in phrases if each in _acts()), verb)
    if term_for(phrase) == ANY or ANY in acts_of(phrase):
        if phrase in _CAUSING:  # not the first two: "get the signed lease"
            doings = [word for word in following[2:] if word.endswith("ed")]
        else:
            doings = [word for word in following[:3] if word.endswith("ing")]
        return next(filter(None, map(verb_of, doings)), phrase)
    return phrase


def are_synonyms(one: str, other: str) -> bool:
    terms = {term_for(one), term_for(other)}
    return len(terms) == 1 or ANY in terms


def are_akin(one: str, other: str) -> bool | None:
    """Whether two verb phrases may name one act. None if the lexicon cannot tell."""
    acts, other_acts = acts_of(one), acts_of(other)
    if one == other or acts & other_acts or ANY in acts | other_acts:
        return True
    undoes = any(one == prefix + other or other == prefix + one for prefix in _UNDOING)
    are_known = (acts or _PRECISE.fullmatch(one)) and (other_acts or _PRECISE.fullmatch(other))
    return False if undoes or are_known else None


def are_near(one: str, other: str) -> bool:
    """Whether the acts differ, yet one errand may be put either way: "call" and "ask"."""
    groups = map(str.split, ACTS["near"])
    return any(acts_of(one) & {*group} and acts_of(other) & {*group} for group in groups)


def acts_of(phrase: str) -> frozenset[str]:
    """The acts that a verb phrase may name; none if the lexicon lacks it."""
    return frozenset(_acts().get(phrase or ANY, ()))


@cache
def _acts() -> dict[str, set[str]]:
    acts = defaultdict(set, {verb: {verb} for verb in ACTS["distinct"].split()})
    for act, verbs in (*ACTS["same"].items(), *ACTS["akin"].items()):
        for verb in (act, *verbs.split()):
            acts[verb].add(act)
    for verbs, meant in ACTS["loose"].items():
        acts |= {verb: set(meant.split()) for verb in verbs.split()}
    return dict(acts)
