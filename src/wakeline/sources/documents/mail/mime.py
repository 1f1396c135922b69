"""The parts of a mail message that are meant to be read, and their text."""

import re
from collections.abc import Iterator
from email.message import Message

from wakeline.core.patterns import lazy_regex
from wakeline.language.decoding import decode
from wakeline.language.mail.headings import heading_at

STUB_BYTES = 400

_QUOTED_LINE = lazy_regex(r"(?m)^(>*) ?(.*)")
_BLOCKQUOTE = lazy_regex(r"(?i)<(/?)blockquote\b[^<>]*>")
_CITATION = lazy_regex(r"(?i)\bcite\b|_quote|border-left")
_CITES, _INDENTS, _CLOSES = "\ufdd4", "\ufdd5", "\ufdd6"  # no text has these


def leaves_of(message: Message) -> Iterator[Message]:
    """Of alternatives, the first that says anything, which is the plainest."""
    if not message.is_multipart() or message_in(message):
        yield message
        return
    children = [part for part in message.get_payload() if isinstance(part, Message)]
    if message.get_content_subtype() == "alternative":
        children = [part for part in children if part.is_multipart() or bytes_of(part).strip()]
        children = children[1:2] if _begins_with_a_stub(children) else children[:1]
    for child in children:
        yield from leaves_of(child)


def message_in(part: Message) -> Message | None:
    """The mail that this part is, if it is one that was attached."""
    is_mail = part.get_content_type() in ("message/rfc822", "message/global")
    inner = part.get_payload(0) if is_mail and part.is_multipart() else None
    return inner if isinstance(inner, Message) else None


def _begins_with_a_stub(alternatives: list[Message]) -> bool:
    """Many a sender's plain text says only "view this message in your browser"."""
    if len(alternatives) < 2 or alternatives[0].is_multipart():
        return False
    size = len(bytes_of(alternatives[0]).strip())
    richer = map(text_of, leaves_of(alternatives[1]))
    return size < STUB_BYTES and sum(map(len, richer)) > 2 * size


def bytes_of(leaf: Message) -> bytes:
    content = leaf.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def text_of(leaf: Message) -> str:
    if leaf.get_content_type() not in ("text/plain", "text/html"):
        return ""
    text = decode(bytes_of(leaf), leaf.get_content_charset("utf-8"))
    if leaf.get_content_subtype() == "html":
        return text_of_html(text)
    is_flowed = str(leaf.get_param("format")).lower() == "flowed"
    return _unflowed(text, str(leaf.get_param("delsp")).lower() == "yes") if is_flowed else text


def text_of_html(markup: str) -> str:
    """With `>` before each quoted line, as in plain text. A blockquote may be a mere indent."""
    from wakeline.language.html import visible

    def marked(tag: re.Match[str]) -> str:
        mark = _CLOSES if tag[1] else _CITES if _CITATION.search(tag[0]) else _INDENTS
        return f"<p>{mark}</p>"

    lines, are_quotes = list[str](), list[bool]()
    for line in visible(_BLOCKQUOTE.sub(marked, markup)).text.split("\n"):
        if line in (_CITES, _INDENTS):
            above = next(filter(None, (each.strip("> ") for each in reversed(lines))), "")
            are_quotes.append(line == _CITES or bool(heading_at([above, ">"], 0)))
        elif line == _CLOSES:
            del are_quotes[-1:]
        else:
            lines.append("> " * sum(are_quotes) + line)
    return "\n".join(lines)


def _unflowed(text: str, deletes_space: bool) -> str:
    """A line that ends in a space goes on in the next, if that is quoted as deep (RFC 3676)."""
    pieces: list[str] = []
    going_on = None
    for quotes, words in _QUOTED_LINE.findall(text):
        if quotes != going_on or words == "-- ":
            pieces.append(f"\n{quotes} " if quotes else "\n")
        going_on = quotes if words.endswith(" ") and words != "-- " else None
        pieces.append(words[:-1] if deletes_space and going_on is not None else words)
    return "".join(pieces).strip("\n")
