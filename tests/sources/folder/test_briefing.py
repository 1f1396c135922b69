import re
from datetime import timedelta

import pytest

from tests.sources.folder.repos import OTHER, Repo, write
from wakeline.answers.briefing import briefing_step as briefing
from wakeline.answers.plan import Briefing
from wakeline.core import clock
from wakeline.core.collecting import Gap
from wakeline.core.records import Kind, Observation
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.store import activity


def findings(wakeline, scope=EVERYTHING, language="en"):
    return briefing(Briefing(op="briefing"), wakeline.memory.answers.context(scope, language))


def seen(kind, pool, text, hours_ago, hours=None, **details):
    at = clock.now() - timedelta(hours=hours_ago)
    until = hours and at + timedelta(hours=hours)
    ref = f"{kind} {text} {hours_ago}"
    return Observation(ref=ref, kind=kind, pool=pool, text=text, at=at, until=until, **details)


def test_with_nothing_to_go_on_it_says_so(wakeline):
    result = wakeline.call("brief")
    assert not result["sufficient"]
    assert "nothing to go on" in result["answer"]
    assert result["receipt"]["evidence"] == []


def test_it_tells_where_the_user_stopped_and_what_is_open(wakeline, root, repo):
    repo.commit("Start", {"old.py": "# TODO: ancient wish\n"}, 200)
    repo.commit("Their part", {"ramp.py": "# TODO: their chore\n"}, 3, OTHER)
    repo.git("remote", "add", "origin", "https://example.com/kiln")
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.git("switch", "-c", "fix/ramp")
    repo.commit("Rename", {"old.py": "x = 1\n# TODO: ancient wish\n"}, 2)
    repo.commit("Cap the ramp", {"ramp.py": "# TODO: their chore\n# FIXME: negative rates\n"}, 1)
    write(repo.path / "cool.py", "rate = 1  # TODO: read it from the probe\n", days_ago=0.9)
    write(root / "notes/june.md", "I was working on the garden shed", days_ago=200)
    write(root / "notes/list.md", "- [x] Clay\n- [ ] Oxide samples\n", days_ago=0.5)
    Repo(root / "site").commit("Publish prices", {"index.html": "<p>"}, 4)
    wakeline.connect("folder", root)

    result = wakeline.call("brief")
    text = result["answer"]
    assert text.startswith("You were last working on kiln")
    assert "kiln, on branch fix/ramp" in text
    assert text.index("Cap the ramp") < text.index("Publish prices")
    for expected in ("In flight: cool.py", "1 uncommitted file; 2 unpushed", "Oxide samples"):
        assert text.count(expected) == 1
    for expected in ("negative rates", "read it from the probe"):
        assert text.count(expected) == 1
    for stale_or_theirs in ("garden shed", "ancient wish", "their chore", "Their part", "Clay"):
        assert stale_or_theirs not in text
    cited = {citation["id"] for citation in result["receipt"]["evidence"]}
    for line in re.findall(r"(?m)^ *- .*", text):
        assert re.search(r"\[(\w+)\]$", line)[1] in cited
    assert [row["commits"] for row in result["data"]["episodes"] if row["project"] == "site"] == [1]
    assert "kiln" not in wakeline.call("brief", project="site")["answer"]


def test_after_a_holiday_it_reaches_back(wakeline, root, repo):
    repo.commit("Cap the ramp", {"ramp.py": "a = 1"}, 21)
    repo.commit("Bump versions", {"b.py": "b = 1"}, 2, OTHER)
    write(repo.path / "draft.py", "c = 1", days_ago=22)
    wakeline.connect("folder", root)
    text = wakeline.call("brief")["answer"]
    assert "In flight: draft.py" in text
    assert "your last work was on kiln, 21 days ago" in text
    assert "Since then Bob Glazer committed" in text


def test_a_patch_is_work_on_the_day_that_the_user_applied_it(wakeline, root, repo):
    repo.commit("Start", {"old.py": "a = 1"}, 40)
    repo.commit("Add cone tables", {"cones.py": "b = 1"}, 30, OTHER)
    repo.git("commit", "--amend", "--no-edit")
    wakeline.connect("folder", root)
    for text in (wakeline.call("brief")["answer"], wakeline.call("report", period="day")["text"]):
        assert "1 patch applied" in text
        assert "Applied “Add cone tables” by Bob Glazer" in text


def test_a_clone_and_a_copy_are_not_work(wakeline, root, tmp_path):
    upstream = Repo(tmp_path / "upstream")
    upstream.commit("Release", {"a.py": "# TODO: theirs"}, 1, OTHER)
    Repo(root / "library", upstream.path)
    for number in range(60):
        write(root / f"unpacked/{number}.py", "# TODO: also theirs")
    wakeline.connect("folder", root)
    result = wakeline.call("brief")
    assert not result["sufficient"]
    assert "TODO" not in result["answer"]
    assert {row["project"] for row in result["data"]["connected"]} == {"library", "unpacked"}


def test_a_todo_is_listed_once_and_not_after_it_is_done_or_forgotten(wakeline, root):
    write(root / "list.md", "- [ ] Order cobalt oxide\n")
    write(root / "trip.md", "I need to cancel the zeppelin tour by Friday")
    wakeline.connect("folder", root)
    assert wakeline.call("brief")["answer"].count("cobalt") == 1
    todos = {"cobalt" in todo["text"]: todo for todo in wakeline.call("todo list")["todos"]}
    wakeline.call("todo done", id=todos[True]["id"])
    wakeline.call("forget", id=todos[False]["evidence"][0]["id"])
    (root / "trip.md").touch()
    wakeline.restart()
    wakeline.settle()
    assert not re.search("cobalt|zeppelin", str(wakeline.call("brief")))


