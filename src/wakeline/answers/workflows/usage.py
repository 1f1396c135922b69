"""How often each workflow runs. Counted in memory, since a write would double a run's time."""

import threading
import time
from collections import Counter

from wakeline.store import workflows
from wakeline.store.database import Store

SAVE_SECONDS = 60
WORKFLOWS_KEPT = 2_000
TEMPLATES_KEPT = 100


class Usage:
    """Also the Job that saves the counts, and drops what is least used."""

    name = "workflows"

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._runs: Counter[str] = Counter()
        self._saved = time.monotonic()

    def note(self, workflow: str) -> None:
        with self._lock:
            self._runs[workflow] += 1

    def pending(self) -> int:
        return 0

    def step(self) -> bool:
        return time.monotonic() - self._saved > SAVE_SECONDS and self.save()

    def save(self) -> bool:
        with self._lock:
            runs, self._runs, self._saved = self._runs, Counter(), time.monotonic()
        if runs:
            with self._store.write() as db:
                workflows.count_runs(db, runs, time.time())
                workflows.trim(db, WORKFLOWS_KEPT, TEMPLATES_KEPT)
        return bool(runs)
