"""What a view writes on."""

from collections.abc import Collection, Iterable
from datetime import date, time, timedelta
from pathlib import PurePosixPath
from typing import Any

from wakeline.answers.context import Context
from wakeline.answers.executor import Run
from wakeline.answers.views.excerpts import Question, unmarked
from wakeline.core.answer import Column, Findings, Row, Table
from wakeline.core.pools import POOLS
from wakeline.core.records import MAIL, ME
from wakeline.core.text import Block, Line, cite, joined
from wakeline.language.phrasing import QUOTE_CHARACTERS, Phrasebook, one_line
from wakeline.store import named_values
from wakeline.store.happenings import subject_of

PHRASES = Phrasebook("wakeline.answers.views")
SHOWN, TOLD_CHARACTERS = 10, 240
UNNAMED = {ME: "you", "others": "someone"}
TIMED, RECENT = ("message", "command", "speech", "screen"), timedelta(days=6)
IN_MARKDOWN = ("notes", "documents")
QUESTION_COLUMNS = (Column("key"), Column("question"))

NAME_CHARACTERS = 60


class Page:
    """The blocks and tables of an answer. It starts with the Plan's tables, for a view to edit."""

    def __init__(self, run: Run, context: Context, phrases: Phrasebook) -> None:
        self.run, self.context = run, context
        self.params = run.plan.params
        self.say = phrases.voice(context.language, context.now)
        self.tables: dict[str, Table] = run.tables
        self.sufficient = any(found.sufficient for found in run.found.values())
        chances = (found.confidence for found in run.found.values())
        self.confidence = next((each for each in chances if each is not None), None)
        self.looks_ahead = False
        self.blocks: list[Block] = []
        self.notices: list[str] = []
        self._asks: list[str] = []

    def rows(self, table: str) -> list[Row]:
        return self.tables[table].rows

    @property
    def found_rows(self) -> list[Row]:
        """Those of every table that stand for an Item which a search found."""
        rows = (row for table in self.tables.values() for row in table.rows)
        return [row for row in rows if "similarity" in row and row["id"]]

    def keep(self, name: str, rows: list[Row]) -> None:
        """Leave a table only these of its rows, and only their evidence."""
        table = self.tables[name]
        cited = {citation.id: citation for citation in table.evidence}
        evidence = [cited[id] for row in rows for id in row["evidence"] if id in cited]
        self.tables[name] = Table(table.columns, rows, evidence)

    def total(self, table: str, column: str) -> int:
        return sum(row[column] for row in self.rows(table))

    def write(self, *lines: str) -> None:
        if any(lines):
            self.blocks.append(Block.of(*lines))

    def open_with(self, paragraph: str) -> None:
        self.blocks.insert(0, Block.of(paragraph))

    def tell(self, phrase: str, **values: Any) -> None:
        self.write(self.say(phrase, **values))

    def bullets(self, heading: str, points: Iterable[str | list[str]], limit: int = SHOWN) -> None:
        """A point may be a list: its first line, and the details under it."""
        entries = [[point] if isinstance(point, str) else point for point in points if point]
        lines = [Line.of(heading, "heading")] if heading else []
        for first, *details in entries[:limit]:
            lines += [Line.of(first, "point"), *(Line.of(it, "detail") for it in details if it)]
        if len(entries) > limit:
            lines.append(Line.of(self.say("more", count=len(entries) - limit)))
        if entries:
            self.blocks.append(Block(lines))

    def ask_once(self, topic: str, key: str, question: str) -> bool:
        """Ask the user to `remember` something, unless an answer that they got has done so.

        A question to an agent may never reach the user, so it is counted apart.
        """
        mark = f"asked {'an agent' if self.context.scope.is_for_agent else 'the user'} for {topic}"
        with self.context.store.read() as db:
            if named_values.get(db, mark):
                return False
        self._asks.append(mark)
        self.tables["questions"] = Table(QUESTION_COLUMNS, [{"key": key, "question": question}])
        self.tell("ask", key=key, question=question)
        return True

    @property
    def period(self) -> str:
        """The dates that `when` came to, so that the reader can see how it was read."""
        window = self.context.window(self.params.get("when", ""), forward=self.looks_ahead)
        if not window:
            return self.say("all_time")
        last = window.until - timedelta(microseconds=1)
        if window.since.time() != time.min or window.until.time() != time.min:
            phrase = "hours" if last.date() == window.since.date() else "hours_of_days"
            return self.say(phrase, first=window.since, last=window.until)
        phrase = "one_day" if last.date() == window.since.date() else "period"
        return self.say(phrase, first=window.since, last=last)

    def source(self, row: Row) -> str:
        """Where a found row comes from, and the ID by which `show` opens it."""
        author = self.say(UNNAMED[row["author"]]) if row["author"] in UNNAMED else row["author"]
        is_recent = row["kind"] in TIMED and abs(self.say.now - row["at"]) < RECENT
        at = (self.say.moment if is_recent or row["kind"] == "event" else self.say.date)(row["at"])
        pool = self.say(f"pool_{row['pool']}") if row["pool"] in POOLS else row["pool"]
        parts = (author, row["project"], at, row["pool"] != row["project"] and pool)
        return f"({', '.join(one_line(part, 40) for part in parts if part)})" + cite(row["id"])

    def found(self, row: Row) -> str:
        """A found row in one line. What a source says is always in quotation marks."""
        is_telling = row["title"] and row["kind"] not in ("message", "speech")
        quote = self.say.quote(row["title"]) if is_telling else self.quote(row)
        return joined(" ", quote, self.source(row))

    def name(self, row: Row) -> str:
        """In a few words, for a list. A thread of a chat has no subject, only its first words."""
        title = row["title"]
        if row["kind"] == "message" and not (title and (row["thread"] or "").startswith(MAIL)):
            title = row["text"]
        elif row["kind"] == "file" and row["ref"].replace("\\", "/").endswith(title):
            path = PurePosixPath(title)
            title = title if path.stem.lower() in ("index", "readme") else path.stem
        return self.say.quote(subject_of(title or row["text"]), NAME_CHARACTERS)

    def happening(self, row: Row) -> str:
        """A row of a tally, a moment or an outline: the sentence that tells of it, or its title."""
        if row["quote"]:
            return joined(" ", self.say.quote(row["quote"], TOLD_CHARACTERS), self.source(row))
        if row["title"] and (row["thread"] or "").startswith(MAIL):
            return joined(" ", self.say.quote(row["title"]), self.source(row))
        return self.found(row)

    def dated(self, day: date) -> str:
        """With its year, as a date that is the answer should be."""
        written = self.say.date(day)
        return f"{written} {day.year}" if day.year == self.say.now.year else written

    def passage(self, row: Row, question: Question, limit: int = QUOTE_CHARACTERS) -> str:
        return joined(" ", self.quote(row, question, limit), self.source(row))

    def quote(
        self, row: Row, question: Question | None = None, limit: int = QUOTE_CHARACTERS
    ) -> str:
        """The part of a found row's text that bears on the question."""
        text = question.answering_part(row["text"], limit) if question else row["text"]
        quote = self.say.quote(unmarked(text) if row["pool"] in IN_MARKDOWN else text, limit)
        return self.say("loose_words", quote=quote) if row["loose_words"] else quote

    def quote_beyond_title(
        self, row: Row, question: Question, limit: int, told: Collection[str | None] = ()
    ) -> str:
        """Without the lines that are shown anyway, which may leave nothing."""
        known = {row["title"], row["ref"], *told}
        lines = (line for line in row["text"].splitlines() if line.lstrip("# ") not in known)
        rest = "\n".join(lines).strip()
        return self.quote(row | {"text": rest}, question, limit) if rest else ""

    def claim(self, row: Row) -> str:
        """Only a Fact stands unquoted."""
        if row["trust"] == "fact" and not row["superseded"]:
            text = one_line(row["text"], 300)
            if row["done"] or row["due"]:
                phrase = "claim_done" if row["done"] else "claim_due"
                text = self.say(phrase, **row | {"text": text})
            return self.say("fact", text=text, id=row["id"])
        states = ("superseded" * row["superseded"], "stale" * row["stale"], row["trust"])
        state = "rejected" if row["trust"] == "rejected" else next(filter(None, states))
        return self.say(state, text=row["text"], at=row["said"], id=row["id"])

    @property
    def findings(self) -> Findings:
        return Findings(
            blocks=self.blocks,
            sufficient=self.sufficient,
            confidence=self.confidence,
            tables=self.tables,
            notices=self.notices,
            asks=self._asks,
        )
