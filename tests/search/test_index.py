"""The index follows the Items: through edits, moves, restarts and forgetting."""

import random
from datetime import UTC, datetime
from unittest import mock

import pytest

from wakeline.core.records import SECTION_BREAK, Kind, Observation, Removal
from wakeline.language.reduction import reduce
from wakeline.models.embedder import Encoder
from wakeline.search import embedding, indexer
from wakeline.store import items

SECTIONS = [
    f"## {topic}\n" + f"All that is known about the {topic} is written here. " * 7
    for topic in ("kiln", "glaze", "wheel")
]


def file(path, text):
    data = {"path": path, "language": "Markdown"}
    return Observation(ref=path, kind=Kind.FILE, pool="notes", title=path, text=text, data=data)


def count(wakeline, table):
    with wakeline.memory.store.read() as db:
        return db.execute(f"SELECT count(*) FROM {table}").get


def remove(wakeline, id, reason):
    with wakeline.memory.store.write() as db:
        wakeline.memory.intake.remove([items.get(db, id)], reason)


@pytest.fixture
def embedded(wakeline, monkeypatch):
    """The texts that reach the model from now on."""
    wakeline.settle()
    texts, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, t: texts.append(t) or embed(self, t))
    return texts


def test_unchanged_text_is_never_embedded_twice(wakeline, embedded):
    def passages_embedded():
        wakeline.settle()
        return sum(text.startswith("## ") for text in embedded)

    [old] = wakeline.observe(file("a.md", "\n".join(SECTIONS)))
    assert passages_embedded() == 3
    wakeline.observe(file("b.md", "\n".join(SECTIONS)))
    remove(wakeline, old, Removal.GONE)
    wakeline.observe(file("b.md", "\n".join(["## New\nA first line.", *SECTIONS])))
    assert passages_embedded() == 4
    wakeline.restart()
    wakeline.memory.search.rebuild()
    assert passages_embedded() == 4
    [hit] = wakeline.search("glaze")
    assert (hit["ref"], hit["locator"]) == ("b.md", "line 5")
    assert hit["similarity"] is not None


def test_keywords_work_before_embedding_which_takes_the_newest_first(wakeline, embedded):
    wakeline.call("pause")
    years = random.Random(1).sample(range(1800, 2000), 30)
    wakeline.call("add", items=[{"text": f"y{y}", "at": f"{y}-06-01"} for y in years])
    assert wakeline.search(f"y{years[0]}")[0]["text"] == f"y{years[0]}"
    assert embedded == []
    with mock.patch.object(embedding, "STEP", 400):
        wakeline.memory.search.jobs[0].step()
    assert sorted(embedded) == [f"y{year}" for year in sorted(years)[-len(embedded) :]]
    assert 0 < wakeline.call("status")["jobs"]["embedding"] == len(years) - len(embedded)


def test_forgetting_takes_the_vectors_of_earlier_versions_too(wakeline):
    wakeline.add("The kiln is cold")
    for text in ("Cancel the zeppelin tour", "Cancel the zeppelin tour by Friday"):
        id = wakeline.add(text, ref="plan")
        wakeline.settle()
    assert count(wakeline, "vectors") == 3
    wakeline.call("forget", id=id)
    assert [count(wakeline, table) for table in ("passages", "vectors")] == [1, 1]
    assert "zeppelin" not in str(wakeline.call("search", query="zepelin tour"))


def test_tidying_drops_what_edits_left_behind(wakeline, monkeypatch):
    monkeypatch.setattr(indexer, "DEAD_ROWS_TOLERATED", 0)
    for cone in ("six", "seven", "nine"):
        wakeline.add(f"Fire to cone {cone}", ref="kiln")
        wakeline.settle()
    tidier = wakeline.memory.search.jobs[1]
    tidier.tidy(before=float("inf"))
    assert (count(wakeline, "vectors"), tidier.index.size) == (1, 1)
    assert [hit["text"] for hit in wakeline.search("cone six")] == ["Fire to cone nine"]


def test_a_failed_write_leaves_the_index_alone(wakeline):
    wakeline.add("cone six", ref="kiln")
    with pytest.raises(ZeroDivisionError), wakeline.memory.store.write():
        wakeline.add("cone nine", ref="kiln")
        raise ZeroDivisionError
    wakeline.add("a wheel")
    assert wakeline.search("cone")[0]["text"] == "cone six"


def test_any_history_of_changes_finds_what_a_scan_would(wakeline):
    wakeline.call("pause")
    chance, texts = random.Random(7), {}
    words = ["kiln", "glaze", "wheel", "clay", "slip"]
    for step in range(60):
        ref = f"r{chance.randrange(12)}"
        if ref in texts and chance.random() < 0.3:
            remove(wakeline, texts.pop(ref)[0], Removal.GONE)
        else:
            text = f"{step} {chance.choice(words)}. " + "And so on. " * chance.choice([1, 120])
            text += chance.choice(words)
            texts[ref] = wakeline.add(text, ref=ref, thread=chance.choice([None, "t"])), text
        if step == 30:
            wakeline.restart()
        word = chance.choice(words)
        found = {hit["ref"] for hit in wakeline.search(word, limit=20) if hit["coverage"]}
        assert found == {ref for ref, (_, text) in texts.items() if word in text}


def test_copies_collapse_into_the_newest(wakeline):
    text = "The nightly backup of the photo archive finished without any errors on the home server"
    copies = [{"text": text + "!" * day, "at": f"2026-03-{day:02}"} for day in range(1, 6)]
    numbered = [{"text": f"Backup disk {n} is full"} for n in (1, 2)]
    wakeline.call("add", items=copies + numbered)
    hits = wakeline.search("nightly backup")
    assert len(hits) == 3
    assert (hits[0]["at"][:10], len(hits[0]["duplicates"])) == ("2026-03-05", 4)


def test_what_is_pinned_or_seen_again_leads_its_equals(wakeline):
    def page(name, **data):
        at = datetime(2026, 1, 1, tzinfo=UTC)
        return Observation(
            ref=name, kind=Kind.PAGE, pool="reading", text="kiln", author=name, at=at, data=data
        )

    wakeline.call("pause")
    wakeline.observe(page("marked", bookmarked=True), page("again"), page("plain"))
    wakeline.observe(page("again"))
    assert [hit["ref"] for hit in wakeline.search("kiln")] == ["marked", "again", "plain"]


def test_a_section_is_cited_by_its_label_and_kept_stems_are_found(wakeline):
    def sectioned(ref, sections, *parts):
        text = SECTION_BREAK.join(parts)
        return Observation(ref=ref, kind=Kind.DOCUMENT, pool="notes", text=text, sections=sections)

    wakeline.observe(
        sectioned("manual", ("page 1", "page 2", "page 3"), "Unpacking", "", "Thermocouple"),
        sectioned("screen", ("excerpt", "terms"), "", " ".join(reduce("database release").terms)),
    )
    hit = wakeline.search("thermocouple")[0]
    assert (hit["locator"], hit["text"]) == ("page 3", "Thermocouple")
    assert wakeline.search("database release")[0]["coverage"] == 1
