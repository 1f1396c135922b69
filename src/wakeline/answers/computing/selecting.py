"""Everything that a `tally` step asks for, whatever its sort, the oldest first."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import islice

from wakeline.answers.computing.members import reworded
from wakeline.answers.computing.mentions import Mention, mentions, telling_terms, wordings
from wakeline.answers.computing.releases import releases
from wakeline.answers.context import Context
from wakeline.answers.names import is_bot, is_named_in
from wakeline.answers.plan import Tally
from wakeline.answers.steps.calendar import events_within
from wakeline.core.clock import from_epoch
from wakeline.core.errors import InvalidInput
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import MAIL, ME
from wakeline.core.scope import Scope
from wakeline.language.dates.periods import DAY
from wakeline.language.terms import terms, words
from wakeline.language.tokens import fold
from wakeline.store import happenings
from wakeline.store.happenings import SORTS, Happening, subject_of

MOST_SENTENCES, MOST_EVENTS = 1_000, 5_000
CALENDAR_REACH = 3 * 366 * DAY
MEETING = lazy_regex(
    r"meeting|minutes|stand-?up|sync|retro|встреч|совещан|созвон|протокол|план[её]рк", re.IGNORECASE
)
_IN_THREADS = ("threads", "replies")
MOST_OF_A_NAME, SHORTEST_NAME = 0.66, 3


class TooMany(Exception):
    """More sentences fit than are read, so no count of them would be true."""


def selected(step: Tally, scope: Scope, context: Context) -> list[Happening]:
    if not step.what:
        return _times(step, scope, context)
    if step.what == "releases":
        return releases(step.text, scope, context)
    if step.what == "meetings":
        return _in_calendar(step, scope, context) or _in_minutes(step, scope, context)
    if step.what == "writings":
        notes, messages = (
            step.model_copy(update={"what": it, "author": ME}) for it in ("notes", "messages")
        )
        return selected(notes, scope, context) or selected(messages, scope, context)
    if step.what not in (*SORTS, *_IN_THREADS):
        raise InvalidInput(f"`what` is one of: {', '.join([*SORTS, *_IN_THREADS])}, meetings…")
    found = _of_people(step, scope, context)
    if step.place and step.what == "commits":
        with context.store.read() as db:
            touching = happenings.commits_to(db, step.place, scope)
        found = [each for each in found if each.seq in touching]
    elif step.place:
        called = [it for it in found if fold(subject_of(it.title)) == fold(step.place)]
        found = (
            called or _named(step.place, found) or _in_thread_on(step.place, found, scope, context)
        )
    if step.text:
        found = _named(step.text, found) or _holding(step.text, found, scope, context)
    return _holding(step.holding, found, scope, context) if step.holding else found


def _of_people(step: Tally, scope: Scope, context: Context) -> list[Happening]:
    authors, others = _called(step.author, context), _called(step.not_by, context)
    is_exchange = bool(step.to) and step.to == step.author
    if step.author and not (authors or is_exchange):
        return []
    with context.store.read() as db:
        if step.what in _IN_THREADS:
            everyone = happenings.of_sort(db, "messages", scope.timeless)
            found = _by_turn(everyone, step.what, scope)
        else:  # whom the user wrote to in a chat shows only from who else writes there
            everyone = found = happenings.of_sort(db, step.what, scope, () if step.to else authors)
    is_to = _addressed(step.to, everyone, context) if step.to else lambda _: True
    asked = _opened_by(step.to, everyone, context) if step.what == "replies" else {}

    def fits(each: Happening) -> bool:
        if is_exchange:
            return each.author in authors or (each.author == ME and is_to(each))
        is_an_answer = asked.get(each.thread, each.author) != each.author
        return (not authors or each.author in authors) and (is_to(each) or is_an_answer)

    if step.only_people:
        found = [each for each in found if not is_bot(each.author)]
    return [each for each in found if each.author not in others and fits(each)]


def _called(name: str, context: Context) -> list[str]:
    return [ME] if name == ME else context.people_called(name)


def _opened_by(
    name: str, messages: list[Happening], context: Context
) -> dict[str | None, str | None]:
    """Their threads. On a list, a reply is addressed to the list and not to whoever asked."""
    them = _called(name, context)
    openers = _by_turn(messages, "threads", context.scope.timeless) if them else []
    return {each.thread: each.author for each in openers if each.author in them}


def _by_turn(messages: list[Happening], what: str, scope: Scope) -> list[Happening]:
    """Those that open their threads, or all the others. A channel or a chat is no thread."""
    messages = [each for each in messages if re.search(f"^{MAIL}:|/", each.thread or "")]
    openers = {each.thread: each.id for each in reversed(messages)}
    return [
        each
        for each in messages
        if (openers[each.thread] == each.id) == (what == "threads")
        and happenings.is_within(each.at, scope)
    ]


def _addressed(
    name: str, messages: list[Happening], context: Context
) -> Callable[[Happening], bool]:
    """By its recipients. Where there are none, by a conversation in which nobody else writes."""
    them = {ME, *context.people_called(name)}
    theirs = {each.thread for each in messages if each.author != ME and each.author in them}
    private = theirs - {each.thread for each in messages if each.author not in them}

    @cache
    def is_meant(recipient: str) -> bool:
        return recipient in them - {ME} or all(is_named_in(it, recipient) for it in name.split())

    return lambda each: any(map(is_meant, each.to)) if each.to else each.thread in private - {None}


def _named(text: str, found: list[Happening]) -> list[Happening]:
    """By subject, channel, path or tags. A channel or folder of just that name comes first."""
    wanted, spelt = set(telling_terms(text)), words(fold(text))

    @cache
    def fit(title: str, path: str) -> int:
        if any(words(fold(name)) == spelt for name in (title, *path.split("/")[:-1])):
            return 2 + (title.startswith("#") or "." in path)
        held = (terms(f"{it} {' '.join(words(path))}") for it in (title, subject_of(title)))
        return sum(map(wanted.issubset, held)) if wanted else 0

    best = max((fit(each.title, each.path) for each in found), default=0)
    return [each for each in found if fit(each.title, each.path) == best > 0]


def _in_thread_on(
    text: str, found: list[Happening], scope: Scope, context: Context
) -> list[Happening]:
    """The one whose first message has these words, or whose subject has most of them."""
    if not any(each.thread for each in found):
        return []
    with context.store.read() as db:
        openers = _by_turn(
            happenings.of_sort(db, "messages", scope.timeless), "threads", scope.timeless
        )
    threads = {each.thread for each in _holding(text, openers, scope, context)}
    if len(threads) != 1:
        wanted = set(telling_terms(text))
        shared = {
            it.thread: len(wanted.intersection(terms(subject_of(it.title)))) for it in openers
        }
        least = max(2, MOST_OF_A_NAME * len(wanted), *shared.values())
        threads = {thread for thread, count in shared.items() if count >= least}
    return [each for each in found if each.thread in threads] if len(threads) == 1 else []


def _holding(text: str, found: list[Happening], scope: Scope, context: Context) -> list[Happening]:
    places = context.search.passages_holding(telling_terms(text), scope.timeless)
    seqs = {place.seq for place in places}
    return [each for each in found if each.seq in seqs]


def _in_calendar(step: Tally, scope: Scope, context: Context) -> list[Happening]:
    """Without a period, those that have been held."""
    scope = scope.within(
        since=context.now - CALENDAR_REACH, until=None if scope.until else context.now
    )
    wanted, person = set(telling_terms(step.text)), step.to
    return [
        happenings.of_event(each)
        for each in events_within(scope, MOST_EVENTS, context)
        if not each.all_day
        and wanted.issubset(terms(each.title))
        and (not person or is_named_in(person, " ".join([each.title, *each.attendees])))
    ]


def _in_minutes(step: Tally, scope: Scope, context: Context) -> list[Happening]:
    """The days of a text or chat whose name says that it is of such a meeting.

    A heading may say so too, but then may be just one point on another meeting's agenda.
    """
    wanted, person = set(telling_terms(step.text)), set(telling_terms(step.to))

    @cache
    def is_named(name: str) -> bool:
        held = terms(" ".join([name, *words(name)]))
        is_meant = person.issubset(held) and all(_is_among(it, held) for it in wanted)
        return is_meant and bool(MEETING.search(name))

    with context.store.read() as db:
        entries = list(happenings.dated_headings(db, scope.timeless))
        logs = happenings.chat_logs(db, scope.timeless)
    found = [
        it for it in (*(entry for entry, _ in entries), *logs) if is_named(it.path or it.title)
    ]
    found = found or [entry for entry, headings in entries if any(map(is_named, headings))]
    held = {(from_epoch(it.at).date(), it.path or it.title): it for it in sorted(found)[::-1]}
    return sorted(each for each in held.values() if happenings.is_within(each.at, scope))


def _is_among(term: str, held: list[str]) -> bool:
    """Or short for one of them, as "dev" is for "development"."""
    return term in held or (len(term) >= SHORTEST_NAME and any(it.startswith(term) for it in held))


def _times(step: Tally, scope: Scope, context: Context) -> list[Happening]:
    """One for each day. `text` is a deed, which opens with its verb; `holding` may be anything."""
    authors, is_last = _called(step.author, context), step.order == "last"
    told: list[Happening] = []
    for wanted, within in _searches(step, scope, context):
        found = mentions(wanted, within, context, newest_first=is_last)
        found = _said_by(authors, found) if step.author else found
        found = (each for each in found if each.is_dated and (each.is_done or not step.text))
        first = islice(found, 1 if step.order else MOST_SENTENCES)
        told += [each.happening for each in first]
    told = sorted(dict.fromkeys(told), key=lambda each: each.at)
    if len(told) >= MOST_SENTENCES:
        raise TooMany
    if step.text and (authors or not step.author):
        if step.order and told:  # only what goes beyond it matters
            edge = from_epoch(told[-is_last].at)
            scope = scope.within(since=edge) if is_last else scope.within(until=edge)
        told += reworded(step.text, authors, told, scope, context)
    return sorted(told, key=lambda each: each.at)


def _searches(step: Tally, scope: Scope, context: Context) -> Iterator[tuple[list[str], Scope]]:
    """A project's own commits do not name it."""
    if not step.text:
        yield telling_terms(step.holding), scope
        return
    yield from ((wanted, scope) for wanted in wordings(step.text))
    for name in step.text.split()[2:]:
        if project := context.project_meant(name):
            deed = " ".join(word for word in step.text.split() if word != name)
            yield from ((wanted, scope.within(project=project)) for wanted in wordings(deed))


def _said_by(authors: Collection[str], found: Iterator[Mention]) -> Iterator[Mention]:
    return (it for it in found if it.happening.author in authors or (it.is_own and ME in authors))
