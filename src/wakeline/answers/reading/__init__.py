"""Reading the evidence for a question: which sentence answers it, and how likely that is.

Search proposes passages. One model ranks them, one marks the words that answer, and one verifies
the best. Exact checks add what they are blind to, and fitted weights make one chance of it all.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby
from typing import Literal

from wakeline.answers.context import Context
from wakeline.answers.reading.asked import Asked, Wants
from wakeline.answers.reading.judging import Evidence, fitted_weights, judge
from wakeline.answers.reading.passages import Passage, passages_of, share_newer
from wakeline.answers.reading.statements import Lead, Statement, statements_in
from wakeline.core.errors import Unavailable, Unreadable
from wakeline.core.scope import Scope
from wakeline.language.phrasing import one_line
from wakeline.models.reader import Reader
from wakeline.store import overruled

__all__ = ["Evidence", "Lead", "Statement", "Wants", "read", "showing_nearest"]

Means = Literal["models", "embedder", "keywords"]  # what is at hand; each has its own weights

# The models take about 35 and 55 ms of one core for a passage.
PASSAGES_RANKED, PASSAGES_READ, SENTENCES_RANKED = 8, 4, 20
CHARACTERS_RANKED = 4_400
HOPELESS_LOGITS = 7  # a passage that is so far behind the best is not worth reading
SHARE_OF_A_CHANGE = 0.5  # of the best passage's points in search
PASSAGES_UNREAD = 8  # weighed without the models
SEARCH_WEIGHT = 1  # of its points, beside a logit; either alone chooses worse
COSINE_LOGITS, AGE_LOGITS = 10, 6
NEAREST_SHOWN = 3

Show = Callable[[list[str]], None]
_show_nearest: ContextVar[Show] = ContextVar("show_nearest", default=lambda _: None)


@contextmanager
def showing_nearest(show: Show) -> Iterator[None]:
    """Within it, `show` is given the nearest passages before any wait for the models."""
    before = _show_nearest.set(show)
    try:
        yield
    finally:
        _show_nearest.reset(before)


def read(question: str, context: Context, scope: Scope | None = None) -> Evidence:
    """`scope` is the Context's own, narrowed. A question that was read lately costs little."""
    scope = scope or context.scope
    if context.reader and context.reader.is_ready:
        with suppress(Unavailable, Unreadable):
            return _evidence(question, context, scope, "models")
    means: Means = "embedder" if context.search.embedder.available else "keywords"
    return _evidence(question, context, scope, means)


def _evidence(question: str, context: Context, scope: Scope, means: Means) -> Evidence:
    """What the user has rejected answers nothing, except a question about what was said."""
    statements = statements_for(question, context, scope, means)
    with context.store.read() as db:
        verdicts = overruled.in_items(db, scope, {each.part.item.id for each in statements})
    against = {}
    for each in statements:
        if not each.asked.wants_what_was_said and (found := verdicts.get(each.part.item.id)):
            each.is_beside_rejected = True
            against[each.place] = [verdict for verdict in found if verdict.is_in(each.sentence)]
    judged = partial(
        judge,
        weights=fitted_weights()[means],
        similarity=context.knowledge.similarity,
        reader=context.reader if means == "models" else None,
    )
    evidence = judged(statements)
    if not any(against.values()):
        return evidence
    leading = {each.passage.text: each.place for each in reversed(evidence.statements)}
    rest = [
        it
        for it in statements
        if not (against.get(it.place) or against.get(leading[it.passage.text]))
    ]
    standing = judged(rest)
    answering = filter(None, (evidence.statements[0], evidence.earlier))
    told = [it for each in answering for it in against.get(each.place, ())]
    return replace(standing, overruled=told if evidence.is_sufficient else [])


def statements_for(question: str, context: Context, scope: Scope, means: Means) -> list[Statement]:
    asked = Asked(question, context.now)
    likely = context.search.passages(question, scope, context.now)
    asked.weigh(likely)
    passages = passages_of(asked, likely, context)
    if means == "models" and context.reader:
        return _read_by_models(asked, passages, context.reader)
    return _read_by_search(asked, passages, context)


def _read_by_models(asked: Asked, passages: list[Passage], reader: Reader) -> list[Statement]:
    asked.capitalise_like(" ".join(each.words for each in passages))
    sizes = accumulate(len(each.text) for each in passages[:PASSAGES_RANKED])
    passages = passages[: sum(size <= CHARACTERS_RANKED for size in sizes)]
    if passages and not reader.has_ranked(asked.plainly, passages[0].text):
        _show_nearest.get()([one_line(each.words) for each in passages[:NEAREST_SHOWN]])
    fits = reader.relevance(asked.plainly, [it.text for it in passages])

    def promise(passage: Passage, fit: float) -> float:
        age = asked.wants_latest * share_newer(passage, passages)
        return fit + SEARCH_WEIGHT * passage.found.score - AGE_LOGITS * age

    best = sorted(zip(passages, fits, strict=True), key=lambda pair: -promise(*pair))
    best = [
        (it, fit)
        for it, fit in best[:PASSAGES_READ]
        if promise(it, fit) > promise(*best[0]) - HOPELESS_LOGITS
        or _may_overrule(it, best[0][0], asked)
    ]
    texts = [it.text for it, _ in best if it.language == asked.language == "en"]
    marks = dict(zip(texts, reader.marks(asked.plainly, texts), strict=True))
    statements = [
        each for it, fit in best for each in statements_in(it, asked, fit, marks.get(it.text))
    ]
    unmarked = [each for each in statements if not each.mark]
    ranked = _best_sentences(unmarked, lambda some: reader.relevance(asked.plainly, some))
    return [each for each in statements if each.mark] + ranked


def _may_overrule(passage: Passage, best: Passage, asked: Asked) -> bool:
    """A change is often worded unlike the question, so the models alone would pass it over."""
    is_newer = passage.parts[-1].at > best.parts[-1].at
    is_verifiable = passage.language == asked.language == "en"
    least = SHARE_OF_A_CHANGE if asked.is_of_now and is_verifiable else 1
    return is_newer and passage.found.score >= least * best.found.score


def _read_by_search(asked: Asked, passages: list[Passage], context: Context) -> list[Statement]:
    statements = [
        each
        for it in passages[:PASSAGES_UNREAD]
        for each in statements_in(it, asked, COSINE_LOGITS * (it.found.similarity or 0), None)
    ]

    def fits(sentences: list[str]) -> list[float]:
        return [COSINE_LOGITS * context.knowledge.similarity(asked.text, it) for it in sentences]

    ranked = _best_sentences([each for each in statements if each.is_foreign], fits)
    return [each for each in statements if not each.is_foreign] + ranked


def _best_sentences(
    statements: list[Statement], fits: Callable[[list[str]], list[float]]
) -> list[Statement]:
    """Where nothing else tells a passage's sentences apart, they are ranked one by one.

    Each passage keeps its best, and what follows that if it is a question.
    """
    statements = statements[:SENTENCES_RANKED]
    for each, fit in zip(statements, fits([each.alone for each in statements]), strict=True):
        each.own_fit = fit
    kept = []
    for _, group in groupby(statements, lambda each: each.passage):
        sentences = list(group)
        best = max(sentences, key=lambda each: each.own_fit or 0)
        kept += sentences[sentences.index(best) :][: 1 + best.sentence.endswith("?")]
    return kept
