"""The briefing and reports on mail, busy journals and busy repositories."""

from datetime import datetime, timedelta

import pytest

from tests.answers.world import DAY, HOUR, commit, event
from tests.support import traces_of
from wakeline.answers.reports.schedule import ReportWriting
from wakeline.core import clock
from wakeline.core.payloads import MessageData, ReleaseData
from wakeline.core.records import MAIL, Kind, Observation

FRIDAY = datetime(2026, 3, 13, 9).astimezone()


@pytest.fixture(autouse=True)
def friday(monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: FRIDAY)


def mail(author, subject, text, hours_ago, to=("me",), thread=None, **details):
    return Observation(
        ref=f"mail {author} {subject} {hours_ago}",
        kind=Kind.MESSAGE,
        pool="messages",
        title=subject,
        text=text,
        at=FRIDAY - hours_ago * HOUR,
        author=author,
        thread=thread or subject.removeprefix("Re: "),
        data=MessageData(service=MAIL, to=list(to), direct=len(to) == 1, **details),
    )


def chat(author, text, hours_ago, thread, direct=True):
    at, data = FRIDAY - hours_ago * HOUR, MessageData(direct=direct)
    details = {"text": text, "at": at, "author": author, "thread": thread, "data": data}
    return Observation(ref=f"chat {text}", kind=Kind.MESSAGE, pool="messages", **details)


def week(wakeline, **inputs):
    return wakeline.call("report", period="week", **inputs)["text"]


def test_mail_is_work_and_is_told_by_subject(wakeline):
    ann = ["Ann Weber"]
    *_, decision, _ = wakeline.observe(
        mail(
            "me", "Clay price for the mill", "Ann,\n\nThe clay costs more per tonne now.", 70, ann
        ),
        mail("me", "Re: Clay price", "Ann,\n\nThe invoice shows the right price.\n\nSam", 30, ann),
        mail("me", "Re: Clay price", "Let me know if anything looks wrong.", 20, ann),
        mail("me", "Re: Cake", "Thanks a lot, Bob!", 2, ["Bob Glazer"]),
        mail("me", "Re: Lease", "Yes, I agree to the zeppelin shed.", 50, ["Rita Ash"]),
        mail("me", "Re: Lease", "The keys lie under the blue pot.", 40, ["Rita Ash"]),
    )
    result = wakeline.call("brief")
    assert result["answer"].startswith("You last wrote about “Clay price for the mill”")
    assert [
        (it["people"], it["messages"], it["text"]) for it in result["data"]["conversations"]
    ] == [
        (ann, 3, "The invoice shows the right price."),
        (["Rita Ash"], 2, "Yes, I agree to the zeppelin shed."),
    ]
    assert "Clay" not in str(wakeline.call("brief", as_agent="bot"))
    assert "О чём вы писали" in wakeline.call("brief", language="ru")["answer"]

    writing = ReportWriting(wakeline.memory.store)
    while writing.step():
        pass
    text = week(wakeline)
    assert text.index("Lease (to Rita Ash)") < text.index("Clay price")
    assert text.count("Clay price") == 1 and "Cake" not in text
    wakeline.call("forget", id=decision)
    assert traces_of(wakeline.memory.store, "zeppelin") == 0


def test_only_people_who_asked_the_user_are_waiting(wakeline):
    wakeline.observe(
        mail("Ann Weber", "Glaze", "Sam,\n\nIs the celadon food safe?\n\nAnn", 100),
        chat("Kim", "Is the drill free?", 5, "kim"),
        chat("Kim", "no rush", 4, "kim"),
        chat("Eve", "Great, thanks", 3, "eve"),
        *(chat(f"User {n}", f"Who has key {n}?", 1, "general", direct=False) for n in range(120)),
        mail("Robot", "Survey", "How did we do?", 3, automated=True, bulk=True),
        mail("Lee Park", "Cones", "Which cone is best?", 3, ["potters@example.org"]),
        mail("Kiln Shop", "Sale", "Want a cheaper kiln this spring? https://example.com/k", 3),
        mail("KilnMart", "Gifts", "Does your dad have one of these?", 3),
        mail("Bob Glazer", "Shelf", "Is the shelf yours, Rita?", 3, ["Rita"], cc=["me"]),
        mail("Bob Glazer", "Wheel", "The wheel has been repaired.", 3),
        mail("Rita Ash", "Rent", "Is the rent paid?", 9),
        mail("me", "Re: Rent", "It is.", 8, ["Rita"], thread="another"),
        mail("Oleg Lis", "Van", "Who has the van today?", 9, ["me", "Bob"]),
        mail("Bob Glazer", "Re: Van", "I have the van today.", 8, ["Oleg"], cc=["me"]),
    )
    assert [(row["title"], row["text"]) for row in wakeline.call("brief")["data"]["messages"]] == [
        ("Kim", "Is the drill free?"),
        ("Ann Weber", "Is the celadon food safe?"),
    ]


