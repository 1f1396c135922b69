"""What a question is about: the words that are left once its frame is taken away."""

from itertools import groupby, takewhile

from wakeline.answers.kinds import LISTING
from wakeline.answers.navigator.wording import Wording
from wakeline.answers.words import Word, listed, meanings


def topic_of(wording: Wording, taken: list[Word]) -> str:
    """A listing's topic follows its cue, even if it sounds like a frame: "on reading habits"."""
    cued = wording.words[len(wording.lead) + 1 :]
    if wording.kind == LISTING and (
        found := trimmed(list(takewhile(lambda word: word not in taken, cued)))
    ):
        return wording.text_of(found)

    def promise(run: list[Word]) -> tuple[bool, bool]:
        """An unknown first word is more often a verb that no example has than the subject."""
        return any(word.stem in meanings("software") for word in run), run != wording.words[:1]

    return wording.text_of(max(_runs(wording, taken), key=promise, default=[]))


def _runs(wording: Wording, taken: list[Word]) -> list[list[Word]]:
    """Stretches that no framing word interrupts. Small words may stand inside one."""
    own = listed("possessives") | listed("first_person")

    def interrupts(word: Word) -> bool:
        return word in taken or word.folded in own or (wording.frames(word) and not word.is_stop)

    stretches = (list(run) for cut, run in groupby(wording.words, interrupts) if not cut)
    return list(filter(None, map(trimmed, stretches)))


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
