"""The people, projects, tools and organisations that one Item names, and how much each matters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from wakeline.core.caches import forgettable
from wakeline.core.entities import EntityKind
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME, Item, Kind
from wakeline.extract import lexicon, wordings
from wakeline.extract.lexicon import Sort
from wakeline.extract.rules import prose, tooling
from wakeline.language import names
from wakeline.language.commitments.owners import IsUser, nobody
from wakeline.language.dates import find_window
from wakeline.language.mail.addresses import bare_subject, is_reply_or_forward, natural_name
from wakeline.language.mail.senders import lists_on
from wakeline.language.parts import parts_of
from wakeline.language.terms import STOP_WORDS
from wakeline.language.tokens import fold, folded_words

PLACE = "in {}"  # how a name is kept that was written as a place's
# What a mention counts for as a dealing of the user's.
_WRITTEN_TO, _WRITTEN_ABOUT, _HEARD_FROM, _PRESENT = 6, 3, 2, 1
_FEW = 5  # recipients or attendees, among whom each one matters
NAMES_KEPT = 8_192  # each listing of entities takes every name apart again
_MOST_PER_ITEM = 50
_LONGEST_NAME = 80
_LONGEST_FIRST_NAME = 10  # a longer word is more likely a nickname
_LONGEST_HOMONYM = 4  # letters; many short words are also surnames
_OF_A_KEY = ":"  # in a circle that is a chat's key, as in "telegram:42"
_NOBODY = frozenset({ME, "others", "assistant", "user", "system", "unknown"})
_MARKED = lazy_regex(
    r'"?(?P<name>[^<>"]+?)"? ?'
    r"(?:<(?P<address>[^<>]+)>| \((?:(?P<nickname>@\w+)|(?P<circle>[^()]+))\))"
)
_IN_MID_SENTENCE = lazy_regex(r"(?<=[\w,] )\w+")
_SPELT_IN_ADDRESS = lazy_regex(r"^([^\W\d_]{2,})[._]([^\W\d_]{2,})@.*")
_SUBJECT_WORD = lazy_regex(r"\w+|[^\w ]")
_LIST_TAG = lazy_regex(r"\[([^\W\d][\w -]{2,30}?)(?:-(?:users?|dev\w*|discuss\w*|general))?\]")
_LINK = lazy_regex(r"https?://\S+")
_CUT_SHORT = lazy_regex(r"^\S+(?: \w\.?)?$")  # "ann.lee" or "Ann B"
_ASIDE = lazy_regex(r" *\(.*|,? (?:jr|sr|jun|ii|iii)\.?$", re.IGNORECASE)
_NAME_SHAPE = lazy_regex(r"(?:[^\W\d_][^\W\d_'’-]*(?:['’-][^\W\d_]+)*\.?(?: |$)){2,4}")


@dataclass(frozen=True, slots=True)
class Mention:
    kind: EntityKind | None  # None for a name of the user's that does not say what it is
    name: str
    is_exact: bool = False  # not read from a sentence
    handle: str = ""  # an address or nickname that the Item gives as the same person's
    circle: str = ""  # where a person belongs: their firm, their role, or the chat that names them
    dealings: int = _PRESENT

    @property
    def full_name(self) -> str:
        if "@" in self.handle[1:]:
            return f"{self.name} <{self.handle}>"
        mark = self.handle or self.circle
        return f"{self.name} ({mark})" if mark else self.name

    @property
    def key(self) -> str:
        """Equal for the forms of one name."""
        words = names.uninflected(self.full_name) if self.kind is EntityKind.PERSON else ()
        return f"{self.kind} {' '.join(words) or fold(self.name)}"


def read(item: Item, is_user: IsUser = nobody, is_with_user: bool = False) -> list[Mention]:
    """`is_with_user` says that it is a post to a list, in a thread that the user writes in."""
    found: dict[str, Mention] = {}
    for each in (*_recorded(item), *_participants(item, is_with_user), *_written(item)):
        may_be_user = each.kind in (EntityKind.PERSON, None)
        spelt = _SPELT_IN_ADDRESS.sub(r"\1 \2", plain(each.name))
        if len(each.name) <= _LONGEST_NAME and not (may_be_user and is_user(spelt)):
            found.setdefault(each.key, each)
    # Within one Item, "Alex" is the Alex from Acme, and a name of a known kind is of that kind.
    said = {person(each.name).key for each in found.values() if each.full_name != each.name}
    said |= {Mention(None, each.name).key for each in found.values() if each.kind and each.dealings}
    return [each for key, each in found.items() if key not in said][:_MOST_PER_ITEM]


@forgettable(NAMES_KEPT)
def person(full_name: str) -> Mention:
    parts = full_name.endswith((">", ")")) and _MARKED.fullmatch(full_name)
    if not parts:
        return Mention(EntityKind.PERSON, full_name, True)
    handle = parts["address"] or parts["nickname"] or ""
    return Mention(EntityKind.PERSON, parts["name"], True, handle, parts["circle"] or "")


def as_shown(full_name: str) -> str:
    """A chat's key tells namesakes apart, but means nothing to a reader."""
    named = person(full_name)
    return named.name if _OF_A_KEY in named.circle else full_name


