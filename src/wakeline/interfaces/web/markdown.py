"""Markdown as HTML. Raw HTML stays text, and an image becomes a link, so nothing is loaded."""

import contextlib
import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.ruler import StateBase
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from markupsafe import Markup

from wakeline.core.patterns import lazy_regex
from wakeline.interfaces.web.visit import link
from wakeline.language import markdown
from wakeline.language.phrasing import one_line

MOST_CHARACTERS, MOST_SECONDS = 1_000_000, 1
LONGEST_ADDRESS = 2_000  # a reference repeats it at every use
_BRACKETED = lazy_regex(r"\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]+))?\]\]|\[([ xX])\]")
_TO_NOTE = lazy_regex(r"(?:wakeline://note|oc://doc)/([\w-]+)|([^:?#]+\.(?:md|markdown))(?:#.*)?")
_OUTWARD = ("http://", "https://", "mailto:")


def to_html(text: str, note: str | None = None) -> Markup:
    """What is too long or too costly to lay out is shown as it was written."""
    _, body = markdown.split_front_matter(text)
    if len(body) <= MOST_CHARACTERS:
        with contextlib.suppress(TimeoutError):
            deadline = time.thread_time() + MOST_SECONDS
            return Markup(_parser.render(body, {"deadline": deadline, "note": note}))
    return Markup("<pre>{}</pre>").format(body)


def _watch_time(state: StateBase, *_: object) -> bool:
    """A rule that matches nothing. A page of ragged tables could otherwise take gigabytes."""
    if time.thread_time() > state.env["deadline"]:
        raise TimeoutError
    return False


def _bracketed(state: StateInline, silent: bool) -> bool:
    """`[[a note]]`, or a tick box."""
    match = _BRACKETED.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    name, label, tick = match.groups()
    if name:
        address = link("notes", id=state.env["note"], link=f"[[{name}]]")
        html = Markup('<a href="{}">{}</a>').format(address, label or name)
    elif state.pos == 0:
        html = Markup('<span class="box">{}</span>').format("☐" if tick == " " else "☑")
    else:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = html
    state.pos = match.end()
    return True


def _anchor(address: str, source: str | None) -> Markup:
    if len(address) > LONGEST_ADDRESS:
        return Markup("<a>")
    if address.lower().startswith(_OUTWARD):
        return Markup('<a href="{}" target="_blank" rel="noreferrer">').format(address)
    if note := _TO_NOTE.fullmatch(address):
        path = unquote(note[2] or "")
        return Markup('<a href="{}">').format(link("notes", id=note[1] or source, link=path))
    return Markup("<a>")


def _link_open(_: Any, tokens: Sequence[Token], index: int, __: Any, env: EnvType) -> str:
    return str(_anchor(str(tokens[index].attrs["href"]), env["note"]))


def _image(_: Any, tokens: Sequence[Token], index: int, __: Any, env: EnvType) -> str:
    image = tokens[index]
    address = str(image.attrs["src"])
    label = Markup("▣ {}</a>").format(image.content or one_line(address))
    return str(_anchor(address, env["note"]) + label)


def _heading(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """One level down, since the page has a first heading of its own."""
    token = tokens[index]
    return f"<{'/' * (token.nesting < 0)}h{min(int(token.tag[1]) + 1, 6)}>"


def _cell(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """The parser aligns with an inline style, which the content security policy forbids."""
    token = tokens[index]
    return f'<{token.tag} class="{str(token.attrs.get("style", "")).partition(":")[2]}">'


_RENDERERS: Mapping[str, Any] = {
    "link_open": _link_open,
    "image": _image,
    "heading_open": _heading,
    "heading_close": _heading,
    "th_open": _cell,
    "td_open": _cell,
}

_parser = MarkdownIt("js-default")
_parser.block.ruler.before("table", "time", _watch_time)
_parser.inline.ruler.before("text", "time", _watch_time)
_parser.inline.ruler.after("link", "bracketed", _bracketed)
for _rule, _renderer in _RENDERERS.items():
    _parser.add_render_rule(_rule, _renderer)
