"""What agents get of a file that has been deleted, ignored or forgotten."""

import pytest

from tests.sources.folder.repos import Repo, files, write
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
