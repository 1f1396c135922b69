import re
from datetime import datetime
from pathlib import Path

import pytest

from wakeline.core import clock
from wakeline.core.errors import InvalidInput, NotFound
from wakeline.core.records import Kind, Observation


def note(wakeline, text, **details):
    id = wakeline.add(text, **{"pool": "notes"} | details)
    wakeline.settle()
    return id


def conflicts(wakeline, agent=None):
    return wakeline.call("conflict list", agent)["conflicts"]


def believed(wakeline, **inputs):
    found = wakeline.call("assertion list", predicate="statement", **inputs)["assertions"]
    return {each["value"]: each for each in found}


def test_ordinary_wordings_conflict_and_look_alikes_do_not(wakeline):
    lines = Path(__file__).with_name("statements.txt").read_text("utf-8").splitlines()
    cases = {line: re.split(r" (><|\|\|) ", line) for line in lines if not line.startswith("#")}
    items = [
        {"text": text, "project": line, "pool": "notes", "at": "2026-01-05T10:00"}
        for line, (one, _, other) in cases.items()
        for text in (one.replace("2027", "2026"), other.replace("2027", "2026"))
        if "2027 budget" not in line
    ]
    wakeline.call("add", items=items)
    wakeline.settle()
    listed = wakeline.call("conflict list", limit=len(cases))["conflicts"]
    found = {conflict["sides"][0]["project"] for conflict in listed}
    assert found == {line for line, case in cases.items() if case[1] == "><"}


def test_both_sides_stay_until_the_user_settles_it(wakeline):
    first = note(wakeline, "I prefer tabs for indentation")
    second = note(wakeline, "I prefer spaces for indentation")
    (conflict,) = conflicts(wakeline)
    spaces, tabs = conflict["sides"]
    assert [side["evidence"][0]["id"] for side in (tabs, spaces)] == [first, second]
    with pytest.raises(InvalidInput):
        wakeline.call("conflict resolve", id=conflict["id"], keep="neither")
    wakeline.call("conflict resolve", id=conflict["id"], keep=tabs["id"])
    assert conflicts(wakeline) == []
    assert wakeline.call("recall", key="tabs or spaces")["value"] == "tabs"
    with pytest.raises(NotFound):
        wakeline.call("conflict resolve", id=conflict["id"], keep=tabs["id"])
    wakeline.call("undo", id=spaces["id"])
    assert len(conflicts(wakeline)) == 1
    wakeline.call("conflict resolve", id=conflict["id"], both=True)
    assert conflicts(wakeline) == []


def test_three_values_make_one_conflict(wakeline):
    for name in ("Anna", "Boris", "Chen"):
        note(wakeline, f"{name} owns the billing service.")
    (conflict,) = conflicts(wakeline)
    assert [side["value"] for side in conflict["sides"]] == ["Chen", "Boris", "Anna"]


def test_an_edit_supersedes_and_the_past_can_be_asked(wakeline):
    for at, budget in (("2026-02-01", 500), ("2026-04-01", 700), ("2026-06-01", 500)):
        note(wakeline, f"The travel budget is ${budget}.", ref="plan", at=at)
    assert conflicts(wakeline) == []
    assert list(believed(wakeline)) == ["$500"]
    for at, values in (("01", []), ("03", ["$500"]), ("05", ["$700"]), ("07", ["$500"])):
        assert list(believed(wakeline, as_of=f"2026-{at}-15")) == values
    ended = believed(wakeline, history=True)["$700"]
    assert (ended["valid_from"][:10], ended["valid_until"][:10]) == ("2026-04-01", "2026-06-01")


def test_an_edit_does_not_overrule_a_fact(wakeline):
    note(wakeline, "The travel budget is $500.", ref="plan")
    wakeline.call("confirm", id=believed(wakeline)["$500"]["id"])
    note(wakeline, "The travel budget is $700.", ref="plan")
    (conflict,) = conflicts(wakeline)
    assert {side["trust"] for side in conflict["sides"]} == {"fact", "assertion"}


