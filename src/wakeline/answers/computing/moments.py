"""When the thing happened that a question counts from: "after kiln 2.0", "since I moved"."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice

from wakeline.answers import reading
from wakeline.answers.computing.mentions import mentions, telling_terms
from wakeline.answers.computing.releases import VERSION, names_in, release_called
from wakeline.answers.context import Context
from wakeline.answers.plan import Read
from wakeline.answers.reading.statements import period_named
from wakeline.answers.steps.calendar import last_called, next_called
from wakeline.answers.steps.reading import read
from wakeline.core.clock import from_epoch
from wakeline.core.scope import Scope
from wakeline.language.dates import find_window
from wakeline.language.dates.periods import DAY, in_zone_of
from wakeline.language.phrasing import language_of_text
from wakeline.store.happenings import Happening, of_event, of_item

SENTENCES_READ = 50
_WHEN = {"en": "When was it that {}?", "ru": "Когда {}?"}
_WHEN_NEXT = {"en": "When is {}?", "ru": "Когда {}?"}


@dataclass(frozen=True, slots=True)
class Moment:
    """Whole days, since that is all that most sources tell."""

    since: datetime
    until: datetime
    source: Happening | None = None  # a date needs none


def moment_of(text: str, scope: Scope, context: Context) -> Moment | None:
    """A date, a release, an event, a deed that only one day tells of, or what reading finds."""
    if given := _given(text, context):
        return given
    scope = scope.timeless
    if _names_a_release(text):
        source = release_called(text, scope, context)
    else:
        source = _event(text, scope, context) or _told_once(text, scope, context)
        source = source or _read(text, scope, context)
    return _day_of(source, context)


def moment_ahead(text: str, scope: Scope, context: Context) -> Moment | None:
    """A date, the next such event, or the day that a sentence names. None if that has passed."""
    found = _given(text, context, forward=True)
    if not found:
        event = next_called(text, context)
        source = of_event(event) if event else _announced(text, context.within(scope.timeless))
        found = _day_of(source, context)
    return found if found and found.since.date() >= context.now.date() else None


def _given(text: str, context: Context, *, forward: bool = False) -> Moment | None:
    window = find_window(text, context.now, forward=forward)
    if window and not telling_terms(text[: window.span[0]] + text[window.span[1] :]):
        return Moment(window.since, window.until)
    return None


def _day_of(source: Happening | None, context: Context) -> Moment | None:
    if not source:
        return None
    day = from_epoch(source.at).date()
    return Moment(in_zone_of(context.now, day), in_zone_of(context.now, day + DAY), source)


def _names_a_release(text: str) -> bool:
    """A version, with a name at most. "The fix in 2.0" is something else."""
    version = VERSION.search(text)
    return bool(version and "." in version[1] and len(names_in(text)) <= 1)


def _event(text: str, scope: Scope, context: Context) -> Happening | None:
    event = last_called(text, scope, context)
    return of_event(event) if event else None


def _told_once(text: str, scope: Scope, context: Context) -> Happening | None:
    found = islice(mentions(telling_terms(text), scope, context), SENTENCES_READ)
    told = [each.happening for each in found if each.is_dated and each.is_done]
    names_no_day = not any(find_window(each.quote, from_epoch(each.at)) for each in told)
    days = {from_epoch(each.at).date() for each in told}
    return told[0] if len(days) == 1 and names_no_day else None


def _read(text: str, scope: Scope, context: Context) -> Happening | None:
    evidence = reading.read(_WHEN[language_of_text(text)].format(text), context, scope)
    best = evidence.statements[0] if evidence.is_sufficient else None
    if not (best and best.lead and isinstance(best.lead.value, date)):
        return None
    at = in_zone_of(context.now, best.lead.value).timestamp()
    return of_item(best.part.item)._replace(at=at, author=best.part.author, quote=best.sentence)


def _announced(text: str, context: Context) -> Happening | None:
    """The day that is in force. A longer period cannot be counted to."""
    question = _WHEN_NEXT[language_of_text(text)].format(text)
    found = read(Read(op="read", question=question, when=""), context)
    best = found.tables[""].rows[0] if found.sufficient else None
    if not (best and best["answer"]) or best["loose_words"]:
        return None
    named = period_named(best["answer"], best["at"])
    if not named or named.until.date() != named.since.date() + DAY:
        return None
    told = {"at": named.since.timestamp(), "author": best["author"], "quote": best["quote"]}
    return next((of_item(item)._replace(**told) for item in context.items([best["id"]])), None)
