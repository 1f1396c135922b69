"""One piece of work: the commit, its files, and what went on around it."""

from functools import cached_property

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import Slots
from wakeline.answers.views.excerpts import QUOTED_CHARACTERS, Question
from wakeline.answers.views.page import Page
from wakeline.core.answer import Row
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME
from wakeline.language.phrasing import one_line

_HASH = lazy_regex(r"\b[0-9a-f]{7,64}\b")
HASH_SHOWN = 8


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
        topic = Question(page.params["topic"], page.context)
        page.write(page.passage(work, topic, QUOTED_CHARACTERS))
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


class EpisodeSlots(Slots):
    @cached_property
    def topic(self) -> str:
        """What was done in a whole project is a briefing, not one piece of work."""
        topic = self.wording.topic()
        return "" if topic == self.project else topic

    def chance(self, guess: float) -> float:
        """ "What did the renewal come to with tax?" asks for one fact, and of nobody's work."""
        is_own = self.wording.has("first_person", "possessives", "oneself")
        return 0 if self.wording.asks_what and self.left_out and not is_own else guess

    @property
    def has_part_of_its_topic(self) -> bool:
        """In "what snippets did I add?" it would find one of the many that are asked for."""
        return self.wording.follows(self.topic, "asking") or super().has_part_of_its_topic


KIND = QuestionKind(__name__, view=episode, slots=EpisodeSlots)
