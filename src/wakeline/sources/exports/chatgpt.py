"""ChatGPT's `conversations.json`: each conversation is a tree of edits and regenerations."""

from collections.abc import Iterator
from typing import Any

from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Observation
from wakeline.sources.exports.chats import Chat, open_branch, paragraphs
from wakeline.sources.exports.export import Export, Importer
from wakeline.sources.foreign import moment_of

_CITATION = lazy_regex("【[^【】]*†[^【】]*】|\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]")
_ENTITY = lazy_regex('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue201]*\ue201')


def _read(export: Export) -> Iterator[Observation]:
    return export.each(export.values("item"), lambda it: _conversation(export, it))


def _conversation(export: Export, conversation: Any) -> Iterator[Observation]:
    nodes, began = _current_branch(conversation), conversation.get("create_time")
    id = conversation.get("conversation_id") or conversation.get("id")
    chat = Chat("ChatGPT", id or f"{began}-{next(iter(nodes), '')}", conversation.get("title"))
    messages = {key: node["message"] for key, node in nodes.items() if node.get("message")}
    times = [began, *(it.get("create_time") for it in messages.values())]
    at = next(filter(None, map(moment_of, [*times, conversation.get("update_time")])), None)

    def turn(key: str) -> Iterator[Observation]:
        nonlocal at
        message = messages[key]
        at = moment_of(message.get("create_time")) or at
        if _was_shown(message):
            yield from chat.turn(key, message["author"]["role"] == "user", _text(message), at)

    yield from export.each(messages, turn)


def _current_branch(conversation: Any) -> dict[str, Any]:
    mapping = conversation["mapping"]
    parents = {key: node.get("parent") for key, node in mapping.items()}
    written = {k: (n.get("message") or {}).get("create_time") or 0 for k, n in mapping.items()}
    return {k: mapping[k] for k in open_branch(parents, written, conversation.get("current_node"))}


def _was_shown(message: Any) -> bool:
    return (
        message["author"]["role"] in ("user", "assistant")
        and message["content"].get("content_type", "text") in ("text", "multimodal_text")
        and message.get("recipient") in ("all", None)
        and not (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    )


def _text(message: Any) -> str:
    parts = filter(None, message["content"].get("parts") or [])
    text = paragraphs(*(part if isinstance(part, str) else part.get("text") for part in parts))
    return _CITATION.sub("", _ENTITY.sub(r"\1", text))


IMPORTER = Importer(
    recognises=lambda head: head.has_like(r"item\.mapping\..+\.message"),
    read=_read,
    companions=r"chat\.html|(user\w*|message_feedback|shared_conversations|model_comparisons|sora"
    r"|shopping|group_chats|export_manifest)\.json|(file[-_]\w{12}|dalle-|user-|[\da-f-]{36}/).*",
)
