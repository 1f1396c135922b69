"""References to issues and pull requests: `#12`, `GH-12`, `ann/kiln#12` or an address."""

import re

from wakeline.core.patterns import lazy_regex

_REFERENCE = lazy_regex(
    r"""(?: https?:// (?P<home>[\w.:-]+/[\w.-]+/[\w.-]+) / (?:issues|pull) /
          | (?<![\w/&.-]) (?: (?P<repository>[\w-]+/[\w.-]+)? \# | GH- ) )
        (?P<number>[1-9]\d{0,6}) \b""",
    re.IGNORECASE | re.VERBOSE,
)
_THREAD = lazy_regex(r"issue:[^#]*#(\d+) .*")


def issue_thread(repository: str, number: object) -> str:
    """The `thread` of an issue's messages, by its repository's address. Commits link to it."""
    owner, _, name = repository.split("://")[-1].lower().rpartition("/")
    return f"issue:{name}#{number} {owner}"  # the owner comes last, since a fork has another


def number_of(thread: str) -> str | None:
    return found[1] if (found := _THREAD.fullmatch(thread)) else None


def issues_named(text: str, origin: str) -> list[str]:
    """Their threads. `origin` is the address, with no scheme, that a bare number belongs to."""
    threads = []
    for found in _REFERENCE.finditer(text):
        beside = found["repository"] and f"{origin.partition('/')[0]}/{found['repository']}"
        if home := found["home"] or beside or origin:
            threads.append(issue_thread(home, found["number"]))
    return list(dict.fromkeys(threads))
