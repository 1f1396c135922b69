"""Capture as a user meets it: through a daemon, with its Workers."""

import os
import re
import subprocess
import sys
import tempfile
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.sources.capture.studio import save, speak, through_a_room
from tests.support import eventually
from wakeline.core.client.connection import find_daemon
from wakeline.core.clock import now
from wakeline.core.workers import Worker
from wakeline.models.speech import whisper
from wakeline.store import activity

SHOWN = "The glaze cracked because the kiln cooled too quickly overnight."
SAID = "I will send the invoice to the landlord by Friday."
HEARD = "I will paint the garden fence tomorrow."
WRITING = re.compile(r'open\w*\([^"]*"([^"]+)", [\w|]*O_(?:WRONLY|RDWR).* = \d')
# Python tries out the temporary folder with four fixed bytes. Its real files are named `tmp…`.
TEMP_FOLDER_PROBE = re.compile(re.escape(tempfile.gettempdir()) + r"/[a-z0-9_]{8}")
OWN_FILE = re.compile(r"memory\.db(-wal|-shm)?|daemon\.log|[\w-]+\.lock|\.wakeline-\w+\.tmp")


@pytest.fixture(scope="module")
def speech_model():
    with Worker() as worker:
        worker.call(whisper.prepare, whisper.ENGLISH_MODEL, timeout=None)


def states(client):
    return {each["kind"]: each for each in client.call("status")["sources"]}


def found(client, word, pool):
    hits = client.search(word, pools=[pool])
    return [client.call("show", id=hit["id"]) for hit in hits if word in hit["text"]]


def gaps(wakeline):
    with wakeline.memory.store.read() as db:
        return activity.gaps(db, now() - timedelta(hours=1), now() + timedelta(hours=1))


def test_screen_and_speech_are_findable_and_nothing_raw_is_written(
    desk, studio, daemon, speech_model, tmp_path
):
    daemon.settle()  # so that the models are built before the trace begins
    daemon.close()
    trace = ["strace", "-ff", "--seccomp-bpf", "-o", tmp_path / "trace", "-e", "open,openat,creat"]
    variables = {"WAKELINE_HOME": str(daemon.home.path), "PYTHONDONTWRITEBYTECODE": "1"}
    serve = [sys.executable, "-m", "wakeline", "serve"]
    with subprocess.Popen([*trace, *serve], env=os.environ | variables):
        try:
            eventually(lambda: find_daemon(daemon.home))
            desk.terminal("notes", SHOWN)
            for kind in ("screen", "microphone", "system-audio"):
                daemon.call("source add", kind=kind)
            room = np.concatenate([through_a_room(speak(HEARD)), speak(SAID)])
            voices = {"room": room, "speakers": speak(HEARD)}
            daemon.settle()
            for player in [studio.play(s, save(tmp_path / s, v)) for s, v in voices.items()]:
                player.wait()

            [seen] = eventually(lambda: found(daemon, "kiln", "screen"))
            [said] = eventually(lambda: found(daemon, "landlord", "audio"))
            [heard] = eventually(lambda: found(daemon, "garden", "audio"))
            assert "kiln cooled" not in seen["text"]
            assert (said["author"], said["data"]["stream"]) == ("me", "microphone")
            assert (heard["author"], heard["data"]["stream"]) == ("others", "system-audio")
            daemon.settle()
            [todo] = daemon.call("todo list")["todos"]
            assert (todo["state"], "invoice" in todo["text"]) == ("suggested", True)

            daemon.call("pause")
            assert psutil.Process(daemon.address.pid).children() == []
        finally:
            daemon.close()

    calls = "".join(file.read_text() for file in tmp_path.glob("trace.*"))
    written = set(map(Path, WRITING.findall(calls)))
    written -= {Path(os.devnull), Path(studio.variables["PULSE_COOKIE"]), daemon.home.path}
    written -= {daemon.home.running_mark}
    written -= {path for path in written if TEMP_FOLDER_PROBE.fullmatch(str(path))}
    assert daemon.home.store in written
    assert {path.parent for path in written} == {daemon.home.path}
    assert [path.name for path in written if not OWN_FILE.fullmatch(path.name)] == []
    stored = b"".join(file.read_bytes() for file in daemon.home.path.rglob("*") if file.is_file())
    assert not re.search(rb"cracked|landlord|garden", stored)


def test_a_lost_microphone_is_one_gap_and_is_retried(studio, wakeline, speech_model):
    of_other_tests = set(psutil.Process().children())
    wakeline.call("source add", kind="system-audio")
    wakeline.connect("microphone", "mic")
    studio.unplug()
    eventually(lambda: states(wakeline)["microphone"]["state"] == "failed")
    assert states(wakeline)["system-audio"]["state"] == "running"
    studio.plug_in()
    eventually(lambda: states(wakeline)["microphone"]["state"] == "running")
    outage = gaps(wakeline)
    assert {gap.actor for gap in outage} == {"microphone"}
    assert all(a.until >= b.at for a, b in pairwise(outage))

    children = set(psutil.Process().children()) - of_other_tests
    [ear] = [child for child in children if "onnxruntime" in str(child.memory_maps())]
    wakeline.call("source remove", id=states(wakeline)["microphone"]["id"])
    assert not ear.is_running()
    eventually(lambda: "system-audio" in {gap.actor for gap in gaps(wakeline)})
    assert states(wakeline)["system-audio"]["state"] == "running"


@pytest.mark.parametrize(
    ("kind", "variables", "cause"),
    [
        ("screen", {"WAYLAND_DISPLAY": os.devnull}, "no Wayland display"),
        ("screen-time", {}, "no X display"),
        ("microphone", {}, "No sound server"),
    ],
)
def test_status_says_what_is_missing(wakeline, monkeypatch, speech_model, kind, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    wakeline.connect(kind)
    assert cause in states(wakeline)[kind]["error"]
    assert cause in gaps(wakeline)[0].detail


def test_screen_time_runs_where_ocr_is_missing(desk, wakeline, monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    desk.terminal("vim glaze.py", SHOWN)
    wakeline.call("source add", kind="screen")
    wakeline.connect("screen-time")
    assert "language data" in states(wakeline)["screen"]["error"]
    assert eventually(lambda: found(wakeline, "glaze.py", "screen"))[0]["kind"] == "focus"
