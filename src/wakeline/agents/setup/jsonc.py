"""Edits JSON in place, so that the user's comments, commas and layout stay as they are."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wakeline.core.patterns import lazy_regex

Keys = Sequence[str | int]

_GAP = lazy_regex(r"(?:\s+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_REST_OF_LINE = lazy_regex(r"(?:[ \t]*(?://[^\r\n]*|/\*.*?\*/))*+", re.DOTALL)
_INDENT = lazy_regex(r"^[ \t]+(?=\")", re.MULTILINE)
_CLOSERS = {"{": "}", "[": "]"}
_DECODER = json.JSONDecoder()


@dataclass(slots=True)
class _Node:
    key: str | int
    start: int  # of its key, if it has one
    value_start: int
    end: int = 0
    comma: int | None = None  # where the one that follows it is
    value: Any = None
    children: list["_Node"] = field(default_factory=list)


class JsonDocument:
    """Raises ValueError for what is not JSON with comments and trailing commas."""

    EMPTY = "{}\n"

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._step = match[0] if (match := _INDENT.search(text)) else "  "
        self._load(text + self.EMPTY if _skip(text, 0) == len(text) else text)

    @property
    def value(self) -> Any:
        return self._root.value

    def put(self, keys: Keys, value: Any) -> None:
        """Replace a value, or add it at the end of its parent, which must exist."""
        parent = self._find(keys[:-1])
        if old := _child(parent, keys[-1]):
            self._splice((old.value_start, old.end, self._written(value, len(keys))))
            return
        label = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
        member = self._line_break(len(keys)) + label + self._written(value, len(keys))
        if not parent.children:
            inside = self.text[parent.value_start + 1 : parent.end - 1]
            at = parent.value_start + 1 + len(inside.rstrip())
            self._splice(
                (at, at, member + ("" if "\n" in inside else self._line_break(len(keys) - 1)))
            )
        elif (last := parent.children[-1]).comma is None:
            at = self._past_comments(last.end)
            self._splice((at, at, member), (last.end, last.end, ","))
        else:
            at = self._past_comments(last.comma + 1)
            self._splice((at, at, f"{member},"))

    def remove(self, keys: Keys) -> None:
        """The exact reverse of adding."""
        parent, node = self._find(keys[:-1]), self._find(keys)
        start, end = len(self.text[: node.start].rstrip()), node.end
        earlier = max(
            (it.end for it in parent.children if it.end <= start), default=parent.value_start
        )
        if "//" in self.text[earlier:start].rpartition("\n")[2] and not self._ends_line(node):
            start = node.start  # the line break is all that ends the comment before it
        cuts = [(start, end, "")]
        if node.comma is not None:
            cuts.insert(0, (node.comma, node.comma + 1, ""))
        elif len(parent.children) > 1 and (comma := parent.children[-2].comma):
            cuts.append((comma, comma + 1, ""))
        self._splice(*cuts)
        parent = self._find(keys[:-1])
        if not self.text[parent.value_start + 1 : parent.end - 1].strip():
            self._splice((parent.value_start + 1, parent.end - 1, ""))

    def _ends_line(self, node: _Node) -> bool:
        return self.text[node.end :].lstrip(", \t")[:1] in "\r\n"

    def _past_comments(self, at: int) -> int:
        match = _REST_OF_LINE.match(self.text, at)
        return match.end() if match else at

    def _written(self, value: Any, depth: int) -> str:
        text = json.dumps(value, indent=self._step, ensure_ascii=False)
        return text.replace("\n", self._line_break(depth))

    def _line_break(self, depth: int) -> str:
        return self._newline + self._step * depth

    def _find(self, keys: Keys) -> _Node:
        node = self._root
        for key in keys:
            child = _child(node, key)
            assert child
            node = child
        return node

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        """The edits go from the end of the text to its start."""
        text = self.text
        for start, end, new in edits:
            text = text[:start] + new + text[end:]
        self._load(text)

    def _load(self, text: str) -> None:
        start = _skip(text, 0)
        self.text, self._root = text, _parse(text, _Node(0, start, start))
        if (rest := _skip(text, self._root.end)) < len(text):
            raise json.JSONDecodeError("Extra data", text, rest)


def _child(node: _Node, key: str | int) -> _Node | None:
    return next((child for child in reversed(node.children) if child.key == key), None)


def _skip(text: str, at: int) -> int:
    match = _GAP.match(text, at)
    return match.end() if match else at


def _parse(text: str, node: _Node) -> _Node:
    closer = _CLOSERS.get(text[node.value_start : node.value_start + 1])
    if closer is None:
        node.value, node.end = _DECODER.raw_decode(text, node.value_start)
        return node
    node.children = list(_members(text, node, closer))
    values = {child.key: child.value for child in node.children}
    node.value = values if closer == "}" else list(values.values())
    return node


def _members(text: str, parent: _Node, closer: str) -> Iterator[_Node]:
    at, count = _skip(text, parent.value_start + 1), 0
    while not text.startswith(closer, at):
        key, value_start = _key(text, at) if closer == "}" else (count, at)
        child = _parse(text, _Node(key, at, value_start))
        at, count = _skip(text, child.end), count + 1
        if text.startswith(",", at):
            child.comma, at = at, _skip(text, at + 1)
        elif not text.startswith(closer, at):
            raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, at)
        yield child
    parent.end = at + 1


def _key(text: str, at: int) -> tuple[str | int, int]:
    key, end = _DECODER.raw_decode(text, at)
    if not (isinstance(key, str) and text.startswith(":", colon := _skip(text, end))):
        raise json.JSONDecodeError("Expecting a key", text, at)
    return key, _skip(text, colon + 1)
