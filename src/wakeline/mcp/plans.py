"""The Plan language as a short guide, which stands in for its JSON Schema."""

import json
from typing import Any

from wakeline.answers.signatures import NOTATION, step_signatures
from wakeline.answers.steps import finding, measuring

EXAMPLE = {
    "params": {"topic": "billing"},
    "steps": {
        "hits": {"op": "find", "text": "$topic", "pools": ["commits"], "when": "last month"},
        "daily": {"op": "aggregate", "of": "hits", "by": ["day"]},
    },
}


def plan_guide() -> dict[str, Any]:
    found = ", ".join(column.name for column in finding.COLUMNS)
    totals = "; ".join(
        f"{what}: {', '.join(column.name for column in columns)}"
        for what, columns in measuring.FIGURES.items()
    )
    lines = [
        f"Example: {json.dumps(EXAMPLE, separators=(',', ':'))}",
        "Names are lower case. Each step gives a table; of, left and right name earlier steps. "
        f"`when` is a period in words or ISO dates. Ops ({NOTATION}):",
        step_signatures(),
        f"Columns of find, resolve and related: {found}. Of measure: its `by`, then {totals}.",
    ]
    return {"type": "object", "description": "\n".join(lines)}
