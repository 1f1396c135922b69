"""Releases: the dated versions of a changelog, tags, and what a sentence says was released."""

import re
from collections.abc import Iterator
from itertools import islice

from wakeline.answers.computing.mentions import mentions, telling_terms
from wakeline.answers.context import Context
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Kind
from wakeline.core.scope import Scope
from wakeline.language.parts import version_in
from wakeline.language.terms import terms
from wakeline.store import happenings, items
from wakeline.store.happenings import Happening, is_within, of_item

SENTENCES_READ = 2_000
VERSION = lazy_regex(r"(?<![\w.])v?(\d+(?:\.(?:\d+|x|\*)){0,3})(?![\w.]?\w)", re.IGNORECASE)
RELEASED = lazy_regex(
    r"""\b(releas(e[sd]?|ing)|publish(e[sd])?|ship(ped)?|tag(ged)?|cut|(c[oa]me|go|went)\ out
    |выпу[сщ]\w+|выш(ел|л[аои])|выход\w*|релиз\w*|зарелиз\w+|опубликова\w+)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_FIRST_RELEASE = lazy_regex(r"(initial|first) (release|version)|перв\w+ (релиз|верси)", re.I)
_UNNAMED = lazy_regex(
    r"""(?:^(?:version\ )?(?=\S+\ (?:(?:is|has|been|now)\ )*released)|released\ (?:version\ )?)
    v?(\d+(?:\.\d+)+)""",
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_VERSION = lazy_regex(r"(?:^|[-_/@])(?:release[-_/]?)?v?$", re.IGNORECASE)


def releases(text: str, scope: Scope, context: Context) -> list[Happening]:
    """Of what `text` names, and of its version or series, such as "kiln 2.x". The oldest first."""
    series = VERSION.search(text)
    name = " ".join(names_in(text))
    project = context.project_meant(name) if name else None
    part, own = "" if project else name, scope.within(project=project)
    found = [*_in_changelogs(part, own, context), *_tagged(part, own, context)]
    if not found:
        name = name or scope.project or ""
        found = [it for it in _announced(name, scope, context) if is_within(it.at, scope)]
    first = {(each.project, numbers_of(each.version)): each for each in reversed(found)}
    kept = (each for each in first.values() if not series or _is_of(series[1], each.version))
    return sorted(kept, key=lambda each: (each.at, numbers_of(each.version)))


def names_in(text: str) -> list[str]:
    """What is left beside a version and the words for releasing it."""
    rest = RELEASED.sub("", VERSION.sub("", text))
    return [word for word in rest.split() if terms(word)]


def release_called(text: str, scope: Scope, context: Context) -> Happening | None:
    """ "2.1" is 2.1.0, and never 2.1.4. Nothing, if several projects have that version."""
    version = VERSION.search(text)
    wanted = version and numbers_of(version[1])
    found = [it for it in releases(text, scope, context) if numbers_of(it.version) == wanted]
    return found[0] if len(found) == 1 else None


def _in_changelogs(name: str, scope: Scope, context: Context) -> Iterator[Happening]:
    wanted = set(terms(name))
    with context.store.read() as db:
        for entry, headings in happenings.dated_headings(db, scope):
            version = version_in(headings)
            if version and wanted.issubset(terms(f"{entry.title} {' '.join(headings)}")):
                heading = next(each for each in headings if version in each)
                yield entry._replace(version=version, quote=heading)


def _tagged(name: str, scope: Scope, context: Context) -> Iterator[Happening]:
    """A repository may also tag its parts, as in "glaze-1.2", which are not its own releases."""
    with context.store.read() as db:
        tags = items.select(db, scope, [Kind.RELEASE], limit=-1, with_text=False)
    for item in tags:
        release = item.as_release
        part = _BEFORE_VERSION.sub("", release.tag.partition(release.version or " ")[0])
        is_meant = part.lower() in ([name.lower()] if name else ["", (item.project or "").lower()])
        if release.version and not release.prerelease and is_meant:
            yield of_item(item)._replace(version=release.version)


def _announced(name: str, scope: Scope, context: Context) -> Iterator[Happening]:
    """Over all time, since a version is released on the first day that anyone says so."""
    own = re.compile(rf"{re.escape(name)} (?:version )?v?(\d+(?:\.\d+)+)", re.IGNORECASE)
    found = mentions(telling_terms(name or "released"), scope.timeless, context)
    for each in islice(found, SENTENCES_READ):
        quote = each.happening.quote
        if name:
            version = own.search(quote)
            is_told = (version and RELEASED.search(quote)) or _FIRST_RELEASE.search(quote)
        else:  # whoever has one thing to release does not name it
            is_told = version = _UNNAMED.search(quote) if each.is_own else None
        if is_told and each.is_dated and each.is_done:
            yield each.happening._replace(version=version[1] if version else "", project=name)


def in_full(version: str) -> str:
    """ "2.1" as 2.1.0, which names no series."""
    return ".".join(map(str, numbers_of(version)))


def numbers_of(version: str) -> tuple[int, ...]:
    numbers = [int(each) for each in re.findall(r"\d+", version)]
    return (*numbers, *[0] * (3 - len(numbers)))


def _is_of(series: str, version: str) -> bool:
    wanted = tuple(map(int, re.findall(r"\d+", series)))
    return numbers_of(version)[: len(wanted)] == wanted
