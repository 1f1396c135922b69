"""Whether a quotation is of a given message, and which of its words that message lacks.

A quotation is wrapped anew, may be cut short, and has its time in a zone that it does not name.
"""

from collections.abc import Iterator
from datetime import timedelta

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import NOT_PROSE, SECTION_BREAK, Item, Observation
from wakeline.language.mail.addresses import topic_of
from wakeline.language.mail.times import ZONES_APART
from wakeline.language.tokens import folded_words

Message = Item | Observation

_TELLING_LETTERS = 40  # fewer, such as "Thanks, will do", are written by many
_CLOCKS_APART = timedelta(minutes=3)
_ZONE_STEP = timedelta(minutes=30)
_MOST_MANGLED = 0.25  # of a paragraph
_OPENING_WORDS = 12
# Mail programs add and drop these as they turn HTML into text.
_LINK = lazy_regex(r"<[^<>\s]*>|\[(?:mailto|image|cid):[^\]]*\]|\w+://\S+|<<[^<>]*>>")


def is_same(quotation: Observation, other: Message) -> bool:
    one, two = quotation.as_message, other.as_message
    is_by_one = quotation.author == other.author or bool(one.sender and one.sender == two.sender)
    if one.message_id and one.message_id == two.message_id and (is_by_one or one.undated):
        return True
    if not (quotation.at and other.at):
        return False
    apart, is_dated = abs(quotation.at - other.at), not (one.undated or two.undated)
    if is_dated and apart > ZONES_APART:
        return False
    lines = _lines(_prose(quotation) or quotation.text)
    held = [line for line in lines if line in _letters(other.text)]
    size, is_whole = sum(map(len, held)), len(held) == len(lines)
    clocks_agree = is_dated and (apart + _CLOCKS_APART) % _ZONE_STEP <= 2 * _CLOCKS_APART
    if size >= _TELLING_LETTERS:
        # Another writer who pastes the same words has not written this message.
        may_be_by_one = is_by_one or clocks_agree or not is_dated
        return (is_whole and may_be_by_one) or (is_by_one and clocks_agree)
    is_on_topic = topic_of(quotation.title) == topic_of(other.title)
    return is_whole and is_on_topic and (clocks_agree if is_dated else is_by_one or not one.sender)


def is_copy(mail: Item, other: Item) -> bool:
    """Of two mails with one subject and time. Format 9 kept no ids."""
    one, two = mail.as_message.message_id, other.as_message.message_id
    if one and two:
        return one == two
    return mail.text == other.text or (one != two and mail.author == other.author)


def paragraphs_beyond(message: Message, known: str) -> Iterator[tuple[str, str]]:
    """Each with the label of its section."""
    for label, text in _sections(message):
        for paragraph in text.split("\n\n"):
            lines = _lines(paragraph)
            missing = sum(len(line) for line in lines if line not in _letters(known))
            if not known or missing > _MOST_MANGLED * sum(map(len, lines)):
                yield label, paragraph


def marks_of(message: Message) -> Iterator[str]:
    """What a later quotation of a forgotten mail has in common with it, however it is cut."""
    topic, mail = topic_of(message.title), message.as_message
    if mail.message_id:
        yield f"mail {mail.message_id}"
    if message.at and not mail.undated:
        yield f"mail by {message.author} at {message.at.timestamp() // 60}"
    prose = _LINK.sub("", _prose(message))
    for text in (prose, *prose.split("\n\n")):
        if len(words := folded_words(text)) >= _OPENING_WORDS:
            yield f"mail on {topic} saying {' '.join(words[:_OPENING_WORDS])}"
        elif words and text is prose:
            yield f"mail on {topic} by {message.author} saying {' '.join(words)}"


def _sections(message: Message) -> Iterator[tuple[str, str]]:
    return zip(message.sections or [""], message.text.split(SECTION_BREAK), strict=False)


def _prose(message: Message) -> str:
    return next((text for label, text in _sections(message) if label not in NOT_PROSE), "")


@forgettable(64)
def _lines(text: str) -> list[str]:
    return list(filter(None, ("".join(folded_words(it)) for it in _LINK.sub("", text).split("\n"))))


@forgettable(64)
def _letters(text: str) -> str:
    return "".join(folded_words(_LINK.sub("", text)))
