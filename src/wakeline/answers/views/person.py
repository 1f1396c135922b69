"""One person: what is written of them, what they wrote, and when you next meet."""

from wakeline.answers.names import is_named_in
from wakeline.answers.views.agenda import event_line, still_ahead
from wakeline.answers.views.page import Page
from wakeline.answers.views.passages import Question

MENTIONS_SHOWN = 3


def person(page: Page) -> None:
    name, page.looks_ahead = page.params["person"], True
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
