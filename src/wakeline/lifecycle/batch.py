"""Gathers a Collector's events into transactions."""

import threading
import time

from wakeline.core.clock import now
from wakeline.core.collecting import Checkpoint, Gap, Gone, LeftOut, Moved, Problem, Record
from wakeline.core.errors import StoreError
from wakeline.core.records import Observation, Removal
from wakeline.lifecycle.cleaning import clean_text, encodable
from wakeline.lifecycle.intake import Intake
from wakeline.store import activity, evidence, items, pauses, reports, sources
from wakeline.store.database import Store
from wakeline.store.sources import Source

MOST_EVENTS = 400
MOST_CHARACTERS = 300_000
MOST_SECONDS = 0.3


class Batch:
    def __init__(self, store: Store, intake: Intake, source: Source) -> None:
        self._store, self._intake, self._source = store, intake, source
        self.is_passive = False  # whether retention may evict what it stores
        self._records: list[Record] = []
        self._characters = 0
        self._began = 0.0
        self.added = self.forgotten = 0

    def add(self, record: Record) -> bool:
        """Return whether it is time to flush."""
        if not self._records:
            self._began = time.monotonic()
        self._records.append(record)
        if isinstance(record, Observation):
            self._characters += len(record.text)
        return (
            len(self._records) >= MOST_EVENTS
            or self._characters >= MOST_CHARACTERS
            or time.monotonic() - self._began > MOST_SECONDS
        )

    def flush(self, unless: threading.Event) -> None:
        """Store the batch, or drop it if the source was stopped meanwhile."""
        records, self._records, self._characters = self._records, [], 0
        try:
            if records:
                self._write(records, unless)
        except StoreError:
            self._records = records  # speech and commands cannot be collected a second time
            raise

    def _write(self, records: list[Record], unless: threading.Event) -> None:
        # The last word on each ref decides; a save may be seen as a deletion and then a file.
        last = {_identity(r): r for r in records if isinstance(r, Observation | Gone | Moved)}
        observations = [r for r in last.values() if isinstance(r, Observation)]
        gone = {encodable(r.ref): r for r in last.values() if isinstance(r, Gone)}
        with self._store.write() as db:
            if unless.is_set():
                return
            if self.is_passive:
                pauses.end_by(db, now())
                observations = [o for o in observations if not (o.at and pauses.cover(db, o.at))]
            if moves := [r for r in records if isinstance(r, Moved)]:
                self._intake.move(self._source.id, moves)
            taken = self._intake.take(self._source.id, observations, self.is_passive)
            retracted = {ref for ref, each in gone.items() if each.retracted}
            leaving = items.with_refs(db, gone.keys() - retracted, self._source.id)
            leaving += items.with_refs(db, retracted)
            self._intake.remove(leaving, Removal.GONE)
            if withheld := {ref for ref, each in gone.items() if each.withheld}:
                quoted = evidence.outliving(db)
                evidence.make_private(db, [id for id, ref in quoted if ref in withheld])
            reports.keep_commits(db, [item for item in leaving if gone[item.ref].rewritten])
            sources.clear_problems(db, self._source.id, (encodable(r.ref) for r in last.values()))
            self._write_notes(records)
        self.added += taken.added
        self.forgotten += len(taken.forgotten)

    def _write_notes(self, records: list[Record]) -> None:
        id = self._source.id
        last = {r.ref: r for r in records if isinstance(r, Observation | Gone | Problem)}
        with self._store.write() as db:
            for record in records:
                if isinstance(record, Gap):
                    activity.record_gap(db, self._source.kind, id, record)
                elif isinstance(record, Checkpoint):
                    sources.save_checkpoint(db, id, record.state)
                elif isinstance(record, LeftOut):
                    sources.save_left_out(db, id, record)
                elif isinstance(record, Problem) and last[record.ref] is record:
                    problem = Problem(encodable(record.ref), clean_text(record.cause))
                    if not self._intake.is_ref_forgotten(problem.ref):
                        sources.add_problem(db, id, problem)


def _identity(record: Observation | Gone | Moved) -> str:
    return (isinstance(record, Observation) and record.key) or record.ref
