"""What every section of the briefing is given, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import Any

import apsw

from wakeline.answers.briefing.subjects import Conversation, conversations, said_in
from wakeline.answers.hooks import gives_way
from wakeline.core.answer import Column, Row, Table, distinct
from wakeline.core.assertions import Assertion, Predicate, Trust
from wakeline.core.clock import from_epoch
from wakeline.core.records import Citation, Item, Kind
from wakeline.core.scope import Scope
from wakeline.core.text import Block, Line, Span, Text, cite
from wakeline.knowledge.service import Knowledge
from wakeline.knowledge.todos.ranking import next_up, waiting_for
from wakeline.knowledge.todos.todo import Todo
from wakeline.language.phrasing import Voice, one_line
from wakeline.store import items, work
from wakeline.store.work import Touch

APPLIED = "applied"  # the kind of a Touch that takes in somebody else's commit
REACH = timedelta(days=7)
CLOCK_SKEW = timedelta(minutes=10)
MAX_TOUCHES = 2_000
MAX_WORKTREES = MAX_RELEASES = MAX_APPLIED = SENT_READ = 100
DETAILED_PROJECTS = 3
COMMANDS_READ = 50
MAX_TODOS, TODOS_READ, MAX_AWAITED = 5, 15, 3
NOTE_DISCOUNT_SECONDS = 2 * 86_400
LINES_AT_LENGTH = 12
REACH_AT_LENGTH = timedelta(days=30)


def project_name(name: str) -> Text:
    return Text(Span("project", one_line(name)))


def first_of_each(found: Iterable[Item], key: Callable[[Item], Hashable]) -> list[Item]:
    first: dict[Hashable, Item] = {}
    for item in found:
        first.setdefault(key(item), item)
    return list(first.values())


def _is_dealt_with(todo: Assertion) -> bool:
    return bool(todo.done_at or todo.trust is Trust.REJECTED or todo.as_todo.snoozed_until)


class Situation:
    """A section that is asked for by itself is told `at_length`: more lines, from further back."""

    def __init__(
        self,
        db: apsw.Connection,
        knowledge: Knowledge,
        scope: Scope,
        say: Voice,
        at_length: bool = False,
    ) -> None:
        self.db, self.knowledge, self.scope, self.say, self.now = db, knowledge, scope, say, say.now
        self.at_length = at_length
        self._loaded: dict[int, Item] = {}
        self.is_for_a_period = bool(scope.since or scope.until)
        self.is_current = scope.until is None or scope.until >= self.now
        self._past = scope.within(until=self.now + CLOCK_SKEW)

    @cached_property
    def timeless(self) -> Scope:
        """The Scope without its period, for what is true now whenever it began."""
        return self.scope.timeless

    @cached_property
    def last_worked(self) -> datetime:
        """After a holiday, everything counts back from here."""
        times = [from_epoch(touch.at) for touch in work.touches(self.db, self._past, 1)]
        times += (commit.at for commit in work.applied(self.db, self._past, 1))
        return max(times, default=min(self.now, self.scope.until or self.now))

    @cached_property
    def period(self) -> Scope:
        return self._past if self.scope.since else self.reaching(REACH)

    def reaching(self, back: timedelta) -> Scope:
        return self._past.within(since=self.last_worked - back)

    @cached_property
    def worktrees(self) -> list[Item]:
        if not self.is_current:
            return []
        return items.select(self.db, self._past, [Kind.WORKTREE], limit=MAX_WORKTREES)

    @cached_property
    def tags(self) -> list[Item]:
        return work.releases(self.db, self.period, MAX_RELEASES)

    @cached_property
    def applied(self) -> list[Item]:
        return work.applied(self.db, self.period, MAX_APPLIED)

    @cached_property
    def work(self) -> dict[str | None, list[Touch]]:
        """By project, the latest first. A jotted note does not outrank yesterday's commits."""
        by_project = defaultdict(list)
        touches = work.touches(self.db, self.period, MAX_TOUCHES)
        for kind, found in ((Kind.RELEASE, self.tags), (APPLIED, self.applied)):
            touches += (Touch(it.seq, it.at.timestamp(), it.project, it.pool, kind) for it in found)
        for touch in sorted(touches, key=lambda touch: -touch.at):
            by_project[touch.project].append(touch)

        def rank(project: str | None) -> float:
            touches = by_project[project]
            real = next((touch.at for touch in touches if touch.pool != "notes"), 0)
            return max(real, touches[0].at - NOTE_DISCOUNT_SECONDS)

        return {name: by_project[name] for name in sorted(by_project, key=rank, reverse=True)}

    def is_detailed(self, project: str | None) -> bool:
        return project in islice(self.work, DETAILED_PROJECTS)

    @cached_property
    def conversations(self) -> list[Conversation]:
        """In mail and channels, over the week up to the user's last work or message."""
        scope = self.period
        if not self.scope.since:
            worked = self.last_worked if self.work else None
            later = work.replies(self.db, self._past.within(since=worked), 1)
            last = later[0].at if later else worked or self.now
            scope = self._past.within(since=last - REACH)
        return conversations(
            map(said_in, work.sent(self.db, scope, SENT_READ, private_chats=False))
        )

    @cached_property
    def todos(self) -> list[Todo]:
        if not self.is_current:
            return []
        for limit in (MAX_TODOS, TODOS_READ):  # the first few nearly always do
            found = next_up(self.knowledge.store, self.timeless, limit, self.say.language)
            if len(weightier := self._weightier(found)) == len(found):
                break
        return (weightier or found)[:MAX_TODOS]

    def _weightier(self, found: list[Todo]) -> list[Todo]:
        guesses = (todo for todo in found if todo.state == "suggested" and not todo.due)
        sources = {todo.id: todo.evidence[0].id for todo in guesses if todo.evidence}
        lists = items.by_ids(self.db, list(set(sources.values())))
        minor = {id for id, item in lists.items() if gives_way(item)}
        return [todo for todo in found if sources.get(todo.id) not in minor]

    @cached_property
    def awaited(self) -> list[Todo]:
        if self.is_for_a_period:
            return []
        store, room = self.knowledge.store, self.room(MAX_AWAITED)
        return waiting_for(store, self.timeless, room, self.say.language)

    @cached_property
    def sources_of_todos(self) -> set[str]:
        """The ids of the Items that a listed todo quotes, so that no other section does."""
        listed = [] if self.at_length else [*self.todos, *self.awaited]
        return {each.id for todo in listed for each in todo.evidence}

    def told_as_todos(self, item: Item) -> list[str]:
        """Its words for each todo that is already listed, or that the user has dealt with."""
        return [
            evidence.quote
            for todo in filter(self.is_told, self.todos_from([item.id]))
            for evidence in todo.evidence
            if evidence.id == item.id
        ]

    def todos_from(self, ids: Sequence[str]) -> list[Assertion]:
        found = self.knowledge.resting_on(ids, self.timeless)
        return [each for each in found if each.predicate is Predicate.TODO]

    def is_told(self, todo: Assertion) -> bool:
        is_listed = not self.at_length and any(each.id == todo.id for each in self.todos)
        return is_listed or _is_dealt_with(todo)

    @cached_property
    def commands(self) -> list[Item]:
        return self.latest(Kind.COMMAND, "terminal", limit=COMMANDS_READ)

    def latest(self, kind: Kind, *pools: str, limit: int, scope: Scope | None = None) -> list[Item]:
        """The newest of a kind, by default within the period."""
        narrowed = (scope or self.period).within(pools=pools)
        return items.select(self.db, narrowed, [kind], limit=limit) if narrowed.pools else []

    def lately(self, back: timedelta) -> Scope:
        """The period that was asked for, or else the time just before now."""
        since = self.now - (REACH_AT_LENGTH if self.at_length else back)
        return self.period if self.is_for_a_period else self._past.within(since=since)

    def room(self, lines: int) -> int:
        return max(lines, LINES_AT_LENGTH) if self.at_length else lines

    def load(self, seqs: list[int]) -> list[Item]:
        """Each is read once, and with its text only if it has no title to be named by."""
        if missing := set(seqs) - self._loaded.keys():
            found = items.by_seqs(self.db, missing, with_text=False)
            if untitled := [seq for seq, item in found.items() if not item.title]:
                found |= items.by_seqs(self.db, untitled)
            self._loaded |= found
        return [self._loaded[seq] for seq in seqs]

    def on_branch(self, project: str, tree: Item | None) -> str:
        branch = tree and tree.as_worktree.branch
        return (
            self.say("on_branch", project=project, branch=one_line(branch)) if branch else project
        )

    def named(self, names: Sequence[str], shown: int = 3, total: int = 0) -> str:
        """`a, b, c and 4 more`."""
        shown += len(names) == shown + 1 >= total  # a name is no longer than "1 more"
        more = max(total, len(names)) - min(shown, len(names))
        return self.say.list([*names[:shown], self.say("more", count=more)] if more else names)


