"""A source's words never change, so each place that quotes them has to show the verdict."""

import pytest

NOTE = "The kiln is in the shed. The office **door code** is 4711."


def statement(wakeline, value):
    wakeline.settle()
    found = wakeline.call("assertion list", predicate="statement")["assertions"]
    return next(each["id"] for each in found if value in each["value"])


def overruled(wakeline, query, agent=None):
    hit = wakeline.call("search", agent, query=query)["hits"][0]
    assert wakeline.call("show", agent, id=hit["id"])["overruled"] == hit["overruled"]
    return [(each["quote"], each["fact"]) for each in hit["overruled"]]


@pytest.fixture
def code(wakeline):
    wakeline.add(NOTE, pool="notes", project="studio", ref="studio.md")
    return statement(wakeline, "4711")


def test_a_hit_shows_the_latest_verdict_on_its_words(wakeline, code):
    said = "The office door code is 4711."
    assert overruled(wakeline, "door code") == []
    wakeline.call("reject", id=code)
    assert overruled(wakeline, "door code") == [(said, None)]
    wakeline.call("undo", id=code)
    first = wakeline.call("correct", id=code, value="9090")
    wakeline.call("correct", id=first["id"], value="8080")
    assert overruled(wakeline, "door code", "claude") == [(said, "office door code: 8080")]
    wakeline.add("The office door code is 8080.", pool="notes", project="studio", ref="studio.md")
    wakeline.settle()
    assert overruled(wakeline, "door code") == []


def test_the_kept_side_is_told_only_to_those_who_may_see_it(wakeline, code):
    kept = "The office door code is now 1234."
    wakeline.add(kept, pool="messages", project="studio", author="Noor")
    keep = statement(wakeline, "1234")
    (conflict,) = wakeline.call("conflict list")["conflicts"]
    wakeline.call("conflict resolve", id=conflict["id"], keep=keep)
    assert overruled(wakeline, "kiln shed")[0][1] == kept
    assert overruled(wakeline, "kiln shed", "claude")[0][1] is None


def test_a_rejected_todo_does_not_make_its_source_wrong(wakeline):
    wakeline.add("I'll send the glaze samples by Friday.", pool="notes", author="me")
    wakeline.settle()
    (todo,) = wakeline.call("todo list")["todos"]
    wakeline.call("reject", id=todo["id"])
    assert overruled(wakeline, "glaze samples") == []
