"""Todos that take more than one message or commit to read."""

from datetime import timedelta

import pytest

from wakeline.domain import clock
from wakeline.domain.records import ME, Kind, Observation


@pytest.mark.parametrize(
    ("asked", "reply", "is_todo"),
    [
        ("Can someone update the roster by Monday?", "Sure, will do!", True),
        ("Кто может забрать посылку с почты?", "Ок, сделаю", True),
        ("Can someone update the roster by Monday?", "ok", False),
        ("Can you believe the weather?", "Sure", False),
        ("Could you review the lease by Monday?", "Sorry, I can't, I'm away.", False),
        ("Could you review the lease by Monday?", "I can't, but ask me later", True),
    ],
)
def test_a_reply_accepts_or_declines_the_request_before_it(say, todos, asked, reply, is_todo):
    say(asked, author="Lena", thread="club")
    say("Sure, will do", thread="another")
    say(reply, thread="club")
    assert [todo["text"] for todo in todos()] == [asked] * is_todo


def test_an_accepted_request_survives_a_rebuild_and_is_forgotten_with_its_words(
    wakeline, say, todos
):
    asked = say("Who can order the trophies?", author="Lena", thread="club")
    say("I'll do it", thread="club")
    (todo,) = todos()
    assert todo["reason"] == "Lena asked today, and you agreed"
    wakeline.memory.knowledge.rebuild()
    assert [each["id"] for each in todos()] == [todo["id"]]
    wakeline.call("forget", id=asked)
    assert todos() == []


def test_a_commit_that_was_read_first_still_proposes_completion(wakeline, say, todos):
    subject = "Handle the empty glaze recipe"
    wakeline.observe(
        Observation(ref="c", kind=Kind.COMMIT, pool="commits", text=subject, author=ME)
    )
    wakeline.settle()
    say("I need to handle the empty glaze recipe.", at=clock.now() - timedelta(days=2))
    assert subject in todos()[0]["completion"]


def test_it_is_another_thing_in_another_thread(say, todos):
    for thread in ("ravi", "zoe"):
        say("I'll send it by Friday", thread=thread)
    assert len(todos()) == 2


def test_each_dated_promise_in_a_sentence_keeps_its_own_deadline(say, todos):
    say("I'll call the vet tomorrow and I'll pay the rent in two weeks.")
    say("Пойду спать, до завтра.")
    vet, rent = todos()
    assert (vet["text"], vet["why"]) == ("I'll call the vet tomorrow", "due tomorrow")
    assert rent["due"] > vet["due"]


def test_a_rejection_covers_synonyms_and_translations_but_not_other_things(wakeline, say, todos):
    wakeline.memory.search.embedder.wait()
    say("I need to renew the car insurance. I'll send the slides to Ivan.")
    for todo in todos():
        wakeline.call("reject", id=todo["id"])
    say("Надо продлить страховку на машину. Отправлю Ивану презентацию.")
    say("I'll share the deck with Ivan. I need to renew the home insurance.")
    assert [todo["text"] for todo in todos()] == ["I need to renew the home insurance."]
