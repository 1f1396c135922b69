"""Following a workspace: direct messages, chosen channels, and threads that involve the user.

Slack tells a program without a public address of no changes, and its search leaves some matches
out. So search only says where to look. Each stream is read in full, less often the quieter it is.
"""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Annotated, Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from wakeline.plugin import (
    MALFORMED,
    Caption,
    Checkpoint,
    Event,
    Flush,
    Gone,
    InvalidInput,
    Problem,
    Progress,
    Run,
    SourceKind,
    checkpointed,
    moment_of,
    now,
    server_address,
)
from wakeline.plugins.slack.api import PUBLIC_ADDRESS, Api, Missing
from wakeline.plugins.slack.messages import Conversation, Directory

HOUR, DAY = 3600, 86_400
EVERY_SECONDS = 120
RECHECKED_FOR = 7 * DAY  # edits and deletions are noticed in messages up to this age
PATIENCE = 20  # a stream that has been quiet for 20 hours is read once an hour
CHECKPOINT_SECONDS = 5
_ALL_TYPES = "public_channel,private_channel,mpim,im"


@dataclass(frozen=True)
class Options:
    channel: Annotated[
        Sequence[str], Caption("Channels to read in full", "Каналы, которые читать целиком")
    ] = ()
    days: Annotated[int, Caption("Days to read back", "За сколько дней читать")] = 30

    def __post_init__(self) -> None:
        if not 1 <= self.days <= 3650:
            raise InvalidInput("The option `days` is between 1 and 3650.")


class Stream(NamedTuple):
    """A conversation's top level, as `C1/`, or a thread, as `C1/ts`. Times are in epoch seconds."""

    active: float = 0  # when its newest message was sent
    is_behind: bool = True
    read: float = 0
    rechecked: float = 0
    seen: Mapping[str, str] = {}  # the version of each recent message, even of a forgotten one


def collect(run: Run) -> Iterator[Event]:
    workspace = _Workspace(run)
    return checkpointed(workspace.catch_up(), workspace.checkpoint)


