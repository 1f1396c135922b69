"""Takes the body of a mail apart into its writer's words and the messages that it quotes."""

import re
from dataclasses import dataclass, field

from wakeline.core.patterns import lazy_regex
from wakeline.language.mail.headings import Heading, heading_at, next_filled, unflattened

DEEPEST = 40  # levels of `>`

_MARK = lazy_regex(r" {0,3}>(?!>> .* >>>\s*$) ?")  # but for GroupWise's `>>> Name date >>>`
_WRAPPED_AT = 68
_PLAIN = str.maketrans("\xa0\u202f", "  ", "\ufeff\u200e")


@dataclass(slots=True, eq=False)
class Voice:
    """One message within a body."""

    heading: Heading | None = None  # None for the mail itself, and for a bare `>` quotation
    quoted_by: "Voice | None" = None
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, self.lines))).strip()


def voices_in(body: str, *, is_reply: bool) -> list[Voice]:
    """The mail itself, and then each message after the one that quotes it.

    In a mail that answers nothing, a `>` that nothing introduces is a prompt or a cited line.
    """
    voices = [Voice()]
    lines = [each for line in body.translate(_PLAIN).splitlines() for each in unflattened(line)]
    _share_out(lines, voices[0], voices, is_reply, DEEPEST)
    return voices


def _share_out(
    lines: list[str], voice: Voice, voices: list[Voice], is_reply: bool, levels: int
) -> None:
    marked: dict[Voice, list[str]] = {}  # answers may stand between the pieces of one quotation
    last: Voice | None = None
    number = 0
    while number < len(lines):
        if levels and _MARK.match(lines[number]):
            inner, end = _unmarked(lines, number)
            if not last and (is_reply or any(heading_at(inner, n) for n in range(len(inner)))):
                voices.append(last := Voice(None, voice))
            if last:
                marked.setdefault(last, []).extend([*inner, ""])
            voice.lines += [""] if last else lines[number:end]
            number = end
        elif heading := heading_at(lines, number):
            number = next_filled(lines, heading.end)
            quoted = _introduced(heading, voice, voices)
            if number < len(lines) and _MARK.match(lines[number]):
                last = quoted
            else:
                voice, last, is_reply = quoted, None, True
        else:
            voice.lines.append(lines[number])
            number += 1
    for quoted, inner in marked.items():
        _share_out(inner, quoted, voices, True, levels - 1)


def _introduced(heading: Heading, voice: Voice, voices: list[Voice]) -> Voice:
    """A header right under a bare banner, or at the top of a bare quotation, is that message's."""
    is_unnamed = not (voice.heading and (any(voice.heading.sender) or voice.heading.date))
    if voice.quoted_by and is_unnamed and not voice.text:
        voice.heading = heading
        return voice
    voices.append(Voice(heading, voice))
    return voices[-1]


def _unmarked(lines: list[str], start: int) -> tuple[list[str], int]:
    """A run of `>` lines, less one level. The end of a long line may have lost its marks."""
    inner: list[str] = []
    for number in range(start, len(lines)):
        line = lines[number]
        if mark := _MARK.match(line):
            inner.append(line[mark.end() :])
            continue
        above, words = lines[number - 1], line.split()
        goes_on = number + 1 < len(lines) and _MARK.match(lines[number + 1])
        is_overflow = words and len(above) + len(words[0]) >= _WRAPPED_AT and len(words) <= 4
        if not (goes_on and is_overflow and (line[0].islower() or above[-1] not in ".?!:")):
            return inner, number
        inner[-1] = f"{inner[-1].rstrip()} {line}"
    return inner, len(lines)
