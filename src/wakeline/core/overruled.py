"""What an Item still says, although the user has ruled against it or another source disputes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from wakeline.core.patterns import lazy_regex

LEAST_WORDS_SHOWN = 4
_WORD = lazy_regex(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Overruled:
    id: str  # of the rejected Assertion
    quote: str
    fact_id: str | None = None  # the correction, or the side of a conflict that was kept
    fact: str | None = None

    def is_in(self, text: str) -> bool:
        return is_quoted_in(self.quote, text)


@dataclass(frozen=True, slots=True)
class Disputed:
    """One side of an open conflict, with the newest of the others."""

    id: str  # of the Assertion
    quote: str
    rival_id: str
    rival: str

    def is_in(self, text: str) -> bool:
        return is_quoted_in(self.quote, text)


@dataclass(frozen=True, slots=True)
class Doubts:
    """All that stands against the sentences of some Items."""

    overruled: list[Overruled] = field(default_factory=list)
    disputed: list[Disputed] = field(default_factory=list)

    def about(self, words: str) -> "Doubts":
        """Those against a quotation."""
        return Doubts(
            [each for each in self.overruled if each.is_in(words)],
            [each for each in self.disputed if each.is_in(words)],
        )

    def __add__(self, other: "Doubts") -> "Doubts":
        return Doubts(
            list(dict.fromkeys(self.overruled + other.overruled)),
            list(dict.fromkeys(self.disputed + other.disputed)),
        )

    def __bool__(self) -> bool:
        return bool(self.overruled or self.disputed)


def is_quoted_in(quote: str, text: str) -> bool:
    """Whole, or as far as an ellipsis that cuts it short."""
    if _pattern(quote).search(text):
        return True
    words = _WORD.findall(quote)
    whole, opening = " ".join(words), " ".join(words[:LEAST_WORDS_SHOWN])
    cut = (" ".join(_WORD.findall(part)) for part in text.split("…")[:-1])
    return any(opening in part and whole.startswith(part[part.rfind(opening) :]) for part in cut)


def without(overruled: Iterable[Overruled], text: str) -> str:
    """With an ellipsis for each of these sentences. Empty if no word is left."""
    for each in overruled:
        text = _pattern(each.quote).sub("…", text)
    return text if re.search(r"\w", text) else ""


def _pattern(quote: str) -> re.Pattern[str]:
    """A quote has lost its source's Markdown and line breaks, so only its words are compared."""
    words = r"[\W_]+".join(_WORD.findall(quote))
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])[.!]*")
