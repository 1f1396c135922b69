"""Slack's Web API: one request at a time, page by page, and silent while rate-limited."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode, urlsplit

from wakeline.plugin import (
    Reply,
    Run,
    Unauthorized,
    Unavailable,
    Unreadable,
    fetch,
    moment_of,
    now,
)

PUBLIC_ADDRESS = "https://slack.com"
PAGE_SIZE, MATCHES_PER_PAGE, MOST_SEARCH_PAGES = 200, 100, 100
# Some kinds of app get one request a minute, so waiting for as long is no failure.
USUAL_WAIT_SECONDS, LONGEST_WAIT_SECONDS, ATTEMPTS = 60, 120, 4

_NEW_TOKEN = "Give it a new user token with `wakeline source add slack {} --secret`."
_REFUSALS = {
    **dict.fromkeys(("invalid_auth", "not_authed"), "Slack refused the token."),
    **dict.fromkeys(("token_expired", "token_revoked"), "Slack's token is no longer valid."),
    "account_inactive": "The token's Slack account is deactivated.",
    "not_allowed_token_type": "Slack needs the token that begins with xoxp, and not a bot's.",
    "missing_scope": "Slack's token lacks a scope: install the app from Wakeline's manifest.",
}
_MISSING = (
    *("channel_not_found", "not_in_channel", "thread_not_found"),
    *("user_not_found", "user_not_visible"),
)


class Missing(Exception):
    """Slack has no such thing, or no longer shows it to the user."""


class Api:
    def __init__(self, run: Run) -> None:
        # A workspace's own address only tells its source from another's.
        is_slack = (urlsplit(run.location).hostname or "").endswith(".slack.com")
        self._run, self._address = run, PUBLIC_ADDRESS if is_slack else run.location
        self.silent_until: float = run.state.get("silent_until", 0)

    def call(self, method: str, **arguments: object) -> Any:
        reply = self._get(f"{self._address}/api/{method}?{urlencode(arguments)}")
        answer = _answer_in(reply)
        if answer["ok"]:
            return answer
        error = str(answer.get("error"))
        if error in _MISSING:
            raise Missing(error)
        if error in _REFUSALS:
            raise Unauthorized(f"{_REFUSALS[error]} {_NEW_TOKEN.format(self._run.location)}")
        raise Unavailable(f"Slack answered {method} with {error[:40]!r}. It will be asked again.")

    def rows(self, method: str, name: str, **arguments: object) -> Iterator[Any]:
        """A page may be short, or empty, and still have another after it."""
        cursors: list[str] = []
        while True:
            onward = {"cursor": cursors[-1]} if cursors else {}
            answer = self.call(method, limit=PAGE_SIZE, **arguments, **onward)
            cursor = (answer.get("response_metadata") or {}).get("next_cursor")
            is_cut_short = answer.get("has_more") and not cursor
            # What is missing from a list counts as deleted, so half a list must not pass for one.
            if not isinstance(answer.get(name), list) or cursor in cursors or is_cut_short:
                raise _incomplete(method)
            yield from answer[name]
            if not cursor:
                return
            cursors.append(cursor)

    def search(self, query: str) -> Iterator[Any]:
        """The newest first."""
        for page in range(1, MOST_SEARCH_PAGES + 1):
            found = self.call(
                "search.messages", query=query, sort="timestamp", count=MATCHES_PER_PAGE, page=page
            ).get("messages")
            if not isinstance(found, dict):
                raise _incomplete("search.messages")
            yield from found["matches"]
            if page >= found["paging"]["pages"]:
                return

    def _get(self, url: str) -> Reply:
        run = self._run
        headers = {"Authorization": f"Bearer {(run.secret or '').strip()}"}
        for _ in range(ATTEMPTS):
            if (wait := self.silent_until - now().timestamp()) > LONGEST_WAIT_SECONDS:
                break
            run.stop.wait(max(wait, 0))
            reply = fetch(url, run.log, headers=headers, stop=run.stop)
            if reply.status != 429:
                return reply
            wait = USUAL_WAIT_SECONDS if reply.retry_after is None else reply.retry_after
            self.silent_until = now().timestamp() + wait
        until = moment_of(self.silent_until)
        raise Unavailable(f"Slack's rate limit is used up until {until:%H:%M}.")


def _incomplete(method: str) -> Unavailable:
    return Unavailable(f"Slack's answer to {method} is incomplete. It will be asked again.")


def _answer_in(reply: Reply) -> Any:
    with contextlib.suppress(ValueError):
        answer = json.loads(reply.require_success().content)
        if isinstance(answer, dict) and "ok" in answer:
            return answer
    raise Unreadable("The answer is not from Slack's API. If that lasts, check the address.")
