"""From ranked passages to a page of hits: what needs the Items themselves."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

import apsw

from wakeline.core.clock import from_epoch
from wakeline.core.overruled import Doubts
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.language.tokens import folded_words
from wakeline.search.citing import Cited
from wakeline.search.excerpts import SHOWN_WHOLE, highlights, phrase_pattern
from wakeline.search.ranking import sufficiency, weights
from wakeline.search.ranking.candidates import Candidate, Candidates
from wakeline.search.ranking.query import Query
from wakeline.search.results import Excerpt, Hit
from wakeline.store import items, passages

SPARE = 3  # fetched beyond the page, since an Item's own signals may move it up
SPARE_FOR_PHRASES = 200
NEARLY_ALL_TERMS = 0.9
FURTHER_COVERAGE = 0.6  # of what the best passage of the Item holds
REACH = 10_000  # characters around the best passage in which a quotation is looked for
NEAR_COPY = 0.9  # the share of words in common
HITS_COMPARED = 100
CHARACTERS_COMPARED = 5_000
OWN_WORDS = 0.3  # of the importance of something pinned or bookmarked
REINFORCEMENT_HALF_LIFE = 30 * 86_400


@dataclass
class Placed:
    item: Item
    candidate: Candidate
    span: tuple[int, int]
    points: dict[str, float]
    confidence: float
    duplicates: list[str] = field(default_factory=list)

    @cached_property
    def words(self) -> frozenset[str]:
        text = f"{self.item.text[:CHARACTERS_COMPARED]} {self.item.text[slice(*self.span)]}"
        return frozenset(folded_words(text))


def page(
    db: apsw.Connection, candidates: Candidates, query: Query, limit: int, scope: Scope
) -> list[Placed]:
    phrases = [phrase_pattern(phrase) for phrase in query.phrases]
    count = limit + (SPARE_FOR_PHRASES if phrases else SPARE)
    kept: list[Placed] = []
    for first in range(0, len(candidates), count):
        chosen = candidates.page(first, count)
        found = items.by_seqs(db, [candidate.seq for candidate in chosen])
        placed = [_place(found[c.seq], c, phrases, query) for c in chosen if c.seq in found]
        if scope.since or scope.until:
            placed = [_within_period(db, each, scope) for each in placed]
        most = len(kept) + limit  # the rest could only be cut off, and a phrase brings hundreds
        for each in _best(placed):
            if original := next((k for k in kept[-HITS_COMPARED:] if _is_copy(each, k)), None):
                original.duplicates.append(each.item.id)
            elif len(kept) < most:
                kept.append(each)
        if len(kept) >= limit:
            break
    return _best(kept)[:limit]


def _place(
    item: Item, candidate: Candidate, phrases: list[re.Pattern[str]], query: Query
) -> Placed:
    start, stop = candidate.start, candidate.stop
    quoted = [p.search(item.text, start, stop) or p.search(item.text) for p in phrases]
    verbatim = _verbatim(item, candidate, query)
    if match := next(filter(None, quoted), verbatim):
        is_here = start <= match.start() < stop
        start, stop = (start, max(stop, match.end())) if is_here else match.span()
    held = sum(bool(m or p.search(item.title)) for p, m in zip(phrases, quoted, strict=True))
    is_marked = item.as_message.pinned or item.as_page.bookmarked
    importance = 1 if is_marked else OWN_WORDS * item.is_own_words
    decay = 0.5 ** (max(query.now - item.last_seen.timestamp(), 0) / REINFORCEMENT_HALF_LIFE)
    seen_again = min(math.log(item.times_seen, 20), 1) * decay
    points = candidate.points | {
        "phrase": weights.PHRASE * held,
        "verbatim": weights.VERBATIM * bool(verbatim),
        "importance": weights.IMPORTANCE * candidate.fit * importance,
        "reinforcement": weights.REINFORCEMENT * candidate.fit * seen_again,
    }
    confidence = 1 if held else sufficiency.confidence(candidate)
    return Placed(item, candidate, (start, stop), points, confidence)


def _within_period(db: apsw.Connection, placed: Placed, scope: Scope) -> Placed:
    """A quotation must not lead to an entry of another day than was asked for."""
    start, passage = placed.span[0], placed.candidate
    if start == passage.start:
        return placed
    times = (own.at for *_, own in passages.between(db, passage.seq, start, start) if own.at)
    at = next(map(from_epoch, times), placed.item.at)
    is_admitted = scope.admits(replace(placed.item, at=at))
    return placed if is_admitted else replace(placed, span=(passage.start, passage.stop))


def _verbatim(item: Item, candidate: Candidate, query: Query) -> re.Match[str] | None:
    """Where the Item has the whole query word for word, as when a line is recalled or pasted."""
    if not (query.may_be_quotation and candidate.nearby_coverage >= NEARLY_ALL_TERMS):
        return None
    pattern, start = phrase_pattern(query.text), candidate.start
    here = pattern.search(item.text, start, candidate.stop)
    return here or pattern.search(item.text, max(start - REACH, 0), start + REACH)


def _is_copy(one: Placed, other: Placed) -> bool:
    """Texts that differ in a number, or in who said them or where, are no copies."""
    a, b = one.item, other.item
    if (a.author, a.pool, a.project) != (b.author, b.pool, b.project):
        return False
    if not math.isclose(len(a.text), len(b.text), rel_tol=2 * (1 - NEAR_COPY)):
        return False
    shared = len(one.words & other.words)
    is_alike = shared >= NEAR_COPY * (len(one.words) + len(other.words) - shared) > 0
    return is_alike and all(word.isalpha() for word in one.words ^ other.words)


def with_declared(
    placed: list[Placed], declared: list[tuple[Item, Candidate]], query: Query, limit: int
) -> list[Placed]:
    phrases = [phrase_pattern(phrase) for phrase in query.phrases]
    return _best([*placed, *(_place(*each, phrases, query) for each in declared)])[:limit]


def _best(placed: list[Placed]) -> list[Placed]:
    return sorted(placed, key=lambda each: -sum(each.points.values()))


def further_passages(placed: Placed, candidates: Candidates) -> Iterator[tuple[int, int]]:
    """Those that match by themselves, and not by lying beside the best."""
    item, least_coverage = placed.item, FURTHER_COVERAGE * placed.candidate.coverage
    is_long = len(item.text) > SHOWN_WHOLE or item.sections
    if is_long and placed.confidence >= sufficiency.RELEVANT:
        for each in candidates.others_of(item.seq, least_coverage):
            by_itself = replace(each, nearby_coverage=each.coverage)
            if sufficiency.confidence(by_itself) >= sufficiency.RELEVANT:
                yield each.start, each.stop


def as_excerpt(
    item: Item, cited: Cited, passage: int, terms: Collection[str], doubts: Doubts
) -> Excerpt:
    """`passage` is where the match begins, within what is cited."""
    written = item.text[cited.start : cited.stop]
    marked = highlights(cited.text, terms)
    first = marked if written == cited.text else highlights(written, terms)
    match = item.position(max(passage, cited.start + (first[0][0] if first else 0)), cited.stop)
    against = doubts.about(written)
    return Excerpt(
        text=cited.text,
        start=cited.start,
        stop=cited.stop,
        locator=match.locator,
        line=match.line,
        at=cited.at,
        author=cited.author,
        headings=list(cited.headings),
        version=cited.version,
        highlights=marked,
        overruled=against.overruled,
        disputed=against.disputed,
    )


def as_hit(placed: Placed, excerpts: list[Excerpt], starts: Mapping[int, datetime]) -> Hit:
    """A recurring event is dated by its entry in `starts`."""
    item, candidate, (best, *more) = placed.item, placed.candidate, excerpts
    if item.seq in starts:
        best = replace(best, at=starts[item.seq])
    return Hit(
        **{name: getattr(best, name) for name in Excerpt.__slots__},
        id=item.id,
        ref=item.ref,
        title=item.title,
        pool=item.pool,
        kind=item.kind,
        project=item.project,
        thread=item.thread,
        score=round(sum(placed.points.values()), 4),
        explanation={name: round(value, 4) for name, value in placed.points.items() if value},
        similarity=candidate.similarity and round(candidate.similarity, 4),
        coverage=round(candidate.coverage, 4),
        relevant=placed.confidence >= sufficiency.RELEVANT,
        duplicates=placed.duplicates,
        more=more,
    )
