"""Where a message's prose ends, and its signature and small print begin."""

import re
from typing import NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.mail.addresses import ADDRESS, Person
from wakeline.language.tokens import LETTERS, folded_words

_LONGEST_SIGNATURE = 14  # lines
_FOOTER_LEAD = 5  # lines
_DELIMITER = lazy_regex(r"-- ?")
_RULE = lazy_regex(r"\s*[-_=*~+]{5,}\s*")
_CONTACT = lazy_regex(
    rf"\d{{3}}\)?[ ./-]{{0,2}}\d\d[ .-]?\d\d|\bx\d{{4}}|www\.|://|{ADDRESS.pattern}"
)
_POSTSCRIPT = lazy_regex(r"(?i)\s*(?:p\.? ?s|з\.?ы)\b")
_DEVICE = lazy_regex(
    r"(?i)\s*(?:sent (?:from|via|with) (?:my |\w+ for |\w+ mail)|get outlook for"
    r"|отправлено (?:с|из) ).{0,70}$"
)
# Small print speaks of the message itself, and of the law or of a subscription.
_OF_ITSELF = lazy_regex(
    r"(?i)\b(?:th(?:is|e information (?:contained )?in this) (?:e-?mail|message|communication"
    r"|transmission|electronic)|(?:это|данно|настояще)\w* (?:электронн\w+ )?(?:сообщени|письм))"
)
_OF_THE_LAW = lazy_regex(
    r"(?i)confidential|privileged|intended (?:recipient|only|solely)|prohibited|in error|virus"
    r"|liability|unauthori[sz]ed|конфиденциальн|адресат|по ошибке|ошибочно|запрещ"
)
_OF_A_LIST = lazy_regex(
    r"(?im)^\W*(?:you (?:are )?receiv\w+ this (?:e-?mail|message)|to unsubscribe"
    r"|next part -{4}"  # where Mailman's archive took an attachment out
    r"|\S+ mailing list$|вы получили это (?:письмо|сообщение)|чтобы отписаться)"
)


class Ending(NamedTuple):
    prose: str
    signature: str = ""
    small_print: str = ""


def ending_of(text: str, writer: Person) -> Ending:
    """No word is dropped."""
    kept, small_print = list[str](), list[str]()
    for paragraph in re.split(r"\n\s*\n", text):
        lines = paragraph.split("\n")
        start = _small_print_start(lines)
        kept.append("\n".join(lines[:start]))
        small_print += lines[start:]
    lines = "\n\n".join(filter(None, kept)).split("\n")
    while lines and (_RULE.fullmatch(lines[-1]) or not lines[-1].strip("- ")):
        lines.pop()
    start = _signature_start(lines, writer)
    prose, signature = ("\n".join(each).strip() for each in (lines[:start], lines[start:]))
    return Ending(prose, signature, "\n".join(small_print).strip())


def _small_print_start(lines: list[str]) -> int:
    """It runs to the end of its paragraph, and may follow prose with no blank line between."""
    for number, line in enumerate(lines):
        if _OF_A_LIST.match(line) or _OF_ITSELF.search(line[:80]):
            rest = " ".join(" ".join(lines[number : number + 30]).split())
            if _OF_A_LIST.match(line) or len({*_OF_THE_LAW.findall(rest.lower())}) > 1:
                return _with_its_rule(lines, number)
    return len(lines)


def _with_its_rule(lines: list[str], start: int) -> int:
    """A list's own lines stand between `--` and `---`. In a quotation the first may be missing."""
    if not start or lines[start - 1].strip("-_=* "):
        return start
    if lines[start - 1].strip() != "---" or not _OF_A_LIST.match(lines[start]):
        return start - 1
    above = range(max(start - _FOOTER_LEAD, 0), start)
    opening = (number for number in above if lines[number].strip() == "--")
    return next(opening, 0 if start < _FOOTER_LEAD else start - 1)


def _signature_start(lines: list[str], writer: Person) -> int:
    """At `-- `, or at the writer's name above a card: short lines, with a way to reach them."""
    names = {word for word in folded_words(writer.name) if len(word) > 1}
    names |= set(LETTERS.findall(writer.address.partition("@")[0]))
    filled = [number for number, line in enumerate(lines) if line.strip()]
    start, has_contact, is_card = len(lines), False, True
    for number in reversed(filled[-_LONGEST_SIGNATURE:]):
        line = lines[number]
        if _POSTSCRIPT.match(line):
            break
        if _DELIMITER.fullmatch(line):
            return number
        is_device = bool(_DEVICE.match(line)) and number == filled[-1]
        is_card = is_card and (is_device or not _is_sentence(line))
        words = folded_words(line)
        is_name = bool(names.intersection(words[:3])) and not _CONTACT.search(line)
        if is_device or (is_card and has_contact and is_name):
            start = number
        has_contact = has_contact or bool(_CONTACT.search(line))
    return start


def _is_sentence(line: str) -> bool:
    words = LETTERS.findall(_CONTACT.sub("", re.sub(r"\S+(?:://|@)\S+|www\.\S+", "", line[:300])))
    small = sum(word.islower() for word in words)
    return small > 3 or line.rstrip().endswith("?") or (small > 1 and line.rstrip()[-1] in ".!")
