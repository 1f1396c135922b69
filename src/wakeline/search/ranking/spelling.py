"""Taking a word that nothing holds for one that is a slip of the finger away."""

import re
from collections.abc import Iterator

import numpy as np

from wakeline.search.entries import key
from wakeline.search.index.arrays import Mask
from wakeline.search.index.postings import Postings
from wakeline.text.terms import stem

ALPHABETS = {
    re.compile("[a-z]{4,24}"): "abcdefghijklmnopqrstuvwxyz",
    re.compile("[а-я]{4,24}"): "абвгдежзийклмнопрстуфхцчшщъыьэюя",
}
# Short words have so many real neighbours that only a swap or a dropped letter is mended.
SHORTEST_FOR_ANY_SLIP = 6


def correction(word: str, postings: Postings, admitted: Mask) -> str | None:
    """The commonest neighbour of a folded word among the admitted rows."""
    letters = next((each for shape, each in ALPHABETS.items() if shape.fullmatch(word)), None)
    if letters is None:
        return None
    guesses = list(_slips(word, letters))
    keys = [key(stem(guess)) for guess in guesses]
    held = np.flatnonzero(postings.frequencies(keys))
    matches = postings.matches([keys[place] for place in held])
    counts = np.bincount(matches.term[admitted[matches.row]])
    return guesses[held[counts.argmax()]] if counts.any() else None


def _slips(word: str, letters: str) -> Iterator[str]:
    """The first letter is seldom the wrong one, so it is only ever swapped."""
    yield word[1] + word[0] + word[2:]
    for place in range(1, len(word)):
        head, tail = word[:place], word[place:]
        yield head + tail[1:2] + tail[0] + tail[2:]
        yield from (head + letter + tail for letter in letters)
        if len(word) >= SHORTEST_FOR_ANY_SLIP:
            yield head + tail[1:]
            yield from (head + letter + tail[1:] for letter in letters)
