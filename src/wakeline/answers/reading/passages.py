"""What is read for a question: likely passages as plain text, each led by who said it and when."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath

from wakeline.answers.context import Context
from wakeline.answers.reading.asked import Asked, Wants
from wakeline.answers.views.excerpts import unmarked
from wakeline.core.answer import Language
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME, SECTION_BREAK, Citation, Item, Kind
from wakeline.language.markdown import split_front_matter
from wakeline.language.parts import is_marked_up
from wakeline.language.phrasing import language_of_text
from wakeline.language.sentences import sentence_spans
from wakeline.language.terms import terms
from wakeline.search.citing import Cited
from wakeline.search.likely import Likely, LikelyPassage, Place
from wakeline.store import items

# In characters. The models' time grows with every one.
LONGEST_UNCUT, STRETCH, LONGEST_TITLE = 460, 380, 80
NEARBY, NAMED_RECIPIENTS = 600, 10
SAID = (Kind.MESSAGE, Kind.COMMIT, Kind.SPEECH)
REDUCED = (Kind.SCREEN, Kind.SPEECH)
_ADDRESS = lazy_regex(r"https?://(?:www\.)?([^\s/>)]+)/[^\s>)]{12,}")
_LIST_TAG = lazy_regex(r"\[[\w-]+\] ")  # which a mailing list puts in every subject
_DIGEST = lazy_regex(r"(?i)^(?!re:).* digest, vol \d")  # the subject of Mailman's
_COMMENT_MARK = lazy_regex(r"^[ \t]*(?:#+|//[/!]?|--|\*)(?: |$)", re.MULTILINE)
_CLUTTER = [
    (lazy_regex(pattern, re.MULTILINE), plain)
    for pattern, plain in (
        (r"\r|^[ \t]*(?:> ?)+", ""),
        (r"^\[?\d\d?:\d\d(?: [AP]M)?\]? <\W?([^>\n]+)>", r"\1:"),  # a line of IRC
        (r"^ ?(?:Sent|To|[Cc]c|Subject):\s.*\n|-{3,} ?Original Message", ""),  # of a quoted mail
        (r"[-=_*~─]{4,}|```\w*", " "),  # a rule or a fence
        (r"[ \t\xa0]+", " "),
        (r"^ | $", ""),
    )
]


@dataclass(frozen=True)
class Part:
    """The words of one Item within a Passage."""

    item: Item
    text: str
    author: str | None
    at: datetime
    is_dated: bool  # whether `at` is when this was said, and not just when a file was saved
    is_loose_words: bool  # the stems that screen and speech are cut to
    header: str  # who said it, where and when
    within_item: tuple[int, int]
    start: int = 0  # in the Passage's text

    @property
    def citation(self) -> Citation:
        return replace(self.item.citation, position=self.item.position(*self.within_item))

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return list(sentence_spans(self.text))


@dataclass(frozen=True)
class Passage:
    text: str  # as the models read it: a header, then the parts
    parts: list[Part]  # several for an exchange of messages
    found: LikelyPassage
    nearby: str  # the text on both sides of it, and all who took part
    rank: int = 0  # among those that search proposed

    @property
    def words(self) -> str:
        return self.text[self.parts[0].start :]

    @cached_property
    def language(self) -> Language:
        return language_of_text(self.words)

    @cached_property
    def nearby_terms(self) -> set[str]:
        return self.terms.union(terms(self.nearby))

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(self.text))


def passages_of(asked: Asked, likely: Likely, context: Context) -> list[Passage]:
    """The likeliest first, as far as words and vectors can tell. Copies come once."""
    made: dict[str, Passage] = {}
    with context.store.read() as db:
        stored = items.by_seqs(db, {at.seq for each in likely.passages for at in each.exchange})

        def cite(place: Place) -> Cited:
            return context.search.citing.passage(db, stored[place.seq], place.start, place.stop)

        for found in (each for each in likely.passages if each.found.seq in stored):
            parts = []
            for place in _joined(found.exchange, stored):
                is_last = (place.seq, place.stop) == found.exchange[-1][::2]
                cited = _continued(place, found.following if is_last else None, cite)
                cited = replace(cited, at=likely.starts.get(place.seq, cited.at))
                parts.append(_part(asked, stored[place.seq], cited))
            if parts := [part for part in parts if part.text]:
                passage = _passage(parts, found, _nearby(stored[found.found.seq], found.found))
                made.setdefault(passage.text, passage)
    best = max((each.score for each in likely.passages), default=0) or 1

    def promise(it: Passage) -> float:
        words = 2.5 * asked.share_in(it.terms) + 2 * asked.share_in(it.nearby_terms)
        age = asked.wants_latest * share_newer(it, made.values())
        return 3 * it.found.score / best + 2 * (it.found.similarity or 0) + words - age

    ranked = sorted(made.values(), key=promise, reverse=True)
    return [replace(each, rank=rank) for rank, each in enumerate(ranked)]


def share_newer(passage: Passage, among: Collection[Passage]) -> float:
    return sum(each.parts[-1].at > passage.parts[-1].at for each in among) / len(among)


def _joined(places: list[Place], stored: dict[int, Item]) -> Iterator[Place]:
    """Neighbouring passages of one message are one part. Those of minutes are several people's."""
    current, *rest = (place for place in places if place.seq in stored)
    for place in rest:
        if place.seq == current.seq and stored[place.seq].kind in SAID:
            current = current._replace(stop=place.stop)
        else:
            yield current
            current = place
    yield current


