"""A question that is taken apart phrase by phrase, so that what nothing explains is left over."""

import re

from wakeline.answers.words import Word, words_of
from wakeline.core.patterns import lazy_regex

_GAP = "\0"  # stands for each character that was taken


def pattern(text: str) -> re.Pattern[str]:
    """Whole words in any case. A space stands for any space, and a line break for nothing."""
    spaced = re.sub(r"\s*\n\s*", "", text).replace(" ", r"\s+")
    return lazy_regex(rf"(?<![\w#-])(?:{spaced})(?![\w-])", re.IGNORECASE)


_COURTESY = lazy_regex(
    r"""(?ix)^((please|hey|so|(can|could)\ you|do\ you\ (know|remember)|roughly|(под)?скажи|напомни
    |(tell|remind|show)\ me(?=\ (how|when|who|what|which)\ )),?\ )+"""
)


class Unread:
    def __init__(self, question: str) -> None:
        self.text = _COURTESY.sub("", question.replace("’", "'").strip().rstrip("?!. "))

    def take(self, phrase: re.Pattern[str]) -> re.Match[str] | None:
        """The first such phrase, which is then gone. Every other word keeps its place."""
        if found := phrase.search(self.text):
            self.drop(*found.span())
        return found

    def take_all(self, phrase: re.Pattern[str]) -> None:
        self.text = phrase.sub(lambda found: _GAP * len(found[0]), self.text)

    def drop(self, start: int, end: int) -> None:
        self.text = self.text[:start] + _GAP * (end - start) + self.text[end:]

    @property
    def words(self) -> list[Word]:
        """Those that say something."""
        return [word for word in words_of(self.text) if not (word.is_stop or word.is_light)]

    def take_words(self, words: list[Word]) -> str:
        """From the first of these to the last, as written."""
        start, end = (words[0].start, words[-1].end) if words else (0, 0)
        taken = " ".join(self.text[start:end].replace(_GAP, " ").split())
        self.drop(start, end)
        return taken
