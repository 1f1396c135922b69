"""What is to be done, the most pressing first."""

import re
from functools import cached_property

from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import Slots
from wakeline.answers.navigator.unread import pattern
from wakeline.answers.navigator.wording import Wording
from wakeline.answers.views.page import Page
from wakeline.core.answer import Row
from wakeline.core.text import cite
from wakeline.language.phrasing import one_line

_PROMISE = pattern(r"promis\w+|commit(ted to|ments?)|said? i('d| would)|(по)?обеща\w+")
_DEADLINE = pattern(
    r"""(?P<denied>(no|not|without|lack(s|ing)?|\w+n['’]t|не|нет|без)
    ( (have|has|got|an?|any|yet|set|име\w+|указан\w*|задан\w*))* )?
    ((?P<late>overdue|past (the(ir)? |its )?(due( dates?)?|deadlines?)
    |late(?=\W*$| (on|for|with|tasks|todos) )|behind
    |missed (\w+ )?deadlines?|deadlines? (\w+ ){0,2}(miss(ed)?|passed)|просроч\w+|опазд\w+
    |(пропу|ист[её]к|прош[её]?л)\w* (срок|дедлайн)\w*
    |(срок|дедлайн)\w* (\w+ )?(пропу|ист[её]к|прош[её]?л)\w*)
    |(?P<undated>undated|бессрочн\w+)|deadlines?|(due )?dates?|dated|срок\w*|дедлайн\w*|даты)"""
)
_JOINED = pattern("and|or|и|или")


class TodoSlots(Slots):
    @cached_property
    def _of_deadline(self) -> re.Match[str] | None:
        """In "anything urgent or late?", it adds to what is wanted and narrows nothing."""
        found = _DEADLINE.search(self.question)
        is_added = found and not found["denied"] and _JOINED.search(self.question)
        return None if is_added else found

    @cached_property
    def wording(self) -> Wording:
        """The words of the deadline are heeded, and so is their negation."""
        start, end = self._of_deadline.span() if self._of_deadline else (0, 0)
        rest = self.question[:start].ljust(end) + self.question[end:]
        return Wording(rest, self.kind.framing, self.context)

    @property
    def deadline(self) -> str:
        if not (found := self._of_deadline):
            return ""
        if found["late"]:
            return "not overdue" if found["denied"] else "overdue"
        return "undated" if bool(found["denied"]) != bool(found["undated"]) else "dated"

    @cached_property
    def topic(self) -> str:
        return self.wording.topic(without=self.party.name)

    @property
    def promised(self) -> str:
        found = _PROMISE.search(self.question)
        return found[0] if found else ""


def todos(page: Page) -> None:
    page.looks_ahead = True
    if not page.rows("todos"):
        page.tell("no_todos")
    for state in ("open", "suggested"):
        rows = (row for row in page.rows("todos") if row["state"] == state)
        page.bullets(page.say(f"todos_{state}"), (todo_line(page, row) for row in rows))


def todo_line(page: Page, row: Row) -> str:
    """Only what the user has vouched for stands unquoted."""
    if row["state"] == "open":
        return f"{one_line(row['text'])} ({one_line(row['why'])})" + cite(row["id"])
    remark = one_line(". ".join(filter(None, (row["why"], row["reason"]))))
    return page.say.quote(row["text"]) + f" ({remark})" + cite(row["id"])


KIND = QuestionKind(__name__, view=todos, slots=TodoSlots)
