"""What was I working on, and what should I do next?

Each section is a function of the Situation and knows nothing of the others.
"""

from collections.abc import Callable
from datetime import datetime

from wakeline.answers.briefing import agenda, episodes, loose_ends, sessions, surroundings
from wakeline.answers.briefing.section import Section
from wakeline.answers.briefing.situation import Situation
from wakeline.domain.answer import Findings, Language
from wakeline.domain.scope import Scope
from wakeline.knowledge.service import Knowledge
from wakeline.store.database import Store
from wakeline.text.phrasing import Phrasebook

PHRASES = Phrasebook(__name__)

SECTIONS: tuple[Callable[[Situation], Section], ...] = (
    episodes.headline,
    episodes.where_you_stopped,
    episodes.episodes,
    agenda.next_todos,
    agenda.finished_todos,
    loose_ends.open_work,
    sessions.failed_command,
    agenda.upcoming_events,
    sessions.agent_sessions,
    agenda.past_events,
    surroundings.messages,
    surroundings.reading,
    surroundings.screen_time,
    surroundings.seen,
    surroundings.heard,
)
REMARKS: tuple[Callable[[Situation], Section], ...] = (episodes.connected, surroundings.gaps)


def brief(
    store: Store, knowledge: Knowledge, scope: Scope, language: Language, now: datetime
) -> Findings:
    """The latest work, or that of the Scope's period if it has one."""
    say = PHRASES.voice(language, now)
    with store.read() as db:
        situation = Situation(db, knowledge, scope, say)
        sections = [section(situation) for section in SECTIONS]
        remarks = [remark(situation) for remark in REMARKS]
    paragraphs = [section.text for section in sections if section.lines]
    sufficient = bool(paragraphs)
    if not sufficient:
        narrowed = situation.is_for_a_period or scope.project or any(r.lines for r in remarks)
        paragraphs = [say("no_work" if narrowed else "nothing")]
    paragraphs += [remark.text for remark in remarks if remark.lines]
    tables = {section.name: section.table for section in (*sections, *remarks) if section.columns}
    return Findings(text="\n\n".join(paragraphs), sufficient=sufficient, tables=tables)
