"""Hides possible secrets in what leaves for an agent or a provider.

An excerpt, a quote or a table cell seldom holds the words that show it to be a secret, so the
whole Items behind it are read again. Nothing is stored for this, so it holds for old Items too.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from apsw import Connection

from wakeline.core.patterns import lazy_regex
from wakeline.core.scope import EVERYTHING
from wakeline.language.secrets import Mask
from wakeline.store import assertions, items

_ID = lazy_regex(r"\A(\w{8,40})(?:[#@:]\S{1,40})?\Z|\[(\w{12,15})\]")
_HANDLE = lazy_regex(r"(?!.*://)[\w:/.@#-]+")
_OWN_FIELDS = frozenset(["id", "workflow", "pool", "kind", "trust", "state", "route", "type"])
_TIME = lazy_regex(r"\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?")


def masked(db: Connection, result: Any, ids: Iterable[str] = ()) -> Any:
    """JSON data without the possible secrets of its own strings, or of what it rests on.

    It rests on each Item and Assertion whose id it holds or cites, and on those in `ids`.
    """
    parts = list(_parts(result))
    texts = [part for part in parts if isinstance(part, str)]
    cited = {*ids, *(found[1] or found[2] for text in texts for found in _ID.finditer(text))}
    beliefs = assertions.by_ids(db, EVERYTHING, cited)
    evidence = [each for belief in beliefs for each in belief.evidence]
    behind = items.by_ids(db, cited.union(each.id for each in evidence)).values()
    texts += [text for item in behind for text in (item.title, item.text)]
    texts += [each.quote for each in evidence] + [belief.text for belief in beliefs]
    answers = [(belief.subject, belief.value) for belief in beliefs]
    answers += [answer for part in parts if (answer := _as_answer(part))]
    own_ids = {each.id for each in behind} | {each.id for each in beliefs}
    return _each_string(result, Mask(texts, answers, spared=own_ids))


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, Mapping | list | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _parts(inner)


def _as_answer(part: Any) -> tuple[str, str] | None:
    if isinstance(part, Mapping):
        key, value = part.get("key") or part.get("subject"), part.get("value")
        if isinstance(key, str) and isinstance(value, str):
            return key, value
    return None


def _is_wakelines(field: str, value: str) -> bool:
    """Its own words, times and handles, which a short password or a hash could be taken for."""
    is_handle = field in ("ref", "path") and _HANDLE.fullmatch(value)
    return bool(is_handle or (field in _OWN_FIELDS and value.isalnum()) or _TIME.fullmatch(value))


def _each_string(value: Any, mask: Mask, field: str = "") -> Any:
    if isinstance(value, str):
        return value if _is_wakelines(field, value) else mask(value)
    if isinstance(value, Mapping):
        return {name: _each_string(inner, mask, name) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_each_string(inner, mask) for inner in value]
    return value
