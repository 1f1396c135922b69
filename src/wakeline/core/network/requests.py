"""A request, with its redirects and limits."""

import base64
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http.client import responses
from typing import Literal, Self
from urllib.parse import unquote, urljoin, urlsplit

from wakeline.core.errors import Forbidden, NotFound, Unavailable, WakelineError
from wakeline.core.network.addresses import checked, is_address, same_origin

MOST_BYTES = 20_000_000
MOST_SECONDS = 30
MOST_REDIRECTS = 5

Log = Callable[[str, str], None]
Method = Literal["GET", "PROPFIND", "REPORT"]  # none of them changes anything

_REDIRECTS = (301, 302, 303, 307, 308)
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(frozen=True, slots=True)
class Reply:
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # in any case
    content: bytes
    links: Mapping[str, str]  # from the Link header, by relation

    @property
    def is_unchanged(self) -> bool:
        return self.status == 304

    @property
    def validators(self) -> dict[str, str]:
        """The headers that make the next request for this address conditional."""
        return {ask: self.headers[got] for got, ask in _VALIDATORS.items() if got in self.headers}

    @property
    def retry_after(self) -> int | None:
        """The seconds for which the server asks to be left alone."""
        seconds = self.headers.get("retry-after", "")
        return int(seconds) if seconds.isdecimal() else None

    @property
    def next_page(self) -> str | None:
        """Never on another server, which the user did not name."""
        url = urljoin(self.url, self.links["next"]) if "next" in self.links else None
        return url if url and same_origin(url, self.url) else None

    def require_success(self) -> Self:
        if 200 <= self.status < 300 or self.is_unchanged:
            return self
        status = f"{self.status} {responses.get(self.status, '')}".strip()
        error = NotFound if self.status in (404, 410) else Unavailable
        raise error(f"{urlsplit(self.url).hostname} answered {status}.")


def fetch(
    url: str,
    log: Log,
    *,
    method: Method = "GET",
    headers: Mapping[str, str] | None = None,
    query: bytes | None = None,
    password: str | None = None,
    most_bytes: int = MOST_BYTES,
    most_seconds: float = MOST_SECONDS,
    stop: threading.Event | None = None,
) -> Reply:
    """Request an address that the user named. Any status is a Reply; no answer is an error.

    `query` is a WebDAV query, never content. `password` is for the user named in the address.
    The log is told the method, the host and the outcome of each request. Once `stop` is set,
    nothing is sent, and a request under way is cut.
    """
    from wakeline.core.network.connection import Connection  # httpx is slow to import

    url = checked(url)
    headers = {**_sign_in(url, password), **(headers or {})}
    with Connection(most_bytes, most_seconds, stop or threading.Event()) as connection:
        for _ in range(MOST_REDIRECTS + 1):
            if stop and stop.is_set():
                raise Unavailable("The source was stopped.")
            request = f"{method} {urlsplit(url).hostname}"
            try:
                reply = connection.ask(method, url, headers, query)
            except WakelineError as error:
                log("request", f"{request} {error.code}")
                raise
            log("request", f"{request} {reply.status}")
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return reply
            target = _target_of(reply)
            if not _may_share_credentials(url, target):
                headers = {k: v for k, v in headers.items() if k.lower() != "authorization"}
            url = target
    raise Unavailable(f"The address redirects more than {MOST_REDIRECTS} times.")


def _sign_in(url: str, password: str | None) -> dict[str, str]:
    parts = urlsplit(url)
    password = password or unquote(parts.password or "")
    if not password:
        return {}
    pair = f"{unquote(parts.username or '')}:{password}"
    return {"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}


def _target_of(reply: Reply) -> str:
    target = urljoin(reply.url, reply.headers["location"].replace(" ", "%20"))
    if not is_address(target):
        raise Forbidden("Refused a redirect to something that is not a web address.")
    return checked(target)


def _may_share_credentials(url: str, target: str) -> bool:
    return same_origin(url, target) or same_origin(url.replace("http:", "https:", 1), target)
