"""The events of a period that lies ahead."""

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import POSSIBLE, Slots
from wakeline.answers.views.events import list_events, still_ahead
from wakeline.answers.views.page import Page

WITH_A_PERSON = "next 90 days"


class ScheduleSlots(Slots):
    @property
    def when(self) -> str:
        return self.wording.when or (WITH_A_PERSON if self.person else "")

    @property
    def instead(self) -> str | None:
        return "meetings" if self.wording.has("past_tense") else None

    def chance(self, guess: float) -> float:
        is_of_someone = self.wording.asks_when_next and self.person and self.person == self.topic
        return max(guess, POSSIBLE * bool(is_of_someone))


def schedule(page: Page) -> None:
    """Unless a period was named, what is over is left out."""
    page.looks_ahead = True
    if page.params["when"] in (KIND.plan.params["when"], WITH_A_PERSON):
        page.keep("events", still_ahead(page, "events"))
        page.sufficient = bool(page.rows("events"))
    list_events(page)


KIND = QuestionKind(__name__, view=schedule, slots=ScheduleSlots)
