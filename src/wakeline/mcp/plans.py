"""The Plan language as a short guide, made from the same models as its far longer JSON Schema."""

import json
from typing import Any

from wakeline.answers.steps import finding, measuring

EXAMPLE = {
    "params": {"topic": "billing"},
    "steps": {
        "hits": {"op": "find", "text": "$topic", "pools": ["commits"], "when": "last month"},
        "daily": {"op": "aggregate", "of": "hits", "by": ["day"]},
    },
}
_MARKS = {"boolean": ":bool", "integer": ":int"}


def plan_guide(plan_schema: dict[str, Any]) -> dict[str, Any]:
    steps = plan_schema["properties"]["steps"]
    kinds = next(iter(steps["patternProperties"].values()))["oneOf"]
    found = ", ".join(column.name for column in finding.COLUMNS)
    totals = "; ".join(
        f"{what}: {', '.join(column.name for column in columns)}"
        for what, columns in measuring.FIGURES.items()
    )
    lines = [
        f"Example: {json.dumps(EXAMPLE, separators=(',', ':'))}",
        "Names are lower case. Each step gives a table; of, left and right name earlier steps. "
        "`when` is a period in words or ISO dates. Ops (* is required, [] a list of texts):",
        *map(_signature, kinds),
        f"Columns of find, resolve and related: {found}. Of measure: its `by`, then {totals}.",
    ]
    return {"type": "object", "description": "\n".join(lines)}


def _signature(step: dict[str, Any]) -> str:
    fields = dict(step["properties"])
    op, required = fields.pop("op")["const"], step["required"]
    written = (name + "*" * (name in required) + _type(field) for name, field in fields.items())
    return f"{op}({', '.join(written)}) {step.get('description', '')}".strip()


def _type(field: dict[str, Any]) -> str:
    if field.get("type") == "array":
        return f"[{'|'.join(field['items'].get('enum', ()))}]"
    return (
        f":{'|'.join(field['enum'])}" if "enum" in field else _MARKS.get(field.get("type", ""), "")
    )
