"""Whether two keys ask the same question.

Terms are paired off, by the lexicon and then by similarity. What is left unpaired decides.
"""

from enum import IntEnum

from wakeline.knowledge import lexicon, names, wordings
from wakeline.knowledge.lexicon import Sort, Term
from wakeline.knowledge.rule import Similarity
from wakeline.text.terms import fold

_SYNONYM = 0.86
_TRANSLATION = 0.8
_SAME_QUESTION = 0.6
_MOST_TERMS_COMPARED = 3
_NEVER_SIMILAR = (Sort.QUALIFIERS, Sort.TOOLS, Sort.NAME)
_USES = frozenset({"frontend", "backend", "new", "unit", "integration", "e2e", "work", "personal"})
_SAYS_WHAT_FOR = frozenset({"for", "in", "on", "when", "with", "для", "в", "на", "при"})
_ATTRIBUTES = frozenset({"place", "person", "number", "command"})
_QUESTION_WORDS = ("when", "когда", "how much", "how long")
# Implied terms that say nothing about which attribute is asked for.
_BACKGROUND = frozenset({"code", "project", "git", "setting", "environment", "base", "ui", "info"})


class Match(IntEnum):
    DIFFERENT = 0
    BROADER = 1  # the stored key is the general preference behind the one asked
    LIKELY = 2  # the same, unless another stored key fits as well
    SAME = 3


def compare(asked: str, stored: str, similarity: Similarity) -> Match:
    asked_terms, stored_terms = _terms(asked), _terms(stored)
    if not asked_terms or not stored_terms:
        return Match.SAME if asked.casefold() == stored.casefold() else Match.DIFFERENT
    if _runs_backwards(asked_terms, stored_terms):
        return Match.DIFFERENT
    extra = [term for term in asked_terms if term not in stored_terms]
    missing = [term for term in stored_terms if term not in asked_terms]
    if max(len(_essential(extra)), len(_essential(missing))) > _MOST_TERMS_COMPARED:
        return Match.DIFFERENT
    extra, missing = without_pairs(extra, missing, similarity)
    if _is_a_translation(_essential(extra), _essential(missing), similarity):
        extra, missing = [], []
    shared = [term for term in stored_terms if term not in missing]
    extra, missing = _unexplained(extra, shared), _unexplained(missing, shared)
    if not shared or (_essential(stored_terms) and not _essential(shared)):
        return Match.DIFFERENT
    if not _essential(extra + missing):
        is_open = any({term.key for term in side} <= _BACKGROUND for side in (extra, missing))
        return Match.SAME if is_open else Match.DIFFERENT
    if _differs_by_one_loose_word(asked, extra, stored, missing):
        return Match.LIKELY if similarity(asked, stored) >= _SAME_QUESTION else Match.DIFFERENT
    if not _essential(missing) and _is_a_taste(stored, shared) and _narrows(extra):
        return Match.BROADER
    return Match.DIFFERENT


def _terms(key: str) -> list[Term]:
    plain = wordings.pattern("conjunction").sub(r"\1", key)
    terms = [term for term in lexicon.read(plain) if term.sort is not Sort.LIKING]
    return list(dict.fromkeys([term for term in terms if term.sort is not Sort.LIGHT] or terms))


def _essential(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.sort is not Sort.IMPLIED]


def _runs_backwards(one: list[Term], other: list[Term]) -> bool:
    """From A to B is not from B to A."""

    def after(terms: list[Term], *words: str) -> set[Term]:
        return {term for term in terms if term.after in words}

    return any(
        after(first, "from", "из") & after(second, "to", "в")
        for first, second in ((one, other), (other, one))
    )


def without_pairs(
    extra: list[Term], missing: list[Term], similarity: Similarity
) -> tuple[list[Term], list[Term]]:
    unpaired, missing = [], list(missing)
    for term in extra:
        if partner := next((each for each in missing if _stands_for(term, each, similarity)), None):
            missing.remove(partner)
        else:
            unpaired.append(term)
    return unpaired, missing


def _stands_for(one: Term, other: Term, similarity: Similarity) -> bool:
    if other.key in lexicon.asks_for(one) or one.key in lexicon.asks_for(other):
        return _is_vague(one) or _is_vague(other)
    translated = one.written.isascii() != other.written.isascii()
    if translated and Sort.NAME in (one.sort, other.sort):
        return names.sounds(one.written) == names.sounds(other.written)
    if one.sort in _NEVER_SIMILAR or other.sort in _NEVER_SIMILAR:
        return False
    if Sort.UNKNOWN not in (one.sort, other.sort):  # the lexicon tells them apart
        return False
    return similarity(one.written, other.written) >= (_TRANSLATION if translated else _SYNONYM)


def _is_a_translation(one: list[Term], other: list[Term], similarity: Similarity) -> bool:
    """Of one word by several, as with "blood type" and "группа крови"."""
    if {len(one), len(other)} != {1, 2} or any(each.sort in _NEVER_SIMILAR for each in one + other):
        return False
    first, second = (" ".join(term.written for term in side) for side in (one, other))
    return first.isascii() != second.isascii() and similarity(first, second) >= _SYNONYM


def _is_vague(term: Term) -> bool:
    return term.sort is Sort.IMPLIED or term.written in _QUESTION_WORDS


def _unexplained(unpaired: list[Term], shared: list[Term]) -> list[Term]:
    """Without a word that only repeats a shared one: "when is the deadline", "the start time"."""
    attributes = {term.key for term in shared}
    if "time" in attributes:
        unpaired = [term for term in unpaired if term.key != "start"]
    return [
        term
        for term in unpaired
        if not (_is_vague(term) and attributes.intersection(lexicon.asks_for(term)))
    ]


def _differs_by_one_loose_word(
    asked: str, extra: list[Term], stored: str, missing: list[Term]
) -> bool:
    """A verb on either side, or a stored key's last noun: "coffee order" for "my usual coffee".

    A word that stands before a noun is never loose, since it may be a qualifier.
    """
    if len(_essential(extra + missing)) != 1:
        return False
    if _essential(extra):
        # "How do I restore a backup" does not ask for the backup's location.
        asks_otherwise = any(term.key in _ATTRIBUTES for term in missing)
        return not asks_otherwise and _is_verb(_essential(extra)[0], asked)
    term = _essential(missing)[0]
    is_last_noun = term.written.isascii() and term == _terms(stored)[-1] and not extra
    is_plain = term.sort is Sort.UNKNOWN and term.after not in _SAYS_WHAT_FOR | {"of", "at", "to"}
    return _is_verb(term, stored) or (is_last_noun and is_plain)


def _is_verb(term: Term, key: str) -> bool:
    if term.sort in _NEVER_SIMILAR:
        return False
    verbs = {fold(parts["verb"]) for parts in wordings.matches("verb_in_a_question", key)}
    return term.written in verbs


def _is_a_taste(stored: str, shared: list[Term]) -> bool:
    return any(term.sort in (Sort.TASTES, Sort.LIKING) for term in (*shared, *lexicon.read(stored)))


def _narrows(extra: list[Term]) -> bool:
    """Whether these only say what the thing is for, as opposed to whose or which it is."""
    extra = _essential(extra)
    if not extra or any(term.sort is Sort.QUALIFIERS and term.key not in _USES for term in extra):
        return False
    return extra[0].sort is Sort.TOOLS or extra[0].after in _SAYS_WHAT_FOR
