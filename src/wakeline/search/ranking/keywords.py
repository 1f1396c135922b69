"""The query's terms, their weights, and the admitted rows that hold them."""

import re
from collections.abc import Callable, Collection, Container
from itertools import compress

import numpy as np

from wakeline.core.caches import forgettable
from wakeline.language.names import consonants, short_names
from wakeline.language.terms import stem, stems
from wakeline.language.terms import terms as terms_in
from wakeline.language.vocabulary import LIGHT_WORDS
from wakeline.search.entries import key, name_key
from wakeline.search.index.arrays import Floats, Mask, Rows, places_of
from wakeline.search.index.index import Index
from wakeline.search.index.postings import Matches
from wakeline.search.ranking.query import Query
from wakeline.search.ranking.spelling import Speller, inflected, namesakes, with_one_letter_changed

MOST_TERMS = 48
MOST_RESPELT = 8
MOST_CORRECTIONS = 4  # more unknown words than this are another language or subject, and no slips
MOST_POSTINGS = 150_000  # past this, the commonest terms are dropped
UNSEEN = 5  # a small store is taken for a sample of a larger one, where no term is everywhere
# How much a term counts when it names a time or an author, was corrected, or says little.
TIME_SHARE, AUTHOR_SHARE, CORRECTED_SHARE, LIGHT_SHARE = 0.5, 0.15, 0.7, 0.2
LOOSE_SHARE = 0.5  # of an occurrence, for a namesake or a longer word: not every Robert is Bob
FEWEST_CONSONANTS = 3  # by which a misspelt name is known
LIGHT_TERMS = frozenset(map(stem, LIGHT_WORDS))


