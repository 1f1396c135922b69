"""What is known of a passage beyond its terms, as bits. The low ones are context types."""

from collections.abc import Iterable

from wakeline.core.assertions import ContextType
from wakeline.core.patterns import lazy_regex
from wakeline.language.tokens import LETTERS
from wakeline.language.vocabulary import FIRST_PERSON, TIME_WORDS

SMALL_PRINT, OF_ONESELF, NAMES, ASKS, TELLS_TIME, CYRILLIC = (1 << bit for bit in range(10, 16))

_TYPE_BITS = {kind: 1 << bit for bit, kind in enumerate(ContextType)}
_CYRILLIC = lazy_regex("[а-яА-Я]")
# A capital within a sentence. One after a comma or a first word is mostly whoever is spoken to.
_NAMES = lazy_regex(r'(?<=[^.!?]{6}[a-zа-яё] )["“«]?[A-ZА-ЯЁ][a-zа-яё]')


def type_bits(types: Iterable[ContextType]) -> int:
    return sum(_TYPE_BITS[kind] for kind in set(types))


def turn_bits(text: str) -> int:
    """For something said in a conversation."""
    said = set(LETTERS.findall(text.lower()))
    return (
        ASKS * ("?" in text)
        | TELLS_TIME * bool(said & TIME_WORDS)
        | OF_ONESELF * bool(said & FIRST_PERSON)
        | NAMES * bool(_NAMES.search(text))
    )


def script_bit(text: str) -> int:
    """Judged by letters alone: a form's blanks and a table's figures are in no script."""
    cyrillic = 0 if text.isascii() else len(_CYRILLIC.findall(text))
    return CYRILLIC * (cyrillic > 0 and 3 * cyrillic > sum(map(str.isalpha, text)))
