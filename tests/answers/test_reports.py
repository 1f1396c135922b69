from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.answers.world import DAY, HOUR, NOW, THEN, TODAY, commit, event, focus
from tests.sources.folder.repos import Repo
from tests.support import eventually, traces_of
from wakeline.answers.reports.markdown import Line, Section, document
from wakeline.core import clock
from wakeline.core.errors import NotFound
from wakeline.core.own_output import without_reports
from wakeline.core.records import Kind, Observation, Removal
from wakeline.core.terminal import printable
from wakeline.store import items

PROMISE = "I need to cancel the zeppelin tour by Friday"


def report(client, period="day", **inputs):
    return client.call("report", period=period, **inputs)["text"]


def written(client, period="day"):
    """After the daemon has been away."""
    client.restart()
    eventually(lambda: client.call("report list")["reports"])
    client.settle()
    return [it["start"] for it in client.call("report list")["reports"] if it["period"] == period]


def test_a_day_reads_like_a_stand_up_note(wakeline):
    yesterday = TODAY - DAY
    mine = commit("Add cursor pagination", yesterday + 14 * HOUR, "ledger", {"api.py": 9})
    [id, *_] = wakeline.observe(
        mine,
        commit("Bump the toolchain", yesterday + 15 * HOUR, "ledger", {"a.rs": 1}, "Oleg"),
        commit("Draw the logo", yesterday - HOUR, "site", {"logo.svg": 1}),
        event("Design review", yesterday + 10 * HOUR),
        focus("Code", yesterday + 12 * HOUR, 90),
    )
    wakeline.call("todo add", text="Renew the domain")
    result = wakeline.call("report", period="day", at=yesterday)
    assert result["text"].split("\n\n")[1:-1] == [
        "Worked on ledger: 1 commit, 1 meeting and 1 h 30 min at the screen.",
        "## Done",
        "- ledger\n  - Add cursor pagination",
        "## Meetings",
        "- Design review (10:00)",
        "## Along the way",
        "- Most time in Code (1 h 30 min)",
        "## Next",
        "- Renew the domain",
    ]
    assert id in [cited["id"] for cited in result["receipt"]["evidence"]]
    assert "## Сделано" in report(wakeline, at=yesterday, language="ru")
    assert "Design review" not in report(wakeline, at=yesterday, as_agent="bot")
    assert "Nothing was observed" in report(wakeline, at="2020-02-29")


def test_a_week_runs_from_monday_to_sunday_in_local_time(wakeline):
    for day in ("01T23:59", "02T00:00", "08T23:59", "09T00:00"):
        wakeline.add(f"Work of {day[:2]}", pool="commits", author="me", at=f"2026-03-{day}")
    text = report(wakeline, "week", at="2026-03-05")
    assert [line for line in text.splitlines() if "Work of" in line] == [
        "- Work of 02",
        "- Work of 08",
    ]


def test_reports_are_caught_up_after_a_long_sleep(wakeline, monkeypatch):
    wakeline.observe(commit("First", THEN + HOUR, "ledger", {"a.py": 1}))
    assert written(wakeline) == [str(THEN.date())]
    wakeline.observe(commit("Last", NOW, "ledger", {"a.py": 1}))
    monkeypatch.setattr(clock, "now", lambda: NOW + timedelta(days=60))
    written(wakeline)
    eventually(lambda: len(wakeline.call("report list")["reports"]) > 2)
    assert written(wakeline) == [str(NOW.date()), str(THEN.date())]
    assert str((TODAY - TODAY.weekday() * DAY).date()) in written(wakeline, "week")


def test_a_written_report_outlives_edits_and_eviction_but_not_forgetting(wakeline):
    file = Observation(
        ref="/work/kiln/glaze.py",
        kind=Kind.FILE,
        pool="code",
        text="cone = 6",
        at=THEN,
        root="/work/kiln",
        data={"path": "glaze.py"},
    )
    _, id = wakeline.observe(file, commit("Moor the zeppelin", THEN, "kiln", {"a.py": 1}))
    written(wakeline)
    wakeline.observe(replace(file, text="cone = 9", at=NOW))
    wakeline.observe(commit("Imported late", THEN + HOUR, "kiln", {"a.py": 1}))
    with wakeline.memory.store.read() as db:
        item = items.get(db, id)
    wakeline.memory.intake.remove([item], Removal.EVICTED)
    text = report(wakeline, at=THEN)
    assert "Edited glaze.py" in text and "Moor the zeppelin" in text and "Imported late" in text

    wakeline.call("forget", id=id)
    assert traces_of(wakeline.memory.store, "zeppelin") == 0
    assert "Edited glaze.py" in report(wakeline, at=THEN)


