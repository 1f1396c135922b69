"""Which names are one entity.

A person's name is stored with whatever tells them from a namesake: `Alex <alex@example.com>`,
`Alex (Acme)`. What joins what is worked out on reading, so that it holds in any order of arrival
and after any forgetting.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, product

from apsw import Connection

from wakeline.core.caches import forgettable
from wakeline.core.entities import Alias, EntityKind
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.extract.rules.mentions import NAMES_KEPT, PLACE, Mention, person, plain
from wakeline.language.names import is_given
from wakeline.language.tokens import fold
from wakeline.store import entities
from wakeline.store.database import Store

Joins = dict[str, str | None]  # the id that each id leads to; None if the user keeps it apart

_LETTERS = lazy_regex(r"[^\W\d_]+")
_WITH_STATUS = lazy_regex(r"(?P<nickname>[^\W_]{4,})[_|\[`][^\s@]*")  # "ann|away", "ann_"
_PUBLIC_SUFFIX = lazy_regex(r"\.(?:\w{2,3}\.\w\w|\w+)$")
_SHORTEST_STEM = 5  # letters of a firm's name that may begin its domain
_LOGIN_LENGTHS = (7, 8, None)  # some systems cut a login short
_FEWEST_INITIALS = 3
_SCOPES_KEPT = 4


class Grouping:
    """How names are joined now, and the names of each entity by its id.

    `decided` has the ids that are joined on the user's word alone.
    """

    def __init__(
        self, store: Store, db: Connection, scope: Scope, only: EntityKind | None = None
    ) -> None:
        named = entities.aliases(db, scope, only)
        people = frozenset((it.id, it.name) for it in named if it.kind is EntityKind.PERSON)
        self.joined = dict(_of_people(store, people))
        typed = [alias for alias in named if alias.kind]
        for alias, target in _of_things(store, named):
            self.joined[alias.id] = target
            typed.append(alias)
        merges = entities.merges(db)
        self.decided = {id for id, to in merges.items() if to and to != self.joined.get(id)}
        self.joined |= merges
        self.groups: dict[str, list[Alias]] = defaultdict(list)
        for alias in {alias.id: alias for alias in typed}.values():
            self.groups[self.path(alias.id)[-1]].append(alias)

    def path(self, alias_id: str) -> list[str]:
        """From an id to that of its entity, which no stored name need have."""
        ids = [alias_id]
        while target := self.joined.get(ids[-1]):
            if target in ids:  # evidence may close a loop that the user's merge began
                return [*ids, min(ids[ids.index(target) :])]
            ids.append(target)
        return ids


def record(store: Store, db: Connection, item: Item, mentions: list[Mention]) -> None:
    entities.clear_mentions(db, item)
    for each in mentions:
        alias = Alias(id_of(store, each), each.kind, each.full_name, 1, each.dealings, item.at)
        entities.add_mention(db, item, alias, each.is_exact)


def id_of(store: Store, mention: Mention) -> str:
    return "e" + store.digest(mention.key.encode(), 7).hex()


def names_of_people(store: Store, scope: Scope) -> tuple[frozenset[str], ...]:
    """For each person who goes by several, all that a source may give as their name."""
    with store.read() as db:
        return _names_of_people(store, scope.widest, entities.state_of_people(db))


@forgettable(_SCOPES_KEPT)
def _names_of_people(store: Store, scope: Scope, _state: str) -> tuple[frozenset[str], ...]:
    with store.read() as db:
        groups = Grouping(store, db, scope, EntityKind.PERSON).groups.values()
    found = (frozenset(name for alias in group for name in _as_given(alias)) for group in groups)
    return tuple(names for names in found if len(names) > 1)


def _as_given(alias: Alias) -> Iterator[str]:
    named = person(alias.name)
    yield from filter(None, (named.name, named.handle.removeprefix("@")))
    if named.handle:
        yield alias.name


@forgettable(_SCOPES_KEPT)
def _of_people(store: Store, names: frozenset[tuple[str, str]]) -> Joins:
    """A full name is one person, whatever its address. A first name is, while it has only one."""
    namesakes: dict[tuple[str, str], list[str]] = defaultdict(list)
    holders: dict[str, set[str]] = defaultdict(set)  # the full names that use each handle
    spellings = _Spellings()
    found: Joins = {}
    people = {alias_id: person(name) for alias_id, name in sorted(names)}
    for alias_id, named in people.items():
        name = plain(named.name)
        bare = id_of(store, person(name))
        if " " in name and not named.circle:
            # By way of the name as written, which the user may have merged.
            found.update(
                pairwise(dict.fromkeys((alias_id, id_of(store, person(named.name)), bare)))
            )
            spellings.add(bare, name, named.handle)
        elif named.handle or named.circle:
            sort = "circle" if named.circle else "nickname" if named.handle[0] == "@" else "address"
            namesakes[bare, sort].append(alias_id)
        if named.handle:
            holders[named.handle.removeprefix("@")].add(bare if " " in name else alias_id)
    found |= {ids[0]: bare for (bare, _), ids in namesakes.items() if len(ids) == 1}
    for alias_id, named in people.items():
        if " " not in named.name and not named.circle:
            handle = named.handle or named.name.removeprefix("@")
            # Many names write from a robot's address, and it is none of theirs.
            owners = holders[handle] - {alias_id}
            owners = owners if len(owners) == 1 else spellings.owners_of(handle)
            if len(owners) == 1:
                found[alias_id] = min(owners)
    return found | _ids_of_handles(store, people, holders) | dict(_variants(store, people))


def _variants(store: Store, people: dict[str, Mention]) -> Iterator[tuple[str, str]]:
    """A nickname with a status after it, and one address's names that share a first name."""
    nicknames = {it.name: id for id, it in people.items() if it.full_name == it.name}
    for name, alias_id in nicknames.items():
        marked = _WITH_STATUS.fullmatch(name)
        if marked and marked["nickname"] in nicknames and not is_given(marked["nickname"]):
            yield alias_id, nicknames[marked["nickname"]]
    fullest: dict[tuple[str, str], str] = {}
    for named in sorted(people.values(), key=lambda it: -len(it.name)):
        if named.handle and " " in (name := plain(named.name)):
            own = id_of(store, person(name))
            if (first := fullest.setdefault((named.handle, fold(name.split()[0])), own)) != own:
                yield own, first


