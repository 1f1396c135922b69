"""Gemini's part of Google Takeout, as JSON or HTML: a flat log in the account's language."""

import functools
import re
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Observation
from wakeline.sources.exports.chats import Chat, paragraphs
from wakeline.sources.exports.export import Export, Head, Importer
from wakeline.sources.foreign import moment_of

_PRODUCT = lazy_regex(r"\b(?:Gemini|Bard)\b")
_HTML_PRODUCT = lazy_regex(rb'(?:typography--title">|&emsp;|\xe2\x80\x83)[^<]*(?:Gemini|Bard)')
_PROMPTED = lazy_regex(r"(?:Prompted|Asked|Pokyn|Wysłano zapytanie|(?:Отправлен з|З)апрос):?\s")
_ANY_VERB = lazy_regex(r"^[^\xa0\n]{1,40}\xa0")  # Takeout parts a verb from its object so
_CONVERSATION = lazy_regex(r"gemini\.google\.com/(?:u/\d+/)?app/(\w+)")
_TIME = lazy_regex(r"(?=.*20\d\d).{6,40}\d[:.]\d\d[:.]\d\d.{0,20}")
_PAST_THE_HOUR = lazy_regex(r"(?<=\d)[:.](\d\d)[:.](\d\d)(?![\d.])")
_ZONES = {"SEČ": "CET", "SELČ": "CEST", "MEZ": "CET", "MESZ": "CEST", "МСК": "MSK"}


def _exchange(title: str, answer: str, at: datetime | None, links: str) -> Iterator[Observation]:
    verb = _PROMPTED.match(title)
    if not (verb or answer):  # feedback, or a feature that was used
        return
    prompt = title[verb.end() :] if verb else _ANY_VERB.sub("", title)
    # The same in both formats, so that importing one after the other adds no twins.
    id = f"{int(at.timestamp()) if at else 0}-{zlib.crc32(''.join(prompt.split()).encode()):x}"
    conversation = _CONVERSATION.search(links)
    chat = Chat("Gemini", conversation[1] if conversation else id, "")
    yield from chat.turn(id, True, prompt, at)
    yield from chat.turn(f"{id}/answer", False, answer, at)


def _read_json(export: Export) -> Iterator[Observation]:
    return export.each(export.values("item"), _json_row)


def _json_row(row: Any) -> Iterator[Observation]:
    from wakeline.language.html import visible

    if _PRODUCT.search(f"{row.get('header')} {row.get('products')}"):
        markup = paragraphs(*(item["html"] for item in row.get("safeHtmlItem") or []))
        answer = visible(markup).text
        links = f"{row.get('titleUrl')} {row.get('details')}"
        yield from _exchange(row["title"], answer, moment_of(row.get("time")), links)


def _read_html(export: Export) -> Iterator[Observation]:
    return export.each(_cards(export), _html_card)


def _cards(export: Export) -> Iterator[Any]:
    from lxml import etree

    with export.file.open() as stream:
        for _, div in etree.iterparse(stream, tag="div", html=True, encoding="utf-8"):
            if "outer-cell" in div.get("class", ""):
                export.bytes_read = stream.tell()
                yield div
                del div.getparent()[: div.getparent().index(div)]


def _html_card(card: Any) -> Iterator[Observation]:
    from wakeline.language.html import text_of

    header, body, *captions = card.xpath("*/div[contains(@class, '-cell')]")
    if not _PRODUCT.search(" ".join(map(text_of, [header, *captions]))):
        return
    lines = text_of(body).split("\n")
    [dated, *_] = [index for index, line in enumerate(lines) if index and _TIME.fullmatch(line)]
    links = " ".join(href for caption in captions for href in caption.xpath(".//a/@href"))
    prompt, answer = "\n".join(lines[:dated]), "\n".join(lines[dated + 1 :]).replace("\xa0", " ")
    yield from _exchange(prompt, answer, _moment(lines[dated]), links)


def _moment(written: str) -> datetime | None:
    """Reading a date in any language is slow, so it is done once for each hour."""
    before, minutes, seconds, after = _PAST_THE_HOUR.split(written, maxsplit=1)
    hour = _hour(f"{before}:00:00{after}")
    return hour and hour + timedelta(minutes=int(minutes), seconds=int(seconds))


@forgettable(128)
def _hour(written: str) -> datetime | None:
    """In a zone with no known name, the time is taken as local."""
    *words, zone = written.split()
    parser = _date_parser("YMD" if written[:4].isdecimal() else "DMY")
    for attempt in ([*words, _ZONES.get(zone, zone)], words):
        if moment := parser.get_date_data(" ".join(attempt)).date_obj:
            return moment_of(moment.isoformat())
    return None


@functools.cache
def _date_parser(order: str) -> Any:
    """Takeout names months in any language. This knows them, and trafilatura needs it anyway."""
    from dateparser.date import DateDataParser

    return DateDataParser(settings={"DATE_ORDER": order}, try_previous_locales=True)


def _is_json(head: Head) -> bool:
    is_activity = head.has("item.header", "item.title", "item.time")
    return is_activity and bool(re.search(rb'"header"\s*:\s*"[^"]*(?:Gemini|Bard)', head.ascii))


def _is_html(head: Head) -> bool:
    is_activity = head.is_html and b'class="outer-cell' in head.content
    return is_activity and bool(_HTML_PRODUCT.search(head.content))


_ATTACHMENTS = r"[^/]*-[\da-f]{16}(\.\w+)?"
JSON = Importer(_is_json, _read_json, _ATTACHMENTS)
HTML = Importer(_is_html, _read_html, _ATTACHMENTS)