class _Workspace:
    def __init__(self, run: Run) -> None:
        self._run, self._api, self._options = run, Api(run), run.options_as(Options)
        self._streams = {key: Stream(*it) for key, it in run.state.get("streams", {}).items()}
        self._searched: float = run.state.get("searched", 0)
        self._horizon = _clock() - self._options.days * DAY
        self._channels: dict[str, Any] = {}
        self._chosen: set[str] = set()
        self._conversation = functools.cache(self._describe)
        self._directory = Directory(
            person=functools.cache(lambda id: self._look_up("users.info", "user", id)),
            channel=self._channel,
            goes_by=lambda *names: self._user in names,
        )

    @functools.cached_property
    def _user(self) -> str:
        return str(self._api.call("auth.test")["user_id"])

    def checkpoint(self) -> Checkpoint:
        kept = {
            key: it
            for key, it in self._streams.items()
            if key.endswith("/") or it.is_behind or it.active > self._horizon
        }
        silent_until = self._api.silent_until
        return Checkpoint(
            {"streams": kept, "searched": self._searched, "silent_until": silent_until}
        )

    def catch_up(self) -> Iterator[Event]:
        """A long backlog is read in turns, so that what is said meanwhile does not wait for it."""
        began = saved = _clock()
        yield from self._list_conversations()
        self._search()
        done = 0
        while due := self._due(began):
            for number, key in enumerate(due):
                if self._streams[key].is_behind:
                    yield Progress(done + number, done + len(due))
                if events := list(self._read(key)):
                    yield from (*events, Flush())
                if _clock() - saved > CHECKPOINT_SECONDS:
                    saved = _clock()
                    yield self.checkpoint()
                if _clock() - self._searched > 5 * EVERY_SECONDS:
                    self._search()
                    break
            done += number + 1

    def _list_conversations(self) -> Iterator[Event]:
        listed = self._api.rows("users.conversations", "channels", types=_ALL_TYPES)
        self._channels = {each["id"]: each for each in listed}
        ids = {each.get("name"): id for id, each in self._channels.items()}
        for name in self._options.channel:
            if id := name if name in self._channels else ids.get(name.removeprefix("#").lower()):
                self._chosen.add(id)
                yield Gone(name)  # clears an earlier Problem
            else:
                yield Problem(name, "You are in no channel of this name. Join it in Slack.")
        for id, each in self._channels.items():
            if id in self._chosen or each.get("is_im") or each.get("is_mpim"):
                self._streams.setdefault(f"{id}/", Stream())

    def _search(self) -> None:
        began, me = _clock(), f"<@{self._user}>"
        since = max(self._horizon, self._searched - HOUR)  # the index may lag
        involving = (f"from:{me}", me)  # the others only hasten what is followed anyway
        for query in (*involving, "is:dm", f"with:{me}"):
            start = since if query in involving else max(since, began - DAY)
            for match in self._matches(query, start):
                top = f"{match['channel']['id']}/"
                thread = parse_qs(urlsplit(match.get("permalink", "")).query).get("thread_ts")
                key = top + (thread[0] if thread else "" if top in self._streams else match["ts"])
                if query in involving or top in self._streams or key in self._streams:
                    self._stir(key, match["ts"])
        self._searched = began

    def _matches(self, query: str, since: float) -> Iterator[Any]:
        day = moment_of(since - 2 * DAY)  # it is left out, and Slack has its own zone
        matches = self._api.search(f"{query} after:{day:%Y-%m-%d}")
        return takewhile(lambda match: float(match["ts"]) >= since, matches)

    def _stir(self, key: str, ts: str) -> None:
        stream = self._streams.get(key, Stream())
        if float(ts) > stream.active:
            self._streams[key] = stream._replace(active=float(ts), is_behind=True)

    def _due(self, moment: float) -> list[str]:
        """First those known to have news, the latest first. Then those unread for the longest."""

        def is_due(key: str, it: Stream) -> bool:
            channel, _, thread = key.partition("/")
            wait = max(0, moment - it.active) / PATIENCE
            if not thread:
                wait = 0 if channel in self._chosen else min(wait, HOUR)
            return it.is_behind or moment - it.read > wait or it.read > _clock()

        due = ((key, it) for key, it in self._streams.items() if is_due(key, it))
        turns = {key: -it.active if it.is_behind else it.read for key, it in due}
        return sorted(turns, key=turns.__getitem__)

    def _read(self, key: str) -> Iterator[Event]:
        channel, _, thread = key.partition("/")
        stream, moment = self._streams[key], _clock()
        is_recheck = bool(thread) or not 0 <= moment - stream.rechecked < HOUR
        oldest = min(stream.read - HOUR, moment - (RECHECKED_FOR if is_recheck else HOUR))
        if not stream.read:
            oldest = 0 if thread else self._horizon
        try:
            rows = self._rows(channel, thread, oldest)
        except Missing:  # to lose sight of a channel is not to see its messages deleted
            self._streams[key] = stream._replace(is_behind=False, read=moment)
            return
        versions = {ts: _version(row) for ts, row in rows.items()}
        for ts in sorted(rows, key=float):
            row = rows[ts]
            if versions[ts] != stream.seen.get(ts):
                yield from self._observe(channel, row)
            if row.get("thread_ts", thread) != thread:
                self._stir(f"{channel}/{row['thread_ts']}", row.get("latest_reply", ts))
        for ts in stream.seen.keys() - rows.keys():
            if float(ts) > oldest:
                yield Gone(self._conversation(channel).chat.ref_of(ts), retracted=True)
        seen = {ts: it for ts, it in stream.seen.items() if float(ts) <= oldest} | versions
        self._streams[key] = Stream(
            active=max([stream.active, *map(float, rows)]),
            is_behind=False,
            read=moment,
            rechecked=moment if is_recheck else stream.rechecked,
            seen={ts: it for ts, it in seen.items() if float(ts) > moment - RECHECKED_FOR},
        )

    def _rows(self, channel: str, thread: str, oldest: float) -> dict[str, Any]:
        """A thread's first message comes with every page, however old it is."""
        method, which = ("replies", {"ts": thread}) if thread else ("history", {})
        rows = self._api.rows(
            f"conversations.{method}", "messages", channel=channel, oldest=f"{oldest:.6f}", **which
        )
        try:
            return {row["ts"]: row for row in rows if float(row["ts"]) > oldest}
        except Missing as missing:
            if str(missing) != "thread_not_found":
                raise
            return {}

    def _observe(self, channel: str, row: Any) -> Iterator[Event]:
        conversation = self._conversation(channel)
        ref = conversation.chat.ref_of(row["ts"])
        try:
            if row.get("subtype") == "tombstone":  # what is left of a deleted message with replies
                yield Gone(ref, retracted=True)
            yield from (replace(it, version=channel) for it in conversation.message(row))
        except MALFORMED:
            yield Problem(ref, "A message has an unexpected shape and was left out.")

    def _describe(self, id: str) -> Conversation:
        about = self._channel(id)
        name, is_pair = about.get("name", id), bool(about.get("is_im"))
        members = list(dict.fromkeys([self._user, about["user"]])) if is_pair else []
        if about.get("is_mpim"):
            members = list(self._api.rows("conversations.members", "members", channel=id))
        is_named = about.get("is_private") or about.get("is_mpim")
        key = self._stored_keys.get(id, name if is_named else id)
        return Conversation(self._directory, key, name, members, is_pair)

    @functools.cached_property
    def _stored_keys(self) -> dict[str, str]:
        """A channel keeps its key when it is renamed or made private."""
        known = self._run.known().items()
        return {id: ref.partition(":")[2].rpartition("/")[0] for ref, id in known}

    def _channel(self, id: str) -> Any:
        if id not in self._channels:
            self._channels[id] = self._look_up("conversations.info", "channel", id)
        return self._channels[id]

    def _look_up(self, method: str, what: str, id: str) -> Any:
        try:
            return self._api.call(method, **{what: id})[what]
        except Missing:
            return {}


def _version(row: Any) -> str:
    """It holds none of the words, which a checkpoint could not forget."""
    edited = (row.get("edited") or {}).get("ts", "")
    marks = ("thread_ts" in row, bool(row.get("pinned_to")), row.get("subtype") == "tombstone")
    return f"{edited} " + "".join(str(int(each)) for each in marks)


def _clock() -> float:
    return now().timestamp()


def _locate(location: str) -> str:
    address = server_address(location or PUBLIC_ADDRESS)
    host = urlsplit(address).hostname or ""
    return f"https://{host}" if f".{host}".endswith(".slack.com") else address


SOURCE = SourceKind(
    label=Caption("Slack"),
    about=Caption(
        "Direct messages, your threads and mentions", "Личные сообщения, ваши ветки и упоминания"
    ),
    collect=collect,
    options=Options,
    every=EVERY_SECONDS,
    location=Caption(
        "The workspace's address, if you connect several",
        "Адрес пространства, если подключаете несколько",
    ),
    locate=_locate,
    secret=Caption("Your app's user token, xoxp-…", "Токен пользователя вашего приложения, xoxp-…"),
    needs_secret=lambda options: True,
    pools=("messages",),
)
