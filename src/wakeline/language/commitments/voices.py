"""Whose words a line holds: the writer's own, or quoted or pasted."""

import re
from collections.abc import Callable, Iterable, Iterator

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments.detection import plain_form, verb_of
from wakeline.language.commitments.lexicon import phrases
from wakeline.language.mail.headings import heading_at, is_marked_from
from wakeline.language.markdown import BULLET, without_code

NAME = r"[A-ZА-ЯЁ][a-zа-яё]+(?: [A-ZА-ЯЁ][a-zа-яё]+)?"

_LEFT_OUT = ">"
_INTRODUCES_QUOTE = lazy_regex(f"{phrases('reporting')}|{phrases('pasting')}")

_NOT_NAME = lazy_regex(phrases("not_names"))
_SPEAKER = lazy_regex(rf"(?:{BULLET})?[*_]*(?:\[[\d: ]+\] )?(?P<name>{NAME})[*_]*:[*_]*")
_ADDRESSEE = lazy_regex(
    rf"(?:(?i:hi|hey|hello|dear|привет),? )?(?P<name>@\w+|{NAME}(?=,|:| ?-+(?: |$))|[a-z]\w+(?=: ))"
)
_CALL = lazy_regex(r"(?:^|@|[,/] ?)([\w-]+)(?=[,:?]| ?/| (?:can|could|would|want|mind|please)\b)")
_OPENING_CALL = lazy_regex(r"^(?:@[\w.-]+[:,]?|[\w-]+:) +")


def own_lines(text: str) -> Iterator[str]:
    """Without code, quotations and forwarded mail. A bare `>` stands for each such line."""
    lines = without_code(text, _LEFT_OUT).splitlines()
    for number, line in enumerate(lines):
        # Where the quoted mail is marked line by line, an answer may stand below it.
        if (heading := heading_at(lines, number)) and not is_marked_from(lines, heading.end):
            return
        is_borrowed = line.lstrip().startswith((">", "<!--"))
        yield _LEFT_OUT if is_borrowed else line


def own_prose(lines: Iterable[str], is_user: Callable[[str], bool]) -> Iterator[str]:
    """Without "Sam: I'll…", or the paragraph below a line such as "The page says:"."""
    is_introduced = is_quoting = False
    for line in lines:
        is_quoting = line.strip() not in ("", _LEFT_OUT) and (is_quoting or is_introduced)
        if line.strip():
            is_introduced = _introduces_another(line.strip().rstrip("*_"))
        speaker = _name_in(_SPEAKER.match(line))
        is_borrowed = is_quoting or line == _LEFT_OUT or (speaker and not is_user(speaker))
        yield "" if is_borrowed else line


def without_speaker(line: str) -> str:
    """As a paragraph of its own, if it had one."""
    speaker = _SPEAKER.match(line)
    return f"\n{line[speaker.end() :].strip()}" if speaker and _name_in(speaker) else line


def addressee(sentence: str) -> str | None:
    """Whom it opens by calling."""
    return _name_in(_ADDRESSEE.match(sentence))


def called_in(sentence: str) -> list[str]:
    """Each word that stands as a call would, wherever that is: "so, ann, can you…"."""
    return _CALL.findall(sentence)


def without_call(message: str) -> str:
    """In a chat, "Ann: sure" is said to Ann, and not by her."""
    return _OPENING_CALL.sub("", message)


def is_name(words: str) -> bool:
    """Unless its first word is known to be none."""
    word = plain_form(words.removeprefix("@").partition(" ")[0])
    return not (_NOT_NAME.fullmatch(word) or verb_of(word))


def _introduces_another(line: str) -> bool:
    if not line.endswith(":"):
        return False
    return bool(_name_in(_SPEAKER.fullmatch(line)) or _INTRODUCES_QUOTE.search(plain_form(line)))


def _name_in(match: re.Match[str] | None) -> str | None:
    return match["name"] if match and is_name(match["name"]) else None
