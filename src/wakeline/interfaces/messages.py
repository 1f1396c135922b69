"""The daemon's messages, as the web app and the desktop app show them.

A message is written in English for a terminal, and may have been stored or have come from another
process, so it is known here by its words, a sentence at a time. An unknown one stays as it is.
"""

import re
from functools import cache

from wakeline.core.answer import Language
from wakeline.core.patterns import lazy_regex
from wakeline.language.packaged import packaged_toml

HOLE = "{}"
LONGEST_SENTENCE = 600
_SENTENCE_END = lazy_regex(r"(?<=[.?]) (?=[A-Z`])")


def reworded(message: str, language: Language) -> str:
    said = (_reworded(each, language) for each in _SENTENCE_END.split(message))
    return " ".join(filter(None, said))


def plainly(message: object, language: Language) -> str:
    """Where nothing can be set as code."""
    return reworded(str(message), language).replace("`", "")


def _reworded(words: str, language: Language) -> str:
    """What fills a hole may be a message too, such as the cause after a file's name."""
    for pattern, wordings in _catalogue() if len(words) <= LONGEST_SENTENCE else ():
        if found := pattern.fullmatch(words):
            return wordings[language].format(*(_reworded(it, language) for it in found.groups()))
    return words


def entries() -> dict[str, dict[str, str]]:
    listed = packaged_toml("wakeline.interfaces", "messages.toml").items()
    return {key: it if isinstance(it, dict) else {"en": key, "ru": it} for key, it in listed}


@cache
def _catalogue() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    """The one that says most comes first."""
    ordered = sorted(entries().items(), key=lambda entry: -len(entry[0].replace(HOLE, "")))
    return [
        (re.compile("(.*?)".join(map(re.escape, key.split(HOLE))), re.DOTALL), wordings)
        for key, wordings in ordered
    ]
