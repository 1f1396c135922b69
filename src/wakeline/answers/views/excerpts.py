"""The part of a found passage that bears on a question, as it reads in one line."""

import re

from wakeline.answers.context import Context
from wakeline.answers.words import listed, words_of
from wakeline.core.patterns import lazy_regex
from wakeline.language.sentences import sentences
from wakeline.language.terms import terms

QUOTED_CHARACTERS = 500
_PARAGRAPH_BREAK = lazy_regex(r"\n\s*\n")
_MARKS = [
    (lazy_regex(pattern, re.MULTILINE), plain)
    for pattern, plain in (
        (r"^#{1,6} +(.*[^\s:.?!])$", r"\1:"),  # a heading
        (r"^\|[ :|-]+$", ""),  # the rule under a table's head
        (r"^\| *(.*) \|$", r"\1;"),  # a table's row
        (r"^[-*] (.*[^\s.;:?!])(?=\n[-*] )", r"\1;"),  # a bullet that another follows
        (r"^(?:[-*]|#{1,6}) ", ""),
        (r"(?<!\S)\*\*(\w[^*\n]*)(?<!\s)\*\*", r"\1"),  # bold
        (r"(?<!\S)([*_])(?!\1)(\w[^*\n]{0,200}?)(?<!\s)\1(?![\w*])", r"\2"),  # italics
    )
]


class Question:
    def __init__(self, text: str, context: Context) -> None:
        self.text, self._context = text, context
        self.terms, self._words = set(terms(text)), words_of(text)

    def has(self, cues: str) -> bool:
        return any(word.folded in listed(cues) for word in self._words)

    def shared_with(self, text: str) -> set[str]:
        return self.terms.intersection(terms(text))

    def answering_part(self, text: str, limit: int) -> str:
        """A statement that stands alone; else all, or from the best sentence of a long text."""
        paragraphs = _PARAGRAPH_BREAK.split(text)
        if len(paragraphs) == 1 and len(text) <= limit:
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
        if len(text) <= limit:
            return text
        parts = sentences(text) or [text]
        best = max(range(len(parts)), key=lambda index: len(self.shared_with(parts[index])))
        return "\n".join(parts[best:])


def unmarked(markdown: str) -> str:
    """Markdown as it reads in one line: "Trip: book the boat; pack"."""
    for mark, plain in _MARKS:
        markdown = mark.sub(plain, markdown)
    return markdown
