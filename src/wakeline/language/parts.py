"""A text's parts, each with its own place, time and speaker. Search and the rules go by them."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import OWN_REF, Item, Kind
from wakeline.language import journals
from wakeline.language.journals import Stated
from wakeline.language.languages import PROSE
from wakeline.language.markdown import BULLET, FENCED, split_front_matter
from wakeline.language.markup import readable
from wakeline.language.speakers import speakers_by_line

LONGEST_HEADING = 200
LONGEST_DATE_LINE = 45
FEWEST_LOG_LINES = 3
OPENING_LINES = 10
_PROPERTY = lazy_regex(r"(?i)#\+|[\w-]+:: |(published|date|created|дата): ")
_CODE = "    `"  # stands for a line of code, which belongs to what is above it
_BELOW_HEADINGS = 10  # the level of a line that only looks like one

_FENCED = lazy_regex(FENCED)
_HASHES = lazy_regex(r"(?:\t*- )?(#{1,6})[ \t]+(\S.*)")
_MARKS = {".org": lazy_regex(r"(\*+) +(\S.*)"), ".adoc": lazy_regex(r"(={1,6}) +(\S.*)")}
_UNDERLINE = lazy_regex(r"([-=~^])\1{2,}\s*")
_BULLET = lazy_regex(BULLET)
_BOLD = lazy_regex(r"(\*\*|__)[^*]+\1:?\s*")
_LOG_LINE = lazy_regex(r"(?:[-*] )?[*\[]*(\d{4}-\d\d-\d\d)\b")
_DIGIT = lazy_regex(r"\d")
_VERSION = lazy_regex(
    r"(?:.*\b(?i:version|release|версия) |[\w-]+ (?=v\d|\d+\.\d+\.\d))?\[?v?"
    r"(\d+(?:\.\d+){1,3}(?:-?[a-z]+[.\d]*)?)\]?(?:$| *[(\[/:,]| [-–—] )"
)
_CLIPPED = lazy_regex(r"^(?:source|url) *[:=] *[\"']?https?:", re.MULTILINE)
_AUTHOR = lazy_regex(r"^author *[:=]\s*(?:- )?[\"'\[]*([^\n\"\[\]:]{2,60})(?<![\s'])", re.MULTILINE)
_FILE_LIST = "\n\nFiles: "
_TRAILER = lazy_regex(
    r"(?!BREAKING)\w+(?:-\w+)+: .*|\w+: \S+(?: <\S+>)?|\(cherry picked from commit \w+\)"
)


class Part(NamedTuple):
    start: int
    stop: int
    headings: tuple[str, ...] = ()  # the outermost first
    at: datetime | None = None  # None if the text does not say
    is_firm: bool = False  # whether it was written then, and not just about then
    speaker: str | None = None  # None for the words of whoever wrote the whole


class _Heading(NamedTuple):
    line: int
    lines: int  # 2 if it is underlined, 0 if it only opens its line
    level: float
    title: str


class _Place(NamedTuple):
    path: tuple[str, ...]
    stated: Stated | None  # by its heading or one above


def is_marked_up(item: Item) -> bool:
    if item.kind is Kind.FILE:
        language = item.as_file.language
        return language in PROSE if language else item.pool in ("notes", "documents")
    if item.kind is Kind.MESSAGE:  # a sheet may be attached
        return bool(item.sections) and " | " in item.text
    return item.kind in (Kind.NOTE, Kind.DOCUMENT, Kind.PAGE)


def parts_of(item: Item) -> Sequence[Part]:
    """In order. They cover the text, but for a commit's trailers and list of files."""
    if item.kind is Kind.COMMIT:
        return [Part(0, _end_of_message(item.text))]
    if item.kind is Kind.MESSAGE or not is_marked_up(item):
        return [Part(0, len(item.text))]
    found = parts(item.text, name_of(item), min(item.at, item.recorded_at))
    if item.kind is Kind.PAGE:  # its time is that of the visit
        return [part._replace(at=None, is_firm=False) for part in found]
    return found


def name_of(item: Item) -> str:
    """The path that may tell its day and its format."""
    is_file = item.kind in (Kind.FILE, Kind.NOTE, Kind.DOCUMENT) and "://" not in item.ref
    is_file = is_file and not item.ref.startswith(OWN_REF)  # a hash may look like a date
    return item.as_file.path or (item.ref.replace("\\", "/") if is_file else "")


def latest_time(text: str, name: str, saved: datetime) -> datetime | None:
    """The last time that a text gives itself."""
    return max((part.at for part in parts(text, name, saved) if part.at), default=None)


