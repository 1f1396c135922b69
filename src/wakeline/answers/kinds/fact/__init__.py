"""A factual question: the answer, the sentence that gives it, and how far it can be trusted."""

from datetime import date, timedelta

from wakeline.answers.computing.shapes import gives_no_count, is_one_of_several
from wakeline.answers.kinds import QuestionKind
from wakeline.answers.reading.statements import QUOTE_CHARACTERS
from wakeline.answers.steps.beliefs import table_of
from wakeline.answers.views import trust
from wakeline.answers.views.events import as_event
from wakeline.answers.views.excerpts import Question
from wakeline.answers.views.page import UNNAMED, Page
from wakeline.core.answer import Row
from wakeline.core.overruled import Overruled
from wakeline.core.text import Block, Line, joined
from wakeline.language.phrasing import one_line

ALSO_SHOWN, CLAIMS_SHOWN = 3, 2
TITLE_CHARACTERS, SHORT_QUOTE = 80, 160
OLD = timedelta(days=365)


def fact(page: Page) -> None:
    question = Question(page.params["question"], page.context)
    is_found = page.run.found["passages"].sufficient
    shortfall = _shortfall(page) if is_found else ""
    is_found = is_found and not shortfall
    page.notices += page.run.found["passages"].notices
    overruled = _overruled(page)
    remembered = page.rows("remembered")
    stated = [] if remembered else _stated(page, question)
    page.keep("stated", stated)
    page.sufficient = bool(remembered or stated) or is_found
    if remembered or stated:
        page.confidence = 1
    page.keep("passages", passages := _believed_first(page, question))
    shown = passages[: 1 + ALSO_SHOWN]
    claims = [row for row in page.rows("claims") if shown and _bears_on(row, shown[0], question)]
    page.keep("claims", sorted(claims, key=lambda row: row["superseded"]))
    conflicts = [
        sides
        for sides in trust.sides_by_conflict(page.rows("conflicts"))
        if page.sufficient and any(_is_at_issue(side, shown, question) for side in sides)
    ]
    page.keep("conflicts", [side for sides in conflicts for side in sides])

    page.write(*map(page.claim, [*remembered, *stated]))
    shown = [row for row in shown if not any(row["id"] in each["evidence"] for each in remembered)]
    if remembered:
        shown = [
            it for it in shown if 2 * len(question.shared_with(it["text"])) > len(question.terms)
        ]
    elif is_found:
        best = shown.pop(0)
        beside = [row for row in shown if _is_beside(row, best)]
        _answer(page, best, beside, question)
        shown = [row for row in shown if row not in beside]
    elif shown and shown[0]["is_contrary"]:
        page.write(joined(" ", page.say("contrary"), _cited(page, shown.pop(0), QUOTE_CHARACTERS)))
    elif not stated:
        page.tell(shortfall or "not_enough")
    trust.tell_overruled(page, overruled)
    for sides in conflicts:
        page.bullets(page.say("conflict"), map(page.claim, sides))
    if "discussed" in page.tables:
        discussed = {row["id"]: row for row in page.rows("discussed")}
        shown = [row for row in shown if row["id"] not in discussed]
        if is_found:
            discussed.pop(passages[0]["id"], None)
        page.bullets(page.say("discussed"), (_said(page, row) for row in discussed.values()))
    lines = (as_event(page, row, question) or _cited(page, row) for row in shown)
    page.bullets(page.say("also" if page.sufficient else "nearest"), lines)


def _shortfall(page: Page) -> str:
    """The phrase that says so, if the best sentence is not of the shape that was asked for."""
    question, best = page.params["question"], page.rows("passages")[0]
    answer = best["answer"] if best["answer_is"] == "words" else ""
    if gives_no_count(question, answer, best["quote"], page.context.now):
        return "not_enough"
    return "only_one" if is_one_of_several(question, answer, best["quote"]) else ""


def _overruled(page: Page) -> list[Overruled]:
    """The verdicts against what would have answered. A Fact in its place counts as remembered."""
    if "overruled" not in page.tables:
        return []
    verdicts = [Overruled(**row) for row in page.rows("overruled")]
    ids = dict.fromkeys(each.fact_id for each in verdicts if each.fact_id)
    facts = list(filter(None, (page.context.knowledge.find(id, page.context.scope) for id in ids)))
    if facts and not page.rows("remembered"):
        page.tables["remembered"] = table_of(facts)
    return verdicts


