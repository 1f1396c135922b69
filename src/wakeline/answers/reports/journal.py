"""What the user did in a period: what the store shows now, and what was written down before.

The store keeps only a file's last edit, and evicts what is old, so the past needs both.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
from itertools import islice

from apsw import Connection

from wakeline.answers.briefing.subjects import (
    FEWEST_WORDS,
    commit_subject,
    conversations,
    lines_of,
    said_in,
)
from wakeline.answers.reports.periods import Period
from wakeline.core.assertions import Predicate, Trust
from wakeline.core.records import ME, Citation, Item, Kind
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.language.phrasing import one_line
from wakeline.language.significance import weight_of_commit, weightiest
from wakeline.language.tasks import without_undone
from wakeline.language.terms import terms
from wakeline.store import assertions, events, item_parts, items, reports, work
from wakeline.store.reports import JournalEntry, Part

TOUCHES_READ, TURNS_READ = 2_000, 200
MOST_COMMITS, MOST_EDITS, MOST_CONVERSATIONS, MOST_OTHERS = 100, 50, 30, 10  # in a day
ENTRY_CHARACTERS = 4_000
SHARE_OF_A_REPEAT = 0.6
OF_GIT = (Part.COMMIT, Part.APPLIED, Part.RELEASE)
# Rejecting a todo or a habit says nothing against its source.
OF_THE_SOURCE = frozenset(Predicate) - {Predicate.TODO, Predicate.HABIT}


def entries(db: Connection, period: Period, scope: Scope, now: datetime) -> list[JournalEntry]:
    """The oldest first, with nothing that the user has rejected, and a diary line by line."""
    found = reports.kept(db, period.within(scope))
    for day in period.days:
        found += observed(db, Period("day", day), scope, now)
    latest = {_occasion(each): each for each in found}
    lines = [
        replace(each, text=line)
        for each in latest.values()
        for line in (lines_of(each.text) if each.part is Part.DIARY and each.text else [each.text])
    ]
    return sorted(_unrejected(db, lines), key=lambda each: each.cited.at)


def _occasion(entry: JournalEntry) -> tuple[str, date | None]:
    """A series of meetings and a diary are one Item each. A file's edits count once."""
    at = entry.cited.at
    return entry.cited.id, {Part.MEETING: at, Part.DIARY: at.date()}.get(entry.part)


def observed(db: Connection, day: Period, scope: Scope, now: datetime) -> list[JournalEntry]:
    found = list(_observed(db, day, scope, now))
    left_out = reports.left_out(db, [each.cited.id for each in found])
    return [each for each in found if each.cited.id not in left_out]


def _observed(db: Connection, day: Period, scope: Scope, now: datetime) -> Iterator[JournalEntry]:
    past = day.within(scope).within(until=now)
    yield from _work(db, past)
    yield from _meetings(db, scope, past)
    prompts = (turn for turn in work.with_agents(db, past, TURNS_READ) if turn.author == ME)
    yield from _openings(prompts)
    sent = {it.id: it for it in work.sent(db, past, TURNS_READ, private_chats=True)}
    for each in conversations(map(said_in, sent.values()))[:MOST_CONVERSATIONS]:
        if telling := next(iter(each.quotable), None):
            part = Part.MAIL if each.is_mail else Part.MESSAGE
            yield _entry(part, sent[telling.cited.id], telling.words)
        else:  # mere talk, which leaves no words
            yield _entry(Part.MESSAGE, sent[each.messages[0].cited.id], "")
    for page in items.select(db, past.within(["reading"]), [Kind.PAGE], limit=MOST_OTHERS):
        yield _entry(Part.PAGE, page, page.title or page.text)


def _work(db: Connection, scope: Scope) -> Iterator[JournalEntry]:
    touches = work.touches(db, scope, TOUCHES_READ)
    stretches = [each.entry for each in touches if each.entry][:MOST_EDITS]
    dated = item_parts.as_items(db, stretches, without_undone)
    yield from (_entry(Part.DIARY, entry, entry.text) for entry in dated)
    touches = [touch for touch in touches if not touch.entry]
    yield from (
        _entry(Part.RELEASE, tag, tag.title) for tag in work.releases(db, scope, MOST_EDITS)
    )
    yield from (_entry(Part.APPLIED, it, it.title) for it in work.applied(db, scope, MOST_EDITS))
    commits = [touch for touch in touches if touch.kind == Kind.COMMIT]
    titles = work.titles(db, (touch.seq for touch in commits))
    weights = [weight_of_commit(titles[touch.seq], touch.project) for touch in commits]
    seqs = [commits[place].seq for place in weightiest(weights, MOST_COMMITS)]
    seqs += [touch.seq for touch in touches if touch.kind != Kind.COMMIT][:MOST_EDITS]
    for item in items.by_seqs(db, seqs, with_text=False).values():
        if item.kind is Kind.COMMIT:
            yield _entry(Part.COMMIT, item, commit_subject(db, item))
        elif item.kind is not Kind.NOTE and item.as_file.path:
            yield _entry(Part.FILE, item, item.as_file.path)
        else:
            text = without_undone(item.title) or without_undone(
                (items.get(db, item.id) or item).text
            )
            yield _entry(Part.NOTE, item, text.strip().partition("\n")[0].removeprefix("- "))


def _meetings(db: Connection, scope: Scope, past: Scope) -> Iterator[JournalEntry]:
    assert past.since and past.until
    held = [
        event
        for event in events.between(db, scope, past.since, past.until)
        if not event.all_day and past.since <= event.start < past.until
    ]
    stored = items.by_ids(db, [event.id for event in held], with_text=False)
    for event in held:
        item = stored[event.id]
        cited = Citation(item.id, item.ref, event.title, event.start, item.pool)
        yield JournalEntry(Part.MEETING, one_line(event.title), cited, item.source, item.project)


def _openings(newest_first: Iterable[Item]) -> Iterator[JournalEntry]:
    """The first thing of substance that the user said to an agent in each session."""
    telling = (item for item in newest_first if len(item.text[:200].split()) >= FEWEST_WORDS)
    first = {item.thread or item.id: item for item in telling}
    return (_entry(Part.PROMPT, item, item.text) for item in islice(first.values(), MOST_OTHERS))


def _entry(part: Part, item: Item, text: str) -> JournalEntry:
    words = one_line(text, ENTRY_CHARACTERS) if part is Part.DIARY else one_line(text)
    return JournalEntry(part, words, item.citation, item.source, item.project)


def _unrejected(db: Connection, found: list[JournalEntry]) -> Iterator[JournalEntry]:
    """A line that says what a rejected Assertion said would bring it back."""
    ids = [each.cited.id for each in found if each.part not in OF_GIT]
    wanted = assertions.Filter(
        predicates=OF_THE_SOURCE, trust=(Trust.REJECTED,), with_superseded=True
    )
    rejected: dict[str, list[set[str]]] = {}
    for assertion in assertions.resting_on(db, EVERYTHING, ids, wanted):
        for evidence in assertion.evidence:
            rejected.setdefault(evidence.id, []).append(set(terms(evidence.quote)))
    for each in found:
        quotes = rejected.get(each.cited.id, [])
        said = set(terms(each.text)) if quotes else set()
        if not any(
            len(said & quote) >= SHARE_OF_A_REPEAT * min(len(said), len(quote)) for quote in quotes
        ):
            yield each
