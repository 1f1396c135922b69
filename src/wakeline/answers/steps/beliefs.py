"""Steps that read Facts and Assertions."""

from collections.abc import Sequence

from wakeline.answers.context import Context
from wakeline.answers.plan import Claims, Conflicts, Preferences, Recall
from wakeline.answers.words import words_of
from wakeline.core.answer import Column, Row, Table, distinct
from wakeline.core.assertions import Assertion, Predicate
from wakeline.extract.lexicon import meaning
from wakeline.store import assertions

COLUMNS = (
    *map(Column, ("id", "text", "predicate", "subject", "value", "stance", "project", "trust")),
    Column("confidence", "number"),
    Column("stale", "boolean"),
    Column("superseded", "boolean"),
    *(Column(name, "time") for name in ("at", "said", "due", "done")),
    Column("evidence", "evidence"),
)
CITED_FOR_EACH = 3


def claims(step: Claims, context: Context, *of: Table) -> Table:
    if of:
        found = context.knowledge.resting_on([each.id for each in of[0].evidence], context.scope)
        found = [each for each in found if not step.predicates or each.predicate in step.predicates]
        return table_of(found[: step.limit])
    window = context.window(step.when)
    about = meaning(" ".join(word.text for word in words_of(step.text) if not word.is_stop))
    held = (min(window.since, context.now), min(window.until, context.now)) if window else None
    wanted = assertions.Filter(predicates=step.predicates or None, held=held)
    with context.store.read() as db:
        if not step.text:
            return table_of(assertions.select(db, context.scope, wanted, step.limit))
        found = assertions.sharing_terms(db, context.scope, about, wanted, step.limit)
        on_it = [each for each in found if about <= meaning(f"{each.text} {each.subject}")]
        return table_of(assertions.with_evidence(db, context.scope, on_it))


def has_changed(topic: str, when: str, context: Context) -> bool:
    """Whether something that was on record about the topic then is so no longer."""
    changeable = [Predicate.STATEMENT, Predicate.ANSWER]
    step = Claims(op="claims", predicates=changeable, text=topic, when=when)
    return any(row["superseded"] for row in claims(step, context).rows)


def preferences(step: Preferences, context: Context) -> Table:
    return table_of(context.knowledge.preferences(context.scope, step.limit))


def conflicts(step: Conflicts, context: Context, of: Table) -> Table:
    ids = {citation.id for citation in of.evidence} | {str(row.get("id")) for row in of.rows}
    return conflicts_around(ids, context)


def conflicts_around(ids: set[str], context: Context) -> Table:
    """The sides of each, the latest said first. `ids` are those of Items or Assertions."""
    sides = [
        (conflict.id, side)
        for conflict in context.knowledge.conflicts(context.scope, around=ids)
        if any(ids & {each.id, *(cited.id for cited in each.evidence)} for each in conflict.sides)
        for side in conflict.sides
    ]
    table = table_of([side for _, side in sides])
    rows = [{"conflict": id} | row for (id, _), row in zip(sides, table.rows, strict=True)]
    return Table([Column("conflict"), *COLUMNS], rows, table.evidence)


def recall(step: Recall, context: Context) -> Table:
    recalled = (
        context.knowledge.recall(step.key, None, context.scope, suggest=False) if step.key else None
    )
    if not recalled or not recalled.id or recalled.fallback:
        return table_of([])
    return table_of(list(filter(None, [context.knowledge.find(recalled.id, context.scope)])))


def table_of(found: Sequence[Assertion]) -> Table:
    cited = (each.citation for assertion in found for each in assertion.evidence[:CITED_FOR_EACH])
    return Table(COLUMNS, list(map(_row, found)), distinct(cited))


def _row(assertion: Assertion) -> Row:
    return {
        "id": assertion.id,
        "text": assertion.text,
        "predicate": str(assertion.predicate),
        "subject": assertion.subject,
        "value": assertion.value,
        "stance": assertion.as_preference.stance,
        "project": assertion.project,
        "trust": str(assertion.trust),
        "confidence": assertion.confidence,
        "stale": assertion.stale,
        "superseded": assertion.valid_until is not None,
        "at": assertion.at,
        "said": assertion.last_seen,
        "due": assertion.as_todo.due_at,
        "done": assertion.done_at,
        "evidence": [each.id for each in assertion.evidence[:CITED_FOR_EACH]],
    }
