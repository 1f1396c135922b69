"""Which Items may give rise to a todo. Whose words they are matters more than what they say."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from heapq import nlargest
from itertools import islice

from wakeline.core.assertions import Claim, Role
from wakeline.core.clock import local
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import TodoData
from wakeline.core.records import MAIL, ME, SECTION_BREAK, Item, Kind
from wakeline.extract.todos.circumstances import (
    LONGEST_JOTTING,
    is_form_letter,
    lines_of,
    lines_of_note,
    promises_nothing,
)
from wakeline.extract.todos.claims import USUAL_CONFIDENCE, Reason, objects_of, todo_claim
from wakeline.extract.todos.weighing import request_in_mail
from wakeline.language.commitments.detection import (
    ANSWER,
    POSSIBLE,
    SURE,
    Commitment,
    deed_in,
    is_to_anybody,
    plea_in,
    promises_in,
    request_in,
)
from wakeline.language.commitments.lists import Line, NoteLine, entries
from wakeline.language.commitments.owners import IsUser, nobody
from wakeline.language.commitments.replies import Reply
from wakeline.language.commitments.voices import NAME, addressee, called_in, is_name
from wakeline.language.dates import END_OF_DAY, find_deadline, in_zone_of
from wakeline.language.mail.addresses import bare_subject, is_reply_or_forward
from wakeline.language.names import full_names, is_given, short_names
from wakeline.language.parts import name_of, parts_of
from wakeline.language.phrasing import one_line
from wakeline.language.tokens import fold, folded_words
from wakeline.store.evidence import said_at

MOST_CHARACTERS = 200_000
MOST_PER_ITEM = 200
_MOST_DEEDS = 50  # the newest of a log
_LONGEST_SUBJECT = 80

_UTTERANCES = (Kind.MESSAGE, Kind.SPEECH)
_WRITINGS = (Kind.NOTE, Kind.FILE, Kind.DOCUMENT, *_UTTERANCES)
_FOR_OTHER_READERS = lazy_regex(
    r"""\b (?:readme(?:[_-]\w+)?|contributing|changelog|license) (?:\.\w+){1,2} $
    | (?:^|/) readme $
    | \b (?:agents|claude|gemini) \.\w+ $
    | ^ (?:https?:|www\.|(?:\./)?docs?/)
    | \b (?:templates?|clippings|шаблоны)/ | _template\.\w+ $""",
    re.I | re.VERBOSE,
)
_CLIPPED = lazy_regex(r"---\s(?:.*\n){0,30}?(?:source|url): *[\"']?https?:")
# The front matter of a site generator: its "I'll show you…" is said to readers.
_ARTICLE = lazy_regex(r"(---|\+\+\+)\s(?:(?!\1).*\n){0,30}?(?:slug|layout|draft|publish) ?[:=]")
_AUTOMATED = lazy_regex(
    r"no-?reply|do-?not-?reply|notif|newsletter|mailer|bot\b"
    r"|\b(?:assistant|system|tool|chatgpt|claude|gemini|codex|copilot|github|gitlab|jira|alerts?)\b",
    re.I,
)
_COMMIT_TYPE = lazy_regex(r"^(?!fix)\w+(\(.*?\))?!?: ")  # "feat(ui): ", where "fix" is the verb
_RUN_ON = lazy_regex(r"(?<!\.)\.{3,}+(?=[^\W\d])")  # "one thing....and another"
_SALUTATION = lazy_regex(rf"\s*({NAME}):")
_CO_WRITTEN = lazy_regex(r"^co-authored-by:", re.I | re.M)


def claims_in(item: Item, is_user: IsUser = nobody) -> Iterator[Claim]:
    # A note or a screen shows the same words again and again; a message says them once.
    about = bare_subject(item.title) if item.kind is Kind.MESSAGE else ""
    setting = TodoData(
        standing=item.kind not in _UTTERANCES, about=one_line(about, _LONGEST_SUBJECT)
    )
    for claim in _told_apart(list(islice(_read(item, is_user), MOST_PER_ITEM))):
        yield replace(claim, data=claim.data | setting)


def _told_apart(claims: list[Claim]) -> Iterator[Claim]:
    """One task that is listed for two days is two tasks, as the rent for each month is."""
    listed = [
        claim for claim in claims if claim.as_todo.reason == Reason.LISTED and claim.as_todo.due
    ]
    days = Counter(terms for terms, _ in {(claim.terms, claim.at) for claim in listed})
    for claim in claims:
        is_repeated = days[claim.terms] > 1 and claim in listed
        yield replace(claim, terms=claim.terms | {str(claim.as_todo.due)}) if is_repeated else claim


def _read(item: Item, is_user: IsUser) -> Iterator[Claim]:
    if item.kind is Kind.TASK:
        yield replace(task_claim(item), role=Role.COMPLETES if item.as_task.done else Role.SUPPORTS)
    elif item.kind is Kind.COMMIT and item.author in (ME, None):
        yield from _committed(item)
    elif item.kind is Kind.SCREEN:
        yield from _on_screen(item)
    elif is_own_writing(item):
        yield from _own(item, is_user)
    elif _is_from_a_person(item):
        yield from _most_telling(list(_requests(item, is_user)))


def is_own_writing(item: Item) -> bool:
    if not item.is_own_words or item.kind not in _WRITINGS or item.pool == "code":
        return False
    path = item.ref.replace("\\", "/")
    is_for_others = any(map(_FOR_OTHER_READERS.search, (path, item.title)))
    return item.kind is Kind.MESSAGE or not (is_for_others or _CLIPPED.match(item.text))


def _is_from_a_person(item: Item) -> bool:
    message = item.as_message
    is_automated = message.assistant or message.automated or _AUTOMATED.search(item.author or "")
    is_message = (item.pool == "messages" or message.mentions_user) and bool(item.author)
    return is_message and not (is_automated or is_form_letter(item))


def _own(item: Item, is_user: IsUser) -> Iterator[Claim]:
    is_note = item.kind not in _UTTERANCES or [*item.as_message.to] == [ME]
    # What the user tells an assistant to do is the assistant's task, unless they date it as theirs.
    to_assistant = item.pool == "agents" or item.as_message.assistant
    text = body_of(item) if item.kind is Kind.MESSAGE else words_in(item)
    called, colon, rest = text.partition(": ")
    if colon and called in item.as_message.to:  # it is said to them, and not by them
        text = f"{called}, {rest}"
    deeds, awaited = [], list[Claim]()
    lines = entries(text, said_at(item), is_user, name_of(item))
    if _ARTICLE.match(text):
        lines = (each for each in lines if each.kind is not Line.PROSE)
    judged = lines_of_note(text, lines) if is_note else lines_of(item, lines, is_user)
    for entry, circumstances in judged:
        if entry.kind is not Line.PROSE:
            if not to_assistant:
                yield _listed(entry, item.project)
        elif promises := list(_promised(item, entry, circumstances, is_note)):
            yield from (each for each in promises if each.as_todo.due or not to_assistant)
        elif deed := deed_in(entry.text):
            deeds.append((entry, deed))
        elif item.kind is Kind.MESSAGE and not (is_note or to_assistant):
            awaited += _awaited(item, text, entry, circumstances)
    yield from _most_telling(awaited)
    yield from _reported(item, deeds)


def _promised(
    item: Item, entry: NoteLine, circumstances: list[str], is_note: bool
) -> Iterator[Claim]:
    for text, found in promises_in(entry.text, entry.written, circumstances, to_self=is_note):
        if not is_note and promises_nothing(item, text):
            continue
        reason = Reason.NEEDED if found.is_duty else Reason.PROMISED
        reason = Reason.SPOKEN if item.kind is Kind.SPEECH else reason
        claim = todo_claim(
            text, entry.written, reason, commitment=found, project=item.project, thread=item.thread
        )
        if _stands_alone(claim, item):
            yield replace(claim, said=entry.written)


def _awaited(item: Item, body: str, entry: NoteLine, circumstances: list[str]) -> Iterator[Claim]:
    """What the user asks of somebody in particular. Of questions, only a mail's weighty ones."""
    message = item.as_message
    readers = [message.answers] if message.bulk else message.to
    reader = next((name for name in readers if name and name != ME), None)
    person = addressee(entry.text) or reader
    if not (reader if message.bulk else person or message.direct):
        return
    found = _request_in(item, body, entry, circumstances)
    if found and (found.verb != ANSWER or (message.service == MAIL and found.chance >= SURE)):
        details = TodoData(awaited=True, assignee=person)
        yield from _asked(item, entry, found, Reason.AWAITED, details)


