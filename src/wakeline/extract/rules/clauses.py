"""Split one clause into a subject and the value that it is given."""

import re
from dataclasses import dataclass, replace

from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import ValueData
from wakeline.core.records import ME, Item
from wakeline.extract import lexicon, pairing, wordings
from wakeline.extract.lexicon import Sort
from wakeline.extract.rules import values
from wakeline.extract.rules.values import Value
from wakeline.language.commitments import morphology

_LONGEST_CLAUSE = 16  # words
_UNIT = lazy_regex(r"(?:[ /]?[^\W\d]+\b){0,4} ?")
_NAME = lazy_regex(r"[A-ZА-ЯЁ]|\S*(?:\d|\w[./]\w)")  # or a code, or an address
_KNOWN = (Sort.THINGS, Sort.TASTES, Sort.IMPLIED)
_DURATION = lazy_regex(r"after \d+ (?:sec|min|hour|day|week|month|year)", re.IGNORECASE)
_PREPOSITION = lazy_regex(r"^(?:on|at|by|for|to|на|во?) ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Clause:
    subject: str
    written: str  # the value, in the source's words
    value: Value
    is_label: bool = False  # "Budget: 500", which leans on the title above it
    is_verbless: bool = False  # "Релиз 15 марта"


def read(text: str, item: Item) -> Clause | None:
    for needless in ("inner_comma", "former_value"):
        if match := wordings.pattern(needless).search(text):
            text = text[: match.start(1)] + text[match.end(1) :]
    if wordings.pattern("several_values").search(text):
        return None
    text = wordings.pattern("clause_end").split(text, maxsplit=1)[0]
    if not 1 < len(text.split()) <= _LONGEST_CLAUSE:
        return None
    if wordings.pattern("not_a_statement").search(text):
        return None
    return _owner(text, item) or _date(text, item) or _number(text) or _choice(text)


def _owner(text: str, item: Item) -> Clause | None:
    for parts in wordings.matches("owners", text):
        name = (item.author or ME) if parts["value"].lower() in ("i", "я") else parts["value"]
        terms = lexicon.read(name)
        if name == ME or (terms and not (name.islower() and pairing.is_placed(terms[0]))):
            return Clause(parts["subject"], name, values.owner(name))
    return None


def _date(text: str, item: Item) -> Clause | None:
    value = values.find_date(text, item.at)
    if not value:
        return None
    head, written, tail = values.around(text, value)
    if _DURATION.match(written):
        return None
    if not head and (match := wordings.pattern("date_first").match(tail)):
        is_opinion = wordings.pattern("description").match(match["subject"])  # "Friday is fine"
        return None if is_opinion else Clause(match["subject"], written, value)
    is_last = wordings.pattern("after_a_date").match(tail)
    return _linked(head, written, tail, value) if is_last else None


def _number(text: str) -> Clause | None:
    for value in values.numbers_in(text):  # "Room 4 holds 12 people"
        head, written, tail = values.around(text, value)
        counted, *purpose = wordings.pattern("for_what").split(tail, maxsplit=1)
        value = value.with_data(ValueData(of=sorted(lexicon.meaning(counted))))
        found = _linked(head, written, tail, value)
        if purpose and (match := wordings.pattern("number_first").match(head)):
            found = Clause(match["subject"] or "", written, value)
        if found and _UNIT.fullmatch(counted):
            subject = " ".join([found.subject, *purpose]).strip()
            return replace(found, subject=subject, written=written + counted)
    return None


def _linked(head: str, written: str, tail: str, value: Value) -> Clause | None:
    written = _PREPOSITION.sub("", written)
    for parts in wordings.matches("links", head):
        if parts.get("actor"):
            value = value.with_data(ValueData(actor=sorted(lexicon.meaning(parts["subject"]))))
        subject = re.sub(r"(?i)^we ", "", _subject(parts))
        return Clause(subject, written, value, bool(parts.get("label")))
    match = wordings.pattern("verbless").match(head)
    if not match or wordings.pattern("russian_verb").search(f"{head} {tail}"):
        return None
    is_known = any(t.sort is Sort.NAME or pairing.is_placed(t) for t in lexicon.read(head)[:1])
    if is_known or any(map(morphology.may_be_subject, head.lower().split()[:2])):
        return Clause(match["subject"], written, value, is_verbless=True)
    return None


def _subject(parts: dict[str, str]) -> str:
    return f"{parts.get('subject', '')} {parts.get('verb', '').strip()}".strip()


def _choice(text: str) -> Clause | None:
    for parts in wordings.matches("choices", text):
        option, subject = parts["value"], _subject(parts)
        value = values.choice(option)
        purposes = value.data.purposes
        if not subject and purposes and parts.get("decided"):
            return Clause("database" if "database" in purposes else purposes[0], option, value)
        if parts.get("listed"):
            is_status = wordings.pattern("status_by_colour").search(subject)
            if value.data.family and not is_status:
                return Clause(subject, option, value.with_data(ValueData(among_others=True)))
            continue
        is_name = all(_NAME.match(word) for word in option.split())
        is_known = any(term.sort in _KNOWN for term in lexicon.read(subject))
        if (parts.get("label") or parts.get("loose")) and not is_known:
            continue  # a speaker's name, a heading or a figure of speech
        is_chosen = purposes or is_name or parts.get("decided") or _is_setting(subject, option)
        if subject and value.key and is_chosen:
            # An event may be both in Vienna and in English.
            is_language = value.data.family == "language"
            among_others = bool(parts.get("among_others")) or is_language
            value = value.with_data(ValueData(among_others=among_others))
            return Clause(subject, option, value, bool(parts.get("label")))
    return None


def _is_setting(subject: str, option: str) -> bool:
    """As in "the default branch is main", but not "the default branch is broken"."""
    if " " in option:
        return False
    if "color" in lexicon.meaning(subject):
        return True
    is_description = wordings.pattern("description").match(option)
    return bool(wordings.pattern("setting").search(subject) and not is_description)