def test_a_rejected_statement_is_in_no_report(wakeline):
    wakeline.add("The zeppelin rent is 1400 euros.", at=NOW - DAY, pool="notes")
    written(wakeline)
    assert "zeppelin" in report(wakeline, at=NOW - DAY)
    [said] = wakeline.call("assertion list", predicate="statement")["assertions"]
    wakeline.call("reject", id=said["id"])
    assert "zeppelin" not in report(wakeline, at=NOW - DAY)


@pytest.mark.parametrize("on", ["todo", "item"])
def test_what_was_forgotten_is_in_no_report(wakeline, on):
    id = wakeline.add(PROMISE, at=NOW - DAY, pool="notes")
    wakeline.add("Fired the kiln", at=NOW - DAY, pool="notes")
    written(wakeline)
    assert "zeppelin" in report(wakeline, at=NOW - DAY)
    [todo] = wakeline.call("todo list")["todos"]
    wakeline.call("forget", id=todo["id"] if on == "todo" else id)
    for period, at in (("day", NOW - DAY), ("week", NOW - DAY), ("day", NOW)):
        assert "zeppelin" not in report(wakeline, period, at=at)
    assert "Fired the kiln" in report(wakeline, at=NOW - DAY)


def test_a_report_is_never_read_back(wakeline, tmp_path):
    wakeline.observe(commit("Moor the zeppelin", NOW, "kiln", {"a.py": 1}))
    wakeline.call("todo add", text="Renew the domain tomorrow")
    text, folder = report(wakeline), tmp_path / "vault"
    folder.mkdir()
    (folder / "standup.md").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    (folder / "diary.md").write_text(f"Bought clay.\n\n{text}\nSold a teapot.\n")
    wakeline.connect("folder", folder)
    wakeline.add(text)
    wakeline.call("note write", path="week.md", text=report(wakeline, "week"))
    wakeline.settle()

    found = wakeline.search("Moor the zeppelin")
    assert [hit["pool"] for hit in found if "zeppelin" in hit["text"]] == ["commits"]
    assert "clay" in wakeline.search("teapot")[0]["text"]
    assert len(wakeline.call("todo list")["todos"]) == 1
    assert "standup" not in report(wakeline)


def test_a_report_cut_short_does_not_swallow_what_follows():
    cut = document("Daily report", "Busy.", [Section("Done", [Line("Moor")])]).rpartition("(")[0]
    assert without_reports(f"Before\n{cut}After").split() == ["Before", "After"]


MARKUP = st.lists(
    st.sampled_from([*"\\`*_[]()<>#!|~&;-+=1.:/ \n\ta", "&amp;", "http://", "    ", "---", "10"])
).map("".join)


@given(MARKUP | st.text())
@example("![x](http://example.invalid/a.png) <img src=x> **b** `c` [d]: e")
@example("max_temp __init__")
@example("1.")
@example("[d]: e")
@example("[a [b](c)][d] [[e]]")
def test_source_text_stays_text(text):
    plain = " ".join(printable(text).split())
    markdown = document("Title", text, [Section("Done", [Line(text)])])
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    shown = ["".join(child.content for child in children) for children in inline]
    assert shown[1:-1] == ([plain, "Done", plain] if plain else ["Done"])
    assert sum(token.type.endswith("list_open") for token in tokens) == 1


def test_the_summary_tells_the_last_hours(wakeline):
    assert wakeline.call("summary")["text"] == "Nothing yet today."
    [id] = wakeline.observe(commit("Moor the zeppelin", clock.now(), "kiln", {"a.py": 1}))
    summary = wakeline.call("summary")
    assert summary["text"] == "In the last two hours: kiln, last commit “Moor the zeppelin”."
    assert [cited["id"] for cited in summary["receipt"]["evidence"]] == [id]


def test_tips_name_an_overdue_promise_and_work_left_unpushed(wakeline, tmp_path):
    origin = Repo(tmp_path / "origin")
    origin.commit("Begin", {"a.py": "1"}, days_ago=3)
    Repo(tmp_path / "kiln", origin.path).commit("Unsent", days_ago=1)
    wakeline.connect("folder", tmp_path / "kiln")
    wakeline.add("I will send the invoice tomorrow", author="me", at=NOW - 3 * DAY, pool="messages")
    wakeline.call("todo add", text="Renew the domain next month")
    wakeline.settle()

    overdue, unpushed = wakeline.call("tip list")["tips"]
    assert (overdue["kind"], unpushed["text"]) == ("overdue", "Left in kiln: 1 unpushed commit")
    assert "send the invoice" in overdue["text"] and overdue["evidence"]
    wakeline.call("tip dismiss", id=overdue["id"])
    wakeline.restart()
    assert [tip["kind"] for tip in wakeline.call("tip list")["tips"]] == ["unpushed"]
    with pytest.raises(NotFound):
        wakeline.call("tip dismiss", id="nothing")
