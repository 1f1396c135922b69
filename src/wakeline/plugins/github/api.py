"""GitHub's REST API: one request at a time, conditional, and silent while rate-limited."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from wakeline.plugin import (
    MALFORMED,
    Event,
    Gone,
    Problem,
    Reply,
    Run,
    Unauthorized,
    Unavailable,
    Unreadable,
    fetch,
    moment_of,
    now,
)

API_VERSION = "2022-11-28"
PAGE_SIZE, MOST_PAGES = 100, 50
DEFAULT_WAIT_SECONDS = 60
WITHHELD = (403, 404, 410, 451)
_NOT_GITHUB = "The answer is not from GitHub's API. If that lasts, check the address."


class Withheld(Unavailable):
    """The token may not read this, or it is there no longer."""


class Api:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._cure = f"Give it a new one with `wakeline source add github {run.location} --secret`."
        if not run.secret:
            raise Unauthorized(f"GitHub needs a token. {self._cure}")
        self._headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {run.secret.strip()}",
            "X-GitHub-Api-Version": API_VERSION,
        }
        self.silent_until: float = run.state.get("silent_until", 0)
        self.has_searched_in_part = False

    def address(self, path: str, **query: object) -> str:
        return f"{self._run.location}{path}?{urlencode(query, safe=',')}".removesuffix("?")

    def get(self, url: str, validators: Mapping[str, str] | None = None) -> Reply:
        if now().timestamp() < self.silent_until:
            raise self._rate_limited()
        headers = {**self._headers, **(validators or {})}
        reply = fetch(url, self._run.log, headers=headers, stop=self._run.stop)
        self.silent_until = _silent_until(reply)
        if reply.status in (403, 429) and self.silent_until:
            raise self._rate_limited()
        if reply.status == 401:
            raise Unauthorized(f"GitHub refused the token, which may have expired. {self._cure}")
        return reply

    def search(self, query: str, since: str = "2000-01-01T00:00:00Z") -> Iterator[Any]:
        """Issues, the last updated first. A search ends after 1,000, so the next takes over."""
        until = "*"
        while True:
            words = f"{query} updated:{since}..{until}"
            url: str | None = self.address(
                "/search/issues", q=words, sort="updated", per_page=PAGE_SIZE
            )
            count, oldest = 0, until
            while url and count < PAGE_SIZE * MOST_PAGES:
                found = content_of(reply := self.get(url), dict)
                if "items" not in found:
                    raise Unreadable(_NOT_GITHUB)
                self.has_searched_in_part |= bool(found["incomplete_results"])
                for issue in found["items"]:
                    count, oldest = count + 1, issue["updated_at"]
                    yield issue
                url = reply.next_page if found["items"] else None
            if count >= found["total_count"] or oldest == until:
                return
            until = oldest

    def _rate_limited(self) -> Unavailable:
        until = moment_of(self.silent_until)
        return Unavailable(f"GitHub's rate limit is used up until {until:%H:%M}.")


class Lists:
    """Lists that are read again and again. A page that has not changed costs no quota."""

    def __init__(self, api: Api, before: Mapping[str, Any]) -> None:
        self._api, self._before = api, before
        self.pages: dict[str, Any] = {}  # for each address: validators, refs and the next page

    @property
    def refs(self) -> set[str]:
        return {ref for page in self.pages.values() for ref in page["refs"]}

    def read(
        self,
        path: str,
        observe: Callable[[Any], Iterable[Event]],
        most_pages: int = MOST_PAGES,
        **query: str,
    ) -> Iterator[Event]:
        url = self._api.address(path, **query, per_page=PAGE_SIZE)
        for _ in range(most_pages):
            page = self._before.get(url)
            reply = self._api.get(url, page and page["validators"])
            if not (page and reply.is_unchanged):
                page = {"validators": reply.validators, "next": reply.next_page, "refs": []}
                yield Gone(url)  # clears an earlier Problem
                for row in content_of(reply, list):
                    try:
                        page["refs"].append(row["html_url"])
                        yield from observe(row)
                    except MALFORMED:
                        yield Problem(url, "A record has an unexpected shape and was left out.")
                if len(page["refs"]) >= PAGE_SIZE and not page["next"]:
                    page["validators"] = {}  # "unchanged" would hide that another page now follows
            self.pages[url] = page
            if not (url := page["next"]) or url in self.pages:
                return


def content_of(reply: Reply, shape: type) -> Any:
    if reply.status in WITHHELD:
        raise Withheld(
            f"GitHub answered {reply.status}. Check the address, and that the token may read "
            "metadata, issues and pull requests."
        )
    with contextlib.suppress(ValueError):
        if isinstance(content := json.loads(reply.require_success().content), shape):
            return content
    raise Unreadable(_NOT_GITHUB)


def _silent_until(reply: Reply) -> float:
    if reply.retry_after is not None:
        return now().timestamp() + reply.retry_after
    reset = reply.headers.get("x-ratelimit-reset", "")
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return int(reset)
    if reply.status == 429 or (reply.status == 403 and b"rate limit" in reply.content):
        return now().timestamp() + DEFAULT_WAIT_SECONDS
    return 0
