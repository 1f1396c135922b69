"""A sentence that may answer: how much of it to quote, and the few words to lead with."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from wakeline.answers.names import is_named_in
from wakeline.answers.reading.asked import Asked, Wants
from wakeline.answers.reading.passages import SAID, Part, Passage
from wakeline.answers.words import words_of
from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME, Kind
from wakeline.language.dates import Window, find_window
from wakeline.language.numbers import NUMBER_WORDS
from wakeline.language.phrasing import language_of_text
from wakeline.language.terms import terms
from wakeline.models.reader import Mark, Opinion

QUOTE_CHARACTERS, LEAD_CHARACTERS, BEFORE_THE_MARK = 340, 70, 120
SURE_MARGIN, STANDS_ALONE_MARGIN, STANDS_ALONE_FIT = 0, 7, 1.5  # logits
AGREED, DISPUTED = -1.5, -4  # the log of the verifier's chance for the marked words
AFFIRMED, DENIED = 0, -1  # the verifier leans to "no", which is also its word for "not told"
SHORT_REPLY, COPY_CHARACTERS = 160, 30
SAYS_IT_ALL, SAYS_MOST = 0.99, 0.5  # shares of the question
ENTRIES_OF_A_LIST = 4
ARTICLE_CHARACTERS = 3_000
_NUMBER = lazy_regex(
    rf"""(?<![\w.,/:-])[$€£₽]?\.?\d(?:[\d.,:/–-]|\s(?=\d{{3}}\b))*(?<![.,:/–-])\w*%?
    |\b(?:{"|".join(NUMBER_WORDS)})\b""",
    re.IGNORECASE | re.VERBOSE,
)
_REST_OF_NUMBER = lazy_regex(r"(?<=\d)\d*(?:[.,:-]\d+| \d{2,}\b)*")
_NAME = lazy_regex(r"(?<=[\w,:;—-] )(?:@\w+|[A-ZА-ЯЁ][^\W\d_]+(?: [A-ZА-ЯЁ][^\W\d_]+)*)")
_CLOCK = lazy_regex(r"\b\d\d?(?::\d\d| ?[ap]\.?m\b)|\bnoon\b", re.IGNORECASE)
_REASON = lazy_regex(
    r"\b(?:because|since|so that|due to|reason|in order to|otherwise|caus\w+|as it|to avoid"
    r"|потому|так как|поскольку|из-за|чтобы|причин\w+)\b",
    re.IGNORECASE,
)
DENIAL = lazy_regex(r"\b(?:no|not|never|cannot|не|нет|нельзя)\b|n['’]t\b", re.IGNORECASE)
_UNSETTLED = lazy_regex(
    r"\?|['’]ll\b|\b(?:if|will|would|should|could|might|may|maybe|want|need|plan|todo|until|unless"
    r"|если|бы|надо|нужно|хочу|будет)\b",
    re.IGNORECASE,
)
_QUALIFIED = lazy_regex(r"\b(?:to|but|но)\b", re.IGNORECASE)
_OUTCOME = lazy_regex(
    r"(?i)(?:so|therefore|hence|that['’]s why|as a result|поэтому|в результате)\b"
)
_DOER = ("i", "we")  # with "my" or "me", the doer is somebody else
_ONESELF = (*_DOER, "me", "my")
_CLAUSE_BREAK = lazy_regex(r"[,;:()—]| - ")


class Lead(NamedTuple):
    """The answer in a few words. `words` are the source's own, and `author` is who wrote them."""

    kind: Literal["words", "author", "day", "yes", "no"]
    value: str | date = ""


