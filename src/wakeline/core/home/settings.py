"""The user's settings, kept in a TOML file that they may also edit by hand."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from tomlkit.exceptions import TOMLKitError

from wakeline.core.errors import InvalidInput
from wakeline.core.home.paths import write_private
from wakeline.core.pools import OPEN_TO_AGENTS


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Agents(Section):
    pools: list[str] = Field(list(OPEN_TO_AGENTS), description="Pools that agents may see")
    hidden_projects: list[str] = Field([], description="Projects that agents may not see")


class Retention(Section):
    days: float = Field(90, gt=0, le=36_500, description="How long passive context is kept")
    gigabytes: float = Field(2, gt=0, description="The most room that passive context may take")


class Provider(Section):
    url: str = Field("", description="The Local Provider's address; empty for none")
    model: str = Field("", description="The model to ask for")
    seconds: float = Field(60, gt=0, le=3600, description="How long to wait for it")


class Settings(Section):
    me: list[str] = Field([], description="Your names and addresses in chats, mail and git")
    embedder: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        min_length=1,
        description="The embedding model: a hub name or a folder",
    )
    accelerator: Literal["none", "cuda", "coreml", "directml"] = Field(
        "none", description="A GPU or neural engine for embedding: cuda, coreml or directml"
    )
    gentle: bool = Field(
        default_factory=lambda: os.environ.get("WAKELINE_GENTLE") != "off",
        description="Whether embedding an import slows down on a busy machine, or on battery",
    )
    reader: bool = Field(
        default_factory=lambda: os.environ.get("WAKELINE_READER") != "off",
        description="Whether to fetch and use the three models that read evidence (1.8 GB)",
    )
    agents: Agents = Agents.model_validate({})
    retention: Retention = Retention.model_validate({})
    provider: Provider = Provider.model_validate({})

    def flat(self) -> dict[str, Any]:
        """By dotted keys, such as `retention.days`."""
        flat: dict[str, Any] = {}
        for name, value in self.model_dump().items():
            is_section = isinstance(value, dict)
            flat |= {f"{name}.{k}": v for k, v in value.items()} if is_section else {name: value}
        return flat


_EMPTY = ("string_too_short", {"min_length": 1})
_CAUSES = {  # by Pydantic's name for the fault
    "missing": "cannot be left out",
    "string_too_long": "may have at most {max_length:,} characters",
    "string_pattern_mismatch": "holds a character that it cannot",
    "greater_than": "must be more than {gt:,g}",
    "greater_than_equal": "must be at least {ge:,.12g}",
    "less_than_equal": "must be at most {le:,.12g}",
    "float_parsing": "must be a number",
    "int_parsing": "must be a whole number",
}


def explain(error: ValidationError) -> str:
    """The first fault in one line, without the value, which may be private."""
    place = ".".join(map(str, error.errors(include_input=False)[0]["loc"]))
    return f"{place}: {cause_of(error)}" if place else cause_of(error)


def cause_of(error: ValidationError) -> str:
    fault = error.errors(include_input=False, include_url=False)[0]
    limits, cause = fault.get("ctx", {}), fault["msg"].removeprefix("Value error, ")
    if limits.get("pattern") == r"\S" or (fault["type"], limits) == _EMPTY:
        return "cannot be empty"
    return _CAUSES[fault["type"]].format(**limits) if fault["type"] in _CAUSES else cause


class SettingsFile:
    """A damaged file never falls back to the defaults, which could open a hidden pool."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._stamp = self._read_stamp()
        self._settings = self._check(self._read())
        self._fault: str | None = None

    @property
    def current(self) -> Settings:
        """The settings in force: the file's, or the last good ones while it is damaged."""
        self._refresh()
        return self._settings

    def faults(self) -> list[str]:
        self._refresh()
        return [self._fault] if self._fault else []

    def update(self, changes: Mapping[str, Any]) -> Settings:
        """Set dotted keys such as `agents.pools`, keeping the file's comments. None resets one."""
        with self._lock:
            document = self._read()
            for key, value in changes.items():
                section, _, name = key.rpartition(".")
                table = document.setdefault(section, tomlkit.table()) if section else document
                if value is None:
                    table.pop(name, None)
                else:
                    table[name] = value
            try:
                settings = Settings.model_validate(document.unwrap())
            except ValidationError as error:
                raise InvalidInput(explain(error)) from None
            write_private(self._path, tomlkit.dumps(document))
            self._settings, self._stamp, self._fault = settings, self._read_stamp(), None
            return settings

    def _refresh(self) -> None:
        with self._lock:
            if (stamp := self._read_stamp()) != self._stamp:
                self._stamp, self._fault = stamp, None
                try:
                    # An editor empties or removes the file for an instant while it saves.
                    if (document := self._read()).as_string():
                        self._settings = self._check(document)
                except InvalidInput as error:
                    self._fault = str(error)

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            stat = self._path.stat()
        except FileNotFoundError:
            return None
        return stat.st_mtime_ns, stat.st_size

    def _read(self) -> tomlkit.TOMLDocument:
        try:
            return tomlkit.parse(self._path.read_text("utf-8-sig"))
        except FileNotFoundError:
            return tomlkit.document()
        except (TOMLKitError, UnicodeDecodeError, OSError) as error:
            raise self._damaged(str(error)) from None

    def _check(self, document: tomlkit.TOMLDocument) -> Settings:
        try:
            return Settings.model_validate(document.unwrap())
        except ValidationError as error:
            raise self._damaged(explain(error)) from None

    def _damaged(self, cause: str) -> InvalidInput:
        return InvalidInput(
            f"The settings file {self._path} is damaged ({cause}). Mend or delete it."
        )
