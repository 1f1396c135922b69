"""Columns of secrets, in Markdown, CSV, a sheet or a password manager's export."""

import re
from collections.abc import Iterable, Iterator

from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets.labels import SURE_FROM, Label, Sort
from wakeline.language.secrets.values import Look, Secret, is_literal, look_of

LONGEST_HEADER = 1_000

Span = tuple[int, int]

# A quoted cell may hold the separator and line breaks, so it is matched to be passed over.
_SEPARATORS = [
    lazy_regex(source)
    for source in (
        r"(?P<sign>(?<!\S)\|(?!\S))",
        r"(?P<sign>\|)",
        r"(?P<sign>\t)",
        r'(?<![^;\n])"[^"]{0,5000}(?:""[^"]{0,5000})*"|(?P<sign>;)',
        r'(?<![^,\n])"[^"]{0,5000}(?:""[^"]{0,5000})*"|(?P<sign>,)',
        r"(?P<sign>(?<=\S) {2,})",
    )
]
_ROW = lazy_regex(r'(?:(?<![^,;\n])"[^"]{0,5000}(?:""[^"]{0,5000})*"(?![^,;\r\n])|[^\n])*+')
_HEADING = lazy_regex(r"[\w*`#№ ./()'-]{0,40}")
_ONLY_HEADINGS = lazy_regex(r"[\w*`#№ ./()'\"|\t;,\r-]+")
_AFTER_THE_LABEL = lazy_regex(r"(?i)[*`]*(?: ?(?:\(.*\)|number|no\.?|#|\d)| (?:от|для|for) .*)?")
_REMARKS = lazy_regex(r"(?i)notes?|extra|comments?|fields|заметк[аи]|примечани[ея]")
_LEAST = {Sort.KEY: Look.ODD, Sort.VAGUE: Look.RANDOM, Sort.NUMBER: Look.ODD}


def in_columns(text: str, labels: Iterable[Label]) -> Iterator[Secret]:
    by_line: dict[int, list[Label]] = {}
    for label in labels:
        start = text.rfind("\n", max(0, label.start - LONGEST_HEADER), label.start) + 1
        if label.sort is not Sort.LOGIN and label.start - start < LONGEST_HEADER:
            by_line.setdefault(start, []).append(label)
    read_until = 0
    for start in sorted(by_line):
        if start >= read_until and (header := _header(text, start, by_line[start])):
            separator, sorts = header
            for cells in _rows(text, text.index("\n", start) + 1, separator):
                read_until = cells[-1][1]
                for cell, sort in zip(cells, sorts, strict=False):
                    if sort and (secret := _judged(text, cell, sort)):
                        yield secret


def _header(
    text: str, start: int, labels: list[Label]
) -> tuple[re.Pattern[str], list[Sort | None]] | None:
    """The separator and what each column holds, if this line heads a table."""
    end = text.find("\n", start, start + LONGEST_HEADER)
    if end < 0 or not _ONLY_HEADINGS.fullmatch(text, start, end):
        return None
    separator = next(
        (each for each in _SEPARATORS if len(_cells(text, start, end, each)) > 1), None
    )
    if not separator:
        return None
    cells = _cells(text, start, end, separator)
    headings = [text[slice(*cell)] for cell in cells]
    if not all(_HEADING.fullmatch(each) and each.count(" ") < 4 for each in headings):
        return None
    sorts = [_sort_of(text, cell, labels) for cell in cells]
    above = text.rfind("\n", max(0, start - LONGEST_HEADER), max(0, start - 1)) + 1
    is_a_row = len(_cells(text, above, start - 1, separator)) == len(cells)
    if not any(sorts) or (is_a_row and sorts[headings[0] == ""]):  # names down the side
        return None
    if Sort.PASSWORD in sorts:  # people keep recovery codes and answers in these
        sorts = [
            Sort.RECOVERY if _REMARKS.fullmatch(heading) else sort
            for heading, sort in zip(headings, sorts, strict=True)
        ]
    return separator, sorts


def _sort_of(text: str, cell: Span, labels: list[Label]) -> Sort | None:
    for label in labels:
        if cell[0] <= label.start < cell[1] and _AFTER_THE_LABEL.fullmatch(
            text[label.end : cell[1]]
        ):
            return label.sort
    return None


def _rows(text: str, at: int, separator: re.Pattern[str]) -> Iterator[list[Span]]:
    """Up to a blank line. A row of one cell, such as a rule or a subheading, is passed over."""
    passed_over = 0
    while passed_over < 3 and (row := _ROW.match(text, at)) and row[0].strip():
        cells = _cells(text, at, row.end(), separator)
        passed_over = 0 if len(cells) > 1 else passed_over + 1
        if len(cells) > 1:
            yield cells
        at = row.end() + 1


def _cells(text: str, start: int, end: int, separator: re.Pattern[str]) -> list[Span]:
    signs = [each.span() for each in separator.finditer(text, start, max(end, 0)) if each["sign"]]
    starts, ends = [start, *(each[1] for each in signs)], [*(each[0] for each in signs), end]
    return [_trimmed(text, *cell) for cell in zip(starts, ends, strict=True)]


def _trimmed(text: str, start: int, end: int) -> Span:
    cell = text[start:end] if end > start else ""
    value = cell.strip(' \r"`')
    return (at := start + cell.find(value)), at + len(value)


def _judged(text: str, cell: Span, sort: Sort) -> Secret | None:
    value = text[slice(*cell)]
    look = look_of(value)
    is_number = sort is Sort.NUMBER and sum(map(str.isdigit, value)) >= 3
    if is_literal(value) and len(value) >= 3 and (is_number or look >= _LEAST.get(sort, 0)):
        return Secret(*cell, sort in SURE_FROM and look >= SURE_FROM[sort])
    return None
