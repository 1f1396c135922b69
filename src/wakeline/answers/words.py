"""The words of a question, with the small ones that search drops and meaning turns on."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.packaged import packaged_toml
from wakeline.language.terms import STOP_WORDS, stem
from wakeline.language.tokens import TOKEN, fold

_WORD = lazy_regex(rf"{TOKEN.pattern}(?:['’]\w{{1,2}}\b)?")
_CLITIC = lazy_regex(r"['’]\w+$")
HEDGE_REACH = 2


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # as written, without a clitic such as 's
    folded: str
    stem: str
    start: int
    end: int

    @property
    def is_stop(self) -> bool:
        return self.folded in STOP_WORDS

    @property
    def is_light(self) -> bool:
        """Whether it adds nothing to any question."""
        return self.folded in listed("fillers")


def words_of(text: str) -> list[Word]:
    found = []
    for match in _WORD.finditer(text):
        written = _CLITIC.sub("", match[0])
        folded = fold(written)
        found.append(
            Word(written, folded, stem(folded), match.start(), match.start() + len(written))
        )
    return found


def stems(text: str) -> list[str]:
    return [word.stem for word in words_of(text)]


@cache
def _vocabulary() -> dict[str, Any]:
    return packaged_toml(__package__, "vocabulary.toml")


@cache
def listed(name: str) -> frozenset[str]:
    """One list of the vocabulary, folded."""
    return frozenset(fold(_vocabulary()[name]).split())


@cache
def meanings(name: str) -> dict[str, str]:
    """One table of the vocabulary: what each stem stands for."""
    return {each: key for key, text in _vocabulary()[name].items() for each in stems(text)}


class Negation(NamedTuple):
    """What a question rules out: "articles NOT ON RAG", "все письма, КРОМЕ АННЫ"."""

    cue: Word
    words: list[Word]  # those that it governs
    is_exception: bool  # it takes something out of a set, where a bare "not" denies a verb

    @property
    def span(self) -> tuple[int, int]:
        return self.cue.start, (self.words or [self.cue])[-1].end


def negation_in(text: str) -> Negation | None:
    """The first that narrows the question. In "on life without cars" it is part of the topic."""
    words, is_in_topic = words_of(text), False
    for at, word in enumerate(words):
        after = words[at + 1 :]
        if not at:  # "Except RAG, what have I read?"
            after = [each for each in after if "," not in text[: each.start]]
        following = {each.folded for each in after[:HEDGE_REACH]}
        pair = "_".join(each.folded for each in words[at : at + 2])
        if {word.folded, pair} & listed("exception_cues"):
            return Negation(word, after[pair in listed("exception_cues") :], is_exception=True)
        if _denies(word, text) and not following & listed("hedges"):
            is_set_apart = bool(at) and (
                words[at - 1].folded in listed("contrast_cues")
                or "," in text[words[at - 1].end : word.start]
            )
            if is_set_apart or not is_in_topic or following & listed("author_cues"):
                return Negation(word, after, is_set_apart or word.folded in listed("lacking_cues"))
        is_in_topic |= word.folded in listed("topic_cues")
    return None


def _denies(word: Word, text: str) -> bool:
    is_contracted = text[word.end : word.end + 2].lower() in ("'t", "’t")
    return is_contracted or word.folded in listed("denials") | listed("lacking_cues")
