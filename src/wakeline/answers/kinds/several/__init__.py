"""A list, written whole or drawn from several sentences: "Which trips did I book in August?"."""

from wakeline.answers.computing.shapes import PLURAL
from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import RECOGNISED, Slots
from wakeline.answers.navigator.unread import Unread, pattern
from wakeline.answers.views.page import TOLD_CHARACTERS, Page
from wakeline.answers.words import words_of
from wakeline.core.answer import Row
from wakeline.core.patterns import lazy_regex
from wakeline.core.text import joined
from wakeline.language.terms import terms

MOST_MEMBERS, MEMBER_CHARACTERS, ONE_LINE = 12, 70, 380
_ENUMERATION = lazy_regex(r",.*,| and | и ")
_WHO = pattern("^(who|кто)")
_DOER = pattern("^(did|have) (i|we)|^(я|мы)")


class SeveralSlots(Slots):
    def chance(self, guess: float) -> float:
        """Within a period, "who" may well be several."""
        is_plural = PLURAL.match(self.question) or (_WHO.match(self.question) and self.when)
        return RECOGNISED * bool(is_plural)

    @property
    def sort(self) -> str:
        asked = PLURAL.match(self.question)
        return (asked["sort"] or asked["sort_ru"]).strip() if asked else ""

    @property
    def deed(self) -> str:
        """What the user did to each. A verb alone says too little of all time."""
        asked = PLURAL.match(self.question)
        rest = Unread(self.question[asked.end() :].replace(self.when, "") if asked else "")
        words = rest.words if rest.take(_DOER) else []
        telling = [word for word in words if not self.context.project_called(word.text)]
        return rest.take_words(words) if len(telling) > 1 or self.when else ""


def several(page: Page) -> None:
    if page.rows("lines") and page.rows("lines")[0]["is_whole"]:
        _whole(page)
        return
    table, members = "deeds", _deeds(page)
    if not 1 < len(members) <= MOST_MEMBERS:
        table, members = "lines", {row["answer"]: row for row in page.rows("lines")}
        if _is_listed_already(page):
            members = {}
        elif len(answers := _answers(page)) > max(len(members), 1):
            table, members = "passages", answers
    page.tables = {table: page.tables[table]}
    page.keep(table, list(members.values()))
    page.sufficient = len(members) > 1
    if not page.sufficient:
        page.tell("not_enough")
        return
    page.write(joined(", ", *(page.say.quote(each, MEMBER_CHARACTERS) for each in members)))
    heading = page.say("drawn_from", count=len(members))
    page.bullets(heading, map(page.happening, members.values()), MOST_MEMBERS)


def _whole(page: Page) -> None:
    """All are first named in one line, however long each is."""
    rows = page.rows("lines")
    page.tables, page.confidence = {"lines": page.tables["lines"]}, None
    entries = [row["answer"] for row in rows]
    limit = max(ONE_LINE // len(entries), MEMBER_CHARACTERS // 2)
    page.write(joined(", ", *(page.say.quote(each, limit) for each in entries)))
    listed = joined(" ", page.say("listed_under"), page.happening(rows[0]))
    if max(map(len, entries)) > limit:
        page.bullets(listed, (page.say.quote(it, TOLD_CHARACTERS) for it in entries), len(entries))
    else:
        page.write(listed)


def _deeds(page: Page) -> dict[str, Row]:
    """The sentences that open with a verb, each by what it says beyond the deed."""
    deed = terms(page.params["deed"])
    members: dict[str, Row] = {}
    for row in page.rows("deeds"):
        words = [word for word in words_of(row["quote"]) if not word.is_stop]
        news = [word for word in words[1:] if word.stem not in deed]
        is_reworded = len(words) > 1 and deed[1:] == [words[1].stem] and words[0].text.istitle()
        if news and (is_reworded or terms(words[0].text) == deed[:1]):
            members.setdefault(row["quote"][news[0].start :].rstrip(".;"), row)
    return members


def _is_listed_already(page: Page) -> bool:
    """By one sentence, which then answers as any other would."""
    best = page.rows("passages")[0] if page.run.found["passages"].sufficient else None
    return bool(
        best and (_ENUMERATION.search(best["answer"] or "") or best["quote"].count(",") > 2)
    )


def _answers(page: Page) -> dict[str, Row]:
    """The different answers of the passages that were read, once one of them is sure."""
    window = page.context.window(page.params["when"])
    members: dict[str, Row] = {}
    for row in page.rows("passages") if page.run.found["passages"].sufficient else []:
        answer = row["answer"] if row["answer_is"] == "words" else ""
        is_in_time = not window or window.since <= row["at"] < window.until
        is_new = all(set(answer.split()) - set(each.split()) for each in members)
        if answer and is_in_time and is_new:
            members[answer] = row
    return members


KIND = QuestionKind(__name__, view=several, slots=SeveralSlots)
