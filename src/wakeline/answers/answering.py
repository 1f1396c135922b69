"""One reading of a question, from its Plan to its words, with the caveats of every answer."""

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import nullcontext

from wakeline.answers.briefing.surroundings import GAP_COLUMNS
from wakeline.answers.context import Context
from wakeline.answers.executor import execute
from wakeline.answers.hooks import PluginFailed, each_hook
from wakeline.answers.kinds import Reading
from wakeline.answers.names import is_named_in
from wakeline.answers.navigator.slots import POSSIBLE
from wakeline.answers.views import tables, trust
from wakeline.answers.views.page import PHRASES, Page
from wakeline.core.answer import Findings, Table
from wakeline.core.text import Block
from wakeline.language.terms import terms
from wakeline.store import activity

GAPS_LISTED, GAPS_TOLD = 50, 3
LEAST_GAP_SECONDS = 300


def merit_of(reading: Reading, findings: Findings) -> float:
    """The chance that the reading is meant and that what it found, if only nothing, is right.

    Each word that neither its Plan nor its evidence explains is one more chance of a misreading.
    """
    if not findings.sufficient:
        return reading.chance * reading.conclusiveness
    unexplained = min(_unexplained_by_each_row(reading, findings), default=math.inf)
    chance = reading.chance ** (1 + unexplained)
    if (unexplained and chance < POSSIBLE) or unexplained == math.inf:
        return 0
    return chance * (findings.confidence or 1)


def _unexplained_by_each_row(reading: Reading, findings: Findings) -> Iterator[int]:
    """Of the rows that hold all its subjects."""
    if not reading.subjects:
        yield len(reading.left_out)
    rows = (row for table in findings.tables.values() for row in table.rows)
    for row in rows if reading.subjects or reading.left_out else ():
        text = " ".join(map(str, row.values()))
        held = set(terms(text))
        lacking = [
            words
            for words in (*reading.subjects, *reading.left_out)
            if not (held.issuperset(terms(words)) or (words.isalpha() and is_named_in(words, text)))
        ]
        if set(lacking).isdisjoint(reading.subjects):
            yield len(lacking)


def findings_of(reading: Reading, context: Context, threads: Executor) -> Findings:
    """Nothing here can write, so a reading may be tried and thrown away."""
    if reading.unheeded:
        refusal = PHRASES.voice(context.language)("cannot_leave_out", words=reading.unheeded)
        return Findings(blocks=[Block.of(refusal)], sufficient=False, tables={})
    kind = reading.kind
    with context.store.read_only():
        page = Page(
            execute(reading.plan, context, threads), context, kind.phrases if kind else PHRASES
        )
        with kind.blamed() if kind else nullcontext():
            (kind.view if kind else tables.tables)(page)
        trust.qualify(page)
        _amend(page)
        if not page.looks_ahead:
            _mention_gaps(page)
    return page.findings


def _amend(page: Page) -> None:
    for hooks, blamed in each_hook():
        try:
            with blamed():
                hooks.amend(page)
        except PluginFailed as fault:
            page.notices.append(page.say("check_failed", fault=str(fault)))


def _mention_gaps(page: Page) -> None:
    """A Gap shows which sources run and when, so only a caller who sees everything is told."""
    context = page.context
    whens = (getattr(step.bound(page.params), "when", "") for step in page.run.plan.steps.values())
    window = context.window(next(filter(None, whens), ""))
    if not window or context.scope.is_for_agent:
        return
    with context.store.read() as db:
        found = activity.gaps(db, window.since, window.until)
    lengths = [
        ((min(gap.until, window.until) - max(gap.at, window.since)).total_seconds(), gap)
        for gap in found
        if gap.until
    ]
    lengths.sort(key=lambda pair: -pair[0])
    gaps = [pair for pair in lengths if pair[0] >= LEAST_GAP_SECONDS][:GAPS_LISTED]
    if gaps:
        rows = [
            {"source": g.actor, "start": g.at, "end": g.until, "reason": g.detail} for _, g in gaps
        ]
        page.tables["gaps"] = Table(GAP_COLUMNS, rows)
        lines = (
            page.say("gap", seconds=pair[0], **row) for pair, row in zip(gaps, rows, strict=True)
        )
        page.bullets(page.say("gaps"), lines, GAPS_TOLD)
