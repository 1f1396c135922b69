"""Whichever page is damaged, the rest is saved, the loss is named, and no rule is lost unsaid."""

import contextlib
import os
import random
import shutil
from pathlib import Path

import pytest

from wakeline.core.errors import Conflict, StoreError
from wakeline.core.home.secrets import Secrets
from wakeline.lifecycle.archive import salvaging, swapping
from wakeline.lifecycle.archive.salvaging import damaged_files, salvage_home
from wakeline.search import keeping
from wakeline.store import health, migrate
from wakeline.store.database import Store
from wakeline.store.pages import PAGE_BYTES
from wakeline.store.salvage import salvage

FORGOTTEN = "The zeppelin tour is booked for early next spring"


@pytest.fixture
def filled(wakeline):
    wakeline.call("forget", id=wakeline.add(FORGOTTEN))
    wakeline.call("remember", key="editor", value="Helix")
    wakeline.call("note write", path="kiln.md", text="cone six, see [[glaze]]")
    wakeline.add("I will send Maria the invoice by Friday.", author="me", pool="messages")
    wakeline.add("A long text " + "о длинном " * 2_000, at="1965-03-01T10:00")
    wakeline.settle()
    wakeline.call("pause")
    wakeline.call("add", items=[{"text": f"Gasket {n} " + "." * 300} for n in range(300)])
    return wakeline


def flip(path, page):
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE_BYTES + 2_000)
        byte = file.read(1)[0]
        file.seek(-1, os.SEEK_CUR)
        file.write(bytes([byte ^ 1]))


def pages_of(store, name, kind):
    with store.read() as db:
        query = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ?"
        return [page for (page,) in db.execute(query, (name, kind))]


def rows_in(path, key):
    with contextlib.closing(Store(path, key)) as store, store.read() as db:
        assert db.execute("PRAGMA integrity_check").get == "ok"
        assert not list(db.execute("PRAGMA foreign_key_check"))
        tables = [*health.row_counts(db), "sqlite_sequence"]
        return {name: set(db.execute(f'SELECT * FROM "{name}"')) for name in tables}


