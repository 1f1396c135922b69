import os
import subprocess
import sys
from datetime import datetime

import pytest

from wakeline import Wakeline, WakelineError


def test_the_client_adds_finds_and_remembers(daemon, home):
    memory = Wakeline(home.path)
    id = memory.add("The spare key is with Noor", at=datetime(2026, 3, 2), pool="messages")
    assert memory.search("spare key", since=datetime(2026, 3, 1))[0]["id"] == id
    assert Wakeline(home.path, agent="script").search("spare key") == []
    memory.remember("editor", "Helix")
    assert memory.recall("editor")["value"] == "Helix"
    with pytest.raises(WakelineError) as refusal:
        memory.call("show", id="nothing")
    assert refusal.value.code == "not_found"


def test_the_example_polls_a_workflow(daemon, home, pytestconfig):
    daemon.add("The spare key is with Noor")
    daemon.settle()
    example = pytestconfig.rootpath / "examples/poll_workflow.py"
    printed = subprocess.check_output(
        [sys.executable, example, "Who has the spare key?", "--every=0", "--times=2"],
        env=os.environ | {"WAKELINE_HOME": str(home.path)},
        text=True,
    )
    assert "Noor" in printed
