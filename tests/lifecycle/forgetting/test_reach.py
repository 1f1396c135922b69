"""What each way of naming things to `forget` takes in, and what it leaves."""

import json
from datetime import timedelta

import pytest

from tests.support import traces_of
from wakeline.core.clock import now
from wakeline.core.errors import InvalidInput, NotFound, Unreadable
from wakeline.core.records import Kind, Observation


def hours_ago(hours):
    return now() - timedelta(hours=hours)


def visit(url, days_ago, **more):
    at = hours_ago(24 * days_ago)
    ref = f"visit:{at.date()}:{url}"
    data = {"url": url}
    return Observation(ref=ref, kind=Kind.PAGE, pool="browsing", text=url, at=at, data=data, **more)


def command(text, at, **more):
    return Observation(ref=text, kind=Kind.COMMAND, pool="terminal", text=text, at=at, **more)


def refs(wakeline):
    with wakeline.memory.store.read() as db:
        return {ref for (ref,) in db.execute("SELECT ref FROM items")}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_a_project_goes_with_its_own_todos_and_answers_and_its_name_stays_out(wakeline, tmp_path):
    write(tmp_path / "code/zeppelin/package.json", "{}")
    write(tmp_path / "code/kiln/package.json", '{"name": "kiln"}')
    wakeline.connect("folder", tmp_path / "code")
    wakeline.call("todo add", text="Order the helium", project="zeppelin")
    wakeline.call("remember", key="hangar", value="Cardington", project="zeppelin")
    wakeline.call("remember", key="hangar", value="The shed")
    preview = wakeline.call("forget", project="zeppelin", dry_run=True)
    assert {"Order the helium", "hangar: Cardington"} <= set(preview["first_assertions"])
    assert wakeline.call("forget", project="zeppelin") == preview | {"done": True}
    wakeline.restart()
    wakeline.settle()
    for word in ("zeppelin", "helium", "cardington"):
        assert not traces_of(wakeline.memory.store, word)
    assert wakeline.call("recall", key="hangar")["value"] == "The shed"
    wakeline.call("remember", key="hangar", value="Lakehurst", project="zeppelin")
    assert wakeline.call("recall", key="hangar", project="zeppelin")["value"] == "Lakehurst"


def test_a_period_goes_with_what_was_declared_and_asked_in_it(wakeline):
    wakeline.call("remember", key="wifi name", value="Attic")
    wakeline.call("ask", question="What is the wifi name?")
    since = now()
    wakeline.call("todo add", text="Order the helium")
    answer = wakeline.call("remember", key="hangar", value="Cardington")
    wakeline.call("correct", id=answer["id"], value="Lakehurst")
    wakeline.call("ask", question="What did I read about zeppelins?")
    forgotten = wakeline.call("forget", since=since)
    assert forgotten["assertions"] == 3
    assert forgotten["remarks"] == ["1 question(s) asked in that time go too."]
    for word in ("zeppelin", "helium", "cardington", "lakehurst"):
        assert not traces_of(wakeline.memory.store, word)
    assert wakeline.call("recall", key="wifi name")["value"] == "Attic"
    assert wakeline.call("history list")["sessions"][0]["questions"] == 1


def test_the_last_hour_takes_neither_the_future_nor_the_state_of_a_repository(wakeline):
    wakeline.observe(
        Observation(ref="talk", kind=Kind.EVENT, pool="calendar", text="Talk", at=hours_ago(-48)),
        Observation(ref="worktree:/kiln", kind=Kind.WORKTREE, pool="code", text="On main"),
        command("ls", hours_ago(0.5)),
    )
    wakeline.call("forget", since=hours_ago(1))
    assert refs(wakeline) == {"talk", "worktree:/kiln"}


def test_what_other_programs_report_late_stays_out_of_a_forgotten_period(wakeline):
    wakeline.observe(command("seen", hours_ago(0.5)), passive=True)
    wakeline.call("forget", since=hours_ago(1), until=hours_ago(-1), source="test")
    wakeline.restart()
    late = [command("within", hours_ago(0.2)), command("before", hours_ago(2))]
    wakeline.observe(*late, command("after", now()), passive=True)
    wakeline.observe(command("elsewhere", hours_ago(0.2)), source="other", passive=True)
    wakeline.add("On purpose", ref="added", at=hours_ago(0.2))
    assert refs(wakeline) == {"before", "after", "elsewhere", "added"}


def test_a_page_goes_with_every_visit_and_a_site_with_every_page(wakeline):
    page, other = "https://clinic.example/zeppelin", "https://clinic.example.org/"
    visits = [visit(page, 1), visit(page, 3), visit(f"{page}s", 1), visit(other, 1)]
    first, *_ = wakeline.observe(*visits, passive=True)
    assert wakeline.call("forget", id=first)["items"] == 2
    assert wakeline.call("forget", id="https://clinic.example/")["items"] == 1
    assert refs(wakeline) == {visits[-1].ref}


