"""Every operation that is open to agents, against a memory with a marker in each hidden place."""

import contextlib
import json
import typing
from datetime import timedelta
from pathlib import Path

import pytest

from tests.sources.folder.repos import Repo, write
from tests.support import InProcess
from wakeline.answers.kinds import question_kinds
from wakeline.answers.plan import step_models
from wakeline.core import clock
from wakeline.core.errors import Forbidden, WakelineError
from wakeline.core.home.paths import Home
from wakeline.core.records import ME, Kind, Observation
from wakeline.operations.registry import operations
from wakeline.store import items

MARKER, PROJECT = "quokka", "skunkworks"
OPEN = [name for name, operation in operations().items() if operation.agents]
SAID = (
    f"I will send the {MARKER} pump report by Friday. I prefer {MARKER} for the queue. "
    f"The pump budget is 700 {MARKER}. We will use Redis for the {MARKER} queue."
)
QUESTIONS = (
    *("What was I working on?", "What are my todos?", "What is the pump budget?"),
    *("What is on my calendar?", "What do I prefer?", "How much did I code this week?"),
    *("What is the pump host?", "Build a pump controller like my projects", "What can I cook?"),
    *("What is the hose length?", "What did I believe today?"),
)


def plant_closed_places(memory, top):
    """Each has the marker in its text and its name, and nobody hid any."""
    write(top / f"disk/{MARKER}-papers/diary.md", SAID)
    write(top / f"disk/{MARKER}-papers/backup.sh", f"rsync {MARKER} pump")
    Repo(top / f"disk/{MARKER}-journal").commit(SAID, {"monday.md": SAID})
    write(top / "disk/vault/.obsidian/app.json", '{"userIgnoreFilters": ["Private/", "/d.ary/"]}')
    for name in (f"private/{MARKER}.md", "2026/Diary.md"):
        write(top / "disk/vault" / name, f"{SAID}\n- [ ] Oil the {MARKER} pump")
    write(top / "disk/vault/pump.md", "The pump is in the vault. I prefer Kafka for the queue.")
    code = Repo(top / "disk/valve")
    code.git("config", "core.ignorecase", "true")
    code.commit("Start", {"pump.py": "import redis", "old.py": SAID, "Private/key.py": SAID})
    code.commit("Ignore", {".gitignore": "private/", ".wakelineignore": "old.py"})
    memory.connect("folder", top / "disk")
    memory.call("project open", name="vault")
    memory.call("import", path=write(top / f"{MARKER}-statement.txt", SAID))
    memory.call("remember", key="pump shed door code", value=MARKER)
    memory.call("note write", path="marked", text=f"<private>{SAID}</private> [[open]]")
    struck = f"The hose length is 12 {MARKER}. I'll oil the {MARKER} hose. I like {MARKER} hoses."
    for text in (f"{SAID} {struck}", "The pump was mended. The hose length is 14 metres."):
        memory.call("note write", path="edited", text=text)
        memory.settle()
    typed = {"author": ME, "at": clock.now() - timedelta(hours=1), "root": str(code.path)}
    command = {"kind": Kind.COMMAND, "pool": "terminal", "data": {"exit_code": 1}} | typed
    memory.observe(
        Observation(ref="named", text=f"cp ../{PROJECT}/{MARKER} pump", **command),
        Observation(ref="outside", text=f"open {MARKER} pump", **command | {"root": None}),
        source="terminal-0",
    )
    prompt = {"kind": Kind.MESSAGE, "pool": "agents", "thread": "codex:1"} | typed
    memory.observe(
        Observation(ref="plain", text="Why does the pump stall?", **prompt),
        Observation(ref="marked", text=f"Mend the pump. <private>{SAID}</private>", **prompt),
        source="agents-0",
    )


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    top = tmp_path_factory.mktemp("boundary")
    memory, now = InProcess(Home(top / "home")), clock.now()
    memory.top = top
    plant_closed_places(memory, top)
    places = [
        *((Kind.MESSAGE, "messages"), (Kind.PAGE, "browsing"), (Kind.EVENT, "calendar")),
        *((Kind.SCREEN, "screen"), (Kind.FOCUS, "screen"), (Kind.SPEECH, "audio")),
        *((Kind.COMMIT, "commits"), (Kind.PROJECT, "code"), (Kind.WORKTREE, "code")),
        *((Kind.COMMAND, "terminal"), (Kind.MESSAGE, "agents"), (Kind.DOCUMENT, "documents")),
    ]
    opened = memory.memory.settings.current.agents.pools
    memory.ids = memory.observe(
        *(
            Observation(
                ref=f"{MARKER}:{number}",
                kind=kind,
                pool=pool,
                title=f"{MARKER} pump",
                text=SAID,
                author=ME,
                at=now - timedelta(hours=1),
                until=now + timedelta(hours=1),
                project=PROJECT if pool in opened else "shop",
                data={"app": MARKER, "branch": MARKER, "exit_code": 1, "languages": {MARKER: 9}},
            )
            for number, (kind, pool) in enumerate(places)
        )
    )
    memory.add("The pump budget is 500 euros. I prefer Kafka for the queue.", project="shop")
    memory.call("note write", path="open", text="See [[plan]] on the pump.")
    note = memory.call("note write", path=f"{PROJECT}/plan", text=f"{SAID} [[open]]")
    memory.call("remember", key="pump host", value=MARKER, project=PROJECT)
    memory.call("todo add", text=f"Oil the {MARKER} pump", project=PROJECT)
    memory.settle()
    asked = [memory.call("ask", question=it) for it in (*QUESTIONS, f"Where is the {MARKER} pump?")]
    memory.workflows = list(filter(None, (each["receipt"]["workflow"] for each in asked)))
    believed = memory.call("assertion list", limit=1000)["assertions"]
    memory.ids += [note["id"], *(each["id"] for each in believed if MARKER in each["text"])]
    with memory.memory.store.read() as db:
        memory.ids += [it.id for it in items.select(db, limit=1000) if MARKER in it.text]
    memory.call("project hide", name=PROJECT)
    memory.settle()
    yield memory
    memory.close()


