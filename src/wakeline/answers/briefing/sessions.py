"""The terminal, and work with coding agents."""

from itertools import islice

from wakeline.answers.briefing.section import Section
from wakeline.answers.briefing.situation import Situation
from wakeline.domain.answer import Column
from wakeline.domain.records import ME, Item, Kind
from wakeline.store import work
from wakeline.text.phrasing import one_line

COMMANDS_READ, TURNS_READ, MAX_SESSIONS = 50, 60, 3
# Success, no recorded end, a typo, Ctrl-C, a closed pipe, Ctrl-Z.
NOT_FAILURES = (0, None, 127, 130, 141, 146, 148)
FEWEST_WORDS_IN_A_TASK = 4


def failed_command(situation: Situation) -> Section:
    """The last failure that the same command has not since got past."""
    columns = [
        Column("command"),
        Column("exit_code", "integer"),
        Column("cwd"),
        Column("at", "time"),
    ]
    section = Section("failed_command", situation.say("failed"), columns)
    mended = set()
    for run in situation.latest(Kind.COMMAND, "terminal", limit=COMMANDS_READ):
        command, code, cwd = run.title or run.text, run.data.get("exit_code"), run.data.get("cwd")
        attempt = (command, run.project or cwd)
        if code == 0:
            mended.add(attempt)
        elif code not in NOT_FAILURES and attempt not in mended:
            text = situation.say("command", command=command, code=code, at=run.at)
            line = _in_project(run.project or cwd, text)
            section.add(line, run.citation, command=command, exit_code=code, cwd=cwd, at=run.at)
            break
    return section


def agent_sessions(situation: Situation) -> Section:
    columns = [Column("project"), Column("at", "time"), Column("prompt"), Column("reply")]
    section, say = Section("agent_sessions", situation.say("agents"), columns), situation.say
    sessions: dict[str | None, list[Item]] = {}
    if (scope := situation.period.within(pools=["agents"])).pools:
        for turn in work.with_agents(situation.db, scope, TURNS_READ):
            sessions.setdefault(turn.thread or turn.project, []).append(turn)
    for turns in islice(sessions.values(), MAX_SESSIONS):
        prompts = [turn for turn in turns if turn.author == ME]
        # "Yes, go on" says less about a session than the request before it.
        tasks = [p for p in prompts if len(p.text[:200].split()) >= FEWEST_WORDS_IN_A_TASK]
        prompt = next(iter(tasks or prompts), None)
        reply = turns[0] if turns[0].author != ME else None
        if prompt:
            text = say("asked", text=prompt.text, at=prompt.at)
            section.line(_in_project(prompt.project, text), prompt.citation)
        if reply:
            section.line(say("replied", text=reply.text), reply.citation, 1 if prompt else 0)
        section.row(
            [turn.citation for turn in (prompt, reply) if turn],
            project=turns[0].project,
            at=turns[0].at,
            prompt=prompt and one_line(prompt.text),
            reply=reply and one_line(reply.text),
        )
    return section


def _in_project(project: str | None, text: str) -> str:
    return f"{one_line(project)}: {text}" if project else text
