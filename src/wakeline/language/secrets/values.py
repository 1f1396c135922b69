"""How much a value looks like a secret, whatever stands around it."""

import re
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.vocabulary import STOP_WORDS

REDACTED, MASKED = "[redacted]", "[masked]"


class Secret(NamedTuple):
    start: int
    end: int
    is_sure: bool = False
    is_guess: bool = False  # nothing ties it to the label that it stands near


class Look(IntEnum):
    NOTHING = 0  # a stand-in, code, an address, a date or a word of grammar
    WORDS = 1  # swordfish, correct-horse
    ODD = 2  # purple-tiger-42, 481516
    PASSWORD = 3  # hunter22, p@ssword
    RANDOM = 4  # what a generator makes


_STAND_IN = lazy_regex(
    r"""(?x) \$[{(] | \$[A-Za-z_]+$ | \$[A-Z_\d]+$ | \$env: | .{0,40}\$[A-Z]+_[A-Z]
    | [#%]?\{.*\}$ | \{\{ | <.*>$ | <[a-z]+$ | <% | %[(s]
    | %\w+%$ | [\W_xX]+$ | (?i:your[-_ ]) | .{0,12}\[(?:redacted|masked)"""
)
_REFERENCE = lazy_regex(
    r"""(?x) (?:~|\.{1,2})?/[a-z._-]+(?:/|$) | [A-Za-z]:\\ | [a-z+]{2,12}:// | www\. | arn:
    | [\w.+-]+@[\w-]+(?:\.[a-z-]+)+$               # mail
    | [\w./-]+\.[a-z]{2,5}(?:[/:#]\S*)?$           # a file or a host
    | [a-z][a-z\d_.-]*(?:/[a-z\d_.-]+)+/?(?:\#\d+)?$
    | [A-Z][A-Z\d]{1,9}-\d{1,5}$ | \#\d+$          # a ticket
    | [<>=~^v]{0,2}\d{1,4}(?:[.:/-]\d{1,4})+(?:T[\d:.+Z-]+|[ab]\d+|rc\d+|[ap]m)?$  # a date
    | --?[a-z]"""
)
_CODE = lazy_regex(
    r"""(?x) [&*!]?[A-Za-z_][A-Za-z_.:>-]*\d{0,3}[(\[<] | [(\[{] | [\w.]*\.\w+[(\[]
    | [A-Za-z_]+\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]\w*)+\W*$
    | [@:&*]?(?:[a-z_]*_)?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key)s?\d?(?:_[a-z_]*)?$
    | [a-z][A-Za-z]*(?:Password|Secret|Token|Key)$ | [A-Z_]*(?:PASSWORD|SECRET|TOKEN|KEY)\d?$
    | (?i:none|null|nil|undefined|true|false|yes|str|string|bytes|bool|boolean|int|text|varchar
         |optional|required|value|await|new|self|lambda|function)$"""
)
_TERM = lazy_regex(
    r"""(?xi) (?:sha|md|utf|base|aes|rsa|argon|pbkdf|oauth|wpa|pkcs|rfc|tls|fido|iso|[her]s|ed|x|v)
              [-#]?\d[\d.]*[a-z]{0,3}(?:-[a-z\d]+)*$
    | \d{1,4}\+?-?[a-zа-яё]+(?:-[a-zа-яё]+)*$"""
)
# What is said of a password rather than is one: a participle, an adjective or an adverb.
_REMARK = lazy_regex(
    r"""(?xi) [a-z-]{2,}(?:[^e]ed|ing|[ai]ble|ly|ive|al|ory|ary|[ae]nt|less|ous|ful)
    | (?:in|un|re)?(?:correct|valid|secure|safe|known|set)
    | empty|blank|wrong|right|weak|strong|long|short|good|bad|fine|ok|old|simple|easy|ready|now
    | given|hidden|sent|lost|gone|stolen|forgotten|kept|read|shown|written|private|public|see|ask
    | still|never|always|due|case-\w+
    | см|нужн[аоы]|[а-яё]+(?:[ыи]й|ой|[её]н[аоы]?|ан[оы]?|ыт|ит|[её]т|ть|ся|[иае]л[аи]?|[её]к)"""
)
_MIXED = lazy_regex(r"[^\W\d_]\d|\d[^\W\d_]")
_SIGN = lazy_regex(r"[^\W_][!@#$%^&*+=?~]+[^\W_]|\d[!@#$%^&*?]|[!@#$%^&*]\d")
_MADE_OF_A_NAME = lazy_regex(r"^[A-Z]\w+-[a-z]{4,}$|[a-z](?:Password|Token|Secret|Key)\d$")
_IDENTIFIER = lazy_regex(r"[a-z\d]+(?:_[a-z\d]+){2,}|[A-Z\d]+(?:_[A-Z\d]+)+")
_HEX = lazy_regex(r"(?i)(?:0x)?[\da-f][\da-f-]{15,}")
_SYLLABLES = lazy_regex(r"[A-Za-z][a-z]{2,}")


def is_literal(value: str) -> bool:
    """Anything but a stand-in such as `${PASSWORD}` or `<password>`."""
    return bool(value) and not _STAND_IN.match(value)


def is_reference(value: str) -> bool:
    """An address, a path, a ticket, a date or a flag."""
    return bool(_REFERENCE.match(value))


def is_grammar(word: str) -> bool:
    return word.lower().replace("ё", "е") in STOP_WORDS


def is_remark(word: str) -> bool:
    return is_grammar(word) or bool(_REMARK.fullmatch(word) and not word.istitle())


def look_of(value: str) -> Look:
    if len(value) < 3 or not is_literal(value) or is_reference(value):
        return Look.NOTHING
    if " " in value:
        return Look.WORDS
    is_leet = _SIGN.search(value) and _MIXED.search(value) and "=" not in value
    if _TERM.match(value) or (_CODE.match(value) and not is_leet):
        return Look.NOTHING
    if is_generated(value) or (is_hex(value) and _MIXED.search(value)):
        return Look.RANDOM
    if _IDENTIFIER.fullmatch(value):
        return Look.WORDS
    is_mixed = _MIXED.search(value) and not _MADE_OF_A_NAME.search(value)
    if len(value) >= 7 and (is_mixed or _SIGN.search(value)):
        return Look.PASSWORD
    is_odd = len(value) >= 4 and (re.search(r"\d", value) or _SIGN.search(value))
    return Look.ODD if is_odd else Look.WORDS


def is_hex(value: str) -> bool:
    return bool(_HEX.fullmatch(value))


def is_generated(value: str) -> bool:
    """Random text keeps changing between capitals, small letters and digits. Names seldom do."""
    if len(value) < 16 or not value.isascii():
        return False
    value = value[:128]
    sorts = [(each.isdigit(), each.isupper()) for each in value if each.isalnum()]
    changes = sum(one != other for one, other in pairwise(sorts))
    is_cased = value not in (value.lower(), value.upper())
    in_words = sum(map(len, _SYLLABLES.findall(value if is_cased else value.lower())))
    return changes >= len(value) * (0.3 if is_cased else 0.2) and (
        in_words < len(value) * 0.75 or (not is_cased and value.isalnum())
    )
