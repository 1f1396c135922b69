"""The steps that work an answer out: tallies, moments, chains, lists and outlines."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import PurePosixPath

from wakeline.answers import plan
from wakeline.answers.computing.enumerations import written_list
from wakeline.answers.computing.grammar import tally_in
from wakeline.answers.computing.members import members_of
from wakeline.answers.computing.mentions import telling_terms
from wakeline.answers.computing.moments import Moment, moment_ahead, moment_of
from wakeline.answers.computing.outlines import outline_of
from wakeline.answers.computing.selecting import MOST_OF_A_NAME, TooMany, selected
from wakeline.answers.context import Context
from wakeline.answers.steps import finding, reading
from wakeline.answers.steps.succession import Value
from wakeline.core.answer import Column, Findings, Row, Table, distinct
from wakeline.core.clock import from_epoch
from wakeline.core.errors import InvalidInput
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME
from wakeline.core.scope import Scope
from wakeline.language.dates import find_weekdays
from wakeline.language.journals import is_whole_day
from wakeline.language.terms import terms
from wakeline.store.happenings import Happening, subject_of

COLUMNS = (*finding.COLUMNS, Column("quote"), Column("version"), Column("to", "list"))
TOTAL_COLUMNS = (
    Column("count", "integer"),
    Column("days", "integer", "days"),  # on which there were any
    Column("groups", "integer"),
    Column("first", "time"),
    Column("last", "time"),
)
GROUP_COLUMNS = (Column("name"), Column("count", "integer"))
NAME_HOLE, EARLIEST = "…", "earliest"
STEPS_BACK = 2
CONCEIVABLE = 0.1  # a confidence; under it, a passage has the words only by chance
SECOND_STEP = 0.65  # its confidence; more than one step needs, since the first may be wrong too
_WEEKS = {"week before": (-10, 0), "week after": (1, 11)}  # in days from the event
_A_NAME = lazy_regex(r"(?i)\b(name|called|зовут|имя)\b")
_OF_A_BEGINNING = lazy_regex(r"(?i)\b(first|original|initial|beg[aiu]n|\w*начал|исходн)")
_BY_NAME = ("who", "which")
_GROUPS: dict[str, Callable[[Happening], Iterable[str | None]]] = {
    "author": lambda each: [each.author],
    "recipient": lambda each: set(each.to) - {ME},
    "project": lambda each: [each.project],
    "thread": lambda each: [subject_of(each.title)] * (not each.title.startswith("#")),
    "channel": lambda each: [each.title] * each.title.startswith("#"),
    "folder": lambda each: [PurePosixPath(each.path).parent.name],
    "day": lambda each: [f"{from_epoch(each.at):%Y-%m-%d}"],
    "weekday": lambda each: [str(from_epoch(each.at).weekday())],
    "month": lambda each: [f"{from_epoch(each.at):%Y-%m}"],
    "year": lambda each: [f"{from_epoch(each.at):%Y}"],
}


def tally(step: plan.Tally, context: Context) -> Findings:
    """Beside its rows: `total`, `groups`, and `bounds` for what `after` and `before` came to."""
    if step.by and step.by not in _GROUPS:
        raise InvalidInput(f"`by` is one of: {', '.join(_GROUPS)}.")
    weekdays = find_weekdays(step.days)
    if step.days and not (weekdays and weekdays.span == (0, len(step.days))):
        raise InvalidInput('`days` names no days of the week. Try "on Mondays" or "on weekends".')
    scope = context.scope_of(step)
    named = {side: text for side in ("after", "before") if (text := getattr(step, side))}
    bounds = {side: moment_of(text, scope, context) for side, text in named.items()}
    after, before = bounds.get("after"), bounds.get("before")
    # The very first or last may fall on another day of the week.
    sought = step.model_copy(update={"order": ""}) if weekdays else step
    try:
        found = _between(after, before, sought, scope, context) if all(bounds.values()) else []
    except TooMany:
        found = []
    if weekdays:
        found = [each for each in found if from_epoch(each.at).weekday() in weekdays.days]
    groups = Counter(name for it in found for name in _GROUPS[step.by or "author"](it) if name)
    times = [from_epoch(each.at) for each in found]
    total = {"count": len(found), "days": len({at.date() for at in times}), "groups": len(groups)}
    total_row = total | {"first": min(times, default=None), "last": max(times, default=None)}
    largest = [{"name": name, "count": n} for name, n in groups.most_common(plan.MAX_ROWS)]
    tables = {
        "": table_of((found if step.order == "first" else found[::-1])[: step.limit], context),
        "total": Table(TOTAL_COLUMNS, [total_row]),
        "groups": Table(GROUP_COLUMNS, largest),
        "bounds": table_of([it.source for it in bounds.values() if it and it.source], context),
    }
    return Findings(sufficient=bool(groups if step.by else found), tables=tables)


def _between(
    after: Moment | None, before: Moment | None, step: plan.Tally, scope: Scope, context: Context
) -> list[Happening]:
    """Releases of one day are told apart by their order. All else of a bound's day is left out,
    but for the commits that a release of that day holds.
    """
    if step.what == "commits":
        after, before = _as_cut(after), _as_cut(before)
    if step.what != "releases":
        since, until = after.until if after else None, before.since if before else None
        return selected(step, scope.within(since=since, until=until), context)
    found = selected(step, scope.within(since=after.since if after else None), context)
    if after:
        found = [each for each in found if _place(each) > _place_of(after, 1)]
    return [each for each in found if not before or _place(each) < _place_of(before, -1)]


def _as_cut(bound: Moment | None) -> Moment | None:
    """A tag has its own time. A changelog gives only the day."""
    if not (bound and bound.source and bound.source.version):
        return bound
    at = from_epoch(bound.source.at)
    cut = bound.until if is_whole_day(at) else at + timedelta(seconds=1)
    return Moment(cut, cut)


def _place(release: Happening) -> tuple[float, list[int]]:
    return release.at, [int(each) for each in re.findall(r"\d+", release.version)]


def _place_of(bound: Moment, side: int) -> tuple[float, list[int]]:
    edge = (bound.until if side > 0 else bound.since).timestamp()
    return _place(bound.source) if bound.source and bound.source.version else (edge, [])


def moment(step: plan.Moment, context: Context) -> Findings:
    """A date that was given as such has a row with only its time."""
    end = None if step.ahead else _tallied(f"when {step.text}", context)
    if end and end.tables["asked"].rows[0].get("order"):
        table = end.tables[""]  # as of "my first commit"
        return Findings(
            sufficient=True, tables={"": Table(COLUMNS, table.rows[:1], table.evidence[:1])}
        )
    find = moment_ahead if step.ahead else moment_of
    found = find(step.text, context.scope, context) if step.text else None
    table = table_of([found.source] if found and found.source else [], context)
    if found and not found.source:
        blank: Row = {column.name: None for column in COLUMNS}
        table = Table(COLUMNS, [blank | {"at": found.since, "day": found.since.date()}])
    return Findings(sufficient=bool(table.rows), tables={"": table})


def chain(step: plan.Chain, context: Context) -> Findings:
    """The tables of a `read` step or of a tally, and in `link` the answer that they rest on."""
    if step.link == EARLIEST:
        link, found = Table(COLUMNS), _earliest(step, context)
    else:
        link, scope = (_named if step.link in _BY_NAME else _day)(step, context)
        second = _second(step, link.rows[0], context.within(scope)) if link.rows else None
        found = second or _in_one_passage(step, context)
    return replace(found, tables={**found.tables, "link": link})


def _second(step: plan.Chain, link: Row, context: Context) -> Findings | None:
    name = link.get("answer", "")
    question = step.then.replace(NAME_HOLE, name)
    if found := _tallied(question, context):
        return found
    found = reading.read(_read(question), context)
    best = next(iter(found.tables[""].rows), None)
    is_sure = found.sufficient and (found.confidence or 0) >= SECOND_STEP
    if name:
        is_sufficient = is_sure and _share_in(best, name) > 0
    else:  # a single day holds few passages that could have every word by chance
        is_sufficient = is_sure or (step.link != "as of" and _share_in(best, question) == 1)
    return replace(found, sufficient=True) if is_sufficient else None


def _in_one_passage(step: plan.Chain, context: Context) -> Findings:
    """It must have the words of both steps, or it answers only one of them."""
    if step.link != "who":
        return Findings(sufficient=False, tables={"": Table(reading.COLUMNS)})
    found = reading.read(_read(step.then.replace(NAME_HOLE, f"the one {step.first}")), context)
    best = next(iter(found.tables[""].rows), None)
    shares = (_share_in(best, it) for it in (step.first, _A_NAME.sub("", step.then)))
    return replace(found, sufficient=found.sufficient and min(shares) >= MOST_OF_A_NAME)


def _earliest(step: plan.Chain, context: Context) -> Findings:
    """A passage may say how things began. Else the answer of the earliest day stands for that."""
    read = partial(reading.read, meant=Value.FIRST)
    found = read(_read(step.first or step.then), context)
    if found.sufficient and _OF_A_BEGINNING.search(found.tables[""].rows[0]["quote"]):
        return found
    if not found.sufficient:
        found = read(_read(step.then), context)
    for _ in range(STEPS_BACK * found.sufficient):
        before = context.scope.within(until=_midnight(found.tables[""].rows[0]["at"]))
        earlier = read(_read(step.then), context.within(before))
        if not earlier.sufficient:
            break
        found = earlier
    return found


def _midnight(at: datetime) -> datetime:
    return at.replace(hour=0, minute=0, second=0, microsecond=0)


def _read(question: str) -> plan.Read:
    return plan.Read(op="read", question=question, when="")


def _tallied(question: str, context: Context) -> Findings | None:
    """With its parameters as the one row of `asked`."""
    if not (params := tally_in(question, context)):
        return None
    fields = {"text" if name == "topic" else name: it for name, it in params.items()}
    fields = {name: it for name, it in fields.items() if name in plan.Tally.model_fields}
    found = tally(plan.Tally.model_validate({"op": "tally", **fields}), context)
    asked = Table(tuple(map(Column, params)), [dict(params)])
    return replace(found, tables={**found.tables, "asked": asked}) if found.sufficient else None


def _share_in(row: Row | None, text: str) -> float:
    wanted = set(telling_terms(text))
    held = terms(f"{row['author']} {row['title']} {row['text']}") if row else []
    return len(wanted.intersection(held)) / len(wanted) if wanted else bool(row)


def _named(step: plan.Chain, context: Context) -> tuple[Table, Scope]:
    """The person or thing that the first question asks for, as the `answer` of one row."""
    found = _tallied(step.first, context) if step.link == "who" else None
    if found:
        is_one = found.tables["asked"].rows[0].get("order") or len(found.tables["groups"].rows) == 1
        name = found.tables[""].rows[0]["author"] if is_one else ""
    else:
        found = reading.read(_read(step.first), context)
        name = _name_in(found, step)
    table = found.tables[""]
    rows = [table.rows[0] | {"answer": name}] if name and name != ME else []
    columns = list(dict.fromkeys([*table.columns, Column("answer")]))
    return Table(columns, rows, table.evidence[: len(rows)]), context.scope


def _name_in(found: Findings, step: plan.Chain) -> str:
    """People tell of their own doings without their name, which leaves the reader unsure."""
    best = next(iter(found.tables[""].rows), None)
    if best and found.sufficient and best["answer"]:
        return str(best["answer"])
    if not best or step.link != "who" or (found.confidence or 0) < CONCEIVABLE:
        return ""
    is_theirs = found.sufficient or _share_in(best, step.first) >= MOST_OF_A_NAME
    return str(best["author"] or "") if is_theirs else ""


def _day(step: plan.Chain, context: Context) -> tuple[Table, Scope]:
    if step.link not in ("as of", *_WEEKS) and not re.fullmatch(r"-?\d{1,3}", step.link):
        links = ", ".join(f'"{each}"' for each in (*_BY_NAME, "as of", *_WEEKS, EARLIEST))
        raise InvalidInput(f"`link` is {links} or a number of days.")
    link = moment(plan.Moment(op="moment", text=step.first, ahead=""), context).tables[""]
    if not link.rows:
        return link, context.scope
    start = _midnight(link.rows[0]["at"])
    if step.link == "as of":
        return link, context.scope.within(until=start + timedelta(1))
    since, until = map(timedelta, _WEEKS.get(step.link) or (int(step.link), int(step.link) + 1))
    return link, context.scope.within(since=start + since, until=start + until)


def members(step: plan.Members, context: Context) -> Table:
    """Each row has the member in a few words as its `answer`. A written list `is_whole`."""
    scope = context.scope_of(step)
    if step.sort and (written := written_list(step.question, step.sort, scope, context)):
        lead_in, entries = written
        table = table_of([lead_in], context)
        rows = [row | {"answer": it, "is_whole": True} for row in table.rows for it in entries]
    else:
        found = members_of(step.question, step.sort, scope, context)
        table = table_of(list(found), context)
        named = {(each.id, each.quote): name for each, name in found.items()}
        rows = [
            it | {"answer": named[it["id"], it["quote"]], "is_whole": False} for it in table.rows
        ]
    return Table((*COLUMNS, Column("answer"), Column("is_whole", "boolean")), rows, table.evidence)


def outline(step: plan.Outline, context: Context) -> Table:
    return table_of(outline_of(step.text, context.scope_of(step), context, step.limit), context)


def table_of(found: Sequence[Happening], context: Context) -> Table:
    # An entry or an occurrence may lie in a period that its Item does not.
    seen = context.within(context.scope.timeless).items({each.id for each in found})
    stored = {item.id: item for item in seen}
    rows: list[Row] = []
    for each in (each for each in found if each.id in stored):
        at = from_epoch(each.at)
        own = {"at": at, "day": at.date(), "author": each.author, "to": list(each.to)}
        own |= {"quote": each.quote, "version": each.version, "title": each.title}
        rows.append(
            finding.row_of(stored[each.id]) | own | ({"text": each.quote} if each.quote else {})
        )
    return Table(COLUMNS, rows, distinct(stored[row["id"]].citation for row in rows))
