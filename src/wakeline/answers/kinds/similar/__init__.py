"""A prompt for building something in the manner of the user's past projects."""

from collections import Counter

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.names import language_called
from wakeline.answers.navigator.slots import Slots
from wakeline.answers.views.page import Page
from wakeline.answers.words import Word
from wakeline.core.answer import Row
from wakeline.language.phrasing import one_line
from wakeline.language.terms import terms

CODING = frozenset(
    terms(
        """language framework test lint formatter type checker package manager commit indentation
        tabs spaces code library style comment язык фреймворк тесты отступы код библиотека стиль"""
    )
)
HABITS_SHOWN = 8


def similar(page: Page) -> None:
    say, projects, topic = page.say, page.rows("projects"), one_line(page.params["topic"])
    page.sufficient = bool(projects)
    habits = [row for row in page.rows("preferences") if _is_about_code(row)]
    language = _language(projects, habits, topic)
    habits = [row for row in habits if not _is_rival(row, language)][:HABITS_SHOWN]
    page.keep("preferences", habits)
    page.tell("prompt" if projects else "prompt_unlike", count=len(projects), topic=topic)
    if not projects and not habits:
        return
    page.write("---", say("task_in" if language else "task", topic=topic, language=language))
    for row in projects:
        about = say.quote(row["summary"], 240) if row["summary"] else ""
        name = one_line(row["project"]) + (f" ({one_line(row['path'])})" if row["path"] else "")
        facts = [(part, row[part]) for part in ("libraries", "layout") if row[part]]
        lines = [about, say("written_in", **row) if row["language"] else ""]
        lines += [
            say(part, names=", ".join(one_line(name, 60) for name in names))
            for part, names in facts
        ]
        page.bullets(say("model_project", name=name), lines)
    page.bullets(say("conventions"), map(page.claim, habits))
    if projects:
        page.tell("follow_them")


def _is_about_code(row: Row) -> bool:
    subject = set(terms(f"{row['subject']} {row['text']}"))
    return (
        row["subject"] != "spoken language"
        and not row["subject"].startswith("writing")
        and (bool(subject & CODING) or bool(language_called(row["value"])))
    )


def _is_rival(row: Row, language: str | None) -> bool:
    """A habit of writing other projects in another language would only confuse the reader."""
    is_language = row["predicate"] == "habit" and row["subject"].startswith("language")
    return bool(is_language and row["value"] != language)


def _language(projects: list[Row], habits: list[Row], topic: str) -> str | None:
    """The one that was asked for, or stated; else that of the projects, or the usual one."""
    asked = (language_called(word) for word in topic.split() if not word.islower())
    liked = [row for row in habits if row["stance"] != "avoids"]
    stated = (language_called(row["value"]) for row in liked if row["predicate"] != "habit")
    used = (name for name, _ in Counter(row["language"] for row in projects).most_common())
    usual = (row["value"] for row in liked if row["subject"] == "language")
    return next(filter(None, (*asked, *stated, *used, *usual)), None)


class SimilarSlots(Slots):
    @property
    def searched_for(self) -> list[str]:
        """What a request asks to build is new, so no project need hold its words."""
        return super().searched_for if any(it.is_stop for it in self.wording.words[:1]) else []

    def names_someone(self, word: Word) -> bool:
        """A capital is not enough: "a Discord bot" names nobody."""
        return self.wording.is_person(word)


KIND = QuestionKind(__name__, view=similar, slots=SimilarSlots)
