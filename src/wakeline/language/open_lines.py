"""Lines that mark unfinished work: open tasks and TODO comments."""

import re

from wakeline.core.patterns import lazy_regex
from wakeline.language.markdown import without_code
from wakeline.language.tasks import tasks_in

_COMMENT = lazy_regex(
    r"(?:^[ \t]*(?:[-*+]+ )?|(?:^|\s)(?:#|//+|/\*+|<!--|--|;+|%)[ \t]*)"
    r"((?:TODO|FIXME)\b(?:\([^)]{0,40}\))?[:\s-]+\w.*)"
)
_COMMENT_END = lazy_regex(r"(?:\*/|-->)$")
_STRING = lazy_regex(
    r"""(?P<kept>(?<!\S)(?:\#|//|--\s).*|/\*(?s:.*?)(?:\*/|\Z))
    | (?P<long>"{3}|'{3}|`)(?s:.*?)(?<!\\)(?P=long)
    | "(?:\\.|[^"\\\n])*+"
    | (?<![&<])'(?:\\.|[^'\\\n])*+'(?!\w)  # but not a Rust lifetime
    """,
    re.VERBOSE,
)
_QUOTED = lazy_regex(r"^[> \t]*> ?")
_MAX_LINE = 500
_MARKS = ("TODO", "FIXME")


def open_lines(text: str, *, prose: bool) -> dict[int, str]:
    """What is left to do, by line number. Tasks count only in prose, outside its code blocks."""
    if not (prose or any(mark in text for mark in _MARKS)):
        return {}
    lines = (without_code(text) if prose else _STRING.sub(_without_string, text)).split("\n")
    tasks = tasks_in([_QUOTED.sub("", line) for line in lines]) if prose else {}
    left = (
        tasks[at].is_open and tasks[at].text if at in tasks else _comment_in(line)
        for at, line in enumerate(lines)
    )
    return {number: task for number, task in enumerate(left, 1) if task}


def _comment_in(line: str) -> str | None:
    comment = _COMMENT.search(line[:_MAX_LINE]) if any(mark in line for mark in _MARKS) else None
    return _COMMENT_END.sub("", comment[1].strip()).strip() if comment else None


def _without_string(match: re.Match[str]) -> str:
    """Comments stay, and so does a docstring, which starts its line just below a colon."""
    before = match.string[max(match.start() - _MAX_LINE, 0) : match.start()]
    is_docstring = match["long"] and re.search(r"(?:\A|:\s*\n)\s*\Z", before)
    return match[0] if match["kept"] or is_docstring else '""' + "\n" * match[0].count("\n")