@dataclass(slots=True)
class Section:
    """Lines for people and rows for programs, each with its evidence."""

    heading: str
    columns: Sequence[Column]
    lines: list[Line] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    evidence: list[Citation] = field(default_factory=list)

    def line(self, text: str, cited: Citation | None, depth: int = 0) -> None:
        """A line ends in the ID that `wakeline show` opens."""
        text = text + cite(cited.id) if cited else text
        self.lines.append(Line.of(text, "subpoint" if depth else "point"))
        self.evidence += filter(None, [cited])

    def line_of_several(self, text: str, cited: Iterable[Citation], depth: int = 0) -> None:
        *others, last = distinct(cited)
        self.line(text + cite(*(each.id for each in others)), last, depth)
        self.evidence += others

    def row(self, evidence: Iterable[Citation], **cells: Any) -> None:
        cited = list(evidence)
        self.rows.append(cells | {"evidence": [citation.id for citation in cited]})
        self.evidence += cited

    def add(self, text: str, cited: Citation | None, /, **cells: Any) -> None:
        """A line, and the row that says the same."""
        self.line(text, cited)
        self.row(filter(None, [cited]), **cells)

    def block(self, name: str, *, is_exact: bool) -> Block:
        return Block([Line.of(self.heading, "heading"), *self.lines], name, is_exact)

    @property
    def table(self) -> Table:
        columns = [*self.columns, Column("evidence", "evidence")]
        return Table(columns, self.rows, distinct(self.evidence))
