"""Mail and chats: what the user wrote about, who waits for them, and what is said to be due."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain, takewhile
from typing import NamedTuple

from wakeline.answers.briefing.situation import CLOCK_SKEW, Section, Situation
from wakeline.answers.briefing.subjects import prose_of
from wakeline.core.answer import Column, distinct
from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import MAIL, ME, SECTION_BREAK, Item
from wakeline.core.text import joined
from wakeline.extract.todos.circumstances import LINK_OR_PICTURE, is_form_letter
from wakeline.extract.todos.claims import keys_of, objects_of
from wakeline.language.commitments.detection import LONGEST_SENTENCE, request_in
from wakeline.language.dates import find_deadline, find_window
from wakeline.language.dates.vocabulary import DEADLINE_CUES
from wakeline.language.mail.addresses import bare_subject, topic_of
from wakeline.language.phrasing import Voice, one_line
from wakeline.language.sentences import sentences
from wakeline.store import item_lookups, items, overruled, work

CONVERSATIONS_SHOWN, WAITING_SHOWN = 5, 3
MESSAGES_READ = 100
CHAT_WAITS, MAIL_WAITS = timedelta(days=2), timedelta(days=7)
DEADLINES_STATED_WITHIN = timedelta(days=30)
FEW_READERS = 3

_CUE = lazy_regex(rf"(?<!\w)(?:{'|'.join(sorted(DEADLINE_CUES))})(?!\w)", re.IGNORECASE)
_BEFORE_A_DEADLINE = lazy_regex(
    rf"{_CUE.pattern}:?(?: \w{{1,4}}){{0,3}}\W*$|\b(?:deadline|due date|дедлайн|срок)\b",
    re.IGNORECASE,
)
_OF_A_STRETCH = lazy_regex(r"\b(?:until|till?)\b", re.IGNORECASE)  # "I am away until Friday"


def written_about(situation: Situation) -> Section:
    """The weightiest of the user's conversations, the latest first."""
    columns = [Column("subject"), Column("people", "list"), Column("messages", "integer")]
    say = situation.say
    section = Section(say("wrote_about"), [*columns, Column("at", "time"), Column("text")])
    shown = situation.conversations[: situation.room(CONVERSATIONS_SHOWN)]
    for it in sorted(shown, key=lambda it: it.messages[0].cited.at, reverse=True):
        last, count = it.messages[0].cited, len(it.messages)
        readers = say("to", people=situation.named(it.people, 2)) if it.people else ""
        about = joined(" ", say.quote(it.subject or say("no_subject"), 80), readers)
        section.line(say("conversation", about=about, count=count, at=last.at), last)
        untold = (
            each
            for each in it.quotable[: 1 if it.is_mail else None]
            if each.words
            and each.cited.id not in situation.sources_of_todos
            and not _is_overruled(situation, each.cited.id, each.words)
        )
        if telling := next(untold, None):
            section.line(say.quote(telling.words), telling.cited, 1)
        section.row(
            distinct([last, telling.cited if telling else last]),
            subject=it.subject,
            people=it.people,
            messages=count,
            at=last.at,
            text=telling and one_line(telling.words),
        )
    return section


def _is_overruled(situation: Situation, id: str, words: str) -> bool:
    verdicts = overruled.in_items(situation.db, situation.scope, [id])
    return any(each.is_in(words) for each in verdicts.get(id, ()))


def unanswered(situation: Situation) -> Section:
    """People who asked the user something, and have had no word since."""
    say, room = situation.say, situation.room(WAITING_SHOWN)
    section = Section(say("messages"), [Column("at", "time"), Column("title"), Column("text")])
    for message, asked in chain(_waiting(situation), _reviews(situation)):
        who = message.author or message.title
        section.row([message.citation], at=message.at, title=who, text=one_line(asked))
        if message.id not in situation.sources_of_todos:  # or the todo has said it
            text = say("message", title=sender_of(say, message), text=asked, at=message.at)
            section.line(text, message.citation)
        if len(section.rows) == room:
            break
    return section


def _reviews(situation: Situation) -> Iterator[tuple[Item, str]]:
    """A request for a review waits until it is met, however old it is."""
    scope = situation.period if situation.is_for_a_period else situation.timeless
    for request in work.reviews_awaited(situation.db, scope, MESSAGES_READ):
        if not situation.told_as_todos(request):
            yield request, request.title


def _waiting(situation: Situation) -> Iterator[tuple[Item, str]]:
    """Each with the words that ask, the latest first."""
    mail, chats = situation.lately(MAIL_WAITS), situation.lately(CHAT_WAITS)
    threads: dict[str | None, list[Item]] = {}
    for message in work.received(situation.db, mail, MESSAGES_READ):
        threads.setdefault(message.thread or message.author, []).append(message)
    if not threads:
        return
    # A period's question may have been answered since.
    replies = work.replies(
        situation.db, situation.timeless.within(since=mail.since, until=situation.now + CLOCK_SKEW)
    )
    for messages in threads.values():
        last = messages[0]
        if not (_is_mail(last) or last.pool != "messages" or chats.admits(last)):
            continue
        answered = max((it.at for it in replies if _answers(it, last)), default=None)
        if last.pool != "messages" and _has_own_reply(situation, last):
            continue
        for message in _last_run(messages, answered):
            asked = _is_for_the_user(message, messages) and _question_in(
                prose_of(message), message.at
            )
            if asked and _is_from_a_person(situation, message):
                if not _is_overruled(situation, message.id, asked):
                    yield message, asked
                break


