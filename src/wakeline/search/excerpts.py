"""The part of a text that a hit shows, and what to mark in it."""

import re
from collections.abc import Collection

from wakeline.core.patterns import lazy_regex
from wakeline.core.records import SECTION_BREAK
from wakeline.language.terms import cached_token_terms
from wakeline.language.tokens import UNSPACED, WORD

SHOWN_WHOLE = 1_200
_PARAGRAPH_GAP = lazy_regex(r"\r?\n[ \t\r]*\n|\f|\n(?=#{1,6} )")


def excerpt(text: str, start: int, stop: int) -> tuple[int, int]:
    """All of a short text; else the passage, filled out to its paragraph where that is near."""
    if len(text) <= SHOWN_WHOLE and SECTION_BREAK not in text:
        return 0, len(text)
    room = max(SHOWN_WHOLE - (stop - start), 0) // 2
    floor, ceiling = max(start - room, 0), min(stop + room, len(text))
    opens = [gap.end() for gap in _PARAGRAPH_GAP.finditer(text, floor, start)]
    closes = _PARAGRAPH_GAP.search(text, stop, ceiling)
    return (
        opens[-1] if opens else start if floor else 0,
        closes.start() if closes else stop if ceiling < len(text) else ceiling,
    )


def highlights(text: str, terms: Collection[str]) -> list[tuple[int, int]]:
    wanted = frozenset(terms)
    tokens = UNSPACED.finditer(text)
    return [token.span() for token in tokens if not wanted.isdisjoint(cached_token_terms(token[0]))]


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """The same words in the same order, whatever their case and the marks between them."""
    words = (re.sub("[её]", "[её]", word.lower()) for word in WORD.findall(phrase))
    return re.compile(r"[\W_]+".join(words) + r"(?![a-zа-я\d])", re.IGNORECASE)
