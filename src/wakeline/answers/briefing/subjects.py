"""The user's messages and journal lines, grouped by what they are about. Reports use these too."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import dropwhile

from apsw import Connection

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import MAIL, ME, SECTION_BREAK, Citation, Item
from wakeline.language.alphabets import CYRILLIC
from wakeline.language.commitments.detection import LONGEST_SENTENCE, promise_in
from wakeline.language.mail.addresses import bare_subject, topic_of
from wakeline.language.mail.senders import lists_on
from wakeline.language.phrasing import one_line
from wakeline.language.sentences import sentences
from wakeline.language.significance import Weight, has_thanks, is_pleasantry, weight_of
from wakeline.language.terms import terms
from wakeline.language.tokens import UNSPACED
from wakeline.store import items

FEWEST_WORDS = 4  # "Thanks, Ann" and "Yes, go on" tell nothing about a day
A_REMARK, A_FULL_MESSAGE = 3, 30  # words that mean something
FEWEST_LINES_ON_A_SUBJECT = 3
LONGEST_ADDRESS = 2  # words, as in "Hi Ann", "Best regards" and "Sam Lee"
BUSY_JOURNAL = 15  # lines

_PULL_REQUEST = lazy_regex(r"Merge pull request (#\d+) ")
_CLAUSE = lazy_regex(r"[^,\n]+")


@dataclass(frozen=True, slots=True)
class Said:
    """A message of the user's, or a line of their journal."""

    words: str
    cited: Citation
    to: Sequence[str] = ()
    is_mail: bool = False
    thread: str | None = None
    is_bare_thanks: bool = False

    @property
    def weight(self) -> Weight:
        return _reading(self.words)[0]

    @property
    def substance(self) -> int:
        return _reading(self.words)[1]


@forgettable(2048)
def _reading(words: str) -> tuple[Weight, int]:
    """The weight of its weightiest sentence, and how many of its words mean something."""
    weight = max(map(weight_of, sentences(words)), default=Weight.CHORE)
    return weight, min(sum(bool(terms(word)) for word in words.split()), A_FULL_MESSAGE)


@dataclass(frozen=True)
class Conversation:
    subject: str
    messages: list[Said]  # the latest first

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.messages for name in each.to))

    @property
    def is_mail(self) -> bool:
        return any(each.is_mail for each in self.messages)

    @property
    def has_decision(self) -> bool:
        return any(each.weight >= Weight.DECISION for each in self.messages)

    @cached_property
    def quotable(self) -> list[Said]:
        """Without small talk, the most telling first.

        In mail that is a decision, or else the last words on the subject; the shortest of mail
        has no words. A channel has no subject, so there only what the user decided, did or took
        on tells of their work.
        """
        if not self.is_mail:
            deeds = filter(_is_a_deed, self.messages)
            return sorted(deeds, key=lambda it: (it.weight, it.substance), reverse=True)
        subject = _terms(self.subject)

        def rank(mail: Said) -> tuple[bool, bool, int]:
            is_on_subject = not subject.isdisjoint(_terms(mail.words))
            is_full = mail.substance >= A_FULL_MESSAGE // 2
            enough = min(mail.substance, A_REMARK + 1)
            return mail.weight >= Weight.DECISION, is_on_subject or is_full, enough

        mail = [it for it in self.messages if not it.is_bare_thanks]
        said = [it for it in mail if it.weight >= Weight.DECISION or _says_something(it)]
        return sorted(said or mail, key=rank, reverse=True)


def _is_a_deed(message: Said) -> bool:
    if message.weight >= Weight.DECISION:
        return True
    is_work = message.weight >= Weight.FIX or _promises(message.words, message.cited.at)
    return is_work and message.substance > A_REMARK


@forgettable(2048)
def _promises(words: str, at: datetime) -> bool:
    return any(promise_in(each, at) for each in sentences(words) if len(each) <= LONGEST_SENTENCE)


@forgettable(2048)
def _terms(words: str) -> frozenset[str]:
    return frozenset(terms(words))


def said_in(message: Item) -> Said:
    words, is_mail = _without_pleasantries(prose_of(message)), message.as_message.service == MAIL
    is_thanks = is_mail and _is_bare_thanks(message.text.partition(SECTION_BREAK)[0], message.at)
    return Said(words, message.citation, readers_of(message), is_mail, message.thread, is_thanks)


@forgettable(512)
def _is_bare_thanks(body: str, at: datetime) -> bool:
    """With no more than a greeting, a name and other pleasantries around it."""

    def is_polite(clause: str) -> bool:
        is_address = _is_courtesy(clause) and len(clause.split()) <= LONGEST_ADDRESS
        is_deed = weight_of(clause) > Weight.ORDINARY
        return (is_address or is_pleasantry(clause)) and not (is_deed or _promises(clause, at))

    clauses = (it.strip() for part in _CLAUSE.findall(body) for it in sentences(part))
    return has_thanks(body) and all(map(is_polite, clauses))


def readers_of(message: Item) -> list[str]:
    """The people that it went to. A list or a channel is named by its title."""
    sent = message.as_message
    if not sent.to or (sent.service != MAIL and not sent.direct):
        return []
    others = {ME, *lists_on(sent, message.title)}
    return [name for name in sent.to if name not in others]


def prose_of(message: Item) -> str:
    """In one line, without attachments, signature, greeting and farewell."""
    body = message.text.partition(SECTION_BREAK)[0]
    if message.as_message.service != MAIL:
        return " ".join(body.split())
    return "" if body == message.title else _letter(body)  # or it was passed on without a word