def _has_own_reply(situation: Situation, comment: Item) -> bool:
    """For an issue, whose comments are not among the user's mail and chats."""
    since = situation.now - comment.at + CLOCK_SKEW
    later = item_lookups.thread_after(situation.db, comment, since, MESSAGES_READ)
    return any(each.author == ME for each in later)


def _last_run(messages: Sequence[Item], answered: datetime | None) -> Iterator[Item]:
    """What the last writer has written since anybody else did."""
    last = messages[0].author
    return takewhile(
        lambda it: it.author == last and not (answered and answered >= it.at), messages
    )


def _is_for_the_user(message: Item, thread: Sequence[Item]) -> bool:
    sent = message.as_message
    if _is_mail(message):
        return ME in sent.to[:1] and len(sent.to) <= FEW_READERS
    # Where the source does not say that it is direct, a lone person's question counts.
    is_alone = bool(message.author) and len({it.author for it in thread}) == 1
    return sent.direct or sent.mentions_user or is_alone


def _answers(reply: work.Reply, message: Item) -> bool:
    """In its thread, or under its subject: some mail programs start a new thread to reply."""
    if reply.thread and reply.thread == message.thread:
        return True
    return topic_of(reply.title) == topic_of(message.title) != "" and _is_mail(message)


@forgettable(512)
def _question_in(prose: str, at: datetime) -> str:
    """The sentences that ask or request something."""
    said = (each for each in sentences(prose) if len(each) <= LONGEST_SENTENCE)
    return " ".join(each for each in said if each.endswith("?") or request_in(each, at))


def _is_from_a_person(situation: Situation, message: Item) -> bool:
    """Adverts that no header gives away are a stranger's, with links or a brand for a name."""
    is_brand = not re.search(r"[ @]", message.author or " ")
    if _is_mail(message) and (is_brand or LINK_OR_PICTURE.search(prose_of(message))):
        return item_lookups.has_written_to(situation.db, message.as_message.sender)
    return not is_form_letter(message)


class StatedDeadline(NamedTuple):
    due: datetime
    sentence: str
    mail: Item


def deadlines(situation: Situation, until: datetime) -> list[StatedDeadline]:
    """Those that people have mailed to the user, unless a todo tells of them. The soonest first."""
    found: dict[tuple[str, datetime], StatedDeadline] = {}
    scope = situation.lately(DEADLINES_STATED_WITHIN)
    for seq, at, opening in work.mail_openings(situation.db, scope, MESSAGES_READ):
        for due, sentence in _deadlines_in(opening, at):
            if situation.now < due <= until:
                [mail] = items.by_seqs(situation.db, [seq]).values()
                key = (topic_of(mail.title) or mail.id, due)
                found.setdefault(key, StatedDeadline(due, sentence, mail))
    standing = (
        _as_its_todo_has_it(situation, it)
        for it in found.values()
        if _is_from_a_person(situation, it.mail)
        and not _is_overruled(situation, it.mail.id, it.sentence)
    )
    ahead = (it for it in standing if it and situation.now < it.due <= until)
    return sorted(ahead, key=lambda it: it.due)


def _as_its_todo_has_it(situation: Situation, stated: StatedDeadline) -> StatedDeadline | None:
    """A reply or an edit may have moved it. None if the todo is listed or dealt with."""
    mail, words = stated.mail, keys_of(stated.sentence)
    later = item_lookups.thread_after(situation.db, mail, DEADLINES_STATED_WITHIN, MESSAGES_READ)
    todos = situation.todos_from([mail.id, *(it.id for it in later if it.author == ME)])
    quoting = (it for it in todos if any(_overlap(stated.sentence, e.quote) for e in it.evidence))
    # "I'll sign it" names no thing, and so is about whatever is due.
    own = (it for it in todos if it.as_todo.due_at and not it.as_todo.awaited)
    alike = (it for it in own if objects_of(it) <= words)
    if not (todo := next(chain(quoting, alike), None)):
        return stated
    due = todo.as_todo.due_at or stated.due
    return None if situation.is_told(todo) else stated._replace(due=due)


@forgettable(512)
def _deadlines_in(text: str, at: datetime) -> list[tuple[datetime, str]]:
    """A date is one only after a word such as "by" or "due"."""
    found = []
    for sentence in filter(_CUE.search, sentences(text.partition(SECTION_BREAK)[0])):
        if deadline := find_deadline(sentence, at):
            start, stop = deadline.span
            cue = _BEFORE_A_DEADLINE.search(sentence, 0, start) or _CUE.match(sentence, start, stop)
            # An hour that is past, with no day beside it, is news: "It was mended by 10:30."
            has_day = deadline.due.date() == at.date() or find_window(sentence[start:stop], at)
            if cue and has_day and not _OF_A_STRETCH.match(cue[0]):
                found.append((deadline.due, " ".join(sentence.split())))
    return found


def _overlap(one: str, other: str) -> bool:
    one, other = " ".join(one.split()), " ".join(other.split())
    return one in other or other in one


def _is_mail(message: Item) -> bool:
    return message.as_message.service == MAIL


def sender_of(say: Voice, message: Item) -> str:
    """With the subject, if it is a mail."""
    subject = bare_subject(message.title) if _is_mail(message) else ""
    name = one_line(message.author or say("someone"))
    return say("about", name=name, subject=say.quote(subject, 80)) if subject else name
