"""Puts back the secrets that were hidden from whoever read a note and now writes it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from wakeline.core.errors import InvalidInput
from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets import MASKED, REDACTED, Mask
from wakeline.language.secrets.finding import Span, sure_secrets

_MARK = lazy_regex(f"{re.escape(MASKED)}|{re.escape(REDACTED)}")
_LINE = lazy_regex(r"[^\n\r\f]+")
MOST_COMPARISONS = 10_000  # between edited lines

Lines = dict[int, tuple[str, str]]  # a line and the one above it, by the number of its first mark


def with_secrets(new: str, old: str, *, by_agent: bool) -> str:
    """The new text, with each mark that stands for a secret of the old one replaced by it."""
    if not _MARK.search(new):
        return new
    hidden = Mask([old]).spans(old) if by_agent or MASKED in new else sure_secrets(old)
    seen, secrets = _as_seen(old, hidden)
    if all(_MARK.fullmatch(secret) for secret in secrets):
        return new
    marks, parts = _MARK.findall(new), _MARK.split(new)
    origins = dict(_paired(seen, MASKED.join(parts)))
    if len(origins) < len(marks) and len(set(origins.values())) < len(secrets):
        raise InvalidInput(
            f"It is not clear which secret each {MASKED} or {REDACTED} stands for. Nothing was "
            "written: leave the lines that hold them as they are."
        )
    text, restored = parts[0], []
    for number, (mark, part) in enumerate(zip(marks, parts[1:], strict=True)):
        secret = secrets[origins[number]] if number in origins else mark
        restored += [(len(text), len(text) + len(secret))] * (not _MARK.fullmatch(secret))
        text += secret + part
    if by_agent and not _stay_hidden(restored, text):
        raise InvalidInput(
            "That edit would part a secret from the words that mark it as one. Nothing was "
            "written: leave its label as it is."
        )
    return text


def _as_seen(old: str, hidden: list[Span]) -> tuple[str, list[str]]:
    """The text with marks, and what each stands for. One that the note itself has is its own."""
    pieces, secrets, position = [], [], 0
    in_lines = (each.span() for span in hidden for each in _LINE.finditer(old, *span))
    for start, end in sorted([*in_lines, *(each.span() for each in _MARK.finditer(old))]):
        if start >= position:
            pieces.append(old[position:start])
            secrets.append(old[start:end])
            position = end
    return MASKED.join([*pieces, old[position:]]), secrets


def _paired(seen: str, new: str) -> Iterator[tuple[int, int]]:
    """The number of a mark in the new text, and of the one that it was."""
    left, new_lines = _lines_with_marks(seen), _lines_with_marks(new)
    # The line above may hold the label, so it tells equal lines apart.
    for skipped in (0, 1):
        waiting: dict[tuple[str, ...], list[int]] = {}
        for first, line in reversed(left.items()):
            waiting.setdefault(line[skipped:], []).append(first)
        written = Counter(line[skipped:] for line in new_lines.values())
        counts = {alike: len(firsts) for alike, firsts in waiting.items()}
        for first, line in list(new_lines.items()):
            equals = waiting.get(alike := line[skipped:])
            if equals and written[alike] == counts[alike]:  # else it is not known which went
                del left[origin := equals.pop()], new_lines[first]
                yield from ((first + n, origin + n) for n in range(line[1].count(MASKED)))
    yield from _paired_in_edited(left, new_lines)


def _lines_with_marks(text: str) -> Lines:
    found, above, count = {}, "", 0
    for line in map(str.strip, text.splitlines()):
        if MASKED in line:
            found[count] = above, line
            count += line.count(MASKED)
        elif line:
            above = line
    return found


def _paired_in_edited(old: Lines, new: Lines) -> Iterator[tuple[int, int]]:
    """Each edited line goes with the one that it is clearly most like."""
    if not old or len(old) * len(new) > MOST_COMPARISONS:
        return
    for first, (above, line) in new.items():
        likeness = {n: (_shared(line, was[1]), _shared(above, was[0])) for n, was in old.items()}
        best = max(likeness.values())
        origin, *rivals = (n for n in old if likeness[n] == best)
        if not rivals and line.count(MASKED) == old[origin][1].count(MASKED):
            yield from ((first + n, origin + n) for n in range(line.count(MASKED)))


def _shared(line: str, other: str) -> float:
    """The share of their words that both have. A mark counts as one."""
    words, others = ({*re.findall(r"[^\W_]+", each.lower())} for each in (line, other))
    return len(words & others) / max(1, len(words | others))


def _stay_hidden(restored: Sequence[Span], text: str) -> bool:
    """Or else an agent could uncover a secret by editing its label away."""
    hidden = bytearray(len(text))
    for start, end in Mask([text]).spans(text):
        hidden[start:end] = b"\1" * (end - start)
    return not any(0 in hidden[start:end] for start, end in restored)
