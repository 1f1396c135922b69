"""Slack's export: lists of users and channels, and a file for each channel and day."""

import re
from collections.abc import Iterator
from typing import Any

from wakeline.domain.records import Observation
from wakeline.sources.foreign import moment_of
from wakeline.sources.imports.chats import Chat, paragraphs
from wakeline.sources.imports.export import Export, Head, Importer
from wakeline.sources.imports.identity import author

_SPOKEN = (None, "bot_message", "file_comment", "file_share", "me_message", "thread_broadcast")
_MARKUP = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<@(\w+)")


class _Channel:
    def __init__(self, export: Export) -> None:
        self._user, folder = export.user, export.file.path.parent
        table = export.surroundings.table
        self._people = table(folder.parent / "users.json", "id")
        self._channels = table(folder.parent / "channels.json", "id", "name")
        direct = table(folder.parent / "dms.json", "id").get(folder.name, {})
        about = self._channels.get(folder.name, direct)
        self._members = direct.get("members", [])
        self._pins = {pin.get("id") for pin in about.get("pins") or []}
        title = ", ".join(map(self._name, self._members)) or f"#{folder.name}"
        # An administrator's export also holds what other people wrote to each other.
        is_direct = any(map(self._is_user, self._members))
        self._chat = Chat("Slack", about.get("id", folder.name), title, is_direct)

    def message(self, row: Any) -> Iterator[Observation]:
        if row.get("subtype") not in _SPOKEN:
            return
        sender, profile = row.get("user"), row.get("user_profile")
        text = row.get("text") or ""
        if row.get("bot_id") or not text:  # a person's attachments only preview their links
            text = paragraphs(text, *map(_card, row.get("attachments") or row.get("files") or []))
        to = [*_MENTION.findall(text), *self._members]
        yield from self._chat.message(
            row["ts"],
            author(
                row.get("username") or self._name(sender, profile), self._is_user(sender, profile)
            ),
            self._plain(text),
            moment_of(row["ts"]),
            thread=row.get("thread_ts"),
            to=[author(self._name(id), self._is_user(id)) for id in to if id != sender],
            pinned=bool(row.get("pinned_to")) or row["ts"] in self._pins,
        )

    def _names(self, id: str, quoted_profile: Any) -> list[str]:
        person = self._people.get(id, {})
        profile = person.get("profile") or quoted_profile or {}
        names = [profile.get("real_name"), person.get("real_name"), profile.get("display_name")]
        return list(filter(None, [*names, person.get("name"), profile.get("email"), id]))

    def _name(self, id: str, profile: Any = None) -> str:
        return next(iter(self._names(id, profile)), "")

    def _is_user(self, id: str, profile: Any = None) -> bool:
        return self._user.goes_by(*self._names(id, profile))

    def _plain(self, text: str) -> str:
        resolved = _MARKUP.sub(lambda found: self._resolve(*found.groups()), text)
        return resolved.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

    def _resolve(self, sigil: str, target: str, label: str | None) -> str:
        if sigil == "@":
            return f"@{self._name(target) if target in self._people else label or target}"
        if sigil == "#":
            return f"#{label or self._channels.get(target, {}).get('name', target)}"
        if sigil == "!":
            return label or f"@{target}"
        return f"{label} ({target})" if label and label not in target else target


def _card(card: Any) -> str:
    said = paragraphs(card.get("pretext"), card.get("title"), card.get("text"))
    return said or card.get("fallback") or ""


def _recognises(head: Head) -> bool:
    return head.has("item.ts") and bool(re.search(rb'"type"\s*:\s*"message"', head.ascii))


IMPORTER = Importer(
    recognises=_recognises,
    read=lambda export: export.each(export.values("item"), _Channel(export).message),
    companions=r"((org_)?users|channels|groups|dms|mpims|canvases|lists|integration_logs"
    r"|file_conversations|huddle_transcripts|content_flags|[^/]+/[\d-]{10})\.json",
    depth=1,
)
