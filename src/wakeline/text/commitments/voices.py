"""Whose words a line holds: the writer's own, or quoted, pasted or assigned to somebody else."""

import re
from collections.abc import Iterable, Iterator

from wakeline.text.commitments.detection import plain_form, verb_of
from wakeline.text.commitments.lexicon import phrases
from wakeline.text.commitments.morphology import may_be_name

BULLET = r"\s*(?:[-*+•]|\d{1,3}[.)])\s+"

_LEFT_OUT = ">"
_FENCE = re.compile(r"\s*(?:```|~~~)")
_FORWARDING = re.compile(phrases("forwarding"), re.I)
# "On 3 May, Ada wrote:", «12 марта, Иван <ivan@example.com>:»
_ATTRIBUTION = re.compile(r"(?=.*\d).*(?:\bwrote|\bписал\S*|\bнаписал\S*|\bпишет|@\S+>):$", re.I)
_LONGEST_ATTRIBUTION = 200
_INTRODUCES_QUOTE = re.compile(f"{phrases('reporting')}|{phrases('pasting')}")

_NAME = r"(?P<name>[A-ZА-ЯЁ][a-zа-яё]+)(?: [A-ZА-ЯЁ][a-zа-яё]+)?"
_NOT_NAME = re.compile(phrases("not_names"))
_TOPIC = re.compile(phrases("topics"))
_HANDLE = r"@(?P<handle>\w+)"
_SPEAKER = re.compile(rf"(?:{BULLET})?[*_]*(?:\[[\d: ]+\] )?{_NAME}[*_]*:")
_ADDRESSEE = re.compile(rf"(?:(?i:hi|hey|hello|привет),? )?(?:{_HANDLE}|{_NAME},)")
_OWNER = re.compile(
    rf"""[*_\[(]* (?:{_HANDLE} | (?-x:{_NAME}) [*_\])]*      # @sam, or Sam, and then:
        (?: : | \ [-–—]\  | \ will\  | \ to\ (?!the\b|my\b)[a-z] ))
    | .* (?:\(@ | \b(?i:owner|assignee|ответственн\w+|исполнитель):\ ?@?) (?P<owner>\w+)""",
    re.VERBOSE,
)


def own_lines(text: str) -> Iterator[str]:
    """Without code, quotations and forwarded mail. A bare `>` stands for each such line."""
    lines = text.splitlines()
    in_code = False
    for number, line in enumerate(lines):
        following = next(filter(str.strip, lines[number + 1 : number + 4]), "")
        if _FORWARDING.match(f"{line.lstrip('* ')}\n{following}"):
            return
        # Where the quoted mail is marked line by line, an answer may stand below it.
        if _ATTRIBUTION.match(line.rstrip()[-_LONGEST_ATTRIBUTION:]) and not following.startswith(
            ">"
        ):
            return
        in_code ^= bool(_FENCE.match(line))
        is_borrowed = in_code or _FENCE.match(line) or line.lstrip().startswith((">", "<!--"))
        yield _LEFT_OUT if is_borrowed else line


def own_prose(lines: Iterable[str]) -> Iterator[str]:
    """Without "Sam: I'll…", or the paragraph below a line such as "The page says:"."""
    is_introduced = is_quoting = False
    for line in lines:
        is_quoting = line.strip() not in ("", _LEFT_OUT) and (is_quoting or is_introduced)
        if line.strip():
            is_introduced = _introduces_another(line.strip().rstrip("*_"))
        is_borrowed = is_quoting or line == _LEFT_OUT or _name_in(_SPEAKER.match(line))
        yield "" if is_borrowed else line


def is_owned_by_another(task: str) -> bool:
    name = _name_in(_OWNER.match(task))
    if not name:
        return False
    return not _TOPIC.fullmatch(name) if name.isascii() else may_be_name(name)


def names_addressee(sentence: str) -> bool:
    """Whether it opens by calling somebody by name."""
    return bool(_name_in(_ADDRESSEE.match(sentence)))


def _introduces_another(line: str) -> bool:
    if not line.endswith(":"):
        return False
    return bool(_name_in(_SPEAKER.fullmatch(line)) or _INTRODUCES_QUOTE.search(plain_form(line)))


def _name_in(match: re.Match[str] | None) -> str | None:
    """The word that it caught, unless that is known to be no name."""
    name = plain_form(next(filter(None, match.groupdict().values()), "")) if match else ""
    return None if not name or _NOT_NAME.fullmatch(name) or verb_of(name) else name
