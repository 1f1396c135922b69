"""Each fault ends with nothing acknowledged lost, and with a message that names the cause."""

import functools
import json
import os
import random
import signal
import socket
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.sources import samples
from tests.sources.documents.samples import zipped
from tests.support import Daemon, eventually, traces_of
from tests.system.forked import Forked, opened
from tests.web_server import Site
from wakeline.core import clock
from wakeline.core.client import connection
from wakeline.core.client.connection import read_response
from wakeline.core.client.launcher import stop_daemon
from wakeline.core.clock import now
from wakeline.core.errors import StoreError, Unavailable, WakelineError
from wakeline.core.home.paths import Home
from wakeline.core.home.settings import Settings
from wakeline.knowledge import aliases
from wakeline.knowledge.todos import hindsight
from wakeline.lifecycle.archive.backup import stage_restore
from wakeline.models.embedder import built_folder

PAGE = 4096


@pytest.fixture
def kept(home):
    with Forked(home) as daemon:
        daemon.call("pause")
        daemon.call("add", items=[{"text": f"Filler {n} " + "." * 2_000} for n in range(60)])
        return daemon.add("The gasket is in the red drawer")


def make_newer(home):
    with opened(home) as store, store.write() as db:
        db.pragma("user_version", 9_999)


def scramble(home, page):
    with home.store.open("r+b") as file:
        file.seek(page * PAGE + 100)
        file.write(random.Random(page).randbytes(100))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (make_newer, "newer Wakeline"),
        (functools.partial(scramble, page=0), "damaged"),
        (lambda home: os.truncate(home.store, home.store.stat().st_size // 2), "damaged"),
        (lambda home: os.truncate(home.store, 0), "damaged"),
        (lambda home: home.identity.unlink(), "key recover"),
        (lambda home: home.identity.write_bytes(b"\xff\0/"), "key recover"),
        (lambda home: home.settings.write_bytes(bytes(64)), "settings file"),
    ],
    ids=["newer", "first page", "cut short", "emptied", "no id", "damaged id", "settings"],
)
def test_a_memory_that_cannot_open_is_named_and_untouched(daemon, home, kept, spoil, cause):
    spoil(home)
    before = home.store.read_bytes()
    refused = daemon.cli("status")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert cause in refused.stderr
    assert home.store.read_bytes() == before