@forgettable(2)  # the index and several rules read the same Item in turn
def parts(text: str, name: str, saved: datetime) -> Sequence[Part]:
    """Of a file with this path, last saved then."""
    front, body = split_front_matter(text)
    uncoded = _FENCED.sub(lambda code: "\n".join([_CODE] * (code[0].count("\n") + 1)), body)
    lines = [""] * text.count("\n", 0, len(text) - len(body)) + uncoded.split("\n")
    headings = list(_headings(lines, name))
    whole = journals.stated_time(properties_of(text), name, saved)
    places = dict(_places(headings, name, whole, saved))
    whole = whole or _opening_date(places, lines)
    speakers = speakers_by_line(lines, [*places])
    clipped = _AUTHOR.search(front) if _CLIPPED.search(front) else None
    titles = {heading.line + offset for heading in headings for offset in range(heading.lines)}

    found: list[Part] = []
    place, is_bare = _Place((), None), False
    starts = accumulate((len(line) + 1 for line in text.split("\n")), initial=0)
    for number, (line, start) in enumerate(zip(lines, starts, strict=False)):
        if number and not line.strip():
            continue
        place, speaker = places.get(number, place), speakers[number] or (clipped and clipped[1])
        if not found or number in places or speaker != found[-1].speaker:
            at, is_firm = place.stated or whole or (None, False)
            # A heading with nothing under it stays with what follows, unless that is another day.
            start = found.pop().start if is_bare and found[-1].at in (None, at) else start
            found.append(Part(start, len(text), place.path, at, is_firm, speaker))
            is_bare = True
        is_bare = is_bare and (number in titles or not (line.strip() or front))
    stops = [*(part.start for part in found[1:]), len(text)]
    return [part._replace(stop=stop) for part, stop in zip(found, stops, strict=True)]


def version_in(headings: Sequence[str]) -> str | None:
    """The release that a changelog's entry belongs to."""
    return next((found[1] for each in headings if (found := _VERSION.match(each))), None)


def properties_of(text: str) -> str:
    """Its front matter, or else the lines that open a page of Logseq or org-mode, or an article."""
    opening = (it.replace("**", "") for it in text.split("\n", OPENING_LINES)[:OPENING_LINES])
    return split_front_matter(text)[0] or "\n".join(filter(_PROPERTY.match, opening))


def _headings(lines: list[str], name: str) -> Iterator[_Heading]:
    marked = _MARKS.get(name[name.rfind(".") :].lower(), _HASHES)
    is_log = sum(bool(_LOG_LINE.match(line)) for line in lines) >= FEWEST_LOG_LINES
    level = 0
    for number, line in enumerate(lines):
        if not line or line[0] == " ":
            continue
        opens = number == 0 or not lines[number - 1].strip()
        below = lines[number + 1] if number + 1 < len(lines) else ""
        if found := marked.match(line):
            level = len(found[1])
            yield _Heading(number, 1, level, _title(found[2]))
        elif _is_underlined(line, below) and (opens or _UNDERLINE.fullmatch(lines[number - 1])):
            level = "=-~^".index(below[0]) + 1
            yield _Heading(number, 2, level, _title(line))
        elif _is_date_line(line, opens):
            yield _Heading(number, 1, level + 0.5, _title(line))
        elif is_log and (found := _LOG_LINE.match(line)):
            yield _Heading(number, 0, _BELOW_HEADINGS, found[1])


def _is_underlined(line: str, below: str) -> bool:
    is_text = line.strip() and len(line) <= LONGEST_HEADING and not _UNDERLINE.fullmatch(line)
    return bool(is_text and _UNDERLINE.fullmatch(below) and not _BULLET.match(line))


def _is_date_line(line: str, opens_paragraph: bool) -> bool:
    """Plain text has no marks: an entry begins with a line that is a date, or bold and has one."""
    if len(line) > LONGEST_DATE_LINE or not _DIGIT.search(line) or _BULLET.match(line):
        return False
    is_bold = bool(_BOLD.fullmatch(line))
    named = journals.day_named(_title(line)) if opens_paragraph or is_bold else None
    return bool(named and (named.is_all or is_bold))


def _title(heading: str) -> str:
    return readable(heading[: 5 * LONGEST_HEADING]).strip("#*_: \t\r")[:LONGEST_HEADING]


def _places(
    headings: list[_Heading], name: str, whole: Stated | None, saved: datetime
) -> Iterator[tuple[int, _Place]]:
    """By the line of each heading."""
    trails: list[list[int]] = []
    for number, heading in enumerate(headings):
        above = [at for at in (trails[-1] if trails else []) if headings[at].level < heading.level]
        trails.append([*above, number])
    paths = [tuple(headings[at].title for at in trail) for trail in trails]
    days = journals.days_of(paths, name, saved)
    if whole and whole.is_firm and sum(map(bool, days)) == 1:
        days = [None] * len(days)  # one dated heading in a dated note is its title, or a mention
    times = [journals.moment_of(day, saved) if day else None for day in days]
    last = None
    for heading, path, trail in zip(headings, paths, trails, strict=True):
        at = next((times[each] for each in reversed(trail) if days[each]), None)
        last = at or last
        # An old release without a date is no newer than the one above it.
        stated = Stated(last, bool(at)) if last and (at or version_in(path)) else None
        yield heading.line, _Place(path, stated)


def _opening_date(places: dict[int, _Place], lines: list[str]) -> Stated | None:
    """If the text opens with its only date, as minutes and letters do."""
    first = places.get(next((at for at, line in enumerate(lines) if line.strip()), 0))
    times = {place.stated for place in places.values() if place.stated}
    return first.stated if first and len(times) == 1 else None


def _end_of_message(text: str) -> int:
    message = text.rpartition(_FILE_LIST)[0] or text
    paragraphs = message.rstrip().split("\n\n")
    while len(paragraphs) > 1 and all(map(_TRAILER.fullmatch, paragraphs[-1].splitlines())):
        paragraphs.pop()
    return len("\n\n".join(paragraphs))
