"""A web page that the user asked to keep: its main text, title and date."""

import email.message
import re
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from wakeline.core import network
from wakeline.core.clock import local
from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Kind, Observation
from wakeline.core.workers import Worker
from wakeline.language.decoding import decode
from wakeline.language.secrets import redact
from wakeline.sources.browser.addresses import page_of, told_apart, without
from wakeline.sources.documents import formats, limits
from wakeline.sources.documents.parts import assemble, parts_of

MOST_BYTES = 50 * limits.MB
_HTML = ("text/html", "application/xhtml+xml")
_SECRET = lazy_regex(
    r"(?i)[\w.-]*(?:token|secret|passw(?:or)?d|signature|credential|session(?:_?id)?|key)="
    r"|(?:auth|code|jwt|sid|sig)="
)
_ACCEPT = {"Accept": "text/html, application/pdf;q=0.9, */*;q=0.5"}


def read_link(url: str, log: network.Log, worker: Worker, html: str | None = None) -> Observation:
    """With `html`, as a browser sends it, nothing is fetched. What the page links to never is."""
    network.checked(url)
    if html:
        content, content_type = html.encode(errors="replace"), "text/html; charset=utf-8"
    else:
        reply = network.fetch(url, log, headers=_ACCEPT, most_bytes=MOST_BYTES).require_success()
        content, content_type = reply.content, reply.headers.get("content-type", "")
    ref = _ref(url, html)
    return worker.call(_observe, ref, content, content_type, timeout=limits.PATIENCE_SECONDS)


def _ref(url: str, html: str | None) -> str:
    """Without credentials and tokens. A fragment that is no anchor in `html` chose its content."""
    fragment = unquote(urlsplit(url.strip()).fragment)
    anchor = rf"""\b(?:id|name)=["']?{re.escape(fragment)}["'\s>]"""
    page = page_of(
        url, any_fragment=bool(html and fragment != "top" and not re.search(anchor, html))
    )
    page = page._replace(path=page.path or "/")
    query, fragment = without(_SECRET, page.query), without(_SECRET, page.fragment)
    return told_apart(redact(page._replace(query=query, fragment=fragment).geturl()), page)


def _observe(url: str, content: bytes, content_type: str) -> Observation:
    header = email.message.Message()
    header["Content-Type"] = content_type
    name = PurePosixPath(unquote(urlsplit(url).path)).name
    page = Observation(ref=url, kind=Kind.PAGE, pool="reading", text="", data={"url": url})
    head = content[: formats.HEAD_BYTES]
    format = formats.format_of("", head)
    if format == "html" or (not format and header.get_content_type() in _HTML):
        page = _article(page, content, header.get_content_charset())
    else:
        is_text = header.get_content_maintype() == "text"
        format = format or formats.format_of(name, head) or ("text" if is_text else None)
        text, sections = assemble(list(parts_of(content, format)))
        page = replace(page, text=text, sections=sections)
    if not page.text:
        raise Unreadable("The page has no text. If scripts draw it, save it with the bookmarklet.")
    return replace(page, title=page.title or name or urlsplit(url).hostname or "")


def _article(page: Observation, content: bytes, charset: str | None) -> Observation:
    import trafilatura

    from wakeline.language.html import visible

    markup = decode(content, charset)
    found = trafilatura.bare_extraction(
        markup,
        url=page.ref,
        with_metadata=True,
        include_comments=False,
        # An extensive search takes any year on the page, such as a copyright's, for the date.
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if not (isinstance(found, trafilatura.settings.Document) and found.text):
        whole = visible(markup)
        return replace(page, text=whole.text, title=whole.title)
    details = {"published": found.date, "byline": found.author, "site": found.sitename}
    return replace(
        page,
        text=found.text,
        title=found.title or "",
        at=local(datetime.fromisoformat(found.date)) if found.date else None,
        data={**page.data, **{key: value for key, value in details.items() if value}},
    )
