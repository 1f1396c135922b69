"""The people, projects and languages that a question may name, looked up in the user's store."""

import threading
from collections import defaultdict
from itertools import islice

import apsw

from wakeline.answers.words import meanings, stems
from wakeline.core import caches
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME
from wakeline.core.scope import Scope
from wakeline.knowledge.aliases import names_of_people
from wakeline.language.alphabets import to_latin
from wakeline.language.names import full_names
from wakeline.language.terms import words
from wakeline.language.tokens import fold
from wakeline.store import items, people, projects, totals
from wakeline.store.database import Store

CATCH_UP_ITEMS = 2_000
MAX_NAMESAKES = 10
_ENDING = lazy_regex(r"(?<=\w{3})(?:[aeiouy]+|[oe]m)$")
_BOT = lazy_regex(r"(?i)\bbot\W*$")  # "renovate[bot]", and not Talbot
_SAME_SOUND = {"oo": "u", "ee": "i", "ph": "f", "th": "t", "kh": "h", "x": "ks", "w": "v", "y": "i"}
_SAME_SOUND |= {"dzh": "j", "ck": "k", "ca": "ka", "co": "ko", "cl": "kl", "cr": "kr", "cu": "ku"}
_RESPELT, _DOUBLED = lazy_regex("|".join(_SAME_SOUND)), lazy_regex(r"(.)\1")


class People:
    """The authors by the words of their names, so that "anna" and "Анны" find "Anna Orlova"."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._by_sound: dict[str, set[str]] = defaultdict(set)
        self._seq = 0
        caches.register(self)

    def called(self, store: Store, db: apsw.Connection, name: str, scope: Scope) -> list[str]:
        """The authors whose name holds these words, and who wrote something within the Scope.

        A person is found under each name that they go by.
        """
        parts = words(fold(name))
        if not parts or parts == [ME]:
            return []
        with self._lock:
            self._catch_up(db)
            found = set.intersection(*map(self._holders, parts)) - {ME}
        for names in names_of_people(store, scope):
            if not found.isdisjoint(names) or any(
                set(parts) <= {*words(fold(it))} for it in names if "@" not in it
            ):
                found |= names
        found_here = (each for each in sorted(found) if people.written_by(db, each, scope, 1))
        return list(islice(found_here, MAX_NAMESAKES))

    def cache_clear(self) -> None:
        with self._lock:
            self._by_word.clear()
            self._by_sound.clear()
            self._seq = 0

    def _holders(self, word: str) -> set[str]:
        alike = self._by_sound.get(_sound(word), ())
        return (
            self._by_word.get(word)
            or {each for each in alike if is_named_in(word, each)}
            or {each for name in full_names(word) for each in self._by_word.get(name, ())}
        )

    def _catch_up(self, db: apsw.Connection) -> None:
        last = items.last_seq(db)
        if last <= self._seq:
            return
        few = last - self._seq <= CATCH_UP_ITEMS
        for author in people.names_after(db, self._seq) if few else people.names(db):
            for word in words(fold(author.partition("@")[0])):
                self._by_word[word].add(author)
                self._by_sound[_sound(word)].add(author)
        self._seq = last


def is_named_in(name: str, text: str) -> bool:
    """Only Russian inflects a name or respells it: Daniel is never Daniela. Bob may be Robert."""
    first = next(iter(words(fold(name))), "")
    forms = (first, *full_names(first))
    return first[:1].isalpha() and any(
        word in forms or (not (word + first).isascii() and _sound(word) == _sound(first))
        for word in words(fold(text))
    )


def is_bot(author: str | None) -> bool:
    return bool(author and _BOT.search(author))


def _sound(word: str) -> str:
    """One spelling for both alphabets, without the ending of a case."""
    spelt = _RESPELT.sub(lambda it: _SAME_SOUND[it[0]], to_latin(word))
    return _DOUBLED.sub(r"\1", _ENDING.sub("", spelt))


def project_called(db: apsw.Connection, name: str, scope: Scope) -> str | None:
    wanted = name.casefold()
    named = (each for each in projects.names(db) if each.casefold() == wanted)
    ever = scope.timeless
    return next((each for each in named if items.exist(db, ever.within(project=each))), None)


def language_called(name: str) -> str | None:
    return meanings("languages").get(" ".join(stems(name)))


def subject_called(db: apsw.Connection, name: str, scope: Scope) -> tuple[str, str] | None:
    """What a name is, "language", "project" or "app", and how the totals spell it."""
    if language := language_called(name):
        return "language", language
    if project := project_called(db, name, scope):
        return "project", project
    wanted = set(words(name.casefold()))
    for facet, value in totals.lately_named(db, scope):
        if value.casefold() == name.casefold() or (
            facet == "app" and wanted and wanted <= set(words(value.casefold()))
        ):
            return facet, value
    return None
