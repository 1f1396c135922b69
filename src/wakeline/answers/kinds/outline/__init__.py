"""Catching up on a subject: where it stands, then how it got there."""

from functools import cached_property

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import PARSED, Slots
from wakeline.answers.navigator.unread import Unread, pattern
from wakeline.answers.views.page import TOLD_CHARACTERS, UNNAMED, Page
from wakeline.core.answer import Row
from wakeline.core.text import cite, joined
from wakeline.language.phrasing import one_line

MOST_WORDS = 5
_REQUEST = pattern(
    r"""^(catch me up|fill me in|bring me up to (speed|date)
    |get me up to speed|update me|(give me |show me )?(an?|the) (recap|timeline|history)
    |recap|timeline|summari[sz]e( what happened)?)( (on|about|with|of|for))?
    |^(what('s| is) )?(the )?(latest|news) (on|about|with)|^any (news|updates?) (on|about)
    |^(введи( меня)? в курс( дела)?|(дай |покажи )?хронологи[яю]|расскажи историю|подытожь)"""
)


class OutlineSlots(Slots):
    @cached_property
    def params(self) -> dict[str, str]:
        """The user's own work, in a project or in all, is the briefing's to tell."""
        rest = Unread(self.question.replace(self.when, "") if self.when else self.question)
        if not rest.take(_REQUEST) or self.wording.has("first_person"):
            return {}
        words = rest.words
        is_a_subject = any(word.stem not in self.kind.framing for word in words)
        topic = rest.take_words(words)
        if not is_a_subject or len(words) > MOST_WORDS or self.context.project_called(topic):
            return {}
        return {"topic": topic, "when": self.when}

    def chance(self, guess: float) -> float:
        return PARSED * bool(self.params)


def outline(page: Page) -> None:
    topic = one_line(page.params["topic"])
    if not page.rows("outline"):
        page.tell("listed_nothing", what=" " + page.say("listed_topic", value=topic))
        return
    *earlier, latest = page.rows("outline")
    page.write(
        page.say("latest", topic=topic, day=page.dated(latest["at"])), page.happening(latest)
    )
    lines = (_entry(page, row) for row in earlier)
    page.bullets(page.say("until_then"), lines, len(earlier))


def _entry(page: Page, row: Row) -> str:
    author = "" if row["author"] in (None, *UNNAMED) else one_line(row["author"], 40)
    said = page.say.quote(row["quote"], TOLD_CHARACTERS)
    return joined(": ", joined(", ", page.say.date(row["at"]), author), said) + cite(row["id"])


KIND = QuestionKind(__name__, view=outline, slots=OutlineSlots)
