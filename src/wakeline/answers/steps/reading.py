"""The step that reads the evidence for a question."""

from dataclasses import asdict
from functools import partial

from wakeline.answers import reading
from wakeline.answers.context import Context
from wakeline.answers.plan import Read
from wakeline.answers.steps import finding
from wakeline.answers.steps.succession import Value, led_by_the_value_meant
from wakeline.core.answer import Column, Findings, Row, Table, distinct
from wakeline.core.records import Item
from wakeline.knowledge import discussions
from wakeline.search.ranking.sufficiency import RELEVANT

COLUMNS = (
    *finding.COLUMNS,
    Column("quote"),  # the sentence that answers, within the passage that is the row's `text`
    Column("answer"),  # in a few words, if it can be had
    Column("answer_is"),  # words (the source's own), author, day, yes or no
    Column("confidence", "number"),  # of the first row: the chance that it answers
    Column("is_earlier", "boolean"),  # it gives the value that held before the first row's
    Column("is_replied_to", "boolean"),  # the first row is the reply to it
    Column("is_contrary", "boolean"),  # it denies what the question takes for granted
)
OVERRULED_COLUMNS = tuple(map(Column, ("id", "quote", "fact_id", "fact")))
ROWS = 10
COMMITS_FOLLOWED = 3


def read(step: Read, context: Context, *, meant: Value | None = None) -> Findings:
    """`meant` is which value leads if there have been several. By default, the question tells."""
    scope = context.scope_of(step)
    evidence = reading.read(step.question, context, scope)
    answering = evidence.statements[: evidence.is_sufficient or evidence.is_contrary]
    replied_to = answering[0].replies_to if answering else None
    beside = (evidence.earlier, replied_to)
    by_part: dict[object, reading.Statement] = {}
    for each in filter(None, (*answering, *beside, *filter(_is_near, evidence.statements))):
        by_part.setdefault((each.part.item.id, each.part.text), each)
    kept = list(by_part.values())[:ROWS]
    rows = [_row(each, evidence) | {"is_replied_to": each is replied_to} for each in kept]
    table = Table(COLUMNS, rows, distinct(each.part.citation for each in kept))
    is_read = evidence.is_sufficient
    led = led_by_the_value_meant(table, kept[0], meant, scope, context) if is_read else None
    tables = {"": led or table}
    if evidence.overruled:
        tables["overruled"] = Table(OVERRULED_COLUMNS, list(map(asdict, evidence.overruled)))
    if said := _discussed(step, context, kept[:COMMITS_FOLLOWED]):
        cited = [each.citation for each in said]
        tables["discussed"] = Table(finding.COLUMNS, list(map(finding.row_of, said)), cited)
    return Findings(
        sufficient=led is not None,
        confidence=evidence.confidence,
        tables=tables,
        notices=context.reader.notices() if context.reader else (),
    )


def _discussed(step: Read, context: Context, leading: list[reading.Statement]) -> list[Item]:
    """A commit says what changed, and the discussion that it names says why."""
    if not leading or leading[0].asked.wants is not reading.Wants.REASON:
        return []
    scope, worth = context.scope_of(step), partial(context.knowledge.similarity, step.question)
    with context.store.read() as db:
        found = (discussions.most_telling(db, scope, it.part.item, worth) for it in leading)
        return next(filter(None, found), [])


def _is_near(statement: reading.Statement) -> bool:
    """In its own language, a passage with none of the question's words is rarely worth a look."""
    shares_something = statement.asked.share_in(statement.passage.terms) or statement.is_foreign
    return bool(shares_something) and statement.passage.found.confidence >= RELEVANT


def _row(statement: reading.Statement, evidence: reading.Evidence) -> Row:
    part, lead = statement.part, statement.lead
    return finding.row_of(part.item) | {
        "text": part.text,
        "at": part.at,
        "day": part.at.date(),
        "author": part.author,
        "loose_words": part.is_loose_words,
        "similarity": statement.passage.found.similarity,
        "quote": statement.quote,
        "answer": lead and str(lead.value or lead.kind),
        "answer_is": lead and lead.kind,
        "confidence": round(evidence.confidence, 3)
        if statement is evidence.statements[0]
        else None,
        "is_earlier": statement is evidence.earlier,
        "is_contrary": evidence.is_contrary and statement is evidence.statements[0],
    }
