"""How each operation and page is called. A name may go on after a colon, to tell variants apart."""

import base64
from collections.abc import Callable
from datetime import timedelta

from benchmarks.wide.life import person
from benchmarks.wide.stage import Inputs, Stage
from wakeline.interfaces.web.pages import PAGES
from wakeline.operations.registry import operations

Case = Callable[[Stage], Inputs]
PAGE = "<title>Kilns</title><article><p>{}</p></article>"


def given(**inputs: object) -> Case:
    return lambda _: inputs


def asking(question: str) -> Case:
    return given(question=question)


WITHOUT_INPUT = (
    *("activity", "agents receipts", "agents status", "assertion list", "brief", "conflict list"),
    *("entity list", "graph", "history list", "key show", "note list", "pool list", "review"),
    *("preference list", "provider status", "report list", "schedule", "settings list", "status"),
    *("source browse", "source list", "source suggest", "summary", "tip list", "todo list"),
    *("project list", "rules review", "source kinds", "tree", "web link", "web signout"),
    "workflow list",
)

# A person or an agent waits for these.
INTERACTIVE: dict[str, Case] = dict.fromkeys(WITHOUT_INPUT, given()) | {
    "search": lambda it: {"query": it.question()},
    "search: in a project": lambda it: {"query": it.question(), "project": it.project},
    "show": lambda it: {"id": it.item()},
    "locate": lambda it: {"id": it.item(), "quote": it.sentence()},
    "ask: a new question": lambda it: {"question": it.question()},
    "ask: the dashboard": asking("Show my productivity dashboard"),
    "ask: a comparison": asking("Compare my Python vs Rust project activity in the last 30 days"),
    "ask: a person": asking(f"Messages from {person(70)}"),
    "ask: past projects": asking("Write a web scraper similar to my past projects"),
    "ask: past work": asking("What did I do with that API refactor last Tuesday?"),
    "ask: todos": asking("What are my todos?"),
    "ask: meals": asking("Plan my meals"),
    "brief: a project": lambda it: {"project": it.project},
    "context": lambda it: {"cwd": f"/work/{it.project}"},
    "context: a task": lambda it: {"cwd": f"/work/{it.project}", "task": it.question()},
    "timeline": lambda it: {"day": it.yesterday},
    "schedule: a month": lambda it: {
        "since": str(it.life.end - timedelta(days=30)),
        "until": str(it.life.end),
    },
    "report: a day": lambda it: {"period": "day", "at": it.yesterday},
    "report: a week": lambda it: {"period": "week", "at": it.yesterday},
    "recall": lambda it: {"key": f"the host of {it.life.words[3]}"},
    "recall: unknown": lambda it: {"key": f"{it.name()} port", "project": it.project},
    "assertion list: in a project": lambda it: {"project": it.project},
    "assertion list: rejected": given(trust="rejected"),
    "assertion list: in the past": lambda it: {"as_of": str(it.life.end - timedelta(days=200))},
    "assertion show": lambda it: {"id": it.assertion()},
    "todo list: all": given(all=True),
    "todo list: done": given(state="done"),
    "todo list: in a project": lambda it: {"project": it.project},
    "entity list: by name": given(query="Anna"),
    "graph: around a name": lambda it: {"query": it.project},
    "history show": lambda it: {"id": it.session()},
    "note complete": lambda it: {"text": " ".join(it.sentence().split()[:5]) + " "},
    "note complete: a link": given(text="See [[note 1"),
    "note read": lambda it: {"id": it.note()},
    "note follow": lambda it: {"id": it.note(), "link": "[[note 2]]"},
    "note diff": lambda it: {"id": it.note()},
    "note history": lambda it: {"id": it.note()},
    "terminal hook": given(shell="zsh"),
    "workflow run": given(id="dashboard"),
    "workflow show": given(id="dashboard"),
    "plan run": lambda it: {"plan": it.plan()},
    "workflow name": lambda it: {"id": it.workflow(), "name": it.name()},
    "workflow pin": lambda it: {"id": it.workflow()},
    "workflow wrong": Stage.wrong_answer,
    "workflow delete": lambda it: {"id": it.workflow()},
    "add": lambda it: {"text": it.sentence()},
    "remember": lambda it: {"key": f"{it.name()} host", "value": "db.test"},
    "confirm": lambda it: {"id": it.assertion()},
    "reject": lambda it: {"id": it.assertion()},
    "correct": lambda it: {"id": it.assertion(), "value": "8080"},
    "undo": lambda it: it.after("confirm", id=it.assertion()),
    "revert": lambda it: it.after("confirm", id=it.assertion()) and {},
    "conflict resolve": lambda it: {"id": (c := it.conflict())["id"], "keep": c["sides"][0]["id"]},
    "conflict reopen": lambda it: {"sides": it.dismissed_sides()},
    "entity merge": lambda it: it.two_people("into"),
    "entity unmerge": lambda it: {"id": it.after("entity merge", **it.two_people("into"))["id"]},
    "entity distinguish": lambda it: it.two_people("other"),
    "todo add": lambda it: {"text": f"Send the {it.name()} by Friday"},
    "todo edit": lambda it: {"id": it.todo(), "due": "next week"},
    "todo snooze": lambda it: {"id": it.todo()},
    "todo done": lambda it: {"id": it.todo()},
    "todo reopen": lambda it: it.after("todo done", id=it.todo()),
    "tip dismiss": lambda it: {"id": it.tip()},
    "note write": lambda it: {"path": f"{it.name()}.md", "text": f"{it.sentence()} [[note 2]]"},
    "note edit": lambda it: {"id": it.note(), "text": it.sentence()},
    "note move": lambda it: {"id": it.note(), "path": f"{it.name()}.md"},
    "note restore": lambda it: {"id": it.note(), "revision": 1},
    "note delete": lambda it: {"id": it.note()},
    "history delete": lambda it: {"id": it.session()},
    "forget: a message": lambda it: {"id": it.item("messages")},
    "forget: an Assertion": lambda it: {"id": it.assertion()},
    "forget: a note": lambda it: {"id": it.note()},
    "forget: 20 items": lambda it: {"project": it.small_project()},
    "forget: a day, dry run": lambda it: {"since": it.yesterday, "dry_run": True},
    "blocked list": given(),
    "blocked lift": lambda it: (
        it.after("forget", id=it.item("messages"))
        | {"id": it.call("blocked list")["blocks"][0]["id"]}
    ),
    "pool add": lambda it: {"name": it.name()},
    "pool remove": lambda it: it.after("pool add", name=it.name()),
    "pool open": given(name="calendar"),
    "pool hide": given(name="calendar"),
    "project hide": lambda it: {"name": it.project},
    "project open": lambda it: it.after("project hide", name=it.project),
    "settings set": lambda it: {"key": "retention.days", "value": str(400 + it.number())},
    "source add": lambda it: {"kind": "folder", "location": it.folder()},
    "source skipped": lambda it: {"id": it.source()},
    "source remove": lambda it: {"id": it.source()},
    "provider set": lambda it: {"url": f"unix://{it.path('.sock')}", "model": "absent"},
    "provider remove": given(),
    "pause": lambda it: it.after("resume"),
    "resume": lambda it: it.after("pause"),
}

