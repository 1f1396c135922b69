"""Tables in text: Markdown's, and the rows of `a | b | c` that documents and sheets are read as."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.markdown import FENCED
from wakeline.language.tokens import LETTERS

TITLE_ROWS = 5  # that may stand above the names of the columns
FEWEST_COLUMNS = 3  # two are as often a form's labels and values
FILLED = 0.6  # the share of columns that a row must name

_ROW = r"(?=[^\n\f|]*+\|)[^\n\f]++"
# A row with only its first cell has no wall.
_ROWS = lazy_regex(rf"{FENCED}|(?<![^\n\f])(?P<rows>{_ROW}(?:(?:\n[^\s|][^\n\f|]*+)?\n{_ROW})++)")
_RULE = lazy_regex(r"(?=[^|]*\|)(?=[^-]*-)[-+|: \t\r]*")
_WALL = lazy_regex(r"(?<!\\)\|(?![^\[\]|]*\]\])")
_NAME = lazy_regex(r"(?=.*[^\W\d_])(?!.*: ).{1,60}|20\d\d")  # short words, or a year
_EMPTY_CELL = lazy_regex(r"\| +\||^\| ")


class Table(NamedTuple):
    start: int  # of the rows under the names
    stop: int
    columns: tuple[str, ...]
    is_ruled: bool  # as in Markdown, so that any stretch that holds its head can be read alone


class Tables:
    def __init__(self, text: str) -> None:
        self._text = text
        runs = _ROWS.finditer(text) if "|" in text else ()
        self._all = [table for run in runs if run["rows"] for table in _tables(run)]

    def __iter__(self) -> Iterator[Table]:
        return iter(self._all)

    def columns_from(self, position: int) -> tuple[str, ...]:
        """The names of the cells from here on, if this is within a table."""
        at = bisect_right(self._all, position, key=lambda table: table.start)
        if not at or position >= self._all[at - 1].stop:
            return ()
        row = self._text[self._text.rfind("\n", 0, position) + 1 : position]
        return self._all[at - 1].columns[len(_WALL.findall(row)) :]


def named_rows(text: str, columns: Sequence[str]) -> Iterator[str]:
    """`Oak | 12 |` under `Wood | Price | Note` reads "Wood: Oak; Price: 12"."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if "|" not in line:
            columns = columns if line.strip() else ()
            yield line
        elif _RULE.fullmatch("".join(lines[number + 1 : number + 2])):
            columns = _cells(line)
            if not "".join(lines[number + 2 : number + 3]).strip():  # no row will tell them
                yield "; ".join(filter(None, columns))
        elif not (columns or _EMPTY_CELL.search(line)):
            yield line
        elif not _RULE.fullmatch(line):
            cells = _cells(line)
            named = zip([*columns, *[""] * len(cells)], cells, strict=False)
            if row := [f"{name}: {cell}" if name else cell for name, cell in named if cell]:
                yield "; ".join(row)


def _tables(run: re.Match[str]) -> Iterator[Table]:
    """A sheet of figures may hold several, one under another."""
    lines = run[0].split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=run.start()))
    if _RULE.fullmatch(lines[1]):
        yield Table(starts[1], run.end(), _cells(lines[0]), is_ruled=True)
        return
    rows, heads = list(map(_cells, lines)), list[int]()
    for at, row in enumerate(rows[:-2]):
        if _are_names(row) and _fit(row, rows[at + 1 : at + 3]):
            among_words = heads and (_are_names(rows[heads[-1] + 1]) or _are_names(rows[at + 1]))
            if not among_words and (heads or at < TITLE_ROWS):
                heads.append(at)
    for head, following in pairwise([*heads, len(lines)]):
        yield Table(starts[head + 1], starts[following] - 1, rows[head], is_ruled=False)


def _are_names(cells: Sequence[str]) -> bool:
    return all(_NAME.fullmatch(cell) for cell in cells if cell)


def _fit(names: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether they name most columns of the rows below, as a title or a form's label does not."""
    count, filled = sum(map(bool, names)), max(sum(map(bool, row)) for row in below)
    are_amounts = all(len(row) == 2 and not LETTERS.search(row[1]) for row in below)
    width = max(len(names), len(below[0]))
    is_enough = count >= max(2 if are_amounts else FEWEST_COLUMNS, FILLED * width)
    return is_enough and filled >= FILLED * count


def _cells(row: str) -> tuple[str, ...]:
    return tuple(cell.strip().removeprefix("**").removesuffix("**") for cell in _WALL.split(row))
