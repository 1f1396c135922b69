"""Counts over days that come round every week."""

import pytest

from tests.answers.test_computing import ANNA, day, mail
from tests.answers.world import DAY, TODAY, commit, focus, project
from wakeline.core.errors import InvalidInput
from wakeline.language.dates import find_weekdays

MONDAYS, WEDNESDAYS, SATURDAYS, SUNDAYS = (1, 8, 36), (3,), (6, 41), (7, 14)


@pytest.fixture(scope="module")
def memory(blank):
    numbers = (*MONDAYS, *WEDNESDAYS, *SATURDAYS, *SUNDAYS)
    blank.observe(
        *project("kiln", "Times firings.", "Python", {}),
        *(mail("me", [ANNA], f"Order {it}", it) for it in numbers),
        *(commit(f"Mend cone {it}", day(it), "kiln", {"a.py": 1}) for it in numbers),
        *(focus("Slack", TODAY - it * DAY, 30) for it in range(1, 15)),
    )
    for number in (6, 8):
        blank.add("Watered the ferns", title=f"Day {number}", pool="notes", at=day(number))
    blank.settle()
    return blank


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("How many emails did I send on weekends?", "4 emails of yours on weekends."),
        ("How many emails did I send on Mondays?", "3 emails"),
        ("How many emails did I send on weekdays?", "4 emails"),
        ("How many emails did I send on Mondays and Sundays in March 2021?", "4 emails"),
        ("How many emails did I send on a Saturday?", "2 emails"),
        ("How many commits on Sundays in kiln?", "2 commits in “kiln” on Sundays."),
        ("How many commits did I make on weekends in 2021?", "4 commits"),
        ("How many commits did I make on Fridays?", "Not enough evidence"),
        ("When did I last email Anna on a Sunday?", "14 March 2021"),
        ("When did I last water the ferns on a Saturday?", "6 March 2021"),
        ("Сколько писем я отправил по выходным?", "4 письма"),
        ("Сколько писем я отправил по понедельникам и средам?", "4 письма"),
        ("Сколько коммитов в kiln по будням?", "4 коммита"),
        ("Сколько коммитов в kiln по воскресеньям?", "2 коммита"),
    ],
)
def test_every_such_day_counts(memory, question, opening):
    answer = memory.call("ask", question=question)
    assert answer["answer"].startswith(opening), answer["receipt"]["params"]


@pytest.mark.parametrize(
    "question",
    ["How long was I in Slack on weekends?", "Сколько времени я провёл в Slack по выходным?"],
)
def test_one_weekend_does_not_stand_for_all(memory, question):
    assert not memory.call("ask", question=question)["sufficient"]


@pytest.mark.parametrize(
    "words", ["on Monday", "over the weekend", "в выходные", "in two Sundays", "about Mondays"]
)
def test_other_days_do_not_recur(words):
    assert not find_weekdays(words)


def test_days_that_are_none_are_refused(memory):
    with pytest.raises(InvalidInput, match="days of the week"):
        memory.call("workflow run", id="tally", params={"what": "mail", "days": "soon"})