@forgettable(4)
def _names_by_term(people: Collection[frozenset[str]]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for names in people:
        for term in terms_in(" ".join(re.sub(r"@.*|<.*", "", name) for name in names)):
            if len(term) > 1:
                found.setdefault(term, set()).update(names)
    return found


class Keywords:
    def __init__(
        self,
        index: Index,
        query: Query,
        admitted: Mask,
        is_word: Callable[[str], bool],
        project_terms: set[str],
        people: Collection[frozenset[str]],
    ) -> None:
        self._index, self._admitted, self._query = index, admitted, query
        self._is_word, self._speller = is_word, Speller(index.postings, admitted, is_word)
        self._project_terms, self._people = project_terms, people
        self.average_length = max(index.total_length / max(index.living, 1), 1)
        self.authors = {t: named for t in query.terms if (named := self._people_named(t))}
        self.corrections: dict[str, str] = {}
        terms = _rarest(index, query.terms)
        # Each term's spellings, with what an occurrence of each counts for.
        self.spellings = {term: self._spellings(term) for term in terms}
        self._look_up()
        self.unknown = self._unknown()  # a misspelt name stays here: it may be somebody else's
        mended = self._respell()
        if mended:
            self.spellings = {
                stem(mended[term]) if term in mended else term: (
                    _forms_of(mended[term]) if term in mended else spellings
                )
                for term, spellings in self.spellings.items()
            }
            self._look_up()
            self.unknown -= mended.keys()

        # In lower case it may be a plain word: "the gas bill" is not about Bill.
        self.is_author = self._among(self.authors.keys() & query.capitalised)
        self.is_project = self._among(project_terms)
        is_time = self._among(query.time_terms)
        is_light, is_mended = self._among(LIGHT_TERMS), self._among(stems([*mended.values()]))
        self._shares = np.select(
            [self.is_project, self.is_author, is_time, is_light, is_mended],
            [0, AUTHOR_SHARE, TIME_SHARE, LIGHT_SHARE, CORRECTED_SHARE],
            default=1,
        )
        self._is_exact = self._among(query.exact)
        self.is_topic: Mask = ~is_time & ~self.is_author & ~self.is_project
        self.is_telling: Mask = self.is_topic & ~is_light
        self.weights = self._weigh(self._frequency, int(np.count_nonzero(admitted)))
        self._groups = index["group"].take(self._body.row)
        self.group_weights = self._weigh_among_groups()
        self.topic_shares = _as_shares(self.weights * (self.is_topic | ~self.is_topic.any()))
        self.exact_shares = _as_shares(self.weights * self._is_exact)

    def _unknown(self) -> set[str]:
        """The terms that no admitted row holds, and that name no author."""
        unheld = set(compress(self.terms, self._frequency == 0))
        return unheld - self.authors.keys() - self._project_terms

    @property
    def unfinished(self) -> str | None:
        """The last word, if it may be the beginning of a longer one and nothing else."""
        last, is_alone = self._query.last_word, len(self._query.terms) == 1
        if last is None or stem(last) not in self.unknown - self.authors.keys():
            return None
        return last if is_alone or not self._is_word(last) else None

    def coverage_of(self, terms: frozenset[str]) -> float:
        """The share of the query that a text outside the index holds."""
        if terms.isdisjoint(self.written):
            return 0
        held = [not terms.isdisjoint(each) for each in self.spellings.values()]
        return float(self.topic_shares @ held)

    def _is_held(self, term: str) -> bool:
        return bool(self._admitted[self._index.postings.matches([key(term)]).row].any())

    def _among(self, terms: Container[str]) -> Mask:
        return np.array([term in terms for term in self.terms], bool)

    def _weigh(self, frequency: Rows, population: int) -> Floats:
        others = np.maximum(population - frequency, 0) + UNSEEN
        weights: Floats = np.log1p(others / (frequency + 0.5)) * self._shares
        return weights

    def _name_at(self, term: str) -> str | None:
        """The word behind a term, if it may be somebody's name."""
        may_be_name = term in self._query.capitalised or len(self._query.terms) == 1
        return self._query.words.get(term) if may_be_name else None

    def _people_named(self, term: str) -> list[int]:
        """The authors of that name, under each of the names that they go by."""
        names = _names_by_term(self._people).get(term, ())
        return list({*self._authors_named(term), *self._index.authors.numbers_of(names)})

    def _authors_named(self, term: str) -> list[int]:
        """By the name itself, or failing that by its short or full form."""
        named_by, name = self._index.authors.named_by, self._query.words.get(term)
        if (named := named_by(term)) or name is None or term not in self._query.capitalised:
            return named
        return [number for each in namesakes(name, with_short=True) for number in named_by(each)]

    def _authors_misspelt(self, name: str) -> list[int]:
        """By its sound, or by one wrong letter. Mark is no slip for Mary, being a word itself."""
        authors, is_word = self._index.authors, self._is_word(name)
        is_distinct = len(consonants(name)) >= FEWEST_CONSONANTS + is_word
        if is_distinct and (alike := authors.sounding_like(name)):
            return alike
        guesses = [] if is_word else with_one_letter_changed(name)
        return [number for guess in guesses for number in authors.spelt(guess)]

    def _spellings(self, term: str) -> dict[str, float]:
        word, others = self._query.words.get(term), set[str]()
        if name := self._name_at(term):
            is_enough = name.isascii() and short_names(name) and self._is_held(term)
            others |= namesakes(name, with_short=not is_enough)
        if word and word == self._query.last_word:
            if completions := self._query.completions:
                self.corrections[word] = completions[0]
                return dict.fromkeys(stems([word, *completions]), 1)
            if len(self._query.terms) == 1:
                others |= self._speller.lengthen(word)
        return dict.fromkeys(others, LOOSE_SHARE) | (_forms_of(word) if word else {term: 1})

    def _look_up(self) -> None:
        self.terms = list(self.spellings)
        self.written = [spelling for each in self.spellings.values() for spelling in each]
        self._body, self._name = self._matches(key), self._matches(name_key)
        self._frequency = np.bincount(self._body.term, minlength=len(self.terms))

    def _matches(self, key_of: Callable[[str], int]) -> Matches:
        written = self.written
        term, row, times = self._index.postings.matches([key_of(each) for each in written])
        if not (kept := self._admitted.take(row)).all():
            places = np.flatnonzero(kept)
            term, row, times = term[places], row[places], times[places]
        if len(written) > len(self.terms):
            spelt = self.spellings.values()
            shares = np.array([share for each in spelt for share in each.values()], np.float32)
            owners = np.repeat(np.arange(len(spelt)), [len(each) for each in spelt])
            term, times = owners[term], times * shares[term]
        return Matches(term, row, times)

    def _respell(self) -> dict[str, str]:
        """The word that was meant, for each term that nothing holds and that has one."""
        query, unknown = self._query, self.unknown
        strange = [(t, word) for t, word in query.words.items() if t in unknown][:MOST_RESPELT]
        mended = {}
        for term, word in strange:
            if meant := self._speller.transliterate(word):
                mended[term] = meant
            elif term in query.capitalised and (named := self._authors_misspelt(word)):
                self.authors[term] = named
            elif len(strange) <= MOST_CORRECTIONS and (meant := self._speller.mend(word)):
                mended[term] = self.corrections[word] = meant
        return mended

    def mentioning_project(self) -> Rows:
        """The rows that hold the name of a project that the query names."""
        return self._body.row[self.is_project[self._body.term]]

    def scores(self) -> tuple[Rows, Floats]:
        """Every row that holds a term, with a first score by which to shortlist."""
        term, row, times = self._body
        weights = (self.weights * (1 + self._is_exact)).astype(np.float32)
        lengths = self._index["length"].take(row) / np.float32(self.average_length)
        totals = np.zeros(self._index.size, np.float32)
        np.add.at(totals, row, weights.take(term) * saturate(times, lengths))
        np.add.at(totals, self._name.row, weights[self._name.term])
        rows = np.flatnonzero(totals > 0)
        return rows, totals.take(rows)

    def in_rows(self, rows: Rows) -> Floats:
        """How often each term occurs in each of these rows, which are sorted and distinct."""
        return self._count(self._body, self._body.row, rows)

    def in_names(self, first_rows: Rows) -> Floats:
        return self._count(self._name, self._name.row, first_rows)

    def in_groups(self, groups: Rows) -> Floats:
        return self._count(self._body, self._groups, groups)

    def _weigh_among_groups(self) -> Floats:
        # A group's rows mostly lie together, so counting the runs comes close enough.
        groups, term = self._groups, self._body.term
        ends_run = (groups[1:] != groups[:-1]) | (term[1:] != term[:-1])
        frequency = np.bincount(term, np.append(ends_run, True)[: len(term)], len(self.terms))
        population = np.count_nonzero((self._index["group_length"] > 0) & self._admitted)
        return self._weigh(frequency, int(population))

    def _count(self, matches: Matches, owners: Rows, wanted: Rows) -> Floats:
        held, which = places_of(owners, wanted)
        counts = np.zeros((len(wanted), len(self.terms)), np.float32)
        cells = which * len(self.terms) + matches.term[held]
        np.add.at(counts.reshape(-1), cells, matches.times[held])
        return counts


def saturate(
    times: Floats, relative_length: Floats, saturation: float = 0.9, length_share: float = 0.4
) -> Floats:
    """BM25's worth of a term that occurs so many times: 1 for once in a text of average length."""
    damping = saturation * (1 - length_share + length_share * relative_length)
    return times * (saturation + 1) / (times + damping)


def _forms_of(word: str) -> dict[str, float]:
    return dict.fromkeys([stem(word), *inflected(word)], 1)


def _as_shares(weights: Floats) -> Floats:
    return weights / max(float(weights.sum()), 1e-9)


def _rarest(index: Index, terms: list[str]) -> list[str]:
    frequencies = index.postings.frequencies([key(term) for term in terms])
    order = np.argsort(np.where(frequencies, frequencies, index.size // 100), kind="stable")
    affordable = np.cumsum(frequencies[order]) <= MOST_POSTINGS
    return [terms[place] for place in sorted(order[: np.clip(affordable.sum(), 2, MOST_TERMS)])]
