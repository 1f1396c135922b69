"""Todos in mail: who asked, what was answered, and what the user waits for."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.knowledge.todos.sentences import message, tasks_in
from wakeline.core import clock
from wakeline.core.payloads import MessageData
from wakeline.core.records import MAIL, ME, Kind, Observation
from wakeline.language.commitments import opinion
from wakeline.language.commitments.replies import Reply, reply_in_mail

ASKED = "Could you please recalculate the freight charges?"


def mail(text, author, subject, hours_ago, to=None, **details):
    to = to or ("Rita Okafor" if author == ME else ME)
    return Observation(
        ref=f"{subject} {hours_ago}",
        kind=Kind.MESSAGE,
        pool="messages",
        title=subject,
        text=text,
        author=author,
        at=clock.now() - timedelta(hours=hours_ago),
        thread=f"mail:{subject.removeprefix('Re: ')}",
        data=MessageData(service=MAIL, to=[to], direct=True, **details),
    )


def standing(todos):
    return {
        todo["text"]: "withdrawn" if todo["withdrawn"] else "waiting" if todo["waiting"] else "own"
        for todo in todos(all=True)
    }


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "newest first"])
def test_what_came_after_decides_whatever_is_stored_first(wakeline, todos, order):
    thread = [
        mail(ASKED, "Rita Okafor", "Freight", 9),
        mail("Rita,\nThey come to 410 in all.\nAnn", ME, "Re: Freight", 8),
        mail("Please countersign the lease.", "Rita Okafor", "Lease", 7),
        mail("Which lease do you mean?", ME, "Re: Lease", 6),
        mail("Please send me the customs form.", ME, "Customs", 5),
        mail("Here it is, with the stamp.", "Rita Okafor", "Re: Customs", 4),
        mail("Can you book the van for us?", ME, "Van", 3),
        mail("Can you send me the tide table?", ME, "Tides", 2.6),
        mail("For which month?", "Rita Okafor", "Re: Tides", 2.5),
        mail("I am away until Monday.", "Rita Okafor", "Re: Van", 2, automated=True),
    ]
    for each in thread[::order]:
        wakeline.observe(each)
        wakeline.settle()
    expected = {
        ASKED: "withdrawn",
        "Please countersign the lease.": "own",
        "Please send me the customs form.": "withdrawn",
        "Can you book the van for us?": "waiting",
        "Can you send me the tide table?": "withdrawn",
    }
    assert expected.items() <= standing(todos).items()
    assert [todo["text"] for todo in todos()] == ["Please countersign the lease."]
    wakeline.memory.knowledge.rebuild()
    assert expected.items() <= standing(todos).items()


def test_a_request_carries_its_subject_and_is_another_under_another(wakeline, todos):
    for hours, subject in enumerate(("Re: Harbour lease", "Quay survey")):
        wakeline.observe(mail("Please review the attached.", "Rita Okafor", subject, hours))
    wakeline.observe(mail("Please submit your timesheets.", "Payroll", "Pay", 3, to="All Staff"))
    reasons = sorted(todo["reason"] for todo in todos())
    assert len(reasons) == 2 and all(each.startswith("Rita Okafor asked you") for each in reasons)
    assert "Harbour lease" in "".join(reasons) and "Re:" not in "".join(reasons)


def test_a_promise_to_get_to_it_is_the_requests_deadline(wakeline, todos):
    wakeline.observe(mail(ASKED, "Rita Okafor", "Freight", 0.002))
    wakeline.observe(mail("Rita,\nI will recalculate them tomorrow.", ME, "Re: Freight", 0.001))
    assert [(todo["text"], todo["why"]) for todo in todos()] == [(ASKED, "due tomorrow")]


def test_forgetting_the_answer_brings_the_request_back(wakeline, todos):
    _, answer = wakeline.observe(
        mail(ASKED, "Rita Okafor", "Freight", 2), mail("It is 410 in all.", ME, "Re: Freight", 1)
    )
    assert todos() == []
    wakeline.call("forget", id=answer)
    assert [todo["text"] for todo in todos()] == [ASKED]


def test_what_the_user_waits_for_is_a_list_of_its_own(wakeline, todos):
    wakeline.observe(mail(ASKED, ME, "Freight", 2))
    assert todos() == []
    (todo,) = todos(waiting=True)
    assert (todo["text"], todo["assignee"]) == (ASKED, "Rita Okafor")
    assert ASKED in wakeline.call("ask", question="What am I still waiting for?")["answer"]
    assert ASKED not in wakeline.call("ask", question="What are my todos?")["answer"]


def test_a_robots_instructions_are_no_todos(wakeline, todos):
    text = (
        "Thank you for using the self service portal. Your passcode has been reset. Please follow"
        " these steps to sign in. Go to https://portal.example.com and enter your user name."
        " You will then be asked to choose a new passcode."
    )
    wakeline.observe(mail(text, "accounts@example.com", "Your passcode", 1))
    assert todos(all=True) == []


def test_a_strangers_request_counts_once_the_user_writes_to_them(wakeline, todos, monkeypatch):
    def wary(act, sentence, verdicts):
        return 0.9 * ("FOUND" in verdicts and "STRANGER" not in verdicts)

    monkeypatch.setattr(opinion, "chance", wary)
    addresses = {"rita@quay.example": "Rita Okafor", "ann@example.com": ME}
    sent = {"sender": "rita@quay.example", "addresses": addresses}
    wakeline.observe(mail(ASKED, "Rita Okafor", "Freight", 2, **sent))
    assert todos() == []
    wakeline.observe(mail("It was good to meet.", ME, "The fair", 1, addresses=addresses))
    assert [todo["text"] for todo in todos()] == [ASKED]


def test_a_suggestion_lapses_once_the_mail_has_moved_on(wakeline, todos):
    kept = "Please countersign the lease."
    wakeline.observe(
        mail(ASKED, "Rita Okafor", "Freight", 24 * 20), mail(kept, "Rita Okafor", "Lease", 24 * 21)
    )
    assert len(todos()) == 2
    wakeline.call("confirm", id=next(each["id"] for each in todos() if each["text"] == kept))
    promised = "I will send the customs form."
    wakeline.observe(mail(promised, ME, "Customs", 24 * 20))
    wakeline.observe(*(mail(f"Tide table {n}", "Port", f"Tides {n}", n) for n in range(20)))
    assert [todo["text"] for todo in todos()] == [kept, promised]
    assert [todo["text"] for todo in todos(all=True)] == [kept, promised, ASKED]


@pytest.mark.parametrize("call", ["Kai - can", "Kai can", "Lund, can", "Bob, can"])
def test_a_request_that_calls_another_reader_is_theirs(call):
    data = MessageData(service=MAIL, to=[ME, "kai.lund@example.com"], direct=False)
    asked = "you please send me the customs form by Friday?"
    assert tasks_in(replace(message(f"Can {asked}", "Rita"), data=data))
    assert not tasks_in(replace(message(f"{call} {asked}", "Rita"), data=data))


@pytest.mark.parametrize("opening", ["Ola:\n", "Ola:\n\n", "Ola: "])
@pytest.mark.parametrize(
    ("author", "text"), [("Rita", ASKED), (ME, "I will send the customs form tomorrow.")]
)
def test_a_salutation_with_a_colon_names_no_speaker(opening, author, text):
    data = MessageData(service=MAIL, to=["Ola Brandt" if author == ME else ME], direct=True)
    assert tasks_in(replace(message(opening + text, author), data=data))


@pytest.mark.parametrize(
    "text",
    [
        "Do you have the April invoice?",
        "Attached for your review is the draft lease.",
        "Any update on the customs form?",
    ],
)
def test_a_question_or_an_indirect_request_needs_the_user(text):
    data = MessageData(service=MAIL, to=[ME], direct=True)
    assert tasks_in(replace(message(text, "Rita"), title="Harbour", data=data))


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("Rita,\nI am checking with the port. I will get back to you next week.\nAnn", Reply.LATER),
        ("Thanks. Which van do you mean?", None),
        ("Here is the form. I still need the stamp, but the figures are final.", Reply.DONE),
        ("Пока не знаю, какая выйдет сумма.", None),
        ("Выходит 410 за всё.", Reply.DONE),
    ],
)
def test_a_reply_that_delays_settles_nothing(text, reply):
    assert reply_in_mail(text, clock.now()) is reply


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "newest first"])
def test_on_a_list_a_reply_is_meant_for_whomever_it_answers(wakeline, todos, order):
    def post(text, author, number, answered=None):
        ids = {"message_id": f"m{number}", "references": [answered] if answered else []}
        posted = mail(text, author, "Re: Pump", 9 - number, to="pumps", bulk=True, **ids)
        return replace(posted, data=posted.data | MessageData(direct=False))

    logs, photo = "Can you send me the pressure logs?", "Could you post a photo of the valve?"
    thread = [
        post("My pump stalls at dawn.", ME, 1),
        post(logs, "Rita Okafor", 2, "m1"),
        post("Can you check the firmware version?", "Kai Lund", 3, "m2"),
    ]
    for each in thread[::order]:
        wakeline.observe(each)
        wakeline.settle()
    assert standing(todos) == {logs: "own"}
    wakeline.observe(post(f"The logs are attached. {photo}", ME, 4, "m2"))
    assert standing(todos) == {logs: "withdrawn", photo: "waiting"}
    assert todos(waiting=True)[0]["assignee"] == "Rita Okafor"


def test_a_subject_alone_may_ask_but_not_one_that_was_passed_on(wakeline, todos):
    subjects = ["Can you sign the lease today?", "FW: Can you send the tide table?"]
    wakeline.observe(*(mail(each, "Rita Okafor", each, 1) for each in subjects))
    assert standing(todos) == {subjects[0]: "own"}
