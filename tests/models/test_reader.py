import psutil
import pytest

from wakeline.answers.reading.judging import fitted_weights
from wakeline.core import caches
from wakeline.models import reader as module
from wakeline.models.reader import Reader

pytestmark = pytest.mark.slow

PASSAGES = ["The plumber is Dmitri Volkov.", "The kiln fires at 1240 degrees."]


@pytest.fixture
def reader():
    reader = Reader(lambda: True)
    while reader.step():
        pass
    assert reader.is_ready, reader.notices()
    yield reader
    reader.close()


def workers():
    commands = (each.as_dict(["cmdline"], ad_value=[]) for each in psutil.Process().children())
    return [each for each in commands if "urgent" in each["cmdline"]]


def test_the_models_read_and_then_leave(reader, monkeypatch):
    plumber, kiln = reader.relevance("Как зовут сантехника?", PASSAGES)
    assert plumber > kiln
    other, mark = reader.marks("How hot is the kiln?", [PASSAGES[0], f"🔥 é {PASSAGES[1]}"])
    assert f"🔥 é {PASSAGES[1]}"[mark.start : mark.end].startswith("1240")
    assert mark.margin > 0 > other.margin
    claims = [(PASSAGES[0], "Volkov"), (PASSAGES[1], "1240"), (PASSAGES[1], "The kiln"), ("", "")]
    other, right, wrong, _ = reader.opinions("How hot is the kiln?", claims)
    assert right.answers > 0 > other.answers
    assert right.agrees > -1 > wrong.agrees
    probed = fitted_weights()["models"].probed
    assert probed(right) > probed(other)
    monkeypatch.setattr(module, "IDLE_SECONDS", 0.05)
    assert len(reader.marks("What \ud800?", ["word \ud800 " * 2_000])) == 1
    reader._leaving.join()
    assert reader.relevance("Как зовут сантехника?", PASSAGES) == [plumber, kiln]
    assert not workers()


def test_forgetting_ends_the_worker_and_drops_what_it_read(reader):
    reader.relevance("Who is the plumber?", PASSAGES)
    assert workers()
    caches.clear()
    assert not (workers() or reader.results)


def test_a_download_that_fails_is_told_and_survived(wakeline, tmp_path, monkeypatch):
    wakeline.add(PASSAGES[0])
    wakeline.settle()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(module, "MARKER", "absent/model")
    monkeypatch.setattr(module, "RANKER", "absent/other")
    monkeypatch.setattr(module, "VERIFIER", "absent/third")
    monkeypatch.setenv("WAKELINE_READER", "on")
    wakeline.restart()
    wakeline.settle()
    [notice] = wakeline.call("status")["notices"]
    answer = wakeline.call("ask", question="Who is the plumber?")
    assert "could not be downloaded" in notice
    assert answer["sufficient"]
    assert answer["receipt"]["notices"] == [notice]
