"""One person: what is written of them, what they wrote, and when you next meet."""

from functools import cached_property

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.names import is_named_in
from wakeline.answers.navigator.slots import Slots
from wakeline.answers.navigator.wording import Party
from wakeline.answers.views.events import event_line, still_ahead
from wakeline.answers.views.excerpts import Question
from wakeline.answers.views.page import Page

MENTIONS_SHOWN = 3


def person(page: Page) -> None:
    name, page.looks_ahead = page.params["person"], True
    their_own = {row["id"] for row in page.rows("wrote")}  # a signature names them too
    naming = [
        row
        for row in page.rows("mentions")
        if row["kind"] not in ("event", "focus")
        and row["id"] not in their_own
        and is_named_in(name, row["text"])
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


class PersonSlots(Slots):
    @cached_property
    def party(self) -> Party:
        return self.wording.party(is_expected=True, anywhere=True)

    @property
    def person(self) -> str:
        """Any further word asks for something in particular."""
        return super().person if self.wording.unexplained == self.party.name else ""


KIND = QuestionKind(__name__, view=person, slots=PersonSlots)
