"""The plain declarative sentences of an Item."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Item, Kind
from wakeline.extract import wordings
from wakeline.language import markdown
from wakeline.language.commitments.owners import IsUser
from wakeline.language.markup import readable, untagged
from wakeline.language.parts import parts_of
from wakeline.language.sentences import sentences
from wakeline.language.speakers import without_labels
from wakeline.sources.identity import author

_CHARACTERS_READ = 20_000
_LONGEST_SENTENCE = 300
_QUOTE_OR_TABLE = lazy_regex(r"^[ \t]*[>|].*", re.M)
_SAMPLES = lazy_regex(r"(?:^|/)(?:tests?|testdata|fixtures|examples?|samples?|vendor|third_party)/")
_MARKUP = lazy_regex(r"^(?:[-*+•#]+|\d+[.)])\s+|\*\*|__|`")


def is_prose(item: Item) -> bool:
    """Whether people around the user wrote it, as opposed to a program, a list or the web."""
    spoken_or_written = item.pool not in ("code", "reading", "browsing", "screen", "terminal")
    is_text = item.kind in (Kind.NOTE, Kind.MESSAGE, Kind.DOCUMENT, Kind.FILE, Kind.SPEECH)
    message = item.as_message
    by_machine = (message.assistant or message.bulk) and not item.is_own_words
    is_sample = item.project and _SAMPLES.search(item.as_file.path)
    return spoken_or_written and is_text and not by_machine and not is_sample


def voices(item: Item, is_user: IsUser) -> list[Item]:
    """What each speaker says on each day, as Items. Of a long journal, the latest days."""
    said: dict[tuple[datetime, str | None], list[str]] = {}
    for part in parts_of(item) if is_prose(item) else ():
        at = part.at if part.at and part.is_firm else item.at
        words = without_labels(item.text[part.start : part.stop], part.speaker)
        said.setdefault((at, part.speaker), []).append(words)
    if said.keys() <= {(item.at, None)}:
        return [item]
    found, room = [], _CHARACTERS_READ
    for (at, speaker), pieces in sorted(said.items(), key=lambda each: each[0][0], reverse=True):
        if text := "".join(pieces)[:room]:
            by = author(speaker, is_user(speaker)) if speaker else item.author
            found.append(replace(item, text=text, at=at, author=by))
            room -= len(text)
    return found


def declarations(item: Item) -> tuple[tuple[str, str], ...]:
    """Each sentence as written and as stripped for reading. None is a question, quote or guess."""
    return _declarations(words_of(item)) if is_prose(item) else ()


def words_of(item: Item) -> str:
    """As much as the rules read."""
    return item.readable_text[:_CHARACTERS_READ]


@forgettable(1)  # several rules read the same Item in turn
def _declarations(text: str) -> tuple[tuple[str, str], ...]:
    return tuple(_stripped(text))


def _stripped(text: str) -> Iterator[tuple[str, str]]:
    _, body = markdown.split_front_matter(text)
    seen = untagged(readable(_QUOTE_OR_TABLE.sub("", markdown.without_code(body))))
    for sentence in sentences(seen):
        if len(sentence) <= _LONGEST_SENTENCE:
            written = _MARKUP.sub("", sentence)
            if not wordings.pattern("doubt").search(written):
                plain = wordings.pattern("opener").sub("", written.replace("’", "'"))
                yield written, plain.rstrip(".!… ")
