"""Each passage has its own author, time and place."""

import base64
import random
from datetime import UTC, datetime

import pytest

from tests.support import InProcess
from wakeline.core.home.paths import Home
from wakeline.core.records import Kind, Observation
from wakeline.store import named_values, passages

LOG = """# 2016-08-23

- [Reviewed the linker patch](https://tracker.example/pulls/36198?from=inbox)

# 2016-08-22

- Repaired the buildbot <!-- grudgingly -->
- Ordered stickers
"""
MINUTES = """# Allocators

- acrichto: Should we drop jemalloc?
- brson: I would jettison it from the tree.
    - It deadlocks on Tuesdays.
- acrichto: We need benchmarks first.
"""
CHANGES = "# Changes\n\n## 1.4.0 (2024-05-01)\n\n" + "- A small thing was mended.\n" * 30
PRICES = "| Wood | Price | Note |\n|---|---|---|\n" + "| Pine | 5 | |\n" * 80 + "| Teak | 90 | |\n"
PICTURE = base64.b64encode(random.Random(1).randbytes(110_000)).decode()


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    for name, text in {
        "worklog.md": LOG,
        "2016-01-20.md": MINUTES,
        "releases.md": CHANGES + "- Colours in the pager.\n",
        "timber.md": PRICES,
        "clay.csv": "Clay,Note,Cone\nStoneware,,10\nTerracotta,,4\n",
        "shed.md": f"The shed faces south.\n\n![plan](data:image/png;base64,{PICTURE})\n",
    }.items():
        (folder / name).write_text(text)
    client = InProcess(Home(tmp_path_factory.mktemp("home")))
    client.call("settings set", key="me", value="brson")
    client.connect("folder", folder)
    client.settle()
    yield client
    client.close()


def best(memory, query, **inputs):
    return memory.call("search", query=query, **inputs)["hits"][0]


def test_an_entry_is_cited_by_its_own_day_and_without_markup(memory):
    hit = best(memory, "buildbot")
    assert (hit["at"][:10], hit["headings"], hit["line"]) == ("2016-08-22", ["2016-08-22"], 7)
    assert hit["text"] == "# 2016-08-22\n\n- Repaired the buildbot \n- Ordered stickers"
    assert [hit["text"][slice(*span)] for span in hit["highlights"]] == ["buildbot"]
    assert best(memory, "36198")["text"] == "# 2016-08-23\n\n- Reviewed the linker patch"


def test_a_period_admits_only_its_own_entries(memory):
    day = {"since": "2016-08-23", "until": "2016-08-24"}
    for query in ("buildbot", '"Ordered stickers" linker', "reviewed patch ordered stickers"):
        hits = memory.call("search", query=query, **day)["hits"]
        assert {hit["at"][:10] for hit in hits} <= {"2016-08-23"}
    assert "linker" in best(memory, "linker", **day)["text"]


def test_a_turn_is_its_speakers(memory):
    theirs, mine = best(memory, "benchmarks first"), best(memory, "deadlocks")
    assert (theirs["author"], theirs["text"]) == (
        "acrichto",
        "- acrichto: We need benchmarks first.",
    )
    assert (mine["author"], mine["at"][:10], mine["headings"]) == (
        "me",
        "2016-01-20",
        ["Allocators"],
    )


def test_a_change_knows_its_release_and_a_cell_its_names(memory):
    change = best(memory, "pager")
    assert (change["version"], change["at"][:10]) == ("1.4.0", "2024-05-01")
    assert best(memory, "teak")["text"].endswith("Wood: Pine; Price: 5\nWood: Teak; Price: 90")


def test_a_sheets_cell_has_its_names(memory):
    assert "Clay: Terracotta; Cone: 4" in best(memory, "terracotta")["text"]


def test_a_picture_gives_no_text(memory):
    assert best(memory, "shed")["text"] == "The shed faces south.\n\nplan"
    with memory.memory.store.read() as db:
        assert passages.count(db, 0, 2**62) < 20


def test_a_commit_is_found_by_its_files_and_trailers_but_told_without_them(wakeline):
    message = "Quieten the fan\n\nNote: it hummed at night."
    text = f"{message}\n\nFixes: #12\nCo-authored-by: Ada <ada@example.com>\n\nFiles: src/thermal.c"
    wakeline.observe(Observation(ref="c", kind=Kind.COMMIT, pool="commits", text=text))
    assert {best(wakeline, query)["text"] for query in ("fan", "thermal.c", "Ada")} == {message}


def test_an_upgrade_cuts_items_anew_and_keeps_their_vectors(wakeline):
    saved = datetime(2016, 9, 1, tzinfo=UTC)
    wakeline.observe(Observation(ref="log", kind=Kind.NOTE, pool="notes", text=LOG, at=saved))
    wakeline.settle()
    id = best(wakeline, "buildbot")["id"]
    with wakeline.memory.store.write() as db:
        db.execute("UPDATE passages SET own_at = NULL, is_firm = NULL, headings = NULL")
        db.execute("CREATE TRIGGER once BEFORE INSERT ON vectors BEGIN SELECT RAISE(FAIL, ''); END")
        named_values.put(db, passages.TO_RECUT, 1)
    wakeline.restart()
    wakeline.settle()
    hit = best(wakeline, "buildbot", until="2016-08-23")
    assert (hit["id"], hit["at"][:10]) == (id, "2016-08-22")
    assert hit["similarity"]


def test_the_hash_of_an_added_text_is_not_read_as_its_day(wakeline):
    wakeline.call("add", text="The kiln is cold.", ref="added:7f3e9c1b0d4a20200115", pool="notes")
    assert not wakeline.search("kiln")[0]["at"].startswith("2020")
