"""The parts of Markdown that tell prose from the rest: front matter, code and bullets."""

import re

from wakeline.core.patterns import lazy_regex

MOST_FRONT_MATTER = 20_000  # characters
BULLET = r"\s*(?:[-*+•]|\d{1,3}[.)])\s+"
# A block ends at a fence of its own sort that is no shorter, or else with the text.
FENCED = r"(?m:^[ \t]*(?P<fence>`{3,}+(?![^\n`]*`)|~{3,}+)(?s:.*?)(?:^[ \t]*(?P=fence).*|\Z))"

_FRONT_MATTER = lazy_regex(
    rf"\s*(?:---|(?P<toml>\+\+\+))[ \t\r]*\n(?P<fields>.{{0,{MOST_FRONT_MATTER}}}?)"
    r"^(?(toml)\+\+\+|(?:---|\.\.\.))[ \t\r]*$\n?",
    re.DOTALL | re.MULTILINE,
)
_FENCED = lazy_regex(FENCED)


def split_front_matter(text: str) -> tuple[str, str]:
    """The block of properties between `---` or `+++` lines, which may be empty, and the body."""
    block = _FRONT_MATTER.match(text)
    return (block["fields"], text[block.end() :]) if block else ("", text)


def without_code(text: str, stand_in: str = "") -> str:
    """With `stand_in` for each line of a fenced block, so that lines keep their numbers."""
    return _FENCED.sub(lambda block: "\n".join([stand_in] * (block[0].count("\n") + 1)), text)
