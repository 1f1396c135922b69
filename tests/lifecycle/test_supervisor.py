import os
import time
from dataclasses import replace

import pytest

from tests.support import eventually
from wakeline.core.clock import now
from wakeline.core.collecting import CaughtUp, Checkpoint, Problem, Progress
from wakeline.core.errors import Unavailable, Unreadable
from wakeline.core.records import Kind, Observation
from wakeline.core.workers import Worker
from wakeline.plugin import Caption, SourceKind
from wakeline.sources.registry import SOURCES


@pytest.fixture
def register(monkeypatch):
    def register(name, collect):
        caption = Caption(name)
        kind = SourceKind(label=caption, about=caption, secret=caption, collect=collect, every=0.05)
        monkeypatch.setitem(SOURCES.targets, name, name)
        monkeypatch.setitem(SOURCES._loaded, name, kind)

    return register


def line(ref):
    return Observation(ref=ref, kind=Kind.COMMAND, pool="terminal", text=ref)


def state(wakeline, id):
    return next(each for each in wakeline.call("status")["sources"] if each["id"] == id)


def test_a_source_fails_alone_and_recovers(wakeline, register):
    plugged_in = []

    def flaky(run):
        if not plugged_in:
            raise Unavailable("The disk named Holiday is not there.")
        yield line("late")

    register("flaky", flaky)
    register("steady", lambda run: iter([line("fine"), Problem("odd.bin", "not text")]))
    failing, steady = wakeline.connect("flaky"), wakeline.connect("steady")
    assert state(wakeline, failing)["error"] == "The disk named Holiday is not there."
    assert state(wakeline, steady)["problems"] == [{"ref": "odd.bin", "cause": "not text"}]
    plugged_in.append(True)
    eventually(lambda: state(wakeline, failing)["state"] == "running")
    log = wakeline.call("activity")["entries"]
    assert [e["event"] for e in log if e["source"] == failing] == ["recovered", "failed", "started"]
    assert "Holiday" not in str(log)


def test_a_flood_slows_the_jobs_and_does_not_stop_them(wakeline, register, monkeypatch):
    monkeypatch.setattr("wakeline.lifecycle.supervisor.SHARE_IN_A_FLOOD", 0.5)

    def flood(run):
        while not run.stop.wait(0.05):
            yield Progress(0, 1_000, words_first=True)

    register("flood", flood)
    wakeline.call("source add", kind="flood")
    eventually(wakeline.memory.supervisor._is_flooded, pause=0.02)
    wakeline.add("I will order the clay by Friday.", author="me")
    eventually(lambda: wakeline.call("todo list")["todos"])


def test_a_pause_drops_what_is_in_flight_and_outlasts_a_restart(wakeline, register):
    def follow(run):
        turn = run.state.get("turn", 0)
        yield from (line(f"turn {turn}"), Checkpoint({"turn": turn + 1}), CaughtUp())
        run.stop.wait()
        yield from (line("after the pause"), CaughtUp())

    register("follow", follow)
    id = wakeline.connect("follow")
    wakeline.call("pause")
    wakeline.restart()
    assert (state(wakeline, id)["state"], state(wakeline, id)["observations"]) == ("paused", 1)
    wakeline.call("resume")
    wakeline.settle()
    assert state(wakeline, id)["observations"] == 2
    assert wakeline.call("show", id="turn 1")


def test_what_was_done_during_a_pause_is_not_caught_up(wakeline, register):
    history = [replace(line("before"), at=now())]
    register("history", lambda run: iter(history))
    id = wakeline.connect("history")
    wakeline.call("pause")
    history.append(replace(line("during"), at=now()))
    time.sleep(1)
    wakeline.call("resume")
    history.append(replace(line("after"), at=now().replace(microsecond=0)))
    eventually(lambda: state(wakeline, id)["observations"] > 1)
    assert wakeline.call("show", id="after")
    assert state(wakeline, id)["observations"] == 2


def test_a_worker_outlives_a_crash_and_a_hang():
    with Worker() as worker:
        with pytest.raises(Unreadable, match="process ended"):
            worker.call(os._exit, 1)
        with pytest.raises(Unreadable, match="no result within"):
            worker.call(time.sleep, 60, timeout=0.3)
        with pytest.raises(Unreadable, match="ValueError") as failure:
            worker.call(int, "private words")
        assert "private" not in str(failure.value)
        assert list(worker.stream(range, 3)) == [0, 1, 2]
        assert worker.call(os.nice, 0) == 19


@pytest.mark.parametrize("is_added_again", [False, True])
def test_a_removal_that_is_cut_short_ends_at_the_next_start(wakeline, tmp_path, is_added_again):
    (folder := tmp_path / "folder").mkdir()
    (folder / "kiln.md").write_text("The glaze cracked")
    id = wakeline.connect("folder", folder)
    wakeline.memory.supervisor.disconnect(id, with_items=True)  # as far as a crash lets it get
    if is_added_again:
        wakeline.connect("folder", folder)
    wakeline.call("pause")
    wakeline.restart()
    assert wakeline.call("status")["observations"] == is_added_again


def test_a_source_never_runs_without_its_secret(wakeline, register):
    secrets = []
    register("private", lambda run: secrets.append(run.secret) or (yield line("fine")))
    id = wakeline.connect("private", secret="hunter2")
    wakeline.memory.secrets.delete(id)  # as a locked keyring answers
    assert "keyring" in eventually(lambda: state(wakeline, id)["error"])
    assert set(secrets) == {"hunter2"}