@forgettable(512)
def _letter(body: str) -> str:
    lines = body.splitlines()
    for _ in range(2):  # from either end
        lines = list(dropwhile(_is_courtesy, lines))[::-1]
    return " ".join(" ".join(lines).split())


@forgettable(512)
def _without_pleasantries(prose: str) -> str:
    return " ".join(each for each in sentences(prose) if not is_pleasantry(each))


def _is_courtesy(line: str) -> bool:
    """Such as "Dear Ann," or "Thanks", but not the short end of a wrapped sentence."""
    words = line.split()
    ends_a_sentence = len(words) > 1 and words[-1].islower() and line.rstrip().endswith(".")
    is_short = len(words) < FEWEST_WORDS and "?" not in line and not ends_a_sentence
    return not words or (is_short and words[0][0].isupper())


def conversations(newest_first: Iterable[Said]) -> list[Conversation]:
    """Those in which the user said something: decisions first, and then by how much."""
    groups: dict[str, list[Said]] = {}
    for each in newest_first:
        groups.setdefault(topic_of(each.cited.title) or each.thread or each.cited.id, []).append(
            each
        )
    found: list[tuple[set[str], Conversation]] = []
    for topic in sorted(groups, key=len, reverse=True):
        words, messages = set(topic.split()), groups[topic]
        new = Conversation(one_line(bare_subject(messages[0].cited.title)), messages)
        # "Contract price" goes on from "Contract price for the mill", with the same people.
        wider = (it for its, it in found if words <= its and {*it.people} & {*new.people})
        if same := next(wider, None):
            same.messages.extend(messages)
            same.messages.sort(key=lambda each: each.cited.at, reverse=True)
        else:
            found.append((words, new))
    return sorted(
        (it for _, it in found if it.has_decision or any(map(_counts, it.messages))),
        key=lambda it: (it.has_decision, sum(each.substance for each in it.messages)),
        reverse=True,
    )


def _counts(message: Said) -> bool:
    """A short mail still deals with its subject. A short line in a chat has none."""
    return not message.is_bare_thanks if message.is_mail else _says_something(message)


def _says_something(message: Said) -> bool:
    """More than its reader's name and a cheer."""
    return len(_terms(message.words) - _terms(" ".join(message.to))) >= A_REMARK


@dataclass(frozen=True, slots=True)
class Subject:
    name: str  # empty for the lines that share none
    lines: list[Said]  # the weightiest first

    def told(self, room: int, already: Collection[Said] = ()) -> list[Said]:
        """So many different ones, and more if that would cut a release or a decision."""
        seen, fresh = {line.words for line in already}, list[Said]()
        for line in self.lines:
            if len(fresh) >= (3 * room if line.weight >= Weight.DECISION else room):
                break
            if line.words not in seen:
                seen.add(line.words)
                fresh.append(line)
        return fresh


def commit_subject(db: Connection, commit: Item) -> str:
    """The title, but for a merged pull request, which is named in the line below it."""
    merged = _PULL_REQUEST.match(commit.title)
    if commit.title and not merged:
        return one_line(commit.title)
    text = (items.get(db, commit.id) or commit).text
    first, _, rest = text.partition("\n\n")
    if merged and rest and not commit.as_commit.files:
        return one_line(f"{rest.splitlines()[0]} ({merged[1]})")
    return one_line(first)


def is_committed(path: str, edited: datetime, commits: Iterable[Item]) -> bool:
    """Whether one of these holds a file's last edit."""
    later = (it for it in commits if it.at >= edited)
    return any(file["path"] == path for commit in later for file in commit.as_commit.files)


@forgettable(64)
def lines_of(entry: str) -> list[str]:
    """Of an entry that was put in one line."""
    return [line for part in entry.split("; ") for line in sentences(part)]


def by_weight(lines: Sequence[Said]) -> list[Said]:
    """Of equals, a deed that the journal seldom tells of comes before its routine."""
    openings = Counter(each.words.partition(" ")[0] for each in lines)
    return sorted(
        lines, key=lambda it: (-it.weight, openings[it.words.partition(" ")[0]], -it.substance)
    )


def subjects(unordered: Sequence[Said], most: int) -> list[Subject]:
    """What a busy journal keeps coming back to, and last all the rest."""
    lines = by_weight(unordered)
    named: dict[tuple[str, ...], str] = {}
    leading = Counter[tuple[str, ...]]()
    holding = defaultdict[tuple[str, ...], set[int]](set)
    for place, line in enumerate(lines):
        objects = _objects(line.words)
        leading.update(key for key, _ in objects[:1])
        for key, word in objects:
            named.setdefault(key, word)
            holding[key].add(place)
    # "Bug" and "thread" recur too, but mostly behind the word that says which.
    candidates = [key for key, count in leading.items() if 2 * count >= len(holding[key])]
    left = set(range(len(lines)))

    def subject(name: str, places: set[int]) -> Subject:
        return Subject(name, [lines[place] for place in sorted(places)])

    found: list[Subject] = []
    while candidates and len(found) < most:
        key = max(candidates, key=lambda key: len(holding[key] & left))
        if len(places := holding[key] & left) < FEWEST_LINES_ON_A_SUBJECT:
            break
        found.append(subject(named[key], places))
        left -= places
    return [*found, subject("", left)] if left else found


@forgettable(2048)
def _objects(line: str) -> list[tuple[tuple[str, ...], str]]:
    """The words after its verb, with their terms. The one that says which thing comes first."""
    words = [(tuple(terms(word)), word) for word in UNSPACED.findall(line)]
    objects = [(key, word) for key, word in words if key][1:]
    return objects[::-1] if CYRILLIC.match(line) else objects
