"""A large memory's index is kept in segments. Here a few passages count as large."""

import random

import numpy as np
import pytest

from wakeline.search import keeping
from wakeline.search.index import meanings
from wakeline.search.index.index import COLUMNS
from wakeline.store import passages, segments, vectors

WORDS = ["kiln", "glaze", "wheel", "clay", "slip", "bisque", "cone", "trim"]


@pytest.fixture
def indexer(wakeline, monkeypatch):
    for name, value in {"WORTH_KEEPING": 0, "SEGMENT_ROWS": 8, "WORTH_WRITING": 2}.items():
        monkeypatch.setattr(keeping, name, value)
    monkeypatch.setattr(meanings, "HELD_WHOLE", 10)
    return lambda: wakeline.memory.search.jobs[1]


def keep_all(wakeline, indexer):
    while indexer().keep_one():
        pass
    return kept(wakeline)


def kept(wakeline):
    with wakeline.memory.store.read() as db:
        return segments.spans(db)


def add_some(wakeline, chance, count):
    return [
        wakeline.add(
            f"{chance.random()} {' '.join(chance.sample(WORDS, 3))}.",
            ref=f"r{chance.randrange(40)}",
            author=chance.choice(["Anna", "Boris", None]),
            project=chance.choice(["studio", None]),
            thread=chance.choice([None, "t", "u"]),
        )
        for _ in range(count)
    ]


def test_after_any_changes_the_segments_load_as_the_passages_do(wakeline, indexer, monkeypatch):
    chance = random.Random(3)
    for _ in range(5):
        ids = add_some(wakeline, chance, 12)
        keep_all(wakeline, indexer)
        wakeline.settle()
        keep_all(wakeline, indexer)
        wakeline.call("forget", id=ids[-1])
        with wakeline.memory.store.write() as db:
            db.execute("UPDATE items SET project = 'shed' WHERE id = ?", (ids[-2],))
            wakeline.memory.search.refiled(db)
        with wakeline.memory.store.read() as db, monkeypatch.context() as patch:
            quick = keeping.load(db)
            patch.setattr(segments, "spans", lambda db: [])
            slow = keeping.load(db)
        for name in COLUMNS:
            assert quick[name].tolist() == slow[name].tolist(), name
        rows, keys = np.arange(slow.size), slow.postings.runs[0].keys.tolist()
        assert quick.leaves.all == slow.leaves.all
        assert quick.embedded.all()
        assert (quick.meanings.vectors(rows) == slow.meanings.vectors(rows)).all()
        matches = (sorted(zip(*it.postings.matches(keys), strict=True)) for it in (quick, slow))
        assert next(matches) == next(matches)
    assert len(kept(wakeline)) > 1


def test_a_start_reads_neither_the_passages_nor_the_vectors_again(wakeline, indexer, monkeypatch):
    wakeline.add("The plumber comes on Monday", author="Anna")
    wakeline.call("add", items=[{"text": f"{a} {b}"} for a in WORDS[:3] for b in WORDS[3:]])
    wakeline.settle()
    assert [span.size for span in keep_all(wakeline, indexer)] == [8, 8]
    read, batches = [], passages.batches
    monkeypatch.setattr(passages, "batches", lambda *it: read.extend(batches(*it)) or [])
    monkeypatch.setattr(vectors, "by_digests", lambda db, digests: read.append(digests))
    wakeline.restart()
    hit = wakeline.search("Когда придёт сантехник?")[0]
    assert (hit["author"], hit["relevant"], read) == ("Anna", True, [])


def test_a_segment_goes_with_what_is_forgotten_and_with_its_model(wakeline, indexer):
    id = wakeline.add("A zeppelin tour", author="Quixotry")
    wakeline.call("add", items=[{"text": f"{a} {b}"} for a in WORDS[:3] for b in WORDS[3:]])
    _, second = keep_all(wakeline, indexer)
    wakeline.call("forget", id=id)
    assert kept(wakeline) == [second]
    assert [span.size for span in keep_all(wakeline, indexer)] == [7, 8]
    with wakeline.memory.store.write() as db:
        assert not db.execute("SELECT 1 FROM segments WHERE names LIKE '%quixotry%'").get
        vectors.reset(db, "another model")
    assert kept(wakeline) == []


def test_a_sketch_gives_nearly_the_cosine(monkeypatch):
    random = np.random.default_rng(0)
    asked = random.normal(size=384)
    near = asked * np.linspace(0, 3, 200)[:, None] + random.normal(size=(200, 384))
    rows, cosines = np.arange(200), []
    for most in (200, 199):
        monkeypatch.setattr(meanings, "HELD_WHOLE", most)
        held = meanings.Meanings("model", 384)
        held.reserve(200)
        held.put(rows, vectors.quantise(near))
        cosines.append(held.cosines(vectors.quantise(asked), rows))
    assert 0 < np.abs(cosines[0] - cosines[1]).mean() < 0.02
