import contextlib
import json
import os
import signal
import subprocess
import sys
from datetime import timedelta

import anyio
import mcp_types as types
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters
from mcp_types import Implementation

from wakeline.core import clock
from wakeline.interfaces.mcp.openings import STATELESS, WITH_HANDSHAKE, keep_openings, openings
from wakeline.interfaces.mcp.results import MOST_CHARACTERS, bounded, for_a_model
from wakeline.interfaces.mcp.tools import TOOLS

OLDER_SDK = "mcp==1.26.0"
OLDER_CLIENT = """
import asyncio, os, sys
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

async def main():
    launch = StdioServerParameters(
        command=sys.argv[1], args=["-m", "wakeline", "mcp"], env=dict(os.environ, PYTHONPATH="")
    )
    async with stdio_client(launch) as streams, ClientSession(*streams) as session:
        await session.initialize()
        print(len((await session.list_tools()).tools))
        print((await session.call_tool("search", {"query": "gasket"})).content[0].text)

asyncio.run(main())
"""

pytestmark = pytest.mark.anyio
both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])


@pytest.fixture
def anyio_backend():
    return "asyncio"


@contextlib.asynccontextmanager
async def agent(daemon, cwd=None, **options):
    keep_openings(daemon.home)  # as a daemon does once it has run for a moment
    launch = StdioServerParameters(
        command=sys.executable,
        args=["-m", "wakeline", "mcp", "--agent", "codex"],
        cwd=cwd,
        env=os.environ | {"WAKELINE_HOME": str(daemon.home.path)},
    )
    async with Client(launch, **options) as client:
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == for_a_model(result.structured_content)
    return result.structured_content


async def test_the_tools_are_few_and_small_and_none_is_the_users_alone(daemon):
    async with agent(daemon) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        refused = await client.call_tool("forget", {"id": "x"})
        invalid = await client.call_tool("search", {"query": "x", "limit": -1})
    assert len(tools) == len(TOOLS) <= 15
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]
    assert len(json.dumps(listed)) < 12_000
    assert tools["search"].annotations.read_only_hint
    assert not tools["remember"].annotations.read_only_hint
    assert refused.is_error
    assert invalid.content[0].text.startswith("limit:")


@both_protocols
async def test_an_agent_sees_open_pools_only_and_outlasts_a_restart(daemon, mode):
    daemon.add("The gasket is in the red drawer", pool="notes")
    hidden = daemon.add("The gasket was a gift", pool="messages")
    async with agent(daemon, mode=mode) as client:
        for interrupt in (daemon.close, daemon.kill):
            await anyio.to_thread.run_sync(interrupt)
            await anyio.sleep(0.2)
            hits = (await call(client, "search", query="gasket"))["hits"]
            assert [hit["pool"] for hit in hits] == ["notes"]
        assert (await call(client, "search", query="gasket", pools=["messages"]))["hits"] == []
        assert (await client.call_tool("show", {"id": hidden})).is_error
    claude = Implementation(name="claude-code", version="2")
    async with agent(daemon, mode=mode, client_info=claude) as client:
        result = await client.call_tool("search", {"query": "gasket"})
        assert json.loads(result.content[0].text) == result.structured_content


@both_protocols
async def test_the_users_own_answer_is_a_fact_and_an_agents_is_not(daemon, mode):
    asked = []

    async def user(context, request):
        asked.append(request.message)
        if "editor" in request.message:
            return types.ElicitResult(action="decline")
        return types.ElicitResult(action="accept", content={"value": "uv"})

    async with agent(daemon, mode=mode, elicitation_callback=user) as client:
        await call(client, "remember", key="deploy region", value="eu-west")
        for _ in range(2):
            recalled = await call(client, "recall", key="package manager")
            assert (recalled["value"], recalled["trust"]) == ("uv", "fact")
            assert (await call(client, "recall", key="editor"))["trust"] == "unknown"
        assert (await call(client, "recall", key="deploy region"))["trust"] == "assertion"
    assert len(asked) == 2


@both_protocols
async def test_the_user_confirms_a_rule_in_the_agents_client(daemon, mode):
    ticked, left = "Always run the tests before committing.", "We use pnpm here, not npm."
    daemon.add(f"{ticked} {left}", pool="agents", author="me", project="kiln")
    daemon.settle()

    async def user(context, request):
        boxes = request.requested_schema["properties"]
        content = {id: box["title"] == ticked for id, box in boxes.items()}
        return types.ElicitResult(action="accept", content=content)

    async with agent(daemon, mode=mode, elicitation_callback=user) as client:
        assert await call(client, "rules_review") == {"confirmed": [ticked]}
    assert list(daemon.call("rules review")["unconfirmed"].values()) == [left]


