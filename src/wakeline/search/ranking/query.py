"""Reading a query. No character in it is an operator, except a pair of quotes."""

from dataclasses import dataclass
from datetime import datetime

from wakeline.core.patterns import lazy_regex
from wakeline.language.dates import Window, find_window
from wakeline.language.terms import STOP_WORDS, identifiers, stem, terms, words
from wakeline.language.tokens import fold
from wakeline.language.vocabulary import WHEN_WORDS

MOST_CHARACTERS = 2_000
SHORTEST_BEGINNING = 3
QUOTATION_WORDS = range(3, 40)
_QUOTED = lazy_regex(r'(?<!\w)["“«]([^"“”«»]*\w[^"“”«»]*)["”»]')


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    topic: str  # the text without the words that named a time
    terms: list[str]
    time_terms: set[str]
    exact: set[str]  # the terms that are identifiers
    capitalised: set[str]
    words: dict[str, str]  # those of the topic, folded, by their terms
    phrases: list[str]
    window: Window | None
    asks_when: bool
    now: float
    last_word: str | None  # if it may be only half typed
    completions: tuple[str, ...] = ()  # of that word, once they have been looked for

    @property
    def may_be_quotation(self) -> bool:
        """A question wants its answer, and not the place where it was asked."""
        is_plain = not (self.phrases or self.window or self.text.endswith("?"))
        return is_plain and bool(self.terms) and len(self.text.split()) in QUOTATION_WORDS


def read_query(text: str, now: datetime, as_typed: bool = False) -> Query:
    text = text[:MOST_CHARACTERS].strip()
    unquoted = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), text)
    window, topic = find_window(unquoted, now), text
    if window:
        topic = f"{text[: window.span[0]]} {text[window.span[1] :]}".strip()
    found = list(dict.fromkeys(terms(text)))
    last = fold(topic.rpartition(" ")[2])
    is_open = as_typed and last.isalpha() and len(last) >= SHORTEST_BEGINNING
    return Query(
        text=text,
        topic=topic,
        terms=found,
        time_terms=set(found) - set(terms(topic)),
        exact=set(identifiers(topic)),
        capitalised=set(terms(" ".join(filter(str.istitle, words(text))))),
        words={stem(word): word for word in map(fold, words(topic)) if word not in STOP_WORDS},
        phrases=_QUOTED.findall(text),
        window=window,
        asks_when=not WHEN_WORDS.isdisjoint(text.lower().split()[:2]),
        now=now.timestamp(),
        last_word=last if is_open and last not in STOP_WORDS else None,
    )
