"""Edits TOML in place, with the same methods as for JSON."""

from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Table

from wakeline.agents.setup.jsonc import Keys


class TomlDocument:
    """Raises ValueError for what is not TOML."""

    EMPTY = ""

    def __init__(self, text: str) -> None:
        try:
            self._document = tomlkit.parse(text)
        except TOMLKitError as error:
            raise ValueError(error) from None
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._original = text

    @property
    def text(self) -> str:
        """tomlkit puts a blank line before a table, and leaves it when the table goes."""
        text = self._document.as_string()
        if text == self._original or not text.strip():
            return text.strip() and text
        return (text.replace("\r\n", "\n").rstrip("\n") + "\n").replace("\n", self._newline)

    @property
    def value(self) -> Any:
        return self._document.unwrap()

    def put(self, keys: Keys, value: Any) -> None:
        self._parent(keys)[keys[-1]] = tomlkit.table(True) if value == {} else value

    def remove(self, keys: Keys) -> None:
        parent = self._parent(keys)
        removed = parent[keys[-1]]
        # What stands under a table's last key, tomlkit counts as that table's.
        comments = _last_comments(removed) if isinstance(removed, Table) else ""
        before = self._document.as_string()
        del parent[keys[-1]]
        if comments:
            after = self._document.as_string()
            at = len(after) - len(before) + before.rindex(comments) + len(comments)
            self._document = tomlkit.parse(after[:at] + comments + after[at:])

    def _parent(self, keys: Keys) -> Any:
        parent: Any = self._document
        for key in keys[:-1]:
            parent = parent[key]
        return parent


def _last_comments(table: Table) -> str:
    tail = ""
    for key, item in table.value.body:
        tail = "" if key else tail + item.as_string()
    return tail if tail.strip() else ""
