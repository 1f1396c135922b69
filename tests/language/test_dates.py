import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wakeline.language.dates import find_deadline, find_exact_window, find_window
from wakeline.language.dates.vocabulary import CUES, WORDS

BERLIN = ZoneInfo("Europe/Berlin")
TUESDAY = datetime(2026, 3, 10, 11, tzinfo=BERLIN)


def table(rows):
    return [tuple(cell.strip() for cell in row.split("|")) for row in rows.strip().splitlines()]


DEADLINES = """
by Friday | 2026-03-13 23:59
on Tuesday | 2026-03-17 23:59
next Friday | 2026-03-20 23:59
this coming Monday | 2026-03-16 23:59
the Friday after next | 2026-03-27 23:59
Thursday next week at 9:30 | 2026-03-19 09:30
the day after tomorrow | 2026-03-12 23:59
the next day | 2026-03-11 23:59
5pm tomorrow | 2026-03-11 17:00
tomorrow at 5 | 2026-03-11 17:00
tomorrow, 13/04/26 | 2026-04-13 23:59
tonight at 9 | 2026-03-10 21:00
the 15th day of next month | 2026-04-15 23:59
after 3 days | 2026-03-13 23:59
in 2wks | 2026-03-24 23:59
let's meet Sat | 2026-03-14 23:59
on 4-22 | 2026-04-22 23:59
двадцатого числа | 2026-03-20 23:59
в след. пятницу | 2026-03-20 23:59
спустя неделю | 2026-03-17 23:59
1 мая 27 года | 2027-05-01 23:59
by noon | 2026-03-10 12:00
by 9am | 2026-03-11 09:00
by EOD | 2026-03-10 23:59
by EOD Thursday | 2026-03-12 23:59
by EOW | 2026-03-13 23:59
next week | 2026-03-20 23:59
early next week | 2026-03-16 23:59
over the weekend | 2026-03-15 23:59
by the end of the month | 2026-03-31 23:59
by the end of Q2 | 2026-06-30 23:59
mid-April | 2026-04-15 23:59
in 2 hours | 2026-03-10 13:00
in half an hour | 2026-03-10 11:30
in a couple of days | 2026-03-12 23:59
within 5 business days | 2026-03-17 23:59
in two more weeks | 2026-03-24 23:59
a week from Friday | 2026-03-20 23:59
two days before Christmas | 2026-12-23 23:59
two Sundays from now | 2026-03-22 23:59
on Easter | 2026-04-05 23:59
on the 4th | 2026-04-04 23:59
Friday the 13th | 2026-03-13 23:59
the 20th of next month | 2026-04-20 23:59
the first Friday of July | 2026-07-03 23:59
the last Monday of next month | 2026-04-27 23:59
the last day of April | 2026-04-30 23:59
May twenty ninth | 2026-05-29 23:59
May 29 next year | 2027-05-29 23:59
June 2nd, two thousand and thirty | 2030-06-02 23:59
Sept. 23, 2027 | 2027-09-23 23:59
23 Sep '27 | 2027-09-23 23:59
23Sep2027 | 2027-09-23 23:59
2027-Sep-23 | 2027-09-23 23:59
2027 09 23 | 2027-09-23 23:59
23 / 09 / 2027 | 2027-09-23 23:59
Feb 29 | 2028-02-29 23:59
by 4/22 | 2026-04-22 23:59
22/04/2026 | 2026-04-22 23:59
due: 2026-01-05 | 2026-01-05 23:59
📅 2026-04-01 | 2026-04-01 23:59
2026-04-01T14:00 | 2026-04-01 14:00
send Monday's notes by Friday | 2026-03-13 23:59
renew it before May | 2026-05-01 23:59
до пятницы | 2026-03-13 23:59
к среде | 2026-03-11 23:59
в среду обсудим решения | 2026-03-11 23:59
послезавтра в 7 вечера | 2026-03-12 19:00
завтра в 3 часа дня | 2026-03-11 15:00
в пятницу в 9 часов | 2026-03-13 09:00
в четверг на следующей неделе | 2026-03-19 23:59
на следующей неделе в четверг | 2026-03-19 23:59
до конца месяца | 2026-03-31 23:59
через полгода | 2026-09-10 23:59
через полторы недели | 2026-03-20 23:59
через сутки | 2026-03-11 23:59
в течение двух недель | 2026-03-24 23:59
через неделю в пятницу | 2026-03-20 23:59
15 числа | 2026-03-15 23:59
к 25-му марта | 2026-03-25 23:59
двадцать первого апреля 2027 г. | 2027-04-21 23:59
сдать до 05.04 | 2026-04-05 23:59
сдать 05/04/2026 | 2026-04-05 23:59
by year-end | 2026-12-31 23:59
a week on Friday | 2026-03-20 23:59
twice a week on Friday | 2026-03-13 23:59
in the next couple of hours | 2026-03-10 13:00
before the weekend | 2026-03-13 23:59
within the hour | 2026-03-10 12:00
after lunch | 2026-03-10 23:59
in the morning | 2026-03-11 23:59
by wendesday | 2026-03-11 23:59
not on Thursday but on Friday | 2026-03-13 23:59
send Monday's minutes on Thursday | 2026-03-12 23:59
book the June 5 flight tomorrow | 2026-03-11 23:59
a call for Friday or Monday | 2026-03-13 23:59
билеты на 5 июня куплю завтра | 2026-03-11 23:59
в трёхдневный срок | 2026-03-13 23:59
в пятидневный срок | 2026-03-15 23:59
отчёт за февраль до 20 марта | 2026-03-20 23:59
have it ready for October | 2026-10-31 23:59
"""

