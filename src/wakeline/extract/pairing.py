"""Pair off the terms of two phrases, and return those of each that found no partner."""

from collections.abc import Callable, Sequence

from wakeline.core.patterns import lazy_regex
from wakeline.extract import lexicon, thesaurus
from wakeline.extract.lexicon import Sort, Term
from wakeline.extract.rule import Similarity
from wakeline.language import names

Unpaired = tuple[list[Term], list[Term]]

_SYNONYM = 0.88
_TRANSLATION = 0.84
_FEWEST_CONSONANTS = 3
_SHORTEST_ROOT = 5
_RUSSIAN_VERB = lazy_regex(r"(?:[аеия]ть|[ая](?:ет|ют|ем|ю)|[тм]ся)$")
_SUFFIX = lazy_regex(r"(?<=\w{4})(?:ирова?|ов|ев|ск|н|к)$")
_QUESTION_WORDS = ("when", "когда", "how much", "how long")


def by_words(one: Sequence[Term], other: Sequence[Term]) -> Unpaired:
    """By the lexicon, the thesaurus and spelling. These pairs are sure."""
    extra = [term for term in one if term not in other]
    missing = [term for term in other if term not in one]
    if extra or missing:
        senses, other_senses = thesaurus.senses(one), thesaurus.senses(other)
        for meaning in senses.keys() & other_senses.keys():
            if senses[meaning] != other_senses[meaning]:
                extra = [term for term in extra if term not in senses[meaning]]
                missing = [term for term in missing if term not in other_senses[meaning]]
    return _without(extra, missing, _is_another_form)


def by_similarity(extra: list[Term], missing: list[Term], similarity: Similarity) -> Unpaired:
    """By the embedder, for words that no list tells apart. These pairs are a guess."""

    def are_similar(one: Term, other: Term) -> bool:
        if one.is_particular or other.is_particular or (is_placed(one) and is_placed(other)):
            return False
        in_english = one.written.isascii() + other.written.isascii()
        # Two rare Russian words embed alike whatever they mean.
        least = _SYNONYM if in_english == 2 else _TRANSLATION
        return bool(in_english) and similarity(one.written, other.written) >= least

    return _without(extra, missing, are_similar)


def is_vague(term: Term) -> bool:
    """Whether it may stand for several attributes, as "where" does."""
    return term.sort is Sort.IMPLIED or term.written in _QUESTION_WORDS


def _without(
    extra: list[Term], missing: list[Term], are_paired: Callable[[Term, Term], bool]
) -> Unpaired:
    unpaired, missing = [], list(missing)
    for term in extra:
        if partner := next((each for each in missing if are_paired(term, each)), None):
            missing.remove(partner)
        else:
            unpaired.append(term)
    return unpaired, missing


def is_placed(term: Term) -> bool:
    """Whether the lexicon or the thesaurus knows it."""
    return term.is_known or thesaurus.is_listed(term)


def _is_another_form(one: Term, other: Term) -> bool:
    if other.key in lexicon.asks_for(one) or one.key in lexicon.asks_for(other):
        return is_vague(one) or is_vague(other)
    if one.written.isascii() == other.written.isascii():
        return _share_a_root(one, other)
    if is_placed(one) and is_placed(other):
        return False
    if names.sounds(one.written) == names.sounds(other.written):
        return True
    if Sort.NAME in (one.sort, other.sort):  # Karl is not Кирилл
        return False
    consonants = names.consonants(one.stem)
    return len(consonants) >= _FEWEST_CONSONANTS and consonants == names.consonants(other.stem)


def _share_a_root(one: Term, other: Term) -> bool:
    """As "налог" and "налоговый" do, or "полив" and "поливать"."""
    if one.written.isascii() or Sort.NAME in (one.sort, other.sort):
        return False
    if any(_RUSSIAN_VERB.search(term.written) for term in (one, other)):
        root = max(_SHORTEST_ROOT, min(len(one.stem), len(other.stem)))
        return one.written[:root] == other.written[:root]
    is_told_apart = is_placed(one) and is_placed(other)
    return not is_told_apart and _SUFFIX.sub("", one.stem) == _SUFFIX.sub("", other.stem)
