"""The gate: what is open to agents, and the one way by which anything leaves for them.

Places are closed until opened. The store is the record of what is open, and the settings file
mirrors it, so that a file that is lost or emptied reopens nothing.
"""

import contextlib
import json
import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from apsw import Connection

from wakeline.agents.code_projects import is_code_project
from wakeline.agents.prompt import count_tokens
from wakeline.agents.relevance import is_about_work
from wakeline.core.errors import InvalidInput, StoreError
from wakeline.core.home.settings import Agents, SettingsFile
from wakeline.core.patterns import lazy_regex
from wakeline.core.pools import BY_POOL, OPEN_TO_AGENTS
from wakeline.core.scope import EVERYTHING, AgentAccess, Scope
from wakeline.knowledge.masking import masked
from wakeline.lifecycle.intake import Intake
from wakeline.lifecycle.placing import NAMING_POOLS, any_name, names_any
from wakeline.sources.transcripts.turns import ANSWER
from wakeline.store import access, assertions, items, named_values, projects, receipts
from wakeline.store.access import Choice, ProjectAccess
from wakeline.store.database import Store
from wakeline.store.named_values import LISTED_HIDDEN

# Named values of the store.
OPEN_POOLS = "open_pools"
WITHHELD_NAMES = "withheld_names"  # those whose mentions in commands have been made private
WITHHELD_IMPORTS = "withheld_imports"  # the hidden ones whose stored Items have followed
JUDGED_UNTIL = "projects_judged"

ITEMS_PER_STEP = 5_000
_ID = lazy_regex(r'"(\w{8,40})"')


