"""Claude's `conversations.json`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from wakeline.core.collecting import Gone
from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Observation
from wakeline.sources.exports.chats import Chat, open_branch, paragraphs
from wakeline.sources.exports.export import Export, Head, Importer
from wakeline.sources.foreign import moment_of

_EXPORT_LINK = lazy_regex(rb'"https://[\w.-]*(?:claude\.ai|anthropic\.com)/[^"]*export')


def _read(export: Export) -> Iterator[Observation | Gone]:
    return export.each(export.values("item"), lambda it: _conversation(export, it))


def _conversation(export: Export, conversation: Any) -> Iterator[Observation | Gone]:
    began = conversation.get("created_at")
    chat = Chat("Claude", conversation.get("uuid") or began, conversation.get("name"))

    abandoned = _abandoned(conversation)

    def turn(numbered: tuple[int, Any]) -> Iterator[Observation | Gone]:
        number, message = numbered
        id = message.get("uuid") or number
        if id in abandoned:
            yield Gone(chat.ref_of(id))  # an earlier import may have kept it
            return
        at = moment_of(message.get("created_at")) or moment_of(began)
        yield from chat.turn(id, message["sender"] == "human", _text(message), at)
        # A pasted file is not the user's own words.
        for index, file in enumerate(message.get("attachments") or []):
            if content := file.get("extracted_content"):
                text = paragraphs(file.get("file_name"), content)
                yield from chat.message(f"{id}/{index}", "Attachment", text, at, assistant=True)

    yield from export.each(enumerate(conversation["chat_messages"] or []), turn)


def _abandoned(conversation: Any) -> set[str]:
    """The messages that were edited or asked for again, and all that followed from them."""
    rows = (it for it in conversation["chat_messages"] or [] if isinstance(it, dict))
    messages = {it["uuid"]: it for it in rows if it.get("uuid")}
    parents = {id: it.get("parent_message_uuid") for id, it in messages.items()}
    written = {id: str(it.get("created_at") or "") for id, it in messages.items()}
    branch = set(open_branch(parents, written, conversation.get("current_leaf_message_uuid")))
    replies = defaultdict(list)
    for id in parents.keys() - branch:
        replies[parents[id]].append(id)
    abandoned, waiting = set(), [*filter(None, map(parents.get, branch))]
    while waiting:
        below = replies.pop(waiting.pop(), [])
        abandoned.update(below)
        waiting += below
    return abandoned


def _text(message: Any) -> str:
    blocks = message.get("content") or []
    said = paragraphs(*(block.get("text") for block in blocks if block.get("type") == "text"))
    # Beside other blocks, `text` repeats the thinking and the tool calls.
    is_plain = all(block.get("type") == "text" for block in blocks)
    return said or (is_plain and message.get("text")) or ""


def _is_manifest(head: Head) -> bool:
    has_links = head.has_like(r"(.+\.)?item\.\w*url") and _EXPORT_LINK.search(head.ascii)
    return bool(has_links or head.has("data_files.item.export_url"))


def _refuse_manifest(export: Export) -> Iterator[Observation]:
    raise Unreadable(
        "This lists links to Claude's export, and holds no conversations. Download the zip files "
        "that it links to into one folder, and import that."
    )


MANIFEST = Importer(recognises=_is_manifest, read=_refuse_manifest)
IMPORTER = Importer(
    recognises=lambda head: head.has("item.chat_messages"),
    read=_read,
    companions=r"(users|projects|memories|projects/[\da-f-]{36})\.json",
)
