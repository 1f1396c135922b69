"""The people, projects, tools and organisations that one Item names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wakeline.domain.entities import EntityKind
from wakeline.domain.records import ME, Item, Kind
from wakeline.knowledge import lexicon, names, wordings
from wakeline.knowledge.lexicon import Sort
from wakeline.knowledge.rules import manifests, prose
from wakeline.text.terms import STOP_WORDS, fold

_MOST_PER_ITEM = 50
_LONGEST_NAME = 80
_NOBODY = frozenset({ME, "others", "assistant", "user", "system", "unknown"})
_ADDRESSED = re.compile(r'"?(?P<name>[^<>"]+?)"? ?<(?P<handle>[^<>]+)>')
_WORD = re.compile(r"\w+[+#]*")
_IN_MID_SENTENCE = re.compile(r"(?<=[\w,] )\w+")


@dataclass(frozen=True, slots=True)
class Mention:
    kind: EntityKind
    name: str
    is_exact: bool = False  # not read from a sentence
    handle: str = ""  # an address or nickname that the Item gives as the same person's

    @property
    def key(self) -> str:
        """Equal for the forms of one name."""
        words = names.uninflected(self.name) if self.kind is EntityKind.PERSON else ()
        return f"{self.kind} {' '.join(words) or fold(self.name)}"


def read(item: Item) -> list[Mention]:
    found: dict[str, Mention] = {}
    for mention in (*_recorded(item), *_written(item)):
        if len(mention.name) <= _LONGEST_NAME and (mention.handle or mention.key not in found):
            found[mention.key] = mention
    return list(found.values())[:_MOST_PER_ITEM]


def _recorded(item: Item) -> Iterator[Mention]:
    if item.project:
        yield Mention(EntityKind.PROJECT, item.project, is_exact=True)
    for _, _, tool in manifests.tools_shown(item):
        yield Mention(EntityKind.TOOL, tool.name, is_exact=True)
    if item.pool in ("reading", "browsing", "agents") or item.data.get("assistant"):
        return
    for person in (item.author, *item.data.get("to", ()), *item.data.get("attendees", ())):
        if isinstance(person, str) and person.strip() and person.casefold() not in _NOBODY:
            parts = _ADDRESSED.fullmatch(person)
            name, handle = parts.groups() if parts else (person, "")
            yield Mention(EntityKind.PERSON, name, True, handle)


def _written(item: Item) -> Iterator[Mention]:
    if not (prose.is_prose(item) or item.kind in (Kind.COMMIT, Kind.EVENT, Kind.TASK)):
        return
    text = prose.words_of(item)
    yield from _tools(text)
    if not re.search(r"[A-ZА-Я]", text):
        return
    for parts in wordings.matches("projects", text):
        yield Mention(EntityKind.PROJECT, parts["name"])
    companies = {_trimmed(parts["name"]) for parts in wordings.matches("organisations", text)}
    yield from (Mention(EntityKind.ORGANISATION, name) for name in sorted(companies) if name)
    for parts in wordings.matches("people", text):
        name = _trimmed(parts["name"])
        is_other = not name or any(name.startswith(company) for company in companies if company)
        if not is_other and _may_be_a_person(name):
            yield Mention(EntityKind.PERSON, name, handle=parts.get("handle", ""))


def _tools(text: str) -> Iterator[Mention]:
    tools = lexicon.tool_spellings()
    for word in dict.fromkeys(_WORD.findall(text)):
        if not (tool := tools.get(word.lower())):
            continue
        is_everyday = wordings.pattern("everyday_words").fullmatch(word)
        if not is_everyday or (word == tool.name and word in _IN_MID_SENTENCE.findall(text)):
            yield Mention(EntityKind.TOOL, tool.name, is_exact=True)


def _trimmed(name: str) -> str:
    """Without the words that were capitalised only for starting a sentence."""
    words = name.split()
    while words and (fold(words[0]) in STOP_WORDS or wordings.pattern("no_name").match(words[0])):
        words.pop(0)
    return " ".join(words)


def _may_be_a_person(name: str) -> bool:
    unknown = (Sort.UNKNOWN, Sort.NAME)
    return not name.isupper() and any(term.sort in unknown for term in lexicon.read(name))