async def test_the_folder_says_which_project_is_meant(daemon, tmp_path):
    for project in ("kiln", "shop", None):
        daemon.call("todo add", text=f"Tidy the {project} shelves", project=project)
    (tmp_path / "kiln").mkdir()
    async with agent(daemon, cwd=tmp_path / "kiln") as client:
        filed = [
            await call(client, "remember", key="staging host", value="db7"),
            await call(client, "todo_add", text="Order a relay"),
            await call(client, "remember", key="favourite editor", value="Helix"),
            await call(client, "remember", key="test command", value="make check"),
            await call(client, "remember", key="registry", value="r1", project="*"),
        ]
        assert [each["project"] for each in filed] == ["kiln", "kiln", None, "kiln", None]
        assert (await call(client, "recall", key="staging host"))["value"] == "db7"
        assert "db7" in (await call(client, "context"))["text"]
        here, all = [(await call(client, "todo_list", project=p))["todos"] for p in (None, "*")]
    assert {todo["project"] for todo in here} == {"kiln", None}
    assert len(all) == len(here) + 1
    async with agent(daemon, cwd=tmp_path) as client:  # of which Wakeline knows nothing
        assert (await call(client, "recall", key="test command"))["value"] is None
        assert (await call(client, "remember", key="linter", value="vet"))[
            "project"
        ] == tmp_path.name


async def test_the_plan_in_the_description_runs_and_is_saved(daemon):
    daemon.add("Round billing totals", pool="commits", at=clock.now().replace(day=1) - timedelta(9))
    async with agent(daemon) as client:
        [tool] = [tool for tool in (await client.list_tools()).tools if tool.name == "plan_run"]
        guide = tool.input_schema["properties"]["plan"]["description"]
        plan = json.loads(guide.splitlines()[0].removeprefix("Example: "))
        await call(client, "plan_run", plan=plan, name="billing")
        again = await call(client, "workflow_run", id="billing", params={"topic": "totals"})
    assert again["data"]["daily"][0]["count"] == 1


@both_protocols
async def test_tools_are_listed_without_waiting_for_the_daemon(daemon, mode):
    daemon.add("The gasket is in the red drawer")
    os.kill(pid := daemon.address.pid, signal.SIGSTOP)
    try:
        with anyio.fail_after(60):
            async with agent(daemon, mode=mode) as client:
                assert len((await client.list_tools()).tools) == len(TOOLS)
                os.kill(pid, signal.SIGCONT)
                assert (await call(client, "search", query="gasket"))["hits"]
    finally:
        os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize("version", [WITH_HANDSHAKE[0], WITH_HANDSHAKE[-1], STATELESS])
def test_the_relay_opens_just_as_the_sdk_does(daemon, version):
    client, expected = {"name": "test", "version": "1"}, openings()[version]
    about = {"protocolVersion": version, "clientCapabilities": {}, "clientInfo": client}
    meta = {"_meta": {f"io.modelcontextprotocol/{name}": it for name, it in about.items()}}
    params = meta if version == STATELESS else about | {"capabilities": {}}
    requests = [{"jsonrpc": "2.0", "id": it, "method": it, "params": params} for it in expected]
    printed = daemon.cli("mcp", stdin="".join(json.dumps(each) + "\n" for each in requests)).stdout
    assert {it["id"]: it["result"] for it in map(json.loads, printed.splitlines())} == expected


def test_an_older_client_is_served(daemon, pytestconfig):
    daemon.add("The gasket is in the red drawer")
    older = pytestconfig.cache.mkdir("older-mcp")
    if not (older / "mcp").exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", older, OLDER_SDK]
        subprocess.run([*install, "--no-compile"], check=True)
    printed = subprocess.run(
        [sys.executable, "-c", OLDER_CLIENT, sys.executable],
        env=os.environ | {"WAKELINE_HOME": str(daemon.home.path), "PYTHONPATH": str(older)},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert printed.startswith(f"{len(TOOLS)}\n")
    assert "red drawer" in printed


@given(st.integers(0, 3_000), st.integers(0, 300))
def test_a_result_is_bounded_and_says_when_it_was_cut(rows, width):
    result = {"hits": [{"id": "abcdefghijkl", "text": "x" * width}] * rows, "text": "y" * rows * 20}
    shown = bounded(result)
    assert len(json.dumps(shown, ensure_ascii=False)) <= MOST_CHARACTERS
    assert shown == result or shown["truncated"]
    assert all(hit["id"] == "abcdefghijkl" for hit in shown["hits"])
