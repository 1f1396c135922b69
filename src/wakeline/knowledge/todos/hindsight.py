"""What takes several Items to read: who asked, what was answered, and what was done since.

Items are stored in any order. Each looks at those written before it, and one that arrives late has
those written after it read again.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile

from apsw import Connection

from wakeline.core import clock
from wakeline.core.assertions import Assertion, Claim, Predicate, Role
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import MessageData, TodoData
from wakeline.core.records import MAIL, ME, Item, Kind
from wakeline.core.scope import Scope
from wakeline.extract.todos.circumstances import is_from_outside, is_outside
from wakeline.extract.todos.claims import Reason, keys_of, objects_of
from wakeline.extract.todos.reading import body_of
from wakeline.knowledge.rulebook import Rulebook
from wakeline.knowledge.todos import correspondence
from wakeline.language.commitments.detection import ANSWER
from wakeline.language.commitments.replies import Reply, reply_in, reply_in_mail
from wakeline.language.commitments.voices import without_call
from wakeline.language.dates import find_deadline
from wakeline.language.mail.senders import lists_on
from wakeline.language.phrasing import one_line
from wakeline.store import item_lookups, items
from wakeline.store.evidence import said_at

_NEIGHBOURS = 5  # messages of a thread, on either side
_MAIL_ANSWERED_WITHIN = timedelta(days=30)
_CHAT_ANSWERED_WITHIN = timedelta(days=2)
_SAME_EXCHANGE = timedelta(minutes=10)
_FRESH = timedelta(days=30)  # an old import must not search the user's work for each of its todos
_ENDS = 3000  # characters
_LONGEST_QUOTE = 120
_FEWEST_OWN_OBJECTS = 2  # a promise with fewer than this only says yes
_FEWEST_TELLING_WORDS = 5
_REFERS_BACK = lazy_regex(r"\b(?:it|that|them|those|these|это|этим|их)\b", re.I)

Reread = list[tuple[Item, list[Claim]]]


def reconsider(
    db: Connection, item: Item, claims: list[Claim], rules: Rulebook
) -> tuple[list[Claim], Reread]:
    """The Item's Claims in the light of other Items, and theirs in the light of this one."""
    hindsight = _Hindsight(db, rules)
    claims, reread = hindsight.of(item, claims)
    for later in hindsight.read_too_soon(item, _todos(claims)):
        its_claims, its_reread = hindsight.of(later, rules.claims_in(later))
        reread += [(later, its_claims), *its_reread]
    return claims, reread


def occasion_of(db: Connection, scope: Scope, todo: Assertion) -> Item | None:
    """The message that "I'll open a bug about it" answers. Its words are looked up and not copied,
    so that they go when it is forgotten."""
    is_vague = todo.as_todo.reason == Reason.PROMISED and _REFERS_BACK.search(todo.text)
    promise = is_vague and todo.evidence and items.get(db, todo.evidence[-1].id)
    if not promise or promise.kind is not Kind.MESSAGE or _is_mail(promise) or not promise.thread:
        return None
    called = promise.as_message.to
    for each in item_lookups.thread_before(db, promise, _SAME_EXCHANGE, _NEIGHBOURS):
        is_meant = each.author in called if called else True
        if is_meant and len(each.text.split()) >= _FEWEST_TELLING_WORDS:
            return each if scope.timeless.admits(each) else None
    return None


