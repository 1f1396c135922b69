"""A list that someone wrote out whole: the points under a lead-in, or the sections of a heading."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from wakeline.answers.context import Context
from wakeline.answers.reading.asked import Asked
from wakeline.answers.views.excerpts import unmarked
from wakeline.core.errors import Unavailable, Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Item, Kind
from wakeline.core.scope import Scope
from wakeline.language.markdown import BULLET, FENCED
from wakeline.language.markup import readable
from wakeline.language.sentences import sentences
from wakeline.language.terms import terms
from wakeline.search.likely import Place
from wakeline.store import items, overruled, passages
from wakeline.store.happenings import Happening, of_item

PASSAGES_READ, LISTS_RANKED, MOST_ENTRIES = 16, 4, 20
SHORT_LINE, RANKED_CHARACTERS, LONGEST_TEXT = 60, 450, 100_000
LEAST_SHARE, EVERY_WORD = 0.5, 0.99  # of the question; the second holds without the models
NAMED_FIT, UNNAMED_FIT, AS_GOOD = 0, 6, 2  # logits, by whether the lead-in names what is listed
_BULLET, _FENCED = lazy_regex(BULLET), lazy_regex(FENCED)
_LINE = lazy_regex(r"(?m)^([ \t]*+)\S.*")
_HEADING = lazy_regex(r"(#{1,6}) +(?=\S)")


class Enumeration(NamedTuple):
    start: int  # of its lead-in
    stop: int
    lead_in: str
    entries: list[str]


class _Line(NamedTuple):
    start: int
    text: str  # of a bullet, with the lines that it runs on to
    indent: int
    level: int  # of a heading
    is_bullet: bool

    @property
    def stop(self) -> int:
        return self.start + len(self.text)

    @property
    def words(self) -> str:
        mark = _BULLET.match(self.text) or _HEADING.match(self.text)
        plain = unmarked(readable(self.text[mark.end() if mark else 0 :]))
        return " ".join(plain.split()).rstrip(",;")


def enumerations_in(text: str, spans: Collection[tuple[int, int]]) -> Iterator[Enumeration]:
    """Those that reach into any of these stretches of it."""
    lines = _lines(text)
    headings = [each for each in lines if each.level]
    found = [(it, _sections(headings, at)) for at, it in enumerate(headings)]
    found += [(it, _points(lines, at) or _short_lines(lines, at)) for at, it in enumerate(lines)]
    for line, entries in (pair for pair in found if 1 < len(pair[1]) <= MOST_ENTRIES):
        if any(start < entries[-1].stop and line.start < stop for start, stop in spans):
            lead_in = "".join(sentences(line.words)[-1:])
            yield Enumeration(line.start, entries[-1].stop, lead_in, [it.words for it in entries])


def _lines(text: str) -> list[_Line]:
    lines: list[_Line] = []
    for found in _LINE.finditer(_FENCED.sub(lambda code: " " * len(code[0]), text)):
        line, heading = found[0], _HEADING.match(found[0])
        is_bullet = bool(_BULLET.match(line))
        runs_on = lines and lines[-1].is_bullet and lines[-1].stop + 1 == found.start()
        if runs_on and not (is_bullet or heading):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line}")
        else:
            level = len(heading[1]) if heading else 0
            lines.append(_Line(found.start(), line, len(found[1]), level, is_bullet))
    return lines


def _sections(headings: list[_Line], at: int) -> list[_Line]:
    below = list(takewhile(lambda it: it.level > headings[at].level, _after(headings, at)))
    return [each for each in below if each.level <= below[0].level]


def _points(lines: list[_Line], at: int) -> list[_Line]:
    """Without what is set in under each."""
    lead_in, first = lines[at], next(_after(lines, at), None)
    if not (first and first.is_bullet) or first.indent < lead_in.indent + lead_in.is_bullet:
        return []
    within = takewhile(lambda it: it.indent + it.is_bullet > first.indent, _after(lines, at))
    return [each for each in within if each.indent == first.indent]


def _short_lines(lines: list[_Line], at: int) -> list[_Line]:
    """Mail has no bullets: one line after another follows a colon."""
    found: list[_Line] = []
    for line in _after(lines, at) if lines[at].text.rstrip().endswith(":") else ():
        if len(found) > MOST_ENTRIES or (found and line.start > found[-1].stop + 1):
            break
        found.append(line)
    # A line that was only wrapped is long, or ends in a space.
    is_plain = all(len(it.text) <= SHORT_LINE and not it.text.endswith(" ") for it in found)
    return found if is_plain and not any(it.is_bullet for it in found) else []


def _after(lines: list[_Line], at: int) -> Iterator[_Line]:
    return map(lines.__getitem__, range(at + 1, len(lines)))


def written_list(
    question: str, sort: str, scope: Scope, context: Context
) -> tuple[Happening, list[str]] | None:
    """The one list that is introduced in the question's words: its lead-in, and its entries."""
    asked = Asked(question, context.now)
    found = sorted(_candidates(asked, scope, context), key=lambda it: -it.share)[:LISTS_RANKED]
    is_named = {it: set(terms(sort)[-1:]) <= set(terms(it.lead_in.quote)) for it in found}
    fitting = [each for each in found if is_named[each] and each.share >= EVERY_WORD]
    if context.reader and context.reader.is_ready:
        with suppress(Unavailable, Unreadable):
            fits = context.reader.relevance(asked.text, [each.text for each in found])
            least = max(fits, default=0) - AS_GOOD
            fitting = [
                each
                for each, fit in zip(found, fits, strict=True)
                if fit >= max(least, NAMED_FIT if is_named[each] else UNNAMED_FIT)
            ]
    if len({each.entries for each in fitting}) != 1:
        return None
    return fitting[0].lead_in, list(fitting[0].entries)


