"""What a caller may see and asked to see. A Scope excludes; it is never a mere boost."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self


@dataclass(frozen=True, slots=True)
class Scope:
    pools: frozenset[str] | None = None
    project: str | None = None
    since: datetime | None = None
    until: datetime | None = None  # exclusive
    hidden_projects: frozenset[str] = frozenset()
    with_general: bool = False  # beside `project`, also admit what belongs to no project

    def within(
        self,
        pools: "frozenset[str] | set[str] | list[str] | tuple[str, ...] | None" = None,
        project: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> Self:
        """Narrow this Scope. The result never admits more than it does."""
        admitted = self.pools
        if pools is not None:
            admitted = frozenset(pools) if admitted is None else admitted.intersection(pools)
        if project and self.project not in (None, project):
            admitted = frozenset()
        return replace(
            self,
            pools=admitted,
            project=self.project or project,
            with_general=self.with_general and not project,
            since=max(filter(None, (self.since, since)), default=None),
            until=min(filter(None, (self.until, until)), default=None),
        )


EVERYTHING = Scope()
