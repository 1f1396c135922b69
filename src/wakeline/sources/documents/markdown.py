"""What a Markdown note says about itself: front matter, tags and links, as Obsidian reads them."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from wakeline.core.patterns import lazy_regex
from wakeline.language import markdown

_CODE = lazy_regex(rf"{markdown.FENCED}|`[^`\n]+`")
_TAG = lazy_regex(r"#(?<!\S#)(\w[\w/-]*)")
_WIKI_LINK = lazy_regex(r"\[\[([^\[\]|#^\n\\]+)[^\[\]\n]{0,500}\]\]")
_NOTE_LINK = lazy_regex(r"\]\(<?([^():#<>\n]+\.md)(?:#[^()\n]*)?>?\)")


@dataclass(frozen=True, slots=True)
class Properties:
    title: str
    data: dict[str, Any]  # whichever it has of tags, links, aliases and properties


def describe(text: str) -> Properties:
    front, body = markdown.split_front_matter(text)
    fields = _fields(front, is_toml=text.lstrip().startswith("+")) if front else {}
    body = _CODE.sub("", body)
    declared = " ".join(_listed(fields.pop("tags", "")) + _listed(fields.pop("tag", "")))
    tags = [*re.findall(r"[^\s,#]+", declared), *(t for t in _TAG.findall(body) if not t.isdigit())]
    links = _WIKI_LINK.findall(f"{front}\n{body}")
    data = {
        "tags": _distinct(tags),
        "links": _distinct([*links, *map(unquote, _NOTE_LINK.findall(body))]),
        "aliases": _distinct(_listed(fields.pop("aliases", ""))),
        "properties": fields,
    }
    title = " ".join(_listed(fields.get("title", "")))
    return Properties(title, {key: value for key, value in data.items() if value})


def _fields(source: str, is_toml: bool) -> dict[str, str | list[str]]:
    """Texts and flat lists of them, as written: `no` and `1.10` are not converted."""
    import yaml

    try:
        loaded = _toml(source) if is_toml else yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        return {}
    fields: dict[str, str | list[str]] = {}
    room = markdown.MOST_FRONT_MATTER  # aliases could repeat a value without end
    for key, value in loaded.items() if isinstance(loaded, dict) else ():
        texts = [each for each in _listed(value) if each and isinstance(each, str)]
        room -= sum(map(len, texts))
        if texts and room >= 0:
            fields[key.lower()] = texts if isinstance(value, list) else value
    return fields


def _toml(source: str) -> dict[str, Any]:
    fields = tomllib.loads(source).items()
    return {key: it if isinstance(it, list | dict) else str(it) for key, it in fields}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, values))))
