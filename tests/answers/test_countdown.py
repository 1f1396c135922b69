"""How long it is until something, with and without the models that read."""

from datetime import date

import pytest

from tests.answers.world import DAY, HOUR, TODAY, event
from tests.support import InProcess
from wakeline.core.home.paths import Home

pytestmark = pytest.mark.slow

ROOF, KITCHEN, DENTIST = (TODAY + days * DAY for days in (7, 11, 40))
MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"


@pytest.fixture(scope="module", params=[False, True], ids=["unaided", "reader"])
def ask(request, tmp_path_factory):
    client = InProcess(Home(tmp_path_factory.mktemp("countdown")))
    client.memory.settings.update({"reader": request.param})
    notes = {
        "roof": f"The roof repair starts on {ROOF.day} {ROOF:%B}.",
        "kitchen": f"Ремонт кухни начнётся {KITCHEN.day} {MONTHS.split()[KITCHEN.month - 1]}.",
        "fence": "The fence painting starts on 3 March 2026.",
    }
    for path, text in notes.items():
        client.call("note write", path=path, text=text)
    for days, told in (
        (5, f"The product launch is on {ROOF.day} {ROOF:%B %Y}."),
        (3, f"The product launch moved to {DENTIST.day} {DENTIST:%B %Y}."),
    ):
        client.add(told, pool="notes", at=TODAY - days * DAY)
    client.observe(event("Dentist", DENTIST + 9 * HOUR))
    client.settle()
    yield lambda question: client.call("ask", question=question)
    client.close()


@pytest.mark.parametrize(
    ("question", "day"),
    [
        ("How many days until the roof repair starts?", ROOF),
        ("How many days until the product launch?", DENTIST),
        ("How long until the roof repair?", ROOF),
        ("How many days are left before the dentist?", DENTIST),
        (f"How many days till {DENTIST:%Y-%m-%d}?", DENTIST),
        ("Сколько дней осталось до ремонта кухни?", KITCHEN),
        ("Через сколько дней начнётся ремонт кухни?", KITCHEN),
        ("In how many days does the roof repair start?", ROOF),
    ],
)
def test_the_days_are_counted_from_today(ask, question, day):
    before, answer, after = date.today(), ask(question), date.today()
    counts = (f"{(day.date() - today).days} " for today in (before, after))
    assert answer["answer"].startswith(tuple(counts)), answer["answer"]


@pytest.mark.parametrize(
    "question",
    [
        "How many days until the fence painting starts?",
        "How many days until the wedding?",
        "How many days is the roof repair?",
        "Сколько дней ремонт кухни?",
    ],
)
def test_the_day_of_a_month_is_no_count(ask, question):
    assert not ask(question)["sufficient"]
