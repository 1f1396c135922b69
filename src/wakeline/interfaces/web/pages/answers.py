"""Pages that are drawn from answers."""

from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any

from pydantic import ValidationError

from wakeline.answers import briefing
from wakeline.core.answer import Answer
from wakeline.core.errors import InvalidInput
from wakeline.core.text import Block
from wakeline.interfaces.web.visit import Visit
from wakeline.operations.bodies import parse
from wakeline.operations.registry import operations

NEXT_TODOS, NEXT_EVENTS = 5, 5
AHEAD = timedelta(days=7)
SESSIONS, REPORTS = 50, 30
PERIODS = ("7", "30", "90")
MOST_ANSWER_VALUES = 50_000


def today(visit: Visit) -> dict[str, Any]:
    status = visit.call("status")
    todos = visit.call("todo list", limit=NEXT_TODOS, language=visit.language).todos
    if not (status.observations or status.sources or todos):
        return {"status": status, "is_empty": True}
    midnight = datetime.combine(visit.say.now.date(), time()).astimezone()
    events = visit.call("schedule", since=midnight, until=midnight + AHEAD, limit=100).events
    passed = [each for each in events if each.end < visit.say.now]
    return {
        "status": status,
        "briefing": _briefing(visit),
        "tips": visit.call("tip list", language=visit.language).tips,
        "todos": todos,
        "events": [each for each in events if each not in passed[:-1]][:NEXT_EVENTS],
    }


def _briefing(visit: Visit) -> Answer:
    """Without the todos and the schedule, which stand beside it."""
    whole: Answer = visit.call("brief", language=visit.language)
    kept = [block for block in whole.blocks if block.name not in ("todos", "events")]
    kept += _deadlines(whole)
    no_work = Block.of(briefing.PHRASES.voice(visit.language)("no_work"))
    return replace(whole, blocks=kept or [no_work])


def _deadlines(whole: Answer) -> list[Block]:
    """Those that mail states are in no calendar, so the schedule lacks them."""
    stated = {row["evidence"][0] for row in whole.data["events"] if row["kind"] == "deadline"}
    return [
        replace(block, lines=[it for it in block.lines if stated.issuperset(it.cited)])
        for block in whole.blocks
        if block.name == "events" and stated
    ]


def answer(visit: Visit) -> dict[str, Any]:
    """The script streams an answer from the API, and hands the result back to be laid out."""
    result = parse(visit.body, MOST_ANSWER_VALUES)
    try:
        return {"result": operations()["ask"].output.validate_python(result)}
    except ValidationError:
        raise InvalidInput("That is not the result of `ask`.") from None


def turns(visit: Visit) -> dict[str, Any]:
    """The answers that a tab has shown, when one comes back to it."""
    session = visit.call("history show", id=visit.get("session"), at=visit.query.getlist("at"))
    return {"turns": session.turns[::-1]}


def dashboard(visit: Visit) -> dict[str, Any]:
    days = int(visit.choice("days", *PERIODS))
    run = {"params": {"when": f"last {days} days"}, "language": visit.language}
    workflows = visit.call("workflow list").workflows
    return {
        "days": days,
        "periods": map(int, PERIODS),
        "board": visit.call("workflow run", id="dashboard", **run),
        "work": visit.call("workflow run", id="activity", **run),
        "pinned": [each for each in workflows if each.pinned],
        "offered": [
            it for it in workflows if it.title and not (it.built_in or it.template or it.pinned)
        ],
    }


def pinned(visit: Visit) -> dict[str, Any]:
    return {"result": visit.call("workflow run", id=visit.get("id"), language=visit.language)}


def history(visit: Visit) -> dict[str, Any]:
    limit = visit.limit(SESSIONS)
    sessions = visit.call("history list", limit=limit).sessions
    id = visit.get("id") or next((each.id for each in sessions), None)
    return {"sessions": sessions, "limit": limit, "shown": id and visit.call("history show", id=id)}


def reports(visit: Visit) -> dict[str, Any]:
    period, date = visit.choice("period", "day", "week"), visit.day()
    step = timedelta(days=7 if period == "week" else 1)
    report = visit.call("report", period=period, at=str(date), language=visit.language)
    return {
        "report": report,
        "until": report.start + step,
        "written": visit.call("report list", limit=REPORTS).reports,
        "date": date,
        "before": date - step,
        "after": date + step,
    }