@dataclass(frozen=True)
class _Hindsight:
    db: Connection
    rules: Rulebook

    def of(self, item: Item, claims: list[Claim]) -> tuple[list[Claim], Reread]:
        if item.kind is not Kind.MESSAGE:
            return claims, []
        if (placed := self._on_its_list(item)) is not item:
            claims = self.rules.claims_in(placed)
        elif _todos(claims) and self._is_from_a_stranger(item):
            claims = self.rules.claims_in(_with(item, MessageData(stranger=True)))
        claims = [*claims, *self._taken_up_by(item)]
        earlier = self._answerable_by(item)
        reply = _reply_of(item) if earlier else None
        if not reply and _hands_on(item, claims, earlier):
            return [*claims, *self._settled_by(item, earlier[:1])], []
        if not reply and (_is_mail(item) or item.author != ME):
            return claims, []
        if not reply:  # whatever the user says next in a chat answers a question
            asked = [each for each in _awaiting(item, earlier) if "?" in each.text]
            settled = self._settled_by(item, asked)
            return [*claims, *(each for each in settled if each.as_todo.verb == ANSWER)], []
        if reply is Reply.DONE:
            return [*claims, *self._settled_by(item, earlier)], []
        if item.author != ME:
            return claims, []
        if reply is Reply.LATER:
            return self._put_off(item, claims, earlier), []
        return self._answered(item, reply, claims, earlier)

    def read_too_soon(self, item: Item, todos: list[Claim]) -> Iterator[Item]:
        """What may answer this Item or finish its todos, and was read before it."""
        is_posted = item.as_message.bulk and item.author == ME
        may_be_answered = todos or "?" in item.text or is_posted
        if item.kind is Kind.MESSAGE and item.thread and may_be_answered:
            later = item_lookups.thread_after(self.db, item, _answered_within(item), _NEIGHBOURS)
            yield from (each for each in later if each.seq < item.seq)
        yield from (it for it in correspondence.after(self.db, item, todos) if it.seq < item.seq)
        yield from self._once_a_strangers(item)
        wanted = [objects_of(todo) for todo in todos if clock.now() - _written(todo, item) < _FRESH]
        if wanted:
            since = min(_written(todo, item) for todo in todos)
            for work in item_lookups.own_work_since(self.db, since, item):
                if _may_name(work, wanted):
                    yield work

    def _once_a_strangers(self, mail: Item) -> Iterator[Item]:
        """What somebody outside had sent in other threads, before the user first wrote to them."""
        sent = mail.as_message
        if mail.author == ME and not sent.bulk:
            for address, name in sent.addresses.items():
                if name in sent.to and is_outside(address, mail):
                    yield from item_lookups.mail_before_first_to(self.db, address, mail, _FRESH)

    def _answerable_by(self, message: Item) -> list[Item]:
        """What leads up to it, if the user had a part. Of a chat, words are the quicker test."""
        is_own = message.author == ME
        may_answer = message.thread and not message.as_message.automated
        if not (may_answer and (is_own or _is_mail(message) or _reply_of(message))):
            return []
        within = _answered_within(message)
        earlier = item_lookups.thread_before(self.db, message, within, _NEIGHBOURS)
        return earlier if is_own or any(each.author == ME for each in earlier) else []

    def _on_its_list(self, mail: Item) -> Item:
        """A reply to a list is meant for the writer of the mail that it answers."""
        sent = mail.as_message
        if sent.bulk and sent.references and mail.thread and not sent.automated:
            for each in item_lookups.thread_before(self.db, mail, _FRESH, _NEIGHBOURS):
                if _is_answered(each, mail) and (each.author == ME) != (mail.author == ME):
                    return _with(mail, MessageData(answers=each.author or ""))
        return mail

    def _todos_in(self, message: Item) -> list[Claim]:
        return _todos(self.rules.todos.claims_in(self._on_its_list(message)))

    def _is_from_a_stranger(self, mail: Item) -> bool:
        """From outside the user's own domain, and from nobody that they have written to."""
        sender = mail.as_message.sender
        return is_from_outside(mail) and not item_lookups.has_written_to(self.db, sender)

    def _answered(
        self, item: Item, reply: Reply, claims: list[Claim], earlier: list[Item]
    ) -> tuple[list[Claim], Reread]:
        """A yes takes the request on, and a no withdraws it."""
        for asked in _awaiting(item, earlier):
            agreed = _with(self._on_its_list(asked), MessageData(reply=Reply.YES, reply_id=item.id))
            if requests := _todos(self.rules.todos.claims_in(agreed)):
                answered = _with(agreed, MessageData(reply=reply))
                # "I'll do it tomorrow" is that request's deadline, and no todo of its own.
                claims = [each for each in claims if each.predicate is not Predicate.TODO]
                if reply is Reply.YES:
                    claims += (_accepting(item, asked, each, body_of(item)) for each in requests)
                return claims, [(asked, self.rules.claims_in(answered))]
            is_bare = " " not in without_call(item.text).strip()  # "sure", unlike "i can take it"
            if "?" in asked.text and (is_bare or asked.as_message.direct is not False):
                break
        return claims, []

    def _put_off(self, item: Item, claims: list[Claim], earlier: list[Item]) -> list[Claim]:
        """A promise that names nothing new is a yes to the request. Any other takes its place."""
        for asked in _awaiting(item, earlier[:1]):
            requests = self._todos_in(asked)
            named = {term for request in requests for term in request.terms}
            for promise in _todos(claims) if requests else ():
                is_echo = len(objects_of(promise) - named) < _FEWEST_OWN_OBJECTS
                if is_echo and not promise.as_todo.awaited:
                    accepted = (_accepting(item, asked, each, promise.text) for each in requests)
                    return [*(each for each in claims if each is not promise), *accepted]
            if _is_mail(item) and _todos(claims):
                return [*claims, *self._settled_by(item, [asked])]
        return claims

    def _taken_up_by(self, mail: Item) -> Iterator[Claim]:
        """People start a new mail to send what they owe, or change the subject when they answer."""
        is_own = mail.author == ME
        for source in correspondence.before(self.db, mail):
            for todo in self._todos_in(source) if is_own or source.author == ME else ():
                is_owed = todo.as_todo.awaited != is_own
                if is_owed and correspondence.takes_up(mail, source, todo):
                    if _reply_of(mail) is not Reply.DONE:
                        return
                    yield replace(_borrowing(mail, source, todo), role=Role.COMPLETES)

    def _settled_by(self, item: Item, earlier: list[Item]) -> Iterator[Claim]:
        """The user's answer settles what they owed, and another's what the user waited for."""
        is_own = item.author == ME
        if not _is_mail(item):  # a chat has many subjects
            earlier = list(_awaiting(item, earlier))[:1] or earlier[:1]
        for message in (each for each in earlier if is_own or each.author == ME):
            for todo in self._todos_in(message):
                if todo.as_todo.awaited != is_own:
                    yield replace(_borrowing(item, message, todo), role=Role.COMPLETES)


