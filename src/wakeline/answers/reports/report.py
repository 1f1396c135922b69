"""A report: the journal of a period, with its totals and, if it is the latest, what is open now."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import chain, groupby, islice

from wakeline.answers import briefing
from wakeline.answers.briefing.subjects import (
    BUSY_JOURNAL,
    Conversation,
    Said,
    conversations,
    is_committed,
    readers_of,
    subjects,
)
from wakeline.answers.reports import journal, markdown
from wakeline.answers.reports.markdown import Line, Section
from wakeline.answers.reports.periods import Period
from wakeline.answers.service import Answers
from wakeline.core.answer import Answer, Language, Receipt, Row, Table, distinct
from wakeline.core.overruled import Doubts
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.knowledge.todos.ranking import finished
from wakeline.knowledge.todos.todo import Todo
from wakeline.language.phrasing import Phrasebook, Voice, one_line
from wakeline.language.significance import (
    Weight,
    is_tagged,
    release_name,
    weight_of_commit,
    weightiest,
)
from wakeline.store import item_lookups, items, overruled
from wakeline.store.reports import JournalEntry, Length, Part

PHRASES = Phrasebook("wakeline.answers.reports")
OF_THE_PRESENT = ("todos", "events", "failed_command", "open", "waiting", "messages")
MOST_FINISHED = 30
COMMITS_SHOWN, FILES_SHOWN, OTHERS_SHOWN, APPS_SHOWN = 15, 4, 8, 3
SUBJECTS_SHOWN, LINES_OF_A_SUBJECT, DEEDS_IN_A_CHAT = 8, 4, 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    period: Length
    start: date
    text: str  # Markdown; `title`, `summary` and `sections` say the same in plain text
    title: str
    summary: str
    sections: list[Section]
    receipt: Receipt


def report(answers: Answers, period: Period, scope: Scope, language: Language) -> Report:
    context = answers.context(scope, language)
    store, say = context.store, PHRASES.voice(language, context.now)
    when = f"from {period.start} to {period.last}"
    is_latest = period.is_latest(context.now.date())
    with store.read() as db:
        entries = journal.entries(db, period, scope, context.now)
        detailed = (each.cited.id for each in entries if each.part in (*journal.OF_GIT, Part.MAIL))
        material = Material(
            say=say,
            is_week=period.length == "week",
            entries=entries,
            stored=items.by_ids(db, detailed, scope, with_text=False),
            finished=finished(store, period.within(scope), MOST_FINISHED, language)[::-1],
            totals=answers.run("activity", {"when": when}, scope, language=language),
            present=briefing.tables(db, context, OF_THE_PRESENT if is_latest else ()),
        )
        parts = _sections(material)
        cited = [id for part in parts for line in part.lines for id in line.evidence]
        parts = _with_doubts(parts, overruled.doubts(db, scope, cited), say)
        known = [
            *(each.cited for each in material.entries),
            *(each.citation for todo in material.finished for each in todo.evidence),
            *(each for table in material.present.values() for each in table.evidence),
        ]
        by_id = {each.id: each for each in known}
        evidence = distinct(by_id[id] for id in cited if id in by_id)
        sources = item_lookups.sources_of(db, [each.id for each in evidence])
    title = say(period.length, first=period.start, last=period.last)
    summary = _summary(material)
    return Report(
        period=period.length,
        start=period.start,
        text=markdown.document(title, summary, parts),
        title=title,
        summary=summary,
        sections=parts,
        receipt=Receipt(kind="report", params={"when": when}, evidence=evidence, sources=sources),
    )


@dataclass(frozen=True)
class Material:
    say: Voice
    is_week: bool
    entries: Sequence[JournalEntry]
    stored: Mapping[str, Item]  # what the store still has of the commits and mail
    finished: Sequence[Todo]
    totals: Answer  # of the `activity` workflow, for the period
    present: Mapping[str, Table]  # from the briefing, if the period is the latest

    def of(self, *parts: Part) -> list[JournalEntry]:
        return [each for each in self.entries if each.part in parts]

    def worded(self, part: Part) -> list[JournalEntry]:
        """A note of nothing but plans is counted, and has no words for what was done."""
        return [each for each in self.of(part) if each.text]

    def rows(self, table: str) -> list[Row]:
        return self.present[table].rows if self.present else []

    def sources_of(self, *tables: str) -> set[str]:
        return {id for table in tables for row in self.rows(table) for id in row["evidence"]}

    def total(self, table: str, column: str) -> int:
        return sum(row[column] for row in self.totals.data[table])

    @cached_property
    def conversations(self) -> list[Conversation]:
        def said(each: JournalEntry) -> Said:
            mail = self.stored.get(each.cited.id)
            return Said(
                each.text, each.cited, readers_of(mail) if mail else [], each.part is Part.MAIL
            )

        return conversations(map(said, reversed(self.of(Part.MAIL, Part.MESSAGE))))

    def weight(self, commit: JournalEntry) -> Weight:
        if item := self.stored.get(commit.cited.id):
            return weight_of_commit(item.title or commit.text, commit.project, item.as_commit)
        return weight_of_commit(commit.text, commit.project)

    def by_project(self) -> dict[str | None, list[JournalEntry]]:
        """The one with the most commits first."""
        grouped: dict[str | None, list[JournalEntry]] = {}
        for each in self.of(*journal.OF_GIT, Part.FILE):
            grouped.setdefault(each.project, []).append(each)
        commits = {name: sum(e.part is Part.COMMIT for e in own) for name, own in grouped.items()}
        return {name: grouped[name] for name in sorted(grouped, key=lambda name: -commits[name])}


def _summary(material: Material) -> str:
    say = material.say
    commits = max(material.total("commits", "commits"), len(material.of(Part.COMMIT)))
    counts = {
        "commits": commits,
        "patches": len(material.of(Part.APPLIED)),
        "files": 0 if commits else len(material.of(Part.FILE)),
        "todos": len(material.finished),
        "meetings": len(material.of(Part.MEETING)),
        "mail": sum(each.is_mail for each in material.conversations),
        "notes": len({each.cited for each in material.of(Part.NOTE, Part.DIARY)}),
        "screen": material.total("screen_time", "seconds"),
    }
    figures = say.list(say(f"count_{name}", count=n) for name, n in counts.items() if n)
    if projects := [name for name in material.by_project() if name]:
        return say("worked_on", projects=_first_of(projects, 4, say), figures=figures)
    if figures:
        return say("figures", figures=figures)
    return say("no_work" if material.entries else "nothing")


def _sections(material: Material) -> list[Section]:
    found = (Section(material.say(name), list(lines(material))) for name, lines in _PARTS.items())
    return [section for section in found if section.lines]


def _with_doubts(parts: list[Section], doubts: Mapping[str, Doubts], say: Voice) -> list[Section]:
    """Under a line that quotes something rejected or disputed, what stands against it."""

    def marked(line: Line) -> Iterator[Line]:
        yield line
        against = sum((doubts[id] for id in line.evidence), Doubts()).about(line.text)
        for each in against.overruled:
            yield Line(say("corrected", fact=each.fact) if each.fact else say("rejected"), depth=1)
        for side in against.disputed:
            yield Line(say("disputed", rival=side.rival), depth=1)

    return [Section(it.heading, [*chain.from_iterable(map(marked, it.lines))]) for it in parts]


def _done(material: Material) -> Iterator[Line]:
    say = material.say
    for project, own in material.by_project().items():
        depth = int(bool(project))
        if project:
            yield Line(one_line(project))
        yield from _commits(material, own, depth)
        yield from _applied(material, [each for each in own if each.part is Part.APPLIED], depth)
        if files := _uncommitted(material, own):
            names = _first_of([each.text for each in files], FILES_SHOWN, say)
            cited = [each.cited.id for each in files[:FILES_SHOWN]]
            yield Line(say("edited", files=names), cited, depth)
    for todo in material.finished:
        yield Line(say("finished", text=one_line(todo.text)), [each.id for each in todo.evidence])
    yield from _diary(material)
    yield from _quoted(material, Part.NOTE)


def _commits(material: Material, own: list[JournalEntry], depth: int) -> Iterator[Line]:
    """The releases, and then the weightiest commits in the order in which they were made."""
    say, tags = material.say, [each for each in own if each.part is Part.RELEASE]
    once = {each.text: each for each in own if each.part is Part.COMMIT}
    weighed = [(each, material.weight(each)) for each in reversed(once.values())]
    bumps = [each for each, weight in weighed if weight is Weight.RELEASE]
    untagged = [it for it in bumps if not is_tagged(it.text, (tag.text for tag in tags))]
    if releases := sorted([*tags, *untagged], key=lambda each: each.cited.at, reverse=True):
        names = _first_of([release_name(each.text) for each in releases], OTHERS_SHOWN, say)
        cited = [each.cited.id for each in releases[:OTHERS_SHOWN]]
        yield Line(say("released", names=names), cited, depth)
    rest = [(each, weight) for each, weight in weighed if weight is not Weight.RELEASE]
    places = weightiest([weight for _, weight in rest], COMMITS_SHOWN)
    for each, _ in (rest[place] for place in reversed(places)):
        yield Line(each.text, [each.cited.id], depth)
    if len(rest) > len(places):
        yield Line(say("lesser", count=len(rest) - len(places)), depth=depth)


def _applied(material: Material, commits: list[JournalEntry], depth: int) -> Iterator[Line]:
    say, places = material.say, weightiest(list(map(material.weight, commits)), OTHERS_SHOWN)
    for each in (commits[place] for place in places):
        author = one_line(it.author or "") if (it := material.stored.get(each.cited.id)) else ""
        text = say("applied_by" if author else "applied", text=each.text, author=author)
        yield Line(text, [each.cited.id], depth)
    if len(commits) > len(places):
        yield Line(say("lesser", count=len(commits) - len(places)), depth=depth)


def _uncommitted(material: Material, own: list[JournalEntry]) -> list[JournalEntry]:
    """The edits that no commit speaks for, the latest first."""
    commits = [
        replace(item, at=each.cited.at) if each.part is Part.APPLIED else item
        for each in own
        if (item := material.stored.get(each.cited.id))
    ]
    edits = (each for each in reversed(own) if each.part is Part.FILE)
    return [each for each in edits if not is_committed(each.text, each.cited.at, commits)]


def _diary(material: Material) -> Iterator[Line]:
    """Day by day, or if it is busy, by subject."""
    say, lines = material.say, [Said(each.text, each.cited) for each in material.worded(Part.DIARY)]
    if len(lines) <= BUSY_JOURNAL:
        for cited, day in groupby(lines, lambda line: line.cited):
            quotes = ", ".join(say.quote(line.words) for line in day)
            yield Line(say("diary", at=cited.at, text=quotes), [cited.id])
        return
    for subject in subjects(lines[::-1], SUBJECTS_SHOWN):
        phrase, count = "on_subject" if subject.name else "on_other_subjects", len(subject.lines)
        yield Line(say(phrase, subject=subject.name, count=count))
        for line in subject.told(LINES_OF_A_SUBJECT if subject.name else OTHERS_SHOWN):
            yield Line(one_line(line.words), [line.cited.id], 1)


def _mail(material: Material) -> Iterator[Line]:
    say, found = material.say, [each for each in material.conversations if each.is_mail]
    listed = material.sources_of("todos", "waiting")
    for each in found[:COMMITS_SHOWN]:
        to = say("to", people=_first_of(each.people, 2, say)) if each.people else ""
        subject, telling = each.subject or say("no_subject"), each.quotable[0]
        is_untold = telling.words and telling.cited.id not in listed
        words = f": {say.quote(telling.words)}" if is_untold else ""
        yield Line(f"{subject}{to}{words}", [telling.cited.id])
    if len(found) > COMMITS_SHOWN:
        yield Line(say("lesser", count=len(found) - COMMITS_SHOWN))


def _meetings(material: Material) -> Iterator[Line]:
    """One that was held several times is told once."""
    say, held = material.say, dict[str, list[JournalEntry]]()
    for each in material.of(Part.MEETING):
        held.setdefault(each.text, []).append(each)

    def word(each: JournalEntry) -> str:
        if (count := len(held[each.text])) > 1:
            return say("held", title=each.text, count=count)
        day = f"{say.date(each.cited.at)}, " if material.is_week else ""
        return f"{each.text} ({day}{say.time(each.cited.at)})"

    return _listed([first for first, *_ in held.values()], 2 * OTHERS_SHOWN, say, word)


def _around(material: Material) -> Iterator[Line]:
    yield from _quoted(material, Part.PROMPT)
    listed = material.sources_of("todos", "waiting")
    chats = (chat for chat in material.conversations if not chat.is_mail)
    deeds = ((chat, it) for chat in chats for it in chat.quotable[:DEEDS_IN_A_CHAT])
    for chat, deed in islice((it for it in deeds if it[1].cited.id not in listed), OTHERS_SHOWN):
        phrase = "message_in" if chat.subject else "message"
        yield Line(material.say(phrase, chat=chat.subject, text=deed.words), [deed.cited.id])
    quoted = {chat.messages[0].cited.title for chat in material.conversations if chat.quotable}
    talks = {it.cited.title: it for it in material.of(Part.MESSAGE) if it.cited.title not in quoted}
    for title, talk in islice(talks.items(), OTHERS_SHOWN):
        phrase = "talked_in" if title else "talked"
        yield Line(material.say(phrase, chat=one_line(title)), [talk.cited.id])
    yield from _quoted(material, Part.PAGE)
    say, apps = material.say, material.totals.data["applications"][:APPS_SHOWN]
    if spent := [say("app", **row) for row in apps if row["seconds"] >= 60]:
        yield Line(say("screen", apps=spent))


def _next(material: Material) -> Iterator[Line]:
    say = material.say
    for row in material.rows("todos"):
        due = row["due"] and say("overdue" if row["due"] < say.now else "due", at=row["due"])
        remarks = list(filter(None, (due, row["state"] == "suggested" and say("suggested"))))
        text = one_line(row["text"])
        yield Line(f"{text} ({'; '.join(remarks)})" if remarks else text, row["evidence"])
    for row in material.rows("events"):
        if row["kind"] == "deadline":
            yield Line(say("deadline", **row), row["evidence"])
        else:
            yield Line(say("all_day" if row["all_day"] else "event", **row), row["evidence"])


def _loose_ends(material: Material) -> Iterator[Line]:
    for row in material.rows("failed_command"):
        yield Line(material.say("failed", **row), row["evidence"])
    for row in material.rows("open"):
        yield Line(": ".join(filter(None, (row["project"], row["text"]))), row["evidence"])
    for row in material.rows("waiting"):
        yield Line(material.say("waiting", **row), row["evidence"])
    listed = material.sources_of("todos")
    for row in material.rows("messages"):
        if listed.isdisjoint(row["evidence"]):
            yield Line(material.say("unanswered", **row), row["evidence"])


def _gaps(material: Material) -> Iterator[Line]:
    for row in material.totals.data.get("gaps", [])[:APPS_SHOWN]:
        yield Line(material.say("gap", **row))


def _quoted(material: Material, part: Part) -> Iterator[Line]:
    say = material.say
    return _listed(
        material.worded(part),
        OTHERS_SHOWN,
        say,
        lambda each: say(part, text=each.text, at=each.cited.at),
    )


def _listed(
    entries: list[JournalEntry],
    shown: int,
    say: Voice,
    word: Callable[[JournalEntry], str],
) -> Iterator[Line]:
    """The latest, in the order in which they happened."""
    if len(entries) > shown:
        yield Line(say("earlier", count=len(entries) - shown))
    yield from (Line(word(each), [each.cited.id]) for each in entries[-shown:])


def _first_of(names: list[str], shown: int, say: Voice) -> str:
    more = [say("more", count=len(names) - shown)] if len(names) > shown else []
    return say.list(names[:shown] + more)


_PARTS: dict[str, Callable[[Material], Iterator[Line]]] = {
    "done": _done,
    "mail": _mail,
    "meetings": _meetings,
    "around": _around,
    "next": _next,
    "loose_ends": _loose_ends,
    "gaps": _gaps,
}
