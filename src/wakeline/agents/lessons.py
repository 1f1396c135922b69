"""What a project's history has taught: decisions with their reasons, and warnings."""

import functools
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import chain, islice, permutations
from math import sqrt
from pathlib import Path

from apsw import Connection

from wakeline.agents.prompt import MOST_CHARACTERS, PromptLine, Topic
from wakeline.core.caches import forgettable
from wakeline.core.overruled import without
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Item, Kind
from wakeline.core.scope import Scope
from wakeline.knowledge import discussions
from wakeline.language import markdown
from wakeline.language.markup import readable
from wakeline.language.packaged import packaged_toml
from wakeline.language.parts import parts_of
from wakeline.language.sentences import sentences
from wakeline.language.terms import SHORT_HASH, terms
from wakeline.search.results import Hit
from wakeline.store import item_lookups, items, overruled, projects

COMMITS_READ, NOTES_READ, CHARACTERS_READ = 150, 20, 6_000
COMMITS_FOLLOWED = 10
MOST_DECISIONS, MOST_FOR_A_FILE = 4, 2
RECORD_FOLDERS = ("adr", "decisions", "doc/adr", "docs/adr", "docs/decisions")
RECORD_FILES = ("DECISIONS", "DESIGN", "ARCHITECTURE")
BARE = 0.5  # the worth of a commit that is only a subject, and so explains nothing
PER_SIGN = 0.1  # what each sort of warning sign adds to a hit's score, as a share of it
OPENING_SENTENCES = 4  # of a commit, with its subject
OPENING_CHARACTERS, RUNNER_UP_CHARACTERS = 600, 300
TEXTS_KEPT = 1_024
GAP = " … "
_NO_SENTENCE = lazy_regex(
    r"(?i)#|[-=`]{3}|(?:closes|fixes|refs?|see|pr):? (?:#|http)|\[?\S*://\S*$|\W*generated with"
    r"|[-* ]*\[\w+\.ci\]"
)
_REVERTED_SUBJECT = lazy_regex(r'(?<=^Revert )".*"')
_AREA = lazy_regex(r"^\S+: ")
_LIST_MARKS = lazy_regex(r"^[-*] | \(#\d+\)$")
_REVERT = lazy_regex(r"(?i)(?<![-\w])(?:revert|откат)")
# Work on tests or on the shape of the code, or the end of one function.
_HOUSEKEEPING = lazy_regex(
    r"(?i)^\W*(?:tests?|style|refactor)\b|\b(?:unused|dead|stale|typos?|lint|tests?)\b|\w\(\)|\w::"
)
_WRAP = lazy_regex(r"(?m)^(.{45,}[^\s:])[ \t]*\n[ \t]*(?![-*#|>\s]|\d+[.)] |\w+: )")


def decisions(db: Connection, scope: Scope) -> Iterator[PromptLine]:
    """The newest choices that give their reason, one from each source."""
    found = items.select(db, scope, [Kind.COMMIT], limit=COMMITS_READ)
    found += items.select(db, scope.within(["notes"]), [Kind.NOTE, Kind.FILE], limit=NOTES_READ)
    for root in projects.roots_of(db, scope.project or ""):
        for name in (*RECORD_FOLDERS, *RECORD_FILES):
            records = item_lookups.files_starting(db, scope, str(Path(root, name)))
            found += (each for each in records if each.pool != "code")
    found.sort(key=lambda item: item.at, reverse=True)
    return islice(_reasoned(db, scope, found, Topic.DECISIONS), MOST_DECISIONS)


def for_file(db: Connection, scope: Scope, path: str) -> Iterator[PromptLine]:
    """What was taken back or turned down in the commits to a file, given within its project."""
    commits = item_lookups.commits_to(db, scope, path, COMMITS_READ)
    said = (
        each
        for commit in commits[:COMMITS_FOLLOWED]
        for discussion in discussions.behind(db, scope, commit)
        for each in discussion
    )
    return islice(_reasoned(db, scope, chain(commits, said), Topic.RELEVANT), MOST_FOR_A_FILE)


def for_task(db: Connection, scope: Scope, task: str, hits: list[Hit]) -> Iterator[PromptLine]:
    """The hits that warn come before those that are merely on the subject."""
    commits = items.by_ids(db, [hit.id for hit in hits if hit.kind is Kind.COMMIT], scope)
    merges = {id for id, commit in commits.items() if commit.as_commit.merge}
    said = {hit.id: _prose(commits[hit.id]) if hit.id in commits else hit.text for hit in hits}
    worth = {hit.id: hit.score * _weight(said[hit.id], commits.get(hit.id)) for hit in hits}
    for earlier, later in permutations(commits.values(), 2):
        if (hash := earlier.as_commit.hash[:SHORT_HASH]) and hash in said[later.id]:
            worth[later.id] = max(worth[later.id], worth[earlier.id] + 1)  # it has the last word
    room = MOST_CHARACTERS
    # A merge repeats what its commits say.
    for hit in sorted(hits, key=lambda hit: (hit.id in merges, -worth[hit.id])):
        is_commit = hit.id in commits
        if text := _gist(_sentences(without(hit.overruled, said[hit.id])), task, is_commit, room):
            title = "" if is_commit or hit.title in text else hit.title
            yield PromptLine(Topic.RELEVANT, text, hit.id, f"{hit.at:%Y-%m-%d}, id {hit.id}", title)
            room = RUNNER_UP_CHARACTERS
            if is_commit:
                yield from _discussed(db, scope, commits[hit.id], task, said.keys())


