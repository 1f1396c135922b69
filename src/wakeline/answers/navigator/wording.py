"""A question as one kind sees it: which words frame it, and which are left to be explained."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple, Self

from wakeline.answers.context import Context
from wakeline.answers.reading.asked import Asked, Wants
from wakeline.answers.words import Word, listed, meanings, negation_in, words_of
from wakeline.core import clock
from wakeline.core.patterns import lazy_regex
from wakeline.language.dates import ALL_TIME, find_exact_window

WORDS_READ = 60
_POLITE = lazy_regex(r"^(can|could|would|will) you ", re.IGNORECASE)
# Whether the person who follows a cue wrote, and whether they received.
_DIRECTIONS = {
    "author_cues": (True, False),
    "recipient_cues": (False, True),
    "partner_cues": (True, True),
}


class Party(NamedTuple):
    name: list[Word]
    wrote: bool = False
    received: bool = False


class Wording:
    def __init__(self, question: str, framing: frozenset[str], context: Context) -> None:
        self.question, self._framing, self.context = question, framing, context
        window = find_exact_window(question, context.now)
        ever = ALL_TIME.search(question)
        start, end = window.span if window else ever.span() if ever else (0, 0)
        self.when = question[start:end]
        self._rest = question[:start] + " " * (end - start) + question[end:]
        self.words = words_of(self._rest)[:WORDS_READ]  # without those that named the period
        self.negation = negation_in(self._rest)

    def without_negation(self) -> Self:
        """Without the words that say what to leave out."""
        start, end = self.negation.span if self.negation else (0, 0)
        self.words = [word for word in self.words if not start <= word.start < end]
        return self

    @cached_property
    def unexplained(self) -> list[Word]:
        """The words that no example of this kind has needed."""
        return [word for word in self.words if not self.frames(word)]

    @cached_property
    def lead(self) -> list[Word]:
        """The words before "on" or "about"; all of them if there is no such cue."""
        cues = (
            at
            for at, (word, following) in enumerate(pairwise(self.words))
            if word.folded in listed("topic_cues") and following.folded not in listed("asking")
        )
        return self.words[: next(cues, len(self.words))]

    @cached_property
    def measured(self) -> list[str]:
        """The languages, projects and applications that it names. "Go" is one, and "go" is not."""
        named = (word for word in self.words if not self.frames(word) or word.text[0].isupper())
        known = {word.stem: word.text for word in named if self.context.is_measured(word.text)}
        return list(known.values())

    @cached_property
    def form(self) -> Wants:
        """By the words before its topic, which may be "when to prune"."""
        return form_of(self.question[: self.lead[-1].end] if self.lead else self.question)

    @property
    def asks_what(self) -> bool:
        return any(word.folded in listed("asking") for word in self.words[:1])

    @property
    def asks_when_next(self) -> bool:
        return self.has("asks_when") and not self.has("past_tense")

    def topic(self, without: Collection[Word] = ()) -> str:
        """A stretch that no framing word interrupts. Small words may stand inside it."""
        own = listed("possessives") | listed("first_person")

        def interrupts(word: Word) -> bool:
            return word in without or word.folded in own or (self.frames(word) and not word.is_stop)

        def promise(run: list[Word]) -> tuple[bool, bool]:
            """An unknown first word is more often a verb that no example has than the subject."""
            return any(word.stem in meanings("software") for word in run), run != self.words[:1]

        runs = (trimmed(list(run)) for cut, run in groupby(self.words, interrupts) if not cut)
        return self.text_of(max(filter(None, runs), key=promise, default=[]))

    def party(self, *, is_expected: bool, anywhere: bool = False) -> Party:
        """Who wrote to whom. A name that the memory lacks counts only where one is expected."""
        words = self.words
        for index, word in enumerate(words):
            if self.frames(word) or not (self.is_name if is_expected else self.is_person)(word):
                continue
            name = [word, *filter(self.is_name, words[index + 1 : index + 2])]
            for cues, direction in _DIRECTIONS.items():
                if index and words[index - 1].folded in listed(cues):
                    return Party(name, *direction)
            if anywhere or word in self.lead:
                is_dative = word.folded.endswith(tuple(listed("dative_endings")))
                by_user = self.has("first_person") or (is_dative and not self.has("oneself"))
                return Party(name, wrote=not by_user, received=by_user)
        return Party([])

    def has(self, *lists: str) -> bool:
        return any(word.folded in listed(name) for name in lists for word in self.words)

    def follows(self, text: str, cues: str) -> bool:
        """Whether this is one word, right after a word of that list."""
        return any(a.folded in listed(cues) and b.text == text for a, b in pairwise(self.words))

    def frames(self, word: Word) -> bool:
        return word.is_stop or word.stem in self._framing or word.is_light

    def is_name(self, word: Word) -> bool:
        is_capitalised = bool(word.start) and word.text.istitle()
        return not word.is_stop and (is_capitalised or self.is_person(word))

    def opens_a_sentence(self, word: Word) -> bool:
        return self.question[: word.start].rstrip()[-1:] in ("", ".", "?", "!")

    def is_person(self, word: Word) -> bool:
        return bool(self.context.people_called(word.text))

    def text_of(self, words: list[Word]) -> str:
        return " ".join(self._rest[words[0].start : words[-1].end].split()) if words else ""


def form_of(question: str) -> Wants:
    """A polite request asks for no yes or no."""
    return Asked(_POLITE.sub("", question), clock.now()).wants


def trimmed(words: list[Word]) -> list[Word]:
    """Without small words at either end, nor a clause such as "that I saved" after it."""
    own = (at for at, word in enumerate(words) if at and word.folded in listed("first_person"))
    words = words[: next(own, len(words))]
    padding = listed("fillers") | listed("topic_cues")
    kept = [
        at
        for at, word in enumerate(words)
        if _is_acronym(word) or not (word.is_stop or word.folded in padding)
    ]
    return words[kept[0] : kept[-1] + 1] if kept else []


def _is_acronym(word: Word) -> bool:
    return len(word.text) > 1 and word.text.isupper()
