"""From ranked passages to a page of hits: what needs the Items themselves."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import apsw

from wakeline.domain.records import SECTION_BREAK, Item
from wakeline.search.excerpts import excerpt, highlights, phrase_pattern
from wakeline.search.ranking import sufficiency, weights
from wakeline.search.ranking.candidates import Candidate, Candidates
from wakeline.search.ranking.query import Query
from wakeline.search.results import Hit
from wakeline.store import items

SPARE = 3  # fetched beyond the page, since an Item's own signals may move it up
SPARE_FOR_PHRASES = 100
NEAR_COPY = 0.9
REINFORCEMENT_HALF_LIFE = 30 * 86_400
_WORD = re.compile(r"\w+")


@dataclass(slots=True)
class Placed:
    item: Item
    candidate: Candidate
    span: tuple[int, int]
    points: dict[str, float]
    words: frozenset[str]
    confidence: float
    duplicates: list[str] = field(default_factory=list)


def page(db: apsw.Connection, candidates: Candidates, query: Query, limit: int) -> list[Placed]:
    phrases = [phrase_pattern(phrase) for phrase in query.phrases]
    count = limit + (SPARE_FOR_PHRASES if phrases else SPARE)
    kept: list[Placed] = []
    for first in range(0, len(candidates), count):
        chosen = candidates.page(first, count)
        found = items.by_seqs(db, [candidate.seq for candidate in chosen])
        placed = [_place(found[c.seq], c, phrases, query.now) for c in chosen if c.seq in found]
        for each in sorted(placed, key=lambda each: -sum(each.points.values())):
            if original := next(_originals(each, kept), None):
                original.duplicates.append(each.item.id)
            else:
                kept.append(each)
        if len(kept) >= limit:
            break
    return sorted(kept, key=lambda each: -sum(each.points.values()))[:limit]


def _place(item: Item, candidate: Candidate, phrases: list[re.Pattern[str]], now: float) -> Placed:
    start, stop = candidate.start, candidate.stop
    quoted = [p.search(item.text, start, stop) or p.search(item.text) for p in phrases]
    if (match := next(filter(None, quoted), None)) and not start <= match.start() < stop:
        start, stop = match.span()
    held = sum(bool(m or p.search(item.title)) for p, m in zip(phrases, quoted, strict=True))
    important = item.data.get("pinned") or item.data.get("bookmarked")
    decay = 0.5 ** (max(now - item.last_seen.timestamp(), 0) / REINFORCEMENT_HALF_LIFE)
    seen_again = min(math.log(item.times_seen, 20), 1) * decay
    points = candidate.points | {
        "phrase": weights.PHRASE * held,
        "importance": weights.IMPORTANCE * candidate.fit * (1 if important else 0),
        "reinforcement": weights.REINFORCEMENT * candidate.fit * seen_again,
    }
    words = frozenset(_WORD.findall(item.text[start:stop].lower()))
    confidence = 1 if held else sufficiency.confidence(candidate)
    return Placed(item, candidate, (start, stop), points, words, confidence)


def _originals(copy: Placed, kept: list[Placed]) -> Iterator[Placed]:
    """Texts that differ in a number, or in who said them or where, are no copies."""
    item = copy.item
    for other in kept[-200:]:
        if (
            math.isclose(len(item.text), len(other.item.text), rel_tol=2 * (1 - NEAR_COPY))
            and len(copy.words & other.words) >= NEAR_COPY * len(copy.words | other.words) > 0
            and all(word.isalpha() for word in copy.words ^ other.words)
            and (item.pool, item.project) == (other.item.pool, other.item.project)
            and item.author == other.item.author
        ):
            yield other


def as_hit(placed: Placed, terms: Collection[str]) -> Hit:
    item, candidate = placed.item, placed.candidate
    start, stop = excerpt(item.text, *placed.span)
    text = item.text[start:stop]
    marked = highlights(text, terms)
    locator, line = _locate(item, start + (marked[0][0] if marked else 0), placed.span[0])
    return Hit(
        id=item.id,
        ref=item.ref,
        title=item.title,
        at=item.at,
        pool=item.pool,
        kind=item.kind,
        project=item.project,
        author=item.author,
        thread=item.thread,
        text=text,
        locator=locator,
        line=line,
        highlights=marked,
        score=round(sum(placed.points.values()), 4),
        explanation={name: round(value, 4) for name, value in placed.points.items() if value},
        similarity=candidate.similarity and round(candidate.similarity, 4),
        coverage=round(candidate.coverage, 4),
        relevant=placed.confidence >= sufficiency.RELEVANT,
        duplicates=placed.duplicates,
    )


def _locate(item: Item, first_match: int, passage: int) -> tuple[str | None, int | None]:
    place = max(first_match, passage)
    if item.sections:
        section = item.text.count(SECTION_BREAK, 0, place)
        return item.sections[min(section, len(item.sections) - 1)], None
    if "path" not in item.data and item.pool != "code":
        return None, None
    line = item.text.count("\n", 0, place) + 1
    return f"line {line}", line
