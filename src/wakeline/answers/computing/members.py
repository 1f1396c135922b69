"""Short lines from many Items, picked by the reading models: a list's members, or deeds."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from wakeline.answers.computing.mentions import is_done, is_jotted
from wakeline.answers.context import Context
from wakeline.answers.reading.asked import Asked
from wakeline.answers.reading.passages import Part, passages_of
from wakeline.core.errors import Unavailable, Unreadable
from wakeline.core.records import MAIL, ME, Kind
from wakeline.core.scope import Scope
from wakeline.language.terms import terms
from wakeline.models.reader import Reader
from wakeline.store import overruled
from wakeline.store.happenings import Happening, of_item, subject_of

LINES_RANKED, MOST_MEMBERS, LINES_MARKED, LINES_VERIFIED = 16, 8, 6, 8
SHORT, LONGEST = 70, 240  # characters
LEAST_SHARE = 0.5  # of the question's words, by their weight
LEAST_FIT, AS_GOOD = 2, 3  # logits; under the first, lines that only share words rank as high
ALIKE, COSINE_LOGITS = 0.55, 8
# Logits that a line needs with the deed's verb, with another, and how far under the truest.
SAME_VERB, OTHER_VERB, AS_TRUE = 1.8, 3.5, 1.5


class Line(NamedTuple):
    words: str
    part: Part
    is_subject: bool = False

    @property
    def text(self) -> str:
        return f"{self.part.header} {self.words}".strip()

    @property
    def author(self) -> str | None:
        return self.part.author or (ME if self.part.item.is_own_words else None)

    @property
    def happening(self) -> Happening:
        part = self.part
        own = of_item(part.item)
        return own._replace(at=part.at.timestamp(), author=part.author, quote=self.words)


def members_of(question: str, sort: str, scope: Scope, context: Context) -> dict[Happening, str]:
    """Each line with its member in a few words."""
    if not (sort and context.reader and context.reader.is_ready):
        return {}
    lines = _Lines(question, scope, context, sort)
    with suppress(Unavailable, Unreadable):
        for chosen in lines.members(context.reader):
            if len(members := _named(chosen, lines.asked, context.reader)) > 1:
                return members
    return {}


def reworded(
    deed: str, authors: Collection[str], exact: list[Happening], scope: Scope, context: Context
) -> list[Happening]:
    """The lines that tell of a deed in other words: "Sent the stickers" for "mail out stickers".

    With another verb, they must be about as true of it as the best, which may be `exact`.
    """
    if not (context.reader and context.reader.is_ready):
        return []
    reader, lines = context.reader, _Lines(deed, scope, context)
    known = {each.quote for each in exact}
    told = lines.likeliest(
        each
        for each in lines.everywhere()
        if each.part.is_dated or is_jotted(each.part.item)
        if is_done(each.words) and each.words not in known
        if not authors or each.author in authors
    )
    cosines = {it: context.knowledge.similarity(deed, it) for it in (each.words for each in told)}
    alike = sorted((it for it in cosines if cosines[it] >= ALIKE), key=cosines.__getitem__)
    texts = [*alike[-LINES_VERIFIED:], *(each.quote for each in exact[:1] if alike)]
    with suppress(Unavailable, Unreadable):
        opinions = reader.opinions(f"Did I {deed}?", [(f"I wrote: {it}", "") for it in texts])
        truth = {
            text: opinion.affirms
            + opinion.answers / 2
            + COSINE_LOGITS * (context.knowledge.similarity(deed, text) - ALIKE)
            for text, opinion in zip(texts, opinions, strict=True)
            if opinion.affirms > 0
        }
        verb, least = set(terms(deed)[:1]), max(OTHER_VERB, max([0, *truth.values()]) - AS_TRUE)
        return [
            each.happening
            for each in told
            if truth.get(each.words, 0) >= (SAME_VERB if verb <= set(terms(each.words)) else least)
        ]
    return []


class _Lines:
    """Those worth judging: they stand near the question's names, and have others of its words."""

    def __init__(self, question: str, scope: Scope, context: Context, sort: str = "") -> None:
        self.asked, self._context = Asked(question, context.now), context
        words = self.asked.words
        projects = {word: it for word in words if (it := context.project_meant(word.text))}
        self._scope = scope.within(project=next(iter(projects.values()), None))
        self._sort = set(terms(sort)[-1:])
        self._optional = {*terms(sort), *(word.stem for word in projects)}

    def members(self, reader: Reader) -> Iterator[list[Line]]:
        """Subjects first, since each tells of one thing. A commit's may use other words."""
        asked, parts = self.asked, list(self._parts(self._scope))
        if asked.is_past or asked.is_about_me:
            commits = [*map(_subject, self._parts(self._scope.within(["commits"])))]
            mails = [_subject(it) for it in parts if (it.item.thread or "").startswith(MAIL)]
            named = (it for it in mails if self._share(it.words) >= LEAST_SHARE)
            yield _close(self.likeliest([*commits, *named]), asked, reader)
            yield self._narrowed(commits, mails, reader)
        sentences = (it for part in parts for it in _sentences(part) if self._share(it.words))
        near = (each for each in sentences if self._share(each.text) >= LEAST_SHARE)
        yield _close(self.likeliest(near), asked, reader)

    def everywhere(self) -> Iterator[Line]:
        for part in (*self._parts(self._scope.within(["commits"])), *self._parts(self._scope)):
            lines = [_subject(part)] if part.item.kind is Kind.COMMIT else _sentences(part)
            yield from (each for each in lines if self._share(each.words))

    def likeliest(self, lines: Iterable[Line]) -> list[Line]:
        """Without those that the user has rejected."""
        ranked = sorted(lines, key=lambda it: -self.asked.share_in(set(terms(it.words))))
        with self._context.store.read() as db:
            verdicts = overruled.in_items(db, self._scope, {it.part.item.id for it in ranked})
        standing = (
            line
            for line in ranked
            if not any(it.is_in(line.words) for it in verdicts.get(line.part.item.id, ()))
        )
        return list({(it.words, it.part.at): it for it in standing}.values())[:LINES_RANKED]

    def _narrowed(self, commits: list[Line], mails: list[Line], reader: Reader) -> list[Line]:
        """Few subjects are one person's, or of one sort in one period, so less will do for them."""
        asked = self.asked
        named = {it for word in asked.names for it in self._context.people_called(word.text)}
        if theirs := [each for each in commits if each.author in named][:LINES_VERIFIED]:
            opinions = reader.opinions(asked.text, [(each.text, "") for each in theirs])
            return [it for it, opinion in zip(theirs, opinions, strict=True) if opinion.answers > 0]
        of_the_sort = (it for it in (*commits, *mails) if self._sort <= set(terms(it.words)))
        telling = (each for each in of_the_sort if self._share(each.words))
        return self.likeliest(telling)[:MOST_MEMBERS] if asked.window else []

    def _parts(self, scope: Scope) -> Iterator[Part]:
        asked = self.asked
        likely = self._context.search.passages(asked.text, scope, self._context.now)
        asked.weigh(likely)
        due = asked.exact_terms
        for passage in passages_of(asked, likely, self._context):
            if all(asked.is_in(term, passage.nearby_terms) for term in due - self._optional):
                yield from (part for part in passage.parts if part.item.pool != "code")

    def _share(self, text: str) -> float:
        most = 1 - self.asked.share_in(self._optional)
        return self.asked.share_in(set(terms(text)) - self._optional) / most if most > 0 else 0


