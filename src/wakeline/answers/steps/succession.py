"""Of the values that one thing has had, the one that a question is after leads."""

import math
from dataclasses import replace
from enum import Enum, auto

from wakeline.answers.context import Context
from wakeline.answers.navigator.unread import pattern
from wakeline.answers.reading import Statement, Wants
from wakeline.answers.steps import finding
from wakeline.core.answer import Row, Table, distinct
from wakeline.core.assertions import Assertion, Claim, Predicate
from wakeline.core.overruled import is_quoted_in
from wakeline.core.scope import Scope
from wakeline.language.terms import terms
from wakeline.store import assertions

VALUES_COMPARED = 200
_CHANGEABLE = (Predicate.STATEMENT, Predicate.PREFERENCE)
_MEASURED = ((Wants.TIME, "date"), (Wants.PERSON, "owner"))
_LOOKING_BACK = pattern(
    r"""(?P<first>(the|my|our) first|original(ly)?|initial(ly)?|at first|\w*начальн\w+|сначала)
    |(?P<previous>previous(ly)?|former(ly)?|(?<!how\s)old|earlier|used? to be|before(?=\W*$)
    |раньше|ранее|прежде|прежн\w+|предыдущ\w+|стар(ый|ая|ое|ые|ой|ую))"""
)
_BOUNDED = pattern("before|prior to|until|when|до|перед|когда")


class Value(Enum):
    IN_FORCE = auto()
    PREVIOUS = auto()
    FIRST = auto()


def led_by_the_value_meant(
    table: Table, best: Statement, meant: Value | None, scope: Scope, context: Context
) -> Table | None:
    """`best` is its first row. None if that is superseded, by something that cannot be shown."""
    if not (own := _stated_in(best, context)):
        return table
    meant = meant or _meant(best, own, scope, context)
    if not meant or (meant is Value.IN_FORCE and not own.valid_until):
        return table
    values = [own, *_rivals_of(own, scope, context)]
    if meant is Value.FIRST:
        chosen = min(values, key=lambda each: each.valid_from)
    else:
        fitting = (it for it in values if bool(it.valid_until) == (meant is Value.PREVIOUS))
        chosen = max(fitting, key=lambda each: each.last_seen, default=own)
    led = _led_by(chosen, own, table, context) if chosen is not own else None
    return led if meant is Value.IN_FORCE else led or table


def _stated_in(best: Statement, context: Context) -> Assertion | None:
    """A sentence may state several things. The one whose value leads is meant."""
    item = best.part.item
    stated = [
        each
        for each in context.assertions_from([item.id])
        if each.predicate in _CHANGEABLE
        and any(
            it.id == item.id and it.current and is_quoted_in(it.quote, best.sentence)
            for it in each.evidence
        )
    ]
    words = {*best.asked.terms, *terms(str(best.lead.value if best.lead else ""))}
    return max(
        stated,
        key=lambda it: len(words.intersection(terms(f"{it.subject} {it.value}"))),
        default=None,
    )


def _meant(best: Statement, own: Assertion, scope: Scope, context: Context) -> Value | None:
    """None if it is of what was said or so at some time, which no later change undoes."""
    asked = best.asked
    ends = filter(None, (scope.until, asked.window.until if asked.window else None))
    if asked.wants_what_was_said or any(end <= context.now for end in ends):
        return None
    is_of_its_value = _is_of_its_value(asked.wants, own)
    cue = _LOOKING_BACK.search(asked.text) if is_of_its_value else None
    if cue and cue[0].split()[-1].lower() not in own.text.lower():  # "the old mill" is a name
        return Value.FIRST if cue["first"] else Value.PREVIOUS
    if asked.is_of_now:
        return Value.IN_FORCE
    has_happened = (
        own.valid_until
        and (own.as_statement.holds_until or math.inf) <= own.valid_until.timestamp()
    )
    is_placed = _BOUNDED.search(asked.text) or asked.terms.issuperset(terms(own.value))
    is_history = asked.is_past and (is_placed or has_happened or not is_of_its_value)
    return None if is_history else Value.IN_FORCE


def _is_of_its_value(wants: Wants, own: Assertion) -> bool:
    """Not in "Who sent the quote?" or "When did it come?"."""
    return wants in (Wants.THING, Wants.NUMBER) or (wants, own.as_statement.measure) in _MEASURED


def _rivals_of(own: Assertion, scope: Scope, context: Context) -> list[Assertion]:
    """By the rule that set them against each other."""
    claim = Claim(
        predicate=own.predicate,
        type=own.type,
        text=own.text,
        terms=frozenset(own.terms),
        subject=own.subject,
        value=own.value,
        data=own.data,
    )
    wanted = assertions.Filter(predicates=[own.predicate], with_superseded=True)
    with context.store.read() as db:
        near = assertions.sharing_terms(db, scope, own.terms, wanted, VALUES_COMPARED)
    near = [it for it in near if own.project == it.project or not (own.project and it.project)]
    return [each for each in near if context.knowledge.ledger.rules.contradicts(claim, each)]


def _led_by(chosen: Assertion, own: Assertion, table: Table, context: Context) -> Table | None:
    """Its evidence gives the row, since it may have gone unread, or been edited away."""
    evidence = context.with_evidence([chosen])[0].evidence
    items = {item.id: item for item in context.items([each.id for each in evidence])}
    if not (said := next((each for each in evidence if each.id in items), None)):
        return None
    best = table.rows[0]
    was_the_value = (best["answer_is"] == "day" and own.as_statement.measure == "date") or (
        best["answer_is"] == "words" and set(terms(best["answer"])) & set(terms(own.value))
    )
    answer = chosen.value if was_the_value and chosen.value in said.quote else None
    at = chosen.last_seen if said is evidence[0] else said.at
    row: Row = best | finding.row_of(items[said.id])
    row |= {"text": said.quote, "quote": said.quote, "at": at, "day": at.date()}
    row |= {"answer": answer, "answer_is": "words" if answer else None}
    rest = [
        each
        | {"confidence": None, "is_replied_to": False}
        | {"is_earlier": each is best and not chosen.valid_until}
        for each in table.rows
        if not is_quoted_in(said.quote, each["quote"])
    ]
    cited = next((it for it in table.evidence if it.id == said.id), items[said.id].citation)
    return replace(table, rows=[row, *rest], evidence=distinct([cited, *table.evidence]))
