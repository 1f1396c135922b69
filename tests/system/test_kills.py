"""100 kills at random moments. What was acknowledged stays, and the rest is whole or absent."""

import contextlib
import functools
import itertools
import random
import shutil
import threading
import time

from tests.sources import samples
from tests.support import InProcess, eventually, traces_of
from tests.system.forked import Forked, opened, use_migrations
from wakeline.core.errors import Unavailable
from wakeline.core.home.paths import Home
from wakeline.core.records import Kind, Observation
from wakeline.lifecycle.archive import age
from wakeline.store import health, migrate

KILLS = {
    "adding": 25,
    "importing": 5,
    "forgetting": 20,
    "evicting": 15,
    "creating": 7,
    "migrating": 8,
    "restoring": 20,
}
assert sum(KILLS.values()) == 100


def moments(name, seconds):
    """One in each equal slice of the period, in a random order."""
    chance, count = random.Random(name), KILLS[name]
    return [seconds * (n + chance.random()) / count for n in chance.sample(range(count), count)]


@contextlib.contextmanager
def killed(daemon, after):
    """The block ends at the first request that the kill leaves unanswered."""
    timer = threading.Timer(after, daemon.process.kill)
    timer.start()
    with contextlib.suppress(Unavailable):
        yield
    timer.join()
    daemon.process.join()
    assert not daemon.home.log.exists() or daemon.home.log.read_text() == ""


def seconds_of(work):
    began = time.monotonic()
    work()
    return time.monotonic() - began


@contextlib.contextmanager
def sound_store(home):
    with opened(home) as store:
        with store.read() as db:
            health.check_pages(db)
            assert health.stray_rows(db) == 0
        yield store


def column(store, query):
    with store.read() as db:
        return [value for (value,) in db.execute(query)]


def copy_of(home, name):
    """The copy has the same id, and so the same key. Its daemon is the first to recover it."""
    shutil.rmtree(path := home.path.with_name(name), ignore_errors=True)
    return Home(shutil.copytree(home.path, path))


def test_adding(home):
    batches, todos, revisions, numbers = [], [], {}, itertools.count()
    for moment in moments("adding", 0.15):
        with Forked(home) as daemon:
            assert daemon.address
            with killed(daemon, moment):
                for n in numbers:
                    lines = [f"I will post parcel {n} of lot {k} on Friday" for k in range(5)]
                    items = [{"text": line, "thread": str(n), "author": "me"} for line in lines]
                    batches += daemon.call("add", items=items)["ids"]
                    todos.append(daemon.call("todo add", text=f"Oil hinge {n}")["id"])
                    note = daemon.call("note write", path=f"{n % 3}.md", text=f"draft {n}")
                    revisions[note["id"], note["revision"]] = f"draft {n}"
    (home.notes / ".wakeline-0badf00d.tmp").write_text("a draft, as some kills leave")
    with Forked(home) as daemon:
        daemon.settle()
        assert {todo["id"] for todo in daemon.call("todo list", limit=9999)["todos"]} >= {*todos}
        for (id, revision), text in revisions.items():
            assert daemon.call("note read", id=id, revision=revision)["text"] == text
        assert daemon.faults() == []
    with sound_store(home) as store:
        assert set(column(store, "SELECT id FROM items")) >= set(batches) > set()
        sizes = "SELECT count(*) FROM items WHERE thread NOT NULL GROUP BY thread"
        assert set(column(store, sizes)) == {5}
    assert not list(home.notes.rglob("*.tmp"))


def test_importing(home, tmp_path):
    export, total, counts = samples.telegram(tmp_path, 3_000), 3_000, [0]

    def ask_once(daemon):
        with contextlib.suppress(Unavailable):
            daemon.call("import", path=export)

    for moment in moments("importing", 0.05):
        with Forked(home) as daemon:
            before = daemon.count()
            assert before >= counts[-1]
            if counts == [0]:
                threading.Thread(target=ask_once, args=[daemon]).start()
            eventually(lambda: daemon.count() > min(before, total - 1), pause=0.05)  # noqa: B023
            counts.append(daemon.count())
            with killed(daemon, moment):
                pass
    assert counts[1] < total
    with Forked(home) as daemon:
        eventually(lambda: daemon.call("source list")["sources"][0]["finished"], 200)
        assert daemon.count() == total


def test_forgetting(home):
    with Forked(home) as daemon:
        texts = [f"I need to sell the zq{n}qz by Friday" for n in range(250)]
        ids = daemon.call("add", items=[{"text": text, "author": "me"} for text in texts])["ids"]
        daemon.settle()
    with Forked(home) as daemon:
        assert daemon.address
        seconds = seconds_of(lambda: daemon.call("forget", id=ids.pop()))
    forgotten, asked, waiting = [], set(), iter(enumerate(ids))
    for moment in moments("forgetting", 3 * seconds):
        with Forked(home) as daemon:
            assert daemon.address
            with killed(daemon, moment):
                for n, id in itertools.islice(waiting, 25):
                    asked.add(id)
                    daemon.call("forget", id=id)
                    forgotten.append(n)
    with Forked(home) as daemon:
        daemon.settle()
        with sound_store(home) as store:
            left = set(column(store, "SELECT id FROM items"))
            gone = [n for n, id in enumerate(ids) if id not in left]
            assert not [n for n in gone if traces_of(store, f"zq{n}qz")]
        assert set(gone) >= set(forgotten) > set()
        assert left >= set(ids) - asked
        again = daemon.call("add", items=[{"text": texts[n]} for n in gone])
        assert again["forgotten"] == again["ids"]


