"""What an Item puts into the index."""

import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import NOT_PROSE, SECTION_BREAK, Item, Kind
from wakeline.language.context_types import types_of
from wakeline.language.markup import readable, silhouette
from wakeline.language.parts import is_marked_up, parts_of, version_in
from wakeline.language.passages import CODE, PROSE, passages
from wakeline.language.tables import Tables
from wakeline.language.terms import STOP_WORDS, terms, token_terms, words
from wakeline.language.tokens import LETTERS
from wakeline.search.traits import SMALL_PRINT, script_bit, turn_bits, type_bits
from wakeline.store.passages import NUMBER_BITS, Passage, Setting

GIST_WORDS = 64
NAME_CHARACTERS = 1_000
_IN_NAME = 0x5BD1E995
_LINKED_NUMBER = lazy_regex(r"/(\d{2,9})(?:[?#][^\s)]{0,200})?\)")  # of an issue or a pull request
_TELLING_REF = lazy_regex(r"[/\\]|\w\.[a-z]+$|\b[0-9a-f]{40}\b|^[0-9a-f]{7,64}$")


def key(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


def name_key(term: str) -> int:
    """The key of a term in a title or path, as opposed to the body."""
    return key(term) ^ _IN_NAME


def entries(item: Item, digest: Callable[[bytes, int], bytes]) -> Iterator[tuple[Passage, Setting]]:
    code, types = is_code(item), type_bits(types_of(item))
    leaf = (item.pool, item.project, item.kind, item.place)
    for number, (start, stop, own) in enumerate(cut(item)):
        text = _seen(item, start, stop, own)
        unseen = _unseen_words(item, start, stop, text, own)
        keys = b"".join(map(_token_keys, f"{text} {unseen}".split()))
        if number == 0:
            keys += _name_keys(_name(item))
        embedded = (b"code" if code else b"text") + _with_topic(item, start, text, own).encode()
        traits = types | script_bit(text) | SMALL_PRINT * _is_small_print(item, start)
        passage = Passage(
            (item.seq << NUMBER_BITS) + number,
            start,
            stop,
            int.from_bytes(digest(embedded, 8), signed=True),
            traits | (turn_bits(text) if item.thread or own.speaker else 0),
            keys,
            own.speaker,
            item.at.timestamp() if own.at is None else own.at,
            *leaf,
            own.speaker or item.author,
            item.thread,
        )
        yield passage, own


def cut(item: Item) -> Iterator[tuple[int, int, Setting]]:
    """Where each passage starts and stops. None holds two days' or two speakers' words."""
    parts, layout = parts_of(item), CODE if is_code(item) else PROSE
    if not is_marked_up(item):
        yield from ((*span, Setting()) for span in passages(item.text[: parts[-1].stop], layout))
        return
    tables = Tables(item.text)
    shape = silhouette(item.text, tables)
    is_uniform = len({(part.at, part.speaker) for part in parts}) == 1
    seams = [] if is_uniform and layout.fits(shape) else [part.start for part in parts[1:]]
    seams = sorted(
        {*seams, *(at for it in tables if not it.is_ruled for at in (it.start, it.stop))}
    )
    for start, stop in passages(shape, layout, seams):
        part = parts[bisect_right(parts, start, key=lambda part: part.start) - 1]
        at, columns = part.at.timestamp() if part.at else None, tables.columns_from(start)
        yield start, stop, Setting(at, part.is_firm, part.speaker, part.headings, columns)


def is_code(item: Item) -> bool:
    return item.kind is Kind.FILE and not is_marked_up(item)


def text_to_embed(item: Item, start: int, stop: int, own: Setting) -> str:
    """Code is given as the words that it uses, which is shorter and closer to a question."""
    text = _with_topic(item, start, _seen(item, start, stop, own), own)
    if not is_code(item):
        return text
    said = dict.fromkeys(word.lower() for word in words(text) if len(word) > 2 and word.isalpha())
    return " ".join([word for word in said if word not in STOP_WORDS][:GIST_WORDS]) or text


def _is_small_print(item: Item, start: int) -> bool:
    """A mail's signature or disclaimer."""
    if item.kind is not Kind.MESSAGE:
        return False
    section = item.text.count(SECTION_BREAK, 0, start) if item.sections else 0
    return any(label in NOT_PROSE for label in item.sections[section : section + 1])


def _seen(item: Item, start: int, stop: int, own: Setting) -> str:
    text = item.text[start:stop]
    return readable(text, own.columns) if is_marked_up(item) else text


def _with_topic(item: Item, start: int, text: str, own: Setting) -> str:
    """A file's name is left out, so that a rename changes no vector."""
    if start == 0 and item.title and not (item.thread or item.as_file.path or item.title in text):
        return f"{item.title}\n{text}"
    heading = own.headings[-1] if own.headings else ""
    return f"{heading}\n{text}" if LETTERS.search(heading) and heading not in text else text


def _unseen_words(item: Item, start: int, stop: int, text: str, own: Setting) -> str:
    """What it is found by, though it does not say it: where it stands, and what it points to."""
    if item.kind is Kind.COMMIT:
        return item.text[parts_of(item)[-1].stop :] if start == 0 else ""
    numbers = _LINKED_NUMBER.findall(item.text, start, stop) if len(text) < stop - start else []
    above = [*own.headings[-1:], version_in(own.headings) or "", *numbers]
    return " ".join(each for each in above if each not in text)


def _name(item: Item) -> str:
    names = [item.title, item.as_file.path, item.as_page.url, item.as_commit.hash]
    # A ref is often all that tells the path, address or hash of something added directly.
    if not item.data and item.kind is not Kind.MESSAGE and _TELLING_REF.search(item.ref):
        names.append(item.ref)
    return " ".join(name[:NAME_CHARACTERS] for name in names)


@forgettable(30_000)
def _token_keys(token: str) -> bytes:
    return _packed(map(key, token_terms(token)))


@forgettable(64)
def _name_keys(name: str) -> bytes:
    found = dict.fromkeys(terms(name))
    return _packed([*map(key, found), *map(name_key, found)])


def _packed(keys: Iterable[int]) -> bytes:
    return b"".join([each.to_bytes(4, "little") for each in keys])
