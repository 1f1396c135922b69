"""Wakeline's place in an agent's files."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wakeline.agents.setup.jsonc import JsonDocument, Keys
from wakeline.agents.setup.toml import TomlDocument

SIGNATURE = "Written by `wakeline agents install`"

Document = JsonDocument | TomlDocument


@dataclass(frozen=True, slots=True)
class OwnFile:
    """A whole file, which bears the signature."""

    part: str
    path: Path
    text: str

    def __str__(self) -> str:
        return f"Wakeline's {self.part}"

    def added_to(self, text: str | None) -> str:
        if text is not None and not self.is_in(text):
            raise ValueError("Wakeline did not write it")
        return self.text

    def removed_from(self, text: str, found: list[str]) -> str | None:
        return None if self.is_in(text) else text

    def is_in(self, text: str) -> bool:
        return SIGNATURE in text

    def surroundings(self, text: str | None) -> list[str]:
        return []


@dataclass(frozen=True, slots=True)
class Setting:
    """A table under `keys`, or, with `is_ours`, one entry of the list there."""

    part: str
    path: Path
    keys: tuple[str, ...]
    value: dict[str, Any]
    is_ours: Callable[[Any], bool] | None = None
    required: tuple[tuple[str, Any], ...] = ()  # what the file must have at its top level

    def __str__(self) -> str:
        return f"{'.'.join(self.keys)}: {json.dumps(self.value, ensure_ascii=False)}"

    def added_to(self, text: str | None) -> str:
        document = self._parse(text)
        for key, value in self.required:
            if key not in document.value:
                document.put([key], value)
        for keys in self._containers():
            kind = list if self.is_ours and keys == self.keys else dict
            if (held := _at(document.value, keys)) is None:
                document.put(keys, kind())
            elif not isinstance(held, kind):
                raise ValueError(f"{'.'.join(keys)} has an unexpected type")
        if (place := self._place(document)) is None:
            end = [len(_at(document.value, self.keys))] if self.is_ours else []
            document.put([*self.keys, *end], self.value)
        else:  # what the user has added to it stays
            for key, value in self.value.items():
                if _at(document.value, [*place, key]) != value:
                    document.put([*place, key], value)
        return document.text

    def removed_from(self, text: str, found: list[str]) -> str | None:
        """What was only made to hold it goes too. `found` is what `surroundings` said before."""
        document = self._parse(text)
        if (place := self._place(document)) is None:
            return text
        document.remove(place)
        for keys in reversed(self._containers()):
            if _at(document.value, keys) in ({}, []) and self._name(keys) not in found:
                document.remove(keys)
        if document.value == dict(self.required):
            for key, _ in self.required:
                if self._name([key]) not in found:
                    document.remove([key])
        return (
            None
            if document.text == document.EMPTY and self._name([]) not in found
            else document.text
        )

    def is_in(self, text: str) -> bool:
        return self._place(self._parse(text)) is not None

    def surroundings(self, text: str | None) -> list[str]:
        """The file and the keys around this setting, as far as they exist."""
        around = [(), *self._containers(), *([key] for key, _ in self.required)]
        held = None if text is None else self._parse(text).value
        return [self._name(keys) for keys in around if _at(held, keys) is not None]

    def _name(self, keys: Keys) -> str:
        return ".".join(map(str, [self.path.name, *keys]))

    def _containers(self) -> list[tuple[str, ...]]:
        return [self.keys[:depth] for depth in range(1, len(self.keys) + bool(self.is_ours))]

    def _place(self, document: Document) -> Keys | None:
        held = _at(document.value, self.keys)
        if self.is_ours and isinstance(held, list):
            ours = [n for n, entry in enumerate(held) if self.is_ours(entry)]
            return (*self.keys, ours[0]) if ours else None
        if not self.is_ours and held is not None and not isinstance(held, dict):
            raise ValueError(f"{'.'.join(self.keys)} has an unexpected type")
        return None if self.is_ours or held is None else self.keys

    def _parse(self, text: str | None) -> Document:
        document = (TomlDocument if self.path.suffix == ".toml" else JsonDocument)(text or "")
        if not isinstance(document.value, dict):
            raise ValueError("it holds no object")
        return document


def _at(value: Any, keys: Keys) -> Any:
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
