"""Whether a Claim is about a todo that is already known. A doubtful pair stays apart.

Two wordings are one task if they do the same act to the same things. Words decide, and the embedder
is asked only about those that the lexicon lacks.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

from wakeline.core.assertions import Assertion, Claim, Predicate, Role, Trust
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import TodoData
from wakeline.extract import lexicon, pairing
from wakeline.extract.lexicon import Term
from wakeline.extract.rule import Rule, Similarity
from wakeline.extract.todos import reading
from wakeline.extract.todos.claims import ACT, DUE, Reason, keys_of, keys_of_term, objects_of
from wakeline.knowledge.todos.todo import SETTLED, State, state_of
from wakeline.language.commitments import acts
from wakeline.language.commitments.owners import IsUser
from wakeline.language.phrasing import language_of_text

_NEXT_OCCASION = timedelta(days=2)
_DEED_COVERS = 2 / 3  # of the todo's objects
_FEWEST_TELLING = 2  # terms
_NOT_DONE_IN_CODE = frozenset({"send", "call", "tell", "buy", "pay", "book", "review", "ask"})
_UNDOING = frozenset({"revert", "remove", "delete"})
_MOST_SWAPPED = 3
# How alike a verb that the lexicon lacks must be to the other, as a cosine.
_ALIKE = 0.85
_ALIKE_ONCE_REJECTED = 0.7
_POSSESSOR = lazy_regex(r"(\w+)['’]s \w")


@dataclass(frozen=True, slots=True)
class Task:
    """What a todo's wording asks for."""

    text: str
    verb: str
    objects: frozenset[str]
    due: date | None
    is_listed: bool


def is_same(claim: Claim, known: Assertion, similarity: Similarity) -> bool:
    if claim.as_todo.awaited != known.as_todo.awaited:
        return False
    if claim.as_todo.commit or claim.as_todo.reported:
        return _is_done_by(claim, known)
    state = state_of(known)
    if _is_another_matter(claim, known):
        return False
    is_seen, was_seen = (each.as_todo.reason == Reason.ON_SCREEN for each in (claim, known))
    # What is on screen neither rewords nor strengthens the user's own todo.
    if is_seen != was_seen and not (is_seen and state in SETTLED):
        return False
    task = task_of(claim)
    is_repeated = any(is_reworded(task, each, similarity, state) for each in tasks_of(known))
    return is_repeated and not _is_next_occasion(claim, known)


def _is_another_matter(claim: Claim, known: Assertion) -> bool:
    """Few words take their meaning from their subject, and so does a request that recurs."""
    one, other = claim.as_todo, known.as_todo
    if one.awaited and one.assignee != other.assignee:
        return True
    is_asked = bool(one.asked_by or one.awaited) and known.trust is not Trust.REJECTED
    is_vague = len(objects_of(claim)) < _FEWEST_TELLING
    return bool(one.about and other.about) and one.about != other.about and (is_asked or is_vague)


def _is_next_occasion(claim: Claim, known: Assertion) -> bool:
    """Whether this is next month's rent: dated anew, well after the last one was finished."""
    written, due = claim.as_todo.written_at, claim.as_todo.due_at
    if not (known.done_at and written and due) or claim.role is Role.COMPLETES:
        return False
    if known.trust is Trust.REJECTED or claim.as_todo.standing:
        return False
    was_due = known.as_todo.due_at or known.done_at
    return written > max(was_due, known.done_at + _NEXT_OCCASION)


def _is_done_by(deed: Claim, known: Assertion) -> bool:
    """Of a commit, or of words that report something as done."""
    commit, written = deed.as_todo.commit, deed.as_todo.written_at
    if known.done_at or known.valid_until or (commit and known.as_todo.said_in == commit):
        return False
    # Git keeps whole seconds, and a log whole days.
    since = known.valid_from.replace(microsecond=0)
    if (
        written
        and written < since
        and (commit or not deed.as_todo.standing or written.date() < since.date())
    ):
        return False
    return any(_carries_out(task_of(deed), wanted, bool(commit)) for wanted in tasks_of(known))


def _carries_out(deed: Task, wanted: Task, is_commit: bool) -> bool:
    is_same_act = deed.verb == wanted.verb or bool(
        acts.acts_of(deed.verb) & acts.acts_of(wanted.verb)
    )
    if is_commit:
        is_undoing = deed.verb in _UNDOING and not is_same_act
        if is_undoing or acts.term_for(wanted.verb) in _NOT_DONE_IN_CODE:
            return False
    elif not is_same_act:
        return False
    shared = len(deed.objects & wanted.objects)
    is_enough = shared + is_same_act >= _FEWEST_TELLING
    # The invoice that went to Boris is not the one for Ada, however much else they share.
    is_swapped = not is_commit and deed.objects - wanted.objects and wanted.objects - deed.objects
    return is_enough and shared >= _DEED_COVERS * len(wanted.objects) and not is_swapped


def task_of(todo: Claim | Assertion) -> Task:
    act = next((term for term in todo.terms if term.startswith(ACT)), ACT)
    verb = todo.as_todo.verb or act.removeprefix(ACT)
    objects = frozenset(todo.terms) - {act}
    # "Put together" and "finish writing" left a word among the objects.
    if act != ACT + acts.term_for(verb):
        objects = objects - keys_of(verb.rpartition("_")[2]) or objects
    due = todo.as_todo.due_at
    return Task(
        text=todo.text,
        verb=verb,
        objects=objects,
        due=due and due.date(),
        is_listed=todo.as_todo.reason in (Reason.LISTED, Reason.ASSIGNED, Reason.REVIEW),
    )


