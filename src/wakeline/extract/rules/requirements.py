"""What a project's manifest and its pages each say that it needs and is licensed under.

They are kept side by side and drift apart, which is where most real conflicts in a repository lie.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wakeline.core.assertions import Claim, ContextType, Predicate
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import StatementData
from wakeline.core.records import Item, Kind
from wakeline.extract import lexicon, wordings
from wakeline.extract.rules import values
from wakeline.language import markdown
from wakeline.language.markup import readable, untagged
from wakeline.language.phrasing import one_line

_UNTIL_EDITED = 1e18  # two files of one tree speak of the same time, whenever each was saved
_CHARACTERS_READ, _LONGEST_LINE = 40_000, 160
_RUNTIMES = {"node": "Node.js", "nodejs": "Node.js", "go": "Go", "golang": "Go", "msrv": "Rust"}
_INSTALLED = frozenset({"Node.js", "Go", "Rust", "Python", "npm", "pnpm", "Yarn", "Bun"})
_COUNTED_IN_MINORS = frozenset({"Go", "Rust", "Python", "Bun"})

_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
_PAGE = lazy_regex(r"(?i)(?:docs?/)?[^/]+\.(?:md|rst)")
# These speak of another time, or of other projects.
_OF_ANOTHER = lazy_regex(
    r"(?i)change|history|release|news|diary|migrat|upgrad|plan|roadmap|todo|task|report|analysis"
    r"|summary|review|audit|compar|research|third|notice|\d"
)
_LICENCE_FILE = lazy_regex(r"(?i)licen[sc]e(?:\.md|\.txt)?")
_DECLARED = lazy_regex(
    r"""^[ \t]*"?(?:requires-)?(?P<name>[a-z]+)(?:-version)?"?[ ]*[:= ][ ]*
        "?(?:[\^~]|[>~]=[ ]*)?(?P<version>\d+(?:\.\d+)*)(?![^\n]*\|\|).*""",
    re.MULTILINE | re.VERBOSE,
)
_LICENCE_FIELD = lazy_regex(r'(?m)^[ \t]{0,4}"?license"? *[:=] *(?:\{ *text *= *)?"([^"]+)".*')
_VERSIONED = lazy_regex(
    r"""(?<![\w@/.-])(?P<name>[a-z]+(?:\.js)?)(?:[ ](?:version|toolchain))?[ :(]{1,4}
        (?P<floor>(?:>=|≥)[ ]?)?(?:v|version[ ])?(?P<version>\d{1,2}(?:\.\d+)*)(?:\.x)?
        (?P<later>\+|[ ](?:or|and|или|и)[ ](?:later|higher|newer|above|выше|новее))?
        (?![\w%/-]|\.\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_LISTED = lazy_regex(markdown.BULLET)
_EMPHASIS = lazy_regex(r"\*\*|__|`")
_UNDER_ITS_HEADING = lazy_regex(r"(?im)^#+ \W*(?:licen[sc]e|лицензия)\W*\n\s*(.+)")


class _Said(NamedTuple):
    subject: str
    value: str
    line: str


def read(item: Item) -> Iterator[Claim]:
    """A file that gives one subject several values lists cases of it."""
    by_subject = defaultdict[str, list[_Said]](list)
    for said in _said_in(item) if item.project and item.kind is Kind.FILE else ():
        by_subject[said.subject].append(said)
    for subject, (first, *others) in by_subject.items():
        measure = values.LICENCE if subject == values.LICENCE else values.VERSION
        value, *more = (values.read_as(measure, it.value, item.at) for it in (first, *others))
        if not any(values.differ(value.data, each.data) for each in more):
            yield Claim(
                predicate=Predicate.STATEMENT,
                type=ContextType.SEMANTIC,
                text=one_line(first.line),
                subject=subject,
                value=first.value,
                terms=lexicon.meaning(subject) | {values.MARK + value.key},
                project=item.project,
                confidence=0.75,
                data=value.data | StatementData(holds_until=_UNTIL_EDITED),
            )


def _said_in(item: Item) -> Iterator[_Said]:
    path, text = item.as_file.path, item.text[:_CHARACTERS_READ]
    if item.as_file.borrowed:
        return
    if path in _MANIFESTS:
        for found in _DECLARED.finditer(text):
            if tool := _tool(found["name"]):
                yield _version(tool, found["version"], f"{path}: {found[0].strip(' ,')}")
        if field := _LICENCE_FIELD.search(text):
            yield from _licence(field[1], f"{path}: {field[0].strip(' ,')}")
    elif _LICENCE_FILE.fullmatch(path):
        title = text.strip().partition("\n")[0]
        yield from _licence(title, f"{path}: {title}")
    elif _PAGE.fullmatch(path) and not _OF_ANOTHER.search(path):
        listed = markdown.without_code(text).replace("\n|", "\n- ").replace("|", ":")  # its tables
        yield from _in_prose(_EMPHASIS.sub("", untagged(readable(listed))))


def _in_prose(text: str) -> Iterator[_Said]:
    for line in _UNDER_ITS_HEADING.findall(text):
        yield from _licence(line, f"License: {line}")
    for line in text.splitlines():
        if len(line) > _LONGEST_LINE or wordings.pattern("of_another_version").search(line):
            continue
        said = line.strip("-*+: \t")
        if wordings.pattern("own_licence").search(said):
            yield from _licence(line, said)
        for found in _VERSIONED.finditer(line):
            if not (tool := _tool(found["name"])):
                continue
            is_least = found["floor"] or found["later"] or wordings.pattern("needed").search(line)
            # A runtime has a least version that works. A library has the one that is in use.
            if is_least if tool in _INSTALLED else _LISTED.match(line) and not is_least:
                yield _version(tool, found["version"], said)


def _tool(name: str) -> str | None:
    known = lexicon.tool_named(name) or lexicon.tool_named(f"{name}.js")
    return _RUNTIMES.get(name.lower().removesuffix(".js"), known.name if known else None)


def _version(tool: str, number: str, line: str) -> _Said:
    """Only as many of its parts as tell one generation from the next."""
    parts = 2 if tool in _COUNTED_IN_MINORS or number.startswith("0") else 1
    return _Said(f"{tool} version", ".".join(number.split(".")[:parts]), line)


def _licence(words: str, line: str) -> Iterator[_Said]:
    if named := values.licences_in(words):
        yield _Said(values.LICENCE, " or ".join(named), line)
