"""The search layer's front."""

from collections.abc import Sequence

import apsw

from wakeline.domain.jobs import Job
from wakeline.domain.records import Item, Removal
from wakeline.home.settings import SettingsFile
from wakeline.store.database import Store


class Search:
    def __init__(self, store: Store, settings: SettingsFile) -> None:
        self.jobs: list[Job] = []
        self.embedder = None

    def added(self, db: apsw.Connection, items: Sequence[Item]) -> None: ...

    def removed(self, db: apsw.Connection, items: Sequence[Item], reason: Removal) -> None: ...

    def pick_pool(self, text: str, *, ref: str, author: str | None, thread: str | None) -> str:
        """The pool for something that was added without one."""
        return "messages" if thread else "notes"

    def check_pool(self, name: str) -> None:
        """Refuse, or register, a pool that is named in `add`."""

    def notices(self) -> list[str]:
        """What is missing, for `status`."""
        return []

    def close(self) -> None: ...
