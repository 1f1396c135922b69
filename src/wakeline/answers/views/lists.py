"""Views that list what was found."""

import re

from wakeline.answers.views.page import Page
from wakeline.answers.views.passages import Question
from wakeline.domain.answer import Row
from wakeline.domain.records import ME
from wakeline.text.phrasing import one_line

_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")
HASH_SHOWN = 8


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
    what = " ".join(["", *asked, *([f"({page.period})"] if params["when"] else [])])
    if not rows:
        page.tell("listed_nothing", what=what)
        return
    is_elsewhere = params["pools"] and rows[0]["pool"] not in params["pools"].split(",")
    is_cut = len(page.run.rows("results")) == getattr(page.run.plan.steps["results"], "limit", 0)
    phrase = "listed_elsewhere" if is_elsewhere else "listed_first" if is_cut else "listed"
    heading = page.say(phrase, count=len(rows), what=what)
    page.bullets(heading, (page.found(row) + _details(page, row) for row in rows))


def _details(page: Page, row: Row) -> str:
    """Under a title, the passage that matched and the address."""
    topic = Question(page.params["topic"], page.context)
    is_more = (
        row["title"] and row["kind"] not in ("message", "commit") and row["text"] != row["title"]
    )
    lines = [
        page.say.quote(topic.answering_part(row["text"])) if is_more else "",
        row["ref"] if row["ref"].startswith("http") else "",
    ]
    return "".join(f"\n  {one_line(line, 200)}" for line in lines if line)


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
        page.write(f"{say.quote(work['text'], 400)} {page.source(work)}")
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


def todos(page: Page) -> None:
    page.looks_ahead = True
    if not page.rows("todos"):
        page.tell("no_todos")
    for state in ("open", "suggested"):
        write = one_line if state == "open" else page.say.quote
        rows = (row for row in page.rows("todos") if row["state"] == state)
        lines = (f"{write(row['text'])} ({one_line(row['why'])}) [{row['id']}]" for row in rows)
        page.bullets(page.say(f"todos_{state}"), lines)


def schedule(page: Page) -> None:
    page.looks_ahead = True
    meetings(page)


def meetings(page: Page) -> None:
    rows = page.rows("events")
    person = page.params["person"] and page.say("with_person", name=page.params["person"])
    if not rows:
        page.tell("no_events", period=page.period, person=person)
    heading = page.say("events", count=len(rows), period=page.period, person=person)
    page.bullets(heading, (event(page, row) for row in rows), limit=25)


def event(page: Page, row: Row) -> str:
    phrase = "event_all_day" if row["all_day"] else "event_timed" if row["seconds"] else "event"
    return page.say(phrase, **row)


def preferences(page: Page) -> None:
    if not page.rows("preferences"):
        page.tell("no_preferences")
    page.bullets(page.say("preferences"), map(page.claim, page.rows("preferences")), limit=25)
