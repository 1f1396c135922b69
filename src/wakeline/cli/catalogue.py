"""The catalogue of operations, kept in the home because building it imports the whole program."""

from __future__ import annotations

import contextlib
import json

from wakeline.home.build import current_build
from wakeline.home.paths import Home, write_private

TYPE_CHECKING = False  # importing `typing` for it would slow every command
if TYPE_CHECKING:
    from typing import Any


def load_catalogue(home: Home) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(home.catalogue.read_bytes())
        if kept["build"] == current_build():
            return dict(kept["operations"])

    from wakeline.operations.catalogue import catalogue

    operations = catalogue()
    with contextlib.suppress(OSError):
        home.create()
        write_private(
            home.catalogue, json.dumps({"build": current_build(), "operations": operations})
        )
    return operations
