"""A result as a model reads it: the content, ids to fetch more, and a bounded size.

It keeps the names that HTTP gives. Offsets and tables of quotations are served only there.
"""

import json
from typing import Any

from wakeline.core.patterns import lazy_regex

MOST_CHARACTERS = 30_000
CUT = " […]"

_CITATION = ("id", "ref", "title", "at", "pool")
_DOUBTS = ("overruled", "disputed")
_FOLDERS = lazy_regex(r"(?<=^[0-9a-f]{40}@).*[/\\]")  # those above a commit's repository


def trimmed(tool: str, result: dict[str, Any]) -> dict[str, Any]:
    match tool:
        case "search":
            hits = {"hits": [_hit(each) for each in result["hits"]]}
            result = hits | _only(result, "sufficient", "corrections")
        case "ask":  # a table of quotations says again what the answer says
            tables = {name: rows for name, rows in result["data"].items() if rows}
            data = {name: _rows(rows) for name, rows in tables.items() if "text" not in rows[0]}
            result = _all(result, "answer", "sufficient") | {"data": data} | _receipt(result)
        case "plan_run" | "workflow_run":
            result = _only(result, "answer", "sufficient") | _all(result, "data") | _receipt(result)
        case "context":
            result = _all(result, "text") | _receipt(result)
        case "show":
            about = ("until", "project", "author", "data", "linked", *_DOUBTS)
            result = _all(result, *_CITATION, "text") | _only(result, *about)
    return bounded(result)


def for_a_model(result: dict[str, Any]) -> dict[str, Any]:
    """A citation is cut to what the text does not say already. `show` gives the rest."""
    if "hits" in result:
        return result | {"hits": [_without_doubles(each) for each in result["hits"]]}
    if evidence := result.get("receipt", {}).get("evidence"):
        ids = [_all(each, "id") for each in evidence]
        return result | {"receipt": result["receipt"] | {"evidence": ids}}
    return result


def as_text(result: dict[str, Any]) -> str:
    return json.dumps(for_a_model(result), ensure_ascii=False, separators=(",", ":"))


def _without_doubles(hit: dict[str, Any]) -> dict[str, Any]:
    shown = {name: it for name, it in hit.items() if name != "pool"}
    if hit["title"] in hit["text"] or hit["ref"].endswith(hit["title"]):
        del shown["title"]
    if "more" in hit:
        shown["more"] = [each["text"] if len(each) == 1 else each for each in hit["more"]]
    return shown | {"at": hit["at"].partition("T")[0], "ref": _FOLDERS.sub("", hit["ref"])}


def _hit(hit: dict[str, Any]) -> dict[str, Any]:
    shown = _all(hit, *_CITATION, "text") | _only(hit, "author", "locator", *_DOUBTS)
    shown["score"] = round(hit["score"], 1)
    more = [_only(each, "text", *_DOUBTS) for each in hit["more"]]
    return shown | ({"more": more} if more else {})


def _rows(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{name: cell for name, cell in row.items() if name != "evidence"} for row in rows]


def _receipt(result: dict[str, Any]) -> dict[str, Any]:
    kept = _all(result["receipt"], "route", "workflow", "provider")
    kept["evidence"] = [_all(each, *_CITATION) for each in result["receipt"]["evidence"]]
    return {"receipt": kept | _only(result["receipt"], "notices")}


def _all(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in fields}


def _only(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    """Those that say something."""
    return {name: fields[name] for name in names if fields.get(name) not in (None, "", [], {})}


def bounded(result: dict[str, Any]) -> dict[str, Any]:
    """The result, or else the same shape with long texts and lists cut, marked `truncated`."""
    shown, width = result, MOST_CHARACTERS
    while len(json.dumps(shown, ensure_ascii=False)) > MOST_CHARACTERS:
        width = width * 4 // 5
        shown = _cut(result, width, rows=width // 12) | {"truncated": True}
    return shown


def _cut(value: Any, width: int, rows: int) -> Any:
    if isinstance(value, str) and len(value) > max(width, 100):  # ids and paths stay whole
        return value[: max(width, 100)] + CUT
    if isinstance(value, list):
        return [_cut(each, width, rows) for each in value[:rows]]
    if isinstance(value, dict):
        pairs = list(value.items())[: max(rows, 30)] if width else []
        return {key: _cut(each, width, rows) for key, each in pairs}
    return value