# These start a process to read a file, or go through the whole memory. Each is timed once.
BULK: dict[str, Case] = {
    "import": lambda it: {"path": it.file()},
    "upload": lambda it: {"name": "a.md", "content": base64.b64encode(it.name().encode()).decode()},
    "link add": lambda it: {
        "url": f"https://{it.name()}.example/",
        "html": PAGE.format(it.sentence()),
    },
    "forget: a month": lambda it: {
        "since": str(since := it.life.end - timedelta(days=90 + it.number() % 9 * 30)),
        "until": str(since + timedelta(days=30)),
    },
    "diagnostics": lambda it: {"path": it.path(".zip")},
    "doctor": given(),
    "export": lambda it: {"path": it.path(".jsonl")},
    "archive export": Stage.archive,
    "archive restore": Stage.written_archive,
}

# The query of each page, and under `body` what a script would post to it.
VISITS: dict[str, Case] = dict.fromkeys(sorted(PAGES.keys() - {"door"}), given()) | {
    "answer": lambda it: {"body": it.call("ask", question=it.question())},
    "pinned": given(id="dashboard"),
    "matches": lambda it: {"q": it.question()},
    "preview": lambda it: {"body": it.sentence()},
    "related": lambda it: {"body": it.sentence()},
    "search": lambda it: {"q": it.question()},
    "timeline": lambda it: {"day": it.yesterday},
    "dashboard: 90 days": given(days=90),
    "facts: Assertions": given(view="assertion"),
    "reports: a week": lambda it: {"period": "week", "day": it.yesterday},
    "item": lambda it: {"id": it.item()},
    "notes: one note": lambda it: {"id": it.note()},
    "skipped": lambda it: {"id": it.source()},
    "rival": lambda it: {"id": it.note(), "body": it.sentence()},
    "turns": lambda it: {"session": it.session()},
    "revisions": lambda it: {"id": it.note()},
    "forget": lambda it: {"id": it.item()},
}


def subject_of(name: str) -> str:
    return name.partition(":")[0]


def operations_without_case() -> set[str]:
    timed_by_the_desktop = {"open"}  # it starts another program
    return operations().keys() - map(subject_of, INTERACTIVE | BULK) - timed_by_the_desktop
