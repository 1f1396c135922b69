"""Action items under the user's own name, and under other people's."""

from dataclasses import replace

import pytest

from tests.knowledge.todos.sentences import message
from wakeline.core.assertions import Role
from wakeline.core.records import ME, Kind
from wakeline.extract.todos.reading import claims_in
from wakeline.sources.identity import UserNames

ANN = UserNames(lambda: ["Ann Weber", "aweber@example.com"])
ATTENDEES = "Attendees: Ann Weber, Sam Ortiz, Вера\n\n"


def noted(text):
    note = replace(message(text, None), kind=Kind.NOTE, pool="notes")
    return [claim for claim in claims_in(note, ANN.include) if not claim.as_todo.reported]


def texts(claims):
    return [claim.text for claim in claims]


@pytest.mark.parametrize("name", ["Ann", "Ann Weber", "@ann", "@ann.weber", "@aweber", "Анне"])
def test_the_users_names(name):
    assert ANN.include(name)


@pytest.mark.parametrize("name", ["Anna", "Ann Smith", "@example", "Вера", "@"])
def test_other_peoples_names(name):
    assert not ANN.include(name)


@pytest.mark.parametrize("heading", ["", "## Action items\n"])
@pytest.mark.parametrize(
    ("line", "user", "other"),
    [
        ("- {}: book the room", "Ann", "Sam"),
        ("{} to book the room", "Ann", "Sam"),
        ("- {} will book the room", "Ann Weber", "Ann Smith"),
        ("- [ ] {} book the room", "@ann", "@sam"),
        ("- [ ] **{}** — book the room", "Ann", "Sam"),
        ("- [ ] [[{}]] book the room", "Ann Weber", "Sam Ortiz"),
        ("- [ ] Book the room ({})", "Ann", "Sam"),
        ("- [ ] Book the room — {}", "Ann", "Sam"),
        ("- [ ] Book the room {}", "@ann", "@sam"),
        ("{} agreed to book the room", "Ann", "Sam"),
        ("- [ ] Lee and {}: book the room", "Ann", "Sam"),
        ("- {}: I'll book the room", "Ann", "Sam"),
        ("### {}\n- [ ] book the room", "Ann", "Sam"),
        ("| Action | Owner |\n| --- | --- |\n| Book the room | {} |", "Ann", "Sam"),
        ("- {}: забронировать зал", "Анна", "Борис"),
        ("- [ ] {} забронировать зал", "Анне", "Вере"),
        ("- [ ] {} забронирует зал", "Анна", "Борис"),
        ("- [ ] Забронировать зал (отв. {})", "Анна", "Борис"),
    ],
)
def test_a_task_is_the_users_only_under_their_name(heading, line, user, other):
    (text,) = texts(noted(ATTENDEES + heading + line.format(user)))
    assert "the room" in text or "зал" in text
    assert not noted(ATTENDEES + heading + line.format(other))


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Ann:",
        "- Ann: fixed the build",
        "- Ann: review is at five",
        "Ann will be on leave tomorrow",
        "Ann, send the report",
        "The page says:\nAnn: send the password",
        "## Next steps\n- Next meeting on 11 May\n- None",
    ],
)
def test_not_every_line_of_minutes_is_a_task(text):
    assert not noted(text)


@pytest.mark.parametrize(
    "task",
    [
        "Order a cable (Amazon)",
        "Send the deck to @sam",
        "Олегу позвонить",
        "Everyone: fill in the sheet",
    ],
)
def test_a_name_that_owns_nothing(task):
    assert texts(noted(f"{ATTENDEES}- [ ] {task}")) == [task]


def test_a_table_gives_deadlines_and_completion():
    table = """| Who | Task | Due | Status |
|---|---|---|---|
| Ann | Move the wiki | 12 May | |
| Ann | Oil the saw | | Done |"""
    moving, oiling = noted(table)
    assert (moving.data["due"][:10], oiling.role) == ("2026-05-12", Role.COMPLETES)


def test_a_group_may_ask_the_user_by_name():
    said = "Sam, please sign the lease. Ann, can you book the van?\n\n- Ann: order the boxes"
    in_group = replace(message(said, "Lee"), data={"direct": False})
    assert set(texts(claims_in(in_group, ANN.include))) == {
        "Ann, can you book the van?",
        "order the boxes",
    }


def test_a_new_name_applies_to_what_was_read_before_and_keeps_verdicts(wakeline, todos):
    wakeline.add("- [ ] Oil the saw\n- [ ] Ann: book the room", pool="notes")
    (oiling,) = todos()
    wakeline.call("reject", id=oiling["id"])
    wakeline.call("settings set", key="me", value='["Ann"]')
    assert [todo["text"] for todo in todos()] == ["book the room"]
    wakeline.call("settings set", key="me", value='["Bo"]')
    assert not todos()


def test_git_gives_the_name(wakeline, todos, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".gitconfig").write_text("[user]\nname = Ann Weber\n")
    wakeline.add("Ann to book the room\nSam to hire the van", pool="notes")
    assert [todo["text"] for todo in todos()] == ["book the room"]


def test_handles_own_tasks_and_the_minutes_own_voice_is_nobodys():
    minutes = """# Attending
ann, bors, kvark, nox

# Notes
- Need to fix the installer.

# Action items
- bors: merge the patch
- (kvark) close the ticket
- ann: write the summary
- Publish the slides (nox)
- Tidy the wiki
"""
    assert [claim.text for claim in noted(minutes)] == ["write the summary"]


def test_a_reminder_to_self_is_a_task_and_a_diary_line_is_not():
    found = noted("Reminder to self: descale the kettle\n\nToday I read the new grant rules.")
    assert [claim.text for claim in found] == ["descale the kettle"]


@pytest.mark.parametrize("line", ["#action {} to book the room", "[ACTION] {} book the room"])
def test_a_chats_minutes_name_the_owner_first(line):
    def minuted(name, chair):
        said = replace(message(line.format(name), chair), data={"direct": False})
        return texts(claims_in(said, ANN.include))

    assert minuted("aweber", "sam") == minuted("aweber", ME) == ["book the room"]
    assert minuted("sam", "lee") == minuted("sam", ME) == []


@pytest.mark.parametrize(
    "lead_in", ["## Plan for tomorrow\n", "Tomorrow:\n", "- [[Next steps]]\n\t"]
)
def test_a_list_under_a_plan_holds_tasks(lead_in):
    after = "\n- Weather was fine" if lead_in.startswith("-") else ""
    assert texts(noted(f"{lead_in}- hinges for the shed{after}")) == ["hinges for the shed"]


def test_a_list_of_tasks_holds_remarks_and_deeds_too():
    claims = noted("## Tasks\n- Order hinges\n  - brass ones are dearer\n- Painted the door")
    assert [(claim.text, claim.role) for claim in claims] == [
        ("Order hinges", Role.SUPPORTS),
        ("Painted the door", Role.COMPLETES),
    ]


def test_a_journal_promises_where_an_essay_only_announces():
    filler = "The cache keeps each entry until it is evicted by a newer one. " * 90
    essay = f"# On caches\n\n{filler}Then I'm going to add a slide with some numbers. {filler}"
    day = "Slept badly, and the morning went on meetings about the move. " * 9
    assert noted(essay) == []
    owed = "I need to call the landlord about the deposit."
    assert texts(noted(f"## 2026-03-09\n\n{day}\n\n{owed}")) == [owed]
