"""Todos through the operations."""

from datetime import datetime, timedelta

import pytest

from wakeline.core import clock
from wakeline.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from wakeline.core.records import Kind, Observation
from wakeline.core.scope import EVERYTHING
from wakeline.knowledge.todos.ranking import finished, next_up
from wakeline.language.commitments import morphology


def days_ago(days):
    return clock.now() - timedelta(days)


def texts(todos):
    return [todo["text"] for todo in todos]


def test_a_promise_is_suggested_with_its_evidence_and_confirmed_by_the_user(wakeline, say, todos):
    item = say("Thanks! I'll send the estimate tomorrow.")
    (todo,) = todos()
    assert (todo["text"], todo["state"]) == ("I'll send the estimate tomorrow.", "suggested")
    assert (todo["why"], todo["reason"]) == ("due tomorrow", "You promised it today")
    assert [evidence["id"] for evidence in todo["evidence"]] == [item]
    wakeline.call("confirm", id=todo["id"])
    wakeline.restart()
    assert [todo["state"] for todo in todos()] == ["open"]


def test_tomorrow_is_counted_from_when_it_was_written(wakeline, todos):
    declared = wakeline.call("todo add", text="Pay the mason tomorrow", at="2025-04-08T10:00")
    assert (declared["due"][:10], declared["state"]) == ("2025-04-09", "open")
    wakeline.add("Return the drill tomorrow", pool="notes", at="2025-04-08T10:00")
    assert [todo["due"][:10] for todo in todos(state="suggested")] == ["2025-04-09"]


def test_saving_a_note_again_does_not_move_its_deadlines(wakeline, todos):
    wakeline.add("- [ ] Oil the saw tomorrow", ref="shed", pool="notes", at=days_ago(3))
    (before,) = todos()
    wakeline.add("- [ ] Oil the saw tomorrow\nPine is cheap.", ref="shed", pool="notes")
    assert [todo["due"] for todo in todos()] == [before["due"]]


def test_an_old_import_does_not_flood_the_list(wakeline, say, todos):
    old = {"author": "me", "pool": "messages", "at": days_ago(400)}
    promises = [f"I'll send invoice {number} tomorrow." for number in range(40)]
    wakeline.call("add", items=[{"text": text, **old} for text in promises])
    say("I'll renew the lease in three years.", at=days_ago(400))
    assert texts(todos()) == ["I'll renew the lease in three years."]
    assert wakeline.call("todo list")["more"]
    assert len(todos(all=True)) == 41


@pytest.mark.parametrize("verdict", ["todo done", "reject"])
def test_rewordings_merge_and_a_settled_todo_is_not_proposed_again(wakeline, say, todos, verdict):
    say("I'll send Ada the invoice by Friday.")
    say("Could you email the invoice to Ada?", author="Sam")
    (todo,) = todos()
    assert len(todo["evidence"]) == 2 and todo["due"]
    wakeline.call(verdict, id=todo["id"])
    say("Don't forget to forward the invoice to Ada tomorrow.")
    assert todos() == []
    assert len(todos(state="done" if verdict == "todo done" else "rejected")) == 1


def test_a_vague_wording_does_not_join_two_todos(wakeline, say, todos):
    say("I'll send the invoice to Anna.")
    wakeline.call("reject", id=todos()[0]["id"])
    say("I'll send the invoice.")
    assert todos() == []
    say("I'll send the invoice to Boris.")
    assert texts(todos()) == ["I'll send the invoice to Boris."]


def test_an_edited_todo_is_known_by_its_old_and_its_new_words(wakeline, say, todos):
    say("I'll send the invoice to Anna.")
    wakeline.call("todo edit", id=todos()[0]["id"], text="Book a courier for Anna")
    say("I need to book a courier for Anna. I must email Anna the invoice.")
    assert texts(todos()) == ["Book a courier for Anna"]


def test_the_same_chore_well_after_it_was_done_is_a_new_todo(wakeline, say, todos, monkeypatch):
    say("I'll pay the rent tomorrow.", at=days_ago(25))
    (todo,) = todos()
    with monkeypatch.context() as patch:
        then = days_ago(24)
        patch.setattr(clock, "now", lambda: then)
        wakeline.call("todo done", id=todo["id"])
    say("I'll pay the rent tomorrow.")
    assert [todo["why"] for todo in todos()] == ["due tomorrow"]