def test_a_folder_goes_with_what_facts_kept_of_its_deleted_files(wakeline, tmp_path):
    gone = write(tmp_path / "docs/trip/plan.md", "- [ ] Cancel the zeppelin tour")
    write(tmp_path / "docs/trip/costs.md", "Helium is dear.")
    write(tmp_path / "docs/trip/scan.pdf", "%PDF-1.4 cut short")
    beside = write(tmp_path / "docs/trips.md", "Somewhere else.")
    wakeline.connect("folder", tmp_path / "docs")
    wakeline.call("confirm", id=wakeline.call("todo list")["todos"][0]["id"])
    gone.unlink()
    wakeline.restart()
    wakeline.settle()
    wakeline.call("forget", id=str(gone.parent))
    assert refs(wakeline) == {str(beside)}
    for word in ("zeppelin", "helium", "scan.pdf"):
        assert not traces_of(wakeline.memory.store, word)


def test_a_file_goes_with_what_facts_kept_of_it_in_its_former_folder(wakeline, tmp_path):
    plan = write(tmp_path / "docs/plan.md", "- [ ] Cancel the zeppelin tour")
    write(tmp_path / "diary/monday.md", "Rain all day.")
    for name in ("docs", "diary"):
        wakeline.connect("folder", tmp_path / name)
    wakeline.call("confirm", id=wakeline.call("todo list")["todos"][0]["id"])
    moved = plan.rename(tmp_path / "diary/plan.md")
    wakeline.restart()
    wakeline.settle()
    wakeline.call("forget", id=str(moved))
    assert not traces_of(wakeline.memory.store, "zeppelin")


def test_a_question_about_a_deleted_file_goes_with_what_a_fact_kept_of_it(wakeline, tmp_path):
    gone = write(
        tmp_path / "docs/plan.md", "- [ ] Cancel the zeppelin tour\n\nThe zeppelin fare is 70."
    )
    write(tmp_path / "docs/costs.md", "Helium is dear.")
    wakeline.connect("folder", tmp_path / "docs")
    wakeline.call("confirm", id=wakeline.call("todo list")["todos"][0]["id"])
    assert wakeline.call("ask", question="What is the zeppelin fare?")["receipt"]["workflow"]
    gone.unlink()
    wakeline.restart()
    wakeline.settle()
    wakeline.call("forget", id=str(gone))
    assert not traces_of(wakeline.memory.store, "zeppelin")


def test_an_export_is_forgotten_by_its_path_which_a_second_import_does_not_keep(wakeline, tmp_path):
    message = {"id": 1, "type": "message", "date": "2026-03-01T10:00:00", "from": "Ann"}
    message |= {"from_id": "user2", "text": "Hi"}
    chat = {"name": "Ann", "type": "personal_chat", "id": 2, "messages": [message]}
    export = write(tmp_path / "zeppelin.json", json.dumps(chat))
    wakeline.call("import", path=export)
    assert wakeline.call("forget", id=str(export))["first_items"][0]["title"] == "Ann: Hi"
    again = wakeline.call("import", path=export)
    assert (again["added"], again["forgotten"]) == (0, 1)
    assert not traces_of(wakeline.memory.store, "zeppelin")


def test_a_slip_forgets_nothing_and_is_told(wakeline, home):
    wakeline.add("Kept", ref="/docs/kept", project="kiln")
    note = wakeline.call("note write", path="kiln.md", text="Cone six")["id"]
    for place in ("/", "/doc", "docs", str(home.notes)):
        with pytest.raises(NotFound):
            wakeline.call("forget", id=place)
    with pytest.raises(InvalidInput, match=note):
        wakeline.call("forget", id=str(home.notes / "kiln.md"))
    with pytest.raises(InvalidInput):
        wakeline.call("forget", since="2026-03-02", until="2026-03-01")
    for more in ({}, {"since": "2020-01-01"}):
        with pytest.raises(NotFound, match="no project"):
            wakeline.call("forget", project="Kiln", **more)
    assert wakeline.call("forget", project="kiln", until="2020-01-01")["items"] == 0
    assert len(refs(wakeline)) == 2


def test_forgetting_a_todo_names_the_source_that_stays(wakeline):
    id = wakeline.add("I'll cancel the zeppelin tour by Friday", author="me")
    wakeline.settle()
    todo = wakeline.call("todo list")["todos"][0]
    assert id in wakeline.call("forget", id=todo["id"])["remarks"][0]


def test_importing_what_was_seen_in_passing_keeps_it_from_eviction(wakeline):
    run = command("make", hours_ago(1))
    wakeline.observe(run, passive=True)
    wakeline.observe(run, source="import")
    wakeline.observe(run, passive=True)
    wakeline.call("settings set", key="retention.gigabytes", value=1e-9)
    wakeline.settle()
    assert refs(wakeline) == {"make"}


@pytest.mark.parametrize("name", ["memory.jsonl", "memory.json", "memory.txt"])
def test_the_plain_export_is_never_read_back(wakeline, tmp_path, name):
    wakeline.add("Said in confidence", pool="messages", ref="said")
    (folder := tmp_path / "docs").mkdir()
    wakeline.call("export", path=folder / name)
    wakeline.connect("folder", folder)
    with pytest.raises(Unreadable, match="own export"):
        wakeline.call("import", path=folder / name)
    assert refs(wakeline) == {"said"}


def test_a_period_lists_the_earlier_value_that_goes_with_an_answer(wakeline):
    wakeline.call("remember", key="hangar", value="Cardington")
    since = now()
    wakeline.call("remember", key="hangar", value="Lakehurst")
    going = wakeline.call("forget", since=since)["first_assertions"]
    assert going == ["hangar: Lakehurst", "hangar: Cardington"]