def _stated(page: Page, question: Question) -> list[Row]:
    """Todos and remembered answers that no passage holds. One shared word does not pick one."""
    unwritten = (row for row in page.rows("stated") if not row["evidence"])
    return [row for row in unwritten if len(question.shared_with(row["text"])) > 1]


def _believed_first(page: Page, question: Question) -> list[Row]:
    """If what answers is one side of a conflict, the side that is a Fact or else newest leads."""
    passages = page.rows("passages")
    if not page.run.found["passages"].sufficient or question.has("speech"):
        return passages
    for sides in trust.sides_by_conflict(page.rows("conflicts")):
        if any(_bears_on(side, passages[0], question) for side in sides):
            believed = min(sides, key=lambda side: side["trust"] != "fact")
            return sorted(passages, key=lambda row: not _bears_on(believed, row, question))
    return passages


def _is_beside(row: Row, best: Row) -> bool:
    return bool(row["is_earlier"] or row["is_replied_to"]) and row["at"] <= best["at"]


def _answer(page: Page, row: Row, beside: list[Row], question: Question) -> None:
    if event := as_event(page, row, question):
        page.write(event)
        return
    is_telling = row["title"] not in row["quote"] and row["title"] != row["author"]
    title = page.say.quote(row["title"], TITLE_CHARACTERS) if is_telling else ""
    quote = _quote(page, row, QUOTE_CHARACTERS)
    lines = (
        Line.of(lead_of(page, row), "lead"),
        Line.of(quote, "excerpt"),
        Line.of(joined(" ", "—", title, page.source(row)), "origin"),
    )
    page.blocks.append(Block([line for line in lines if line.spans]))
    in_conflict = {id for side in page.rows("conflicts") for id in (side["id"], *side["evidence"])}
    for each in (each for each in beside if each["id"] not in in_conflict):
        label = page.say("earlier" if each["is_earlier"] else "replied_to")
        page.write(joined(" ", label, _cited(page, each)))
    claims = page.rows("claims")
    page.write(*(page.claim(it) for it in claims[:CLAIMS_SHOWN] if it["id"] not in in_conflict))
    if not claims and page.say.now - row["at"] > OLD:
        page.tell("old", at=row["at"])


def lead_of(page: Page, row: Row) -> str:
    answer = row["answer"]
    match row["answer_is"]:
        case "words":
            return page.say.quote(answer)
        case "day":
            return page.say.date(date.fromisoformat(answer))
        case "author":
            return page.say(UNNAMED[answer]).capitalize() if answer in UNNAMED else one_line(answer)
        case "yes" | "no":
            return page.say(answer)
    return ""


def _quote(page: Page, row: Row, limit: int) -> str:
    quote = page.say.quote(row["quote"], limit)
    return page.say("loose_words", quote=quote) if row["loose_words"] else quote


def _said(page: Page, row: Row) -> str:
    return joined(" ", page.say.quote(row["text"], QUOTE_CHARACTERS), page.source(row))


def _cited(page: Page, row: Row, limit: int = SHORT_QUOTE) -> str:
    return joined(" ", _quote(page, row, limit), page.source(row))


def _is_at_issue(side: Row, shown: list[Row], question: Question) -> bool:
    """It shares words with the question, or comes from a passage that matched by meaning alone."""
    is_by_meaning = bool(shown) and not question.shared_with(shown[0]["text"])
    return bool(question.shared_with(f"{side['subject']} {side['value']}")) or (
        is_by_meaning and shown[0]["id"] in side["evidence"]
    )


def _bears_on(claim: Row, passage: Row, question: Question) -> bool:
    """Whether a claim was read from the part of a passage that the question is about."""
    is_general = claim["predicate"] in ("habit", "context") and claim["trust"] == "assertion"
    return (
        not is_general
        and passage["id"] in claim["evidence"]
        and bool(question.shared_with(claim["text"]))
    )


KIND = QuestionKind(__name__, view=fact)