@dataclass(eq=False)
class Statement:
    asked: Asked
    passage: Passage
    part: Part
    number: int  # of the sentence in its part
    passage_fit: float  # to the question, as a logit
    mark: Mark | None  # its passage's
    own_fit: float | None = None  # if it was ranked by itself
    opinion: Opinion | None = None  # if it was verified
    seems_right: float = 0  # by the verifier's state; 0 for an average one
    is_beside_rejected: bool = False  # so the sentences around it may not be quoted
    signals: dict[str, float] = field(default_factory=dict)
    score: float = 0

    @cached_property
    def sentence(self) -> str:
        return " ".join(self.part.text[slice(*self.part.sentences[self.number])].split())

    @property
    def place(self) -> tuple[str, int, int]:
        return self.passage.text, self.part.start, self.number

    @property
    def alone(self) -> str:
        """As the models read it without the rest of its passage."""
        return f"{self.part.header} {self.sentence}".strip()

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(self.alone))

    @cached_property
    def is_foreign(self) -> bool:
        return language_of_text(self.part.text) != self.asked.language

    @property
    def turn_before(self) -> Part | None:
        parts = self.passage.parts
        return next((one for one, other in pairwise(parts) if other is self.part), None)

    @property
    def replies_to(self) -> "Statement | None":
        """The turn before, if the quote cannot be understood without it."""
        before = self.turn_before
        if not before or len(self.quote) > SHORT_REPLY:
            return None
        if not (self._adds_words(before.text) or before.text.endswith("?")):
            return None
        return replace(self, part=before, number=len(before.sentences) - 1, mark=None, own_fit=None)

    @property
    def holds_the_mark(self) -> bool:
        start, end = self.part.sentences[self.number]
        return self.mark is not None and start <= self.mark.start - self.part.start < end

    @property
    def quotes_the_mark(self) -> bool:
        start, end = self._stretch
        shown = range(start, min(end, start + QUOTE_CHARACTERS))
        return self.mark is not None and self.mark.start - self.part.start in shown

    @property
    def is_marked_in_header(self) -> bool:
        return self.mark is not None and self.mark.start < len(self.passage.parts[0].header)

    @cached_property
    def span(self) -> str:
        """The words here or in the header that the marker took for the answer, however unsure."""
        mark, text = self.mark, self.passage.text
        if not (mark and (self.holds_the_mark or self.is_marked_in_header)):
            return ""
        start = text.rfind(" ", 0, mark.start + 1) + 1  # it may begin or end within a number
        rest = _REST_OF_NUMBER.match(text, mark.end)
        return _balanced(" ".join(text[start : rest.end() if rest else mark.end].split()))

    @cached_property
    def marked(self) -> str:
        """The span, if one model is sure of it and the other does not dispute it."""
        is_sure = self.mark is not None and self.mark.margin > SURE_MARGIN
        if self.opinion:
            is_sure = self.opinion.agrees > (DISPUTED if is_sure else AGREED)
        return self.span if is_sure else ""

    @property
    def claim(self) -> tuple[str, str]:
        """What the verifier reads: what would be shown, and the words that would lead."""
        part, before = self.part, self.turn_before
        opening = part.header
        if before and len(self.quote) <= SHORT_REPLY:
            start = self.passage.text.find(" ", max(before.start, part.start - SHORT_REPLY) - 1) + 1
            opening = f"{before.header} {self.passage.text[start : part.start]}"
        return " ".join(f"{opening} {self.quote}".split()), self.span

    @cached_property
    def quote(self) -> str:
        start, end = self._stretch
        is_cut = start > self.part.sentences[self.number][0]
        return "…" * is_cut + self.part.text[start:end].removesuffix(";")

    def shows(self, other: "Statement") -> bool:
        """Whether its quote holds the other sentence, or a copy such as a digest makes."""
        if other.part is not self.part:
            return len(other.sentence) > COPY_CHARACTERS and other.sentence == self.sentence
        (start, end), (first, last) = self._stretch, other.part.sentences[other.number]
        return first < end and start < last

    @cached_property
    def _stretch(self) -> tuple[int, int]:
        """The sentence, and those around it unless it stands alone."""
        spans, text = self.part.sentences, self.part.text
        start, end = spans[self.number]
        if self.mark and self.holds_the_mark and end - start > QUOTE_CHARACTERS:
            late = self.mark.start - self.part.start - BEFORE_THE_MARK
            return max(text.find(" ", late, end) + 1, start) if late > start else start, end
        if self._stands_alone():
            return start, end
        after, before = spans[self.number + 1 :], spans[: self.number][::-1]
        if before and _OUTCOME.match(self.sentence) and end - before[0][0] <= QUOTE_CHARACTERS:
            start = before.pop(0)[0]
        for _, later in after:
            end = later if end - start < QUOTE_CHARACTERS * 0.8 else end
        for earlier, _ in before:
            is_needed = end - start < SHORT_REPLY or self._adds_words(text[earlier:start])
            start = earlier if is_needed and end - earlier <= QUOTE_CHARACTERS else start
        return start, end

    def _adds_words(self, text: str) -> bool:
        return self.asked.share_in(set(terms(text)) - self.terms) > 0

    @property
    def _is_listed(self) -> bool:
        """Whether it is one of many short entries, whose neighbours tell of other things."""
        text, spans = self.part.text, self.part.sentences
        entries = sum(text[end - 1] == ";" for _, end in spans)
        return entries >= max(len(spans) - 2, ENTRIES_OF_A_LIST)

    def _stands_alone(self) -> bool:
        asked = self.asked
        if self.is_beside_rejected:
            return True
        if "?" in self.sentence or self.sentence.endswith(":") or not self.has_what_is_wanted:
            return False
        if asked.wants in (Wants.REASON, Wants.ACCOUNT) and not _REASON.search(self.sentence):
            return False
        if self._is_listed and asked.share_in(set(terms(self.sentence))):
            return True
        if self.own_fit is not None:
            return self.own_fit > self.passage_fit + STANDS_ALONE_FIT
        if self.mark and self.holds_the_mark and self.mark.margin > STANDS_ALONE_MARGIN:
            return asked.share_in(self.terms) >= asked.share_in(self.passage.terms)
        return not self.mark and asked.share_in(self.terms) >= asked.share_in(self.passage.terms)

    @cached_property
    def lead(self) -> Lead | None:
        match self.asked.wants:
            case Wants.TIME:
                return self._time()
            case Wants.PERSON:
                return self._person()
            case Wants.NUMBER:
                return self._marked_words() if _NUMBER.search(self.marked) else self._only(_NUMBER)
            case Wants.YES_OR_NO:
                return self._yes_or_no()
            case Wants.THING if self.holds_the_mark:
                return self._marked_words()
        return None

    @property
    def has_what_is_wanted(self) -> bool:
        """Whether it holds a thing of the type that was asked for."""
        match self.asked.wants:
            case Wants.TIME:
                return self.lead is not None
            case Wants.PERSON:
                return self.lead is not None or any(self._new(_NAME))
            case Wants.NUMBER:
                return any(self._new(_NUMBER))
        return True

    @property
    def is_dated_by_its_article(self) -> bool:
        """An article tells of many days, unlike a message or an entry of a journal."""
        item = self.part.item
        is_article = item.kind not in SAID and len(item.text) > ARTICLE_CHARACTERS
        return is_article and self.lead == Lead("day", item.at.date())

    @property
    def gives_a_reason(self) -> bool:
        return bool(_REASON.search(self.sentence))

    @property
    def has_every_word(self) -> bool:
        """Of the question, in itself or in its title."""
        return self.asked.share_in(self.terms) >= SAYS_IT_ALL

    def _marked_words(self) -> Lead | None:
        is_new = set(terms(self.marked)) - set(terms(self.asked.text))
        is_short = len(self.marked) <= LEAD_CHARACTERS
        return Lead("words", self.marked) if is_new and is_short else None

    def _new(self, pattern: re.Pattern[str]) -> Iterator[str]:
        """What the sentence has of this sort, and the question has not."""
        known = self.asked.text.lower()
        return (found for found in pattern.findall(self.sentence) if found.lower() not in known)

    def _only(self, pattern: re.Pattern[str]) -> Lead | None:
        """Where the reader could not be asked, the one thing of its sort."""
        found = set() if self.mark else set(self._new(pattern))
        return Lead("words", found.pop()) if len(found) == 1 else None

    def _time(self) -> Lead | None:
        """A date that the sentence names; or, for what has happened, the day it was told."""
        is_told = self.part.is_dated and (self.asked.is_past or self.asked.wants_latest)
        if self.is_marked_in_header and self.marked:
            return Lead("day", self.part.at.date()) if is_told else self._day_in(self.marked)
        if _CLOCK.search(self.marked) or (self.asked.wants_hour and _NUMBER.search(self.marked)):
            return self._marked_words()
        named = self._day_in(self.marked) or self._day_in(self.sentence)
        if named or is_told:
            return named or Lead("day", self.part.at.date())
        return self._marked_words() or self._only(_CLOCK)

    def _day_in(self, text: str) -> Lead | None:
        """A single day as a date, so "tomorrow" too. A longer period stays in its own words."""
        window = period_named(text, self.part.at)
        if not window:
            return None
        words = text[slice(*window.span)]
        is_placed = self.part.is_dated or str(window.since.year) in words
        is_placed &= not self.part.is_loose_words  # which have lost their tense
        if is_placed and window.until - window.since <= timedelta(hours=25):
            return Lead("day", window.since.date())
        return Lead("words", self.marked if words in self.marked else words)

    def _person(self) -> Lead | None:
        """A name in the sentence, or its author: for a commit, or if they speak of themselves."""
        author = self.part.author
        if self.marked and self.marked.lower() not in _ONESELF and self.marked != author:
            return self._marked_words()
        is_of_oneself = any(word.folded in _DOER for word in words_of(self.sentence))
        is_theirs = is_of_oneself or (self.part.item.kind is Kind.COMMIT and author != ME)
        is_meant = self.marked or (is_theirs and not self._names_another())
        return Lead("author", author) if author and is_meant and self._may_be(author) else None

    def _names_another(self) -> bool:
        if self.mark:  # which tells a person from a product
            return self.span.istitle() and self.holds_the_mark
        return any(self._new(_NAME))

    def _may_be(self, author: str) -> bool:
        """Whoever the question names is not the one whom it asks for."""
        if author == ME:
            return not self.asked.is_about_me
        return not is_named_in(author, self.asked.text)

    def _yes_or_no(self) -> Lead | None:
        """Only where the sentence says so plainly: in all the question's words, or as verified."""
        asked, sentence, opinion = self.asked, self.sentence, self.opinion
        is_on_it = asked.share_in(self.terms) >= (SAYS_MOST if opinion else SAYS_IT_ALL)
        if DENIAL.search(asked.text) or not (is_on_it and asked.share_in(set(terms(sentence)))):
            return None
        doubts = _UNSETTLED.findall(sentence) + ([] if opinion else _QUALIFIED.findall(sentence))
        is_plain = {each.lower() for each in doubts} <= {it.folded for it in words_of(asked.text)}
        clauses = _CLAUSE_BREAK.split(sentence)
        is_denied = DENIAL.search(max(clauses, key=lambda it: asked.share_in(set(terms(it)))))
        if not opinion:
            is_clear = is_plain and (is_denied or not DENIAL.search(sentence))
            return Lead("no" if is_denied else "yes") if is_clear else None
        if opinion.affirms < DENIED and DENIAL.search(sentence) and "?" not in sentence:
            return Lead("no")
        return Lead("yes") if opinion.affirms > AFFIRMED and is_plain and not is_denied else None


def statements_in(passage: Passage, asked: Asked, fit: float, mark: Mark | None) -> list[Statement]:
    return [
        Statement(asked, passage, part, number, fit, mark)
        for part in passage.parts
        for number in range(len(part.sentences))
    ]


def _balanced(words: str) -> str:
    """Without the punctuation around them, or half of a pair."""
    words = words.lstrip("“\"'").rstrip(",.;:")
    is_unpaired = words.count("(") != words.count(")") or words.count("`") % 2
    return words.strip("()`") if is_unpaired else words


@forgettable(512)
def period_named(text: str, said: datetime) -> Window | None:
    """The first in the text. A date without a year is the one nearest to when it was said."""
    readings = filter(None, (find_window(text, said, forward=ahead) for ahead in (False, True)))
    return min(readings, key=lambda window: abs(window.since - said), default=None)
