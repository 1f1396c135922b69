"""Browser history and bookmarks, read in place while the browser runs."""

import contextlib
import functools
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote_plus

from wakeline.core.collecting import (
    Checkpoint,
    Event,
    Gone,
    Moved,
    Problem,
    Run,
    SourceKind,
    Suggestion,
)
from wakeline.core.collecting import Keeping as Keeping
from wakeline.core.errors import InvalidInput, Unavailable
from wakeline.core.home.paths import Home
from wakeline.core.options import Caption
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import PageData
from wakeline.core.records import Kind, Observation
from wakeline.sources.browser import pages, profiles
from wakeline.sources.browser.addresses import Addresses, page_of, told_apart
from wakeline.sources.following import Follower, Reading
from wakeline.sources.foreign import columns_of, existing, is_database, moment_of

# A page gets its title after the visit is written, so the newest visits are read again.
OVERLAP_MICROSECONDS = 120 * 10**6

_QUOTES_ADDRESS = lazy_regex(r"://|[?&#]\w+=|^\S+[.:]\w+/\S*$")


@dataclass(frozen=True)
class BrowserOptions:
    exclude: Annotated[
        list[str], Caption("Sites that are never stored", "Сайты, которые не сохраняются")
    ] = field(default_factory=list)


def locate(location: str) -> str:
    if not _files(location):
        raise InvalidInput("Found no Chromium, Firefox or Safari profile. Give the folder of one.")
    return location and str(existing(location))


def suggest() -> Iterator[Suggestion]:
    for name, folder in profiles.installed():
        yield Suggestion("browser", str(folder.resolve()), f"History and bookmarks of {name}")


def recognises(path: Path) -> bool:
    return is_database(path) and any(columns_of(path, table) for table in pages.VISITS)


def collect(run: Run) -> Iterator[Event]:
    excluded = run.options_as(BrowserOptions).exclude
    addresses = Addresses(excluded, _own_port(run))
    if excluded != run.state.get("excluded", []):
        yield from _newly_excluded(run, addresses)
        yield Checkpoint({**run.state, "excluded": excluded})
    readers = dict.fromkeys(_files(run.location), functools.partial(_read, run, addresses))
    for event in Follower(run.state.get("files", {})).catch_up(readers):
        if isinstance(event, Checkpoint):
            event = Checkpoint({"files": event.state, "excluded": excluded})
        yield event
    safari = Path.home() / profiles.SAFARI
    if not run.location and profiles.is_guarded(safari) != (str(safari) in run.problems()):
        is_listed = str(safari) in run.problems()
        yield Gone(str(safari)) if is_listed else Problem(str(safari), profiles.NO_ACCESS)


def _newly_excluded(run: Run, addresses: Addresses) -> Iterator[Gone]:
    return (Gone(ref) for ref in run.known() if not addresses.kept(ref[ref.find("http") :]))


def _files(location: str) -> list[Path]:
    places = _places(location)
    files = [path for place in places for path in profiles.files_in(place)]
    if not files and any(map(profiles.is_guarded, places)):
        raise Unavailable(profiles.NO_ACCESS)
    return files


def _places(location: str) -> list[Path]:
    return [existing(location)] if location else [path for _, path in profiles.installed()]


def _own_port(run: Run) -> int | None:
    with contextlib.suppress(OSError, ValueError):
        return int(Home(run.home).port.read_text())
    return None


def _read(run: Run, addresses: Addresses, path: Path, position: Any) -> Reading:
    """The position is the newest visit's time, a checksum of the bookmarks, and the last id."""
    newest, checksum, *rest = position or (0, None)
    last_id = rest[0] if rest else None
    owner, marked = str(path), pages.bookmarks(path)
    if (current := zlib.crc32(ascii(marked).encode())) != checksum:
        kept = {it.ref: it for page in marked for it in _bookmark(addresses, page, owner)}
        yield from kept.values()
        stored = (ref for ref, version in run.known().items() if version == owner)
        # Format 9 knew a bookmark by no more than what is kept of its address.
        renamed = {f"bookmark:{it.as_page.url}": ref for ref, it in kept.items()}
        for ref in (ref for ref in stored if ref not in kept):
            yield Moved(ref, renamed[ref]) if ref in renamed else Gone(ref)
    for id, page in pages.visits(path, last_id, newest - OVERLAP_MICROSECONDS):
        newest, last_id = max(newest, page.microseconds or 0), max(last_id or 0, id)
        yield from _visit(addresses, page)
    now = time.time_ns() // 1000  # a wrong clock must not hide what follows
    return min(newest, now), current, last_id


def _bookmark(addresses: Addresses, page: pages.Page, owner: str) -> Iterator[Observation]:
    if url := addresses.kept(page.url, page.title):
        ref = f"bookmark:{told_apart(url, page_of(page.url, any_fragment=True))}"
        yield replace(_observation(page, url, bookmarked=True), ref=ref, version=owner)


def _visit(addresses: Addresses, page: pages.Page) -> Iterator[Observation]:
    """A page counts once a day, at its last visit."""
    if url := addresses.kept(page.url, page.title):
        seen = _observation(page, url, bookmarked=False)
        if seen.at:
            ref, key = (f"visit:{seen.at.date()}:{it}" for it in (url, page_of(page.url).geturl()))
            yield replace(seen, ref=ref, key=key if key != ref else None)


def _observation(page: pages.Page, url: str, bookmarked: bool) -> Observation:
    # A page with no title of its own is titled with its whole address, tokens and all.
    title = "" if _QUOTES_ADDRESS.search(page.title or "") else page.title or ""
    return Observation(
        ref=url,
        kind=Kind.PAGE,
        pool="browsing",
        text=f"{title}\n{unquote_plus(url)}".strip(),
        title=title or url,
        at=moment_of((page.microseconds or 0) / 10**6),
        data=PageData(url=url, bookmarked=bookmarked),
    )


SOURCE = SourceKind(
    label=Caption("Browser", "Браузер"),
    about=Caption("History and bookmarks", "История и закладки"),
    collect=collect,
    open_to_agents=True,
    options=BrowserOptions,
    every=30,
    location=Caption("A browser's or a profile's folder", "Папка браузера или профиля"),
    locate=locate,
    suggest=suggest,
)