def plans():
    given = {"text": "pump", "key": "pump host", "what": "commits", "on": "id"}
    for step in step_models():
        [op] = typing.get_args(step.model_fields["op"].annotation)
        needed = [name for name, field in step.model_fields.items() if field.is_required()]
        last = {name: given.get(name, "first") for name in needed} | {"op": op}
        yield {"steps": {"first": {"op": "find", "text": "pump"}, "last": last}}
    for what, by in (("commits", "project"), ("commits", "language"), ("focus", "app")):
        yield {"steps": {"all": {"op": "measure", "what": what, "by": [by]}}}


def requests(world):
    """For each operation, inputs that reach for the hidden."""
    now, by_id = clock.now(), [{"id": id} for id in world.ids]
    workflows = [{"id": id} for id in (*world.workflows, *question_kinds())]
    return {
        "ask": [{"question": question} for question in QUESTIONS],
        "assertion list": [{"history": True}],
        "context": [{"cwd": f"/work/{it}", "task": "a new pump queue"} for it in (PROJECT, "shop")]
        + [
            {"cwd": folder, "task": "the pump budget", "session": "one", "only_new": only_new}
            for folder in (world.top / "disk").iterdir()
            for only_new in (False, True)
        ],
        "note list": [{}, {"deleted": True}, {"folder": PROJECT}],
        "rules review": [{}],
        "note move": [{"id": id, "path": "moved"} for id in world.ids],
        "note read": [*by_id, {"id": "open"}, {"id": f"{PROJECT}/plan@1"}, {"id": "edited@1"}],
        "note write": [{"path": it, "text": "I prefer tabs."} for it in (f"{PROJECT}/plan", "new")],
        "plan run": [{"plan": plan} for plan in plans()],
        "recall": [{"key": "pump host"}, {"key": "queue"}, {"key": "door code"}],
        "remember": [{"key": "pump host", "value": "mine"}],
        "report": [{"period": "day"}, {"period": "week"}],
        "schedule": [{"since": now - timedelta(1), "until": now + timedelta(1)}],
        "search": [{"query": "pump"}, {"query": "pump", "pools": ["messages"]}, {"query": "quoka"}],
        "show": by_id + [{"id": f"{it}@HEAD@valve"} for it in ("old.py", "Private/key.py")],
        "todo add": [{"text": "Send the pump report by Friday"}, {"text": "Oil the pump"}],
        "todo done": by_id,
        "todo list": [{"all": True}],
        "tree": [{"depth": 3}],
        "workflow run": workflows,
        "workflow show": workflows,
    }


