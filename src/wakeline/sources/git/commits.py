"""A repository's history: which commits there are, and what each one changed."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any

import pygit2
from pygit2.enums import SortMode

from wakeline.core.clock import from_epoch
from wakeline.core.records import ME, Kind, Observation
from wakeline.language.languages import language_of
from wakeline.sources.exclusions import is_written_by_hand
from wakeline.sources.git.changes import Change, changes_in, content_of, has_own_changes
from wakeline.sources.git.reader import History, commit_ref, file_ref, files_line
from wakeline.sources.git.repository import (
    GIT_ERRORS,
    User,
    head_of,
    opened,
)

EDITION = 1  # raising it has every commit described again
MOST_COMMITS = 5_000
MOST_FILES_COUNTED = 1_000
MOST_FILES_LISTED = 100
LAST_PLAUSIBLE_TIME = 2**33


def history(checkouts: list[str], stored: list[str]) -> History:
    """The newest commits of all local branches and of these working trees of one repository."""
    with opened(checkouts[0]) as repository:
        walker = repository.walk(None, SortMode.NONE)  # any other order walks everything first
        for tip in sorted(_tips(repository, checkouts), key=lambda tip: -tip.commit_time):
            walker.push(tip.id)
        listed = {str(commit.id): commit for commit in islice(walker, MOST_COMMITS)}
        dropped = [commit for commit in stored if commit not in listed]
        if len(listed) == MOST_COMMITS:
            horizon = next(reversed(listed.values())).commit_time
            dropped = [commit for commit in dropped if not _predates(repository, commit, horizon)]
        times = sorted(((c.author.time, name) for name, c in listed.items()), reverse=True)
        identity = f"{zlib.crc32(str(User(repository)).encode(), EDITION):x}"
        successors = dict.fromkeys(dropped) | _successors(repository, dropped, listed.values())
        return History({name: time for time, name in times}, successors, identity)


def _successors(
    repository: pygit2.Repository, dropped: list[str], listed: Iterable[pygit2.Commit]
) -> dict[str, str]:
    """An amend and a rebase keep a commit's author and the second at which it was written.

    Where several share those, the message must tell them apart.
    """
    old = [repository[name].peel(pygit2.Commit) for name in dropped if name in repository]
    before, after = _by_writing(old), _by_writing(listed if old else ())
    found = {}
    for writing, commits in before.items():
        for commit in commits:
            new = [c for c in after[writing] if not repository.descendant_of(commit.id, c.id)]
            if len(commits) > 1 or len(new) > 1:
                new = [c for c in new if c.raw_message == commit.raw_message]
            if len(new) == 1:
                found[str(commit.id)] = str(new[0].id)
    return found


def _by_writing(commits: Iterable[pygit2.Commit]) -> dict[tuple[bytes, int], list[pygit2.Commit]]:
    grouped = defaultdict(list)
    for commit in commits:
        grouped[commit.author.raw_email, commit.author.time].append(commit)
    return grouped


def _tips(repository: pygit2.Repository, checkouts: list[str]) -> list[pygit2.Commit]:
    tips = []
    for branch in repository.branches.local:
        with suppress(*GIT_ERRORS):  # one broken branch does not hide the others
            tips.append(repository.branches.local[branch].peel(pygit2.Commit))
    for checkout in checkouts:
        with opened(checkout) as worktree:
            tips += filter(None, [head_of(worktree)])
    return tips


def _predates(repository: pygit2.Repository, name: str, horizon: int) -> bool:
    commit = repository.get(name)
    return isinstance(commit, pygit2.Commit) and commit.commit_time <= horizon


def describe(checkout: str, root: str, names: list[str], version: str) -> list[Observation]:
    with opened(checkout) as repository:
        user = User(repository)
        commits = (repository[name].peel(pygit2.Commit) for name in names)
        return [_observation(repository, commit, root, user, version) for commit in commits]


def _observation(
    repository: pygit2.Repository, commit: pygit2.Commit, root: str, user: User, version: str
) -> Observation:
    message = commit.message.strip().encode(errors="replace").decode()
    data: dict[str, Any] = {"hash": str(commit.id), "files": [], "languages": {}}
    if len(commit.parent_ids) > 1:
        data["merge"] = True
    elif user.signs_as(commit.committer) and not user.wrote(commit):
        data["applied"] = moment_of(commit.committer).timestamp()
    if has_own_changes(repository, commit):
        with suppress(*GIT_ERRORS):  # a partial clone lacks old trees
            data |= _changes(repository, commit, root)
    return Observation(
        ref=commit_ref(str(commit.id), root),
        kind=Kind.COMMIT,
        pool="commits",
        title=message.partition("\n")[0] or str(commit.id)[:8],
        text=message + files_line([file["path"] for file in data["files"]]) or str(commit.id),
        at=moment_of(commit.author),
        author=named(commit.author, user),
        root=root,
        data=data,
        version=version,
    )


def named(signature: pygit2.Signature, user: User) -> str:
    name, email = user.person_of(signature)
    stranger = name if name.casefold() not in ("", ME) else f"{name} <{email}>".strip()
    return ME if user.signs_as(signature) else stranger


def moment_of(signature: pygit2.Signature) -> datetime:
    return from_epoch(min(max(signature.time, 0), LAST_PLAUSIBLE_TIME))


def _changes(repository: pygit2.Repository, commit: pygit2.Commit, root: str) -> dict[str, Any]:
    changes = changes_in(repository, commit)
    counts = {change.path: _lines(repository, change) for change in changes[:MOST_FILES_COUNTED]}
    languages: Counter[str] = Counter()
    for path, lines in counts.items():
        if any(lines) and (language := language_of(path)):
            languages[language] += sum(lines)
    largest = sorted(counts.items(), key=lambda count: -sum(count[1]))[:MOST_FILES_LISTED]
    files = [
        {
            "path": path,
            "added": added,
            "removed": removed,
            "ref": file_ref(path, str(commit.id), root),
        }
        for path, (added, removed) in largest
    ]
    return {"files": files, "changed": len(changes), "languages": dict(languages)}


def _lines(repository: pygit2.Repository, change: Change) -> tuple[int, int]:
    """How many were added and removed."""
    if change.old != change.new and is_written_by_hand(change.path):
        with suppress(*GIT_ERRORS):  # a partial clone lacks old contents
            old, new = content_of(repository, change.old), content_of(repository, change.new)
            return pygit2.Patch.create_from(old, new, context_lines=0).line_stats[1:]
    return 0, 0