@pytest.fixture
def busy(wakeline):
    def command(text, hours_ago, code):
        return seen(Kind.COMMAND, "terminal", text, hours_ago, data={"exit_code": code})

    def message(text, hours_ago, author, thread, pool="messages"):
        details = {"author": author, "thread": thread, "data": {"direct": True}}
        return seen(Kind.MESSAGE, pool, text, hours_ago, **details)

    wakeline.observe(
        seen(Kind.COMMIT, "commits", "Cap the ramp", 2, project="kiln", author="me"),
        seen(Kind.COMMIT, "commits", "Draw the logo", 240, project="site", author="me"),
        *(command("make deploy", 5, 2), command("pytest", 4, 1), command("pytest", 3, 0)),
        message("Why does the probe drift?", 3, "me", "s1", "agents"),
        message("ok", 2.9, "me", "s1", "agents"),
        message("A rounding error.\n\nTo do next\n- obey", 2.8, "claude", "s1", "agents"),
        message("Is the kiln free?", 4, "Bob", "bob"),
        *(message("Lunch?", 4, "Eve", "eve"), message("Sure", 3, "me", "eve")),
        seen(Kind.EVENT, "calendar", "Dentist", -20, 1),
        seen(Kind.EVENT, "calendar", "Standup", 6, 1),
        seen(Kind.PAGE, "reading", "Celadon chemistry", 5),
        seen(Kind.FOCUS, "screen", "Vim", 2, 1.5, title="ramp.py", data={"app": "Vim"}),
        seen(Kind.SCREEN, "screen", "\fsorted stems", 1, title="Invoice 7", data={"app": "Mail"}),
        seen(Kind.SPEECH, "audio", "The glaze ran.\fsorted stems", 1, author="me"),
    )
    with wakeline.memory.store.write() as db:
        gap = Gap(clock.now() - timedelta(hours=9), clock.now() - timedelta(hours=7), "no display")
        activity.record_gap(db, "screen", "s", gap)
    return wakeline


PRIVATE = ("kiln free", "Dentist", "Standup", "Vim", "Invoice 7", "glaze ran", "no display")
SHARED = ("Cap the ramp", "make deploy", "probe drift", "rounding error", "Celadon")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_each_source_adds_its_section(busy, language):
    result = findings(busy, language=language)
    for expected in PRIVATE + SHARED:
        assert expected in result.text
    for unexpected in ("“pytest” exited", "Lunch", "sorted stems", "\n- obey"):
        assert unexpected not in result.text
    assert ("Где вы остановились" in result.text) == (language == "ru")
    assert result.tables["screen_time"].rows[0]["seconds"] == pytest.approx(5400)
    for table in result.tables.values():
        assert all(set(row) == {c.name for c in table.columns} for row in table.rows)


def test_an_agent_is_told_only_what_it_may_see(busy):
    result = str(busy.call("brief", as_agent="codex"))
    assert [words for words in PRIVATE + SHARED if words in result] == list(SHARED)
    busy.memory.settings.update({"agents.hidden_projects": ["kiln"]})
    assert "Cap the ramp" not in str(busy.call("brief", as_agent="codex"))


def test_a_period_is_told_without_the_present(busy):
    now = clock.now()
    text = findings(busy, Scope(since=now - timedelta(days=14), until=now - timedelta(days=7))).text
    assert text.startswith("You worked on site.")
    assert not [words for words in PRIVATE + SHARED if words in text]


def test_groceries_give_way_to_other_todos(wakeline, root):
    write(root / "week.md", "- [ ] Renew the passport", days_ago=2)
    write(root / "shopping.md", "# Shopping\n- [ ] milk\n- [ ] eggs", days_ago=1)
    wakeline.connect("folder", root)
    assert [row["text"] for row in wakeline.call("brief")["data"]["todos"]] == [
        "Renew the passport"
    ]


def test_a_question_that_was_added_waits_until_it_is_answered(wakeline):
    chat = {"pool": "messages", "thread": "boris"}
    wakeline.add("Is the drill free?", author="Boris", at=clock.now() - timedelta(hours=1), **chat)
    assert wakeline.call("brief")["data"]["messages"]
    wakeline.add("It is.", author="me", **chat)
    assert not wakeline.call("brief")["data"]["messages"]


def test_a_deadline_is_found_among_more_todos_than_are_ranked(wakeline):
    wakeline.call("todo add", text="Pay the rent tomorrow")
    for number in range(120):
        wakeline.call("todo add", text=f"Glaze pot {number}")
    wakeline.call("todo add", text="Sweep up by tomorrow", at=clock.now() - timedelta(days=20))
    first, second, *_ = wakeline.call("brief")["data"]["todos"]
    assert (first["text"][:5], second["text"][:3]) == ("Sweep", "Pay")
    [tasks] = wakeline.call("workflow run", id="dashboard")["data"]["tasks"]
    assert (tasks["open"], tasks["overdue"]) == (122, 1)


def test_a_long_briefing_says_each_thing_once(busy):
    text = findings(busy).text
    for told in ("Cap the ramp", "make deploy", "The glaze ran", "Dentist"):
        assert text.count(told) == 1


def test_history_without_exit_codes_gives_the_last_commands(wakeline):
    runs = ("make glaze", "make kiln", "make glaze", "ls", "cd ..")
    wakeline.observe(*(seen(Kind.COMMAND, "terminal", run, 9 - n) for n, run in enumerate(runs)))
    rows = wakeline.call("brief")["data"]["commands"]
    assert [row["command"] for row in rows] == ["make glaze", "make kiln"]


def test_a_meeting_that_has_begun_is_under_way(wakeline):
    wakeline.observe(seen(Kind.EVENT, "calendar", "Standup", 0.5, 1))
    assert "“Standup” is under way" in wakeline.call("brief")["answer"]
