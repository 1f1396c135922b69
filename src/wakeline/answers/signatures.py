"""The kinds of step as a line each, for a model that is to write a Plan.

They are made from the steps' own definitions, and cost far fewer tokens than the JSON Schema.
"""

from functools import cache
from typing import Any, get_args

from wakeline.answers.plan import Step

NOTATION = "* is required, [] a list of texts"
_MARKS = {"boolean": ":bool", "integer": ":int"}


@cache
def step_signatures() -> str:
    union = get_args(Step)[0]
    return "\n".join(_signature(step.model_json_schema()) for step in get_args(union))


def _signature(step: dict[str, Any]) -> str:
    fields, definitions = dict(step["properties"]), step.get("$defs", {})
    op = fields.pop("op")["const"]
    written = (
        name + "*" * (name in step["required"]) + _type(field, definitions)
        for name, field in fields.items()
    )
    return f"{op}({', '.join(written)}) {step.get('description', '')}".strip()


def _type(field: dict[str, Any], definitions: dict[str, Any]) -> str:
    if field.get("type") == "array":
        return f"[{_choices(field['items'], definitions)}]"
    choices = _choices(field, definitions)
    return f":{choices}" if choices else _MARKS.get(field.get("type", ""), "")


def _choices(field: dict[str, Any], definitions: dict[str, Any]) -> str:
    defined = definitions.get(field.get("$ref", "").rpartition("/")[2], field)
    return "|".join(defined.get("enum", ()))
