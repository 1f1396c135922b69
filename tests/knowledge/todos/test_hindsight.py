"""Todos that take more than one message or commit to read."""

from datetime import timedelta

import pytest

from wakeline.core import clock
from wakeline.core.records import ME, Kind, Observation


@pytest.mark.parametrize(
    ("asked", "reply", "is_todo"),
    [
        ("Can someone update the roster by Monday?", "Sure, will do!", True),
        ("Кто может забрать посылку с почты?", "Ок, сделаю", True),
        ("Can someone update the roster by Monday?", "ok", False),
        ("Can someone update the roster by Monday?", "sure thing lena", True),
        ("Can someone update the roster by Monday?", "not sure", False),
        ("Can you believe the weather?", "Sure", False),
        ("Could you review the lease by Monday?", "Sorry, I can't, I'm away.", False),
        ("Could you review the lease by Monday?", "No, I don't have time this week", False),
        ("Кто-нибудь может забрать ключи?", "да, заберу", True),
        ("Who can collect the parcels?", "Yes, I'll pick them up tomorrow", True),
        ("Could you review the lease by Monday?", "I can't, but ask me later", True),
    ],
)
def test_a_reply_accepts_or_declines_the_request_before_it(say, todos, asked, reply, is_todo):
    say(asked, author="Lena", thread="club")
    say("Sure, will do", thread="another")
    say(reply, thread="club")
    assert [todo["text"] for todo in todos()] == [asked] * is_todo


def test_whatever_the_user_says_next_answers_a_question_in_a_chat(wakeline, todos):
    def said(text, author):
        chat = {
            "kind": Kind.MESSAGE,
            "pool": "messages",
            "thread": "chat",
            "data": {"direct": True},
        }
        return Observation(ref=text, text=text, author=author, **chat)

    wakeline.observe(said("Any update on the customs form?", "Lena"))
    assert len(todos()) == 1
    wakeline.observe(said("the port has had it since Monday", ME))
    assert todos() == []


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


def test_a_reply_gives_the_request_its_deadline_and_takes_it_along_when_forgotten(
    wakeline, say, todos
):
    asked = say("Could you proofread the brochure?", author="Lena", thread="club")
    reply = say("Sure, I'll do it tomorrow", thread="club")
    (todo,) = todos()
    assert (todo["text"], todo["why"]) == ("Could you proofread the brochure?", "due tomorrow")
    assert {evidence["id"] for evidence in todo["evidence"]} == {asked, reply}
    wakeline.call("forget", id=reply)
    assert [(each["due"], each["reason"]) for each in todos()] == [(None, "Lena asked you today")]


@pytest.mark.parametrize("rebuilt", [False, True])
def test_forgetting_a_yes_removes_the_todo_that_it_took_on(wakeline, say, todos, rebuilt):
    say("Can someone water the ferns?", author="Lena", thread="club")
    reply = say("yes, will do", thread="club")
    assert todos()
    if rebuilt:
        wakeline.memory.knowledge.rebuild()
        wakeline.settle()
    wakeline.call("forget", id=reply)
    assert todos(all=True) == []


def test_a_reply_that_says_done_withdraws_a_suggestion(wakeline, say, todos):
    say("Could you email the floor plan?", author="Lena", thread="club")
    say("Done, just sent it", thread="club")
    assert todos() == []
    (todo,) = todos(all=True)
    assert todo["withdrawn"] and "you replied" in todo["completion"]
    wakeline.call("confirm", id=todo["id"])
    assert [(each["withdrawn"], each["completion"]) for each in todos()] == [
        (False, todo["completion"])
    ]


def test_a_commit_promises_with_a_deadline_and_never_completes_its_own_promise(
    wakeline, say, todos
):
    promise = "I'll fix the retry loop properly tomorrow."
    say(f"Fix the retry loop\n\n{promise} I'll add the docs.", pool="commits")
    say("Tidy\n\nI'll pay the fee tomorrow.\n\nCo-Authored-By: Agent <a@b.c>", pool="commits")
    wakeline.settle()
    wakeline.memory.knowledge.rebuild()
    assert [(todo["text"], todo["completion"]) for todo in todos()] == [(promise, None)]


def test_a_commit_that_was_read_first_still_withdraws_it(wakeline, say, todos):
    subject = "Handle the empty glaze recipe"
    wakeline.observe(
        Observation(ref="c", kind=Kind.COMMIT, pool="commits", text=subject, author=ME)
    )
    wakeline.settle()
    say("I need to handle the empty glaze recipe.", at=clock.now() - timedelta(days=2))
    assert subject in todos(all=True)[0]["completion"]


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
    say("I need to fire off the slides to Ivan. I'll whizz the slides to Ivan.")
    say("I'll share the deck with Ivan. I need to renew the home insurance.")
    assert [todo["text"] for todo in todos()] == ["I need to renew the home insurance."]


def test_a_yes_in_a_group_chat_finds_the_request_that_it_is_meant_for(wakeline, todos):
    asked = "could someone book the hall for the workshop?"
    lines = [("lena", asked), ("omar", "is the projector back?"), (ME, "lena: i can take it")]
    wakeline.observe(
        *(
            Observation(
                ref=text,
                kind=Kind.MESSAGE,
                pool="messages",
                text=text,
                author=author,
                thread="hall",
                data={"direct": False, "to": ["lena"] * (author == ME)},
            )
            for author, text in lines
        )
    )
    assert [todo["text"] for todo in todos()] == [asked]


@pytest.mark.parametrize("log_first", [False, True])
def test_a_log_entry_withdraws_only_what_it_shows_done(wakeline, say, todos, log_first):
    def log():
        entry = "- Sent Ada the invoice\n- Read the lease\n- Оплатил страховку"
        wakeline.add(f"# {clock.now().date()}\n{entry}", ref="log.md", pool="notes")
        wakeline.settle()

    if log_first:
        log()
    left = ["I'll send the invoice to Boris.", "I need to sign the lease."]
    for text in (*left, "I'll send the invoice to Ada.", "Надо оплатить страховку."):
        say(text, at=clock.now() - timedelta(days=3))
    if not log_first:
        log()
    assert sorted(todo["text"] for todo in todos()) == sorted(left)


def test_a_vague_promise_is_told_with_what_it_answered_until_that_is_forgotten(
    wakeline, say, todos
):
    complaint = say("The export drops the last row again", author="Lena", thread="club")
    say("I'll open a bug about it", thread="club")
    assert "drops the last row" in todos()[0]["reason"]
    wakeline.call("forget", id=complaint)
    assert todos()[0]["reason"] == "You promised it today"