def test_a_deadline_in_mail_is_coming_up_and_nothing_is_said_twice(wakeline):
    wakeline.observe(
        mail("Ann Weber", "Fair", "The stall was fine. Entry forms are due on March 17.", 200),
        mail("Ann Weber", "Re: Fair", "Entry forms are due on March 17.", 100),
        mail("Bob Glazer", "Leave", "I am away until March 16. The fair is on March 18.", 30),
        mail(
            "Bob Glazer", "Grant", "The deadline for the grant is March 19. It broke by 10:30.", 20
        ),
        mail("Bob Glazer", "Tax", "The return was due by March 10.", 300),
        mail("Kiln Shop", "Sale", "Order by March 15 to save.", 3, automated=True, bulk=True),
        mail("Rita Ash", "Deed", "Could you please send me the signed deed by Monday?", 5),
    )
    wakeline.settle()
    result = wakeline.call("brief")
    row, grant = result["data"]["events"]
    assert grant["start"].startswith("2026-03-19")
    assert (row["kind"], row["title"]) == ("deadline", "Entry forms are due on March 17.")
    assert row["start"].startswith("2026-03-17")
    assert result["answer"].count("signed deed") == week(wakeline).count("signed deed") == 1
    assert "Due 17 March: “Entry forms" in week(wakeline)


def test_a_release_and_a_feature_outrank_the_chores_of_a_busy_week(wakeline):
    def made(title, hours_ago):
        return commit(title, FRIDAY - hours_ago * HOUR, "kiln", {"a.py": 5})

    tag = {"title": "v1.4.0", "text": "Release v1.4.0", "author": "me", "root": "/work/kiln"}
    data, at = ReleaseData(tag="v1.4.0", version="1.4.0"), FRIDAY - 80 * HOUR
    wakeline.observe(
        *(made("Add cursor pagination", 90), made("Add cursor pagination", 89)),
        made("Bump version to 1.4.0", 81),
        Observation(ref="tag:v1.4.0", kind=Kind.RELEASE, pool="commits", at=at, data=data, **tag),
        *(made(f"chore: tidy module {number}", 1 + number) for number in range(30)),
        event("Standup", FRIDAY - 2 * DAY),
    )
    result = wakeline.call("brief")
    for text in (result["answer"], week(wakeline)):
        assert text.count("1.4.0") == text.count("Add cursor pagination") == 1
        assert "Released v1.4.0" in text and "Standup" in text
    assert result["data"]["projects"][0]["commits"][0] == "chore: tidy module 0"
    assert "(16 lesser, not shown)" in week(wakeline)


def test_a_busy_journal_is_told_by_subject(wakeline, tmp_path):
    def day(back, *lines):
        chores = [f"Answered {name}{back} thread" for name in ("ash", "elm", "oak", "fir", "yew")]
        bullets = "".join(f"- {line}\n" for line in (*chores, *lines))
        return f"# {FRIDAY - timedelta(back):%Y-%m-%d}\n\n{bullets}\n"

    log = day(1, "Measured glazer drift") + day(2, "Fixed glazer crash", "Decided to sell the van")
    (tmp_path / "log.md").write_text(log + day(3, "Released glazer 0.6"))
    wakeline.connect("folder", tmp_path)
    answer = wakeline.call("brief")["answer"]
    assert "On glazer, 3 entries: “Released glazer 0.6”, “Fixed glazer crash”" in answer
    assert answer.count("Measured glazer drift") == answer.count("sell the van") == 1
    assert "- On glazer (3 entries)\n  - Released glazer 0.6" in week(wakeline)
    assert "On thread" not in answer + week(wakeline)


def test_what_the_user_asked_of_others_is_waited_for(wakeline):
    asked = "Could you please send me the firing schedule?"
    wakeline.observe(mail("me", "Firing", asked, 30, ["Ann Weber"]))
    wakeline.settle()
    result = wakeline.call("brief")
    assert [row["text"] for row in result["data"]["waiting"]] == [asked]
    assert result["answer"].count(asked) == week(wakeline).count(asked) == 1


def test_small_talk_is_not_quoted(wakeline):
    wakeline.observe(
        mail("me", "Clay price", "The clay price is right in the invoice.", 30, ["Ann Weber"]),
        mail("me", "Re: Clay price", "Enjoy sailing round Corsica next summer!", 29, ["Ann Weber"]),
        chat("me", "my neighbour's parrot whistles opera tunes all night long", 9, "pots", False),
        chat("me", "fixed the glazer crash on empty kiln schedules", 8, "pots", False),
        chat("me", "those penguin videos from Patagonia were hilarious", 7, "fun", False),
    )
    for text in (wakeline.call("brief")["answer"], week(wakeline)):
        assert "price is right" in text
        assert "glazer crash" in text
        assert not any(word in text for word in ("Corsica", "parrot", "penguin"))