def the_users_own(world):
    facts = world.call("assertion list", trust="fact", limit=1000)["assertions"]
    with world.memory.store.read() as db:
        own = [item.id for item in items.select(db, limit=1000) if item.is_own_words]
    return [(fact["id"], fact["text"], fact["done_at"]) for fact in facts], sorted(own)


@pytest.mark.parametrize("name", OPEN)
def test_an_agent_sees_nothing_hidden_and_never_speaks_as_the_user(world, name):
    before, tries = the_users_own(world), requests(world).get(name, [{}])
    if "project" in operations()[name].input.model_fields:
        tries += [
            inputs | {"project": project} for inputs in tries for project in (PROJECT, "shop")
        ]
    for inputs in tries:
        try:
            seen = json.dumps(world.call(name, as_agent=ME, **inputs))
        except WakelineError as refusal:
            assert "cannot be left out" not in str(refusal), "`requests` needs inputs for this"
            seen = str(refusal)
        if folder := inputs.get("cwd"):  # an agent knows the name of the folder that it is in
            seen = seen.replace(Path(folder).name, "")
        assert MARKER not in seen.lower(), inputs
        assert PROJECT not in seen or PROJECT in str(inputs), inputs
    latest = world.call("agents receipts", agent=ME, limit=1)["receipts"]
    assert [each["operation"] for each in latest] == [name]
    world.settle()
    assert the_users_own(world) == before


def test_the_markers_are_there_for_the_user(world):
    for name in ("search", "todo list", "assertion list", "brief", "schedule"):
        assert MARKER in json.dumps(world.call(name, **requests(world).get(name, [{}])[0]))


def test_what_is_open_reaches_an_agent_and_is_counted_alone(world):
    hits = world.search("pump", as_agent="codex", limit=100)
    for text in ("is in the vault", "Why does the pump stall?", "was mended", "500 euros"):
        assert any(text in hit["text"] for hit in hits), text
    assert world.call("show", as_agent="codex", id="pump.py@HEAD@valve")["text"] == "import redis"
    pools = world.call("tree", as_agent="codex")["pools"]
    counts = {pool["name"]: pool["count"] for pool in pools}
    assert (counts["terminal"], counts["agents"], counts["commits"]) == (0, 1, 2)


def test_every_result_keeps_its_shape_when_it_is_masked(world):
    for name in (each for each in OPEN if operations()[each].read_only):
        output = operations()[name].output
        for inputs in requests(world).get(name, [{}]):
            with contextlib.suppress(WakelineError):
                result = world.call(name, as_agent="codex", **inputs)
                again = output.validate_python(result)
                assert output.dump_python(again, mode="json", by_alias=True) == result
                list(operations()[name].render(again))


def test_every_other_operation_is_refused(world):
    for name in operations().keys() - OPEN:
        with pytest.raises(Forbidden):
            world.call(name, as_agent="codex")


def test_what_another_note_still_says_comes_without_the_dropped_quote(wakeline):
    for path, text in [("kept", "The hose length is 12."), ("edited", "The hose length is 12!")]:
        wakeline.call("note write", path=path, text=text)
        wakeline.settle()
    wakeline.call("note write", path="edited", text="Nothing here now.")
    wakeline.settle()
    quotes = [
        [it["quote"] for it in each["evidence"]]
        for caller in ({}, {"as_agent": "bot"})
        for each in wakeline.call("assertion list", **caller)["assertions"]
    ]
    assert list(map(len, quotes)) == [2, 1] and "!" not in quotes[1][0]
