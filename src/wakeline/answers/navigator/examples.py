"""The example questions of every kind, from which the navigator is fitted."""

import hashlib
import itertools
import re
import zlib
from collections.abc import Iterator, Mapping
from functools import cache

from wakeline.answers.kinds import question_kinds
from wakeline.answers.navigator.wording import form_of
from wakeline.answers.reading.asked import Wants
from wakeline.answers.words import stems
from wakeline.core.answer import Language
from wakeline.core.patterns import lazy_regex
from wakeline.language.packaged import packaged_toml

FILLINGS = 3
_SLOT = lazy_regex(r"\{(\w+)\}")


@cache
def kinds() -> list[str]:
    return [name for name, kind in question_kinds().items() if kind.spec.examples]


@cache
def fingerprint() -> str:
    examples = {name: question_kinds()[name].spec.examples for name in kinds()}
    return hashlib.blake2b(
        repr((examples, _fillers(), FILLINGS)).encode(), digest_size=8
    ).hexdigest()


@cache
def labelled() -> list[tuple[str, str]]:
    """Each kind with each of its questions, the fillers taken in turn."""
    return list(_labelled())


@cache
def all_framing() -> frozenset[str]:
    """The stems that ask for some kind of answer. A factual question is subject throughout."""
    periods = " ".join(lists["when"] for lists in _fillers().values())
    frames = (kind.framing for kind in question_kinds().values() if not kind.spec.fallback)
    return frozenset(stems(periods)).union(*frames)


@cache
def is_ever_asked(kind: str, form: Wants) -> bool:
    """Any kind may be asked "what" or "how"."""
    forms = (form_of(question) for name, question in labelled() if name == kind)
    return form in (Wants.THING, Wants.ACCOUNT) or form in forms


def _labelled() -> Iterator[tuple[str, str]]:
    for language, lists in _fillers().items():
        for name, kind in question_kinds().items():
            fillers = {slot: _in_turn(text, name) for slot, text in lists.items()}
            for line in kind.spec.examples.get(language, "").strip().splitlines():
                for _ in range(FILLINGS if _SLOT.search(line) else 1):
                    yield name, re.sub(r"[\[\]]", "", _filled(line, fillers))


def _in_turn(fillers: str, kind: str) -> Iterator[str]:
    """Each kind starts at a place of its own, so that a new kind changes no other's examples."""
    each = re.split(r",\s+", fillers)
    return itertools.islice(itertools.cycle(each), zlib.crc32(kind.encode()) % len(each), None)


def _filled(line: str, fillers: Mapping[str, Iterator[str]]) -> str:
    """A slot that has no fillers stands for any topic."""
    return _SLOT.sub(lambda slot: next(fillers.get(slot[1], fillers["topic"])), line)


@cache
def _fillers() -> dict[Language, dict[str, str]]:
    lists = packaged_toml(__package__, "fillers.toml")
    return {"en": lists["en"], "ru": lists["ru"]}