def _reported(item: Item, deeds: list[tuple[NoteLine, Commitment]]) -> Iterator[Claim]:
    """A line of a long note may be far older than the note's last save, unless it has a date."""
    is_recent = item.kind in _UTTERANCES or len(item.text) <= LONGEST_JOTTING
    dated = [each for each in deeds if is_recent or each[0].written != said_at(item)]
    for entry, deed in nlargest(_MOST_DEEDS, dated, key=lambda each: each[0].written):
        claim = todo_claim(
            entry.text, entry.written, Reason.LISTED, commitment=deed, project=item.project
        )
        yield replace(claim, role=Role.COMPLETES, data=claim.data | TodoData(reported=True))


def _most_telling(asks: list[Claim]) -> list[Claim]:
    """Beside a clear request that names its task, "Can you do that?" and its like add nothing."""
    tasks = [
        claim
        for claim in asks
        if claim.as_todo.verb not in (ANSWER, "let_know") and objects_of(claim)
        if claim.confidence >= round(USUAL_CONFIDENCE * SURE, 2)
    ]
    return tasks or nlargest(1, asks, key=lambda claim: claim.confidence * len(claim.terms))


def _stands_alone(claim: Claim, item: Item) -> bool:
    """Whether anything says what it is about: its words, a deadline or its mail's subject."""
    has_subject = item.as_message.service == MAIL and bare_subject(item.title)
    return bool(objects_of(claim) or claim.as_todo.due or has_subject)