def test_evicting(home):
    seen = [
        Observation(ref=f"seen {n}", kind=Kind.COMMAND, pool="terminal", text=f"make part{n}")
        for n in range(1_600)
    ]
    with contextlib.closing(InProcess(home)) as prepared:
        prepared.call("pause")
        kept = {prepared.add("kept on purpose")}
        prepared.observe(*seen[:-10], passive=True)
        kept.update(prepared.observe(*seen[-10:], passive=True))
        prepared.call("settings set", key="retention.gigabytes", value=20e-6)

    def evict(daemon):
        daemon.call("resume")
        eventually(lambda: daemon.call("status")["jobs"]["retention"] == 0, pause=0.02)

    with Forked(copy_of(home, "timed")) as daemon:
        assert daemon.address
        seconds, left = seconds_of(lambda: evict(daemon)), daemon.count()
    assert len(kept) <= left < 30
    for moment in moments("evicting", seconds):
        with Forked(copy := copy_of(home, "copy")) as daemon:
            assert daemon.address
            with killed(daemon, moment):
                evict(daemon)
        with sound_store(copy) as store:
            assert set(column(store, "SELECT id FROM items")) >= kept
    with Forked(copy) as daemon:
        evict(daemon)
        assert (daemon.count(), daemon.faults()) == (left, [])


def test_creating(tmp_path):
    with Forked(Home(tmp_path / "first")) as daemon:
        assert daemon.address
    with Forked(Home(tmp_path / "timed")) as daemon:
        seconds = seconds_of(lambda: daemon.address)
    for number, moment in enumerate(moments("creating", seconds)):
        home = Home(tmp_path / str(number))
        with Forked(home) as daemon, killed(daemon, moment):
            pass
        with Forked(home) as daemon:
            assert daemon.add("the first words")


NEXT_FORMAT = """
CREATE TABLE rewritten AS SELECT seq, randomblob(20000) AS filling FROM items;
UPDATE items SET times_seen = times_seen + 1;
"""


def test_migrating(home, tmp_path):
    with Forked(home) as daemon:
        daemon.call("pause")
        daemon.call("add", items=[{"text": f"line {n}"} for n in range(400)])
    scripts = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
    (scripts / "900_next.sql").write_text(NEXT_FORMAT)
    upgrade = functools.partial(use_migrations, scripts)
    with Forked(copy_of(home, "timed"), upgrade) as daemon:
        seconds = seconds_of(lambda: daemon.address)
    for moment in moments("migrating", seconds):
        with Forked(copy := copy_of(home, "copy"), upgrade) as daemon, killed(daemon, moment):
            pass
        with Forked(copy, upgrade) as daemon:
            [hit, *_] = daemon.search("line")
            assert (daemon.count(), daemon.call("show", id=hit["id"])["times_seen"]) == (400, 2)


def test_restoring(home, tmp_path, monkeypatch):
    def fill(client, name, count):
        client.call("pause")
        client.call("add", items=[{"text": f"{name} {n} " + "." * 3_000} for n in range(count)])
        client.call("note write", path=f"{name}.md", text=name)
        client.call("settings set", key="me", value=name)
        return state(client)

    def state(client):
        notes = [note["path"] for note in client.call("note list")["notes"]]
        return client.call("status")["observations"], notes, client.call("settings list")["me"]

    monkeypatch.setattr(age, "WORK_FACTOR", 2)
    archive = {"path": tmp_path / "memory.age", "passphrase": "correct horse"}
    with contextlib.closing(InProcess(Home(tmp_path / "other"))) as other:
        archived = fill(other, "archived", 100)
        other.call("archive export", **archive)
    with Forked(home) as daemon:
        present = fill(daemon, "present", 5)
    with Forked(copy_of(home, "timed")) as daemon:
        assert daemon.address
        seconds = seconds_of(lambda: daemon.call("archive restore", **archive, replace=True))
    for moment in moments("restoring", seconds):
        possible = [present, archived]
        with Forked(copy := copy_of(home, "copy")) as daemon:
            assert daemon.address
            with killed(daemon, moment):
                daemon.call("archive restore", **archive, replace=True)
                possible = [archived]
        with Forked(copy) as daemon:
            assert state(daemon) in possible
        assert [path.name for path in copy.path.iterdir() if path.is_dir()] == ["notes"]
