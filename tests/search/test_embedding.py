"""The two passes over a large import, and their pace. Here a few passages count as large."""

import time
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from wakeline.models import drafts as drafting
from wakeline.search import embedding, keeping
from wakeline.search.index import meanings
from wakeline.store import segments

NOTES = {
    "Когда придёт сантехник?": "The plumber comes on Monday to mend the leaking tap",
    "Где лежит паспорт?": "My passport and visa are in the top drawer",
    "What does the cat eat?": "Кошка ест только рыбу и сухой корм",
}


@pytest.fixture
def job(wakeline, monkeypatch):
    """Stepped by the test alone, with the notes waiting. The first is the oldest."""
    wakeline.settle()
    wakeline.call("pause")
    monkeypatch.setattr(embedding, "LARGE", 0)
    monkeypatch.setattr(embedding, "STEP", 1)
    for year, text in enumerate(NOTES.values(), 2020):
        wakeline.add(text, at=f"{year}-06-01")
    return lambda: wakeline.memory.search.jobs[0]


def drafts(wakeline):
    return wakeline.memory.search.jobs[1].index["is_draft"].tolist()


def stored(wakeline):
    with wakeline.memory.store.read() as db:
        return sorted(is_draft for (is_draft,) in db.execute("SELECT is_draft FROM vectors"))


def test_drafts_make_all_findable_at_once_and_are_refined_newest_first(wakeline, job):
    job().step()
    assert (drafts(wakeline), job().pending()) == ([True] * 3, 3)
    for question, text in NOTES.items():
        hit = wakeline.search(question)[0]
        assert (hit["text"], hit["similarity"] > 0) == (text, True)
    job().step()
    wakeline.restart()
    assert (drafts(wakeline), job().pending()) == ([True, True, False], 2)
    while job().step():
        pass
    assert (stored(wakeline), job().pending()) == ([0, 0, 0], 0)
    index = wakeline.memory.search.jobs[1].index
    with wakeline.memory.store.read() as db:
        fresh = keeping.load(db)
    asked = wakeline.memory.search.embedder.embed(["plumber"])[0]
    assert np.allclose(index.leaves.closeness(asked), fresh.leaves.closeness(asked))
    assert wakeline.search(NOTES["Где лежит паспорт?"])[0]["similarity"] > 0.99


def test_a_segment_does_not_take_a_draft_for_finished(wakeline, job, monkeypatch):
    monkeypatch.setattr(keeping, "WORTH_KEEPING", 0)
    monkeypatch.setattr(keeping, "WORTH_WRITING", 2)
    monkeypatch.setattr(meanings, "HELD_WHOLE", 0)
    job().step()
    job().step()
    assert wakeline.memory.search.jobs[1].keep_one()
    wakeline.restart()
    with wakeline.memory.store.read() as db:
        assert [span.embedded for span in segments.spans(db)] == [1]
    assert (drafts(wakeline), job().pending()) == ([True, True, False], 2)


def test_forgetting_takes_a_draft(wakeline, job):
    job().step()
    wakeline.call("forget", id=wakeline.search("passport")[0]["id"])
    assert stored(wakeline) == [1, 1]


def test_a_draft_hardly_depends_on_the_texts_beside_it(wakeline):
    draft, text = drafting.drafter(wakeline.memory.search.embedder.encoder), "The glaze cracked"
    [alone], (among, empty, *_) = draft([text]), draft([text, "", *NOTES.values()])
    assert alone @ among > 0.999 * np.linalg.norm(alone) * np.linalg.norm(among)
    assert np.allclose(draft([""])[0], empty)


def test_a_fault_in_drafting_holds_nothing_up(wakeline, job, monkeypatch):
    monkeypatch.setattr(drafting, "draft", lambda *_: 1 / 0)
    while job().step():
        pass
    assert stored(wakeline) == [0, 0, 0]


@pytest.mark.parametrize(
    ("idle_cores", "is_plugged", "is_allowed", "rests"),
    [
        (8, True, True, False),
        (0, True, True, True),
        (8, False, True, True),
        (0, False, False, False),
    ],
)
def test_a_backlog_rests_while_the_machine_is_busy_or_on_battery(
    wakeline, job, monkeypatch, idle_cores, is_plugged, is_allowed, rests
):
    for name, value in {"GENTLE_STEP": 1, "GENTLE_SHARE": 1e-3}.items():
        monkeypatch.setattr(embedding, name, value)
    monkeypatch.setattr(embedding, "SAMPLE_SECONDS", 0)
    monkeypatch.setattr(embedding, "_times", lambda: (now := time.monotonic(), now * idle_cores))
    monkeypatch.setattr(
        psutil, "sensors_battery", lambda: SimpleNamespace(power_plugged=is_plugged)
    )
    job()._machine = embedding.Machine()
    wakeline.memory.settings.update({"gentle": is_allowed})
    for _ in range(3):
        assert job().step()
    assert job().pending() == (2 if rests else 1)
