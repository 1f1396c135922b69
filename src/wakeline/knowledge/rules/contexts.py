"""Sentences worth keeping, typed by their cues and merged as their type prescribes."""

from collections.abc import Iterator
from itertools import islice

from wakeline.domain.assertions import Assertion, Claim, ContextType, Predicate
from wakeline.domain.records import Item
from wakeline.knowledge import lexicon
from wakeline.knowledge.lexicon import Sort
from wakeline.knowledge.rule import Rule, Similarity
from wakeline.knowledge.rules import prose
from wakeline.text.context_types import taxonomy, types_said
from wakeline.text.phrasing import one_line

_MOST_PER_ITEM = 10
_FEWEST_TERMS = 3
_LONGEST_TYPED = 300
_SHARED_BY_A_REWORDING = 0.6
_SIMILARITY_OF_A_REWORDING = 0.9


def read(item: Item) -> Iterator[Claim]:
    if stated := item.data.get("context_type"):  # another tool has typed it already
        text = one_line(item.text.partition("\n\n")[0], _LONGEST_TYPED)
        return filter(None, [_claim(text, item, ContextType(stated))])
    claims = (_claim(written, item) for written, _ in prose.declarations(item))
    return islice(filter(None, claims), _MOST_PER_ITEM)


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
    merge = taxonomy()[claim.type].merge
    if (claim.type, claim.project) != (known.type, known.project):
        return False
    if merge == "same_day" and claim.at and claim.at.date() != known.at.date():
        return False
    terms = frozenset(known.terms)
    if claim.terms == terms or merge == "same":
        return claim.terms == terms
    shared = len(claim.terms & terms) / len(claim.terms | terms)
    if shared < _SHARED_BY_A_REWORDING or _particulars(claim.text) != _particulars(known.text):
        return False
    only_adds = claim.terms < terms or terms < claim.terms
    return only_adds or similarity(claim.text, known.text) >= _SIMILARITY_OF_A_REWORDING


def _particulars(text: str) -> set[str]:
    telling = (Sort.QUALIFIERS, Sort.NAME, Sort.TOOLS)
    return {term.key for term in lexicon.read(f"so {text}") if term.sort in telling}


RULE = Rule(Predicate.CONTEXT, read, same)