def test_an_article_is_dated_by_its_header_and_told_once(wakeline):
    text = "# Celadon\n\nPublished: 11 March 2026, 18:00\n\nIt is green. It runs."
    details = {"title": "Celadon", "text": text, "data": {"path": "celadon.md"}, "project": "blog"}
    at = FRIDAY - 2 * DAY + 10 * HOUR
    wakeline.observe(Observation(ref="/celadon.md", kind=Kind.FILE, pool="notes", at=at, **details))
    wakeline.settle()
    text = wakeline.call("brief")["answer"]
    assert "Noted on Wednesday: “Celadon”" in text
    assert "celadon.md" not in text


def test_a_week_of_mere_talk_is_not_an_empty_one(wakeline):
    wakeline.observe(chat("me", "those penguin videos were hilarious", 7, "fun", False))
    assert "Took part in a chat" in week(wakeline)
    assert "penguin" not in week(wakeline)


def test_a_rejected_todo_leaves_the_report_and_its_mail_stays(wakeline):
    wakeline.observe(mail("me", "Ladder", "Can you bring the ladder on 19 March?", 30, ["Una"]))
    wakeline.settle()
    [todo] = wakeline.call("brief")["data"]["waiting"]
    wakeline.call("reject", id=todo["id"])
    assert "Ladder (to Una): “Can you bring" in week(wakeline)
    assert "Waiting" not in week(wakeline)


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("Hi Una,\n\nI'll sign it on Thursday.\n\nTim", True),
        ("Hi Una, I'll sign it on Thursday.", True),
        ("Thanks, I'll sign Thursday.", True),
        ("Thanks!\nApproved.", True),
        ("Sorry I cannot come", True),
        ("Yes.", True),
        ("Подпишу в четверг.", True),
        ("Thanks", False),
        ("Hi Una, thanks! Tim", False),
        ("Hi Una,\n\nThank you for the quick answer.\n\nBest regards,\nTim White", False),
        ("Спасибо, Уна!", False),
    ],
)
def test_only_a_bare_thanks_is_left_out_of_the_mail(wakeline, text, is_told):
    wakeline.observe(mail("me", "Permit", text, 20, ["Una Berg"]))
    asked = wakeline.call("ask", question="What did I do yesterday?")["answer"]
    for told in (week(wakeline), wakeline.call("brief")["answer"], asked):
        assert ("Una Berg" in told) == is_told
        assert "“”" not in told


@pytest.mark.parametrize("more_pressing", [0, 5])
@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Please sign the affidavit by Thursday.", "I'll sign it on Wednesday."),
        ("The affidavit is due by Thursday. Can you sign it?", "I'll sign it on Wednesday."),
        ("The affidavit is due by Thursday.", "I'll sign the affidavit on Wednesday."),
    ],
)
def test_a_task_has_one_deadline_everywhere(wakeline, asked, reply, more_pressing):
    wakeline.observe(
        mail("Una Berg", "Affidavit", asked, 3),
        mail("me", "Re: Affidavit", reply, 2, ["Una Berg"]),
    )
    for thing in ("clay", "cones", "glaze", "shelves", "stilts")[:more_pressing]:
        wakeline.call("todo add", text=f"Order {thing} today")
    wakeline.settle()
    assert wakeline.call("todo list")["todos"][-1]["due"].startswith("2026-03-18")
    for text in (wakeline.call("brief")["answer"], week(wakeline)):
        assert "18 March" in text and "19 March" not in text


def test_another_deadline_in_the_mail_of_a_todo_is_still_coming_up(wakeline):
    text = "Could you send me the deed by Monday? Entry forms are due on March 19."
    wakeline.observe(mail("Una Berg", "Fair", text, 3))
    wakeline.settle()
    assert "Due 19 March: “Entry forms" in week(wakeline)


def test_only_ticked_boxes_are_done(wakeline, tmp_path):
    boxes = "- [ ] Renew the passport. Take photos.\n- [-] Sell the van\n- [x] Buy clay [red]\n"
    (tmp_path / "2026-03-11.md").write_text(f"{boxes}- TODO Call Una\n- Fired the kiln\n")
    (tmp_path / "2026-03-10.md").write_text("- [ ] Renew the lease\n")
    wakeline.connect("folder", tmp_path)
    wakeline.add("[ ] Renew the visa", pool="notes", at=FRIDAY - HOUR)
    wakeline.add("- [ ] Mend the wheel\n- [x] Order cones", pool="notes", at=FRIDAY - HOUR)
    assert week(wakeline).split("\n\n")[2:4] == [
        "## Done",
        "- Noted on Wednesday: “Buy clay [red]”, “Fired the kiln”\n- Noted “Order cones”",
    ]
    plans = wakeline.call("report", period="day", at="2026-03-10")
    assert (plans["summary"], plans["sections"]) == ("In all: 1 note.", [])


def test_a_day_without_work_says_so_before_what_others_want(wakeline):
    wakeline.observe(mail("Ann Weber", "Glaze", "Is the celadon food safe?", 20))
    answer = wakeline.call("ask", question="What did I do yesterday?")["answer"]
    assert answer.startswith("I found no work of yours") and "Not answered yet" in answer
