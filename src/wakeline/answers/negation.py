"""What a question rules out: "articles NOT ON RAG", "все письма, КРОМЕ АННЫ"."""

from typing import NamedTuple

from wakeline.answers.words import Word, listed, words_of

HEDGE_REACH = 2


class Negation(NamedTuple):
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