WINDOWS = """
on 2025-07-25/26 | 2025-07-25 | 2025-07-27
2025-07-25..2025-08-02 | 2025-07-25 | 2025-08-03
on 25-28 July | 2025-07-25 | 2025-07-29
July 25/26, 2024 | 2024-07-25 | 2024-07-27
25 и 26 июля | 2025-07-25 | 2025-07-27
July 25 - July 28 | 2025-07-25 | 2025-07-29
Tuesday | 2026-03-03 | 2026-03-04
last Friday | 2026-03-06 | 2026-03-07
yesterday | 2026-03-09 | 2026-03-10
the day before yesterday | 2026-03-08 | 2026-03-09
last week | 2026-03-02 | 2026-03-09
in last week | 2026-03-02 | 2026-03-09
this month | 2026-03-01 | 2026-04-01
in June | 2025-06-01 | 2025-07-01
last March | 2025-03-01 | 2025-04-01
in March 2024 | 2024-03-01 | 2024-04-01
on 8 May, 2023 | 2023-05-08 | 2023-05-09
in 2023 | 2023-01-01 | 2024-01-01
last summer | 2025-06-01 | 2025-09-01
past 3 days | 2026-03-08 | 2026-03-11
two weeks ago | 2026-02-23 | 2026-03-02
since Friday | 2026-03-06 | 2026-03-11
between March 2 and March 4 | 2026-03-02 | 2026-03-05
in the first week of May 2025 | 2025-05-01 | 2025-05-08
in the last week of May 2025 | 2025-05-25 | 2025-06-01
вчера | 2026-03-09 | 2026-03-10
на прошлой неделе | 2026-03-02 | 2026-03-09
на позапрошлой неделе | 2026-02-23 | 2026-03-02
в марте 2025 года | 2025-03-01 | 2025-04-01
в мае прошлого года | 2025-05-01 | 2025-06-01
за последние 2 недели | 2026-02-24 | 2026-03-11
с 1 по 5 марта | 2026-03-01 | 2026-03-06
три дня назад | 2026-03-07 | 2026-03-08
в первом квартале 2025 | 2025-01-01 | 2025-04-01
"""

NO_DATES = """
open port 8080
listen on port 2025
pin lodash to 4.17.21
upgrade to 10.11.12
upgrade the server to Ubuntu 22.04
обновить Python до 3.12
обновить ноду до 18.12.10
ping 10.0.12.25
release v2026.03.12
fix CVE-2026-1234
restore backup-2026-09-23.tar
edit tomorrow.py and friday_report
sign up at monday.com
ask May and April about it
get it reviewed by April Smith
these 2 may fail
this may take a while
read the Sunday Times
plan the Black Friday sale
order salsa for Taco Tuesday
renew USA Today
we sat in the sun
move it to Spring Boot
in Spring we use beans
add 1/2 cup
12/15 tests pass
it runs 24/7
pick the second option
fix the 3rd bullet
настроить среду разработки
запустить в среде тестирования
развернуть тестовую среду
позвонить Марте и Майе
add an Easter egg
buy 2000 screws
for the first time
in 2048 bits
the baby was early
fix issue 12/24
replace it by 2.11
call Mr. Friday
заехать на улицу 8 Марта
снизить цену до 10.05 руб
"""


