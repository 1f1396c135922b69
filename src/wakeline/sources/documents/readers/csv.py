"""CSV and TSV with any usual delimiter. Cells stay as written, so nothing is misread as a date."""

import csv
import io
from collections import Counter
from collections.abc import Iterator

from wakeline.core.patterns import lazy_regex
from wakeline.language.decoding import decode
from wakeline.sources.documents import limits
from wakeline.sources.documents.parts import Part, join_lines, row_text

SAMPLE_CHARACTERS = 20_000
DELIMITERS = "\t;|,"  # a tie goes to the first: `1,5;2,5` has decimal commas
_DECLARED = lazy_regex(r'(?i)"?sep=(.)"?[,;]*\n')

csv.field_size_limit(limits.MOST_CHARACTERS)


def read(content: bytes) -> Iterator[Part]:
    text = decode(content).removesuffix("\x1a")
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda each: _regularity(text[:SAMPLE_CHARACTERS], each))
    yield Part(join_lines(map(row_text, _rows(text, delimiter))))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows share one width. `csv.Sniffer` is thrown by titles and totals."""
    widths = Counter(len(row) for row in _rows(sample, delimiter) if len(row) > 1)
    return max(widths.values(), default=0)
