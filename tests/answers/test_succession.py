"""A value that has changed, with and without the models that read."""

from datetime import date

import pytest

from tests.answers.world import DAY
from tests.support import InProcess
from wakeline.core.home.paths import Home

pytestmark = pytest.mark.slow

END = date(2026, 3, 20)  # fixed, since the models read the files' names too
SAID = [
    (6, "The boiler quote is 4200 euros."),
    (4, "The boiler quote went up to 4800 euros."),
    (9, "The storage rent is 110 euros."),
    (7, "The storage rent went up to 120 euros."),
    (5, "The storage rent went up to 130 euros."),
    (12, "Цена парковки составляет 5000 рублей."),
    (10, "Цена парковки выросла до 6000 рублей."),
]


@pytest.fixture(scope="module", params=[False, True], ids=["unaided", "reader"])
def ask(request, tmp_path_factory):
    client = InProcess(Home(tmp_path_factory.mktemp("succession")))
    client.memory.settings.update({"reader": request.param})
    journal = tmp_path_factory.mktemp("journal")
    for days, text in SAID:
        (journal / f"{END - days * DAY}.md").write_text(text, encoding="utf-8")
    client.call("source add", kind="folder", location=str(journal))
    for pay in (87000, 90000):
        client.call("note write", path="pay", text=f"My pay is {pay} euros.")
        client.settle()
    yield lambda question, **inputs: client.call("ask", question=question, **inputs)
    client.close()


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the boiler quote?", "4800"),
        ("What was the boiler quote?", "4800"),
        ("Is the boiler quote 4200 euros?", "4800"),
        ("How much is the storage rent?", "130"),
        ("What is my pay?", "90000"),
        ("Какая цена парковки?", "6000"),
        ("What was the boiler quote originally?", "4200"),
        ("What was the previous boiler quote?", "4200"),
        ("What was the storage rent originally?", "110"),
        ("What was my pay originally?", "87000"),
        ("Какая цена парковки была изначально?", "5000"),
        (f"What was the boiler quote on {END - 6 * DAY}?", "4200"),
    ],
)
def test_the_value_that_is_meant_leads(ask, question, value):
    answer = ask(question)
    lines = answer["answer"].splitlines()
    assert answer["sufficient"], lines
    assert value in lines[lines[0].endswith(":")], lines


def test_the_earlier_value_stands_beside_it(ask):
    assert "Earlier: “The boiler quote is 4200" in ask("What is the boiler quote?")["answer"]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Какая была прежняя цена парковки?", "5000"),
        ("Какая цена парковки была раньше?", "5000"),
        ("What was my pay before?", "87000"),
        ("What was the previous storage rent?", "120"),
    ],
)
def test_no_other_value_passes_for_the_previous(ask, question, value):
    answer = ask(question)
    assert not answer["sufficient"] or value in answer["answer"].splitlines()[0]


def test_an_agent_is_not_told_what_a_note_no_longer_says(ask):
    assert "90000" in ask("What is my pay?", as_agent="bot")["answer"]
    assert "87000" not in str(ask("What was my pay originally?", as_agent="bot"))
