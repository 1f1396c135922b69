"""Standing rules: what the user told an agent, and should not have to tell the next one.

A logistic regression scores each sentence of a prompt. `python -m benchmarks.agents.fitting`
writes its weights.
"""

import itertools
import math
import re
from collections.abc import Collection, Iterator
from functools import cache

from wakeline.core.assertions import Assertion, Claim, ContextType, Predicate
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import RuleData
from wakeline.core.records import ME, Item
from wakeline.extract.rule import Rule, Similarity
from wakeline.language import markdown
from wakeline.language.packaged import packaged_toml
from wakeline.language.sentences import sentences
from wakeline.language.terms import stem, terms
from wakeline.language.tokens import fold

WEIGHTS = "standing_rule_weights.toml"
SURE, POSSIBLE = 0.68, 0.4  # a sentence between them must be said in several sessions
SEVERAL = 2
AGAINST = "-"  # leads the term of something that is ruled out

_NEVER_SHOWN = 1_000_000  # sources needed
_LONGEST_PROMPT, _LONGEST_SENTENCE = 2_000, 300
_ALIKE = 0.6
_QUOTED_LINE = lazy_regex(r"^[ \t]*[>|].*", re.M)
_TOKEN = lazy_regex(r"[^\W\d_]+|[?,]")
_TELLING_WORDINGS = ("guide", "henceforth", "commandment", "question")
# In Russian, "don't" and "doesn't" are one word, and the verb's ending tells them apart.
_NOT_A_COMMAND = lazy_regex(r"\bне(?= \w+(?:[ую]|[еиюуая]т|л[ао]?|ся|сь|но)\b)")
_SHAPES = {
    "NUMBER": lazy_regex(r"\d"),
    "NAME": lazy_regex(r"[a-z][A-Z]|\w[_/.]\w|[`@]"),
    "SHOUTED": lazy_regex(r"\b[A-ZА-Я]{2,} [A-ZА-Я]{2,}|!"),
    "LISTED": lazy_regex(r'^(?:\W*\d|[-+#/"“])'),
    "BARE PLURAL": lazy_regex(r"(?<!the )(?<!these )(?<!those )\b[a-z]{2,}[^\Wisu]s\b"),
}
_CLAUSE_END = lazy_regex(r"[,;:]\s|\s[-–—]\s|\bbut\b")


def read(item: Item) -> Iterator[Claim]:
    if item.pool != "agents" or item.author != ME:
        return
    for sentence in sentences_of(item.text):
        retracts = bool(_wording("retraction").search(_plain(sentence)))
        likelihood = chance(sentence)
        if (retracts or likelihood >= POSSIBLE) and (meaning := meaning_of(sentence)):
            needs = _NEVER_SHOWN if retracts else 1 if likelihood >= SURE else SEVERAL
            yield Claim(
                predicate=Predicate.RULE,
                type=ContextType.PROCEDURAL,
                text=sentence,
                terms=meaning,
                project=None if _wording("everywhere").search(_plain(sentence)) else item.project,
                confidence=round(min(likelihood, 0.9), 2),
                data=RuleData(needs=needs, session=item.thread or item.id, retracts=retracts),
            )


def sentences_of(prompt: str) -> list[str]:
    """A long prompt is a pasted plan or log, with the user's own words before or after it."""
    text = _QUOTED_LINE.sub("", markdown.without_code(prompt)).strip()
    if len(text) > _LONGEST_PROMPT:
        ends = (text.partition("\n\n")[0], text.rpartition("\n\n")[2])
        text = "\n\n".join(each for each in ends if len(each) <= _LONGEST_PROMPT)
    return [each for each in sentences(text) if len(each) <= _LONGEST_SENTENCE]


def chance(sentence: str) -> float:
    weights = _weights()
    return 1 / (1 + math.exp(-sum(weights.get(name, 0.0) for name in features(sentence))))


def features(sentence: str) -> set[str]:
    """Its words, their sorts, pairs of either, and signs that it is about one thing or all."""
    plain = _plain(sentence)
    words = _TOKEN.findall(_NOT_A_COMMAND.sub("doesnt", plain))
    sorts = [_sorts().get(word, "_") for word in words]
    stems = [stem(word) for word in words]
    mixed = [word if sort == "_" else sort for word, sort in zip(stems, sorts, strict=True)]
    runs = [sort for sort, _ in itertools.groupby(sorts)]
    rows = {"sorts": runs, "words": words, "mixed": mixed}
    pairs = {
        f"{name}: {one} {other}"
        for name, row in rows.items()
        for one, other in itertools.pairwise(["^", *row, "$"])
    }
    wordings = {f"FOUND {name}" for name in _TELLING_WORDINGS if _wording(name).search(plain)}
    unguided = _wording("guide").sub("", sentence)
    shapes = {name for name, shape in _SHAPES.items() if shape.search(unguided)}
    length = f"LENGTH {len(words).bit_length()}"
    return {"ANY", length, *sorts, *stems, *pairs, *wordings, *shapes} - {"_"}


def meaning_of(sentence: str) -> frozenset[str]:
    """The terms of what it asks for, and of what it rules out: `pnpm` and `-npm`."""
    meaning: set[str] = set()
    for clause in _CLAUSE_END.split(_wording("retraction").sub(" ", _plain(sentence))):
        wanted, *ruled_out = _wording("against").split(_wording("reminder").sub(" ", clause))
        meaning |= _topic(wanted) | {AGAINST + term for term in _topic(" ".join(ruled_out))}
    return frozenset(meaning)


def same(claim: Claim, known: Assertion, _: Similarity) -> bool:
    is_of_a_kind = claim.as_rule.retracts == known.as_rule.retracts
    return is_of_a_kind and claim.project == known.project and are_alike(claim.terms, known.terms)


def are_alike(one: Collection[str], other: Collection[str]) -> bool:
    return len({*one} & {*other}) >= _ALIKE * len({*one, *other})


def overrides(later: Assertion, rule: Assertion) -> bool:
    """Whether it takes the rule back, or says the opposite."""
    if later.as_rule.retracts:
        named = _unsigned(later.terms)
        return len(named & _unsigned(rule.terms)) > _ALIKE * len(named)
    opposite = {term[1:] if term[0] == AGAINST else AGAINST + term for term in later.terms}
    wanted = _wanted(rule.terms)
    return are_alike(opposite, rule.terms) or (bool(wanted) and wanted == _wanted(opposite))


def _wanted(meaning: Collection[str]) -> set[str]:
    return {term for term in meaning if term[0] != AGAINST}


def _unsigned(meaning: Collection[str]) -> set[str]:
    return {term.removeprefix(AGAINST) for term in meaning}


def _topic(plain: str) -> set[str]:
    return set(terms(" ".join(w for w in plain.split() if w.strip(".!?,") not in _sorts())))


def _plain(sentence: str) -> str:
    return fold(sentence).replace("'", "").replace("’", "")


@cache
def _sorts() -> dict[str, str]:
    listed = packaged_toml(__package__, "standing_rules.toml")["sorts"]
    return {word: sort for sort, words in listed.items() for word in fold(words).split()}


@cache
def _wording(name: str) -> re.Pattern[str]:
    choices = packaged_toml(__package__, "standing_rules.toml")["wordings"][name]
    return re.compile(rf"\b(?:{'|'.join(choices)})\b", re.IGNORECASE)


@cache
def _weights() -> dict[str, float]:
    return packaged_toml(__package__, WEIGHTS)


RULE = Rule(Predicate.RULE, read, same, edition=2)