class _Candidate(NamedTuple):
    lead_in: Happening
    entries: tuple[str, ...]
    text: str  # as the models read it
    share: float  # of the question, in the lead-in and the headings above it


def _candidates(asked: Asked, scope: Scope, context: Context) -> Iterator[_Candidate]:
    likely = context.search.passages(asked.text, scope, context.now)
    asked.weigh(likely)
    for item, each in _around([it.found for it in likely.passages[:PASSAGES_READ]], context):
        with context.store.read() as db:
            cited = context.search.citing.passage(db, item, each.start, each.stop)
            verdicts = overruled.in_items(db, scope, {item.id}).get(item.id, ())
        names = [item.project or "", cited.author or "", item.title, *cited.headings, each.lead_in]
        above, listed = set(terms(" ".join(names))), "; ".join(each.entries)
        held, window = above.union(terms(listed)), asked.window
        if (
            (share := asked.share_in(above)) >= LEAST_SHARE
            and all(asked.is_in(term, held) for term in asked.exact_terms)
            and (not window or window.since <= cited.at < window.until)
            and not any(it.is_in(entry) for it in verdicts for entry in each.entries)
        ):
            lead_in = of_item(item)._replace(
                at=cited.at.timestamp(), author=cited.author, quote=each.lead_in
            )
            text = f"{item.title}. {''.join(cited.headings[-1:])}. {each.lead_in} {listed}"
            yield _Candidate(lead_in, tuple(each.entries), text[:RANKED_CHARACTERS], share)


def _around(places: list[Place], context: Context) -> Iterator[tuple[Item, Enumeration]]:
    """The turns of a talk are no list, though set as one. Nor is a squashed commit's history."""
    with context.store.read() as db:
        stored = items.by_seqs(db, {each.seq for each in places})
    for item in stored.values():
        if item.pool == "code" or item.kind is Kind.COMMIT or len(item.text) > LONGEST_TEXT:
            continue
        spans = [(each.start, each.stop) for each in places if each.seq == item.seq]
        for each in enumerations_in(item.readable_text, spans):
            with context.store.read() as db:
                within = passages.between(db, item.seq, each.start, each.stop)
            if not any(own.speaker and each.start < at < each.stop for at, _, own in within):
                yield item, each
