"""A repository as a project: what it is about, its languages and where it is published."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pygit2

from wakeline.core.clock import from_epoch
from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.pools import is_marked_private
from wakeline.core.records import Kind, Observation
from wakeline.language.decoding import decode
from wakeline.language.languages import DATA, PROSE, language_of
from wakeline.language.secrets import redact
from wakeline.sources.exclusions import is_foreign_folder, is_written_by_hand
from wakeline.sources.git.authorship import is_borrowed
from wakeline.sources.git.reader import project_ref
from wakeline.sources.git.repository import GIT_ERRORS, head_of, opened
from wakeline.sources.projects import web_address

MOST_FILES_COUNTED = 1_000
MOST_SUMMARY_CHARACTERS = 400
_MARKDOWN_LINK = lazy_regex(r"\[([^\[\]]*)\]\([^()]*\)")


def describe(
    checkout: str, root: str, known_version: str | None, withheld: list[str]
) -> Observation | None:
    """None when nothing has changed since `known_version`. No `withheld` file is quoted."""
    with opened(checkout) as repository:
        head = head_of(repository)
        remotes = {remote.name: remote.url or "" for remote in repository.remotes}
        remote = web_address(remotes.get("origin") or next(iter(remotes.values()), ""))
        version = f"{head and head.id} {remote} {len(withheld)}"
        if version == known_version:
            return None
        languages = _languages(head.tree) if head else {}
        about = _about(head.tree, withheld) if head else ""
        at = head.commit_time if head else Path(repository.path, "HEAD").stat().st_mtime
        borrowed = {"borrowed": True} if is_borrowed(repository) else {}
    name = Path(root).name
    lines = [
        f"{name}: {about}" if about else name,
        f"Languages: {', '.join(languages)}" if languages else "",
        f"Remote: {remote}" if remote else "",
    ]
    return Observation(
        ref=project_ref(root),
        kind=Kind.PROJECT,
        pool="code",
        title=name,
        text="\n".join(filter(None, lines)),
        at=from_epoch(at),
        root=root,
        data={"path": root, "remote": remote, "languages": languages, "summary": about} | borrowed,
        version=version,
    )


def _about(tree: pygit2.Tree, withheld: list[str]) -> str:
    """The README's first paragraph of plain prose."""
    readmes = [entry for entry in tree if (entry.name or "").lower().startswith("readme")]
    for readme in sorted(readmes, key=lambda entry: len(entry.name or "")):
        with suppress(Unreadable, *GIT_ERRORS):
            text = decode(readme.peel(pygit2.Blob).data)
            if readme.name in withheld or is_marked_private(text):
                continue
            text = re.sub(r"(?m)^(?:#.*|.+\n[=~-]{3,})$", "", redact(text[:100_000]))
            for paragraph in map(str.strip, text.split("\n\n")):
                if re.match(r"[>*_ ]*\w", paragraph) and " " in paragraph:
                    plain = _MARKDOWN_LINK.sub(r"\1", paragraph).replace("**", "").lstrip("> ")
                    return " ".join(plain.split())[:MOST_SUMMARY_CHARACTERS]
    return ""


def _languages(tree: pygit2.Tree) -> dict[str, int]:
    """Lines per language, the largest first. In a large repository, estimated from a sample."""
    lines: Counter[str] = Counter()
    with suppress(*GIT_ERRORS):
        files = list(_source_files(tree))
        step = len(files) // MOST_FILES_COUNTED + 1
        for language, blob in files[::step]:
            lines[language] += len(blob.data.splitlines()) * step
    return dict(lines.most_common())


def _source_files(tree: pygit2.Tree) -> Iterator[tuple[str, pygit2.Blob]]:
    for entry in tree:
        name = entry.name or ""
        if isinstance(entry, pygit2.Tree) and not is_foreign_folder(name):
            yield from _source_files(entry)
        elif isinstance(entry, pygit2.Blob) and is_written_by_hand(name):
            language = language_of(name)
            if language and language not in PROSE | DATA:
                yield language, entry