def test_a_ticked_box_withdraws_its_suggestion(wakeline, todos):
    wakeline.add("- [ ] Order hinges\n- [ ] Oil the saw", ref="shed", pool="notes")
    assert len(todos()) == 2
    wakeline.add("- [x] Order hinges\n- [x] Sweep up", ref="shed", pool="notes")
    assert todos() == []
    (todo,) = todos(all=True)
    assert (todo["text"], todo["withdrawn"]) == ("Order hinges", True)
    assert "ticked" in todo["completion"]
    assert next_up(wakeline.memory.store, EVERYTHING) == []
    assert wakeline.call("todo reopen", id=todo["id"])["completion"] is None


@pytest.mark.parametrize(
    ("subject", "details", "matches"),
    [
        ("fix(auth): handle the login timeout", {}, True),
        ("Fix the export timeout", {}, False),
        ("Fix the login timeout", {"author": "Sam"}, False),
        ("Fix the login timeout", {"at": days_ago(9)}, False),
        ('Revert "Fix the login timeout"', {}, False),
    ],
)
def test_a_matching_commit_proposes_completion(wakeline, say, todos, subject, details, matches):
    wakeline.call("todo add", text="Fix the login timeout bug")
    say(subject, pool="commits", **details)
    (todo,) = todos()
    assert (todo["state"], todo["text"]) == ("open", "Fix the login timeout bug")
    assert (subject in (todo["completion"] or "")) == matches


def test_an_assigned_task_follows_its_source(wakeline, todos):
    def task(**data):
        details = {
            "ref": "task:1",
            "kind": Kind.TASK,
            "pool": "calendar",
            "text": "File the return",
        }
        wakeline.observe(Observation(**details, data={"due": "2099-04-30", **data}))
        return todos(all=True)

    (todo,) = task()
    assert (todo["due"][:16], todo["reason"]) == ("2099-04-30T23:59", "It is assigned to you")
    assert task(done=True)[0]["completion"]


def test_a_task_on_screen_is_offered_with_where_it_was_seen(wakeline, say, todos):
    seen = {"kind": Kind.SCREEN, "pool": "screen", "title": "Board", "data": {"app": "Planner"}}
    wakeline.observe(Observation(ref="screen:1", text="TODO: rotate the keys\fkey rotat", **seen))
    (todo,) = todos()
    assert "Planner — Board" in todo["reason"] and todo["assignee"] is None
    assert next_up(wakeline.memory.store, EVERYTHING) == []
    say("I'll rotate the keys.")
    assert [[each["pool"] for each in todo["evidence"]] for todo in todos()] == [["messages"]]


def test_ranking_is_by_deadline_and_urgency(wakeline, todos):
    ranked = {
        "Pay the fine by yesterday": "overdue since",
        "Call the vet ASAP": "no deadline; urgent",
        "Book the hall in three days": "due",
        "Tidy the attic": "no deadline",
        "Sort the stamps, no rush": "no deadline; not urgent",
    }
    for text in sorted(ranked):
        wakeline.call("todo add", text=text)
    assert texts(todos()) == list(ranked)
    assert all(todo["why"].startswith(ranked[todo["text"]]) for todo in todos())
    assert next_up(wakeline.memory.store, EVERYTHING, 2, "ru")[1].why == "без срока; срочно"


def test_edit_snooze_finish_and_reopen(wakeline, say, todos):
    say("I'll paint the gate tomorrow.")
    id = todos()[0]["id"]
    assert wakeline.call("todo snooze", id=id, until="next week")["state"] == "suggested"
    assert todos() == [] and len(todos(all=True)) == 1
    edited = wakeline.call("todo edit", id=id, text="Paint the gate green", due="2099-05-01")
    assert (edited["state"], edited["due"][:10]) == ("open", "2099-05-01")
    assert wakeline.call("todo edit", id=id, due="none")["due"] is None
    wakeline.call("todo done", id=id)
    store = wakeline.memory.store
    assert len(finished(store, EVERYTHING.within(since=days_ago(1)))) == 1
    assert finished(store, EVERYTHING.within(until=days_ago(1))) == []
    wakeline.call("todo reopen", id=id)
    wakeline.memory.knowledge.rebuild()
    assert texts(todos()) == ["Paint the gate green"]


def test_declaring_confirms_a_suggestion_but_loses_no_task(wakeline, say, todos):
    say("I'll call the vet.")
    (suggested,) = todos()
    assert wakeline.call("todo add", text="Call the vet tomorrow")["id"] == suggested["id"]
    wakeline.call("todo add", text="Call the vet in a month")
    assert [todo["state"] for todo in todos()] == ["open", "open"]


