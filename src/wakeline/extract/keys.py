"""Whether two keys ask the same question.

Their terms are paired off, and what is left unpaired decides.
"""

import re
from enum import IntEnum

from wakeline.core.patterns import lazy_regex
from wakeline.extract import key_words, lexicon, pairing, thesaurus, wordings
from wakeline.extract.lexicon import Sort, Term
from wakeline.extract.rule import Similarity
from wakeline.language.tokens import fold

_TRANSLATED_PHRASE = 0.86
_VERB_OF_A_NOUN = 0.5
_MOST_TERMS_GUESSED = 3
_USES = frozenset({"frontend", "backend", "new", "unit", "integration", "e2e", "work", "personal"})
_SAYS_WHAT_FOR = frozenset({"for", "in", "on", "when", "with", "для", "в", "на", "при"})
# Implied terms that say nothing about which attribute is asked for.
_BACKGROUND = frozenset({"code", "project", "git", "environment", "base", "ui", "info"})
# Those that ask for the thing itself, as opposed to something that it has.
_THE_THING_ITSELF = _BACKGROUND | {"tool", "style", "person", "brand"}
# What one key may leave out if both have one of these: "when does it start", "e-mail address".
_GOES_WITHOUT_SAYING = {
    "date": {"start", "end", "open", "close", "arrival", "departure"}
    | {"deadline", "expiry", "birthday", "retention"},
    "start": {"time"},
    "place": {"email", "home"},
}
_NUMBER = lazy_regex(r"\b(?:number|номер)\b", re.IGNORECASE)
_VERSION = lazy_regex(r" v?\d[\d.]*$")
_SHAPES = {
    "number": lazy_regex(r"^(?!(?:i?[A-Z][a-z]{3,} )+\w+(?: [A-Z]\w+)*$).*\d"),  # not "Pixel 8"
    "passcode": lazy_regex(r"\d"),
    "place": lazy_regex(r"\d|\w[./]\w|^[~/]"),
}


class Match(IntEnum):
    DIFFERENT = 0
    BROADER = 1  # the stored key is the general preference behind the one asked
    LIKELY = 2  # the same, unless another stored key fits as well
    SAME = 3


def compare(asked: str, stored: str, similarity: Similarity, value: str = "") -> Match:
    """`value` is the stored answer, whose shape may show what a short key stands for."""
    asked_terms, stored_terms = key_words.terms_of(asked), key_words.terms_of(stored)
    if not asked_terms or not stored_terms:
        return Match.SAME if asked.casefold() == stored.casefold() else Match.DIFFERENT
    if key_words.tell_apart(asked, stored) or _lacks_the_number(asked, stored, value):
        return Match.DIFFERENT
    surely_left = pairing.by_words(asked_terms, stored_terms)
    extra, missing = _without_guesses(*surely_left, similarity)
    shared = [term for term in (*asked_terms, *stored_terms) if term not in extra + missing]
    if not shared or (_essential(stored_terms) and not _essential(shared)):
        return Match.DIFFERENT
    is_sure = (extra, missing) == surely_left
    extra, missing = _unexplained(extra, shared), _unexplained(missing, shared)
    added, left_out = _essential(extra), _essential(missing)
    # A word in each key, however idle, may be what is asked: where one buys it, or stores it.
    if not (added and left_out) and (
        _says_nothing(added or left_out, asked if added else stored, shared, similarity)
        or (_only_names_a_kind(left_out) and not _attributes(extra))
    ):
        match = _by_attributes(_attributes(extra), _attributes(missing), value)
        return match if is_sure and not (added or left_out) else min(match, Match.LIKELY)
    if not left_out and _is_a_taste(stored, shared) and _narrows(added):
        return Match.BROADER
    return Match.DIFFERENT


def _lacks_the_number(asked: str, stored: str, value: str) -> bool:
    """The lexicon takes "phone" for "phone number", yet its value may be a model."""
    is_asked, is_stored = (bool(_NUMBER.search(key)) for key in (asked, stored))
    return bool(value) and is_asked and not is_stored and not _may_be("number", value)


def _essential(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.sort not in (Sort.IMPLIED, Sort.LIGHT)]


