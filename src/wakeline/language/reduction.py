"""Makes what was seen or heard findable, but not readable.

What remains is a few sentences, the names, and the stems in alphabetical order.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from wakeline.core.clock import now
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import SECTION_BREAK
from wakeline.language.commitments.detection import promise_in, request_in
from wakeline.language.commitments.lists import Line, entries
from wakeline.language.secrets import REDACTED
from wakeline.language.secrets.misread import redact_recognised
from wakeline.language.sentences import sentences
from wakeline.language.terms import LONGEST_TERM, STOP_WORDS, terms, token_terms, words
from wakeline.language.tokens import NAME, fold

SECTIONS = ("excerpt", "terms")
MOST_SENTENCES = 3
MOST_SHARE = 1 / 5
FEWEST_WORDS, LONGEST_SENTENCE = 5, 240
MOST_ENTITIES = 12

_PROPER_NAME = lazy_regex(r"(?<=[a-zа-яё,] )(?:[A-ZА-ЯЁ][\w-]+ ){0,2}[A-ZА-ЯЁ][\w-]+")


@dataclass(frozen=True, slots=True)
class Reduced:
    excerpt: tuple[str, ...]
    terms: tuple[str, ...]
    entities: tuple[str, ...]

    @property
    def text(self) -> str:
        """The two SECTIONS of an Observation."""
        return "\n".join(self.excerpt) + SECTION_BREAK + " ".join(self.terms)


def reduce(text: str, spared_tasks: int = 1) -> Reduced:
    """So many tasks are kept even beyond the share: a promise is often all that was said."""
    text = redact_recognised(text)
    searchable = text.replace(REDACTED, " ")
    names = Counter(name for name in _PROPER_NAME.findall(text) if name.lower() not in STOP_WORDS)
    return Reduced(
        excerpt=_excerpt(text, spared_tasks),
        terms=tuple(sorted({form for token in searchable.split() for form in _forms(token)})),
        entities=tuple(sorted(name for name, _ in names.most_common(MOST_ENTITIES))),
    )


def _forms(token: str) -> list[str]:
    """The index stems what it is given, and a few stems do not survive being stemmed again."""
    return [
        stem if stem in token_terms(stem) else _shortest_form(stem, token)
        for stem in token_terms(token)
    ]


def _shortest_form(stem: str, token: str) -> str:
    spellings = (word[:LONGEST_TERM] for word in (*words(token), *NAME.findall(token)))
    starts = (word[:end] for word in map(fold, spellings) for end in range(1, len(word) + 1))
    return next((start for start in starts if stem in token_terms(start)), stem)


def _excerpt(text: str, spared_tasks: int) -> tuple[str, ...]:
    """Tasks first, then what is most typical of the whole."""
    found = dict.fromkeys(s for cell in text.split("\t") for s in sentences(cell))
    candidates = [sentence for sentence in found if len(sentence) <= LONGEST_SENTENCE]
    moment, counts = now(), Counter(terms(text))
    tasks = [sentence for sentence in candidates if _is_task(sentence, moment)]
    prose = sorted(filter(_is_prose, candidates), key=lambda s: -_typicality(s, counts))
    kept, room = tasks[:spared_tasks], len(text) * MOST_SHARE
    for sentence in (*tasks, *prose):
        fits = sum(map(len, kept)) + len(sentence) <= room
        if fits and len(kept) < MOST_SENTENCES and sentence not in kept:
            kept.append(sentence)
    return tuple(sentence for sentence in candidates if sentence in kept)


def _is_task(sentence: str, moment: datetime) -> bool:
    is_listed = any(entry.kind is Line.OPEN for entry in entries(sentence, moment))
    return is_listed or bool(promise_in(sentence, moment) or request_in(sentence, moment))


def _is_prose(sentence: str) -> bool:
    tokens = sentence.split()
    plain = sum(token.strip(".,;:!?").isalpha() for token in tokens)
    return plain >= max(FEWEST_WORDS, 0.7 * len(tokens)) and REDACTED not in sentence


def _typicality(sentence: str, counts: Counter[str]) -> float:
    distinct = set(terms(sentence))
    is_whole = sentence[0].isupper() and sentence[-1] in ".!?"
    return float(
        sum(counts[term] for term in distinct) / (1 + len(distinct)) ** 0.5 * (1 + is_whole)
    )