def _subject(part: Part) -> Line:
    return Line(subject_of(part.item.title), part, is_subject=True)


def _sentences(part: Part) -> Iterator[Line]:
    for start, end in part.sentences:
        words = " ".join(part.text[start:end].split())
        if len(words) <= LONGEST:
            yield Line(words, part)


def _close(lines: list[Line], asked: Asked, reader: Reader) -> list[Line]:
    fits = reader.relevance(asked.text, [each.text for each in lines])
    least = max(LEAST_FIT, max(fits, default=0) - AS_GOOD)
    ranked = sorted(zip(fits, lines, strict=True), key=lambda pair: -pair[0])
    close = [line for fit, line in ranked if fit >= least][:MOST_MEMBERS]
    return close if len(close) > 1 else []


def _named(lines: list[Line], asked: Asked, reader: Reader) -> dict[Happening, str]:
    """A subject names its member itself. A sentence may only speak of them all, so the reader
    must find one in it.
    """
    is_marked = asked.language == "en"
    told_of = [each for each in lines if not each.is_subject][: LINES_MARKED * is_marked]
    marks = zip(told_of, reader.marks(asked.text, [each.text for each in told_of]), strict=True)
    marked = {it.words: it.text[mark.start : mark.end] for it, mark in marks if mark.margin > 0}
    named: dict[Happening, str] = {}
    told = set(asked.terms)
    for line in lines:
        is_whole = len(line.words) <= SHORT and (line.words in marked or not is_marked)
        name = line.words if is_whole or line.is_subject else marked.get(line.words)
        if name and not told.issuperset(terms(name)):
            told.update(terms(name))
            named[line.happening] = name
    return named
