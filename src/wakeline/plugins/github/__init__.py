"""GitHub: the user's repositories, what waits for them, and the discussions that they are in."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from wakeline.plugin import (
    MALFORMED,
    Caption,
    Checkpoint,
    Event,
    Gone,
    InvalidInput,
    Keeping,
    Observation,
    Problem,
    Progress,
    Reply,
    Run,
    SourceKind,
    Suggestion,
    checkpointed,
    id_from,
    now,
    server_address,
)
from wakeline.plugins.github import records
from wakeline.plugins.github.api import WITHHELD, Api, Lists, Withheld, content_of
from wakeline.plugins.github.records import ASKED, REVIEW, Discussion

PUBLIC_API = "https://api.github.com"
# A comment may be edited or deleted without a sign on its issue, so recent ones are asked for.
RECHECKED_FOR, RECHECK_SECONDS = timedelta(days=7), 3600
DISCUSSIONS_PER_CHECKPOINT = 25

_INVOLVEMENT = (
    "is:issue involves:@me",
    "is:pull-request involves:@me",
    "is:pull-request reviewed-by:@me",
)
_AWAITING_REVIEW = "is:pull-request is:open user-review-requested:@me"


@dataclass(frozen=True)
class Options:
    days: Annotated[
        int, Caption("Days of discussions to read back", "За сколько дней читать обсуждения")
    ] = 365

    def __post_init__(self) -> None:
        if not 1 <= self.days <= 9000:
            raise InvalidInput("The option `days` is between 1 and 9000.")


def locate(location: str) -> str:
    address = server_address(location or PUBLIC_API)
    is_public = urlsplit(address).hostname in ("github.com", "www.github.com")
    return PUBLIC_API if is_public else address


def suggest() -> Iterator[Suggestion]:
    if any((Path.home() / name).is_dir() for name in (".config/gh", "AppData/Roaming/GitHub CLI")):
        yield Suggestion("github", PUBLIC_API, "GitHub issues and pull requests (needs a token)")


def collect(run: Run) -> Iterator[Event]:
    mirror = _Mirror(run)
    return checkpointed(mirror.refresh(), mirror.checkpoint)


class _Mirror:
    def __init__(self, run: Run) -> None:
        self._run, self._api, self._known = run, Api(run), run.known()
        self._pages: dict[str, Any] = run.state.get("pages", {})
        self._lists = Lists(self._api, self._pages)
        self._token = id_from(run.secret)
        state = run.state if run.state.get("token") == self._token else {}  # another may see more
        self._login: str = state.get("login", "")
        self._searched: str = state.get("searched", "")
        # By address: when each was updated and checked, and its pages if it is recent.
        self._discussions: dict[str, Any] = dict(state.get("discussions", {}))

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            {
                "pages": self._pages | self._lists.pages,
                "silent_until": self._api.silent_until,
                "token": self._token,
                "login": self._login,
                "searched": self._searched,
                "discussions": dict(self._discussions),
            }
        )

    def refresh(self) -> Iterator[Event]:
        self._login = self._login or content_of(self._get("/user"), dict)["login"]
        yield from self._own_lists()
        awaiting = {issue["html_url"]: issue for issue in self._api.search(_AWAITING_REVIEW)}
        yield from self._review_requests(awaiting)
        yield from self._all_discussions(awaiting)

    def _get(self, path: str) -> Reply:
        return self._api.get(self._api.address(path))

    def _own_lists(self) -> Iterator[Event]:
        read = self._lists.read
        yield from read("/issues", lambda it: [records.task(it)], filter="assigned", state="open")
        yield from read(
            "/issues", self._finished_task, 1, filter="assigned", state="closed", sort="updated"
        )
        yield from read(
            "/user/repos", self._changed_project, affiliation="owner,collaborator", sort="full_name"
        )
        self._pages, listed = {}, self._lists.refs
        yield from (Gone(ref) for ref in self._known if "#" not in ref and ref not in listed)

    def _finished_task(self, issue: Any) -> Iterator[Observation]:
        if issue["html_url"] in self._known:
            yield records.task(issue)

    def _changed_project(self, repository: Any) -> Iterator[Observation]:
        if self._known.get(repository["html_url"]) == records.version_of(repository):
            return
        languages: dict[str, int] = {}
        if not repository.get("fork"):  # whose languages were somebody else's choice
            reply = self._get(f"/repos/{repository['full_name']}/languages")
            languages = {} if reply.status in WITHHELD else content_of(reply, dict)
        yield records.project(repository, languages)

    def _review_requests(self, awaiting: dict[str, Any]) -> Iterator[Event]:
        for url, pull in awaiting.items():
            if self._known.get(url + REVIEW) != ASKED:
                yield records.review_request(pull, is_met=False)
        for ref, version in self._known.items():
            if version == ASKED and (url := ref.removesuffix(REVIEW)) not in awaiting:
                # Search may lag or time out, so the pull request itself has the last word.
                reply = self._get(records.api_path(url, "pulls"))
                if reply.status in WITHHELD:
                    yield Gone(ref)
                    continue
                pull = content_of(reply, dict)
                asked = {each["login"] for each in pull["requested_reviewers"]}
                if pull["state"] == "closed" or self._login not in asked:
                    yield records.review_request(pull | {"html_url": url}, is_met=True)

    def _all_discussions(self, awaiting: dict[str, Any]) -> Iterator[Event]:
        began = now()
        recent = _stamp(began - RECHECKED_FOR)
        horizon = _stamp(began - timedelta(days=self._run.options_as(Options).days))
        since = max(horizon, min(self._searched, recent))
        found = {it["html_url"]: it for q in _INVOLVEMENT for it in self._api.search(q, since)}
        found |= awaiting
        due = sorted(filter(self._is_due, found.values()), key=lambda it: it["updated_at"])
        for number, issue in enumerate(reversed(due), 1):
            try:
                yield from self._discussion(issue, is_recent=issue["updated_at"] >= recent)
            except MALFORMED:
                yield Problem(issue["html_url"] + "#comments", "It has an unexpected shape.")
            yield Progress(number, len(due))
            if number % DISCUSSIONS_PER_CHECKPOINT == 0:
                yield self.checkpoint()
        if self._api.has_searched_in_part:
            return
        for url in self._discussions.keys() - found.keys():
            is_missed = self._discussions[url]["updated"] >= recent
            # 404 may only mean that this token cannot see it.
            if is_missed and self._get(records.api_path(url, "issues")).status == 410:
                yield from map(Gone, self._stored_in[url])
        kept = (url for url, it in found.items() if it["updated_at"] >= recent or url in awaiting)
        self._discussions = {url: it for url in kept if (it := self._discussions.get(url))}
        self._searched = _stamp(began - timedelta(hours=1))

    def _is_due(self, issue: Any) -> bool:
        last = self._discussions.get(issue["html_url"])
        if not last or last["updated"] != issue["updated_at"]:
            return True
        return bool(last["pages"]) and abs(now().timestamp() - last["checked"]) > RECHECK_SECONDS

    def _discussion(self, issue: Any, is_recent: bool) -> Iterator[Event]:
        url, discussion = issue["html_url"], Discussion(issue, self._login)
        lists = Lists(self._api, self._discussions.get(url, {}).get("pages", {}))
        paths = [records.api_path(url, "issues") + "/comments"] if issue["comments"] else []
        if "pull_request" in issue:
            paths += (f"{records.api_path(url, 'pulls')}/{it}" for it in ("reviews", "comments"))
        yield from self._if_changed(discussion.opening())
        try:
            for path in paths:
                yield from lists.read(path, lambda row: self._if_changed(discussion.comment(row)))
        except Withheld as error:
            yield Problem(f"{url}#comments", str(error))
        else:
            yield Gone(f"{url}#comments")
            listed = {*lists.refs, url + records.OPENING}
            yield from (Gone(ref) for ref in self._stored_in[url] if ref not in listed)
        self._discussions[url] = {
            "updated": issue["updated_at"],
            "checked": now().timestamp(),
            "pages": lists.pages if is_recent else {},
        }

    def _if_changed(self, said: Iterator[Observation]) -> Iterator[Observation]:
        return (each for each in said if self._known.get(each.ref) != each.version)

    @functools.cached_property
    def _stored_in(self) -> dict[str, list[str]]:
        """The refs of each discussion's messages."""
        refs = defaultdict(list)
        for ref in self._known:
            if "#" in ref and not ref.endswith(REVIEW):
                refs[ref.partition("#")[0]].append(ref)
        return refs


def _stamp(moment: datetime) -> str:
    """As GitHub writes times, which then compare as text."""
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


SOURCE = SourceKind(
    label=Caption("GitHub"),
    about=Caption("Your issues, pull requests and reviews", "Ваши задачи, пул-реквесты и ревью"),
    collect=collect,
    keeping=Keeping.MIRRORED,
    options=Options,
    every=300,
    location=Caption("The API's address, for Enterprise", "Адрес API, для Enterprise"),
    locate=locate,
    secret=Caption(
        "A token that reads metadata, issues and pull requests",
        "Токен для чтения метаданных, задач и пул-реквестов",
    ),
    needs_secret=lambda options: True,
    pools=("code", "commits"),
    suggest=suggest,
)