def _ids_of_handles(
    store: Store, people: dict[str, Mention], holders: dict[str, set[str]]
) -> Joins:
    """A merge may have been made into an address that has since been seen with its name."""
    sole = {id_of(store, person(it)): min(ids) for it, ids in holders.items() if len(ids) == 1}
    return {handle: holder for handle, holder in sole.items() if handle not in people}


class _Spellings:
    """The full names that a handle may stand for, by their ids."""

    def __init__(self) -> None:
        self._whole: dict[str, set[str]] = defaultdict(set)  # "annweber", "weberann"
        self._short: dict[str, set[str]] = defaultdict(set)  # "aweber", "webera"
        self._domains: dict[str, set[str]] = defaultdict(set)

    def add(self, id: str, name: str, handle: str) -> None:
        first, *_, last = map(_letters, name.split())
        for spelling in (first + last, last + first, _letters(name)):
            self._whole[spelling].add(id)
        for login, length in product((first[:1] + last, last + first[:1]), _LOGIN_LENGTHS):
            self._short[login[:length]].add(id)
        self._domains[id] |= {_domain(handle)} - {""}

    def owners_of(self, handle: str) -> set[str]:
        """An initial says less than a name, so an address elsewhere speaks against it."""
        letters, domain = _letters(handle.partition("@")[0]), _domain(handle)
        if self._whole[letters] or not domain:
            return self._whole[letters]
        return {id for id in self._short[letters] if domain in (self._domains[id] or {domain})}


@forgettable(NAMES_KEPT)
def _letters(text: str) -> str:
    """Without a middle initial."""
    words = _LETTERS.findall(fold(text))
    return "".join(
        word for n, word in enumerate(words) if len(word) > 1 or n in (0, len(words) - 1)
    )


def _of_things(store: Store, aliases: list[Alias]) -> Iterator[tuple[Alias, str | None]]:
    """Each name of the user's whose kind other names show, with that kind and what it joins."""
    people = [person(it.name) for it in aliases if it.kind is EntityKind.PERSON]
    untyped = {fold(it.name): it.mentions for it in aliases if not it.kind}
    known = {fold(it.name): it for it in aliases if it.kind is EntityKind.ORGANISATION}
    firms = _by_leading_words(it for it in known.values() if it.dealings)
    spelt_out = _by_initials(it for it in known.values() if it.dealings)
    generic = {word for name in firms for word in name.split()[1:]}  # "Energy", "Systems"
    known = {
        name: it
        for name, it in known.items()
        if it.dealings or it.mentions > untyped.get(PLACE.format(name), 0)
    }
    # What an Item shows outweighs a hint, and the hint of a program that of a firm.
    others = (it for it in aliases if it.kind not in (None, EntityKind.ORGANISATION))
    for it in sorted(others, key=_is_shown):
        name = fold(plain(person(it.name).name))
        if _is_shown(it) or not (name in known and known[name].dealings):
            known[name] = it
    projects = (it for it in aliases if it.kind is EntityKind.PROJECT and it.dealings)
    known |= {fold(it.name).split()[0]: it for it in projects if " " in it.name}
    vague = generic | {fold(it.name).partition(" ")[0] for it in people}
    domains = {fold(_domain(it.handle or it.name)) for it in people} - {""}
    stems = {domain[:n] for domain in domains for n in range(_SHORTEST_STEM, len(domain))}
    for alias in aliases:
        name = fold(alias.name)
        is_domain = _letters(name) in domains
        stands_alone = name in generic or is_domain or alias.name.isupper()
        longer = spelt_out[alias.name] if stands_alone else firms[name] - {alias.id}
        if alias.kind is EntityKind.ORGANISATION and len(longer) == 1:
            yield alias, min(longer)
        elif alias.kind or (name in vague and not is_domain):
            continue
        elif same := known.get(name):
            yield replace(alias, kind=same.kind), same.id
        elif longer or is_domain or _letters(name) in stems:
            own = id_of(store, Mention(EntityKind.ORGANISATION, alias.name))
            yield (
                replace(alias, kind=EntityKind.ORGANISATION),
                min(longer) if len(longer) == 1 else own,
            )


def _is_shown(alias: Alias) -> bool:
    return bool(alias.dealings) or alias.kind is EntityKind.PERSON


def _by_leading_words(firms: Iterable[Alias]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for firm in firms:
        words = fold(firm.name).split()
        for count in range(1, len(words) + 1):
            found[" ".join(words[:count])].add(firm.id)
    return found


def _by_initials(firms: Iterable[Alias]) -> dict[str, set[str]]:
    """Two letters stand for too many names."""
    found: dict[str, set[str]] = defaultdict(set)
    for firm in firms:
        if len(initials := "".join(word[0] for word in firm.name.split())) >= _FEWEST_INITIALS:
            found[initials].add(firm.id)
    return found


def _domain(address: str) -> str:
    """The part that names a firm: "acme" of ann@mail.acme.com and of ann@acme.co.uk."""
    return _PUBLIC_SUFFIX.sub("", address.partition("@")[2]).split(".")[-1]
