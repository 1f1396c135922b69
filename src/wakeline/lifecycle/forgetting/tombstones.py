"""Keeps what was forgotten from coming back, without keeping what it said.

A thing is known again by its identity, or by its whole text, and never by likeness. The forms
`ref`, `command` and `text` are in the stores of earlier releases, so they cannot change.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

from apsw import Connection

from wakeline.core.clock import now
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import MAIL, Item, Kind, Observation, holder_of
from wakeline.core.scope import Scope
from wakeline.lifecycle.forgetting.containment import RUN, HashedText
from wakeline.lifecycle.mail.sameness import marks_of
from wakeline.sources.git.reader import without_files
from wakeline.sources.terminal.commands import UNDATED
from wakeline.store import projects, tombstones
from wakeline.store.database import Store
from wakeline.store.item_writes import id_from
from wakeline.store.projects import Folder

# These are occurrences: forgetting one `git push` must not ban the words.
NOT_KNOWN_BY_TEXT = {Kind.COMMAND, Kind.FOCUS, Kind.EVENT, Kind.WORKTREE, Kind.PROJECT}
LONGEST_STOCK_PHRASE = 11  # words: "I will be there in ten minutes" is said more than once
WORD = lazy_regex(r"\w+")  # its own, since stored hashes depend on it


class Tombstones:
    """As they stand in one transaction."""

    def __init__(self, store: Store, db: Connection) -> None:
        self._store, self._db = store, db
        self._exist = tombstones.exist(db)

    @cached_property
    def _moves(self) -> dict[str, str]:
        return projects.moves(self._db)

    @cached_property
    def _folders(self) -> dict[str | None, list[Folder]]:
        by_project = defaultdict[str | None, list[Folder]](list)
        for folder in projects.folders(self._db):
            by_project[folder.project].append(folder)
        return by_project

    def bury_ids(self, block: int, ids: Iterable[str]) -> None:
        """Keep out all that ever has these ids."""
        self._add(block, (f"ref {id}" for id in ids))

    def bury_identity(self, block: int, item: Item) -> None:
        self.bury_ids(block, self._ids(item))
        self._add(block, self._identities(item))

    def bury(self, block: int, item: Item) -> None:
        """Keep it out whatever it comes to say, and its words under any other name."""
        self.bury_identity(block, item)
        words, forms = _words(item), [*_commands(item), *_quotable(item)]
        is_stock = item.kind is Kind.MESSAGE and len(words) <= LONGEST_STOCK_PHRASE
        if words and (is_stock or item.kind is Kind.COMMIT):
            forms.append(_text(words, item))
        elif len(words) >= RUN and item.pool != "browsing":  # an address begins many others
            # A file that is only a licence or an import must not ban all that begin with it.
            within = 2 * len(words) + 10 if item.pool == "code" else None
            outline = HashedText(self._store, words).outline(within)
            tombstones.add_outline(self._db, block, outline)
        elif words and item.pool != "code":
            forms.append(_text(words))
        self._add(block, forms)
        tombstones.keep_out(self._db, block, item.source, item.id)

    def bury_as_it_was(self, block: int, item: Item) -> None:
        """For what went with a period: a file that is saved again later is read again."""
        words = _words(item)
        dated_text = [_text(words, item)] if words and _is_dated(item) else []
        undated = (f"undated {form}" for form in _commands(item))
        self._add(block, [*self._versions(item), *dated_text, *undated, *_quotable(item)])
        tombstones.keep_out(self._db, block, item.source, item.id)

    def bury_period(self, block: int, source: str | None, scope: Scope, series: list[str]) -> None:
        """Other programs write their histories late, so more of the period may yet be reported."""
        since = scope.since.timestamp() if scope.since else 0
        until = scope.until.timestamp() if scope.until else math.inf
        passed = min(until, now().timestamp())  # forgetting is no pause
        tombstones.add_period(self._db, block, self._key(source, scope.project), since, passed)
        for id in series:
            tombstones.add_period(self._db, block, id, since, until)

    def turn_away(self, item: Item, *, by_hand: bool, passive: bool) -> bool:
        """Whether a new Item must stay out. Its source is then told of in `status`."""
        if not self._exist:
            return False
        block = self.block_of(item, by_hand=by_hand)
        if passive and not block:
            names = projects.names_of(self._db, item.project) if item.project else []
            keys = [self._key(s, name) for s in (None, item.source) for name in (None, *names)]
            block = tombstones.block_at(self._db, keys, item.at)
        if block:
            tombstones.keep_out(self._db, block, item.source, item.id)
        else:
            tombstones.let_in(self._db, item.source, item.id)
        return bool(block)

    def block_of(self, item: Item, *, by_hand: bool = False) -> int | None:
        """`by_hand`, the user may give a forgotten `ref` to new text."""
        words = _words(item)
        forms = [*self._identities(item), *self._versions(item)]
        if not (by_hand and words):
            forms += (f"ref {id}" for id in self._ids(item))
        if (file := holder_of(item.ref)) != item.ref and not by_hand:
            forms += (f"ref {id}" for id in self._ids_at(file))
        # A shell writes its history late, under another ref; only a hook knows the exit code.
        if item.as_command.exit_code is None:
            forms += _commands(item)
            if item.ref.endswith(f":{UNDATED}"):  # it may be a run from a forgotten period
                forms += (f"undated {form}" for form in _commands(item))
        if words:
            forms.append(_text(words, item))
            if len(words) >= RUN or item.kind not in (Kind.MESSAGE, Kind.COMMIT):
                forms.append(_text(words))
        block = tombstones.block_of(self._db, self._digests(forms))
        if block or len(words) < RUN:
            return block
        return HashedText(self._store, words).block_of_any_part(self._db)

    def block_of_quotation(self, it: Observation, mail: Item) -> int | None:
        if not self._exist:
            return None
        quoted = replace(mail, id="", ref="", text=it.text, at=it.at or mail.at, data=it.data)
        block = tombstones.block_of(self._db, self._digests(marks_of(it)))
        return block or self.block_of(quoted)

    def block_of_ref(self, ref: str) -> int | None:
        return tombstones.block_of(self._db, self._digests(f"ref {id}" for id in self._ids_at(ref)))

    def without_forgotten_names(self, it: Observation) -> Observation:
        """A working tree lists its uncommitted files, of which some may have been forgotten."""
        tree = it.as_worktree
        if not (self._exist and tree.uncommitted):
            return it
        return without_files(it, lambda path: self.block_of_ref(str(PurePath(tree.path, path))))

    def _ids(self, item: Item) -> set[str]:
        """A file is known by the path that it has now. Its id may be that of an earlier path."""
        is_file = item.kind in (Kind.FILE, Kind.DOCUMENT) and self._folders[item.project]
        return self._ids_at(item.ref) if is_file else {item.id}

    def _ids_at(self, ref: str) -> set[str]:
        return {id_from(self._store, it) for it in (ref, projects.first_path(ref, self._moves))}

    def _identities(self, item: Item) -> Iterator[str]:
        """What names it wherever it lies, even once its project is unknown and has moved."""
        if item.kind is Kind.COMMIT and item.as_commit.hash:
            yield f"commit {item.as_commit.hash}"
        elif item.kind is Kind.EVENT and "#" in item.ref:
            yield f"event {item.ref.rpartition('#')[2]} {item.title}"  # its UID
        else:
            for folder in (each for each in self._folders[item.project] if each.root in item.ref):
                for mark in filter(None, [folder.marks.node, folder.marks.origin]):
                    yield f"in {mark} {item.ref.replace(folder.root, '', 1)}"

    def _versions(self, item: Item) -> Iterator[str]:
        """What it is until it has both a new time and new words. An event needs only the time."""
        for id in self._ids(item):
            yield f"version {id} at {item.at.timestamp()}"
            if item.kind is not Kind.EVENT:
                yield f"version {id} saying {item.text}"

    def _add(self, block: int, forms: Iterable[str]) -> None:
        tombstones.add(self._db, block, self._digests(forms))

    def _digests(self, forms: Iterable[str]) -> list[bytes]:
        return [self._store.digest(form.encode()) for form in forms]

    def _key(self, source: str | None, project: str | None) -> str:
        return self._store.digest(json.dumps([source, project]).encode(), 8).hex()


def _quotable(item: Item) -> Iterable[str]:
    return marks_of(item) if item.as_message.service == MAIL else ()


def _commands(item: Item) -> list[str]:
    return [f"command {item.text}"] if item.kind is Kind.COMMAND else []


def _text(words: list[str], said_in: Item | None = None) -> str:
    """The words at any time, or only at the time of the Item that they were said in."""
    moment = said_in.at.timestamp() if said_in and _is_dated(said_in) else ""
    return f"text {moment} {' '.join(words)}"


def _is_dated(item: Item) -> bool:
    return item.at != item.recorded_at


def _words(item: Item) -> list[str]:
    if item.kind in NOT_KNOWN_BY_TEXT:
        return []
    return WORD.findall(item.text.casefold().replace("ё", "е"))