def test_separate_occasions_and_headings_do_not_conflict(wakeline):
    note(wakeline, "The demo is on Friday.", at="2026-03-02")
    note(wakeline, "The demo is on Thursday.", at="2026-03-16")
    note(wakeline, "Prep time: 20 minutes", title="Soup")
    note(wakeline, "Prep time: 45 minutes", title="Pie")
    note(wakeline, "My birthday is on May 4.", pool="messages", author="Anna")
    note(wakeline, "My birthday is on July 9.", pool="messages", author="Boris")
    note(wakeline, "The rate limit is 5 requests.", pool="reading")
    note(wakeline, "The rate limit is 9 requests.")
    assert conflicts(wakeline) == []


def test_an_agent_sees_no_side_from_a_hidden_pool(wakeline):
    note(wakeline, "The rent is 1400 euros.")
    note(wakeline, "The rent is 1550 euros.", pool="messages", author="Landlord")
    assert len(conflicts(wakeline)) == 1
    assert conflicts(wakeline, "codex") == []


def test_a_limit_keeps_the_newest_conflicts_and_each_side_leads_to_its_whole_one(wakeline):
    for day, name in enumerate(("kiln", "glaze", "wheel"), 1):
        for port in (80, 81, 82):
            wakeline.add(f"The {name} port is {port}.", pool="notes", at=f"2026-01-0{day}T10:00")
    wakeline.settle()
    listed = conflicts(wakeline)
    assert [len(each["sides"]) for each in listed] == [3, 3, 3]
    assert wakeline.call("conflict list", limit=2)["conflicts"] == listed[:2]
    for side in listed[-1]["sides"]:
        assert wakeline.call("assertion show", id=side["id"])["conflicts"] == listed[-1:]


def test_headers_forms_and_robots_state_nothing(wakeline):
    for day, notice in (("Monday, 5 October 2026", 3193), ("Friday, 9 October 2026", 3205)):
        note(wakeline, f"Sent: {day}\nNotice ID: {notice}\nTrade Date: {day}", pool="messages")
        note(wakeline, f"Bob: {day}", pool="messages")
    note(wakeline, "The toll is $4. The toll is $9.")
    assert believed(wakeline) == {}


@pytest.mark.parametrize("order", [1, -1])
def test_a_value_that_changed_is_history_in_any_order_of_arrival(wakeline, order):
    said = [
        ("2026-01-05", "The rent is 1400 euros."),
        ("2026-06-01", "The rent is 1550 euros."),
        ("2026-06-03", "The rent went up to 1600 euros."),
        ("2026-01-05", "I prefer tabs for indentation"),
        ("2026-06-01", "I prefer spaces for indentation"),
    ]
    for at, text in said[::order]:
        note(wakeline, text, at=at)
    assert conflicts(wakeline) == []
    assert list(believed(wakeline)) == ["1600 euros"]
    assert list(believed(wakeline, as_of="2026-03-01")) == ["1400 euros"]
    assert believed(wakeline, history=True)["1400 euros"]["valid_until"][:10] == "2026-06-01"
    recalled = wakeline.call("recall", key="tabs or spaces")
    assert (recalled["value"], recalled["candidates"]) == ("spaces", [])
    wakeline.call("reject", id=believed(wakeline)["1600 euros"]["id"])
    assert list(believed(wakeline)) == ["1550 euros"]


def test_a_date_is_disputed_for_as_long_as_it_lies_ahead(wakeline):
    note(wakeline, "The conference is on 5 November.", at="2026-02-01")
    note(wakeline, "The conference is on 12 November.", at="2026-07-01")
    assert len(conflicts(wakeline)) == 1


