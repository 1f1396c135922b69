"""The public seam, proved with the example package, really installed, beside a faulty one."""

import json
import os
import re
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from wakeline import plugin
from wakeline.core.errors import InvalidInput, Unavailable
from wakeline.plugin import Caption, Kind, Observation, SourceKind, Trial

ROOT = Path(__file__).parents[1]
TUTORIAL = ROOT / "docs" / "plugins.md"
EXAMPLE = ROOT / "examples" / "wakeline-example"
FAULTY_ENTRY_POINTS = """
[wakeline.sources]
absent = no_such_module:SOURCE
folder = faulty:SOURCE
quitter = faulty:SOURCE
[wakeline.importers]
Faulty = faulty:IMPORTER
[wakeline.store_importers]
Faulty = faulty:STORE
[wakeline.rules]
raising = faulty:RAISING
unstorable = faulty:UNSTORABLE
mistyped = faulty:SOURCE
[wakeline.questions]
moody = faulty:MOODY
planless = faulty:PLANLESS
[wakeline.steps]
find = faulty:STEP
dice = faulty:STEP
[wakeline.answer_hooks]
grumpy = faulty:HOOKS
"""
MOODY = """
description = "Fails"
steps = {}
examples.en = "Read my horoscope\\nWhat does my horoscope say?\\nCast my horoscope, please"
"""
FAULTY = """
import sys, typing
from wakeline.plugin import *

def fail(*_):
    raise RuntimeError

def unstorable(item):
    yield Claim(predicate="todo", type="intent", text="x", terms={"x"}, data={"item": item})

SOURCE = SourceKind(label=Caption("Q"), about=Caption("Q"), collect=sys.exit, suggest=fail)
IMPORTER, STORE = Importer(fail, fail), StoreImporter(fail, fail)
RAISING, UNSTORABLE = Rule(Predicate.TODO, fail, fail, fail), Rule(Predicate.TODO, unstorable)

class Failing(Slots):
    def chance(self, guess):
        return guess or fail()

class Dice(Step):
    op: typing.Literal["dice"]

class Grumpy(AnswerHooks):
    amend = gives_way = fail

MOODY, PLANLESS = QuestionKind("faulty", fail, Failing), QuestionKind("faulty", file="absent.toml")
STEP, HOOKS = StepKind(Dice, fail), Grumpy()
"""


