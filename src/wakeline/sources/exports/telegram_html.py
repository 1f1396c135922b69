"""Telegram Desktop's `messages.html`, the format that it offers first."""

import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Observation
from wakeline.sources.exports import telegram
from wakeline.sources.exports.chats import Chat
from wakeline.sources.exports.export import Export, Importer
from wakeline.sources.foreign import moment_of
from wakeline.sources.identity import author

_TIME = lazy_regex(r"(\d\d)\.(\d\d)\.(\d{4}) ([\d:]{8})(?: UTC)?")
_MESSAGE = lazy_regex(rb'class="message default clearfix[^"]*" id="message')


def _read(export: Export) -> Iterator[Observation]:
    from lxml import html

    with export.file.open() as stream:  # a page has at most 1,000 messages
        page = html.parse(stream, html.HTMLParser(encoding="utf-8"))
    for line_break in page.iter("br"):
        line_break.text = "\n"
    title = page.xpath("normalize-space(//div[@class='page_header']//div[@class='text bold'])")
    # The page has no id for its chat, and two chats may have one name.
    chat, sender = Chat("Telegram", f"html-{zlib.crc32(title.encode()):x}", title), ""

    def message(row: Any) -> Iterator[Observation]:
        nonlocal sender
        [body] = row.xpath("div[@class='body']")
        sender = _name(body) or sender  # only the first of a run is signed
        forwarded = body.xpath("div[@class='forwarded body']")
        written = body.xpath("string(div[contains(@class, 'date')]/@title)")
        yield from chat.message(
            row.get("id").removeprefix("message") + "-" + re.sub(r"\D", "", written)[:8],
            author(_name(forwarded[0]), False)
            if forwarded
            else author(sender, export.user.goes_by(sender)),
            body.xpath("string(.//div[@class='text'])"),
            _moment(written),
        )

    yield from export.each(page.xpath("//div[starts-with(@class, 'message default')]"), message)


def _name(body: Any) -> str:
    return str(body.xpath("normalize-space(div[@class='from_name']/text())"))


def _moment(written: str) -> datetime | None:
    return moment_of(_TIME.sub(r"\3-\2-\1T\4", written))


IMPORTER = Importer(
    recognises=lambda head: head.is_html and bool(_MESSAGE.search(head.content)),
    read=_read,
    companions=rf"(css|js|images)/.*|{telegram.IMPORTER.companions}",
)
