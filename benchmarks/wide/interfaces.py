"""The ways to call an operation or to visit a page. Each raises if the call is refused."""

import json
import subprocess
from typing import Any, Self
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from benchmarks.agents.latency import OPENING
from benchmarks.harness import Daemon
from benchmarks.wide.stage import Inputs
from wakeline.operations.registry import operations


class Http:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon

    def __call__(self, name: str, inputs: Inputs) -> None:
        self._daemon.call(name, **inputs)


class CommandLine:
    """The whole process, with the text that a person would read."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon

    def __call__(self, name: str, inputs: Inputs) -> None:
        bare = operations()[name].positional
        inputs = {k: json.dumps(v) if isinstance(v, dict) else v for k, v in inputs.items()}
        words = [str(inputs[field]) for field in bare if field in inputs]
        flags = [flag for each in inputs.items() if each[0] not in bare for flag in _flags(*each)]
        done = subprocess.run(
            self._daemon.command(*name.split(), *flags, *words),
            env=self._daemon.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{name}: {done.stderr}")


def _flags(field: str, value: Any) -> list[str]:
    flag = "--" + field.replace("_", "-")
    if value is True:
        return [flag]
    return [f"{flag}={each}" for each in (value if isinstance(value, list) else [value])]


class Mcp:
    """An agent's session with a server on stdio."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self._command, self._environment = command, environment

    @classmethod
    def of(cls, daemon: Daemon) -> Self:
        return cls(daemon.command("mcp"), daemon.environment)

    def __enter__(self) -> Self:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(self._command, env=self._environment, **pipes)
        for message in OPENING:
            self._send(message)
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def __call__(self, name: str, inputs: Inputs) -> str:
        call = {"name": name.replace(" ", "_"), "arguments": inputs}
        reply = self._send({"id": 3, "method": "tools/call", "params": call})
        if "error" in reply or reply["result"].get("isError"):
            raise RuntimeError(f"{name}: {reply}")
        return reply["result"]["content"][0]["text"]

    def _send(self, message: dict[str, Any]) -> Any:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline()) if "id" in message else None


class Pages:
    """Until the whole page has arrived."""

    def __init__(self, daemon: Daemon) -> None:
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        with self._opener.open(daemon.call("web link", page="save")["url"]) as signed_in:
            self._base = signed_in.url.removesuffix("save")

    def __call__(self, page: str, inputs: Inputs) -> None:
        query = {name: value for name, value in inputs.items() if name != "body"}
        body = json.dumps(inputs["body"]).encode() if "body" in inputs else None
        origin = {"Origin": f"http://{urlsplit(self._base).netloc}"}
        with self._opener.open(
            Request(f"{self._base}{page}?{urlencode(query)}", body, origin)
        ) as it:
            it.read()
