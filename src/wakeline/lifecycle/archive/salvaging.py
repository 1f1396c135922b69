"""Replaces a damaged store with all that can be read of it, and keeps the old file."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from wakeline.core.clock import now
from wakeline.core.errors import Conflict, StoreError
from wakeline.core.home.paths import Home
from wakeline.core.home.secrets import Secrets
from wakeline.core.home.settings import SettingsFile
from wakeline.lifecycle.archive.swapping import commit, finish_swap, staging_folder
from wakeline.store import activity, health, items, named_values, pauses, segments, sources
from wakeline.store.connection import DAMAGED, connect, named_failures
from wakeline.store.database import Store
from wakeline.store.salvage import Loss, salvage

# Losing rows of these can neither bring back what was forgotten nor show an agent anything new.
# Any other table is taken to hold such a rule, so a new one is safe without being listed.
HOLD_NO_RULES = {
    *("items", "passages", "vectors", "loose_vectors", "totals", "counted", "problems"),
    *("activity", "receipts", "journal", "reports", "turns", "workflows", "wordings"),
    *("note_revisions", "segments", "note_links", "sqlite_sequence"),
}


@dataclass(frozen=True)
class Salvaged:
    items: int
    losses: list[Loss]
    items_were_lost: bool
    closed_pools: list[str] | None  # set if rules may be lost; collection is then paused too
    old_file: str


def require_damage(home: Home) -> None:
    if not damage_in(home.store, Secrets(home).store_key()):
        raise Conflict("The store is not damaged, so nothing was changed.")


def salvage_home(home: Home) -> Salvaged:
    """Call as the home's owner. What is derived must be rebuilt afterwards."""
    finish_swap(home)
    key, settings = Secrets(home).store_key(), SettingsFile(home.settings)
    old_file = home.path / f"damaged-{now():%Y%m%d-%H%M%S-%f}.db"
    with staging_folder(home) as ready:
        losses = salvage(home.store, ready.store, key)
        items_were_lost = any(loss.table == "items" for loss in losses)
        rules_are_lost = any(loss.table not in HOLD_NO_RULES for loss in losses)
        with contextlib.closing(Store(ready.store, key)) as store, store.write() as db:
            held = sum(items.counts_by_source(db).values())
            segments.clear(db)  # no trigger tells them of a lost row
            if items_were_lost:
                sources.rewind(db, [source.id for source in sources.everything(db)])
            activity.record(db, "daemon", "salvaged")
            if rules_are_lost:
                # The gate then hides again every project that the settings file lists.
                named_values.put(db, named_values.LISTED_HIDDEN, "[]")
                if not pauses.is_paused(db):
                    pauses.begin(db, now())
        closed = list(settings.current.agents.pools) if rules_are_lost else None
        if rules_are_lost:
            settings.update({"agents.pools": []})
        commit(home, ready, keep_old_as=old_file)
    finish_swap(home)
    return Salvaged(held, losses, items_were_lost, closed, str(old_file))


def damage_in(store: Path, key: str) -> str | None:
    """Reads every page, and changes none."""
    try:
        if not store.stat().st_size:
            return DAMAGED
        with named_failures(), contextlib.closing(connect(store, key)) as db:
            health.check_pages(db)
    except StoreError as error:
        return str(error)
    return None


def damaged_files(home: Home) -> list[Path]:
    """What salvages kept. Nothing can be taken out of them, so forgetting deletes them whole."""
    return sorted(home.path.glob("damaged-*.db*"))
