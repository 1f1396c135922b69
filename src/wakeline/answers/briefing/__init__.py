"""What was I working on, and what should I do next?

Each section is a function of the Situation and knows nothing of the others.
"""

from collections.abc import Callable, Mapping, Sequence

from apsw import Connection

from wakeline.answers.briefing import (
    correspondence,
    episodes,
    loose_ends,
    sessions,
    surroundings,
    todos_and_events,
)
from wakeline.answers.briefing.situation import Section, Situation
from wakeline.answers.context import Context
from wakeline.answers.plan import Briefing
from wakeline.core.answer import Findings, Table
from wakeline.core.errors import InvalidInput
from wakeline.core.text import Block
from wakeline.language.phrasing import Phrasebook

PHRASES = Phrasebook(__name__)

# By the names of their tables.
SECTIONS: Mapping[str, Callable[[Situation], Section]] = {
    "projects": episodes.where_you_stopped,
    "episodes": episodes.episodes,
    "conversations": correspondence.written_about,
    "todos": todos_and_events.next_todos,
    "waiting": todos_and_events.awaited_todos,
    "finished": todos_and_events.finished_todos,
    "open": loose_ends.open_work,
    "failed_command": sessions.failed_command,
    "commands": sessions.last_commands,
    "events": todos_and_events.upcoming_events,
    "agent_sessions": sessions.agent_sessions,
    "meetings": todos_and_events.past_events,
    "messages": correspondence.unanswered,
    "reading": surroundings.reading,
    "screen_time": surroundings.screen_time,
    "seen": surroundings.seen,
    "heard": surroundings.heard,
}
# These tell what lies ahead or what others want, and nothing of what the user did.
PENDING = frozenset({"todos", "waiting", "open", "events", "messages"})
REMARKS: Mapping[str, Callable[[Situation], Section]] = {
    "connected": episodes.connected,
    "gaps": surroundings.gaps,
}


def briefing_step(step: Briefing, context: Context) -> Findings:
    if not {*step.sections, step.leading} - {""} <= SECTIONS.keys():
        raise InvalidInput(f"The briefing's sections are: {', '.join(SECTIONS)}.")
    scope, say = context.scope_of(step), PHRASES.voice(context.language, context.now)
    with context.store.read() as db:
        situation = Situation(db, context.knowledge, scope, say, at_length=bool(step.sections))
        if step.sections:
            return _excerpt(situation, step.sections)
        return _brief(situation, step.leading)


def tables(db: Connection, context: Context, names: Sequence[str]) -> dict[str, Table]:
    """Some of the whole briefing's tables, without the work of the others."""
    say = PHRASES.voice(context.language, context.now)
    situation = Situation(db, context.knowledge, context.scope, say)
    return {name: SECTIONS[name](situation).table for name in names}


def _brief(situation: Situation, leading: str) -> Findings:
    """The latest work, or that of the Scope's period if it has one."""
    sections = {name: section(situation) for name, section in SECTIONS.items()}
    remarks = {name: remark(situation) for name, remark in REMARKS.items()}
    body, asides = _blocks(sections, is_exact=True), _blocks(remarks, is_exact=True)
    body.sort(key=lambda block: block.name != leading)
    if not (body or situation.is_for_a_period or situation.scope.project or asides):
        opening: str = situation.say("nothing")
    elif all(block.name in PENDING for block in body) and not (body and leading):
        opening = situation.say("no_work")
    else:
        opening = episodes.headline(situation)
    blocks = [block for block in (Block.of(opening), *body, *asides) if block.lines]
    return Findings(blocks=blocks, sufficient=bool(body), tables=_tables(sections | remarks))


def _excerpt(situation: Situation, names: Sequence[str]) -> Findings:
    """Some sections alone, for a question about just those."""
    sections = {name: SECTIONS[name](situation) for name in names}
    blocks = _blocks(sections, is_exact=False)
    return Findings(blocks=blocks, sufficient=bool(blocks), tables=_tables(sections))


def _blocks(sections: Mapping[str, Section], *, is_exact: bool) -> list[Block]:
    return [each.block(name, is_exact=is_exact) for name, each in sections.items() if each.lines]


def _tables(sections: Mapping[str, Section]) -> dict[str, Table]:
    return {name: section.table for name, section in sections.items()}
