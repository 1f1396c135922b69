"""Telling a saved conversation from other text, so that it is hidden from agents wherever it lies.

A doubtful file is hidden: the user still finds it.
"""

import re

from wakeline.core.patterns import lazy_regex
from wakeline.language.languages import PROSE, language_of
from wakeline.sources.documents.chat_logs import HEADING_LINES, is_chat_log
from wakeline.sources.documents.chat_times import DATE
from wakeline.sources.documents.formats import HEAD_BYTES, format_of
from wakeline.sources.exports.registry import importer_of

CHARACTERS_READ = 500_000  # Google Takeout begins with a long style sheet
OPENING_CHARACTERS = 20_000

_MAY_CONVERSE = PROSE | {None, "HTML", "JSON"}  # source code only ever quotes a conversation
_UNTIMED = lazy_regex(r"(?m)^(?:#+ )?(?:You|ChatGPT|Claude|Gemini) said:$")  # a copied page
_WHATSAPP_NAME = lazy_regex(r"(?i)(?:whatsapp[^/]*|(?:^|/)_chat)\.(?:txt|csv|tsv|xlsx)$")
_DISCORD = lazy_regex(
    r"(?im)^=+\nGuild: .*\nChannel: |^(?=.*\bAuthor ?ID\b)(?=.*\bContent\b).*\bReactions\b"
)
_STRUCTURE = lazy_regex(r"(?m)^[ \t]*(?:<|\{|\[\s*\{)")  # where JSON or a page begins
# JSON and pages that no importer takes apart.
_MARKS = lazy_regex(
    r'"author":\s*\{\s*"role":\s*"(?:user|assistant)"'  # a chat of ChatGPT's, or `chat.html`
    r'|"chat_messages":\s*\[|"conversations_memory":'  # Claude
    r'|"sender_name":\s*"'  # Messenger, Instagram
    r'|"user_type":\s*"Human"|"MessageList":\s*\['  # Google Chat, Skype
    r"|<title>Exported Data</title>"  # Telegram's lists of contacts and chats
)


def is_conversation(name: str, text: str) -> bool:
    """Whether a file is a chat or mail, judged by how its text begins."""
    if language_of(name) not in _MAY_CONVERSE:
        return False
    opening = text[:OPENING_CHARACTERS].replace("\xa0", " ")
    heading = "\n".join([line for line in opening.split("\n") if line][:HEADING_LINES])
    if _is_mail(opening) or _DISCORD.search(heading):
        return True
    if _WHATSAPP_NAME.search(name) and re.search(DATE, heading):  # one message, or in columns
        return True
    if is_chat_log("", text) or (_UNTIMED.search(heading) and len(_UNTIMED.findall(opening)) > 1):
        return True
    start = _STRUCTURE.search(heading) and _STRUCTURE.search(text)
    return bool(start and _is_export(text[start.start() : CHARACTERS_READ]))


def _is_mail(opening: str) -> bool:
    """A note may begin with "Received:" too, but has no other header."""
    format = format_of("", opening[:HEAD_BYTES].encode(errors="replace"))
    return format in ("eml", "mbox") and ("\nFrom: " in opening or "\nSubject: " in opening)


def _is_export(text: str) -> bool:
    return bool(_MARKS.search(text) or importer_of(text.encode(errors="replace")))
