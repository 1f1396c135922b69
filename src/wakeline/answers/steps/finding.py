"""Steps that look for Items."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from wakeline.answers.context import Context
from wakeline.answers.plan import Find, Related, Resolve
from wakeline.answers.steps import correspondence
from wakeline.answers.steps.calendar import events_within, last_called
from wakeline.answers.steps.correspondence import in_translation
from wakeline.core.answer import Column, Findings, Row, Table
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import SECTION_BREAK, Citation, Item, Kind
from wakeline.core.scope import Scope
from wakeline.language import reduction
from wakeline.language.terms import terms
from wakeline.search.results import Hit
from wakeline.store import item_parts, items

COLUMNS = (
    *map(Column, ("id", "title", "text")),
    Column("at", "time"),
    Column("day", "date"),
    *map(Column, ("pool", "kind", "author", "thread", "project", "ref")),
    Column("relevant", "boolean"),
    Column("loose_words", "boolean"),  # the text is the stems that screen and speech are cut to
    Column("similarity", "number"),
    Column("evidence", "evidence"),
)
CHANGE_COLUMNS = (
    Column("path"),
    Column("added", "integer", "lines"),
    Column("removed", "integer", "lines"),
)
EXCERPT = 600
CANDIDATES, MEETINGS, BEFORE_EXCLUDING = 20, 50, 100
AROUND = timedelta(hours=36)
SAME_SUBJECT = 0.45  # a cosine
MOST_WORDS = 0.5
TIMELESS = (Kind.FILE, Kind.PROJECT, Kind.WORKTREE, Kind.FOCUS)
_AND = lazy_regex(r",|\s(?:and|or|nor|и|или)\s")


class Match(NamedTuple):
    found: Hit | Item
    relevant: bool = True


def find(step: Find, context: Context) -> Findings | Table:
    if step.without or step.not_by:
        return _find_all_but(step, context)
    scope = context.scope_of(step).within(pools=step.pools or None)
    if step.during:
        if not (event := last_called(step.during, scope, context)):
            return _table([])
        scope = scope.within(since=event.start, until=event.end)
    preferred = scope.within(pools=step.prefer or None)
    if step.author or step.to:
        return _table([Match(each) for each in correspondence.find(step, preferred, context)])
    if not step.text:
        with context.store.read() as db:
            return _table([Match(item) for item in item_parts.newest(db, preferred, step.limit)])
    if step.relevant_only:
        hits = _relevant(step.text, [preferred, scope], step.limit, context)
        return _table([Match(hit) for hit in hits])
    found = context.search.find(step.text, scope, step.limit, prefer=step.prefer, now=context.now)
    table = _table([Match(hit, hit.relevant) for hit in found.hits if not _is_stray_code(hit)])
    return Findings(sufficient=found.sufficient and bool(table.rows), tables={"": table})


def _find_all_but(step: Find, context: Context) -> Table:
    wider = {"without": "", "not_by": "", "limit": BEFORE_EXCLUDING, "relevant_only": True}
    found = find(step.model_copy(update=wider), context)
    table = found if isinstance(found, Table) else found.tables[""]
    scope = context.scope_of(step).within(step.pools or step.prefer or None)
    topics = [topic for topic in _AND.split(step.without) if terms(topic)]
    about = {
        hit.id for each in topics for hit in _relevant(each, [scope], BEFORE_EXCLUDING, context)
    }
    authors = {each for name in _AND.split(step.not_by) for each in context.people_called(name)}

    def is_wanted(row: Row) -> bool:
        own = set(terms(f"{row['title']} {row['text']} {row['project'] or ''}"))
        is_named = any(own.issuperset(terms(topic)) for topic in topics)
        return not (is_named or row["id"] in about or row["author"] in authors)

    rows = list(filter(is_wanted, table.rows))[: step.limit]
    kept = {row["id"] for row in rows}
    return Table(COLUMNS, rows, [citation for citation in table.evidence if citation.id in kept])


def resolve(step: Resolve, context: Context) -> Findings:
    """People misremember days, so the period is given up before the subject is."""
    then, ever = context.scope_of(step), context.scope_of(step.model_copy(update={"when": ""}))
    scopes = [each.within(pools) for each in (then, ever) for pools in (step.prefer or None, None)]
    hits = _relevant(step.text, scopes, 3, context)[:1]
    with context.store.read() as db:
        item = items.get(db, hits[0].id) if hits else None
    changes = [
        {column.name: change.get(column.name) for column in CHANGE_COLUMNS}
        for change in (item.as_commit.files if item else [])
    ]
    table = _table([Match(hit) for hit in hits])
    files = Table(CHANGE_COLUMNS, changes, table.evidence if changes else ())
    return Findings(sufficient=bool(hits), tables={"": table, "files": files})


def related(step: Related, context: Context, anchors: Table) -> Table:
    """If no meeting shares the subject, the nearest of that day is given, as not relevant."""
    if not anchors.evidence:
        return _table([])
    anchor = anchors.evidence[0]
    scope = context.scope.within(
        step.pools or None, since=anchor.at - AROUND, until=anchor.at + AROUND
    )
    subject, title = set(terms(step.text)), set(terms(anchor.title))

    def shares_words(found: Hit | Item) -> bool:
        own = set(terms(f"{found.title} {found.text[:EXCERPT]}"))
        return bool(own & subject) or len(own & title) >= max(1, min(2, len(title) - 1))

    hits = context.search.find(
        f"{step.text} {anchor.title}", scope, CANDIDATES, now=context.now
    ).hits
    entries = {
        hit.id: Match(hit)
        for hit in hits
        if hit.kind not in TIMELESS and (shares_words(hit) or (hit.similarity or 0) >= SAME_SUBJECT)
    }
    events = _events(scope, context)
    held = [event for event in events if event.at <= context.now]
    meetings = {each.id: Match(each) for each in events if each.id in entries or shares_words(each)}
    others = {id: entry for id, entry in entries.items() if entry.found.kind is not Kind.EVENT}
    entries = (meetings or _nearest(held, anchor)) | others
    kept = [entry for id, entry in entries.items() if id != anchor.id][: step.limit]
    return _table(sorted(kept, key=lambda entry: entry.found.at))


def _events(scope: Scope, context: Context) -> list[Item]:
    """Each at the time of its occurrence, which for a series is not that of its Item."""
    occurrences = events_within(scope, MEETINGS, context)
    with context.store.read() as db:
        stored = items.by_ids(db, [each.id for each in occurrences])
    return [replace(stored[each.id], at=each.start) for each in occurrences if each.id in stored]


def _nearest(events: list[Item], anchor: Citation) -> dict[str, Match]:
    that_day = [e for e in events if e.at.date() == anchor.at.date() and not e.as_event.all_day]
    that_day.sort(key=lambda event: abs(event.at - anchor.at))
    return {event.id: Match(event, relevant=False) for event in that_day[:1]}


def _relevant(text: str, scopes: Sequence[Scope], limit: int, context: Context) -> list[Hit]:
    """The real matches in the first Scope that has any. Further afield, meaning is not enough."""
    for distance, scope in enumerate(dict.fromkeys(scopes)):
        if distance and not context.search.holding(terms(text), scope, limit=1):
            continue
        hits = context.search.find(text, scope, limit, now=context.now).hits
        least = MOST_WORDS if distance else 0
        found = [h for h in hits if h.relevant and h.coverage >= least and not _is_stray_code(h)]
        if any(hit.coverage for hit in found):  # beside those, a faint likeness is only noise
            return [hit for hit in found if hit.coverage or (hit.similarity or 0) >= SAME_SUBJECT]
        if found or (not distance and (found := in_translation(text, hits, scope, context))):
            return found
    return []


def _is_stray_code(hit: Hit) -> bool:
    """The embedder, which was trained on prose, finds source files close to any short query."""
    return hit.pool == "code" and hit.kind is Kind.FILE and not hit.coverage


def _table(entries: Sequence[Match]) -> Table:
    return Table(
        COLUMNS, [row_of(*entry) for entry in entries], [entry.found.citation for entry in entries]
    )


def row_of(found: Hit | Item, is_relevant: bool = True) -> Row:
    text = found.text if isinstance(found, Hit) else found.text[:EXCERPT]
    return {
        "id": found.id,
        "title": found.title,
        "text": text.partition(SECTION_BREAK)[0],
        "at": found.at,
        "day": found.at.date(),
        "pool": found.pool,
        "kind": str(found.kind),
        "author": found.author,
        "thread": found.thread,
        "project": found.project,
        "ref": found.ref,
        "relevant": is_relevant,
        "loose_words": isinstance(found, Hit) and found.locator == reduction.SECTIONS[-1],
        "similarity": found.similarity if isinstance(found, Hit) else None,
        "evidence": [found.id],
    }
