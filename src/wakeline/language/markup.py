"""What a reader sees of marked-up text: no addresses, comments or encoded data, and named cells."""

import re
from collections.abc import Sequence

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.language.markdown import FENCED, split_front_matter
from wakeline.language.sentences import sentences
from wakeline.language.tables import Tables, named_rows

UNSEEN = "\0"

_ENCODED = lazy_regex(
    r"data:[\w/+.;=-]{0,80};base64,[\w+/=%-]*+(?:\r?\n[\w+/=]{40,}+)*+"
    r"|(?<![\w+/])(?=[a-zA-Z+/]{0,60}\d)(?=[A-Z\d+/]{0,60}[a-z])(?=[a-z\d+/]{0,60}[A-Z])"
    r"(?:[A-Za-z\d+/]{200,}+|(?:[A-Za-z\d+/]{60,}+\r?\n){3,}+[A-Za-z\d+/]*+(?![^\r\n=]))=*"
)
_WORDS = r"(?:[^\[\]\n]|\n(?!\s*\n)|\[[^\[\]\n]{0,80}\](?:\([^()\s]*+\))?){0,375}+"
_ADDRESS = r"""\((?:<[^<>\n]*+>|(?:[^()\s]++|\([^()\s]*+\))*+)(?: +["'][^\n)]{0,200})?\)"""
_MARKUP = lazy_regex(
    rf"""(?P<code>{FENCED}|`[^`\n]+`)
    | (?:!|(?<!\w))\[(?P<linked>{_WORDS})\]{_ADDRESS.replace(" ", "[ ]")}
    | (?<![\w\]])\[(?P<referring>[^\[\]\n]{{2,200}})\]\[[^\[\]\n]{{0,80}}\](?!\[)
    | \[\[\w+:[^\[\]\n]*+\]\[(?P<org>[^\[\]\n]++)\]\]
    | <!--(?s:(?!<!--).)*?-->
    | <(?:a|img|source)\s[^<>]*+> | </a>
    | ^[ ]{{0,3}}\[(?!\^)[^\[\]\n]++\]:\s{{1,4}}<?(?:\w+://|[./\#])\S*+(?:[ ]+["'(].*)?\r?$\n?
    | ^[ \t]*+(?:id|collapsed)::[ ].*\n?
    | ^[ \t]*+:(?:LOGBOOK|PROPERTIES):\r?\n(?:[ \t]*+(?::\w|CLOCK|[-*][ ]State).*\n)++
    """,
    re.MULTILINE | re.VERBOSE,
)
_TAG = lazy_regex(
    r"""(?P<code>`[^`\n]+`)
    | <(?P<unread>script|style|pre|svg)\b(?s:(?!</?(?P=unread)\b).)*+</(?P=unread)>
    | </?(?:(?P<block>p|div|br|hr|h[1-6]|[uod]l|li|d[td]|t(?:[rdh]|able|head|body)|details|summary
              |blockquote|section|center|figure|figcaption|picture|video|iframe)
          |b|i|u|s|em|strong|span|code|kbd|su[bp]|small|mark|font|del|ins|abbr)(?:\s[^<>]*+)?/?>""",
    re.VERBOSE,
)
_MARKED = lazy_regex(r"\][(\[:]|<[!ais]|::|:END:")
_PADDING = lazy_regex(r"(?<= ) +|-{4,}")
_STOP = lazy_regex(r"[.!?…]")
_HEADINGS_AND_BULLETS = lazy_regex(
    r"^(?:#{1,6} .*|.+\n[-=]{3,}\r?$|[ \t]*+(?=[-*+•] ))(?:[-*+•] )?", re.MULTILINE
)
_SPACE = lazy_regex(r"\s")
_GAP = lazy_regex(r"\n(?:[ \t\r]*\n){2,}")


def readable(text: str, columns: Sequence[str] = ()) -> str:
    """Of a stretch of a text. It needs the `columns` of a table that it begins within."""
    seen = _unlinked(_ENCODED.sub("", text))
    if "|" in seen:
        seen = "\n".join(named_rows(seen, [*map(_unlinked, columns)]))
    return text if seen == text else _GAP.sub("\n\n", seen).strip()


def untagged(text: str) -> str:
    """Without the HTML that Markdown may hold. What is no known tag, as in `Vec<T>`, stays."""

    def seen(found: re.Match[str]) -> str:
        return found["code"] or "\n\n" * bool(found["block"] or found["unread"])

    return _TAG.sub(seen, text) if "<" in text else text


@forgettable(64)
def in_one_line(text: str) -> str:
    """What an entry says, without its properties, headings and bullets."""
    body = _HEADINGS_AND_BULLETS.sub("\n", untagged(readable(split_front_matter(text)[1])))
    return "; ".join(sentences(body)).replace(".; ", ". ").replace(":; ", ": ")


def silhouette(text: str, tables: Tables) -> str:
    """As long as the text, to measure and cut it by.

    What `readable` drops is UNSEEN, and a link's words have no spaces to be cut at.
    """
    text = _ENCODED.sub(lambda found: UNSEEN * len(found[0]), text)
    if _MARKED.search(text):
        text = _MARKUP.sub(_hidden, text)
    pieces, reached = [], 0
    for start, stop, *_ in tables:
        pieces += [text[reached:start], _whole_rows(text[start:stop])]
        reached = stop
    return "".join([*pieces, text[reached:]])


def _unlinked(text: str) -> str:
    def seen(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return ""
        return found[0] if found["code"] else _unlinked(found[found.lastgroup])

    return _MARKUP.sub(seen, text) if _MARKED.search(text) else text


def _hidden(found: re.Match[str]) -> str:
    if found["code"]:
        return found[0]
    words = _SPACE.sub("_", found[found.lastgroup]) if found.lastgroup else ""
    return words.ljust(len(found[0]), UNSEEN)


def _whole_rows(rows: str) -> str:
    """Without stops, so that a table is cut between its rows before it is cut within one."""
    return _STOP.sub("_", _PADDING.sub(lambda padding: UNSEEN * len(padding[0]), rows))
