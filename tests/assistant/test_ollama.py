"""A real Ollama, with a model too small to be useful: it proves the protocol and the guards."""

import os
import shutil
import socket
import subprocess
from pathlib import Path
from subprocess import DEVNULL

import pytest

from tests.support import eventually
from wakeline.models.cache import fetch

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PROGRAM = shutil.which("ollama", path=CACHE / "wakeline-test-tools/ollama/bin") or "ollama"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# The prompts hold the date, so whether this model stops by itself changes from day to day.
HEARD = {"answered", "ran on without finishing"}
# On a busy machine, threads that spin for one another are many times slower than one.
MODELFILE = '''FROM ./tiny
PARAMETER num_thread 1
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
'''


@pytest.fixture
def ollama(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        host = "{}:{}".format(*free.getsockname())
    env = os.environ | {"HOME": str(tmp_path), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    env["OLLAMA_MODELS"] = str(tmp_path / "models")
    shutil.copytree(fetch(MODEL, ["*.json", "model.safetensors", "merges.txt"]), tmp_path / "tiny")
    (tmp_path / "Modelfile").write_text(MODELFILE)

    def run(*words):
        return subprocess.run([PROGRAM, *words], env=env, cwd=tmp_path, capture_output=True)

    with subprocess.Popen([PROGRAM, "serve"], env=env, stdout=DEVNULL, stderr=DEVNULL) as server:
        try:
            eventually(lambda: run("list").returncode == 0)
            run("create", "tiny").check_returncode()
            yield f"http://{host}"
        finally:
            server.terminate()
    for folder in ("tiny", "models"):
        shutil.rmtree(tmp_path / folder)


def outcomes(client, purpose):
    details = (entry["detail"] for entry in client.call("activity")["entries"])
    return [detail.partition(": ")[2] for detail in details if detail.startswith(purpose)]


def test_it_writes_navigates_and_extracts(wakeline, ollama, monkeypatch):
    monkeypatch.setattr("wakeline.models.provider.client.MOST_TOKENS", 120)
    wakeline.add("The spare key to the workshop is under the blue flowerpot.", author="me")
    wakeline.settle()
    wakeline.call("settings set", key="provider.seconds", value=240)
    status = wakeline.call("provider set", url=ollama, model="tiny")
    assert (status["state"], status["models"]) == ("ready", ["tiny:latest"])

    assert set(eventually(lambda: outcomes(wakeline, "extraction"), 240)) <= HEARD
    wakeline.settle()
    assert {todo["state"] for todo in wakeline.call("todo list")["todos"]} <= {"suggested"}

    reply = wakeline.call("ask", question="Where is the spare key?")
    assert "flowerpot" in reply["answer"]
    assert (reply["receipt"]["provider"] == "tiny") != bool(reply["receipt"]["notices"])
    assert outcomes(wakeline, "answer")[0] in {*HEARD, "cut short"}

    reply = wakeline.call("ask", question="What is the capital of Peru?")
    assert not reply["sufficient"]
    assert outcomes(wakeline, "plan")[-1] in HEARD
