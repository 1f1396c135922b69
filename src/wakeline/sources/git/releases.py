"""A repository's tags, as releases."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pygit2

from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import ReleaseData
from wakeline.core.records import Kind, Observation
from wakeline.sources.git.commits import moment_of, named
from wakeline.sources.git.reader import release_ref
from wakeline.sources.git.repository import GIT_ERRORS, User, opened, text_of

MOST_RELEASES = 2_000

_TAGS = b"refs/tags/"
_VERSION = lazy_regex(r"(?:(?<![^\W_])v?(\d+(?:\.\d+)+)|^v(\d+)$)(.*)", re.IGNORECASE)
_PRERELEASE = lazy_regex(r"(?i)[-._]?(?:a|b|alpha|beta|rc|pre|preview|dev|next|canary)(?![a-z])")
_SIGNATURE = lazy_regex(r"(?ms)^-----BEGIN [A-Z ]+-----.*")


def describe(checkout: str, root: str, stored: dict[str, str]) -> dict[str, Observation | None]:
    """The newest by `ref`, with None for one that is stored as it is."""
    with opened(checkout) as repository:
        found = sorted(_releases(repository, root), key=lambda it: (it.at, it.ref), reverse=True)
    return {
        it.ref: None if stored.get(it.ref) == it.version else it for it in found[:MOST_RELEASES]
    }


def _releases(repository: pygit2.Repository, root: str) -> Iterator[Observation]:
    user = User(repository)
    for name in repository.raw_listall_references():
        if name.startswith(_TAGS):
            with suppress(*GIT_ERRORS):  # a broken tag, or one of something other than a commit
                target = repository[repository.references[name.decode()].resolve().target]
                yield _release(text_of(name.removeprefix(_TAGS)), target, root, user)


def _release(tag: str, target: pygit2.Object, root: str, user: User) -> Observation:
    """A plain tag has no time or author of its own, so it takes its commit's."""
    commit = target.peel(pygit2.Commit)
    signature, message = commit.committer, ""
    if isinstance(target, pygit2.Tag):
        signature = target.tagger or signature
        message = _SIGNATURE.sub("", text_of(target.raw_message or b"")).strip()
    number = _VERSION.search(tag)
    heading = f"{'Release' if number else 'Tag'} {tag} of {Path(root).name}"
    author = named(signature, user)
    return Observation(
        ref=release_ref(tag, root),
        kind=Kind.RELEASE,
        pool="commits",
        title=tag,
        text=f"{heading}\n\n{message}" if message not in ("", tag) else heading,
        at=moment_of(signature),
        author=author,
        root=root,
        data=ReleaseData(
            tag=tag,
            hash=str(commit.id),
            version=number[0].lstrip("vV") if number else "",
            prerelease=bool(number and _PRERELEASE.match(number[3])),
        ),
        version=f"{target.id} {author} {Path(root).name}",
    )
