"""`mcp`: relays an agent's stdio to the daemon, and hides the daemon's restarts from it."""

import argparse
import contextlib
import json
import socket
import sys
import threading
from pathlib import Path
from urllib.parse import urlencode

from wakeline.cli import output
from wakeline.client.connection import read_response, request
from wakeline.client.launcher import connected
from wakeline.domain.errors import WakelineError
from wakeline.home.paths import Home

HANDSHAKE = ("initialize", "notifications/initialized")
INTERNAL_ERROR = -32603
LAST_ANSWERS_SECONDS = 30


def mcp_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--agent", help="The agent's name (default: what its client says)")
    parser.add_argument("--home", help="The memory to serve (default: WAKELINE_HOME)")
    parser.add_argument("--cwd", default="", help="The agent's folder (default: this one)")


def mcp(home: Home, arguments: argparse.Namespace) -> None:
    # Cursor leaves its variable for the workspace unexpanded when no folder is open.
    cwd = Path(arguments.cwd if Path(arguments.cwd).is_dir() else "").resolve()
    query = urlencode({"agent": arguments.agent or "", "cwd": cwd}, errors="replace")
    relay = Relay(Home(arguments.home) if arguments.home else home, f"/mcp?{query}")
    for line in sys.stdin.buffer:
        if line.strip():
            relay.forward(line.rstrip() + b"\n")
    relay.finish()


def _envelope(line: bytes) -> tuple[str | None, str | None]:
    """A message's method and its id, as JSON. Judging the rest is the SDK's job."""
    try:
        message = json.loads(line)
        return message.get("method"), json.dumps(message["id"]) if "id" in message else None
    except (ValueError, AttributeError, RecursionError):
        return None, None


class Relay:
    def __init__(self, home: Home, path: str) -> None:
        self._home, self._path = home, path
        self._changed = threading.Condition()
        self._connection: socket.socket | None = None
        self._handshake: list[bytes] = []
        self._unanswered: set[str] = set()

    def forward(self, line: bytes) -> None:
        method, id = _envelope(line)
        with self._changed:
            if method and id:
                self._unanswered.add(id)
            try:
                connection = self._connection or self._connect()
            except WakelineError as error:
                self._fail_unanswered(str(error))
                return
            if method in HANDSHAKE:
                self._handshake.append(line)
            elif method == "notifications/cancelled":
                with contextlib.suppress(KeyError, TypeError):
                    self._unanswered.discard(json.dumps(json.loads(line)["params"]["requestId"]))
        _send(connection, line)

    def finish(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._unanswered, LAST_ANSWERS_SECONDS)

    def _connect(self) -> socket.socket:
        headers = {"Transfer-Encoding": "chunked"}
        connection = connected(self._home, lambda address: request(address, self._path, headers))
        for line in self._handshake:
            _send(connection, line)
        self._connection, repeats = connection, bool(self._handshake)
        threading.Thread(target=self._listen, args=(connection, repeats), daemon=True).start()
        return connection

    def _listen(self, connection: socket.socket, repeats_handshake: bool) -> None:
        with connection, contextlib.suppress(WakelineError, OSError):
            for line in read_response(connection):
                if repeats_handshake:  # the agent had this answer from the earlier daemon
                    repeats_handshake = False
                    continue
                method, id = _envelope(line)
                with self._changed:
                    output.write(line)
                    if id and not method:
                        self._unanswered.discard(id)
                        self._changed.notify_all()
        with self._changed:
            self._connection = None
            self._fail_unanswered("Wakeline restarted during this call. Call again.")

    def _fail_unanswered(self, message: str) -> None:
        while self._unanswered:
            error = {"code": INTERNAL_ERROR, "message": message}
            reply = {"jsonrpc": "2.0", "id": json.loads(self._unanswered.pop()), "error": error}
            output.write(json.dumps(reply).encode() + b"\n")
        self._changed.notify_all()


def _send(connection: socket.socket, line: bytes) -> None:
    with contextlib.suppress(OSError):  # the listener sees the same end, and tells the agent
        connection.sendall(b"%x\r\n%b\r\n" % (len(line), line))
