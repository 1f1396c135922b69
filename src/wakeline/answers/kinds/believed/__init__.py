"""What was on record at some time, even if it has changed since."""

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import RECOGNISED, Slots
from wakeline.answers.steps.beliefs import has_changed
from wakeline.answers.views.page import Page


class BelievedSlots(Slots):
    def chance(self, guess: float) -> float:
        """Only the memory knows that "the rent in May" has changed since."""
        is_past = self.when and self.wording.has("past_tense") and self.topic
        is_a_deed = self.wording.follows(self.topic, "first_person")
        is_changed = bool(
            is_past and not is_a_deed and has_changed(self.topic, self.when, self.context)
        )
        return max(guess, RECOGNISED * is_changed)


def believed(page: Page) -> None:
    if not page.rows("claims"):
        page.tell("not_enough")
    page.bullets(page.say("believed", period=page.period), map(page.claim, page.rows("claims")), 20)


KIND = QuestionKind(__name__, view=believed, slots=BelievedSlots)