@pytest.mark.parametrize(("text", "due"), table(DEADLINES))
def test_deadlines_look_forward(text, due):
    assert f"{find_deadline(text, TUESDAY).due:%Y-%m-%d %H:%M}" == due


@pytest.mark.parametrize(("text", "since", "until"), table(WINDOWS))
def test_windows_look_back(text, since, until):
    question = f"kiln {text}?"
    window = find_window(question, TUESDAY)
    assert (str(window.since.date()), str(window.until.date())) == (since, until)
    assert question[slice(*window.span)] in (text, text.removeprefix("the "))


@pytest.mark.parametrize("text", NO_DATES.strip().splitlines())
def test_versions_ports_and_names_are_not_dates(text):
    assert find_deadline(text, TUESDAY) is None
    assert find_window(text, TUESDAY) is None


@pytest.mark.parametrize("text", ["fix yesterday's crash", "type up the notes from Monday"])
def test_a_date_that_describes_the_task_is_not_its_deadline(text):
    assert find_deadline(text, TUESDAY) is None


@pytest.mark.parametrize(("text", "minutes"), [("the past hour", 60), ("последние 20 минут", 20)])
def test_recent_hours_end_now_and_are_no_deadline(text, minutes):
    window = find_window(text, TUESDAY)
    assert (window.since, window.until) == (TUESDAY - timedelta(minutes=minutes), TUESDAY)
    assert find_deadline(text, TUESDAY) is None


@pytest.mark.parametrize(
    ("text", "since", "until"),
    [
        ("yesterday evening", "03-30 17", "03-31 00"),
        ("this morning", "03-31 05", "03-31 12"),
        ("last night", "03-30 18", "03-31 06"),
        ("вчера днём", "03-30 12", "03-30 18"),
        ("утром в понедельник", "03-30 05", "03-30 12"),
        ("yesterday", "03-30 00", "03-31 00"),
    ],
)
def test_a_part_of_a_day_is_its_hours(text, since, until):
    window = find_exact_window(text, datetime(2026, 3, 31, 15, tzinfo=BERLIN))
    assert (f"{window.since:%m-%d %H}", f"{window.until:%m-%d %H}") == (since, until)
    assert window.span == (0, len(text))


def test_a_schedule_looks_forward():
    assert find_window("on Friday", TUESDAY, forward=True).since.day == 13


@pytest.fixture
def machine_in_berlin(monkeypatch):
    monkeypatch.setenv("TZ", "Europe/Berlin")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize("zone", [BERLIN, None], ids=["named zone", "the machine's offset"])
def test_days_follow_the_wall_clock_across_daylight_saving(machine_in_berlin, zone):
    after = datetime(2026, 3, 30, 0, 30, tzinfo=BERLIN).astimezone(zone)
    window = find_window("yesterday", after)
    assert window.until.timestamp() - window.since.timestamp() == 23 * 3600
    before = datetime(2026, 3, 28, 12, tzinfo=BERLIN).astimezone(zone)
    assert find_deadline("Monday 9:00", before).due.isoformat() == "2026-03-30T09:00:00+02:00"
    assert find_deadline("in 24 hours", before).due.timestamp() == before.timestamp() + 86400


PIECES = [*WORDS, *sorted(CUES), "0", "31", "999", "2099", "31.02", "0/0", "29:59", "the", "İ", "."]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES[::7] + PIECES[-11:]), max_size=7), st.integers(0, 800))
def test_any_run_of_date_words_gives_a_sound_result_or_none(pieces, days):
    text, now = " ".join(pieces), TUESDAY + timedelta(days)
    window, deadline = find_window(text, now), find_deadline(text, now)
    assert not window or window.since <= window.until
    for found in filter(None, (window, deadline)):
        assert 0 <= found.span[0] < found.span[1] <= len(text)


def test_what_is_past_sets_no_deadline():
    assert not find_deadline("Check the file that you sent this morning", TUESDAY)
    assert find_deadline("I promised to send the file this morning", TUESDAY)
    assert not find_deadline("Write up the drill, which was held on 2/20", TUESDAY)
    assert find_deadline("Renew the permit on 2/20", TUESDAY)


def test_a_day_that_names_a_thing_sets_no_deadline():
    assert not find_deadline("Look at my third quarter statement", TUESDAY)
    assert not find_deadline("Please check today's figures", TUESDAY)
    assert not find_deadline("Send the bill of the cement plant for February", TUESDAY)
    assert find_deadline("Please print it for today's meeting", TUESDAY)
