"""Sentences worth keeping, typed by their cues and merged as their type prescribes."""

from collections.abc import Iterator
from itertools import islice

from wakeline.domain.assertions import Assertion, Claim, ContextType, Predicate, Trust
from wakeline.domain.records import Item
from wakeline.knowledge import lexicon, pairing, wordings
from wakeline.knowledge.lexicon import Sort, Term
from wakeline.knowledge.rule import Rule, Similarity
from wakeline.knowledge.rules import prose, statements
from wakeline.text.context_types import taxonomy, types_said
from wakeline.text.phrasing import one_line

_MOST_PER_ITEM = 10
_FEWEST_TERMS = 3
_LONGEST_TYPED = 300
# The least share of terms in common, and the least similarity where each has terms of its own.
_REWORDING = (0.6, 0.9)
_LOOSE_REWORDING = (0.5, 0.8)


def read(item: Item) -> Iterator[Claim]:
    if stated := item.data.get("context_type"):  # another tool has typed it already
        text = one_line(item.text.partition("\n\n")[0], _LONGEST_TYPED)
        return filter(None, [_claim(text, item, ContextType(stated))])
    claims = (
        claim
        for written, plain in prose.declarations(item)
        # One sentence is one Assertion, so that one verdict settles it.
        if (claim := _claim(written, item)) and not statements.is_stated(written, plain, item)
    )
    return islice(claims, _MOST_PER_ITEM)


def _claim(sentence: str, item: Item, kind: ContextType | None = None) -> Claim | None:
    # Intent is left to the rule for todos, which knows whose it is.
    kind = kind or next((it for it in types_said(sentence) if it is not ContextType.INTENT), None)
    if kind is None or len(terms := lexicon.meaning(sentence)) < _FEWEST_TERMS:
        return None
    return Claim(
        predicate=Predicate.CONTEXT,
        type=kind,
        text=sentence,
        terms=terms,
        project=item.project,
        confidence=0.5,
        at=item.at,
    )


def same(claim: Claim, known: Assertion, similarity: Similarity) -> bool:
    """What the user rejected is known again under any type and in looser words."""
    is_rejected = known.trust is Trust.REJECTED
    merge = taxonomy()[claim.type].merge
    if claim.project != known.project or (claim.type != known.type and not is_rejected):
        return False
    if merge == "same_day" and claim.at and claim.at.date() != known.at.date():
        return False
    if claim.terms == frozenset(known.terms):
        return True
    terms = _gist(claim.text)
    extra, missing = pairing.by_words(terms, _gist(known.text))
    if not (extra or missing):
        return bool(terms)
    if (merge == "same" and not is_rejected) or any(t.is_particular for t in extra + missing):
        return False
    least_shared, least_similar = _LOOSE_REWORDING if is_rejected else _REWORDING
    if (len(terms) - len(extra)) / (len(terms) + len(missing)) < least_shared:
        return False
    return not (extra and missing) or similarity(claim.text, known.text) >= least_similar


def _gist(sentence: str) -> list[Term]:
    """Without "turns out" or "I learned that"."""
    said = lexicon.read(f"so {wordings.pattern('opener').sub('', sentence)}")[1:]
    unsaid = (Sort.LIKING, Sort.LIGHT, Sort.IMPLIED)
    return list(dict.fromkeys(term for term in said if term.sort not in unsaid))


RULE = Rule(Predicate.CONTEXT, read, same)
