"""Carries a relay's stdio over one HTTP request whose body and response both stay open."""

import asyncio
import contextlib
import gc
import importlib
from collections.abc import AsyncIterator, Callable

from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from wakeline.core.home.paths import Home
from wakeline.operations.memory import Memory

MOST_LINE_BYTES = 32 * 2**20


class Lines:
    """The two ends of the request, in the shape of the files that the SDK reads and writes."""

    def __init__(self, request: Request, send: Send) -> None:
        self._request, self._send = request, send

    async def __aiter__(self) -> AsyncIterator[str]:
        held = bytearray()
        try:
            async for chunk in self._request.stream():
                held += chunk
                if b"\n" in chunk:
                    *whole, held = held.split(b"\n")
                    for line in whole:
                        yield line.decode(errors="replace")
                if len(held) > MOST_LINE_BYTES:
                    return
        except ClientDisconnect:
            return

    async def write(self, text: str) -> None:
        await self._send({"type": "http.response.body", "body": text.encode(), "more_body": True})

    async def flush(self) -> None:
        """Each write is sent at once."""


class McpEndpoint:
    def __init__(self, memory: Callable[[], Memory], check: Callable[[Request], None]) -> None:
        self._memory, self._check = memory, check
        self._sessions: set[asyncio.Task[None]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        self._check(request)
        await asyncio.to_thread(lambda: load_sdk(self._memory().home))
        from wakeline.interfaces.mcp.server import AgentSession

        agent, cwd = (request.query_params.get(name) for name in ("agent", "cwd"))
        await send({"type": "http.response.start", "status": 200, "headers": []})
        session = AgentSession(self._memory, agent, cwd).serve(Lines(request, send))
        self._sessions.add(task := asyncio.create_task(session))
        await asyncio.wait([task])
        self._sessions.discard(task)
        await send({"type": "http.response.body"})

    def close(self) -> None:
        """The relays reconnect when their agent next speaks."""
        for session in self._sessions:
            session.cancel()


def load_sdk(home: Home) -> None:
    """It takes a second and tens of megabytes, so a home remembers whether it is wanted."""
    importlib.import_module("wakeline.interfaces.mcp.server")
    if not home.mcp_used.exists():
        gc.freeze()  # or a collection would walk the SDK during some later request
        with contextlib.suppress(OSError):
            home.mcp_used.touch()
