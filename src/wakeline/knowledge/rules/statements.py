"""Statements that give a subject a date, a number, an owner or a choice."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from wakeline.domain.assertions import Assertion, Claim, ContextType, Predicate
from wakeline.domain.records import Item
from wakeline.knowledge import lexicon, wordings
from wakeline.knowledge.lexicon import Sort
from wakeline.knowledge.rule import Rule, Similarity
from wakeline.knowledge.rules import clauses, prose, values

VALUE_MARK = "="  # sets the value's term apart from the subject's
_MOST_PER_ITEM = 50
_LONGEST_SUBJECT = 8  # words
_ARTICLE = re.compile(r"^(?:the|our|наш\w*) ", re.IGNORECASE)
_MINE = re.compile(r"(?:my|мо[йяеёи])\b", re.IGNORECASE)
_NOT_A_NOUN_PHRASE = re.compile(r"\b(?:i|we|is|are|was|and|я|мы)\b|^(?:up|an?) |@", re.IGNORECASE)
_STRESSING = lexicon.Words("new, final, total, official, product, team")
# Alone, these could be about anything, or hold several values at once.
_VAGUE = lexicon.Words(
    "date, time, total, price, size, length, number, result, answer, score, value, version, name,"
    " temperature, weather, problem, issue, idea, plan, goal, point, reason, thing, rest, example,"
    " option, step, page, friend, colleague, brother, sister, son, daughter, child, note, status,"
    " subject, title, tag, link, source, author, next, first, second, last, question, error, update"
)
_RECURRING = lexicon.Words(
    "meeting, call, standup, retro, demo, review, lunch, dinner, flight, class"
)


def read(item: Item) -> Iterator[Claim]:
    claims = [
        (claim, found.is_label)
        for written, plain in prose.declarations(item)
        for clause in wordings.pattern("next_clause").split(plain)
        if (found := clauses.read(clause, item)) and (claim := _claim(found, written, item))
    ]
    uses = Counter(claim.subject for claim, _ in claims)
    kept = [claim for claim, is_label in claims if not is_label or uses[claim.subject] == 1]
    yield from kept[:_MOST_PER_ITEM]


def restated(known: Assertion, value: str, now: datetime) -> Claim:
    """The same subject with the user's value."""
    found = values.read_as(known.data["measure"], value, now)
    return Claim(
        predicate=known.predicate,
        type=known.type,
        text=f"{known.subject}: {value}",
        subject=known.subject,
        value=value,
        terms=_subject_terms(known) | {VALUE_MARK + found.key},
        project=known.project,
        at=found.at,
        data=found.data | {"implied": known.data["implied"], "said": now.isoformat()},
    )


def same(claim: Claim, known: Assertion, _: Similarity) -> bool:
    return (
        (claim.project, claim.terms) == (known.project, frozenset(known.terms))
        and claim.data.get("of") == known.data.get("of")
        and _same_subject(claim, known)
    )


def contradicts(claim: Claim, known: Assertion) -> bool:
    if not _same_subject(claim, known) or not values.differ(claim.data, known.data):
        return False
    if claim.data.get("among_others") or known.data.get("among_others"):
        return bool(claim.data["purposes"] and known.data["purposes"])
    if len(_subject_terms(claim)) == 1 and claim.data.get("of") != known.data.get("of"):
        return False  # "Anna is 34", "Anna is 170 cm"
    return not _are_separate_occasions(claim, known)


def _subject_terms(statement: Claim | Assertion) -> frozenset[str]:
    return frozenset(term for term in statement.terms if not term.startswith(VALUE_MARK))


def _same_subject(claim: Claim, known: Assertion) -> bool:
    """ "The port" may be "the server's port", but that is not "the app's port"."""
    implied, known_implied = set(claim.data["implied"]), set(known.data["implied"])
    compatible = implied <= known_implied or known_implied <= implied
    return compatible and _subject_terms(claim) == _subject_terms(known)


def _are_separate_occasions(claim: Claim, known: Assertion) -> bool:
    """Last week's "the demo is on Friday" was over before this week's was written."""
    earlier, later = sorted((claim.data, known.data), key=lambda data: str(data["said"]))
    if earlier["measure"] != "date":
        return False
    recurs = earlier.get("is_relative") or not claim.terms.isdisjoint(_RECURRING.keys)
    if "days" in earlier:
        return bool(recurs and earlier["days"][1] < later["said"][:10])
    apart = datetime.fromisoformat(later["said"]) - datetime.fromisoformat(earlier["said"])
    return _subject_terms(claim) <= _RECURRING.keys - {"standup"} and apart > timedelta(days=1)


def _claim(found: clauses.Clause, sentence: str, item: Item) -> Claim | None:
    subject = _ARTICLE.sub("", found.subject)
    if len(subject.split()) > _LONGEST_SUBJECT or _NOT_A_NOUN_PHRASE.search(subject):
        return None
    measure = found.value.data["measure"]
    is_named = any(term.sort is Sort.NAME for term in lexicon.read(subject))
    is_clear = is_named or (measure == "date" and not lexicon.meaning(subject) <= _VAGUE.keys)
    if found.is_label and not is_clear and (heading := _heading(item)):
        subject = f"{subject} ({heading})"
    if _MINE.match(subject) and not item.is_own_words:
        subject = f"{subject} ({item.author or item.title})"
    terms = lexicon.meaning(subject)
    if terms <= _VAGUE.keys:
        return None
    implied = {term.key for term in lexicon.read(subject) if term.sort is Sort.IMPLIED}
    return Claim(
        predicate=Predicate.STATEMENT,
        type=ContextType.SEMANTIC if measure == "choice" else ContextType.STATE,
        text=sentence,
        subject=subject,
        value=found.written,
        terms=_telling(terms, subject, found.value) | {VALUE_MARK + found.value.key},
        project=item.project,
        confidence=0.75 if item.is_own_words else 0.6,
        at=found.value.at,
        data=found.value.data | {"implied": sorted(implied), "said": item.at.isoformat()},
    )


def _telling(terms: frozenset[str], subject: str, value: values.Value) -> frozenset[str]:
    """Without the words that only name the measure or stress the value."""
    untelling = _STRESSING.keys
    if value.data["measure"] == "date":
        untelling |= {"date", "time", "deadline", "start"}
    elif value.data.get("unit") in values.CURRENCIES:
        untelling |= {"price"}
    direction = {"from"} if re.search(r"\b(?:from|из) [A-ZА-Я]", subject) else set()
    return (terms - untelling or terms) | direction


def _heading(item: Item) -> str:
    first_line, _, rest = item.text[:1000].strip().partition("\n")
    return (item.title or (first_line if rest else "")).strip("# ")[:60]


RULE = Rule(Predicate.STATEMENT, read, same, contradicts)
