"""The parts of a question, once its kind is known: time, names, and the topic, which is the rest.

Each part is kept in the question's own words, so that it is looked up afresh at every run.
"""

from functools import cached_property
from itertools import groupby

from wakeline.answers.context import Context
from wakeline.answers.kinds import LISTING, built_in
from wakeline.answers.navigator.examples import framing
from wakeline.answers.words import Word, listed, meanings, stems, words_of
from wakeline.text.dates import find_window


class Slots:
    """Each parameter of a built-in Plan is filled by the property of its name."""

    def __init__(self, question: str, kind: str, context: Context) -> None:
        self.question = self.request = question
        self.kind, self._context = kind, context
        window = find_window(question, context.now)
        start, end = window.span if window else (0, 0)
        self.when = question[start:end]
        self._rest = question[:start] + " " * (end - start) + question[end:]
        self._words = words_of(self._rest)

    @cached_property
    def params(self) -> dict[str, str]:
        names = built_in()[self.kind].plan.params
        return {name: value for name in names if (value := getattr(self, name))}

    @property
    def is_mostly_unused(self) -> bool:
        """Whether half its words, or more, neither frame the question nor reach the Plan."""
        used = set(stems(" ".join(v for k, v in self.params.items() if k != "request")))
        unused = [word for word in self.unexplained if word.stem not in used]
        return bool(unused) and 2 * len(unused) >= sum(not word.is_stop for word in self._words)

    @cached_property
    def unexplained(self) -> list[Word]:
        """The words that no example of this kind has needed."""
        return [word for word in self._words if not self._frames(word)]

    @property
    def is_past(self) -> bool:
        return any(word.folded in listed("past_tense") for word in self._words)

    @property
    def is_about_someone_else(self) -> bool:
        """Whether it names a person, and never the user."""
        own = listed("first_person") | listed("possessives") | listed("oneself")
        return not any(word.folded in own for word in self._words) and any(
            self._is_name(word)
            and (
                self._is_known(word)
                or word.text not in self.params.get("topic", "")
                or self.kind != "similar"
            )
            and not self._context.is_measured(word.text)
            for word in self.unexplained
        )

    @cached_property
    def project(self) -> str:
        named = (word.text for word in self.unexplained)
        return next((name for name in named if self._context.project_called(name)), "")

    @cached_property
    def pools(self) -> str:
        named = (meanings("pools").get(word.stem) for word in self._before_topic)
        return next(filter(None, named), "")

    @cached_property
    def person(self) -> str:
        return self._text(self._person[1])

    @property
    def author(self) -> str:
        return self.person if self._person[0] != "recipient_cues" else ""

    @property
    def to(self) -> str:
        return self.person if self._person[0] != "author_cues" else ""

    @cached_property
    def topic(self) -> str:
        person = self._person[1] if self.kind == LISTING else []
        cued = self._words[len(self._before_topic) + 1 :]
        cued = cued[: cued.index(person[0])] if person and person[0] in cued else cued
        if self.kind == LISTING and (found := self._trimmed(cued)):
            return self._text(found)
        runs = self._runs([word for word in self._words if word not in person])
        topic = self._text(max(runs, key=self._promise, default=[]))
        # What was done in a whole project is a briefing, not one piece of work.
        return "" if self.kind == "episode" and topic == self.project else topic

    @cached_property
    def subject(self) -> str:
        """A language, project or application; or else what time was spent "on", to find none."""
        named = (word for word in self.unexplained if word.start and word.text[0].isupper())
        cued = (word for word in self.unexplained if word not in self._before_topic)
        return next((word.text for word in (*self._measurable, *named, *cued)), "")

    @property
    def first(self) -> str:
        return self._sides[0]

    @property
    def second(self) -> str:
        return self._sides[1]

    @cached_property
    def _measurable(self) -> list[Word]:
        return [
            word
            for word in self._words
            if (word in self.unexplained or word.text[0].isupper())
            and self._context.is_measured(word.text)
        ]

    @cached_property
    def _sides(self) -> list[str]:
        known = {word.stem: word.text for word in self._measurable}
        if len(known) >= 2:
            return list(known.values())
        for index, cue in enumerate(self._words):
            before = [word.text for word in self._words[:index] if word in self.unexplained]
            after = [word.text for word in self._words[index:] if word in self.unexplained]
            if cue.folded in listed("comparison_cues") and before and after:
                return [before[-1], after[0]]
        return ["", ""]

    @cached_property
    def _before_topic(self) -> list[Word]:
        cues = (at for at, word in enumerate(self._words) if word.folded in listed("topic_cues"))
        return self._words[: next(cues, len(self._words))]

    @cached_property
    def _person(self) -> tuple[str, list[Word]]:
        """A name, and the list of cues that tells which way the messages went."""
        for index, word in enumerate(self._words):
            if word not in self.unexplained or not self._is_name(word):
                continue
            name = [word, *filter(self._is_name, self._words[index + 1 : index + 2])]
            before = self._words[index - 1].folded if index else ""
            for cues in ("author_cues", "recipient_cues", "partner_cues"):
                if before in listed(cues) and (self.pools == "messages" or self._is_known(word)):
                    return cues, name
            is_certain = self._is_known(word) or self.pools == "messages" or self.kind == "todos"
            if word in self._before_topic and is_certain:
                by_user = any(each.folded in listed("first_person") for each in self._words)
                return "recipient_cues" if by_user else "author_cues", name
        return "", []

    def _promise(self, run: list[Word]) -> tuple[bool, bool]:
        """An unknown first word is more often a verb that no example has than the subject."""
        return any(word.stem in meanings("software") for word in run), run != self._words[:1]

    def _is_name(self, word: Word) -> bool:
        return not word.is_stop and (
            bool(word.start and word.text.istitle()) or self._is_known(word)
        )

    def _is_known(self, word: Word) -> bool:
        return bool(self._context.people_called(word.text))

    def _frames(self, word: Word) -> bool:
        return word.is_stop or word.stem in framing(self.kind) or word.folded in listed("fillers")

    def _runs(self, words: list[Word]) -> list[list[Word]]:
        """Stretches that no framing word interrupts. Small words may stand inside one."""

        def interrupts(word: Word) -> bool:
            own = word.folded in listed("possessives") | listed("first_person")
            return own or (self._frames(word) and not word.is_stop)

        stretches = (list(run) for cut, run in groupby(words, interrupts) if not cut)
        return list(filter(None, map(self._trimmed, stretches)))

    def _trimmed(self, words: list[Word]) -> list[Word]:
        """Without small words at either end, nor a clause such as "that I saved" after it."""
        own = (at for at, word in enumerate(words) if at and word.folded in listed("first_person"))
        words = words[: next(own, len(words))]
        padding = listed("fillers") | listed("topic_cues")
        kept = [
            at
            for at, word in enumerate(words)
            if (word.text.isupper() and len(word.text) > 1)
            or not (word.is_stop or word.folded in padding)
        ]
        return words[kept[0] : kept[-1] + 1] if kept else []

    def _text(self, words: list[Word]) -> str:
        return " ".join(self._rest[words[0].start : words[-1].end].split()) if words else ""