def _listed(entry: NoteLine, project: str | None) -> Claim:
    """A box may be ticked long after its day, so its file dates that."""
    written = entry.written
    deadline = find_deadline(entry.text, written) or find_deadline(entry.lead_in, written)
    due = entry.due or (deadline.due if deadline else None)
    claim = todo_claim(entry.text, written, Reason.LISTED, due=due, project=project)
    if entry.kind is Line.OPEN:
        return replace(claim, said=written)
    return replace(claim, role=Role.COMPLETES)


def _committed(item: Item) -> Iterator[Claim]:
    """What a commit may have finished, and what its message promises with a deadline."""
    claim = partial(todo_claim, written=item.at, project=item.project)
    subject = claim(
        _COMMIT_TYPE.sub("", item.subject), reason=Reason.LISTED, details=TodoData(commit=item.id)
    )
    yield replace(subject, role=Role.COMPLETES, quote=item.subject)
    if item.author != ME or _CO_WRITTEN.search(item.text):
        return
    for entry in entries(words_in(item)[: parts_of(item)[-1].stop], item.at):
        for text, found in promises_in(entry.text, item.at):
            promise = claim(
                text, reason=Reason.PROMISED, commitment=found, details=TodoData(said_in=item.id)
            )
            if promise.as_todo.due:
                yield promise


def _requests(item: Item, is_user: IsUser) -> Iterator[Claim]:
    """What the user is asked for, and what anybody is asked for if the user's `reply` is yes."""
    message, written = item.as_message, said_at(item)
    if message.reply == Reply.NO:
        return
    # A mail that went to one list, or that was forwarded, has other readers than the user.
    is_mail = message.service == MAIL or message.quoted
    is_direct = message.direct and not (is_mail and ME not in message.to)
    is_named = is_direct or (ME in message.to and not message.bulk) or message.answers == ME
    others = _other_readers(item)
    is_for_user = is_named or message.direct is None
    asked = TodoData(asked_by=item.author)
    for entry in entries(words_in(item), written, is_user):
        if entry.is_assigned and entry.kind is Line.OPEN:
            yield from _asked(item, entry, None, Reason.REQUESTED, asked)
    body = body_of(item)
    for entry, circumstances in lines_of(item, entries(body, written, is_user), is_user):
        if not is_direct and (called := addressee(entry.text)):
            is_another = not others.isdisjoint(folded_words(called))
            is_another = is_another or (is_mail and _is_somebody_else(called, is_user))
            is_for_user = (is_named and not is_another) or is_user(called)
        if entry.is_assigned:
            continue
        is_theirs = is_direct or (is_for_user and not is_to_anybody(entry.text))
        calls = called_in(entry.text)
        calls_another = not (is_direct or others.isdisjoint(map(fold, calls)))
        is_theirs = (is_theirs and not calls_another) or any(map(is_user, calls))
        found = _request_in(item, body, entry, circumstances) if is_theirs else None
        # Most questions in a chat are talk.
        if found and (found.verb != ANSWER or is_mail or found.chance >= SURE):
            yield from _asked(item, entry, found, Reason.REQUESTED, asked)
        elif message.reply == Reply.YES:
            found = request_in(entry.text, written, circumstances, POSSIBLE) if is_theirs else None
            if found := found or plea_in(entry.text, written):
                proof = TodoData(asked_by=item.author, void_without=message.reply_id)
                yield from _asked(item, entry, found, Reason.ACCEPTED, proof)


