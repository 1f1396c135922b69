"""The answers layer's front."""

from collections.abc import Sequence

import apsw

from wakeline.domain.jobs import Job
from wakeline.domain.records import Item, Removal
from wakeline.home.settings import SettingsFile
from wakeline.store.database import Store


class Answers:
    def __init__(
        self, store: Store, settings: SettingsFile, search: object, knowledge: object
    ) -> None:
        self.jobs: list[Job] = []

    def removed(self, db: apsw.Connection, items: Sequence[Item], reason: Removal) -> None: ...

    def close(self) -> None: ...
