"""Answers that are worked out from many Items, and the readings that compete for a question."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.answers.world import DAY, HOUR, NOW, TODAY, commit, event, focus, project
from wakeline.answers.answering import merit_of
from wakeline.answers.navigator.navigator import plain_search
from wakeline.core import clock
from wakeline.core.answer import Findings, Table
from wakeline.core.records import Kind, Observation

CHANGELOG = """# Changelog

## 1.2.0 (2021-06-20)
Cones are shown in colour.

## 1.1.1 (2021-05-02)
The timer survives midnight.

## 1.1.0 (2021-05-02)
A timer for each firing.

## 1.0.0 (2021-03-01)
The first stable version.
"""
JOURNAL = """# 2021-03-04

- Watered the ferns
- Started the roof repair with two quotes
- Released glaze 0.3

# 2021-04-10

- Watered the ferns again
- Signed the contract for the roof repair, 4200 euros
- Baked a rhubarb pie
- Sold pots to a gallery in Ghent

# 2021-04-12

- I should water the ferns
- Published glaze 0.4
- Sold pots to the museum shop

# 2021-05-30

- The roof repair is finished
"""
ANNA, BORIS = "Anna Orlova", "Boris Lang"
MAILS = [
    (ANNA, ["me"], "Clay order", 1),
    ("me", [ANNA], "Re: Clay order", 2),
    (BORIS, ["me", ANNA], "Re: Clay order", 3),
    (ANNA, ["me"], "Open day", 40),
    (ANNA, ["me"], "Re: Open day", 41),
    ("me", ["carol.diaz@example.org"], "Invoice", 42),
    ("me", [ANNA], "Keys", 43),
]


def day(number):
    return datetime(2021, 3, 1, 12, tzinfo=UTC) + (number - 1) * DAY


def said(author, title, number, thread, text="See the figures below.", **data):
    details = {"title": title, "text": text, "at": day(number), "thread": thread, "data": data}
    ref = f"{author}{title}{number}"
    return Observation(ref=ref, kind=Kind.MESSAGE, pool="messages", author=author, **details)


def mail(author, to, subject, number, **data):
    thread = f"mail:{subject.removeprefix('Re: ')}"
    return said(author, subject, number, thread, service="mail", to=to, **data)


def text(path, words, root="/home/notes", pool="notes"):
    data = {"path": path, "language": "Markdown"}
    details = {"title": path, "text": words, "at": NOW - 9 * DAY, "root": root, "data": data}
    return Observation(ref=f"{root}/{path}", kind=Kind.FILE, pool=pool, **details)


def tag(name, version, number):
    details = {"title": name, "text": name, "at": day(number), "root": "/work/wheel"}
    data = {"tag": name, "version": version}
    return Observation(ref=f"tag:{name}", kind=Kind.RELEASE, pool="commits", data=data, **details)


@pytest.fixture(scope="module")
def ask(blank):
    blank.observe(
        *project("kiln", "Times firings.", "Python", {}),
        *project("wheel", "Spins.", "Python", {}),
        text("CHANGELOG.md", CHANGELOG, "/work/kiln", "documents"),
        text("journal.md", JOURNAL),
        text("meetings/guild/2021-03-02.md", "We chose the colours."),
        text("meetings/guild/2021-04-06.md", "We set the prices."),
        text("meetings/board/2021-04-07.md", "The guild was thanked."),
        text("recipes/2021-03-05-stew.md", "Simmer it."),
        text("recipes/2021-04-05-tart.md", "Bake it."),
        *(tag(*each) for each in (("v2.0", "2.0", 5), ("v2.1", "2.1", 9), ("rim-7.0", "7.0", 6))),
        commit("Start the project", day(1), "kiln", {"a.py": 1}),
        commit("Add a timer", day(50), "kiln", {"src/timer.py": 1}, BORIS),
        commit("Mend the timer", day(70), "kiln", {"src/timer.py": 1}, BORIS),
        commit("Colour the cones", day(80), "kiln", {"a.py": 1}, ANNA),
        commit("Spin faster", day(90), "wheel", {"a.py": 1}, BORIS),
        commit("Late fix", TODAY - 3 * HOUR, "wheel", {"a.py": 4}),
        commit("Early fix", TODAY - 15 * HOUR, "wheel", {"a.py": 1}),
        focus("Figma", TODAY - 8 * HOUR, 120),
        focus("Figma", TODAY - 30 * DAY, 60),
        *(mail(*each) for each in MAILS),
        mail(ANNA, ["me"], "Old news", 0, quoted=True),
        said(BORIS, "#studio", 5, "slack:1", "The wheel squeaks.", service="slack"),
        said(BORIS, "#studio", 6, "slack:1", "Oiled it.", service="slack"),
        said(ANNA, "#random", 7, "slack:2/7", "Cake?", service="slack"),
        said("Robert Hale", "#kilns", 9, "slack:3", "It is hot.", service="slack"),
        said("Dana", "#random", 8, "slack:2/7", "Yes please.", service="slack"),
        *(replace(event("Yoga", NOW - n * DAY), ref=f"yoga{n}") for n in (3, 10)),
    )
    blank.add("The wedding has 80 guests.", pool="notes")
    blank.add("Oiled the hinges", pool="notes", at=day(3))
    blank.settle()
    return lambda question, **inputs: blank.call("ask", question=question, **inputs)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("How many emails did Anna send me?", "3 emails"),
        ("how many emails from anna in April 2021", "2 emails"),
        ("How many emails did I send to Anna?", "2 emails"),
        ("how many times did I email Carol", "1 email"),
        ("How many emails have I exchanged with Anna Orlova?", "5 emails"),
        ("How many emails did I get before April 2021?", "2 emails"),
        ("How many emails about the clay order are there?", "3 emails"),
        ("How many replies did the clay order thread get?", "2 replies"),
        ("How many people wrote in the clay order thread?", "3 people"),
        ("how many messages did Boris post in #studio?", "2 messages"),
        ("Сколько писем мне прислала Анна?", "3 письма"),
        ("Сколько писем я отправил Анне?", "2 письма"),
        ("How many commits does Boris have in kiln?", "2 commits"),
        ("number of commits by Boris since kiln 1.1.0", "1 commit"),
        ("How many kiln releases were there in May 2021?", "2 releases"),
        ("How many releases came after kiln 1.1.0?", "2 releases"),
        ("How many wheel releases are there?", "2 releases"),
        ("How many glaze releases did I ship?", "2 releases"),
        ("How many guild meetings did we have?", "2 meetings"),
        ("How many yoga meetings did I have?", "2 meetings"),
        ("How many recipes do I have?", "2 notes"),
        ("How many times did I water the ferns?", "2 times"),
        ("When did I last water the ferns?", "10 April 2021"),
        ("When was the roof repair first mentioned?", "4 March 2021"),
        ("When did Anna first email me?", "1 March 2021"),
        ("When did I last email Anna?", "12 April 2021"),
        ("Когда был первый коммит в kiln?", "1 марта 2021"),
        ("What is the latest kiln release?", "1.2.0, 20 June 2021"),
        ("Who started the open day thread?", "Anna Orlova, 9 April 2021\n“Open day”"),
        ("Who emailed me the most?", "Anna Orlova, with 3 of 4 emails"),
        ("Who did I email the most?", "Anna Orlova, with 2 of 3 emails"),
        ("In which channel does Boris post the most?", "#studio, with 2"),
        ("In which month did I get the most emails in 2021?", "March 2021 and April 2021"),
        ("Кто больше всех коммитил в kiln?", "Boris Lang: 2"),
        ("Who besides me committed to kiln?", "Boris Lang and Anna Orlova"),
        ("List the kiln 1.1 releases", "1.1.0 and 1.1.1"),
        ("How many days passed between kiln 1.0.0 and 1.2.0?", "111 days"),
        ("How long after I signed the contract did glaze 0.4 come out?", "2 days"),
        ("Сколько недель прошло между wheel 2.0 и 2.1?", "0,6 недели (4 дня)"),
        ("How many emails do I have?", "7 emails"),
        ("How many replies did Anna's question about cake get?", "1 reply"),
        ('How many messages are in the "clay order" thread?', "3 messages"),
        ("Who is the top contributor to kiln?", "Boris Lang, with 2"),
        ("When did I last oil the hinges?", "3 March 2021"),
        ("What was my first email?", "2 March 2021"),
        ("How many messages did Anna write on Slack?", "1 message"),
        ("On which day did Boris post the most messages?", "3 March 2021, 5 March 2021 and"),
        ("How many commits were made to kiln in April and May 2021?", "3 commits"),
        ("How many emails did I get from March to April 2021?", "4 emails"),
        ("Who was the last person I emailed?", "Anna Orlova, 12 April 2021\n“Keys”"),
        ("Когда я впервые написал про ferns?", "4 марта 2021"),
        ("Which places did I sell pots to?", "“museum shop”, “gallery in Ghent”"),
        ("How many people took part in the clay order discussion?", "3 people"),
        ("How many answers did the clay order mail get?", "2 replies"),
        ("How many messages did Bob post in #kilns?", "1 message"),
        ("How many notes do I have in recipes?", "2 notes"),
        ("How many days between wheel 2.0 and the contract?", "36 days"),
        ("How long was the clay order thread?", "3 messages"),
        ("Who replied to the clay order deadline thread?", "you and Boris Lang"),
        ("When did Boris first get in touch?", "3 March 2021"),
        ("When did I last nag Anna about the keys?", "12 April 2021"),
        ("Which threads did Anna start?", "“Clay order”, “Cake?” and “Open day”"),
        ("What has Anna asked about?", "“Clay order”, “Cake?” and “Open day”"),
        ("Who first asked about clay?", "Anna Orlova, 1 March 2021"),
        ("Who was the last to reply to Anna about clay?", "Boris Lang, 3 March 2021"),
        ("Who was the first outside contributor to kiln?", "Boris Lang"),
        ("How many emails did the person who started the open day thread send me?", "3 emails"),
        ("When did the guy who last committed to kiln first email me?", "1 March 2021"),
        ("When did I start the kiln project?", "1 March 2021"),
        ("When did I last work on kiln?", "1 March 2021"),
        ("Who last changed timer.py?", "Boris Lang, 9 May 2021"),
        ("How many commits touched timer.py?", "2 commits"),
        ("What has Boris done in kiln?", "“Add a timer” and “Mend the timer”"),
        ("Which release came after kiln 1.1.1?", "1.2.0"),
        ("What was the release before kiln 1.1.0?", "1.0.0"),
        ("When did the clay order thread end?", "3 March 2021"),
        ("Who had the last word in the clay order thread?", "Boris Lang"),
        ("What was the longest thread of 2021?", "Clay order, with 3"),
        ("Which threads did I reply to?", "Clay order"),
        ("Who mentioned cake?", "Anna Orlova"),
        ("Who talks the most in studio?", "Boris Lang"),
        ("What's the latest from Dana?", "8 March 2021"),
        ("What did I write on 6 April 2021?", "“2021-04-06”"),
        ("Can you tell me how many replies Anna got?", "3 replies"),
        ("What are the last two kiln releases?", "1.2.0, 1.1.1"),
        ("What is the oldest email I have?", "1 March 2021"),
        ("How many days between Boris's first commit and kiln 1.2.0?", "62 days"),
        ("Who made the last commit to kiln that wasn't me?", "Anna Orlova"),
        ("Who answered Anna's clay question?", "you and Boris Lang"),
        ("What did I commit on the day kiln 1.0.0 was released?", "“Start the project”"),
        ("How many days did I water the ferns?", "2 times"),
        ("Catch me up on the roof repair", "The latest on “roof repair”, 30 May 2021"),
    ],
)
def test_the_computed_value_leads(ask, question, opening):
    answer = ask(question)
    assert answer["answer"].startswith(opening), answer["receipt"]["params"]
    assert answer["sufficient"]
    assert answer["receipt"]["evidence"]


@pytest.mark.parametrize(
    "question",
    [
        "How many emails did Anna forward to the bank?",
        "How many emails with attachments did I get?",
        "How many commits did Anna make to wheel?",
        "How many commits broke the build?",
        "How many releases did Boris make?",
        "How many messages did Anna and Boris send?",
        "How many emails do I still need to answer?",
        "How many days passed between kiln 1.0.0 and 3.0.0?",
        "How many commits were there after kiln 9.9?",
        "When did I last feed the ferns?",
        "How many hours did the migration take last week?",
        "What time is my meeting with the glaziers?",
        "Catch me up on the zeppelin",
        "How many emails did the person who started the zeppelin thread send?",
        "When did I last pay Anna?",
        "What did I change in timer 4.0?",
        "Which people have sent fixes to my garden repo?",
        "What car does the person who signed the contract for the roof repair drive?",
        "Who last changed glaze.py?",
        "What did I commit the day after the zeppelin landed?",
    ],
)
def test_what_is_not_wholly_understood_or_not_there_is_not_claimed(ask, question):
    assert not ask(question)["sufficient"]


def test_a_number_that_a_passage_states_is_read_and_not_counted(ask):
    answer = ask("How many guests does the wedding have?")
    assert (answer["receipt"]["kind"], "80" in answer["answer"][:20]) == ("fact", True)


def test_an_outline_is_in_the_order_of_time(ask):
    rows = ask("Catch me up on the roof repair")["data"]["outline"]
    assert [row["day"] for row in rows] == ["2021-03-04", "2021-04-10", "2021-05-30"]


def test_one_answer_narrows_the_next_question(ask):
    answer = ask("What pie did I bake the same day I signed the contract?")
    assert (answer["receipt"]["kind"], answer["data"]["link"][0]["day"]) == ("chain", "2021-04-10")
    assert "rhubarb" in answer["data"]["passages"][0]["quote"]


@pytest.mark.parametrize(
    ("question", "table", "column", "total"),
    [
        ("How much time did I spend in Figma yesterday evening?", "screen_time", "seconds", 3600),
        ("Сколько времени я провёл в Figma вчера днём?", "screen_time", "seconds", 7200),
        ("How much time did I spend in Figma in total?", "screen_time", "seconds", 10800),
        ("How many lines of code did I write yesterday evening?", "commits", "lines", 4),
    ],
)
def test_a_period_is_exact(ask, question, table, column, total):
    assert sum(row[column] for row in ask(question)["data"][table]) == total


def test_the_last_hours_leave_out_the_rest_of_the_day(wakeline, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: TODAY - 6 * HOUR)
    wakeline.observe(focus("Figma", TODAY - 9 * HOUR, 90))
    answer = wakeline.call(
        "ask", question="How much time did I spend in Figma in the last 2 hours?"
    )
    seconds = sum(row["seconds"] for row in answer["data"]["screen_time"])
    assert seconds == 1800


def test_answers_are_the_same_in_any_order_and_asked_again(ask):
    """Among them are enough of each shape to make templates, and questions that those would fit."""
    questions = [
        *(f"What about the {topic}?" for topic in ("roof repair", "ferns", "rhubarb pie")),
        *(f"How many guests does the {topic} have?" for topic in ("wedding", "kiln wedding")),
        *(f"How many emails did {name} send me?" for name in ("Anna", "Boris", "Anna Orlova")),
        "What about the productivity dashboard?",
        "How many emails did the bank send me?",
    ]
    rounds = [
        {question: ask(question, new_session=True)["answer"] for question in order}
        for order in (questions[::-1], questions, questions)
    ]
    assert rounds[0] == rounds[1] == rounds[2]


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("who am I blocking?", "unanswered"),
        ("what reviews are waiting for me", "unanswered"),
        ("Who is blocking me?", "waiting"),
        ("what reviews am I waiting for", "waiting"),
    ],
)
def test_who_waits_for_whom(ask, question, kind):
    assert ask(question)["receipt"]["kind"] == kind


def test_a_thread_is_known_by_its_whole_subject_and_synced_files_have_no_order(wakeline):
    subjects = ("[pots] Why not porcelain", "Re: [pots] Why not porcelain", "Porcelain prices")
    wakeline.observe(
        *(mail(ANNA, ["pots"], each, number) for number, each in enumerate(subjects)),
        *(text(f"{name}.md", f"On {name}.") for name in ("ash", "oak", "elm", "yew", "fir")),
    )
    wakeline.settle()
    thread, latest = (
        wakeline.call("ask", question=question)
        for question in ("How long is the why not porcelain thread?", "What is my latest note?")
    )
    assert thread["answer"].startswith("2 messages")
    assert latest["receipt"]["kind"] != "tally" or not latest["sufficient"]


def test_a_value_that_changed_is_given_as_it_was_at_first(wakeline):
    for words, number in (("is 1200 euros.", 1), ("is 1400 euros now.", 99)):
        wakeline.add(f"The studio rent {words}", pool="notes", at=day(number))
    wakeline.settle()
    for question in ("How much was the studio rent originally?", "the studio rent at the start?"):
        assert "1200" in wakeline.call("ask", question=question)["answer"].partition("(")[0]


def test_a_text_that_was_moved_keeps_its_date(wakeline):
    def committed(number, *changes):
        files = [dict(zip(("path", "added", "removed"), each, strict=True)) for each in changes]
        made = commit(f"Write {number}", day(number), "garden", {})
        return replace(made, data={**made.data, "files": files})

    wakeline.observe(
        *project("garden", "Notes.", "Markdown", {}),
        *(text(f"trees/{it}.md", f"On {it}.", "/work/garden") for it in ("ash", "elm", "yew")),
        committed(1, ("ash.md", 5, 0), ("draft.md", 7, 0)),
        committed(9, ("trees/yew.md", 7, 0)),
        committed(50, ("ash.md", 0, 5), ("trees/ash.md", 6, 0)),
        committed(60, ("draft.md", 0, 7), ("trees/elm.md", 7, 0)),
    )
    wakeline.settle()
    answer = wakeline.call("ask", question="How many notes did I write in March 2021?")
    assert answer["answer"].startswith("3 notes")


@pytest.mark.parametrize(
    ("details", "text", "merit"),
    [
        ({}, None, 0),
        ({"conclusiveness": 1}, None, 0.8),
        ({"left_out": ["glaze"]}, "The glaze ran", 0.8),
        ({"left_out": ["glaze"]}, "The kiln ran", 0.64),
        ({"left_out": list("bcdefg")}, "The kiln ran", 0),
        ({"subjects": ["glaze 1.0"]}, "Kiln 1.0", 0),
    ],
)
def test_a_reading_is_worth_what_its_evidence_bears_out(details, text, merit):
    found = Findings(sufficient=bool(text), tables={"": Table([], [{"text": text}] * bool(text))})
    reading = replace(plain_search("?"), chance=0.8, **details)
    assert merit_of(reading, found) == pytest.approx(merit)


def test_what_others_asked_is_no_promise(wakeline):
    for author, words in (("me", "I will send the invoice"), (ANNA, "Please book the van")):
        wakeline.add(f"{words} tomorrow.", author=author, thread=author, pool="messages")
    wakeline.settle()
    todos, promises = (
        wakeline.call("ask", question=question)["answer"]
        for question in ("What are my todos?", "what did I promise?")
    )
    assert ("van" in todos, "van" in promises, "invoice" in promises) == (True, False, True)


@pytest.mark.slow
def test_the_reading_models_draw_a_list_from_subjects_and_link_by_a_thing(wakeline):
    subjects = ("csv: add an importer for CSV", "xml: add an importer for XML", "Mend the timer")
    wakeline.memory.settings.update({"reader": True})
    wakeline.observe(*(commit(each, day(3), "kiln", {"a.py": 1}) for each in subjects))
    wakeline.add("The library that draws our charts is Plotwise.", pool="notes")
    for words in ("Sent two sticker shipments", "Received new stickers"):
        wakeline.add(words, pool="notes", at=day(len(words)))
    wakeline.add("Plotwise is licensed under the MPL.", pool="notes")
    wakeline.settle()

    listed = wakeline.call("ask", question="Which importers have I written for kiln?")
    assert {row["answer"] for row in listed["data"]["lines"]} == set(subjects[:2])
    assert not wakeline.call("ask", question="Which exporters did Anna remove?")["sufficient"]
    mailed = wakeline.call("ask", question="How many times did I mail out stickers?")
    assert [row["quote"] for row in mailed["data"]["found"]] == ["Sent two sticker shipments"]
    steps = {"first": "which library draws our charts", "then": "What is … licensed under?"}
    plan = {"steps": {"found": {"op": "chain", "link": "which", **steps}}}
    assert "MPL" in wakeline.call("plan run", plan=plan)["data"]["found"][0]["quote"]


@pytest.mark.slow
def test_a_deed_that_was_rejected_does_not_come_back_as_a_rewording(wakeline):
    wakeline.memory.settings.update({"reader": True})
    wakeline.add("I moved the kiln launch to 5 May 2031.", pool="notes", at=day(3))
    wakeline.settle()
    question = "How many times did I move the kiln launch?"
    assert wakeline.call("ask", question=question)["answer"].startswith("1 time")
    wakeline.call("reject", id=wakeline.call("assertion list")["assertions"][0]["id"])
    assert not wakeline.call("ask", question=question)["sufficient"]


def test_an_agent_counts_only_what_is_open_to_it(ask):
    answer = ask("How many emails did Anna send me?", as_agent="codex")
    assert not answer["sufficient"]
    assert "Orlova" not in str(answer)
