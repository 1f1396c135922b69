"""The whole briefing, and the view of the kinds that ask for one part of it."""

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.names import is_named_in
from wakeline.answers.navigator.slots import Slots
from wakeline.answers.views.page import Page
from wakeline.core.text import lines_of
from wakeline.language.terms import terms


class BriefingSlots(Slots):
    @property
    def when(self) -> str:
        """What to do today follows from the latest work, whichever day that was on."""
        wording = self.wording
        if self._looks_ahead:
            window = self.context.window(wording.when)
            return wording.when if window and window.until < self.context.now else ""
        return wording.when

    @property
    def leading(self) -> str:
        """The todos, unless the question has another half that they would bury."""
        return "todos" if self._looks_ahead and not self.wording.has("contrast_cues") else ""

    @property
    def _looks_ahead(self) -> bool:
        return self.wording.has("looking_ahead") and not self.wording.has("past_tense")


def briefing_part(page: Page) -> None:
    """It answers unless the question names something that it does not mention."""
    part, topic = page.run.found["part"], page.params.get("topic") or page.params.get("person")
    text = " ".join(line.words for line in lines_of(part.blocks))
    is_mentioned = not topic or set(terms(topic)) & set(terms(text)) or is_named_in(topic, text)
    page.sufficient = bool(text and is_mentioned)
    if not page.sufficient:
        about = " " + page.say("listed_topic", value=topic) if text else ""
        page.tell("nothing", about=about)
    page.blocks += part.blocks


KIND = QuestionKind(__name__, slots=BriefingSlots)
