import random
import time
from datetime import UTC, datetime

import pytest

from wakeline.language.mail.addresses import Person, natural_name, people_in, topic_of
from wakeline.language.mail.endings import ending_of
from wakeline.language.mail.history import voices_in
from wakeline.language.mail.times import time_in

QUOTED_AT = datetime(2025, 4, 10, tzinfo=UTC)
UNMARKED = [
    "-----Original Message-----\nFrom: \tVale, Rita  \nSent:\tTuesday, April 08, 2025 2:05 PM\n"
    "To:\tLee, Ann; Bo\nSubject:\tFloor",
    "____________________\nFrom: Rita Vale <rita@example.com>\nSent: 08 April 2025 14:05\n"
    "To: Ann Lee <ann@example.com>;\nBo <bo@example.com>\nSubject: Floor",
    "*From:* Rita Vale [mailto:rita@example.com]\n*Sent:* Tue 4/8/2025 2:05 PM\n*Subject:* Floor",
    "---------- Forwarded message ---------\nОт: Rita Vale <rita@example.com>\n"
    "Date: вт, 8 апр. 2025 г. в 14:05\nSubject: Пол\nTo: <ann@example.com>",
    "-------- Перенаправленное сообщение --------\nТема: \tПол\n"
    "Дата: \tTue, 8 Apr 2025 17:05:30 +0300\nОт: \tRita Vale <rita@example.com>",
    "------- Forwarded by Ann Lee/HOU/ACME on 04/09/2025 10:36 \nAM -------\n\n\n"
    "Rita Vale@ACME\n04/08/2025 02:05 PM\nTo: Ann Lee/HOU/ACME@ACME, Bo \nLi/HOU/ACME@ACME\n"
    "cc:  \n\nSubject: Floor",
    '"Rita Vale" <rita@example.com> on 04/08/2025 02:05:41 PM\nPlease respond to rita@example.com\n'
    "To: ann@example.com\ncc:\nSubject: Floor",
    "\tFrom:  Rita Vale              04/08/2025 02:05 PM\n\t\n\nTo: Ann Lee\ncc:  \nSubject: Floor",
    "Rita Vale 04/08/25 02:05 PM \t To: Ann Lee/ACME@ACME  cc:   Subject: Floor",
    "     Rita Vale\n     <rita@exam        To:     Ann Lee\n     ple.com>          cc:\n"
    "                       Subject:  Floor\n     04/08/25\n     02:05 PM",
    "От: Rita Vale\nОтправлено: вторник, 8 апреля 2025 г. 14:05\nКому: Ann",
    "Van: Rita Vale <rita@example.com>\nVerzonden: 8 april 2025 14:05\nAan: Ann\nOnderwerp: Vloer",
    '>>> "Rita Vale" <rita@example.com> 04/08/25 02:05PM >>>',
    "On Tuesday, April 8, 2025, 2:05 PM, Rita Vale <rita@example.com> wrote:",
]
MARKED = [
    "On Tue, Apr 8, 2025 at 2:05\u202fPM Rita Vale <\nrita@example.com> wrote:",
    "On 08/04/2025 14:05, Rita Vale wrote:",
    "вт, 8 апр. 2025 г. в 14:05, Rita Vale <rita@example.com>:",
    '08.04.2025, 14:05, "Rita Vale" <rita@example.com>:',
    "Вторник, 8 апреля 2025, 17:05 +03:00 от Rita Vale <rita@example.com>:",
    "Rita Vale писал(а) 2025-04-08 14:05:",
    "Am 08.04.25 um 14:05 schrieb Rita Vale:",
    "2025/4/8 14:05 Rita Vale <rita@example.com>",
    "> Begin forwarded message:\n>\n> From: Rita Vale <rita@example.com>\n> Subject: Floor\n"
    "> Date: 8 April 2025 at 15:05:08 GMT+1\n>",
]


