"""A run of tokens that may be a date, with the context that tells a date from a look-alike."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from wakeline.text.alphabets import CYRILLIC
from wakeline.text.dates.tokens import Token
from wakeline.text.dates.vocabulary import CUES

_SURNAME = re.compile(r" [A-ZА-Я][a-zа-я]")
_COMPOUND = re.compile(r"\w[-/_]$")


@dataclass(frozen=True, slots=True)
class Reading:
    """A text, the moment it was written, and whether open dates lie ahead (+1) or behind (-1)."""

    text: str
    tokens: list[Token]
    now: datetime
    direction: int

    @property
    def is_russian(self) -> bool:
        return bool(CYRILLIC.search(self.text))


@dataclass(frozen=True, slots=True)
class Phrase:
    reading: Reading
    begin: int
    stop: int

    @property
    def tokens(self) -> list[Token]:
        return self.reading.tokens[self.begin : self.stop]

    @property
    def span(self) -> tuple[int, int]:
        return self.reading.tokens[self.begin].start, self.reading.tokens[self.stop - 1].end

    @property
    def today(self) -> date:
        return self.reading.now.date()

    def token(self, kinds: str) -> Token | None:
        return next((token for token in self.tokens if token.kind in kinds), None)

    def __getitem__(self, kinds: str) -> Any:
        """The value of the first token of one of these kinds, if there is one."""
        token = self.token(kinds)
        return token.value if token else None

    @property
    def word_before(self) -> str:
        earlier = self.reading.tokens[max(0, self.begin - 2) : self.begin]
        return next((token.word for token in reversed(earlier) if token.word != ":"), "")

    @property
    def word_after(self) -> str:
        """The word that follows directly, with no punctuation or preposition between."""
        end = self.span[1]
        for token in self.reading.tokens[self.stop : self.stop + 1]:
            is_plain = token.kind in "xU" and token.word[0].isalnum() and token.word not in CUES
            if is_plain and token.word not in ("at", "and", "or", "и", "или"):
                return token.word if self.reading.text[end : token.start].isspace() else ""
        return ""

    @property
    def is_cued(self) -> bool:
        """Whether a preposition announces it, or it is all that the text says."""
        if self.word_before in CUES:
            return True
        return self.begin == 0 and not self.word_after

    @property
    def is_in_name(self) -> bool:
        """Whether it is joined to other words, as in `backup-2026-03-01` or `reports/friday`."""
        start = self.span[0]
        joined = _COMPOUND.search(self.reading.text[max(0, start - 2) : start])
        return bool(joined) and self.begin > 0 and self.reading.tokens[self.begin - 1].kind == "x"

    @property
    def starts_name(self) -> bool:
        """Whether a capitalised word follows, as in "April Smith" or "Sunday Times"."""
        return bool(_SURNAME.match(self.reading.text, self.span[1]))