def _continued(place: Place, following: Place | None, cite: Callable[[Place], Cited]) -> Cited:
    """Words that end in a colon come with the list, command or quotation that they announce."""
    own = cite(place)
    if not (following and following.seq == place.seq and own.text.endswith(":")):
        return own
    rest = cite(following)
    is_alike = (rest.author, rest.at, rest.headings) == (own.author, own.at, own.headings)
    return cite(place._replace(stop=following.stop)) if is_alike else own


def _part(asked: Asked, item: Item, cited: Cited) -> Part:
    text = item.text[cited.start : cited.stop] if asked.wants_link else cited.text
    if not asked.wants_link and len(_ADDRESS.findall(text)) > 1:
        text = _ADDRESS.sub(r"\1/…", text)
    if not cited.start:
        text = split_front_matter(text)[1] or text
    if item.pool == "code" and not is_marked_up(item):
        text = _COMMENT_MARK.sub("", text)
    if _DIGEST.match(item.title):  # its sender only passes on what others wrote
        cited = replace(cited, author=None)
    for clutter, plain in _CLUTTER:
        text = clutter.sub(plain, text)
    text = _closest_stretch(asked, unmarked(text.replace(SECTION_BREAK, "\n")).strip())
    is_loose_words = item.kind in REDUCED and cited.start >= len(item.readable_text)
    header = _header(asked, item, cited, text)
    within = cited.start, cited.stop
    return Part(item, text, cited.author, cited.at, cited.is_dated, is_loose_words, header, within)


def _closest_stretch(asked: Asked, text: str) -> str:
    """Of a long text, the run of sentences that holds most of the question, and what follows."""
    if len(text) <= LONGEST_UNCUT:
        return text
    spans = list(sentence_spans(text))
    held = [set(terms(text[start:end])) for start, end in spans]
    stretches = []
    for first, (start, _) in enumerate(spans):
        last = max(bisect_right(spans, start + STRETCH, key=lambda span: span[1]) - 1, first)
        share = asked.share_in(set().union(*held[first : last + 1]))
        opening = asked.share_in(set().union(*held[first : (first + last) // 2 + 1]))
        stretches.append((share + opening / 4, -start, spans[last][1]))
    _, start, end = max(stretches)
    return text[-start : min(end, -start + 2 * STRETCH)]


def _passage(parts: list[Part], found: LikelyPassage, nearby: str) -> Passage:
    text = parts[0].header
    placed: list[Part] = []
    for part in parts:
        if placed and part.item.kind in SAID:
            text += f" {_speaker(part.author)}:"
        text += " " * bool(text)
        placed.append(replace(part, start=len(text)))
        text += part.text.replace("\n", " ")
    return Passage(text, placed, found, nearby)


def _nearby(item: Item, place: Place) -> str:
    text = item.text[max(place.start - NEARBY, 0) : place.stop + NEARBY]
    people = [item.author or "", *item.as_message.to[:NAMED_RECIPIENTS]]
    return " ".join([text, item.title, item.project or "", *people])


def _header(asked: Asked, item: Item, cited: Cited, text: str) -> str:
    """In prose, which the models learnt from, and without what this question has no use for."""
    is_path = item.as_file.path and item.as_file.path.endswith(item.title)
    title = PurePosixPath(item.title).stem if is_path else _LIST_TAG.sub("", item.title)
    names = dict.fromkeys([title, cited.version or "", *cited.headings[-1:]])
    if item.project and not asked.terms.isdisjoint(terms(item.project)):
        names = {item.project: None} | names
    about = [f"{name[:LONGEST_TITLE]}." for name in names if name and name not in text]
    is_said = cited.author and item.kind in SAID
    if cited.is_dated and (asked.window or asked.wants is Wants.TIME):
        about.append(f"On {cited.at.day} {cited.at:%B %Y}{',' if is_said else ':'}")
    if is_said:
        to = next(iter(item.as_message.to), ME)
        may_be_asked = asked.wants is Wants.PERSON and not item.as_message.bulk
        is_telling = to != ME and ("@" not in to or may_be_asked)
        about.append(f"{_speaker(cited.author)} wrote" + (f" to {to}:" if is_telling else ":"))
    return " ".join(about)


def _speaker(author: str | None) -> str:
    return "I" if author == ME else author or "Someone"
