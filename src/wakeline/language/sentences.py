"""Sentences of English and Russian prose, chat and Markdown."""

import re
from collections.abc import Iterator

from wakeline.core.patterns import lazy_regex

# A line runs on only where prose was wrapped: it is long or breaks off at a word that ends no
# sentence, and it is unpunctuated. So it does before a deadline.
_WRAPPED_LINE = 55
_BREAKS_OFF = lazy_regex(
    r" (?:and|or|the|an?|to|of|by|at|from|with|my|your|will|и|или|в|на|до|к|для)\s*$"
)
_LONGEST_LAST_WORD = 12
_BOUNDARY = lazy_regex(r"""(?<![.!?…])[.!?…]++["'»”’)\]*_]*+(?=\s)|[。！？]+|[\n\f]""")
_RUNS_ON = lazy_regex(r"[ \t]*[a-zа-яё]")
_NARROWEST_PAGE, _WIDEST_PAGE = 68, 100
_NEVER_WRAPPED = lazy_regex(r"\s*(?:#+ |\||[\w -]{1,20}: |\[?\d\d?:\d\d)")
# A line that opens no list, heading or turn, and maybe the stop that closes its paragraph's prose.
_REST_OF_SENTENCE = lazy_regex(
    r"""(?=(?P<line>.{1,200}))[ \t]*+(?![\w -]{1,20}: |\d+[.)] |\[?\d\d?:\d\d)
    (?P<word>["'“«(\[`*_$]{0,3}\w\S{0,200})
    (?P<end>(?:[^\n]|\n(?![ \t\r]*[\n*#|>-])){0,400}?(?<=[.!?:])(?!\S))?""",
    re.VERBOSE,
)
_DEADLINE_FOLLOWS = lazy_regex(r"[ \t]*(?:by|before|until|до|к) (?!the way|свидания)")
_NOT_IN_WORD = lazy_regex(r"[^\w.]")
_LIST_NUMBER = lazy_regex(r"\s*\d{1,3}")
_CAPITAL = lazy_regex(r"\s*[A-ZА-ЯЁ]")
# Abbreviations.
_NEVER_LAST = lazy_regex(r"mrs?|ms|dr|prof|st|vs|e\.g|i\.e|cf|т\.[ек]|ул|им|см|напр|тов", re.I)
_SOMETIMES_LAST = lazy_regex(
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
    ending = text[max(start, at - _LONGEST_LAST_WORD) : at]
    if boundary[0] == "\n":
        if ending.strip() and _DEADLINE_FOLLOWS.match(text, at + 1):
            return False
        line = text[text.rfind("\n", 0, at) + 1 : at] if ending.strip() else ""
        return not _is_wrapped(line, text, at + 1)
    if boundary[0] != ".":
        return True
    word = _NOT_IN_WORD.split(ending)[-1]
    is_initial = len(word) == 1 and word.isupper() and word != "I"
    if is_initial or _NEVER_LAST.fullmatch(word) or _LIST_NUMBER.fullmatch(text, start, at):
        return False
    return not _SOMETIMES_LAST.fullmatch(word) or bool(_CAPITAL.match(text, boundary.end()))


def _is_wrapped(line: str, text: str, following: int) -> bool:
    """Whether a sentence runs on from this line into the text that is `following`."""
    breaks_off = bool(_BREAKS_OFF.search(line[-_LONGEST_LAST_WORD:]))
    if _RUNS_ON.match(text, following):
        return breaks_off or len(line) >= _WRAPPED_LINE
    rest = _REST_OF_SENTENCE.match(text, following)
    if not rest or _NEVER_WRAPPED.match(line):
        return False
    # A name or a number could begin a new line too, so this one must have had no room for it.
    width = max(_NARROWEST_PAGE, len(rest["line"]))
    is_full = len(line) <= _WIDEST_PAGE and len(line) + len(rest["word"]) >= width
    return breaks_off or (is_full and bool(rest["end"]) and not line.endswith(":"))


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if words := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(words)
