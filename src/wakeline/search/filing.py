"""Picking a pool for something that was added without one.

A pool decides what agents may see, so this reads the shape of a thing and never guesses by topic.
"""

import re

from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME
from wakeline.language.languages import PROSE, language_of

CHARACTERS_READ = 2_000
LONG_DOCUMENT = 8_000
CODE_SHARE = 0.4

_ADDRESS = lazy_regex(r"https?://|www\.|[\w.-]+\.(?:com|org|net|io|dev|ru)(?:/|$)", re.IGNORECASE)
_COMMIT = lazy_regex(r"\b[0-9a-f]{40}\b")
_DOCUMENT = lazy_regex(r"\.(?:pdf|docx?|odt|rtf|pptx?|xlsx?|epub|csv)$", re.IGNORECASE)
# A file that nobody signed is the user's own only if its path says so, or says nothing.
_FILE_ELSEWHERE = lazy_regex(r"[/\\].*\.[a-z]{2,8}$|\.(?:html?|rst|adoc)$", re.IGNORECASE)
_KEPT_BY_HAND = lazy_regex(
    r"(?<![a-z-])(?:notes?|notebook|journal|diary|daily|vault|obsidian|meetings?|minutes|inbox"
    r"|todos?|tasks|plans?)(?![a-z])|\d{4}-\d\d-\d\d|заметк|дневник|встреч|задач",
    re.IGNORECASE,
)
_MANUAL = lazy_regex(
    r"(?:^|[/\\])(?:readme|contributing|changelog|install\w*|faq|guide|manual|tutorial)"
    r"(?:\.\w+)*$|(?:^|[/\\])(?:node_modules|vendor|site-packages|third_party)[/\\]",
    re.IGNORECASE,
)
_PARTS_OF_A_MANUAL = lazy_regex(
    r"^#+ (installation|install|usage|getting started|contributing|licen[sc]e"
    r"|установка|лицензия)\s*$",
    re.IGNORECASE | re.MULTILINE,
)
_OPENINGS = {
    "commits": lazy_regex(r"commit [0-9a-f]{7,40}\b|diff --git "),
    "terminal": lazy_regex(r"(?:[\w.-]+@[\w.-]+:\S*)?[$❯] [a-z./~]"),
    "calendar": lazy_regex(r"BEGIN:V(?:CALENDAR|EVENT)"),
    "messages": lazy_regex(r"From: .*\n(?:To|Date|Sent|Subject|Cc): "),
    "browsing": lazy_regex(r"https?://\S+\s*$"),
    "code": lazy_regex(r"#!/|<\?php|(?:async )?(?:def|fn|func|function) \w+\(.*\).*[:{]"),
}
_CODE_LINE = lazy_regex(
    r"(?:[{}]|[)\]];)\s*$|^\s*(?:(?:def|class|fn|func|function) \w+[(:]|import [\w.]+$"
    r"|from \S+ import |return\b|#include|(?:const|let|var) \w+|[\w.]+ [-+:]?= \S|[\w.]+\(.*\)$)"
)


def pick_pool(text: str, *, ref: str, author: str | None, thread: str | None) -> str:
    if thread:
        return "messages"
    if pool := _by_ref(ref) or _by_shape(text[:CHARACTERS_READ].lstrip()):
        return pool
    if author not in (None, ME):
        return "messages"
    return "documents" if author is None and _is_published(text, ref) else "notes"


def _is_published(text: str, ref: str) -> bool:
    """Whether it was written for any reader, and so is not to be taken for the user's words."""
    if len(text) > LONG_DOCUMENT or _MANUAL.search(ref):
        return True
    is_elsewhere = _FILE_ELSEWHERE.search(ref) and not _KEPT_BY_HAND.search(ref)
    return bool(is_elsewhere) or len(set(_PARTS_OF_A_MANUAL.findall(text))) > 1


def _by_ref(ref: str) -> str | None:
    if _ADDRESS.match(ref):
        return "reading"
    if _COMMIT.search(ref):
        return "commits"
    if _DOCUMENT.search(ref):
        return "documents"
    language = language_of(ref)
    return "code" if language and language not in PROSE else None


def _by_shape(text: str) -> str | None:
    if pool := next((pool for pool, shape in _OPENINGS.items() if shape.match(text)), None):
        return pool
    lines = [line[:200] for line in text.splitlines() if line.strip()]
    coded = sum(bool(_CODE_LINE.search(line)) for line in lines) if len(lines) > 1 else 0
    return "code" if coded > 1 and coded >= CODE_SHARE * len(lines) else None