@pytest.mark.parametrize(
    "history",
    [*(f"{it}\n\nOak, please." for it in UNMARKED), *(f"{it}\n> Oak, please." for it in MARKED)],
)
def test_each_program_names_the_writer_and_the_time(history):
    own, *others = voices_in(f"See below.\n\n{history}", is_reply=False)
    [quoted] = [each for each in others if each.text]
    assert (own.text, quoted.text) == ("See below.", "Oak, please.")
    assert quoted.heading.sender.name == "Rita Vale"
    assert time_in(quoted.heading.date, QUOTED_AT) == datetime(2025, 4, 8, 14, 5, tzinfo=UTC)


def test_inline_answers_are_the_writers_at_each_level():
    body = "Rita wrote:\n> Bo wrote:\n>> Oak or ash?\n> Oak.\nGood.\n\n> By Friday?\n\nBy Monday."
    said = [
        (it.heading and it.heading.sender.name, it.text) for it in voices_in(body, is_reply=True)
    ]
    assert said == [
        (None, "Good.\n\nBy Monday."),
        ("Rita", "Oak.\n\nBy Friday?"),
        ("Bo", "Oak or ash?"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "Your trip:\nFrom: London\nTo: Paris\nDate: 8 April 2025\n\nHave fun.",
        "Run this:\n> make all\nand tell me.",
        "Here is what I wrote:\nA poem.",
        "We met on 04/08/2025 02:05 PM\nTo: be continued",
        "On 8 April 2025 send these to bo@example.com please:\nthe keys",
    ],
)
def test_what_only_looks_like_history_stays(body):
    assert [it.text for it in voices_in(body, is_reply=False)] == [body]


@pytest.mark.parametrize(
    ("prose", "rest"),
    [
        ("Oak.\n\nThanks,", "Rita Vale\nSite Manager\n(713) 555-0101"),
        ("Дуб.", "--\nС уважением, Рита"),
        ("Oak.", "Sent from my iPhone"),
        ("Oak.", "****\nThis e-mail is confidential. If you have it in error, please delete it."),
        ("Дуб.", "Данное сообщение конфиденциально. Если вы получили его по ошибке, удалите его."),
        ("Oak.", "-------------- next part --------------\nAn HTML attachment was scrubbed..."),
        ("Rita here.\nPlease call me at home on 713-555-0101.", ""),
        ("Rita\n555-0101\nP.S. Bring the keys", ""),
        ("This message is about the confidential bid.", ""),
    ],
)
def test_prose_ends_before_a_signature_or_small_print(prose, rest):
    ending = ending_of(f"{prose}\n{rest}", Person("Rita Vale"))
    assert (ending.prose, ending.signature + ending.small_print) == (prose, rest)


def test_names_and_topics_have_one_spelling():
    written = ["Vale, Rita B.", "van der Berg, Jan", "Acme, Inc.", "Rita Vale, Sales", "'Bo'"]
    natural = ["Rita B. Vale", "Jan van der Berg", "Acme, Inc.", "Rita Vale, Sales", "Bo"]
    assert list(map(natural_name, written)) == natural
    assert set(map(natural_name, ["VALE, RITA B", "Rita B Vale", "Rita.B.Vale"])) == {natural[0]}
    assert people_in("Vale, Rita; 'bo@example.com'") == [("Rita Vale", ""), ("", "bo@example.com")]
    assert topic_of("RE: [site] Fwd: Floor plan") == topic_of("[site] Floor  plan") == "floor plan"


def test_any_mixture_is_taken_apart_quickly_and_keeps_its_prose():
    pieces = [line for each in (*UNMARKED, *MARKED) for line in each.split("\n")] + ["", ">", "-- "]
    chance, started = random.Random(1), time.process_time()
    for _ in range(300):
        lines = ["> " * chance.choice([0, 0, 1, 2]) + it for it in chance.choices(pieces, k=12)]
        voices = voices_in("\n".join(["First.", "", *lines]), is_reply=True)
        assert voices[0].text.startswith("First.")
    for unit in (
        " ",
        "a",
        "1",
        "<",
        ">",
        "-",
        "To: a\n",
        "From: a\n",
        "\n",
        "> a\nb\n",
        "a@",
        "To: ",
    ):
        for voice in voices_in(unit * 5000, is_reply=True):
            ending_of(voice.text, Person("a"))
    assert time.process_time() - started < 5