class Gate:
    """It is also the Job that looks at a project's folder again when it gains files."""

    name = "gate"

    def __init__(self, store: Store, settings: SettingsFile, intake: Intake) -> None:
        self._store, self._settings, self._intake = store, settings, intake
        self._lock = threading.RLock()

    def scope(self) -> Scope:
        """All that an agent may see. Call it outside any transaction."""
        self.catch_up()
        with self._store.read() as db:
            known, pools = access.of_projects(db).values(), _open_pools(db)
            places = {name for name, is_open in access.choices(db).items() if is_open}
            unjudged = access.unjudged_projects(db)
        opened = {each.project for each in known if each.is_open}.difference(unjudged)
        hidden = {each.project for each in known if each.is_hidden}
        agent = AgentAccess(frozenset({BY_POOL, *places}), frozenset(opened), frozenset(hidden))
        return Scope(pools=frozenset(pools), agent=agent)

    def opened_by_user(self, scope: Scope) -> Scope | None:
        """Of an agent's Scope, the folders and imports that would be closed by default."""
        assert scope.agent
        with self._store.read() as db:
            folders = {name for name, it in access.of_projects(db).items() if not it.is_code}
            sources = access.sources_as_places(db)
        places, projects = scope.agent.places.intersection(sources), scope.agent.projects & folders
        opened = replace(scope.agent, places=places, projects=projects)
        return replace(scope, agent=opened) if places or projects else None

    def mask(self, result: Any) -> Any:
        """JSON data without what may be a secret."""
        with self._store.read() as db:
            return masked(db, result)

    def record(self, agent: str, operation: str, result: Any) -> None:
        """Write the receipt for what an operation gave, as JSON data."""
        text = "" if result is None else json.dumps(result, ensure_ascii=False)
        named = dict.fromkeys(_ID.findall(text))
        with self._store.read() as db:
            held = {*items.by_ids(db, named, with_text=False)}
            held.update(assertions.last_seen(db, EVERYTHING, named))
        ids, tokens = [id for id in named if id in held], count_tokens(text)
        with contextlib.suppress(StoreError), self._store.write() as db:  # a full disk answers
            receipts.add(db, agent, operation, tokens, ids)

    def choose_project(self, name: str, is_open: bool) -> None:
        """Hiding also hides the projects inside its folder. Opening only undoes that."""
        with self._changing() as db:
            _choose_project(db, name, Choice.OPEN if is_open else Choice.HIDDEN)

    def choose_folder(self, folder: str, is_open: bool) -> None:
        """For every project at or below it, also those that are not read yet."""
        with self._changing() as db:
            for inner in access.choices(db):
                if not is_open and _lies_in(inner, folder):
                    access.choose(db, inner, None)
            access.choose(db, folder, is_open)
            choice = Choice.OPEN if is_open else Choice.IN_HIDDEN_FOLDER
            for each in _projects_in(db, folder):
                if each.folder == folder:
                    access.save(db, [replace(each, choice=choice if is_open else Choice.HIDDEN)])
                elif each.choice is not Choice.HIDDEN:
                    access.save(db, [replace(each, choice=choice)])

    def choose_place(self, place: str, is_open: bool) -> None:
        """An import, what a source saw outside any project, or the personal answers."""
        with self._changing() as db:
            access.choose(db, place, is_open)

    def open_answer(self, id: str) -> None:
        with self._store.write() as db:
            access.judge_answer(db, id, is_for_agents=True)

    def pending(self) -> int:
        with self._store.read() as db:
            return int(items.last_seq(db) > named_values.get(db, JUDGED_UNTIL))

    def step(self) -> bool:
        self.catch_up()
        with self._store.read() as db:
            after = named_values.get(db, JUDGED_UNTIL)
            until = min(items.last_seq(db), after + ITEMS_PER_STEP)
            changed = access.projects_with_files(db, after, until)
        if until <= after:
            return False
        self._judge_projects(changed)
        with self._store.write() as db:
            named_values.put(db, JUDGED_UNTIL, until)
        return True

    def catch_up(self) -> None:
        """Take in edited settings, new projects and new answers. Mostly there are none."""
        with self._lock:
            with self._store.read() as db:
                new_projects, answers = access.unjudged_projects(db), access.unjudged_answers(db)
            with contextlib.suppress(StoreError):  # on a full disk, what is unjudged stays closed
                self._judge_projects(new_projects)
                self._judge_answers(answers)
            stated = self._settings.current.agents
            self._read_settings(stated)
            self._withhold_mentions()
            self._withhold_imports()
            self._mirror_settings(stated)

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Connection]:
        with self._lock:
            self.catch_up()
            with self._store.write() as db:
                yield db
            self.catch_up()

    def _judge_projects(self, folders: Mapping[str, str]) -> None:
        verdicts = {name: is_code_project(folder) for name, folder in folders.items()}
        if not verdicts:
            return
        with self._store.write() as db:
            known, choices = access.of_projects(db), _choices_by_folder(db)
            for name, is_code in verdicts.items():
                if projects.root_of(db, name) is None:  # it was forgotten meanwhile
                    continue
                old = known.get(name) or ProjectAccess(name)
                if is_code is None:  # its disk is unplugged, or it was deleted
                    is_code = bool(old.is_code)
                new = replace(old, folder=folders[name], is_code=is_code)
                is_settled = old.is_code is not None and old.folder == new.folder
                for root in [] if is_settled else projects.roots_of(db, name):
                    inherited = _inheriting(replace(new, folder=root), choices)
                    new = replace(new, choice=inherited.choice)
                access.save(db, [new])

    def _judge_answers(self, answers: list[tuple[str, str, str, bool]]) -> None:
        verdicts = {id: asked or is_about_work(key, value) for id, key, value, asked in answers}
        if verdicts:
            with self._store.write() as db:
                for id, is_for_agents in verdicts.items():
                    access.judge_answer(db, id, is_for_agents)

    def _read_settings(self, stated: Agents) -> None:
        """A key that the file lacks changes nothing."""
        keys = stated.model_dump(exclude_unset=True)
        with self._store.read() as db:
            pools, listed = _open_pools(db), _names(db, LISTED_HIDDEN)
        new_pools, new_listed = keys.get("pools", pools), keys.get("hidden_projects", listed)
        if (new_pools, new_listed) == (pools, listed):
            return
        with self._store.write() as db:
            named_values.put(db, OPEN_POOLS, json.dumps(new_pools))
            named_values.put(db, LISTED_HIDDEN, json.dumps(new_listed))
            for name in set(listed).difference(new_listed).intersection(access.hidden_names(db)):
                if access.of_projects(db)[name].choice is Choice.HIDDEN:
                    _choose_project(db, name, None)
            for name in set(new_listed).difference(listed):
                _choose_project(db, name, Choice.HIDDEN)

    def _mirror_settings(self, stated: Agents) -> None:
        with self._store.read() as db:
            pools, known = _open_pools(db), access.of_projects(db).values()
        hidden = sorted(each.project for each in known if each.choice is Choice.HIDDEN)
        is_lost = "pools" not in stated.model_fields_set and pools != stated.pools
        changes = {"agents.pools": pools} if is_lost else {}
        if hidden != sorted(stated.hidden_projects):
            changes["agents.hidden_projects"] = hidden
        if changes:
            with contextlib.suppress(InvalidInput, OSError):  # the store's record holds meanwhile
                self._read_settings(self._settings.update(changes).agents)

    def _withhold_mentions(self) -> None:
        """Intake places what is new. This places what was stored before a choice changed."""
        with self._store.read() as db:
            hidden, before = access.hidden_names(db), _names(db, WITHHELD_NAMES)
            if hidden == before:
                return
            # A name that a rename took away is still that of something hidden.
            changed = {*hidden} - {*before} | ({*before} - {*hidden}) & {*access.of_projects(db)}
            changed = {name for each in changed for name in projects.names_of(db, each)}
            typed = items.matching(db, Scope(pools=frozenset(NAMING_POOLS)), any_name(changed))
            naming = {item.id: item.ref for item in typed if names_any(item, changed)}
        with self._store.write() as db:
            replies = items.with_refs(db, (ref + ANSWER for ref in naming.values()))
            placed = items.by_ids(db, naming) | {each.id: each for each in replies}
            self._intake.place_again(list(placed.values()))
            named_values.put(db, WITHHELD_NAMES, json.dumps(hidden))

    def _withhold_imports(self) -> None:
        with self._store.read() as db:
            hidden, before = access.hidden_imports(db), _names(db, WITHHELD_IMPORTS)
        if hidden != before:
            with self._store.write() as db:
                self._intake.place_imports(opened={*before} - {*hidden})
                named_values.put(db, WITHHELD_IMPORTS, json.dumps(hidden))


