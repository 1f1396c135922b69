"""The part of a text that a hit shows, and what to mark in it."""

import re
from collections.abc import Collection

from wakeline.domain.records import SECTION_BREAK
from wakeline.text.terms import cached_token_terms

SHOWN_WHOLE = 1_200
SHORTEST = 200
_TOKEN = re.compile(r"\w(?:\S*[\w+#])?")


def excerpt(text: str, start: int, stop: int) -> tuple[int, int]:
    """All of a short text; else the passage, filled out to its lines if it is a scrap."""
    if len(text) <= SHOWN_WHOLE and SECTION_BREAK not in text:
        return 0, len(text)
    if stop - start >= SHORTEST:
        return start, stop
    floor, ceiling = max(start - SHORTEST, 0), min(stop + SHORTEST, len(text))
    opens = max(text.rfind(end, floor, start) + 1 for end in ("\n", SECTION_BREAK))
    closes = [at for end in ("\n", SECTION_BREAK) if (at := text.find(end, stop, ceiling)) >= 0]
    return max(opens, floor), min(closes, default=ceiling)


def highlights(text: str, terms: Collection[str]) -> list[tuple[int, int]]:
    wanted = frozenset(terms)
    tokens = _TOKEN.finditer(text)
    return [token.span() for token in tokens if not wanted.isdisjoint(cached_token_terms(token[0]))]


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """The same words in the same order, whatever their case and the marks between them."""
    words = (re.sub("[её]", "[её]", word.lower()) for word in re.findall(r"\w+", phrase))
    return re.compile(r"\W+".join(words) + r"(?![a-zа-я\d])", re.IGNORECASE)