@forgettable(NAMES_KEPT)
def plain(name: str) -> str:
    """ "WEBER, ANN B." is "Ann Weber"."""
    words = natural_name(_ASIDE.sub("", name)).split()
    kept = [word for word in words[1:-1] if len(word.rstrip(".")) > 1]
    name = " ".join([*words[:1], *kept, *words[1:][-1:]]) or name
    return name.title() if name.isupper() and " " in name else name


def _recorded(item: Item) -> Iterator[Mention]:
    if item.project:
        yield Mention(EntityKind.PROJECT, item.project, is_exact=True)
    for _, _, tool in tooling.tools_shown(item):
        yield Mention(EntityKind.TOOL, tool.name, is_exact=True)


def _participants(item: Item, is_with_user: bool) -> Iterator[Mention]:
    message = item.as_message
    if item.pool in ("reading", "browsing", "agents") or message.assistant or message.automated:
        return
    addresses = {name: address for address, name in message.addresses.items() if name != address}
    lists = lists_on(message, item.title)
    for name, dealings in _dealings(item, is_with_user):
        if not name.strip() or name.casefold() in _NOBODY or name.startswith("agent:"):
            continue
        if name in lists:
            continue
        named = replace(person(name), dealings=dealings)
        if name in addresses:
            named = replace(named, name=name, handle=addresses[name], circle="")
            if not _is_an_individual(named, is_mail=True) and _CUT_SHORT.search(name):
                named = replace(named, name=named.handle, handle="")
        if _is_an_individual(named, is_mail=message.service == "mail"):
            is_first_name = _may_be_a_first_name(name) and not named.handle
            yield replace(named, circle=_circle(item)) if is_first_name else named


def _may_be_a_first_name(name: str) -> bool:
    is_short = len(name) <= _LONGEST_FIRST_NAME
    return name.isalpha() and name.istitle() and (is_short or _begins_with_a_given_name(name))


def _begins_with_a_given_name(name: str) -> bool:
    return names.is_given(name.partition(" ")[0])


