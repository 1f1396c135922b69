"""Whether a Claim is a todo that is already known. Words decide; a doubtful pair stays apart."""

from collections.abc import Collection
from datetime import datetime, timedelta

from wakeline.domain.assertions import Assertion, Claim, Role, Trust
from wakeline.knowledge import keys, lexicon
from wakeline.knowledge.lexicon import Term
from wakeline.knowledge.rule import Similarity
from wakeline.knowledge.todos.claims import ACT, Reason, keys_of_term
from wakeline.knowledge.todos.todo import moment_in
from wakeline.text.commitments.lexicon import ACTS, ANY_ACT

_SAME_ACT_COSINE = 0.85
_MOST_SWAPPED = 3
_COMMIT_COVERS = 2 / 3
_NEXT_OCCASION = timedelta(days=2)
_NOT_DONE_IN_CODE = frozenset({"send", "call", "tell", "buy", "pay", "book", "review", "ask"})
_KNOWN_ACTS = frozenset(ACTS.values())


def is_same(claim: Claim, known: Assertion, similarity: Similarity) -> bool:
    if claim.data.get("commit"):
        return _is_done_by_commit(claim, known)
    is_settled = known.done_at or known.trust is Trust.REJECTED
    is_seen, was_seen = (each.data.get("reason") == Reason.ON_SCREEN for each in (claim, known))
    # What is on screen neither rewords nor strengthens the user's own todo.
    if is_seen != was_seen and not (is_seen and is_settled):
        return False
    return is_reworded(claim, known, similarity) and not _is_next_occasion(claim, known)


def is_reworded(claim: Claim | Assertion, known: Assertion, similarity: Similarity) -> bool:
    (act, objects), (known_act, known_objects) = _parts(claim.terms), _parts(known.terms)
    if not objects or not known_objects:
        return claim.text == known.text
    is_same_act = act == known_act or ANY_ACT in (act, known_act)
    if objects != known_objects and not _one_adds_detail(claim, known):
        return is_same_act and _swaps_synonyms(claim, known, similarity)
    if is_same_act:
        return True
    # The same things, and a verb that the lexicon cannot place: only here does meaning get a say.
    is_placed = {act, known_act} <= _KNOWN_ACTS
    return not is_placed and similarity(claim.text, known.text) >= _SAME_ACT_COSINE


def _swaps_synonyms(claim: Claim | Assertion, known: Assertion, similarity: Similarity) -> bool:
    """Whether each word that only one of them has stands for a word that only the other has."""
    objects, known_objects = _parts(claim.terms)[1], _parts(known.terms)[1]
    swapped = len(objects - known_objects)
    if len(objects) != len(known_objects) or swapped > _MOST_SWAPPED:
        return False
    is_translated = claim.text.isascii() != known.text.isascii()
    if not is_translated and (swapped > 1 or len(objects) == 1):
        return False
    extra = _written(claim.text, objects - known_objects)
    missing = _written(known.text, known_objects - objects)
    is_all_there = len(extra) == len(missing) == swapped
    return is_all_there and not any(keys.without_pairs(extra, missing, similarity))


def _written(text: str, wanted: frozenset[str]) -> list[Term]:
    terms = dict.fromkeys(lexicon.read(text))
    return [term for term in terms if wanted.intersection(keys_of_term(term))]


def _one_adds_detail(claim: Claim | Assertion, known: Assertion) -> bool:
    """The report may be the tax report, but the tax report is never the sales report."""
    fewer, more = sorted((_parts(claim.terms)[1], _parts(known.terms)[1]), key=len)
    reasons = {claim.data.get("reason"), known.data.get("reason")}
    if not fewer < more or reasons <= {Reason.LISTED, Reason.ASSIGNED}:
        return False  # two lines of a list are two tasks
    if any(term[0].isdigit() for term in more - fewer) and len(fewer) < 2:
        return False
    due, known_due = moment_in(claim.data, "due"), moment_in(known.data, "due")
    is_due_together = due and known_due and due.date() == known_due.date()
    if len(fewer) == 1 and due and known_due and not is_due_together:
        return False
    return len(more) <= 2 * len(fewer) + bool(is_due_together)


def _is_next_occasion(claim: Claim, known: Assertion) -> bool:
    """Whether this is next month's rent: dated anew, well after the last one was finished."""
    written, due = moment_in(claim.data, "written"), moment_in(claim.data, "due")
    if not (known.done_at and written and due) or claim.role is Role.COMPLETES:
        return False
    if known.trust is Trust.REJECTED or claim.data.get("standing"):
        return False
    was_due = moment_in(known.data, "due") or known.done_at
    return written > max(was_due, known.done_at + _NEXT_OCCASION)


def _is_done_by_commit(commit: Claim, known: Assertion) -> bool:
    (act, changed), (wanted_act, wanted) = _parts(commit.terms), _parts(known.terms)
    if known.done_at or known.valid_until or wanted_act in _NOT_DONE_IN_CODE:
        return False
    if datetime.fromisoformat(commit.data["written"]) < known.valid_from.replace(microsecond=0):
        return False
    shared = len(changed & wanted)
    is_undoing = act in ("revert", "remove", "delete") and act != wanted_act
    return (
        not is_undoing
        and shared + (act == wanted_act) >= 2
        and shared >= _COMMIT_COVERS * len(wanted)
    )


def _parts(terms: Collection[str]) -> tuple[str, frozenset[str]]:
    act = next((term for term in terms if term.startswith(ACT)), ACT + ANY_ACT)
    return act.removeprefix(ACT), frozenset(terms) - {act}