def test_a_damaged_page_never_gives_a_wrong_answer(home, kept, tmp_path):
    whole = home.store.read_bytes()
    for page in random.Random(1).sample(range(1, len(whole) // PAGE), 6):
        for log in home.path.glob("memory.db-*"):
            log.unlink()
        home.store.write_bytes(whole)
        scramble(home, page)
        with Forked(home) as daemon:
            try:
                assert daemon.address
            except WakelineError as refusal:
                assert "damaged" in str(refusal)
                continue
            try:
                assert daemon.search("gasket")[0]["id"] == kept
            except StoreError as refusal:
                assert "damaged" in str(refusal)
            assert any("damaged" in fault for fault in daemon.faults())
            report = daemon.call("diagnostics", path=tmp_path / f"{page}.zip")["path"]
            with zipfile.ZipFile(report) as it:
                assert json.loads(it.read("diagnostics.json"))["checks"]["store"] is False


def test_a_damaged_model_leaves_keywords_working(home, kept, tmp_path, monkeypatch):
    whole = built_folder(Settings().embedder)
    monkeypatch.setenv("WAKELINE_MODELS", str(tmp_path / "models"))
    (damaged := built_folder(Settings().embedder)).mkdir(parents=True)
    for file in whole.iterdir():
        with file.open("rb") as content:
            (damaged / file.name).write_bytes(content.read(1_000))
    with Forked(home) as daemon:
        assert daemon.search("gasket")[0]["id"] == kept
        [notice] = daemon.call("status")["notices"]
        assert "did not load" in notice
        assert daemon.add("Still taking new items")
    assert not damaged.exists()


def test_a_home_moved_while_running_gives_no_empty_memory(home, kept, tmp_path):
    with Forked(home) as daemon:
        daemon.call("note write", path="kiln.md", text="cone six")
        moved = Home(home.path.rename(tmp_path / "moved"))
        with pytest.raises(WakelineError, match="moved or removed"):
            Daemon(home).call("status")
        daemon.process.join(30)
        assert daemon.process.exitcode == 0
    with pytest.raises(WakelineError, match="moved or removed"):
        Daemon(home).call("status")
    assert not home.path.exists()
    with Forked(moved) as daemon:
        assert daemon.call("show", id=kept)
        assert daemon.call("note read", id="kiln.md")["revision"] == 1


def test_a_suspended_daemon_is_given_up_on_and_a_slow_one_is_not(home, monkeypatch):
    monkeypatch.setattr(connection, "QUIET_SECONDS", 0.005)
    with Forked(home) as daemon:
        assert daemon.call("doctor")["checks"]
        monkeypatch.setattr(connection, "PING_SECONDS", 0.2)
        os.kill(daemon.process.pid, signal.SIGSTOP)
        try:
            for command in (
                lambda: daemon.call("status"),
                lambda: daemon.add("too large for the socket's buffer " * 10**6),
                lambda: stop_daemon(home),
            ):
                with pytest.raises(Unavailable, match=f"{daemon.process.pid}.*suspended"):
                    command()
        finally:
            daemon.process.kill()


def test_one_bad_item_stalls_no_job(wakeline, monkeypatch):
    def failing_on_poison(function, text_of):
        def failing(*arguments):
            if "poison" in text_of(*arguments):
                raise OSError(22, "Invalid argument")
            return function(*arguments)

        return failing

    wakeline.add("The model is loaded once this is embedded")
    wakeline.settle()
    encoder = wakeline.memory.search.embedder.encoder
    monkeypatch.setattr(encoder, "embed", failing_on_poison(encoder.embed, str))
    for module, name, text_of in (
        (hindsight, "reconsider", lambda db, item, *_: item.text),
        (aliases, "record", lambda store, db, item, _: item.text),
    ):
        monkeypatch.setattr(module, name, failing_on_poison(getattr(module, name), text_of))
    bad = wakeline.add("A poison pen letter", at="1965-03-01T10:00")
    wakeline.add("I will send Maria the invoice by Friday.", author="me", pool="messages")
    wakeline.settle()
    assert wakeline.call("todo list")["todos"]
    assert wakeline.search("poison pen")[0]["id"] == bad
    assert wakeline.call("doctor")["ok"]
    entries = wakeline.call("activity")["entries"]
    assert {it["actor"] for it in entries if it["event"] == "skipped"} == {"deriving", "embedding"}


def test_a_time_before_1970_needs_no_help_from_the_system(monkeypatch):
    class AsOnWindows(datetime):
        def astimezone(self, zone=None):
            if self.year < 1970:
                raise OSError(22, "Invalid argument")
            return super().astimezone(zone)

    monkeypatch.setattr(clock, "EPOCH", AsOnWindows(1970, 1, 1, tzinfo=UTC))
    birthday = clock.local(AsOnWindows(1965, 3, 1))
    assert (birthday.day, birthday.hour, birthday.tzinfo is None) == (1, 0, False)
    assert clock.from_epoch(birthday.timestamp()) == birthday


def test_a_stale_address_gets_no_request_and_its_process_no_signal(daemon, home, kept):
    with Site() as other, subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        home.address.write_text(json.dumps({"pid": bystander.pid, "url": other.url, "token": "t"}))
        home.port.write_text(other.url.rpartition(":")[2])
        assert daemon.cli("stop").returncode == 0
        assert daemon.call("show", id=kept)
        assert daemon.address.url != other.url
        assert (bystander.poll(), other.requests) == (None, [])


def test_clock_jumps_lose_nothing_and_stop_nothing(daemon, home, set_clock):
    def type_command(line):
        (home.path / "terminal.pipe").write_text(f"\x1e\x1f\x1f0\x1f/\x1f{line}\0")

    def commands():
        return {hit["text"] for hit in daemon.search("make", pools=["terminal"], limit=50)}

    def run(line):
        eventually(lambda: type_command(line) or line in commands())

    daemon.connect("terminal")
    todo = daemon.call("todo add", text="Oil the hinge tomorrow")
    run("make before")
    daemon.call("pause")
    set_clock(timedelta(days=+4_000))
    daemon.call("resume")
    daemon.settle()
    recorded = daemon.call("show", id=daemon.add("far ahead"))["at"]
    assert datetime.fromisoformat(recorded) - now() > timedelta(days=3_999)
    set_clock(timedelta(days=0))
    run("make after")
    set_clock(timedelta(days=-4_000))
    assert daemon.call("show", id=daemon.add("far behind"))["text"] == "far behind"
    assert daemon.call("brief")["answer"]
    set_clock(timedelta(days=0))
    daemon.settle()
    assert commands() == {"make before", "make after"}
    assert daemon.call("todo list")["todos"][0]["due"] == todo["due"]
    assert home.log.read_text() == ""


def test_32_clients_during_a_large_import(home, tmp_path):
    export = samples.telegram(tmp_path, 10_000)

    def work(client):
        ids = []
        for turn in range(3):
            word = f"client{client}turn{turn}"
            ids.append(daemon.add(f"Said {word}"))
            assert daemon.search(word)[0]["id"] == ids[-1]
            daemon.call("remember", key=f"locker {client}", value=str(turn))
            assert daemon.call("recall", key=f"locker {client}")["value"] == str(turn)
        daemon.call("forget", id=ids.pop())
        daemon.call("ask", question=f"What did client{client}turn0 say?")
        return ids

    with Forked(home) as daemon, ThreadPoolExecutor(33) as pool:
        importing = pool.submit(daemon.call, "import", path=export)
        eventually(daemon.count, pause=0.05)
        assert not importing.done()
        ids = [id for each in pool.map(work, range(32)) for id in each]
        assert importing.result()["added"] == 10_000
        assert daemon.count() == 10_000 + len(ids)
        assert daemon.faults() == []
    assert home.log.read_text() == ""


def test_no_write_is_acknowledged_between_a_restore_and_its_swap(wakeline, home, tmp_path):
    wakeline.call("archive export", path=tmp_path / "memory.age", passphrase="x")
    stage_restore(home, wakeline.memory.store, tmp_path / "memory.age", "x", lambda: None)
    with pytest.raises(StoreError, match="Try again"):
        wakeline.add("too late")
    wakeline.restart()
    assert wakeline.add("in time")


def test_an_answer_that_is_cut_short_is_no_answer():
    response = b'HTTP/1.1 200 OK\r\ncontent-length: 11\r\n\r\n{"ids": []}'
    for end in range(len(response)):
        client, server = socket.socketpair()
        with server:
            server.sendall(response[:end])
        with pytest.raises(Unavailable, match="stopped answering"):
            list(read_response(client))


def test_a_killed_import_leaves_nothing_unpacked(daemon, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(temporary := tmp_path / "temporary"))
    temporary.mkdir()
    (tmp_path / "a.zip").write_bytes(zipped({f"{n}.md": f"page {n}" for n in range(3_000)}))
    command = [sys.executable, "-m", "wakeline", "import", tmp_path / "a.zip"]
    environment = os.environ | {"WAKELINE_HOME": str(daemon.home.path)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL):
        eventually(lambda: any(names for _, _, names in os.walk(temporary)), pause=0.02)
        daemon.kill()
    eventually(lambda: not any(temporary.iterdir()))


def test_forgetting_takes_the_paths_of_an_import_and_of_an_unreadable_file(wakeline, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (folder / "zeppelin.pdf").write_bytes(b"%PDF-1.7 cut short")
    (tmp_path / "zeppelin.txt").write_text("The tour is booked")
    wakeline.connect("folder", folder)
    wakeline.call("import", path=tmp_path / "zeppelin.txt")
    for path in (folder / "zeppelin.pdf", tmp_path / "zeppelin.txt"):
        assert traces_of(wakeline.memory.store, str(path))
        wakeline.call("forget", id=str(path))
    wakeline.restart()
    wakeline.settle()
    assert not traces_of(wakeline.memory.store, "zeppelin")


def test_a_moved_file_is_not_embedded_again(wakeline, tmp_path, monkeypatch):
    (folder := tmp_path / "folder").mkdir()
    (file := folder / "kiln.md").write_text("The glaze cracked because the kiln cooled too fast.")
    wakeline.connect("folder", folder)
    encoder, embedded = wakeline.memory.search.embedder.encoder, []
    monkeypatch.setattr(
        encoder, "embed", lambda t, embed=encoder.embed: embedded.append(t) or embed(t)
    )
    (folder / "old").mkdir()
    for name in ("firing.md", "old/firing.md"):
        file = file.rename(folder / name)
        eventually(lambda at=file: [hit["ref"] for hit in wakeline.search("glaze")] == [str(at)])
        wakeline.settle()
    assert not [text for text in embedded if "cooled" in text]
    file.write_text("The kiln cooled slowly this time.")
    eventually(lambda: any("slowly" in text for text in embedded))