def test_a_fact_never_becomes_history_and_two_facts_conflict(wakeline):
    note(wakeline, "The rent is 1400 euros.", at="2026-01-05")
    wakeline.call("confirm", id=believed(wakeline)["1400 euros"]["id"])
    note(wakeline, "The rent went up to 1600 euros.", at="2026-06-01")
    assert len(conflicts(wakeline)) == 1
    assert wakeline.call("recall", key="rent")["value"] == "1400 euros"

    note(wakeline, "The launch is on 3 March.")
    wakeline.call("confirm", id=believed(wakeline)["3 March"]["id"])
    wakeline.call("remember", key="launch date", value="March 3")
    assert len(conflicts(wakeline)) == 1
    wakeline.call("remember", key="launch date", value="10 March")
    assert [side["trust"] for side in conflicts(wakeline)[0]["sides"]] == ["fact", "fact"]
    assert "not settled" in wakeline.call("recall", key="launch date")["note"]


def test_reading_again_keeps_conflicts_and_verdicts(wakeline):
    for text in ("kiln port is 80", "kiln port is 81", "rent is $5", "rent is $6"):
        note(wakeline, f"The {text}.")
    rent, kiln = conflicts(wakeline)
    wakeline.call("conflict resolve", id=rent["id"], both=True)
    wakeline.memory.knowledge.rebuild()
    wakeline.settle()
    assert [each["id"] for each in conflicts(wakeline)] == [kiln["id"]]


def file(path, text, at="2026-01-05T10:00+00:00", pool="documents", project="kiln"):
    details = {"text": text, "at": datetime.fromisoformat(at), "project": project, "title": path}
    return Observation(
        ref=f"/{project}/{path}", kind=Kind.FILE, pool=pool, data={"path": path}, **details
    )


def test_a_front_page_that_the_manifest_contradicts_is_a_conflict_however_old(wakeline):
    manifest = """{
  "license": "ISC",
  "engines": {
    "node": ">=22.1.0",
    "pnpm": ">=9"
  },
  "dependencies": {
    "react": "^19.0.1"
  }
}"""
    readme = """- **Node.js** 18 or later\n- pnpm 9.4+\n- React 19.1\n\nTested with React 17.
\n## License\n\n<b>MIT</b>, see the file.\n"""
    wakeline.observe(
        file("README.md", readme, "2025-01-05T10:00+00:00"),
        file("package.json", manifest, pool="code"),
        file("docs/plan.md", "- pnpm 7+"),
        file("README.md", "Requires Node 20.\n\nLicense: GPL-3.0", project="loom"),
    )
    wakeline.settle()
    found = {it["subject"]: {side["value"] for side in it["sides"]} for it in conflicts(wakeline)}
    assert found == {"Node.js version": {"18", "22"}, "licence": {"MIT", "ISC"}}
    assert not wakeline.call("review")["assertions"]
    wakeline.observe(file("README.md", readme.replace("18", "22").replace("MIT", "ISC")))
    wakeline.settle()
    assert conflicts(wakeline) == []


def test_a_typed_fact_conflicts_with_a_folders_note_in_either_order(wakeline):
    now = clock.now().isoformat()
    wakeline.call("remember", key="staging port", value="8080")
    wakeline.call("remember", key="travel budget", value="$500")
    wakeline.observe(
        file(
            "a.md", "The staging port is 9090. The launch is on 5 May 2099.", now, "notes", "notes"
        ),
        file("b.md", "The travel budget is $500.", now, "notes", "notes"),
        file("README.md", "The travel budget is $900.", now),  # a project's own
    )
    wakeline.settle()
    wakeline.call("remember", key="launch date", value="9 May 2099")
    found = [{side["value"] for side in it["sides"]} for it in conflicts(wakeline)]
    assert sorted(map(sorted, found)) == [["5 May 2099", "9 May 2099"], ["8080", "9090"]]
    assert wakeline.call("recall", key="staging port")["value"] == "8080"


def test_header_lines_and_html_are_no_statements(wakeline):
    for day, title in (("4 June 2020", "Dicts"), ("9 June 2099", "Types")):
        note(wakeline, f"Published: {day}, 18:00\n\nLast updated: {day}", title=title)
    note(wakeline, '<p align="center">The <b>kiln budget</b> is [$500](https://example.com).</p>')
    found = wakeline.call("assertion list", predicate="statement", history=True)["assertions"]
    assert [each["text"] for each in found] == ["The kiln budget is $500."]
