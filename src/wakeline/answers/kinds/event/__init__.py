"""When an event of some name takes place."""

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import POSSIBLE, Slots
from wakeline.answers.views.events import event_line, still_ahead
from wakeline.answers.views.page import Page


class EventSlots(Slots):
    def chance(self, guess: float) -> float:
        """Asked when something is, the names in the calendar are worth a try."""
        return POSSIBLE * (self.wording.asks_when_next and self.topic not in ("", self.person))

    @property
    def expects_a_person(self) -> bool:
        return True


def event(page: Page) -> None:
    page.looks_ahead = True
    rows = still_ahead(page, "events") or page.rows("events")
    page.write(*(event_line(page, row) for row in rows) if rows else [page.say("not_enough")])


KIND = QuestionKind(__name__, view=event, slots=EventSlots)
