"""Which operations agents get, and their schemas, which cost tokens in every conversation."""

from typing import Any

from wakeline.operations.registry import Operation, operations

TOOLS = (
    *("search", "show", "ask", "context", "tree", "plan run", "workflow run"),
    *("recall", "remember", "todo list", "todo add", "note list", "note read", "note write"),
)
# Bounds are still enforced; the error names them.
LEFT_OUT = {"title", "minLength", "maxLength", "minimum", "maximum", "pattern", "maxItems"}


def tools() -> dict[str, Operation]:
    return {name.replace(" ", "_"): operations()[name] for name in TOOLS}


def input_schema(operation: Operation) -> dict[str, Any]:
    schema = operation.input.model_json_schema()
    schema.pop("description", None)
    compact: dict[str, Any] = _compact(schema, schema.pop("$defs", {}))
    return compact


def _compact(node: Any, definitions: dict[str, Any]) -> Any:
    """With references inlined and "or null" dropped, which some clients cannot take."""
    if isinstance(node, list):
        return [_compact(each, definitions) for each in node]
    if not isinstance(node, dict):
        return node
    node = dict(node)
    if reference := node.pop("$ref", None):
        return _compact(definitions[reference.rpartition("/")[2]] | node, definitions)
    choices = [each for each in node.get("anyOf", ()) if each != {"type": "null"}]
    if len(choices) == 1:
        del node["anyOf"]
        return _compact(choices[0] | node, definitions)
    return {
        key: {name: _compact(field, definitions) for name, field in value.items()}
        if key == "properties"
        else _compact(value, definitions)
        for key, value in node.items()
        if key not in LEFT_OUT and not (key in ("default", "additionalProperties") and not value)
    }
