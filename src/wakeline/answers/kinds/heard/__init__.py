"""What was said aloud: lately, in a meeting or on a topic."""

from operator import itemgetter

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import RECOGNISED, Slots
from wakeline.answers.steps.calendar import was_heard
from wakeline.answers.views.page import Page


class HeardSlots(Slots):
    def chance(self, guess: float) -> float:
        """Only the memory knows that "the billing sync" was a meeting which it heard."""
        is_talk = self.wording.has("talk") and self.topic
        return max(guess, RECOGNISED * bool(is_talk and was_heard(self.topic, self.context)))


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


KIND = QuestionKind(__name__, view=heard, slots=HeardSlots)