def test_no_row_is_invented_and_none_goes_unsaid(filled, home, tmp_path):
    store, key = filled.memory.store, filled.memory.store.key
    harmless = [
        1,  # the schema's root, with the format
        2,  # the pointer map
        *pages_of(store, "sqlite_schema", "leaf")[:2],
        *pages_of(store, "items", "internal"),
        *pages_of(store, "items_by_time", "leaf")[:1],
        *pages_of(store, "evidence_counts", "leaf"),
    ]
    costly = [pages_of(store, "items", kind)[1] for kind in ("leaf", "overflow")]
    costly += [pages_of(store, name, "leaf")[0] for name in ("assertions", "notes", "marks")]
    filled.close()
    whole = rows_in(home.store, key)
    any_page = random.Random(0).sample(range(1, home.store.stat().st_size // PAGE_BYTES), 5)
    for number, page in enumerate([*harmless, *costly, *any_page]):
        flip(damaged := shutil.copy(home.store, tmp_path / "damaged"), page)
        losses = salvage(damaged, new := tmp_path / f"new{number}.db", key)
        saved = rows_in(new, key)
        if page in harmless or not losses:
            assert (losses, saved) == ([], whole), page
            assert page not in costly
        for loss in losses:
            assert loss.lost in (None, len(whole[loss.table]) - loss.kept)
        assert dict(saved["marks"])["salt"] == dict(whole["marks"])["salt"]
        assert saved["items"] <= whole["items"]
        assert len(saved["items"]) > len(whole["items"]) - 12
        assert sum(count for _, count, _ in saved["tallies"]) == len(saved["items"])


def test_what_is_only_in_the_log_is_saved_even_without_the_first_page(tmp_path):
    key = "ab" * 32
    Store(tmp_path / "live", key).close()
    with contextlib.closing(Store(tmp_path / "live", key)) as store:
        with store.write() as db:
            db.execute("INSERT INTO marks VALUES ('last', 'word')")
        for suffix in ("", "-wal"):
            shutil.copy(tmp_path / f"live{suffix}", tmp_path / f"killed{suffix}")
    flip(tmp_path / "killed", 1)
    assert salvage(tmp_path / "killed", tmp_path / "saved", key) == []
    assert ("last", "word") in rows_in(tmp_path / "saved", key)["marks"]
    with pytest.raises(StoreError, match="key is wrong"):
        salvage(tmp_path / "killed", tmp_path / "other", "cd" * 32)


def test_damage_that_a_migration_meets_is_named(filled, home, tmp_path, monkeypatch):
    page, key = pages_of(filled.memory.store, "items", "leaf")[5], filled.memory.store.key
    filled.close()
    flip(home.store, page)
    scripts = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
    (scripts / f"{migrate.newest_format() + 1}_next.sql").write_text("UPDATE items SET title = 'x'")
    monkeypatch.setattr(migrate, "MIGRATIONS", scripts)
    with pytest.raises(StoreError, match="wakeline salvage"):
        Store(home.store, key)
    assert salvage_home(home).items > 290


def test_a_kept_index_does_not_outlive_the_lost_items(filled, home, monkeypatch):
    monkeypatch.setattr(keeping, "WORTH_KEEPING", 0)
    monkeypatch.setattr(keeping, "WORTH_WRITING", 2)
    filled.memory.search.jobs[1].keep_one()
    page = pages_of(filled.memory.store, "items", "leaf")[5]
    filled.close()
    flip(home.store, page)
    held = salvage_home(home).items
    filled.open()  # and the rebuild was interrupted
    assert filled.memory.search.jobs[1].index.leaves.items.sum() == held


def test_salvage_keeps_what_was_forgotten_out_and_the_old_file_until_a_forget(filled, home):
    page = pages_of(filled.memory.store, "items", "leaf")[5]
    with pytest.raises(Conflict, match="not damaged"):
        salvaging.require_damage(home)
    filled.close()
    flip(home.store, page)
    before = home.store.read_bytes()
    salvaged = salvage_home(home)
    filled.open()
    [loss] = salvaged.losses
    assert (loss.table, loss.kept + loss.lost, salvaged.closed_pools) == ("items", 303, None)
    assert Path(salvaged.old_file).read_bytes() == before
    assert filled.call("doctor", rebuild=True)["ok"]
    assert filled.call("recall", key="editor")["value"] == "Helix"
    with contextlib.suppress(Conflict):
        filled.add(FORGOTTEN)
    assert not [hit for hit in filled.search("zeppelin") if "zeppelin" in hit["text"]]
    id = filled.search("gasket")[0]["id"]
    assert salvaged.old_file in " ".join(filled.call("forget", id=id, dry_run=True)["remarks"])
    assert damaged_files(home)
    filled.call("forget", id=id)
    assert not damaged_files(home)


def test_lost_rules_pause_collection_and_close_every_pool(wakeline, home, monkeypatch):
    wakeline.add("The gasket is in the red drawer", pool="documents")
    wakeline.call("forget", id=wakeline.add(FORGOTTEN))
    assert wakeline.search("gasket", as_agent="claude")
    [page] = pages_of(wakeline.memory.store, "tombstones", "leaf")
    wakeline.close()
    flip(home.store, page)
    monkeypatch.setattr(salvaging, "finish_swap", lambda home: None)  # as if it were killed
    assert "documents" in salvage_home(home).closed_pools
    assert (home.path / swapping.COMMITTED).exists()
    wakeline.open()
    assert damaged_files(home)
    assert wakeline.call("status")["paused"]
    assert wakeline.search("gasket")
    assert not wakeline.search("gasket", as_agent="claude")


def test_tombstones_outlive_their_lost_block(wakeline, home):
    wakeline.call("forget", id=wakeline.add(FORGOTTEN))
    store = wakeline.memory.store
    [page] = pages_of(store, "blocks", "leaf")
    wakeline.close()
    tombstones = rows_in(home.store, store.key)["tombstones"]
    flip(home.store, page)
    salvage_home(home)
    assert rows_in(home.store, store.key)["tombstones"] == tombstones != set()
    wakeline.open()


def test_a_hidden_project_stays_hidden_when_its_row_is_lost(wakeline, home):
    wakeline.add("The gasket is in the red drawer", pool="documents", project="client")
    wakeline.call("project hide", name="client")
    [page] = pages_of(wakeline.memory.store, "project_access", "leaf")
    wakeline.close()
    flip(home.store, page)
    salvage_home(home)
    wakeline.open()
    wakeline.call("pool open", name="documents")
    assert wakeline.search("gasket")
    assert not wakeline.search("gasket", as_agent="claude")


def test_doctor_and_salvage_work_where_no_daemon_starts(wakeline, daemon, home):
    kept = wakeline.add("The gasket is in the red drawer")
    wakeline.close()
    flip(home.store, 1)
    checked = daemon.cli("doctor")
    assert checked.returncode == 1
    assert "fault store" in checked.stdout
    assert "wakeline salvage" in checked.stdout
    assert "Salvaged 1 item" in daemon.cli("salvage").stdout
    assert daemon.search("gasket")[0]["id"] == kept
    assert daemon.cli("doctor", "--json").returncode == 0
    assert Secrets(home).store_key() == wakeline.memory.store.key