def _discussed(
    db: Connection, scope: Scope, commit: Item, task: str, told: Container[str]
) -> Iterator[PromptLine]:
    """The one message of the commit's discussions that comes nearest to giving a reason."""

    def worth(text: str) -> float:
        return len(_signs(text[:OPENING_CHARACTERS]))

    found = [it for it in discussions.most_telling(db, scope, commit, worth) if it.id not in told]
    for it in nlargest(1, found, key=lambda it: worth(it.text)):
        if text := _gist(_sentences(_prose(it)), task, False, RUNNER_UP_CHARACTERS):
            yield PromptLine(Topic.RELEVANT, text, it.id, f"{it.at:%Y-%m-%d}, id {it.id}", it.title)


def _weight(said: str, commit: Item | None) -> float:
    """A long text has every sign somewhere, so a commit is judged by how it begins."""
    signs = len(_signs(said[:OPENING_CHARACTERS]))
    takes_back = commit is not None and "reversal" in _signs(commit.subject)
    is_bare = commit is not None and not takes_back and len(_sentences(said)) <= 1
    return BARE if is_bare else 1 + PER_SIGN * (signs + takes_back)


def _reasoned(
    db: Connection, scope: Scope, found: Iterable[Item], topic: Topic
) -> Iterator[PromptLine]:
    for item in found:
        is_commit, is_lasting = item.kind is Kind.COMMIT, topic is Topic.DECISIONS
        if _gives_a_reason(item.text[:CHARACTERS_READ]):
            verdicts = overruled.in_items(db, scope, [item.id]).get(item.id, ())
            if text := _decision(without(verdicts, _prose(item)), is_commit, is_lasting):
                title = "" if text.startswith(item.subject) else item.subject
                remark = f"{item.at:%Y-%m-%d}, id {item.id}"
                yield PromptLine(topic, text, item.id, remark, title)


@forgettable(TEXTS_KEPT)
def _gives_a_reason(text: str) -> bool:
    return bool(_pattern("reason").search(text))


@forgettable(TEXTS_KEPT)
def _decision(text: str, is_commit: bool, is_lasting: bool) -> str:
    """A choice with its reason, which is in the same sentence or the next.

    Most commits do one thing instead of another, which matters only to whoever edits that file.
    A lasting choice is worded as one, or is the giving up that a commit's subject announces.
    """
    said = _sentences(text)
    wanted = {"choice", "alternative", "reversal"} if is_commit else {"choice", "alternative"}
    if is_commit and is_lasting:
        if not said or _HOUSEKEEPING.search(said[0]):
            return ""
        wanted = {"choice"}
        opening = _joined(said, range(len(said))[:OPENING_SENTENCES])
        gives_up = _pattern("reversal").match(_AREA.sub("", said[0]))
        says_why = {"reason", "harm"} & _signs(" ".join(said[1:OPENING_SENTENCES]))
        if gives_up and (says_why or "reason" in _signs(said[0])):
            return opening
    for number, sentence in enumerate(said):
        if wanted & _signs(sentence) or (is_commit and _REVERT.search(sentence)):
            for passage in (sentence, _joined(said, range(len(said))[number : number + 2])):
                if "reason" in _signs(passage) and len(passage) <= MOST_CHARACTERS:
                    return passage
    return ""


def _gist(said: list[str], task: str, has_subject: bool, room: int) -> str:
    """The sentences that matter most and fit on a line, in their order."""
    asked = set(terms(task))

    def worth(number: int) -> float:
        shared = len(asked.intersection(terms(said[number])))
        is_subject = has_subject and number == 0
        return 10 * is_subject + len(_signs(said[number])) + sqrt(shared) + 3 / max(1, number)

    kept: list[int] = []
    for number in sorted(range(len(said)), key=worth, reverse=True):
        if len(said[number]) <= room or not kept:
            kept.append(number)
            room -= len(said[number]) + len(GAP)
    return _joined(said, sorted(kept))


def _joined(said: list[str], kept: Sequence[int]) -> str:
    follows = {n: n - 1 in kept and said[n - 1][-1] in ".!?:" for n in kept}
    return "".join((" " if it else GAP) + said[n] for n, it in follows.items()).lstrip(GAP)


def _sentences(text: str) -> list[str]:
    """Without headings, bare links, references to issues, and words that stand alone."""
    said = sentences(_WRAP.sub(r"\1 ", text))
    # A squashed commit says its subject again as its first item.
    firsts = {_LIST_MARKS.sub("", each): each for each in reversed(said)}
    said = [each for each in said if firsts[_LIST_MARKS.sub("", each)] is each]
    return [each for each in said if " " in each and not _NO_SENTENCE.match(each)]


def _prose(item: Item) -> str:
    """Without a commit's trailers and files, and without blocks of code."""
    text = "".join(item.text[part.start : part.stop] for part in parts_of(item))
    return readable(markdown.without_code(text[:CHARACTERS_READ]))


def _signs(text: str) -> set[str]:
    """The words of a commit that is reverted are no reason for reverting it."""
    own = _REVERTED_SUBJECT.sub("", text)
    return {name for name in _wordings() if _pattern(name).search(own)}


@functools.cache
def _wordings() -> dict[str, list[str]]:
    return packaged_toml(__package__, "lessons.toml")


@functools.cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(_wordings()[name])})\b", re.IGNORECASE)
