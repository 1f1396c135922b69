"""Views that list what was found."""

import re
from operator import itemgetter

from wakeline.answers.names import is_named_in
from wakeline.answers.views.agenda import as_event, event_line, still_ahead
from wakeline.answers.views.page import Page
from wakeline.answers.views.passages import QUOTED_CHARACTERS, Question
from wakeline.domain.answer import Row
from wakeline.domain.records import ME
from wakeline.text.phrasing import QUOTE_CHARACTERS, one_line
from wakeline.text.terms import terms

_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")
HASH_SHOWN, MENTIONS_SHOWN = 8, 3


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
    is_cut = len(page.run.rows("results")) == getattr(page.run.plan.steps["results"], "limit", 0)
    phrase = "listed_elsewhere" if is_elsewhere else "listed_first" if is_cut else "listed"
    heading = page.say(phrase, count=len(rows), what=what)
    topic = Question(f"{params['topic']} {params['when']}", page.context)
    page.bullets(heading, (_entry(page, row, topic) for row in rows))


def _entry(page: Page, row: Row, topic: Question) -> str:
    """Under a title, the passage that matched and the address."""
    if event := as_event(page, row, topic):
        return event
    has_more = row["title"] and row["kind"] not in ("message", "speech", "commit")
    lines = [
        page.found(row),
        page.quote_beyond_title(row, topic, QUOTE_CHARACTERS) if has_more else "",
        one_line(row["ref"], 200) if row["ref"].startswith("http") else "",
    ]
    return "\n  ".join(filter(None, lines))


def episode(page: Page) -> None:
    if not page.rows("work"):
        page.tell("listed_nothing", what=" " + page.say("listed_topic", value=page.params["topic"]))
        return
    work, say = page.rows("work")[0], page.say
    window = page.context.window(page.params["when"])
    if window and not window.since <= work["at"] < window.until:
        page.tell("another_day", period=page.period)
    if work["kind"] == "commit":
        phrase = "you_committed" if work["author"] in (None, ME) else "they_committed"
        place = say("in_project", project=one_line(work["project"])) if work["project"] else ""
        subject = work["title"] or work["text"]
        author, hash = one_line(work["author"] or ""), _HASH.match(work["ref"])
        page.tell(
            phrase,
            subject=subject,
            author=author,
            at=work["at"],
            place=place,
            hash=f" ({hash[0][:HASH_SHOWN]})" if hash else "",
            id=work["id"],
        )
    else:
        page.write(
            page.passage(work, Question(page.params["topic"], page.context), QUOTED_CHARACTERS)
        )
    files = page.rows("files")
    page.bullets(say("files", count=len(files)), map(_change, files))
    groups: dict[str, list[str]] = {}
    for row in page.rows("related"):
        group = row["kind"] if row["kind"] in ("event", "message", "commit") else "other"
        groups.setdefault(group if row["relevant"] else "day", []).append(page.found(row))
    for group in ("event", "day", "message", "commit", "other"):
        page.bullets(say(f"related_{group}"), groups.get(group, []))


def _change(file: Row) -> str:
    return f"{one_line(file['path'])} (+{file['added'] or 0} −{file['removed'] or 0})"


def briefing_part(page: Page) -> None:
    """It answers unless the question names something that it does not mention."""
    text, topic = page.run.found["part"].text, page.params.get("topic") or page.params.get("person")
    is_mentioned = not topic or set(terms(topic)) & set(terms(text)) or is_named_in(topic, text)
    page.sufficient = bool(text and is_mentioned)
    if not page.sufficient:
        about = " " + page.say("listed_topic", value=topic) if text else ""
        page.tell(f"no_{next(iter(page.tables))}", about=about)
    page.write(text)


def heard(page: Page) -> None:
    """What was said in the meeting that was named, or else on that topic; in order."""
    worded = {name: list(filter(itemgetter("text"), page.rows(name))) for name in page.tables}
    table = next((name for name, rows in worded.items() if rows), "latest")
    page.keep(table, sorted(worded[table], key=itemgetter("at")))
    page.tables, page.sufficient = {"speech": page.tables[table]}, table != "latest"
    if not page.sufficient:
        page.tell("no_heard")
    heading = page.say("heard" if page.sufficient else "nearest")
    page.bullets(heading, map(page.found, page.rows("speech")), limit=20)


def person(page: Page) -> None:
    name = page.params["person"]
    naming = [
        row
        for row in page.rows("mentions")
        if row["kind"] not in ("event", "focus") and is_named_in(name, row["text"])
    ]
    page.keep("mentions", naming[:MENTIONS_SHOWN])
    page.keep("events", still_ahead(page, "events"))
    page.sufficient = any(table.rows for table in page.tables.values())
    if not page.sufficient:
        page.tell("not_enough")
    about = Question(name, page.context)
    page.bullets(page.say("mentions"), (page.passage(row, about) for row in page.rows("mentions")))
    page.bullets(page.say("wrote"), map(page.found, page.rows("wrote")))
    page.bullets(page.say("meeting_them"), (event_line(page, row) for row in page.rows("events")))


def believed(page: Page) -> None:
    if not page.rows("claims"):
        page.tell("not_enough")
    page.bullets(page.say("believed", period=page.period), map(page.claim, page.rows("claims")), 20)


def preferences(page: Page) -> None:
    if not page.rows("preferences"):
        page.tell("no_preferences")
    page.bullets(page.say("preferences"), map(page.claim, page.rows("preferences")), limit=25)
