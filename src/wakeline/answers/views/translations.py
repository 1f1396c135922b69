"""A fact in another language than the question, where no word is shared and meaning must decide.

A passage of many facts is close to none of them, so each sentence is held against the question.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from wakeline.answers.names import is_named_in
from wakeline.answers.words import Word, listed, words_of
from wakeline.domain.answer import Row
from wakeline.models.embedder import Encoder, Vectors
from wakeline.text.phrasing import language_of_text
from wakeline.text.sentences import sentences

SENTENCES_READ, WORDS_READ, NAMES_READ = 32, 20, 4
NO_PROSE = ("code", "commits", "terminal")
SHORT = 160  # characters; such a passage is one statement
FAINT, SAYS_IT, SAYS_JUST_IT, SAME_WORD, ADDS = 0.3, 0.45, 0.65, 0.6, 0.04  # cosines


class Translation(NamedTuple):
    row: Row  # with the closest statement as its text
    is_close: bool
    is_about_another: bool


@lru_cache(maxsize=1_024)
def vector(encoder: Encoder, text: str) -> Vectors:
    return encoder.embed(text)


def closest(question: str, rows: list[Row], encoder: Encoder) -> Translation | None:
    statements = islice(_statements(rows, language_of_text(question)), SENTENCES_READ)
    rated = [(_cosine(encoder, question, row["text"]), row) for row in statements]
    if not rated:
        return None
    likeness, row = max(rated, key=lambda pair: pair[0])
    is_another = FAINT < likeness < SAYS_JUST_IT and _lacks_the_thing(question, row, encoder)
    return Translation(row, likeness >= SAYS_IT, is_another)


def _statements(rows: list[Row], language: str) -> Iterator[Row]:
    for row in rows:
        if row["pool"] in NO_PROSE or (language == "en" and row["text"].isascii()):
            continue
        for text in [row["text"]] if len(row["text"]) <= SHORT else sentences(row["text"]):
            if language_of_text(text) != language and len(text.split()) > 2:
                yield row | {"text": text}


def _lacks_the_thing(question: str, row: Row, encoder: Encoder) -> bool:
    """Whether a word that names what is asked about is lost on it, as "офиса" on "the cabin door".

    The question is then as close without that word, and no word of the passage is like it.
    """
    whole = _cosine(encoder, question, row["text"])
    said = f"{row['text']} {row['title']} {row['project'] or ''} {row['author'] or ''}"
    theirs = [w.folded for w in words_of(said) if w.text[0].isalpha() and not w.is_stop]
    return any(
        whole - _cosine(encoder, question[: word.start] + question[word.end :], row["text"]) < ADDS
        and not is_named_in(word.text, said)
        and all(_cosine(encoder, word.folded, each) < SAME_WORD for each in theirs[:WORDS_READ])
        for word in islice(_naming(question), NAMES_READ)
    )


def _naming(question: str) -> Iterator[Word]:
    """The words after "my" or "от", names, and the last word."""
    words = words_of(question)
    cues = listed("articles") | listed("possessives") | listed("belonging_cues")
    for before, word in pairwise(words):
        is_vague = word.is_stop or word.folded in listed("vague_qualifiers")
        if (before.folded in cues or word.text.istitle() or word is words[-1]) and not is_vague:
            yield word


def _cosine(encoder: Encoder, one: str, other: str) -> float:
    return float(vector(encoder, one) @ vector(encoder, other))
