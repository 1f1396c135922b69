"""The sentences that tell of something, found by their words alone, so that none is left out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wakeline.answers.context import Context
from wakeline.answers.views.excerpts import unmarked
from wakeline.answers.words import words_of
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME, Item, Kind
from wakeline.core.scope import Scope
from wakeline.extract.thesaurus import synonyms
from wakeline.language.sentences import sentences
from wakeline.language.terms import terms
from wakeline.search.likely import Place
from wakeline.store import items, overruled
from wakeline.store.happenings import Happening, of_item

PASSAGES_AT_ONCE = 100
_NOT_DONE = lazy_regex(
    r"""\? | \[\ \] | ['’](ll|t|d)\b | \b(will|would|should|could|can|(?-i:may)|might|must|shall|if
    |not|never|going\ to|(needs?|wants?|plans?|planning|hope|have|has|try)\ to|todo|please|let['’]?s
    |если|бы|не|надо|нужно|хочу|буд[уе]\w*|планиру\w+|собира\w+)\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Mention(NamedTuple):
    happening: Happening
    terms: set[str]  # of the sentence, and of the title and headings above it
    is_own: bool  # the user's words
    is_dated: bool
    version: str | None  # the release in whose notes it stands

    @property
    def is_done(self) -> bool:
        return is_done(self.happening.quote)


def is_done(sentence: str) -> bool:
    """Whether it tells of a deed, and not of a wish, a question or a denial."""
    return not _NOT_DONE.search(sentence)


def telling_terms(text: str) -> list[str]:
    light = {word.stem for word in words_of(text) if word.is_light}
    return [term for term in dict.fromkeys(terms(text)) if term not in light]


def wordings(deed: str) -> list[list[str]]:
    """Its terms, and those with each other word for its verb: to upgrade is to update."""
    verb, _, rest = deed.partition(" ")
    verbs = [verb, *(it for it in synonyms(verb) if rest and it.isascii() == verb.isascii())]
    return [*map(list, dict.fromkeys(tuple(telling_terms(f"{it} {rest}")) for it in verbs))]


def mentions(
    wanted: Sequence[str], scope: Scope, context: Context, *, newest_first: bool = False
) -> Iterator[Mention]:
    """Each sentence that has some of these terms, and the rest in its title or headings."""
    places = context.search.passages_holding(wanted, scope)[:: -1 if newest_first else 1]
    for start in range(0, len(places), PASSAGES_AT_ONCE):
        yield from _mentions_in(places[start : start + PASSAGES_AT_ONCE], set(wanted), context)


def _mentions_in(places: list[Place], wanted: set[str], context: Context) -> Iterator[Mention]:
    with context.store.read() as db:
        stored = items.by_seqs(db, {place.seq for place in places})
        verdicts = overruled.in_items(db, context.scope, {item.id for item in stored.values()})
        passages = [
            (item, context.search.citing.passage(db, item, start, stop))
            for seq, start, stop in places
            if (item := stored.get(seq)) and start < len(item.readable_text) and _is_prose(item)
        ]
    for item, cited in passages:
        heading = "" if item.kind is Kind.COMMIT else item.title
        above = set(terms(" ".join([heading, item.project or "", *cited.headings])))
        is_own = cited.author == ME or (not cited.author and item.is_own_words)
        is_dated = cited.is_dated or is_jotted(item)
        for sentence in sentences(cited.text):
            own = set(terms(sentence))
            is_rejected = any(each.is_in(sentence) for each in verdicts.get(item.id, ()))
            if own & wanted and wanted <= own | above and not is_rejected:
                happening = of_item(item)._replace(
                    at=cited.at.timestamp(), author=cited.author, quote=unmarked(sentence)
                )
                yield Mention(happening, own | above, is_own, is_dated, cited.version)


def is_jotted(item: Item) -> bool:
    """Whether it was written when it was stored, unlike a file."""
    return item.kind is Kind.NOTE and not item.as_file.path


def _is_prose(item: Item) -> bool:
    return item.pool != "code" and item.kind is not Kind.FOCUS
