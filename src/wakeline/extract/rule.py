"""The seam between pure rules and the Ledger that stores what they find."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wakeline.core.assertions import Assertion, Claim, ContextType, Predicate
from wakeline.core.records import Item

# The cosine of two texts' embeddings, or 0 while there is no embedder. About 5 ms for a new text.
Similarity = Callable[[str, str], float]


@dataclass(frozen=True, slots=True)
class Rule:
    """One way of reading Claims from an Item, and of comparing those of its predicate.

    `same` and `contradicts` are asked about Assertions that share a term with the Claim, and that
    belong to its project or where either has none. These come without their evidence, and in any
    state: a Claim that is the `same` as a rejected or finished one joins it and stays out of sight.
    The word of any Rule of that predicate is enough. If none has `same`, only equal terms in one
    project merge.
    """

    predicate: Predicate
    read: Callable[[Item], Iterable[Claim]]
    same: Callable[[Claim, Assertion, Similarity], bool] | None = None
    contradicts: Callable[[Claim, Assertion], bool] | None = None
    edition: int = 1  # raising it has every Item read again
    by_voice: bool = False  # `read` gets each speaker's words of each day as an Item of their own

    def for_user(self, is_user: Callable[[str], bool]) -> "Rule":
        """A Rule that must know the user's names overrides this."""
        return self

    def claims_in(self, item: Item) -> list[Claim]:
        """A Claim that could not be stored raises here, where it harms no other Rule."""
        claims = list(self.read(item))
        for claim in claims:
            if claim.predicate not in tuple(Predicate) or claim.type not in tuple(ContextType):
                raise ValueError("A Claim needs a Predicate and a ContextType.")
            "".join((claim.text, claim.quote, claim.subject, claim.value, *claim.terms)).encode()
            json.dumps(
                [dict(claim.data), float(claim.confidence), claim.at and claim.at.timestamp()]
            )
        return claims
