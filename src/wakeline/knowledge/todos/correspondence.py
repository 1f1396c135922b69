"""Mails that take up an earlier mail's matter with the same person, though in another thread."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from apsw import Connection

from wakeline.core.assertions import Claim
from wakeline.core.records import MAIL, ME, Item
from wakeline.extract.todos.claims import keys_of, objects_of
from wakeline.language.mail.addresses import bare_subject
from wakeline.language.tokens import WORD, fold, folded_words
from wakeline.store import item_lookups

_WITHIN = timedelta(days=7)
_MOST_READERS = 3  # a mail to more is nobody's answer
_FEWEST_SHARED = 2  # terms
_OPENING = 2000  # characters


def before(db: Connection, mail: Item) -> Iterator[Item]:
    """Those whose matter this mail may take up. Words are a quicker test than reading them."""
    subject = _subject_of(mail)
    if len(subject) >= _FEWEST_SHARED and len(mail.as_message.to) <= _MOST_READERS:
        for each in _exchanged(db, mail, -_WITHIN):
            named = _subject_of(each) | keys_of(each.text[:_OPENING])
            if len(subject & named) >= _FEWEST_SHARED:
                yield each


def after(db: Connection, mail: Item, todos: list[Claim]) -> Iterator[Item]:
    """Those that take up one of its todos."""
    for each in _exchanged(db, mail, _WITHIN) if todos else ():
        if any(takes_up(each, mail, todo) for todo in todos):
            yield each


def takes_up(later: Item, source: Item, todo: Claim) -> bool:
    """Whether its subject names the todo, or what the todo's own mail was about."""
    return len(_subject_of(later) & (_subject_of(source) | objects_of(todo))) >= _FEWEST_SHARED


def is_among(name: str | None, others: Iterable[str]) -> bool:
    return any(_is_one_person(name, other) for other in others) if name else False


def _is_one_person(name: str, other: str) -> bool:
    """A quoted header says "Ann B. Weber" where the mail itself has only ann.weber@."""
    if "@" in name and "@" in other:
        return name == other
    fewer, more = sorted(map(_name_words, (name, other)), key=len)
    return bool(fewer) and fewer <= more


def _exchanged(db: Connection, mail: Item, reach: timedelta) -> Iterator[Item]:
    people = _correspondents(mail)
    words = {word for name in people if _name_words(name) for word in _spellings(name)}
    for each in item_lookups.mail_naming(db, mail, reach, words) if words else ():
        if any(is_among(name, people) for name in _correspondents(each)):
            yield each


def _spellings(name: str) -> set[str]:
    """Its longest word, folded and as SQLite lowers it, which is only within ASCII."""
    word = max(sorted(WORD.findall(name.partition("@")[0]), key=fold), key=len, default=name)
    return {fold(word), word.encode().lower().decode()}


def _correspondents(mail: Item) -> list[str]:
    sent = mail.as_message
    if sent.service != MAIL or sent.bulk:
        return []
    if mail.author == ME:
        return [name for name in sent.to[:_MOST_READERS] if name != ME]
    return [mail.author] if mail.author and ME in sent.to else []


def _name_words(name: str) -> frozenset[str]:
    return frozenset(word for word in folded_words(name.partition("@")[0]) if len(word) > 1)


def _subject_of(mail: Item) -> set[str]:
    return {key for key in keys_of(bare_subject(mail.title)) if not key.isdigit()}
