"""BM25 over a passage, its neighbourhood, its whole document or thread, and its name."""

import numpy as np

from wakeline.search.entries import key, name_key
from wakeline.search.index.arrays import Floats, Mask, Rows
from wakeline.search.index.index import Index
from wakeline.search.index.postings import Matches
from wakeline.search.ranking.query import Query
from wakeline.search.ranking.spelling import correction
from wakeline.text.terms import fold, stem, words
from wakeline.text.vocabulary import LIGHT_WORDS

SATURATION = 1.2
LENGTH_SHARE = 0.4
MOST_TERMS = 48
MOST_CORRECTIONS = 3
MOST_POSTINGS = 150_000  # past this, the commonest terms are dropped
# How much a term counts when it names a time or an author, was corrected, or says little.
TIME_WEIGHT, AUTHOR_WEIGHT, CORRECTED_WEIGHT, LIGHT_WEIGHT = 0.5, 0.2, 0.7, 0.3
LIGHT_TERMS = dict.fromkeys(map(stem, LIGHT_WORDS), LIGHT_WEIGHT)


class Keywords:
    """The query's terms and the admitted rows that hold them."""

    def __init__(self, index: Index, query: Query, admitted: Mask) -> None:
        self._index = index
        self.average_length = max(index.total_length / max(index.living, 1), 1)
        self.authors = {t: named for t in query.terms if (named := index.authors.named_by(t))}
        terms = _rarest(index, query.terms)
        self._look_up(terms, admitted)
        self.corrections = self._correct(query, admitted)
        stems = {stem(word): stem(meant) for word, meant in self.corrections.items()}
        if stems:
            self._look_up([stems.get(term, term) for term in terms], admitted)
        rows = max(np.count_nonzero(admitted), self.frequency.max(initial=0))
        rarity = np.log1p((rows + 0.5 - self.frequency + 10) / (self.frequency + 0.5))
        shares = (
            LIGHT_TERMS
            | dict.fromkeys(stems, CORRECTED_WEIGHT)
            | dict.fromkeys(query.time_terms, TIME_WEIGHT)
            | dict.fromkeys(self.authors, AUTHOR_WEIGHT)
        )
        self.weights: Floats = rarity * [shares.get(term, 1) for term in terms]
        self.is_topic: Mask = np.array(
            [term not in query.time_terms and term not in self.authors for term in terms], bool
        )
        self.is_exact: Mask = np.array([term in query.exact for term in terms], bool)

    def _look_up(self, terms: list[str], admitted: Mask) -> None:
        self.terms = terms
        self._body = self._matches([key(term) for term in terms], admitted)
        self._name = self._matches([name_key(term) for term in terms], admitted)
        self.frequency = np.bincount(self._body.term, minlength=len(terms))

    def _matches(self, keys: list[int], admitted: Mask) -> Matches:
        matches = self._index.postings.matches(keys)
        kept = admitted[matches.row]
        return matches if kept.all() else Matches(*(column[kept] for column in matches))

    def _correct(self, query: Query, admitted: Mask) -> dict[str, str]:
        unknown = {self.terms[place] for place in np.flatnonzero(self.frequency == 0)}
        unknown -= self.authors.keys()
        written = dict.fromkeys(map(fold, words(query.topic))) if unknown else {}
        slips = [word for word in written if stem(word) in unknown][:MOST_CORRECTIONS]
        postings = self._index.postings
        return {word: meant for word in slips if (meant := correction(word, postings, admitted))}

    def scores(self) -> tuple[Rows, Floats]:
        """Every row that holds a term, with a first score by which to shortlist."""
        term, row, times = self._body
        weights = self.weights * (1 + self.is_exact)
        lengths = self._index["length"][row] / self.average_length
        totals = np.zeros(self._index.size, np.float32)
        np.add.at(totals, row, (weights[term] * saturate(times, lengths)).astype(np.float32))
        np.add.at(totals, self._name.row, weights[self._name.term].astype(np.float32))
        rows = np.flatnonzero(totals > 0)
        return rows, totals[rows]

    def in_rows(self, rows: Rows) -> Floats:
        """How often each term occurs in each row, in an array of one more dimension."""
        return self._count(self._body, self._body.row, rows)

    def in_groups(self, groups: Rows) -> Floats:
        return self._count(self._body, self._index["group"][self._body.row], groups)

    def in_names(self, first_rows: Rows) -> Floats:
        return self._count(self._name, self._name.row, first_rows)

    def _count(self, matches: Matches, owners: Rows, wanted: Rows) -> Floats:
        slots = np.zeros(self._index.size, np.int32)
        slots[wanted.ravel()] = np.arange(1, wanted.size + 1)
        slot = slots[owners]
        held = np.flatnonzero(slot != 0)
        counts = np.zeros((wanted.size + 1, len(self.terms)), np.float32)
        cells = slot[held] * len(self.terms) + matches.term[held]
        np.add.at(counts.reshape(-1), cells, matches.times[held])
        return counts.take(slots[wanted], axis=0)


def saturate(times: Floats, relative_length: Floats, length_share: float = LENGTH_SHARE) -> Floats:
    """BM25's worth of a term that occurs so many times: 1 for once in a text of average length."""
    damping = SATURATION * (1 - length_share + length_share * relative_length)
    return times * (SATURATION + 1) / (times + damping)


def _rarest(index: Index, terms: list[str]) -> list[str]:
    frequencies = index.postings.frequencies([key(term) for term in terms])
    order = np.argsort(np.where(frequencies, frequencies, index.size // 100), kind="stable")
    affordable = np.cumsum(frequencies[order]) <= MOST_POSTINGS
    return [terms[place] for place in sorted(order[: np.clip(affordable.sum(), 2, MOST_TERMS)])]
