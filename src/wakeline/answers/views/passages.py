"""A found passage held against the question: which part answers, and whether it is about that."""

import re
from collections.abc import Iterator
from functools import cached_property

from wakeline.answers.context import Context
from wakeline.answers.words import Word, listed, words_of
from wakeline.domain.answer import Row
from wakeline.text.sentences import sentences
from wakeline.text.terms import terms

QUOTED_CHARACTERS = 500
SAME_THING = 0.7  # a cosine: "bike" and "bicycle" reach it, "bike" and "car" do not
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")

Slot = tuple[str, ...]


class Question:
    def __init__(self, text: str, context: Context) -> None:
        self._text, self._context = text, context
        self.terms = set(terms(text))

    @cached_property
    def asks_for_speech(self) -> bool:
        return any(word.folded in listed("speech") for word in words_of(self._text))

    def shared_with(self, text: str) -> set[str]:
        return self.terms.intersection(terms(text))

    def held_by(self, row: Row) -> set[str]:
        return self.shared_with(f"{row['title']} {row['text']} {row['project'] or ''}")

    def answering_part(self, text: str) -> str:
        """A statement that stands alone; else all, or from the best sentence of a long text."""
        paragraphs = _PARAGRAPH_BREAK.split(text)
        if len(paragraphs) == 1 and len(text) <= QUOTED_CHARACTERS:
            return text
        shared = self.shared_with(text)
        statements = [
            paragraph
            for paragraph in map(str.strip, paragraphs)
            if paragraph.endswith(".") and self.shared_with(paragraph)
        ]
        is_telling = len(shared) > 1 or shared == self.terms
        if is_telling and len(statements) == 1 and self.shared_with(statements[0]) == shared:
            text = statements[0]
        if len(text) <= QUOTED_CHARACTERS:
            return text
        parts = sentences(text) or [text]
        best = max(range(len(parts)), key=lambda index: len(self.shared_with(parts[index])))
        return " ".join(parts[best:])

    def is_about_another(self, row: Row) -> bool:
        """Whether it has all the words but one, and a rival in that one's place.

        "The cabin door code" is close to "the office door code" by any score, and no answer.
        """
        missing = self.terms - self.held_by(row) - set(terms(row["author"] or ""))
        if len(missing) != 1:
            return False
        asked = {slot: word for slot, word in _qualifiers(self._text) if word.stem in missing}
        rivals = [
            self._likeness(asked[slot].folded, word.folded)
            for slot, word in _qualifiers(row["text"])
            if slot in asked and word.stem not in self.terms
        ]
        return bool(rivals) and max(rivals) < SAME_THING

    def _likeness(self, one: str, other: str) -> float:
        encoder = self._context.search.embedder.encoder
        return float(encoder.embed(one) @ encoder.embed(other)) if encoder else 0


def _qualifiers(text: str) -> Iterator[tuple[Slot, Word]]:
    """Each word that says which thing is meant: "the OFFICE door", "the key to the OFFICE"."""
    words = words_of(text)
    determiners = listed("articles") | listed("possessives")
    for at, word in enumerate(words):
        if word.is_stop or word.folded in listed("vague_qualifiers"):
            continue
        before = [each for each in words[max(at - 3, 0) : at] if each.folded not in determiners]
        following = words[at + 1] if at + 1 < len(words) else None
        if following and not following.is_stop and (not at or words[at - 1].folded in determiners):
            yield (following.stem,), word
        elif len(before) > 1 and before[-1].folded in listed("belonging_cues"):
            yield (before[-2].stem, before[-1].folded), word