def _names(db: Connection, name: str, default: tuple[str, ...] = ()) -> list[str]:
    return list(json.loads(named_values.get(db, name, json.dumps(default))))


def _open_pools(db: Connection) -> list[str]:
    return _names(db, OPEN_POOLS, OPEN_TO_AGENTS)


def _lies_in(path: str | None, folder: str) -> bool:
    return path is not None and PurePath(path).is_relative_to(folder)


def _projects_in(db: Connection, folder: str) -> list[ProjectAccess]:
    """Those with any of their clones there."""
    names = {each.project for each in projects.folders(db) if _lies_in(each.root, folder)}
    known = access.of_projects(db).values()
    return [each for each in known if each.project in names or _lies_in(each.folder, folder)]


def _choose_project(db: Connection, name: str, choice: Choice | None) -> None:
    name = projects.current_name(db, name)
    chosen = access.of_projects(db).get(name) or ProjectAccess(name, projects.root_of(db, name))
    access.save(db, [replace(chosen, choice=choice)])
    if not chosen.folder:
        return
    if choice is Choice.HIDDEN or not access.choices(db).get(chosen.folder):
        access.choose(db, chosen.folder, None)
    choices = _choices_by_folder(db)
    for each in _projects_in(db, chosen.folder):
        if choice is Choice.HIDDEN and each.choice is not Choice.HIDDEN:
            access.save(db, [replace(each, choice=Choice.IN_HIDDEN_FOLDER)])
        elif each.choice in (None, Choice.IN_HIDDEN_FOLDER):
            access.save(db, [_inheriting(replace(each, choice=None), choices)])


def _choices_by_folder(db: Connection) -> dict[str, bool]:
    """Whether each folder's projects are open. A hidden project speaks for its whole folder."""
    hidden = (each for each in access.of_projects(db).values() if each.choice is Choice.HIDDEN)
    return access.choices(db) | {each.folder: False for each in hidden if each.folder}


def _inheriting(project: ProjectAccess, choices: Mapping[str, bool]) -> ProjectAccess:
    """With the choice of the nearest folder around it. Moving never opens what was hidden."""
    if project.is_hidden or not project.folder:
        return project
    folder = PurePath(project.folder)
    for around in map(str, (folder, *folder.parents)):
        if around in choices:
            hidden = Choice.HIDDEN if around == project.folder else Choice.IN_HIDDEN_FOLDER
            return replace(project, choice=Choice.OPEN if choices[around] else hidden)
    return project


def inherited_choice(db: Connection, folder: str) -> Choice | None:
    """What would hold for a project in this folder."""
    return _inheriting(ProjectAccess("", folder), _choices_by_folder(db)).choice
