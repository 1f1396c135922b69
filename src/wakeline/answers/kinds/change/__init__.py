"""A change to a project: "Who fixed the timer?", "Which release first had cones?"."""

from functools import cached_property

from wakeline.answers.computing.releases import VERSION
from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import PARSED, POSSIBLE, Slots
from wakeline.answers.navigator.unread import Unread, pattern
from wakeline.answers.steps.changes import LATEST
from wakeline.answers.views.page import UNNAMED, Page
from wakeline.answers.words import negation_in
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME
from wakeline.core.text import joined
from wakeline.language.phrasing import one_line

COMMITS_SHOWN = 3
_RELEASE = pattern(r"release|version|верси\w+|релиз\w*")
# A project's name has been taken out. Any other is of something that the user does not release.
_WHICH_RELEASE = pattern(
    r"""^((in|since|with|from) )?(which|what)( \0+)? (release|version)(?! of \w)
    |^(в|с) как(ой|ом|ого) (верси[ию]|релиз[еа])"""
)
_WHO = pattern("^(who|кто)|^whose(?= (pr|patch|commit|change|fix))")
# The verbs that are true of any change. Another, such as "removed", must stand in its text.
_MADE = pattern(
    r"""add(ed|s)?|contributed?|implement(ed)?|introduced?|wr[io]te|authored|sent|submitted|made|did
    |help(ed)?|fix(ed)?|добавил[аи]?|написал[аи]?|сделал[аи]?|реализовал[аи]?|исправил[аи]?"""
)
_HELD = pattern(
    r"""(first )?(had|ha(s|ve)(?! to )|add(ed)?|introduced?|ship(ped)?|land(ed)?|included?
    |br(ing|ought)|(go|went|c[oa]me) out|appear(ed)?|arrived?)|first
    |появил\w+|добав\w+|вош(ел|ёл|л[аои])"""
)
_DID = lazy_regex(r"[\0 ]*\w+ed ")  # "dropped" or "fixed", which stays to describe the change
_A_CHANGE = pattern("(the )?(only )?(patch|change|commit|pr|pull request|contribution)|патч")
_OF_COMMITS = pattern("patch|commit|pr|pull request|contributed|helped|патч")
_IN_NOTES = pattern(r"only|listed|behind|item|entry|(release )?notes|changelog|bug(?= fix)")
_WITHIN = lazy_regex(r"\b(in|в)[\0 ]+(the|version|версии)?[\0 ]*$")
_LATEST = pattern("(latest|last|newest) (release|version)")
_SOMEONES = pattern(r"(?P<name>\w+( \w+)?)'s")


class ChangeSlots(Slots):
    @cached_property
    def params(self) -> dict[str, str]:
        rest = Unread(self.question)
        if not (_RELEASE.search(rest.text) or _WHO.match(rest.text)) or negation_in(rest.text):
            return {}
        rest.text = rest.text.replace(self.when, "") if self.when else rest.text
        found = {"when": self.when, "project": self._project(rest)}
        if rest.take(_WHICH_RELEASE):
            if not (_HELD.search(rest.text) or _DID.match(rest.text)):
                return {}
            author = self._author(rest)
            rest.take_all(_HELD)
            found |= {"asks": "release", "author": author}
        elif rest.take(_WHO) and (rest.take(_MADE) or _A_CHANGE.search(rest.text)):
            found |= {"asks": "who", "release": self._release(rest)}
        else:
            return {}
        rest.take_all(_A_CHANGE)
        found["topic"] = rest.take_words(rest.words)
        is_told = found["topic"] or found.get("author") or found.get("release")
        return {name: value for name, value in found.items() if value and is_told}

    def chance(self, guess: float) -> float:
        """Most things that somebody fixed or wrote are no commits, so a passage may go first."""
        is_plain = _RELEASE.search(self.question) or _OF_COMMITS.search(self.question)
        return bool(self.params) * (PARSED if is_plain or "release" in self.params else POSSIBLE)

    def _project(self, rest: Unread) -> str:
        for word in rest.words:
            if project := self.context.project_meant(word.text):
                end = word.end + 2 * rest.text.startswith("'s", word.end)
                rest.drop(word.start, end)
                return project
        return ""

    def _author(self, rest: Unread) -> str:
        found = _SOMEONES.search(rest.text)
        for name in (found["name"], found["name"].split()[-1]) if found else ():
            if found and self.context.people_called(name):
                rest.drop(found.end("name") - len(name), found.end())
                return name
        return ""

    def _release(self, rest: Unread) -> str:
        """Only one that the change is said to be in. "Mypy 1.16" is part of what it was."""
        version = VERSION.search(rest.text)
        before = rest.text[: version.start()] if version else ""
        is_within = version and "." in version[1] and _WITHIN.search(before)
        named = rest.take(VERSION) if is_within else rest.take(_LATEST)
        if named:
            rest.take_all(_IN_NOTES)
        return (named[0] if is_within else LATEST) if named else ""


def change(page: Page) -> None:
    rows = page.rows("found")[:COMMITS_SHOWN]
    page.keep("found", rows)
    if not page.sufficient:
        page.tell("not_enough")
    elif page.params["asks"] == "who":
        author, others = rows[0]["author"] or ME, rows[0]["co_authors"]
        name = page.say(UNNAMED[author]).capitalize() if author in UNNAMED else one_line(author)
        together = page.say("together", names=[*map(one_line, others)]) if others else ""
        page.write(joined(", ", name, together), *map(page.happening, rows))
    else:
        release, *commits = rows
        lead = joined(", ", one_line(release["version"]), page.dated(release["at"]))
        page.write(lead, page.happening(release))
        page.bullets(page.say("holds"), map(page.happening, commits))
        if not commits:
            page.tell("first_told")


KIND = QuestionKind(__name__, view=change, slots=ChangeSlots)
