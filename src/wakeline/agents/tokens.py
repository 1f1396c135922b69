"""Counts tokens without a tokenizer, since each agent has its own. It errs on the high side."""

import math
import re

# A short run of letters, a digit, a mark or a line break. Letters near a digit, and consonants
# in a row, are parts of an id or a hash, which tokenizers cut finely.
_PIECE = re.compile(
    r"(?<=\d)[a-z]|[a-z](?=[a-z]{0,2}\d)|[bcdfghj-np-tv-xz]{2}(?=[bcdfghj-np-tv-xz])"
    r"|\b[A-Z][a-z]{1,3}|[a-z]{1,3}|[!-~\n]"
)
_RUSSIAN = re.compile("[а-яё]")
_PER_RUSSIAN_LETTER = 0.7
_MOST_BYTES_PER_TOKEN = 3


def count_tokens(text: str) -> int:
    size, russian = len(text.encode()), len(_RUSSIAN.findall(text))
    other_bytes = size - len(text.encode("ascii", "ignore")) - 2 * russian
    pieces = len(_PIECE.findall(text)) + _PER_RUSSIAN_LETTER * russian + other_bytes
    return math.ceil(max(pieces, size / _MOST_BYTES_PER_TOKEN))