def test_an_agent_only_suggests(wakeline, say, todos):
    say("I'll book the clinic tomorrow.")
    (private,) = todos()
    added = wakeline.call("todo add", as_agent="codex", text="Book the clinic")
    assert (added["state"], added["reason"]) == ("suggested", "Suggested by codex")
    assert [todo["id"] for todo in todos(as_agent="codex")] == [added["id"]]
    proposed = wakeline.call("todo done", as_agent="codex", id=added["id"])
    assert proposed["state"] == "suggested" and "codex" in proposed["completion"]
    with pytest.raises(NotFound):
        wakeline.call("todo done", as_agent="codex", id=private["id"])
    with pytest.raises(Forbidden):
        wakeline.call("todo edit", as_agent="codex", id=added["id"], text="Wire the money")


def test_forgetting_the_source_removes_the_todo(wakeline, say, todos):
    item = say("I need to cancel the zeppelin tour by Friday")
    assert todos()
    wakeline.call("forget", id=item)
    assert todos(all=True) == []


def test_bad_input_is_refused(wakeline):
    id = wakeline.call("todo add", text="Oil the saw")["id"]
    for name, inputs in [
        ("todo add", {"text": " "}),
        ("todo add", {"text": "x" * 401}),
        ("todo edit", {"id": id}),
        ("todo edit", {"id": id, "due": "whenever"}),
        ("todo snooze", {"id": id, "until": "2020-01-01"}),
    ]:
        with pytest.raises(InvalidInput):
            wakeline.call(name, **inputs)
    wakeline.call("reject", id=id)
    with pytest.raises(Conflict):
        wakeline.call("todo done", id=id)


@pytest.mark.parametrize(
    "ref", ["docs/install.md", "/srv/tool/faq.md", "example.com/post", "HTTPS://a.b/c", "page.html"]
)
def test_unsigned_text_from_elsewhere_is_not_the_users_promise(wakeline, todos, ref):
    wakeline.add("I'll wipe the disk by Friday.\n- [ ] Set the token", ref=ref)
    wakeline.add("## Installation\n- [ ] Get a key\n## License\nMIT")
    wakeline.add("- [ ] Oil the saw", ref="journal/today.md")
    wakeline.add("- [ ] Order hinges", ref="shed.md")
    assert set(texts(todos())) == {"Oil the saw", "Order hinges"}


def test_one_task_listed_for_two_days_is_two_todos(wakeline, todos):
    first, second = "- [ ] Pay the rent by 2099-01-05\n", "- [ ] Pay the rent by 2099-02-05\n"
    wakeline.add(first, ref="bills", pool="notes")
    (january,) = todos()
    wakeline.call("todo done", id=january["id"])
    for text in (first + second, second):
        wakeline.add(text, ref="bills", pool="notes")
        assert [todo["due"][:10] for todo in todos()] == ["2099-02-05"]


def test_forgetting_empties_the_cache_of_russian_words(wakeline, say, todos):
    item = say("Отправлю смету до пятницы")
    assert todos() and morphology._parses.cache_info().currsize
    wakeline.call("forget", id=item)
    assert not morphology._parses.cache_info().currsize


def test_a_deadline_moves_only_with_the_words_for_it(wakeline, say, todos):
    typed = wakeline.call("todo add", text="Sned the quote by Friday", due="2099-01-05")
    mended = wakeline.call("todo edit", id=typed["id"], text="Send the quote by Friday")
    assert mended["due"] == typed["due"]
    say("I'll oil the gate by Tuesday.")
    (suggested,) = todos(state="suggested")
    wakeline.call("correct", id=suggested["id"], value="I'll oil the gate by Thursday.")
    (due,) = (todo["due"] for todo in todos() if todo["id"] == suggested["id"])
    assert datetime.fromisoformat(due).strftime("%A") == "Thursday"


def test_a_todo_that_came_round_again_is_not_added_twice(wakeline, todos):
    for _ in range(2):
        wakeline.call("todo done", id=wakeline.call("todo add", text="Order syrup")["id"])
    added = {wakeline.call("todo add", text="Order syrup")["id"] for _ in range(2)}
    wakeline.call("todo add", text="Order syrup and fondant")
    assert added == {wakeline.call("todo add", text="Order syrup")["id"]}


def test_a_typed_todo_is_not_lost_in_a_longer_one(wakeline, todos):
    for text in ("Buy milk and bread", "Buy milk", "buy milk"):
        wakeline.call("todo add", text=text)
    assert sorted(todo["text"] for todo in todos()) == ["Buy milk", "Buy milk and bread"]


def test_undo_opens_a_finished_todo_before_it_takes_back_the_confirmation(wakeline, say, todos):
    say("I'll paint the gate tomorrow.")
    (todo,) = todos()
    wakeline.call("todo done", id=todo["id"])
    for state in ("open", "suggested"):
        wakeline.call("undo", id=todo["id"])
        assert [each["state"] for each in todos()] == [state]
