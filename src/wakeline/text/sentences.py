"""Sentences of English and Russian prose, chat and Markdown."""

import re
from collections.abc import Iterator

# A line runs on only where prose was wrapped: it is long, unpunctuated, and the next is lower case.
_WRAPPED_LINE = 55
_BOUNDARY = re.compile(r"""(?<![.!?…])[.!?…]++["'»”’)\]*_]*+(?=\s)|[。！？]+|[\n\f]""")
_RUNS_ON = re.compile(r"[ \t]*[a-zа-яё]")
_LAST_WORD = re.compile(r"[\w.]*$")
_LIST_NUMBER = re.compile(r"\s*\d{1,3}")
_NEXT_CHARACTER = re.compile(r"\s*(\S?)")
_NEVER_LAST = re.compile(r"mrs?|ms|dr|prof|st|vs|e\.g|i\.e|cf|т\.[ек]|ул|им|см|напр|тов", re.I)
_SOMETIMES_LAST = re.compile(
    r"etc|inc|ltd|no|fig|approx|[ap]\.m|jan|feb|mar|apr|ju[nl]|aug|sept?|oct|nov|dec|mon|tues?|wed"
    r"|thu(rs?)?|fri|т\.[дп]|гг?|д|др|руб|тыс|млн|стр|янв|февр?|мар|апр|авг|сент?|окт|нояб?|дек",
    re.I,
)


def sentences(text: str) -> list[str]:
    """The sentences of `text`, each on one line."""
    return [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        if _ends_sentence(text, start, boundary):
            yield from _trimmed(text, start, boundary.end())
            start = boundary.end()
    yield from _trimmed(text, start, len(text))


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    at = boundary.start()
    if boundary[0] == "\n":
        is_long = at - text.rfind("\n", 0, at) > _WRAPPED_LINE
        return not (is_long and _RUNS_ON.match(text, at + 1))
    if boundary[0] != ".":
        return True
    if _LIST_NUMBER.fullmatch(text, start, at):
        return False
    last, upcoming = _LAST_WORD.search(text[max(start, at - 12) : at]), None
    word = last[0] if last else ""
    if _NEVER_LAST.fullmatch(word) or (len(word) == 1 and word.isupper() and word != "I"):
        return False
    if _SOMETIMES_LAST.fullmatch(word):
        upcoming = _NEXT_CHARACTER.match(text, boundary.end())
    return upcoming is None or upcoming[1].isupper()


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if words := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(words)
