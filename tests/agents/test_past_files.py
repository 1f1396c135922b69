"""What agents get of a file that has been deleted, ignored or forgotten."""

import json

import pytest

from tests.sources.folder.repos import Repo, files, write
from tests.support import eventually
from wakeline.core.collecting import Moved
from wakeline.core.errors import NotFound

TODO = "- [ ] Call the potix landlord\n\nThe potix rent is 1400 euros.\n"


@pytest.fixture
def pot(wakeline, tmp_path):
    repo = Repo(tmp_path.resolve() / "pot")
    repo.first = repo.commit("Start", {"pyproject.toml": "[project]", "notes/TODO.md": TODO})
    repo.file = repo.path / "notes/TODO.md"
    wakeline.connect("folder", repo.path)
    wakeline.settle()
    return repo


def read_again(wakeline):
    wakeline.restart()
    wakeline.settle()


def readers(wakeline, reference):
    found = []
    for agent in (None, "bot"):
        try:
            wakeline.call("show", as_agent=agent, id=reference)
            found.append(agent or "user")
        except NotFound:
            pass
    return found


def confirm_todo(wakeline):
    [todo] = wakeline.call("todo list")["todos"]
    wakeline.call("confirm", id=todo["id"])


@pytest.mark.parametrize("change", ["removed", "made private", "renamed", "imported"])
def test_an_agent_reads_the_past_only_of_a_file_that_it_may_see_now(wakeline, pot, change):
    reference = f"notes/TODO.md@{pot.first}@pot"
    assert readers(wakeline, reference) == ["user", "bot"]
    if change == "made private":
        write(pot.file, f"<private>{TODO}")
        read_again(wakeline)
        assert readers(wakeline, reference) == ["user"]
    elif change == "imported":
        wakeline.call("import", path=pot.file, agents="open")
    if change == "renamed":
        pot.git("mv", "notes/TODO.md", "notes/PLAN.md")
        pot.commit("Rename")
        read_again(wakeline)
        write(pot.path / ".wakelineignore", "PLAN.md")
    else:
        pot.file.unlink()
    read_again(wakeline)
    assert readers(wakeline, reference) == ["user"]


def test_no_revision_of_a_forgotten_file_is_shown(wakeline, pot):
    pot.commit("Rewrite", {"notes/TODO.md": "Quite other words stand here now."})
    read_again(wakeline)
    wakeline.call("forget", id=pot.file)
    assert readers(wakeline, f"notes/TODO.md@{pot.first}@pot") == []


@pytest.mark.parametrize("name", ["notes/TODO.md", "notes/PLAN.md"])
def test_a_file_that_is_forgotten_after_its_deletion_stays_out(wakeline, pot, name):
    confirm_todo(wakeline)
    path = pot.file.rename(pot.path / name)
    pot.commit("Name it")
    read_again(wakeline)
    path.unlink()
    read_again(wakeline)
    wakeline.call("forget", id=path)
    assert readers(wakeline, f"{name}@HEAD@pot") == []
    pot.git("checkout", name)
    read_again(wakeline)
    assert readers(wakeline, f"{name}@HEAD@pot") == []
    assert name not in files(wakeline)


def make_facts(wakeline):
    confirm_todo(wakeline)
    [rent] = [it for it in wakeline.call("assertion list")["assertions"] if "1400" in it["text"]]
    wakeline.call("correct", id=rent["id"], value="1500 euros")
    wakeline.settle()


def told(wakeline, pot, agent="bot"):
    asked = {
        "assertion list": {"history": True},
        "todo list": {},
        "brief": {},
        "report": {"period": "day"},
        "search": {"query": "potix rent landlord"},
        "context": {"cwd": pot.path, "task": "the potix rent"},
    }
    said = json.dumps([wakeline.call(name, as_agent=agent, **it) for name, it in asked.items()])
    return [word for word in ("landlord", "1400 euros", "1500 euros") if word in said]


@pytest.mark.parametrize(
    ("rules", "rule"), [(".wakelineignore", "TODO.md"), (".gitignore", "notes/")]
)
@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_ignoring_a_file_closes_its_facts(wakeline, pot, rules, rule, is_deleted_first):
    make_facts(wakeline)
    if is_deleted_first:
        pot.file.unlink()
        read_again(wakeline)
    assert len(told(wakeline, pot)) == 3
    write(pot.path / rules, rule)
    eventually(lambda: not told(wakeline, pot))
    assert len(told(wakeline, pot, agent=None)) == 3


@pytest.mark.parametrize(
    ("name", "text"), [(".wakelineignore", "PLAN.md"), ("notes/PLAN.md", f"<private>{TODO}")]
)
def test_closing_a_file_reaches_the_facts_from_before_it_was_renamed(wakeline, pot, name, text):
    make_facts(wakeline)
    copy = write(pot.path / "notes/PLAN.md", TODO)  # git renames by writing a new file
    read_again(wakeline)
    source = files(wakeline)["notes/PLAN.md"].source
    wakeline.memory.intake.move(source, [Moved(str(pot.file), str(copy))])
    assert len(told(wakeline, pot)) == 3
    wakeline.close()
    pot.file.unlink()
    write(pot.path / name, text)
    wakeline.open()
    wakeline.settle()
    assert not told(wakeline, pot)
