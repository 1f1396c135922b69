"""Statements that give a subject a date, a number, an owner or a choice."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from wakeline.core.assertions import Assertion, Claim, ContextType, Predicate
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import StatementData
from wakeline.core.records import Item, Kind
from wakeline.extract import lexicon, wordings
from wakeline.extract.lexicon import Sort
from wakeline.extract.rule import Rule, Similarity
from wakeline.extract.rules import clauses, prose, requirements, subjects, values
from wakeline.language.context_types import types_said

_MOST_PER_ITEM = 50
_LONGEST_SUBJECT = 8  # words
_ARTICLE = lazy_regex(r"^(?:the|our|наш\w*|an?(?= .* costs$)) ", re.IGNORECASE)
_MINE = lazy_regex(r"(?:my|мо[йяеёи])\b", re.IGNORECASE)
# Alone, these could be about anything, or hold several values at once.
_VAGUE = lexicon.Words(
    "date, time, total, price, size, length, number, result, answer, score, value, version, name,"
    " temperature, weather, problem, issue, idea, plan, goal, point, reason, thing, rest, example,"
    " option, step, page, friend, colleague, brother, sister, son, daughter, child, note, status,"
    " subject, title, tag, link, source, author, next, first, second, last, question, error,"
    " update, fix, monday, tuesday, wednesday, thursday, friday, saturday, sunday"
)
_RECURRING = lexicon.Words(
    "meeting, call, retro, demo, review, lunch, dinner, flight, class, workout"
)
_ONE_OF_SEVERAL = lexicon.Words("new, developer, intern, teammate, neighbour, customer")
_PERIODIC = lexicon.Words("daily, weekly, monthly")


def read(item: Item) -> Iterator[Claim]:
    yield from (required := list(requirements.read(item)))
    claims = [each for said in prose.declarations(item) for each in in_sentence(*said, item)]
    claims = [claim for claim in claims if all(claim.text not in it.text for it in required)]
    uses = Counter(claim.subject for claim in claims)
    # A text that gives one subject several values lists cases of it.
    yield from [claim for claim in claims if uses[claim.subject] == 1][:_MOST_PER_ITEM]


def in_sentence(written: str, plain: str, item: Item) -> list[Claim]:
    """One for each clause that states something."""
    found = (clauses.read(part, item) for part in wordings.pattern("next_clause").split(plain))
    return [claim for clause in found if clause and (claim := _claim(clause, written, item))]


def restated(known: Assertion, value: str, now: datetime) -> Claim:
    """The same subject with the user's value."""
    found = values.read_as(known.as_statement.measure, value, now)
    return Claim(
        predicate=known.predicate,
        type=known.type,
        text=f"{known.subject}: {value}",
        subject=known.subject,
        value=value,
        terms=_subject_terms(known) | {values.MARK + found.key},
        project=known.project,
        at=found.at,
        data=found.data,
    )


def same(claim: Claim, known: Assertion, _: Similarity) -> bool:
    one, other = claim.as_statement, known.as_statement
    is_same_value = _value_terms(claim) == _value_terms(known)
    is_translation = bool(one.option) and one.option == other.option
    return (
        (is_same_value or is_translation)
        and (claim.project, one.of) == (known.project, other.of)
        and subjects.are_one(claim, known)
    )


def contradicts(claim: Claim, known: Assertion) -> bool:
    """If both are about one time, which the store works out."""
    one, other = claim.as_statement, known.as_statement
    if not (values.differ(one, other) and subjects.are_one(claim, known)):
        return False
    if one.thread and other.thread and one.thread != other.thread:
        return False  # each deal has its own "volume"
    if one.among_others or other.among_others:
        return bool(values.kinds(one) and values.kinds(other))
    # "Anna is 34", "Anna is 170 cm"
    return len(_subject_terms(claim)) > 1 or one.of == other.of


def _subject_terms(statement: Claim | Assertion) -> frozenset[str]:
    return frozenset(term for term in statement.terms if not term.startswith(values.MARK))


def _value_terms(statement: Claim | Assertion) -> frozenset[str]:
    return frozenset(statement.terms) - _subject_terms(statement)


