"""Masking text that may have been cut away from whatever shows it to be a secret.

The secrets are found in the whole text, and then known again in any piece by their words, so it
does not matter how the piece was cut, respaced or escaped.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets.finding import Span, joined, possible_secrets, replaced
from wakeline.language.secrets.labels import Sort, labels_in
from wakeline.language.secrets.values import MASKED, Look, is_literal, is_reference, look_of

MOST_REMEMBERED = 16_384  # texts whose findings are kept
COMMON = 3  # a word that a text uses this often in the open is an ordinary one there
TELLING_WORDS, TELLING_LETTERS = 3, 4  # this much of a secret is hidden even without the rest
STUB = 8  # a word that is cut short is known by at most this many letters

Words = tuple[str, ...]

_WORD = lazy_regex(r"(?:\\[nt](?=\w))?([^\W_]+)")
_CUT = lazy_regex(r"\s*(?:…|\.\.\.|\Z)")
_CITED = lazy_regex(r"(?<=\[)\w{12,15}(?=\])")
_SIGNS = "!#$%^+~"
_OF_WHAT = lazy_regex(r"(?i)\W*(?:$|(?:for|to|of|on|at|in|is|number)\b|[а-яё(])")


class _Finding(NamedTuple):
    span: Span
    is_common: bool


class Mask:
    """Hides the possible secrets of whole texts and remembered answers, wherever they recur."""

    def __init__(
        self,
        wholes: Iterable[str],
        answers: Iterable[tuple[str, str]] = (),
        spared: Collection[str] = (),
    ) -> None:
        self._spared = spared
        self._anywhere: set[Words] = set()
        self._after_a_cut: set[Words] = set()
        self._before_a_cut: set[Words] = set()
        self._alone: set[Words] = set()
        self._in_place: set[tuple[int, Words]] = set()  # a common word's index beside a neighbour
        answers = set(answers)
        texts = {*wholes, *(f"{key}: {value}" for key, value in answers)}
        self._found = {text: self._findings(text) for text in texts}
        for text, findings in self._found.items():
            for (start, end), is_common in findings:
                if is_common:
                    self._learn_place(text, start, end)
                else:
                    self._learn(text[start:end])
        for key, value in answers:
            if _names_a_secret(key, value):
                self._learn(value)

    def __call__(self, piece: str) -> str:
        return replaced(piece, self.spans(piece), MASKED)

    def spans(self, piece: str) -> list[Span]:
        found = self._found[piece] if piece in self._found else self._findings(piece)
        own = [each.span for each in found if piece[slice(*each.span)] not in self._spared]
        return joined([*own, *(self._recurring(piece) if self._alone else ())])

    def _findings(self, text: str) -> list[_Finding]:
        """An id is random, so one in a few thousand holds a label such as `pw`."""
        spared = self._spared
        return _findings(
            _CITED.sub(lambda it: "x" * len(it[0]) if it[0] in spared else it[0], text)
        )

    def _learn(self, secret: str) -> None:
        if secret in self._spared or not (words := _words(secret)):
            return
        size = min(len(words), TELLING_WORDS)
        self._anywhere.update(words[at : at + size] for at in range(len(words) - size + 1))
        telling = [word for word in words if look_of(word) >= Look.PASSWORD]
        self._anywhere.update((word,) for word in telling)
        self._alone.update([words], ((word,) for word in words if len(word) >= TELLING_LETTERS))
        self._after_a_cut.update(pairwise(words), self._alone & {words[-1:]})
        for word in (words[0], *telling):
            self._before_a_cut.update((stub,) for stub in _stubs(word)[TELLING_LETTERS - 1 :])
        for before, word in pairwise(words):
            self._before_a_cut.update((before, stub) for stub in _stubs(word))

    def _learn_place(self, text: str, start: int, end: int) -> None:
        word = _words(text[start:end])
        before, after = _words(text[max(0, start - 60) : start]), _words(text[end : end + 60])
        self._alone.add(word)
        self._in_place.update([(1, before[-1:] + word), (0, word + after[:1])])

    def _recurring(self, piece: str) -> Iterator[Span]:
        places = [each.span(1) for each in _WORD.finditer(piece)]
        words = tuple(piece[start:end].lower() for start, end in places)
        for first, last in joined(self._runs(piece, places, words)):
            start, end = places[first][0], places[last - 1][1]
            before, after = piece[max(0, start - 4) : start], piece[end : end + 4]
            yield (
                start - len(before) + len(before.rstrip(_SIGNS)),
                end + len(after) - len(after.lstrip(_SIGNS)),
            )

    def _runs(self, piece: str, places: list[Span], words: Words) -> Iterator[Span]:
        """Ranges of the piece's words."""
        if words in self._alone:
            yield 0, len(words)
        yield from ((0, len(run)) for run in (words[:1], words[:2]) if run in self._after_a_cut)
        for at, word in enumerate(words):
            for size in range(1, TELLING_WORDS + 1):
                if (run := words[at : at + size]) in self._anywhere:
                    yield at, at + len(run)
            if at and (1, words[at - 1 : at + 1]) in self._in_place:
                yield at, at + 1
            if at + 1 < len(words) and (0, words[at : at + 2]) in self._in_place:
                yield at, at + 1
            if _CUT.match(piece, places[at][1]):
                for run in ((word[:STUB],), (*words[max(0, at - 1) : at], word[:STUB])):
                    if run in self._before_a_cut:
                        yield at + 1 - len(run), at + 1


def mask(text: str) -> str:
    """A whole text without what may be a secret. For a piece of one, use `Mask`."""
    return Mask([text])(text)


def _words(text: str) -> Words:
    return tuple(word.lower() for word in _WORD.findall(text))


def _stubs(word: str) -> list[str]:
    return [word[:length] for length in range(1, min(len(word), STUB) + 1)]


def _names_a_secret(key: str, value: str) -> bool:
    """An answer is all value, so under such a key it is hidden whatever it looks like."""
    if not is_literal(value) or is_reference(value):
        return False
    sorts = {each.sort for each in labels_in(key, key.lower()) if _OF_WHAT.match(key, each.end)}
    is_odd = sum(map(str.isdigit, value)) >= 3 or look_of(value) >= Look.ODD
    return bool(sorts if is_odd else sorts & {Sort.PASSWORD, Sort.KEY, Sort.RECOVERY})


# Positions only, so that nothing of a forgotten text stays here.
_remembered: dict[tuple[int, int], list[_Finding]] = {}


def _findings(text: str) -> list[_Finding]:
    if (found := _remembered.get(key := (len(text), hash(text)))) is None:
        if len(_remembered) >= MOST_REMEMBERED:
            _remembered.clear()
        found = _remembered[key] = _find(text)
    return found


def _find(text: str) -> list[_Finding]:
    """A word that the text keeps using is a name, unless something ties it to a label."""
    if not (found := possible_secrets(text)):
        return []
    in_the_open = Counter(_words(replaced(text, joined(each[:2] for each in found), " ")))

    def is_common(span: Span, up_to: Look) -> bool:
        value = text[slice(*span)]
        return in_the_open[value.lower()] >= COMMON and look_of(value) <= up_to

    kept = (
        each[:2] for each in found if not (each.is_guess and is_common(each[:2], Look.PASSWORD))
    )
    return [_Finding(span, is_common(span, Look.ODD)) for span in joined(kept)]