def tasks_of(known: Assertion) -> Iterator[Task]:
    """As it was read, and as the user has reworded it."""
    yield task_of(known)
    if edited := known.as_todo.edited:
        data = known.data | TodoData(verb=edited["verb"])
        yield task_of(replace(known, terms=tuple(edited["terms"]), data=data))


def is_reworded(one: Task, other: Task, similarity: Similarity, state: State) -> bool:
    """`state` is that of the `other`, which is the one already known."""
    if not one.objects or not other.objects:
        return one.text == other.text
    is_pointing = any(term.startswith(DUE) for term in one.objects)  # "I'll send it by Friday"
    if is_pointing and _is_translated(one, other):
        return False
    if one.text == other.text and not is_pointing:
        return True
    is_same_act = (
        _names_act_of(one, other)
        or _names_act_of(other, one)
        or acts.are_akin(one.verb, other.verb)
    )
    if state is State.REJECTED and acts.are_near(one.verb, other.verb):
        is_same_act = True
    is_listed_twice = one.is_listed and other.is_listed and state not in SETTLED
    if is_listed_twice and not acts.are_synonyms(one.verb, other.verb):
        return False  # "Check the backups" and "Test the backups"
    if one.objects != other.objects and not _one_adds_detail(one, other):
        may_be_same_act = is_same_act or (is_same_act is None and state is State.REJECTED)
        return may_be_same_act and _swaps_synonyms(one, other, similarity)
    return _is_new_verb_alike(one, other, similarity, state) if is_same_act is None else is_same_act


def _names_act_of(one: Task, other: Task) -> bool:
    """As "get the passport renewed" does of "renew", and "finish the migration" of "migrate"."""
    is_loose = acts.term_for(one.verb) == acts.ANY
    return is_loose and bool(keys_of(other.verb) & (one.objects - other.objects))


def _is_new_verb_alike(one: Task, other: Task, similarity: Similarity, state: State) -> bool:
    """To lose a task is worse than to see one twice. Only a rejection gets the benefit of doubt."""
    if state is State.REJECTED:
        is_specific = len(one.objects & other.objects) > 1 or _are_due_together(one, other)
        return is_specific or _likeness_of_verbs(one, other, similarity) >= _ALIKE_ONCE_REJECTED
    if state is State.DONE and _are_due_together(one, other):
        return True
    return not _are_due_apart(one, other) and _likeness_of_verbs(one, other, similarity) >= _ALIKE


def _likeness_of_verbs(one: Task, other: Task, similarity: Similarity) -> float:
    """Beside one of their objects: alone a verb has many senses, and beside all it is lost."""
    thing = "".join(term.written for term in _written(one, one.objects & other.objects)[-1:])
    return similarity(*(f"{task.verb.replace('_', ' ')} {thing}" for task in (one, other)))


def _swaps_synonyms(one: Task, other: Task, similarity: Similarity) -> bool:
    """Whether each word that only one of them has stands for a word that only the other has."""
    swapped = len(one.objects - other.objects)
    if len(one.objects) != len(other.objects) or swapped > _MOST_SWAPPED:
        return False
    if not _is_translated(one, other) and (swapped > 1 or len(one.objects) == 1):
        return False
    extra = _written(one, one.objects - other.objects)
    missing = _written(other, other.objects - one.objects)
    is_all_there = len(extra) == len(missing) == swapped
    return is_all_there and not any(
        pairing.by_similarity(*pairing.by_words(extra, missing), similarity)
    )


def _one_adds_detail(one: Task, other: Task) -> bool:
    """The report may be the tax report, but the tax report is never the sales report."""
    fewer, more = sorted((one.objects, other.objects), key=len)
    if not fewer < more or (one.is_listed and other.is_listed):
        return False  # two lines of a list are two tasks
    if fewer <= _possessors(one) ^ _possessors(other):
        return False  # Omar is not Omar's lawyer
    is_numbered = any(term[0].isdigit() for term in more - fewer)
    if len(fewer) == 1 and (is_numbered or _are_due_apart(one, other)):
        return False
    return len(more) <= 2 * len(fewer) + _are_due_together(one, other)


def _possessors(task: Task) -> set[str]:
    return keys_of(" ".join(_POSSESSOR.findall(task.text)))


def _written(task: Task, wanted: frozenset[str]) -> list[Term]:
    terms = dict.fromkeys(lexicon.read(task.text))
    return [term for term in terms if wanted.intersection(keys_of_term(term))]


def _is_translated(one: Task, other: Task) -> bool:
    return language_of_text(one.text) != language_of_text(other.text)


def _are_due_together(one: Task, other: Task) -> bool:
    return one.due is not None and one.due == other.due


def _are_due_apart(one: Task, other: Task) -> bool:
    return bool(one.due and other.due and one.due != other.due)


class _TodoRule(Rule):
    def for_user(self, is_user: IsUser) -> Rule:
        return replace(self, read=partial(reading.claims_in, is_user=is_user))


RULE = _TodoRule(Predicate.TODO, reading.claims_in, is_same)