def _claim(found: clauses.Clause, sentence: str, item: Item) -> Claim | None:
    subject = _ARTICLE.sub("", found.subject)
    if len(subject.split()) > _LONGEST_SUBJECT or wordings.pattern("no_subject").search(subject):
        return None
    if found.is_label and (";" in sentence or _is_a_field(subject, item)):
        return None
    measure = found.value.data.measure
    is_named = any(term.sort is Sort.NAME for term in lexicon.read(subject))
    # Many notes have a "Deadline:" or a "Published:", and each has its own.
    is_event = measure == "date" and len(lexicon.meaning(subject) - _VAGUE.keys) > 1
    is_clear = is_named or is_event
    if found.is_label and not is_clear and (heading := _heading(item)):
        subject = f"{subject} ({heading})"
    if _MINE.match(subject) and not item.is_own_words:
        subject = f"{subject} ({item.author or item.title})"
    terms = lexicon.meaning(subject)
    if terms <= _VAGUE.keys or terms <= _ONE_OF_SEVERAL.keys:
        return None
    if _is_log_entry(found, terms, item):
        return None
    is_threaded = item.as_message.service == "mail" and not is_named
    return Claim(
        predicate=Predicate.STATEMENT,
        type=_type_of(sentence, measure),
        text=sentence,
        subject=subject,
        value=found.written,
        terms=_telling(terms, subject, found.value) | {values.MARK + found.value.key},
        project=item.project,
        confidence=0.75 if item.is_own_words else 0.6,
        at=found.value.at,
        data=found.value.data
        | StatementData(
            thread=(item.thread or "") if is_threaded and len(terms) == 1 else "",
            is_change=bool(wordings.pattern("change").search(sentence.replace(found.subject, ""))),
            holds_until=_holds_until(found.value, terms, item.at),
        ),
    )


def _is_a_field(label: str, item: Item) -> bool:
    """Outside one's own notes, `Label: value` is a header, a form's field or someone addressed."""
    if item.kind is not Kind.MESSAGE:
        return item.pool != "notes"
    return "\n" in item.text.strip() or " " not in label


def _holds_until(value: values.Value, terms: frozenset[str], said: datetime) -> float | None:
    """A date ahead is claimed until it comes, and the hour of "the call" for a day."""
    if value.data.days:
        last = datetime.combine(datetime.fromisoformat(value.data.days[1]), time.max, said.tzinfo)
        return last.timestamp() if last > said else None
    is_one_occasion = value.data.measure == "date" and terms <= _RECURRING.keys
    return (said + timedelta(days=1)).timestamp() if is_one_occasion else None


def _is_log_entry(found: clauses.Clause, terms: frozenset[str], item: Item) -> bool:
    """ "Taxi: 12 euros" and "Пробежка 5 км" note one occasion, and the next may differ."""
    data = found.value.data
    if not (found.is_verbless or found.is_label):
        return False
    if data.measure == "date":
        is_over = bool(data.days) and data.days[1] < f"{item.at:%Y-%m-%d}"
        is_one_of_many = bool(data.days) and not terms.isdisjoint(_PERIODIC.keys)
        is_header = found.is_label and wordings.pattern("of_the_text").fullmatch(found.subject)
        is_occasion = found.is_verbless and terms <= _RECURRING.keys
        return bool(is_over or is_one_of_many or is_header or is_occasion)
    if data.measure != "number" or wordings.pattern("standing_amount").search(found.subject):
        return False
    is_tracked = wordings.pattern("tracked_daily").search(f"{found.subject} {found.written}")
    return bool(found.is_verbless or is_tracked or data.unit in values.CURRENCIES)


def _type_of(sentence: str, measure: str) -> ContextType:
    if ContextType.ENTITY in types_said(sentence):
        return ContextType.ENTITY
    return ContextType.SEMANTIC if measure == "choice" else ContextType.STATE


def _telling(terms: frozenset[str], subject: str, value: values.Value) -> frozenset[str]:
    """Without the words that only name the measure or stress the value."""
    untelling = subjects.STRESSING.keys
    if value.data.measure == "date":
        untelling |= {"date", "time", "deadline", "start"}
    elif value.data.unit in values.CURRENCIES:
        untelling |= {"price"}
    direction = {subjects.DIRECTION} if re.search(r"\b(?:from|из) [A-ZА-Я]", subject) else set()
    return (terms - untelling or terms) | direction


def _heading(item: Item) -> str:
    first_line, _, rest = item.text[:1000].strip().partition("\n")
    return (item.title or (first_line if rest else "")).strip("# ")[:60]


RULE = Rule(Predicate.STATEMENT, read, same, contradicts, by_voice=True)
