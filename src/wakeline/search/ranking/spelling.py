"""Other spellings of a query's word: its forms, a slip of the finger, or another alphabet."""

from collections.abc import Callable, Iterator

import numpy as np

from wakeline.core.patterns import lazy_regex
from wakeline.language.alphabets import CYRILLIC, transliterations
from wakeline.language.commitments.morphology import inflections
from wakeline.language.names import full_names, short_names
from wakeline.language.terms import STOP_WORDS, stem, stems
from wakeline.search.entries import key
from wakeline.search.index.arrays import Mask
from wakeline.search.index.postings import Postings

ALPHABETS = {
    lazy_regex("[a-z]{4,24}"): "abcdefghijklmnopqrstuvwxyz",
    lazy_regex("[а-я]{4,24}"): "абвгдежзийклмнопрстуфхцчшщъыьэюя",
}
# Short words have so many real neighbours that only a swap or a dropped letter is mended.
SHORTEST_FOR_ANY_SLIP = 6
SHORTEST_STEM = 4
SHORTEST_FORM = 3


class Speller:
    def __init__(self, postings: Postings, admitted: Mask, is_word: Callable[[str], bool]) -> None:
        self._postings, self._admitted, self._is_word = postings, admitted, is_word

    def mend(self, word: str) -> str | None:
        """The commonest neighbour of a folded word among the admitted rows."""
        letters = _alphabet(word)
        if not letters or self._is_word(word):
            return None
        return self._commonest(list(_slips(word, letters)))

    def transliterate(self, word: str) -> str | None:
        if not _alphabet(word):
            return None
        forms = [word] if word.isascii() else dict.fromkeys([word, stem(word), stem(word) + "а"])
        return self._commonest([spelt for form in forms for spelt in transliterations(form)])

    def lengthen(self, word: str) -> set[str]:
        """The terms that a letter or two more would make. Terms are hashed, so each is tried."""
        letters = _alphabet(word)
        guesses = [word + one + two for one in letters for two in ("", *letters)]
        held = self._postings.frequencies([key(each) for each in guesses])
        return {guesses[place] for place in np.flatnonzero(held)}

    def _commonest(self, guesses: list[str]) -> str | None:
        stemmed = stems(guesses)
        keys = [key(each) for each in stemmed]
        held = [
            place
            for place in np.flatnonzero(self._postings.frequencies(keys)).tolist()
            if len(stemmed[place]) >= SHORTEST_STEM
        ]
        if not held:
            return None
        matches = self._postings.matches([keys[place] for place in held])
        counts = np.bincount(matches.term[self._admitted[matches.row]])
        return guesses[held[counts.argmax()]] if counts.any() else None


def _alphabet(word: str) -> str:
    return next((letters for shape, letters in ALPHABETS.items() if shape.fullmatch(word)), "")


def _slips(word: str, letters: str) -> Iterator[str]:
    """A wrong first letter is rare, so no other is tried in its place."""
    for place in range(len(word)):
        head, tail = word[:place], word[place:]
        yield head + tail[1:2] + tail[0] + tail[2:]
        if place:
            yield from [head + letter + tail for letter in letters]
        if place and len(word) >= SHORTEST_FOR_ANY_SLIP:
            yield head + tail[1:]
    if len(word) >= SHORTEST_FOR_ANY_SLIP:
        yield from with_one_letter_changed(word)


def with_one_letter_changed(word: str) -> list[str]:
    letters, places = _alphabet(word), range(1, len(word))
    return [word[:place] + letter + word[place + 1 :] for place in places for letter in letters]


def inflected(word: str) -> set[str]:
    """The stemmer parts some Russian words from their own forms: «капитан» from «капитаном»."""
    if not CYRILLIC.match(word):
        return set()
    forms = [form for form in inflections(word) if form not in STOP_WORDS]
    return {each for each in stems(forms) if len(each) >= SHORTEST_FORM} - {stem(word)}


def namesakes(word: str, *, with_short: bool) -> set[str]:
    """A short name is often a word too ("bill"), and the index does not know capitals."""
    names = [*full_names(word), *(short_names(word) if with_short else ())]
    return {term for name in names for term in (stem(name), *inflected(name))} - {stem(word)}