def _request_in(
    message: Item, body: str, entry: NoteLine, circumstances: list[str]
) -> Commitment | None:
    if message.as_message.service == MAIL:
        return request_in_mail(entry.text, body, entry.written, circumstances)
    return request_in(entry.text, entry.written, circumstances)


def _is_somebody_else(called: str, is_user: IsUser) -> bool:
    """The address of a reader may not spell the name by which they are called."""
    first = fold(called.partition(" ")[0])
    return is_given(first) and not any(
        map(is_user, (first, *full_names(first), *short_names(first)))
    )


def _other_readers(message: Item) -> set[str]:
    """The words of their names, also where only an address spells those."""
    names = {*message.as_message.to, *message.as_message.cc} - {ME}
    return {word for name in names for word in folded_words(name.lstrip("@").partition("@")[0])}


def _asked(
    item: Item, entry: NoteLine, found: Commitment | None, reason: Reason, details: TodoData
) -> Iterator[Claim]:
    claim = todo_claim(
        entry.text,
        said_at(item),
        reason,
        commitment=found,
        project=item.project,
        thread=item.thread,
        details=details,
    )
    if _stands_alone(claim, item):
        yield claim


def _on_screen(item: Item) -> Iterator[Claim]:
    """Marked tasks and dated requests. An "I" on the screen could be anybody."""
    place = " — ".join(filter(None, (item.as_window.app, item.title)))
    for entry in entries(words_in(item), item.at) if place else ():
        found = request_in(entry.text, item.at) if entry.kind is Line.PROSE else None
        if (found and found.verb != ANSWER) or entry.kind is Line.OPEN:
            claim = todo_claim(
                entry.text,
                item.at,
                Reason.ON_SCREEN,
                commitment=found,
                details=TodoData(place=place),
            )
            if claim.as_todo.due or not found:
                yield claim


def task_claim(item: Item) -> Claim:
    """Of a task in a calendar or a tracker, whose own fields overrule what its words say."""
    text, task = item.title or item.text, item.as_task
    stated = task.due or ""
    due = datetime.fromisoformat(stated) if stated else None
    if due and "T" not in stated:
        due = in_zone_of(item.at, due.date(), END_OF_DAY)
    claim = todo_claim(
        text, said_at(item), Reason.ASSIGNED, due=due and local(due), project=item.project
    )
    given = TodoData(
        urgency=task.urgency,
        assignee=task.assignee,
        reason=task.reason or "",
        asked_by=item.author if task.reason == Reason.REVIEW else None,
    )
    return replace(claim, data=claim.data | given.filled())


def words_in(item: Item) -> str:
    return unicodedata.normalize("NFC", item.readable_text[:MOST_CHARACTERS])


def body_of(message: Item) -> str:
    """A mail without words has its subject for a text, and a forward's subject is another's."""
    is_mail = message.as_message.service == MAIL
    body = as_prose(words_in(message), is_mail=is_mail)
    return "" if is_mail and body == message.title and is_reply_or_forward(body) else body


def as_prose(text: str, *, is_mail: bool) -> str:
    """Without attachments. A mail that opens with "Ann:" is written to Ann, and not by her."""
    body = _RUN_ON.sub(r"\g<0> ", text.partition(SECTION_BREAK)[0])
    opening = _SALUTATION.match(body) if is_mail else None
    return f"{opening[1]},{body[opening.end() :]}" if opening and is_name(opening[1]) else body
