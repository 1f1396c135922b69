"""The terms by which text is found: stems of Russian and English words, and identifiers."""

import re
import threading
import unicodedata
from collections.abc import Iterator

import Stemmer

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.language.tokens import ACCENT, fold
from wakeline.language.vocabulary import IRREGULAR, STOP_WORDS

__all__ = [
    "STOP_WORDS",
    "cached_token_terms",
    "identifiers",
    "stem",
    "stems",
    "terms",
    "token_terms",
    "words",
]

LONGEST_TERM = 200
SHORT_HASH = 7

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, Lao, CJK
_UNSPACED_RUN = lazy_regex(f"[{_UNSPACED}]+")
_WORD = lazy_regex(rf"[^\W_{_UNSPACED}]+")
_NAME = lazy_regex(rf"[^\W{_UNSPACED}]+")
_COMPOUND = lazy_regex(rf"[^\W{_UNSPACED}]+(?:(?:[-./@]|::)[^\W{_UNSPACED}]+)*")
_VERSION = lazy_regex(r"(?<!\d)\d+(?:\.\d+)+")
_HASH = lazy_regex(r"(?=[a-f]*\d)[0-9a-f]{7,64}")
_PLUS_OR_SHARP = lazy_regex(r"\b[a-z](?:\+\+|#)")
_HUMP = lazy_regex(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{3})(?=\d)")
_CLITIC = lazy_regex(r"(?<=\w)['’](?:s|t|d|m|re|ve|ll)\b", re.IGNORECASE)
_FLEETING_VOWEL = lazy_regex(r"(?<=\w{3})[ое](?=[кц]$)")
_PLAIN_HYPHENATION = lazy_regex(r"[^\W\d_]+(?:-[^\W\d_]+)+")

# A stemmer is not thread-safe.
_ENGLISH, _RUSSIAN = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("russian", 0)
_STEMMING = threading.Lock()


def terms(text: str) -> list[str]:
    """Stems in order, without stop words. An identifier gives itself and also its parts."""
    return [term for token in text.split() for term in cached_token_terms(token)]


def words(text: str) -> list[str]:
    """The words as written, with identifiers split."""
    return _WORD.findall(_HUMP.sub(" ", text))


def stem(word: str) -> str:
    """The stem of one folded word, by its script."""
    return stems([word])[0]


def stems(folded: list[str]) -> list[str]:
    with _STEMMING:
        return [
            _ENGLISH.stemWord(IRREGULAR.get(word, word))
            if word.isascii()
            else _FLEETING_VOWEL.sub("", _RUSSIAN.stemWord(word))  # ошибок, ошибка
            for word in folded
        ]


def identifiers(text: str) -> list[str]:
    """The terms that name one exact thing: `max_temp`, `src/app.py`, `4.11.2`, a hash."""
    found = []
    for name in _COMPOUND.findall(text.replace("\\", "/")):
        folded = fold(name)
        if _HASH.fullmatch(folded):
            found.append(folded[:SHORT_HASH])
        elif _VERSION.fullmatch(folded.removeprefix("v")):
            found.append(folded.removeprefix("v"))
        elif len(words(name)) > 1 and not _PLAIN_HYPHENATION.fullmatch(name):
            found.append(stem(folded) if name.isalnum() else folded)
    return found


def token_terms(token: str) -> tuple[str, ...]:
    """The terms of a run of characters that holds no space."""
    token = token.replace("\\", "/")
    found = []
    if not token.isascii():
        token = unicodedata.normalize("NFKC", ACCENT.sub("", token))
        for run in _UNSPACED_RUN.findall(token):
            found += [*run, *map(str.__add__, run, run[1:])]
        found += [sign for sign in token if unicodedata.category(sign) == "So"]  # emoji
    found += _PLUS_OR_SHARP.findall(token.lower())
    for compound in _COMPOUND.findall(_CLITIC.sub("", token)):
        found += _compound_terms(compound[:LONGEST_TERM])
    return tuple(dict.fromkeys(found))


cached_token_terms = forgettable(20_000)(token_terms)


def _compound_terms(compound: str) -> Iterator[str]:
    names = _NAME.findall(compound)
    if len(names) > 1:
        steps = fold(compound).split("/")
        tails = ("/".join(steps[start:]) for start in range(len(steps)))
        yield from (tail for tail in (*tails, *steps) if not tail.isalnum())
        yield from _VERSION.findall(compound)
    for name in names:
        folded = fold(name)
        if _HASH.fullmatch(folded):
            yield from (folded, folded[:SHORT_HASH])
            continue
        parts = [fold(word) for word in words(name)]
        if len(parts) > 1:
            yield stem(folded) if name.isalnum() else folded
        yield from (stem(part) for part in parts if part not in STOP_WORDS)
