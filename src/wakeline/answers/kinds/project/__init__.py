"""One project: what it is, what it is made of, and who works on it."""

from functools import cached_property

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import RECOGNISED, Slots
from wakeline.answers.views.page import Page
from wakeline.answers.words import meanings
from wakeline.core.answer import Row
from wakeline.core.records import ME
from wakeline.core.text import cite
from wakeline.language.phrasing import one_line


def project(page: Page) -> None:
    """The aspect that was asked about, or all of them. It suffices only if that one is known."""
    about = next(iter(page.rows("project")), None)
    lines = _lines(page, about) if about else {}
    page.sufficient = bool(lines.get(page.params["aspect"] or "summary"))
    if not about or not page.sufficient:
        page.tell("not_enough")
        return
    shown = [lines[page.params["aspect"]]] if page.params["aspect"] else list(lines.values())
    cited = [row["evidence"][0] for row in page.rows("people")]
    if page.params["aspect"] != "people":
        cited = about["evidence"]
    heading = page.say("project", name=one_line(about["project"]))
    page.write(heading + cite(*cited[-3:]), *shown)


def _lines(page: Page, about: Row) -> dict[str, str]:
    say = page.say
    names = {part: [one_line(name, 60) for name in about[part]] for part in ("libraries", "layout")}
    names["people"] = [_person(page, row) for row in page.rows("people")]
    return {
        "summary": say.quote(about["summary"], 300) if about["summary"] else "",
        "language": say("written_in", **about) if about["language"] else "",
    } | {part: say(part, names=", ".join(each)) for part, each in names.items() if each}


def _person(page: Page, row: Row) -> str:
    name = page.say("you") if row["author"] == ME else one_line(row["author"], 40)
    return page.say("committer", name=name, count=row["commits"], at=row["last"])


class ProjectSlots(Slots):
    def chance(self, guess: float) -> float:
        """Only the memory knows that "kiln" is a project."""
        return RECOGNISED * bool(self.project)

    @property
    def conclusiveness(self) -> float:
        return 0

    @cached_property
    def project(self) -> str:
        """With more words, as in "Which database does it use?", an outline does not answer."""
        words = self.wording.unexplained
        return "" if len(words) > 1 or self.when else self.project_among(words)

    @property
    def aspect(self) -> str:
        words = (word for word in self.wording.words if word.text != self.project)
        return next(filter(None, (meanings("aspects").get(word.stem) for word in words)), "")


KIND = QuestionKind(__name__, view=project, slots=ProjectSlots)
