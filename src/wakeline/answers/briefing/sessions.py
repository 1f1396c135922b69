"""The terminal, and work with coding agents."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from wakeline.answers.briefing.situation import Section, Situation, first_of_each, project_name
from wakeline.answers.briefing.subjects import FEWEST_WORDS
from wakeline.core.answer import Column
from wakeline.core.records import ME, Item, Kind
from wakeline.language.phrasing import one_line
from wakeline.store import work

COMMANDS_SHOWN, TURNS_READ, MAX_SESSIONS = 3, 60, 3
# No recorded end, a typo, Ctrl-C, a closed pipe, Ctrl-Z.
UNFINISHED = (None, 127, 130, 141, 146, 148)
LOOKING_AROUND = frozenset({"cd", "ls", "ll", "pwd", "clear", "exit", "history", "wakeline"})
OUTPUT_READ_WITHIN = timedelta(seconds=20)
COMMAND_COLUMNS = (
    Column("command"),
    Column("exit_code", "integer"),
    Column("cwd"),
    Column("at", "time"),
)


def failed_command(situation: Situation) -> Section:
    """The last failure that the same command has not since got past."""
    section, say = Section(situation.say("failed"), COMMAND_COLUMNS), situation.say
    for run in islice(_failures(situation), situation.room(1)):
        text = say("exited", command=run.subject, code=run.as_command.exit_code, at=run.at)
        _add_command(section, run, text)
        if output := _on_screen_after(situation, run):
            section.line(say("then_seen", text=output.readable_text), output.citation, 1)
    return section


def last_commands(situation: Situation) -> Section:
    section, say = Section(situation.say("commands"), COMMAND_COLUMNS), situation.say
    failure = next(_failures(situation), None)
    runs = first_of_each(situation.commands, lambda run: run.subject)
    telling = (
        run
        for run in runs
        if run.subject.partition(" ")[0] not in LOOKING_AROUND
        and not (failure and run.subject == failure.subject)
    )
    for run in islice(telling, COMMANDS_SHOWN):
        _add_command(section, run, say("quoted", text=run.subject, at=run.at))
    return section


def _failures(situation: Situation) -> Iterator[Item]:
    """Those whose latest finished run in that place failed."""
    finished = (run for run in situation.commands if run.as_command.exit_code not in UNFINISHED)
    latest = first_of_each(finished, lambda run: (run.subject, _place(run)))
    return (run for run in latest if run.as_command.exit_code)


def _on_screen_after(situation: Situation, run: Item) -> Item | None:
    """The terminal never reports output, but the screen may have kept a line of it."""
    ended = run.at + timedelta(seconds=run.as_command.seconds or 0)
    scope = situation.timeless.within(since=ended, until=ended + OUTPUT_READ_WITHIN)
    shown = situation.latest(Kind.SCREEN, "screen", limit=COMMANDS_SHOWN, scope=scope)
    there = (each for each in reversed(shown) if run.project and each.project == run.project)
    return next((each for each in there if each.readable_text.strip()), None)


def _place(run: Item) -> str | None:
    return run.project or run.as_command.cwd


def _add_command(section: Section, run: Item, text: str) -> None:
    cells = {"exit_code": run.as_command.exit_code, "cwd": run.as_command.cwd, "at": run.at}
    section.add(_in_project(_place(run), text), run.citation, command=run.subject, **cells)


def agent_sessions(situation: Situation) -> Section:
    columns = [Column("project"), Column("at", "time"), Column("prompt"), Column("reply")]
    section, say = Section(situation.say("agents"), columns), situation.say
    sessions: dict[str | None, list[Item]] = {}
    if (scope := situation.period.within(pools=["agents"])).pools:
        for turn in work.with_agents(situation.db, scope, TURNS_READ):
            sessions.setdefault(turn.thread or turn.project, []).append(turn)
    for turns in islice(sessions.values(), MAX_SESSIONS):
        prompts = [turn for turn in turns if turn.author == ME]
        # "Yes, go on" says less about a session than the request before it.
        tasks = [p for p in prompts if len(p.text[:200].split()) >= FEWEST_WORDS]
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
    return project_name(project) + ": " + text if project else text
