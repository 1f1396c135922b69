"""What a note says about itself: its title, summary and project."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from wakeline.core.patterns import lazy_regex
from wakeline.language import markdown
from wakeline.language.secrets import redact

# Not parsed as YAML, where one stray colon in a title would take a note out of a hidden project.
PROPERTY = lazy_regex(
    r"^(title|description|project):[ \t]*([^\s>|].*)$", re.MULTILINE | re.IGNORECASE
)
HEADING = lazy_regex(r"^#[ \t]+(\S.*)$", re.MULTILINE)
PROSE = lazy_regex(r"^[ \t>*-]*(?!\[//\])([^\s#`<>*-].*)$", re.MULTILINE)
LOOKED_AT = 20_000
SUMMARY_WIDTH = 160


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    summary: str
    project: str | None


def outline(path: str, text: str, projects: Mapping[str, str]) -> Outline:
    """A note belongs to the project that its front matter, or else one of its folders, names.

    `projects` has each by every name that it goes by, casefolded.
    """
    front, body = markdown.split_front_matter(text[:LOOKED_AT])
    stated = {k.lower(): v.strip("\"' \r") for k, v in PROPERTY.findall(front)}
    heading, prose = HEADING.search(body), PROSE.search(body)
    title = stated.get("title") or (heading[1].strip() if heading else PurePosixPath(path).stem)
    summary = stated.get("description") or (prose[1].strip() if prose else title)
    folders = (projects.get(folder.casefold()) for folder in PurePosixPath(path).parent.parts)
    named = stated.get("project", "")
    project = projects.get(named.casefold(), named) or next(filter(None, folders), None)
    # Redacted before it is cut, since half a secret would not be recognised.
    return Outline(title, redact(summary)[:SUMMARY_WIDTH], project)
