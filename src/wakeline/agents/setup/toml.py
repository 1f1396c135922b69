"""Edits TOML in place, with the same methods as for JSON."""

import re
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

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
        parent = self._parent(keys)
        if value == {}:
            parent[keys[-1]] = tomlkit.table(is_super_table=True)
        elif isinstance(value, dict) and not isinstance(parent, InlineTable):
            # At the end, since tomlkit would part the next table from the comment above it.
            for key in reversed(keys):
                value = {key: value}
            before = self._document.as_string()
            self._document = tomlkit.parse(f"{before}\n" * bool(before) + tomlkit.dumps(value))
        else:
            parent[keys[-1]] = value

    def remove(self, keys: Keys) -> None:
        """A table is cut from the text, since tomlkit would take the comments below it too."""
        name = r"\.".join(f'"?{key}"?' for key in keys)
        lines = r"(?:(?:^[ \t]*(?:#.*)?\r?\n)*+^(?![ \t]*\[).+\n?)*"
        table = re.compile(rf"^[ \t]*\[{name}(?:\..+)?\].*\n?{lines}", re.MULTILINE)
        text, count = table.subn("", self._document.as_string())
        if count:
            self._document = tomlkit.parse(text)
        else:
            del self._parent(keys)[keys[-1]]

    def _parent(self, keys: Keys) -> Any:
        parent: Any = self._document
        for key in keys[:-1]:
            parent = parent[key]
        return parent
