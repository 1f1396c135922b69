"""The daemon's last answers to an MCP client's opening requests.

They depend on the build and the protocol version alone, so the relay can repeat them at once,
while the daemon is still starting.
"""

from __future__ import annotations

import contextlib

from wakeline.home.build import read_built, write_built
from wakeline.home.paths import Home

TYPE_CHECKING = False  # importing `typing` for it would slow every command
if TYPE_CHECKING:
    from typing import Any

OPENERS = ("server/discover", "initialize", "tools/list")
VERSION = "io.modelcontextprotocol/protocolVersion"


class Greetings:
    def __init__(self, home: Home) -> None:
        self._path = home.path / "mcp.json"
        self._version = ""  # as the handshake asked for it, in protocols that have one
        self._awaited: dict[str, str] = {}
        self._results = read_built(self._path)

    def answer(self, id: str, request: dict[str, Any]) -> Any:
        """The result, if this request has been answered before."""
        if (key := self._key(request)) is None:
            return None
        if key not in self._results:
            self._awaited[id] = key
        return self._results.get(key)

    def learn(self, id: str, reply: dict[str, Any]) -> None:
        if (key := self._awaited.pop(id, None)) and "result" in reply:
            self._results[key] = reply["result"]
            with contextlib.suppress(OSError):
                write_built(self._path, self._results)

    def _key(self, request: dict[str, Any]) -> str | None:
        method, params = request.get("method"), request.get("params") or {}
        with contextlib.suppress(AttributeError, KeyError, TypeError):
            if method == "initialize":
                self._version = params["protocolVersion"]
            version = (params.get("_meta") or {}).get(VERSION) or self._version
            return f"{method} {version}" if version and method in OPENERS else None
        return None
