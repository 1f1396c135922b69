"""Loads what the first commands and questions would otherwise wait for."""

import contextlib
import gc

from wakeline.core.errors import WakelineError
from wakeline.core.home.signin import SignIn
from wakeline.core.scope import EVERYTHING
from wakeline.core.workers.resources import trim_heap
from wakeline.interfaces.mcp.endpoint import load_sdk
from wakeline.interfaces.mcp.openings import keep_openings
from wakeline.operations.catalogue import keep_catalogue
from wakeline.operations.context import rehearse_opening
from wakeline.operations.memory import Memory
from wakeline.operations.registry import operations

UNKNOWN_KEY = "rehearsal"  # its candidates are found by embedding the stored keys


def warm_up(memory: Memory) -> None:
    operations()
    keep_openings(memory.home)
    keep_catalogue(memory.home)
    with contextlib.suppress(WakelineError, RuntimeError):  # a stop or a restore closed the memory
        rehearse_opening(memory)  # first, since a hook does not wait
        for _ in memory.answers.rehearse():
            memory.pace.give_way()
        memory.knowledge.recall(UNKNOWN_KEY, None, EVERYTHING)
    if memory.home.mcp_used.exists():
        load_sdk(memory.home)
    if SignIn(memory.home).was_used:
        from wakeline.interfaces.web.rendering import compile_templates

        for _ in compile_templates():
            memory.pace.give_way()
    # All that is loaded by now stays, and walking it would stall some later request.
    gc.collect()
    gc.freeze()
    trim_heap()
