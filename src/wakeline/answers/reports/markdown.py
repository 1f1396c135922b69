"""A report as Markdown. Every line is plain text until here, so a source cannot add markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from wakeline.core.own_output import REPORT_END, REPORT_MARK
from wakeline.core.patterns import lazy_regex
from wakeline.core.terminal import printable

_MARKUP = lazy_regex(
    r"""[\\`*~$]
      | \](?=[(\[]) | \[(?=[\[^])    # brackets only where they make a link or a footnote,
      | ^\[(?=.\]|.*\]:)             # a checkbox or a link's definition
      | (?<![^\W_])_ | _(?![^\W_])   # inside a word an underscore is only that
      | :(?=//) | (?<=\bwww)\.       # or an address would become a link
      | ^[-+\#=|]""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = lazy_regex(r"^(\d+)([.)](?: |$))")
_ENTITY = lazy_regex(r"&(?=#?\w+;)")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    evidence: Sequence[str] = ()
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    lines: list[Line] = field(default_factory=list)


def document(title: str, summary: str, sections: Sequence[Section]) -> str:
    blocks = [f"# {title}{REPORT_MARK}", escaped(summary)]
    for section in sections:
        bullets = (f"{'  ' * line.depth}- {escaped(line.text)}" for line in section.lines)
        blocks += [f"## {section.heading}", "\n".join(bullets)]
    return "\n\n".join([*blocks, REPORT_END]) + "\n"


def escaped(text: str) -> str:
    line = _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
    line = _NUMBERED.sub(r"\1\\\2", line)
    return _ENTITY.sub("&amp;", line).replace("<", "&lt;").replace(">", "&gt;")