def _dealings(item: Item, is_with_user: bool) -> Iterator[tuple[str, int]]:
    """Being on one list of recipients with somebody is no dealing with them."""
    message, attendees = item.as_message, item.as_event.attendees
    if item.author == ME:
        yield from ((name, _WRITTEN_TO // len(message.to)) for name in message.to)
        yield from ((name, _PRESENT * (len(message.cc) <= _FEW)) for name in message.cc)
    elif item.author:
        is_to_few = message.direct or (ME in message.to and len(message.to) <= _FEW)
        heard = _is_personal(item) * (_HEARD_FROM if is_to_few else _PRESENT)
        yield item.author, _WRITTEN_TO if is_with_user else heard
        yield from ((name, 0) for name in message.to if len(message.to) <= _FEW)
    yield from ((name, _HEARD_FROM * (len(attendees) <= 2 * _FEW)) for name in attendees)
    if prose.is_prose(item):
        yield from ((part.speaker, _PRESENT) for part in parts_of(item) if part.speaker)


def _is_personal(item: Item) -> bool:
    """Many notices and adverts are not marked as such, but they answer nobody, have no other
    recipient in sight and do not say "I"."""
    message = item.as_message
    if message.bulk:
        return False
    is_shared = len(message.to) + len(message.cc) > 1
    if message.service != "mail" or is_shared or is_reply_or_forward(item.title):
        return True
    author = plain(item.author or "")
    says_i = "@" not in author and wordings.pattern("first_person").search(prose.words_of(item))
    return bool(says_i or _begins_with_a_given_name(author))


def _is_an_individual(named: Mention, *, is_mail: bool) -> bool:
    if wordings.pattern("no_individual").search(named.name.partition("@")[0]):
        return False
    name = plain(named.name)
    if not is_mail or "@" in name:
        return True
    if _has_a_common_word(name) and not _begins_with_a_given_name(name):
        return False
    if _CUT_SHORT.search(name):
        return bool(named.handle) and _may_be_a_first_name(name)
    return bool(_NAME_SHAPE.fullmatch(name)) and STOP_WORDS.isdisjoint(fold(name).split()[1:-1])


def _has_a_common_word(name: str) -> bool:
    """As "Night Shift" has, and "Jin Park" has not."""
    telling = (word for n, word in enumerate(name.split()) if not n or len(word) > _LONGEST_HOMONYM)
    return any(map(names.is_common_word, telling))


def _circle(item: Item) -> str:
    """As far as a first name alone is likely to mean one person."""
    if item.kind is not Kind.MESSAGE:
        return ""
    service = item.as_message.service
    if item.as_message.direct and item.thread and service != "mail":
        chat = item.thread.partition("/")[0]
        return chat if _OF_A_KEY in chat else _OF_A_KEY + chat
    return service or item.project or ""


def _written(item: Item) -> Iterator[Mention]:
    if not (prose.is_prose(item) or item.kind in (Kind.COMMIT, Kind.EVENT, Kind.TASK)):
        return
    text, service = prose.words_of(item), item.as_message.service
    if service == "mail":
        text = f"{item.title}\n\n{text}"
    dealings = _WRITTEN_ABOUT if item.is_own_words else _PRESENT * _is_personal(item)
    things = [*_tools(text, item), *_projects(text), *_organisations(text)]
    things += _of_the_list(item)
    yield from (replace(each, dealings=dealings) for each in things)
    for each in _people(text, [thing.name for thing in things]):
        # In a conversation, a first name alone is of someone who has a fuller one there.
        if not service or (" " in each.full_name and item.is_own_words):
            yield replace(each, dealings=dealings)
    if item.is_own_words and item.kind is not Kind.COMMIT:
        for name in (*_names("proper_name", text), *_in_subject(item)):
            yield Mention(None, name, dealings=dealings)
    if item.kind is not Kind.COMMIT and (item.is_own_words or service == "mail"):
        yield from _hints(text, item)


def _hints(text: str, item: Item) -> Iterator[Mention]:
    """What the words around a name suggest that it is. These count for nothing until the user
    writes that name again and again."""
    hinted = {"software": EntityKind.TOOL, "repository": EntityKind.PROJECT}
    # On a list, what one works "with" or "on" is seldom a firm.
    is_letter = item.as_message.service == "mail" and not lists_on(item.as_message, item.title)
    if is_letter and (item.is_own_words or _is_personal(item)):
        hinted["counterpart"] = EntityKind.ORGANISATION
        places = _names("place", text)
        yield from (Mention(None, PLACE.format(name), dealings=0) for name in places)
    for wording, kind in hinted.items():
        for name in _names(wording, text):
            is_code = name.isupper() if kind is EntityKind.TOOL else not name[-1].isalpha()
            if not is_code and _may_be_a_thing(name, item):  # "DHCP" and "WPA2" are neither
                yield Mention(kind, name, dealings=0)


def _in_subject(item: Item) -> list[str]:
    """Any word of a subject may have a capital, so only those that are no common words count."""
    subject = bare_subject(item.title) if item.as_message.service == "mail" else ""
    words = _SUBJECT_WORD.findall(_LIST_TAG.sub("", subject))
    runs = groupby(words, lambda word: word[0].isupper() and _may_be_a_thing(word, item))
    return [" ".join(run) for is_name, run in runs if is_name]


def _may_be_a_thing(name: str, item: Item) -> bool:
    is_other = _begins_with_a_given_name(name) or lexicon.tool_named(name)
    is_word = len(name) < 2 or fold(name) in STOP_WORDS
    return not (is_other or is_word) and _is_distinctive(name) and not find_window(name, item.at)


def _of_the_list(item: Item) -> Iterator[Mention]:
    """A list is named for its project, by the tag of its subjects. "[PATCH]" is no list's name."""
    mail = item.as_message
    if (tags := _LIST_TAG.findall(item.title)) and (lists := lists_on(mail, item.title)):
        addresses = (address for address, name in mail.addresses.items() if name in lists)
        own = set(folded_words(" ".join([*lists, *addresses])))
        for tag in tags:
            if own.issuperset(folded_words(tag)):
                yield Mention(EntityKind.PROJECT, tag.replace("-", " "))


def _tools(text: str, item: Item) -> Iterator[Mention]:
    """Mail is about anything, so there only a tool's own spelling counts."""
    tools, is_mail = lexicon.tool_spellings(), item.as_message.service == "mail"
    is_anothers_mail = is_mail and not item.is_own_words
    for word in dict.fromkeys(lexicon.TERM.findall(_LINK.sub(" ", text))):
        tool = tools.get(word.lower())
        if not tool or (is_mail and word != tool.name):
            continue
        is_everyday = wordings.pattern("everyday_words").fullmatch(word)
        if is_everyday and is_anothers_mail:
            continue
        if not is_everyday or (word == tool.name and word in _IN_MID_SENTENCE.findall(text)):
            yield Mention(EntityKind.TOOL, tool.name, is_exact=True)


def _projects(text: str) -> Iterator[Mention]:
    found = _names("projects", text)
    return (Mention(EntityKind.PROJECT, name) for name in found if not lexicon.tool_named(name))


def _organisations(text: str) -> Iterator[Mention]:
    found = (name for name in _names("organisations", text) if not lexicon.tool_named(name))
    named = (name for name in found if not wordings.pattern("no_individual").fullmatch(name))
    return (Mention(EntityKind.ORGANISATION, name) for name in named if _is_distinctive(name))


def _is_distinctive(name: str) -> bool:
    """As "Acme Energy" is, and neither "Energy Marketing" nor a heading in capitals."""
    words = fold(name).replace("-", " ").split()
    return STOP_WORDS.isdisjoint(words[1:]) and not all(map(names.is_common_word, words))


def _people(text: str, things: list[str]) -> Iterator[Mention]:
    people = list(wordings.matches("people", text))
    circles = [_trimmed(parts.get("circle") or parts.get("role", "")) for parts in people]
    for parts, circle in zip(people, circles, strict=True):
        name = _trimmed(parts["name"])
        is_other = name in circles or any(name.split()[:1] == it.split()[:1] for it in things)
        is_word = name and re.search(rf"(?<![\w@/.]){re.escape(name.lower())}\b(?![@.]\w)", text)
        if name and not (is_other or is_word) and _may_be_a_person(name):
            yield Mention(EntityKind.PERSON, name, handle=parts.get("handle", ""), circle=circle)


def _names(wording: str, text: str) -> list[str]:
    found = (_trimmed(parts["name"]) for parts in wordings.matches(wording, text))
    return [name for name in dict.fromkeys(found) if len(name) > 1]


def _trimmed(name: str) -> str:
    """Without the words that were capitalised only for starting a sentence."""
    words = name.split()
    while words and (fold(words[0]) in STOP_WORDS or wordings.pattern("no_name").match(words[0])):
        words.pop(0)
    return " ".join(words)


def _may_be_a_person(name: str) -> bool:
    if name.isupper() or _has_a_common_word(name) or wordings.pattern("no_individual").search(name):
        return False
    return any(term.sort in (Sort.UNKNOWN, Sort.NAME) for term in lexicon.read(name))