def _attributes(terms: list[Term]) -> set[str]:
    return {term.key for term in terms if term.sort is Sort.IMPLIED} - _BACKGROUND


def _without_guesses(
    extra: list[Term], missing: list[Term], similarity: Similarity
) -> pairing.Unpaired:
    if max(len(_essential(extra)), len(_essential(missing))) > _MOST_TERMS_GUESSED:
        return extra, missing
    extra, missing = pairing.by_similarity(extra, missing, similarity)
    if _is_a_translation(_essential(extra), _essential(missing), similarity):
        paired = _essential(extra + missing)
        return [t for t in extra if t not in paired], [t for t in missing if t not in paired]
    return extra, missing


def _is_a_translation(one: list[Term], other: list[Term], similarity: Similarity) -> bool:
    """Of one word by two, as with "payslip" and "расчётный лист"."""
    if {len(one), len(other)} != {1, 2} or any(term.is_particular for term in one + other):
        return False
    first, second = (" ".join(term.written for term in side) for side in (one, other))
    return first.isascii() != second.isascii() and similarity(first, second) >= _TRANSLATED_PHRASE


def _unexplained(unpaired: list[Term], shared: list[Term]) -> list[Term]:
    """Without a word that only repeats a shared one: "when is the deadline", "the start time"."""
    attributes = {term.key for term in shared}
    return [
        term
        for term in unpaired
        if attributes.isdisjoint(_GOES_WITHOUT_SAYING.get(term.key, ()))
        and not (pairing.is_vague(term) and attributes.intersection(lexicon.asks_for(term)))
    ]


def _says_nothing(
    unpaired: list[Term], key: str, shared: list[Term], similarity: Similarity
) -> bool:
    if all(key_words.is_idle(term, key) for term in unpaired):
        return True
    return len(unpaired) == 1 and _is_the_usual_verb(unpaired[0], key, shared, similarity)


def _is_the_usual_verb(term: Term, key: str, shared: list[Term], similarity: Similarity) -> bool:
    """As in "who brews my coffee". After "when", a verb is the event that is asked about."""
    verbs = {fold(parts["verb"]) for parts in wordings.matches("verb_in_a_question", key)}
    is_verb = term.written in verbs and key_words.may_be_a_verb(term, key)
    if not is_verb or any(each.key in ("date", "time") for each in shared):
        return False
    nouns = _essential(shared)
    return any(similarity(term.written, noun.written) >= _VERB_OF_A_NOUN for noun in nouns)


def _only_names_a_kind(left_out: list[Term]) -> bool:
    """As the last word of "laptop model" does. Russian puts it first."""
    return len(left_out) == 1 and all(
        thesaurus.is_listed_as(term, "idle", "as_the_last_word")
        and bool(term.after) == term.written.isascii()
        for term in left_out
    )


def _by_attributes(asked: set[str], stored: set[str], value: str) -> Match:
    """Of two keys about one thing, with the attributes that only one of them names."""
    if asked and stored:
        return Match.DIFFERENT
    if asked | stored <= _THE_THING_ITSELF:
        return Match.SAME
    if "place" in stored:  # "my dentist" does not ask for the dentist's address
        return Match.DIFFERENT
    fits = all(_may_be(attribute, value) for attribute in asked - _THE_THING_ITSELF)
    return Match.LIKELY if fits else Match.DIFFERENT


def _may_be(attribute: str, value: str) -> bool:
    """ "Dr Li" is no number, and "Postgres" is neither the database's name nor its settings."""
    if lexicon.tool_named(_VERSION.sub("", value)):
        return False
    return attribute not in _SHAPES or bool(_SHAPES[attribute].search(value))


def _is_a_taste(stored: str, shared: list[Term]) -> bool:
    return any(term.sort in (Sort.TASTES, Sort.LIKING) for term in (*shared, *lexicon.read(stored)))


def _narrows(extra: list[Term]) -> bool:
    """Whether these only say what the thing is for, as opposed to whose or which it is."""
    if not extra or any(term.sort is Sort.QUALIFIERS and term.key not in _USES for term in extra):
        return False
    return extra[0].sort is Sort.TOOLS or extra[0].after in _SAYS_WHAT_FOR
