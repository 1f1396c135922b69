"""Word, OpenDocument, RTF and EPUB. They have no fixed pages, so a hit cites its heading."""

import io
import zipfile
from collections.abc import Iterable, Iterator

import anydoc
from lxml import etree

from wakeline.core.errors import TooLarge, Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets import redact
from wakeline.sources.documents.parts import Part, row_text

DEEPEST_CITED_HEADING = 2
LONGEST_LABEL = 60
_MARGIN = lazy_regex(r"word/(header|footer|comments)\d*\.xml")


def read(content: bytes) -> Iterator[Part]:
    document = _parse(content)
    label, blocks = "", list[anydoc.Block]()
    for block in document.blocks:
        if block.kind == "heading" and (block.level or 1) <= DEEPEST_CITED_HEADING:
            yield Part(_text(blocks), label)
            label, blocks = redact(" ".join(_block(block).split()))[:LONGEST_LABEL], []
        blocks.append(block)
    yield Part(_text([*blocks, *(each for note in document.notes for each in note.blocks)]), label)
    yield from _margins(content)


def _margins(content: bytes) -> Iterator[Part]:
    """A docx file's headers, footers and comments, which the parser leaves out."""
    if not content.startswith(b"PK"):
        return
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for found in filter(None, map(_MARGIN.fullmatch, archive.namelist())):
            root = etree.fromstring(archive.read(found[0]) or b"<empty/>", parser)
            paragraphs = () if root is None else root.iter("{*}p")
            lines = ("".join(run.text or "" for run in p.iter("{*}t")) for p in paragraphs)
            # A page number alone says nothing.
            yield Part("\n".join(it for it in lines if any(map(str.isalpha, it))), found[1])


def _parse(content: bytes) -> anydoc.Document:
    try:
        return anydoc.to_document(content)  # unlike `to_markdown`, it has no hosted mode
    except anydoc.EncryptedError:
        raise Unreadable("The document needs a password.") from None
    except anydoc.ResourceLimitError:
        raise TooLarge("The document is too large once unpacked.") from None
    except anydoc.ConvertError:
        raise Unreadable("The document is damaged, or not what its name says.") from None


def _text(blocks: Iterable[anydoc.Block], separator: str = "\n\n") -> str:
    return separator.join(filter(None, map(_block, blocks)))


def _block(block: anydoc.Block) -> str:
    if table := block.table:
        rows = (
            (_text(slot.cell.blocks) if slot.cell else "" for slot in row) for row in table.grid
        )
        return "\n".join(filter(None, map(row_text, rows)))
    if listed := block.list:
        return "\n".join(_list_items(listed))
    return block.text or _text(block.blocks or ()) or _inline(block.content or ()).strip()


def _list_items(listed: anydoc.List) -> Iterator[str]:
    """A clause is referred to by its number."""
    for number, item in enumerate(listed.items, listed.start):
        marker = item.marker_label or (f"{number}." if listed.marker == "decimal" else "-")
        yield f"{marker} " + _text(item.blocks, "\n")


def _inline(inlines: Iterable[anydoc.Inline]) -> str:
    return "".join(map(_run, inlines))


def _run(run: anydoc.Inline) -> str:
    if run.kind == "line_break":
        return "\n"
    if run.kind == "checkbox":
        return "[x] " if run.checked else "[ ] "
    text = run.text or _inline(run.content or ())
    return f"~~{text}~~" if run.style and run.style.strike else text
