"""What is stored on a topic, from a person or to a person."""

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.kinds.listing.slots import ListingSlots
from wakeline.answers.views.events import as_event
from wakeline.answers.views.excerpts import Question
from wakeline.answers.views.page import SHOWN, Page
from wakeline.core.answer import Row
from wakeline.core.records import ME
from wakeline.core.text import joined
from wakeline.language.phrasing import QUOTE_CHARACTERS, one_line

ELSEWHERE = 0.75  # the confidence in Items of another sort than was asked for
SEEN_AT_ONCE = 3  # entries with their passages; more are first named in one line


def listing(page: Page) -> None:
    params, rows = page.params, page.rows("results")
    if "reading" in params["pools"] and not params["topic"]:  # a file's time is when it changed
        rows = [row for row in rows if row["kind"] != "file"] or rows
        page.keep("results", rows)
    asked = [
        page.say("listed_mine" if params[name] == ME else f"listed_{name}", value=params[name])
        for name in ("author", "to", "project", "topic", "without", "not_by")
        if params[name]
    ]
    if params["to"] and params["to"] == params["author"]:
        asked[:2] = [page.say("listed_with", value=params["to"])]
    what = " ".join(["", *asked, *([f"({page.period})"] if params["when"] else [])])
    if not rows:
        page.tell("listed_nothing", what=what)
        return
    is_elsewhere = params["pools"] and rows[0]["pool"] not in params["pools"].split(",")
    page.confidence = ELSEWHERE if is_elsewhere else None
    is_cut = len(page.run.rows("results")) == getattr(page.run.plan.steps["results"], "limit", 0)
    phrase = "listed_elsewhere" if is_elsewhere else "listed_first" if is_cut else "listed"
    heading = page.say(phrase, count=len(rows), what=what)
    topic = Question(f"{params['topic']} {params['when']}", page.context)
    entries = [_entry(page, row, topic) for row in rows]
    if len(rows) > SEEN_AT_ONCE and all(any(details) for _, *details in entries):
        page.write(joined(", ", *dict.fromkeys(map(page.name, rows[:SHOWN]))))
    page.bullets(heading, entries)


def _entry(page: Page, row: Row, topic: Question) -> list[str]:
    """Under a title, the passage that matched and the address."""
    if event := as_event(page, row, topic):
        return [event]
    has_more = row["title"] and row["kind"] not in ("message", "speech", "commit")
    return [
        page.found(row),
        page.quote_beyond_title(row, topic, QUOTE_CHARACTERS) if has_more else "",
        one_line(row["ref"], 200) if row["ref"].startswith("http") else "",
    ]


KIND = QuestionKind(__name__, view=listing, slots=ListingSlots)
