"""How a subject went: its most telling sentence from each of several days."""

import re
from datetime import date
from itertools import islice

from wakeline.answers.computing.mentions import mentions, telling_terms
from wakeline.answers.context import Context
from wakeline.core.clock import from_epoch
from wakeline.core.patterns import lazy_regex
from wakeline.core.scope import Scope
from wakeline.language.sentences import sentences
from wakeline.language.terms import terms
from wakeline.store import happenings, items
from wakeline.store.happenings import Happening

SENTENCES_READ, MESSAGES_READ = 400, 60
FULL_SENTENCE = 12  # terms; more tell no more
LONGEST = 300  # characters
SAID_BEFORE = 0.7  # of its terms
_OUTCOME = lazy_regex(
    r"""\b(decid|agree|approv|reject|cancel|postpon|mov(ed|ing)|sign|releas|publish|launch|fix
    |finish|start|confirm|chang|revert|switch|book|paid|resolv|реш[иеё]|договор|соглас|отмен|перен[её]с
    |подпис|выпуст|запуст|исправ|законч|нача|подтверд|оплат)""",
    re.IGNORECASE | re.VERBOSE,
)


def outline_of(subject: str, scope: Scope, context: Context, limit: int) -> list[Happening]:
    """The oldest first. The last day is always told, and what a later day repeats is not."""
    wanted = telling_terms(subject)
    found = islice(mentions(wanted, scope, context, newest_first=True), SENTENCES_READ)
    told = [*(each.happening for each in found), *_in_threads(wanted, scope, context)]
    best: dict[date, Happening] = {}
    for each in sorted(told, key=_worth):
        best[from_epoch(each.at).date()] = each
    latest = max(best.values(), default=None)
    kept: list[Happening] = []
    for each in sorted(best.values(), key=lambda it: (it is latest, _worth(it)), reverse=True):
        if len(kept) < limit and not any(_repeats(each, other, wanted) for other in kept):
            kept.append(each)
    return sorted(kept)


def _in_threads(wanted: list[str], scope: Scope, context: Context) -> list[Happening]:
    """A reply under such a subject line tells of it without naming it."""
    seqs = [place.seq for place in context.search.passages_holding(wanted, scope)][-MESSAGES_READ:]
    with context.store.read() as db:
        stored = items.by_seqs(db, seqs).values()
    return [
        happenings.of_item(item)._replace(quote=sentence)
        for item in stored
        if item.thread and set(wanted).issubset(terms(item.title))
        for sentence in sentences(item.readable_text)[:5]
    ]


def _worth(told: Happening) -> float:
    """A statement that names an outcome or a figure, and can be read at a glance."""
    quote = told.quote
    fullness = min(len(terms(quote)), FULL_SENTENCE) / FULL_SENTENCE
    has_figure = any(map(str.isdigit, quote))
    return (
        fullness
        + bool(_OUTCOME.search(quote))
        + has_figure / 3
        - ("?" in quote)
        - (len(quote) > LONGEST)
    )


def _repeats(one: Happening, other: Happening, wanted: list[str]) -> bool:
    own = set(terms(one.quote)).difference(wanted)
    return len(own.intersection(terms(other.quote))) >= SAID_BEFORE * len(own)