def _reply_of(message: Item) -> Reply | None:
    """Once the other person asks back by mail, the user waits for them no longer."""
    said, written = body_of(message), said_at(message)
    if not _is_mail(message):
        return reply_in(said, written)
    if not said:  # it sends a file, answers between the quoted lines, or passes the mail on
        return Reply.DONE
    asks_back = message.author != ME and "?" in said
    return reply_in_mail(said, written) or (Reply.DONE if asks_back else None)


def _hands_on(mail: Item, claims: list[Claim], earlier: list[Item]) -> bool:
    """Whether the user asks it of a third person, and leaves out whoever asked them."""
    if not (earlier and _is_mail(mail) and earlier[0].author != ME):
        return False
    if lists_on(mail.as_message, mail.title):  # they may well read it there
        return False
    is_asking = "?" in body_of(mail) or any(todo.as_todo.awaited for todo in _todos(claims))
    return is_asking and not correspondence.is_among(earlier[0].author, mail.as_message.to)


def _awaiting(reply: Item, earlier: list[Item]) -> Iterator[Item]:
    """What others have said since its writer last spoke, newest first, unless to somebody else."""
    for each in takewhile(lambda each: each.author != reply.author, earlier):
        to = [*each.as_message.to, *each.as_message.cc]
        is_near = each is earlier[0] or reply.at - each.at <= _SAME_EXCHANGE
        is_meant = not reply.as_message.to or each.author in reply.as_message.to
        is_reader = not to or reply.author in to or each.as_message.direct
        if (is_near and is_meant and is_reader) or _is_answered(each, reply):
            yield each


def _is_answered(mail: Item, by: Item) -> bool:
    return mail.as_message.message_id in by.as_message.references[-1:]


def _borrowing(reply: Item, source: Item, todo: Claim) -> Claim:
    """The reply as evidence for an earlier message's todo, in that message's words."""
    quote = one_line(body_of(reply) or reply.title, _LONGEST_QUOTE)
    return replace(todo, quote=quote, said=None, data=todo.data | TodoData(void_without=source.id))


def _accepting(reply: Item, asked: Item, request: Claim, words: str) -> Claim:
    claim = _borrowing(reply, asked, request)
    data = claim.data | TodoData(reason=Reason.ACCEPTED)
    if deadline := find_deadline(words, said_at(reply)):
        return replace(claim, at=deadline.due, data=data | TodoData(due=deadline.due.isoformat()))
    return replace(claim, data=data)


def _may_name(work: Item, wanted: list[frozenset[str]]) -> bool:
    """A quick test, since the whole Item is read again if it passes. A log grows at one end."""
    text = work.subject if work.kind is Kind.COMMIT else work.text
    lines = {*text[:_ENDS].splitlines(), *text[-_ENDS:].splitlines()}
    return any(2 * len(keys & each) > len(each) for keys in map(keys_of, lines) for each in wanted)


def _written(todo: Claim, item: Item) -> datetime:
    return todo.said or said_at(item)


def _with(message: Item, details: MessageData) -> Item:
    return replace(message, data=message.data | details)


def _is_mail(message: Item) -> bool:
    return message.as_message.service == MAIL


def _answered_within(message: Item) -> timedelta:
    return _MAIL_ANSWERED_WITHIN if _is_mail(message) else _CHAT_ANSWERED_WITHIN


def _todos(claims: Iterable[Claim]) -> list[Claim]:
    return [c for c in claims if c.predicate is Predicate.TODO and c.role is Role.SUPPORTS]
