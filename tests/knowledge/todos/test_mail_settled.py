"""What later mail shows done, and the courtesies of mail that ask for nothing."""

from dataclasses import replace
from email.utils import format_datetime

import pytest

from tests.knowledge.todos.sentences import message, tasks_in
from tests.knowledge.todos.test_mail import ASKED, mail, standing
from wakeline.core import clock
from wakeline.core.payloads import MessageData
from wakeline.core.records import MAIL, ME
from wakeline.extract.todos.reading import claims_in
from wakeline.language.commitments import opinion
from wakeline.sources.documents.mail.message import read_mail

PROMISED = "I will send you the harbour lease drafts tomorrow."
ORDERS = pytest.mark.parametrize("order", [1, -1], ids=["in order", "newest first"])


def observe(wakeline, mails):
    for each in mails:
        wakeline.observe(each)
        wakeline.settle()


def by_mail(text, author, to=None):
    data = MessageData(service=MAIL, to=to or ["Rita" if author == ME else ME], direct=not to)
    return replace(message(text, author), title="Harbour", data=data)


def test_a_quotation_from_a_zone_further_east_comes_before_its_answer(wakeline, todos):
    now = clock.now().replace(hour=0, minute=30)

    def quoted(writer, reader, minute):
        return (
            f"-----Original Message-----\nFrom: {writer}\nSent: {now:%d %B %Y} 02:{minute}\n"
            f"To: {reader}\nSubject: RE: Freight\n\n"
        )

    ann, rita = "Ann Weber <ann@example.com>", "Rita Okafor <rita@example.com>"
    more = "Can you please send me the customs form as well?"
    content = (
        f"From: {rita}\nTo: {ann}\nDate: {format_datetime(now)}\nSubject: RE: Freight\n"
        f"Message-ID: <3@example.com>\n\n{more}\n\n"
        f"{quoted(ann, rita, 20)}They come to 410 in all.\n\n{quoted(rita, ann, 10)}{ASKED}\n"
    )
    observe(wakeline, read_mail(content.encode(), "freight.eml", ["ann@example.com"]))
    assert standing(todos) == {ASKED: "withdrawn", more: "own"}


@ORDERS
@pytest.mark.parametrize(
    ("subject", "to", "text", "expected"),
    [
        ("New lease drafts", "Rita Okafor", "Here they are.", "withdrawn"),
        ("New lease drafts", "rita.okafor@quay.example", "Here they are.", "withdrawn"),
        ("New lease drafts", "Kai Okafor", "Here they are.", "own"),
        ("Tide tables", "Rita Okafor", "Here they are.", "own"),
        ("New lease drafts", "Rita Okafor", "Which ones do you mean?", "own"),
    ],
)
def test_a_new_mail_to_the_same_person_on_the_same_matter_keeps_a_promise(
    wakeline, todos, order, subject, to, text, expected
):
    mails = [mail(PROMISED, ME, "Our call", 3), mail(text, ME, subject, 1, to=to)]
    observe(wakeline, mails[::order])
    assert standing(todos)[PROMISED] == expected


def test_an_answer_under_a_new_subject_ends_the_wait_until_it_is_forgotten(wakeline, todos):
    _, answer = wakeline.observe(
        mail(ASKED, ME, "March", 3), mail("It is 410 in all.", "Rita Okafor", "Freight charges", 1)
    )
    assert standing(todos) == {ASKED: "withdrawn"}
    wakeline.call("forget", id=answer)
    assert standing(todos) == {ASKED: "waiting"}


@ORDERS
def test_a_reply_with_a_file_and_no_words_is_an_answer(wakeline, todos, order):
    bare = mail("Re: Freight", "Rita Okafor", "Re: Freight", 1, attachments=["charges.xlsx"])
    observe(wakeline, [mail(ASKED, ME, "Freight", 2), bare][::order])
    assert standing(todos) == {ASKED: "withdrawn"}


@ORDERS
def test_a_request_that_is_handed_on_is_waited_for(wakeline, todos, order):
    handed = "Could you please handle this one?"
    asked = mail(ASKED, "Rita Okafor", "Freight", 2)
    observe(wakeline, [asked, mail(handed, ME, "Re: Freight", 1, to="Kai Lund")][::order])
    assert standing(todos) == {ASKED: "withdrawn", handed: "waiting"}


@pytest.mark.parametrize(
    ("author", "idle", "task"),
    [
        ("Rita", "Please let me know if you need a copy.", "Please let me know if you can sign."),
        ("Rita", "If you want the map, please call me.", "If you have the map, please send it."),
        (ME, "We must send the form by Friday.", "I must send the form by Friday."),
        (ME, "I'll talk to you tomorrow.", "I'll talk to you about the lease tomorrow."),
    ],
)
def test_a_formula_is_no_task_though_its_like_is(author, idle, task):
    assert not tasks_in(by_mail(idle, author))
    assert tasks_in(by_mail(task, author))


def test_the_same_question_is_talk_in_one_mail_and_a_request_in_another(monkeypatch):
    monkeypatch.setattr(opinion, "chance", lambda act, sentence, verdicts: 0.7 * ("?" in sentence))
    talk = "What a storm! We won 3 to 1. See www.example.com for more. so what about the quay?"
    assert not tasks_in(by_mail(talk, "Rita"))
    assert tasks_in(by_mail("The lease is attached. What about the quay? Thanks.", "Rita"))


def test_a_short_form_of_the_users_name_calls_nobody_else():
    asked = by_mail(f"Bob, {ASKED.lower()}", "Rita", to=[ME, "k.lund@example.com"])
    assert list(claims_in(asked, lambda name: name.lower() == "robert"))
    assert not list(claims_in(asked, lambda name: name.lower() == "ann"))


@ORDERS
def test_asking_back_through_a_list_hands_nothing_on(wakeline, todos, order):
    asked = mail(ASKED, "Rita Okafor", "Freight", 2)
    back = mail("Which charges do you mean?", ME, "Re: Freight", 1, to="freight", bulk=True)
    observe(wakeline, [asked, back][::order])
    assert standing(todos)[ASKED] == "own"


@ORDERS
@pytest.mark.parametrize("name", ["Рита Ёлкина", "Rita Müller", "Rita Öztürk"])
def test_a_name_in_any_letters_finds_the_earlier_mail(wakeline, todos, order, name):
    kept = mail("Here they are.", ME, "New lease drafts", 1, to=name)
    observe(wakeline, [mail(PROMISED, ME, "Our call", 3, to=name), kept][::order])
    assert standing(todos) == {PROMISED: "withdrawn"}
