"""Cutting text into words. Dates have a grammar of their own, and search its `terms`."""

import unicodedata

from wakeline.core.patterns import lazy_regex

WORD = lazy_regex(r"[^\W_]+")
LETTERS = lazy_regex(r"[^\W\d_]+")
# A word that keeps what belongs to it in a name: `C++`, `src/app.py`, `4.11.2`, `max_temp`.
TOKEN = lazy_regex(r"\w+(?:[-./]\w+)*[+#]*")
NAME = lazy_regex(r"\w+")  # as a program spells one: `max_temp`
UNSPACED = lazy_regex(r"\w(?:\S*[\w+#])?")  # all between two spaces but the punctuation around it
ACCENT = lazy_regex("(?<=[a-z])[\u0300-\u036f]+|\u0301|\u00ad|\ufe0f")


def fold(text: str) -> str:
    """Lower case, with no Latin accents or stress marks, and `ё` as `е`."""
    if text.isascii():
        return text.lower()
    bare = ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).replace("ё", "е")


def folded_words(text: str) -> list[str]:
    return WORD.findall(fold(text))