def python(*arguments, **more):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site, copy = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("copy") / "example"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    python("-m", "pip", "install", *offline, "--target", site, shutil.copytree(EXAMPLE, copy))
    (site / "faulty").mkdir()
    (site / "faulty" / "__init__.py").write_text(FAULTY)
    (site / "faulty" / "kind.toml").write_text(MOODY)
    (about := site / "faulty-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (about / "entry_points.txt").write_text(FAULTY_ENTRY_POINTS)
    return site


def test_the_export_list_holds_every_name_that_the_tutorial_uses():
    code = "".join(re.findall(r"```python\n(.*?)```", TUTORIAL.read_text("utf-8"), re.S))
    called = set(re.findall(r"(?<![.\w])([A-Z][a-z]\w+)[(.]", code)) - {"Path"}
    assert called <= set(plugin.__all__)
    assert all(hasattr(plugin, name) for name in plugin.__all__)


def test_the_tutorials_first_source_runs(tmp_path):
    first, *_, test = re.findall(r"```python\n(.*?)```", TUTORIAL.read_text("utf-8"), re.S)
    names = {"Trial": Trial}
    exec(first + test, names)
    names["test_the_logbook"](tmp_path)


def test_the_examples_own_tests_pass(site):
    env = os.environ | {"PYTHONPATH": str(site)}
    assert "3 passed" in python("-m", "pytest", "-q", EXAMPLE / "tests", env=env, cwd=ROOT)


def test_plugins_come_and_go_and_each_fails_alone(site, daemon, tmp_path, monkeypatch):
    def todos():
        daemon.settle()
        return {each["text"] for each in daemon.call("todo list")["todos"]}

    def errors():
        daemon.settle()
        return {each["kind"]: each["error"] for each in daemon.call("status")["sources"]}

    daemon.add("Stamps #errand", pool="notes")
    daemon.add("- [ ] Renew the lease", pool="notes")
    assert todos() == {"Renew the lease"}

    daemon.restart()
    monkeypatch.setenv("PYTHONPATH", str(site))
    assert todos() == {"Renew the lease", "Stamps"}  # a second rule for todos, over old Items too
    assert "Leave out the entries" in daemon.cli("source", "add", "--help").stdout

    log, bookmarks = tmp_path / "log.txt", tmp_path / "bookmarks.json"
    log.write_text("2026-03-02 Serviced the pump\n2026-03-03 Saw the doctor #health\n")
    with pytest.raises(InvalidInput, match="Did you mean `exclude`"):
        daemon.connect("logbook", log, option={"exlude": "health"})
    logbook = daemon.connect("logbook", log, option={"exclude": "health"})
    assert "Serviced" not in str(daemon.search("pump", as_agent="codex"))  # though notes are open
    daemon.call("project open", name=logbook)
    assert "Serviced" in str(daemon.search("pump", as_agent="codex"))
    record = {"href": "https://kiln.example/", "description": "Kilns", "extended": "Firing"}
    bookmarks.write_text(json.dumps([record | {"hash": "5d41", "time": "2026-03-02T09:00:00Z"}]))
    assert daemon.call("import", path=str(bookmarks))["added"] == 1
    assert daemon.search("Kilns")[0]["ref"] == "pinboard:5d41"
    assert not any("doctor" in hit["text"] for hit in daemon.search("doctor"))

    with pytest.raises(Unavailable, match="no_such_module"):
        daemon.connect("absent")
    daemon.connect("quitter")
    assert [kind for kind, error in errors().items() if error] == ["quitter"]
    daemon.call("source suggest")
    checks = {each["name"]: each["faults"] for each in daemon.call("doctor")["checks"]}
    assert len(checks["plugins"]) == 5  # absent, folder, mistyped, planless and find

    often = daemon.call("ask", question="How often did I write about the pump?")
    assert often["answer"].startswith("You wrote of “pump” on 1 day:\n- “Serviced the pump”")
    assert "grumpy failed" in often["receipt"]["notices"][0]
    assert (
        "moody failed" in daemon.call("ask", question="Read my horoscope")["receipt"]["notices"][0]
    )
    assert "Serviced" in daemon.call("ask", question="When was the pump serviced?")["answer"]
    with pytest.raises(Unavailable, match="dice failed"):
        daemon.call("plan run", plan={"steps": {"roll": {"op": "dice"}}})

    daemon.restart()
    monkeypatch.delenv("PYTHONPATH")
    assert "not installed" in errors()["logbook"]
    assert todos() == {"Renew the lease", "Stamps"}
    assert daemon.call("workflow run", id=often["receipt"]["workflow"])["data"]
    assert daemon.call("source remove", id=logbook)["removed"] == 0
    assert daemon.search("pump")[0]["text"] == "Serviced the pump"


def test_a_source_is_imported_only_when_used():
    code = """import sys, wakeline.plugin
from wakeline.sources.registry import SOURCES
SOURCES.load("terminal")
print([name for name, target in SOURCES.built_in.items() if target.split(":")[0] in sys.modules])"""
    assert python("-c", code) == "['terminal']\n"


@pytest.mark.parametrize(
    "event",
    [
        "a string",
        Observation(ref="a", kind=Kind.NOTE, pool="notes", text="a", at=datetime(2026, 1, 1)),
        Observation(ref="a", kind=Kind.NOTE, pool="notes", text="a", data={"tags": {"a"}}),
    ],
)
def test_a_trial_refuses_what_could_not_be_stored(event):
    source = SourceKind(label=Caption("A"), about=Caption("A"), collect=lambda run: [event])
    with pytest.raises((TypeError, ValueError)):
        Trial(source).read()
