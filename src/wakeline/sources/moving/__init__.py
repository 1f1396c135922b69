"""Reading the stores of other memory tools."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from wakeline.sources.moving import minecontext, opencontext
from wakeline.sources.moving.belongings import Belongings


def reader_of(path: Path) -> Callable[[], Belongings] | None:
    """`path` may be the store's database, or a folder around it."""
    for tool in (opencontext, minecontext):
        if database := tool.database_at(path):
            return partial(tool.read, database)
    return None
