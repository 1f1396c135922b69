"""HTML as text: all that a reader would see, but for the menus."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from wakeline.core.patterns import lazy_regex

_UNSEEN = ("title", "script", "style", "template", "noscript", "svg", "nav")
# `row` and `cell` are those of Excel's XML.
_LINES = ("br", "li", "tr", "row", "dt", "dd", "div", "option", "caption", "figcaption", "summary")
_PARAGRAPHS = (
    *("p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "table", "ul", "ol", "hr"),
    *("section", "article", "header", "footer", "aside", "main", "address"),
)
# Marks that no page uses, and that outlast the folding of white space.
_LINE, _PARAGRAPH, _CELL, _SPACE = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
_MARKS = {
    **dict.fromkeys(_LINES, _LINE),
    **dict.fromkeys(_PARAGRAPHS, _PARAGRAPH),
    **dict.fromkeys(("td", "th", "cell"), _CELL),
}
_PREFORMATTED = str.maketrans({"\n": _LINE, " ": _SPACE, "\t": _SPACE * 4})
_UNFOLDED = str.maketrans(_SPACE, " ")
_SPACES = lazy_regex(r"[^\S\xa0]+")
_BREAK = lazy_regex(f" ?[{_LINE}{_PARAGRAPH}{_CELL}][{_LINE}{_PARAGRAPH}{_CELL} \xa0]*")


class PageText(NamedTuple):
    text: str
    title: str = ""


def visible(markup: str) -> PageText:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        return PageText("")
    title = " ".join(root.findtext(".//title", "").split())
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    return PageText(text_of(root).replace("\xa0", " "), title=title)


def text_of(element: etree._Element) -> str:
    """With a line for each block. Code keeps its layout, and no-break spaces stay."""
    folded = _SPACES.sub(" ", "".join(_pieces(element)))
    return _BREAK.sub(_separator, folded).translate(_UNFOLDED).strip()


def _pieces(root: etree._Element) -> Iterator[str]:
    preformatted = 0
    for event, element in etree.iterwalk(root, ("start", "end")):
        if element.tag == "pre":
            preformatted += 1 if event == "start" else -1
        text = (element.text if event == "start" else element.tail) or ""
        yield _MARKS.get(str(element.tag), "")
        yield text.translate(_PREFORMATTED) if preformatted else text


def _separator(marks: re.Match[str]) -> str:
    return "\n\n" if _PARAGRAPH in marks[0] else "\n" if _LINE in marks[0] else " | "
