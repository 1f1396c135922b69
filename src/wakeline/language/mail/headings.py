"""The lines with which a mail program introduces a message that it quotes or forwards."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from wakeline.core.patterns import lazy_regex
from wakeline.language.mail.addresses import ADDRESS, Person, person_in
from wakeline.language.mail.times import span_of_time

_LABELS = {
    "from": "from|от|от кого|отправитель|von|de",
    "sent": "sent|отправлено|gesendet|envoyé|enviado(?: el)?",
    "date": "date|дата|datum|fecha",
    "to": "to|кому|an|à|pour|para",
    "cc": "cc|копия|kopie",
    "subject": "subject|subj|тема|betreff|objet|sujet|asunto",
    "other": "bcc|reply-to|sent by|importance|priority|sensitivity|attachments|organization"
    "|return-path|received|message-id|mime-version|(?:content|thread|x)-[a-z-]+|accept-language"
    "|важность|вложения",
}
_FIELD = lazy_regex(
    rf"(?i)[\s*]*(?:{'|'.join(f'(?P<{name}>{labels})' for name, labels in _LABELS.items())})"
    r"\*?\s?:\*?(?!//)"
)
_ANY_FIELD = lazy_regex(r"[\s*]*[^\W\d][\w ]{0,14}[:：]\*?\s*(.{0,300})")
_YEAR_AND_CLOCK = lazy_regex(r"\d{4}.*\d[:.]\d\d")
_BANNER = lazy_regex(
    r"(?i)\s*(?:[-_=*]{2,} ?(?:original (?:message|appointment)|forwarded|inline attachment"
    r"|reply (?:message|separator)|(?:исходное|пересы?л|перенапр)\w* сообщ|ursprüngliche"
    r"|weitergeleitete|message (?:d.origine|transféré)|mensaje (?:original|reenviado))"
    r"|(?:begin forwarded message|начало переадресованного сообщения):)"
)
_BANNER_END = lazy_regex(r"[\d/:APM ]*-{3,}\s*$")  # of one that was wrapped
_RULE = lazy_regex(r"\s*[-_=]{8,}\s*$")
_VERB = lazy_regex(
    r"(?i)\b(?:wrote|writes|(?:на)?писал[аи]?(?: ?\(а\))?|пишет|^quoting"
    r"|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|je napisao(?:/la)?)(?!\w)"
)
_LEAD = lazy_regex(
    r"(?i)^[\s,>-]*(?:(?:от|пользователь|from|by|am|on|le|el)\s)?|(?:\s(?:on|am|в))?[\s,:>-]*$"
)
_OPENS_WITH_A_DAY = lazy_regex(r"(?:On \D{0,12})?\d\d?[ ,]")  # one with no year
_GROUPWISE = lazy_regex(r"\s*>>> .*\d:\d\d.* >>>\s*$")
# Lotus Notes gives the sender and the time above the labelled lines.
_NOTES_TIME = lazy_regex(
    r"(?:\bon )?\b\d+[/.]\d+[/.]\d+ +\d\d?:\d\d(?::\d\d)?(?: [AP]M)?(?: \w+T)?\s*$"
)
_NOTES_ASIDE = lazy_regex(r"(?i)\s*(?:please respond to|sent by:|\(embedded image)")
_NOTES_COLUMNS = lazy_regex(r".{20,70}?  (?=To: )")
_FLAT_LABEL = lazy_regex(
    r"(?<!Reply-)(?=(?:From|Sent|To|[Cc]c|Subject|От|Отправлено|Кому|Копия|Тема): )"
)
_FLAT_HEADER = lazy_regex(r"^(?!\s*>).*?(?:To|Кому): .*(?:Subject|Тема): ")

_LONGEST_LINE = 300
_LONGEST_NAME = 8  # words
_MOST_LINES = 400  # a list of recipients may be long
_WRAPS_AT = 65


@dataclass(frozen=True, slots=True)
class Heading:
    end: int  # the line after it
    sender: Person = Person()  # noqa: RUF009 - a tuple
    date: str = ""
    to: str = ""
    cc: str = ""
    subject: str | None = None


def heading_at(lines: Sequence[str], start: int) -> Heading | None:
    """The one that begins on this line."""
    line = lines[start]
    if not line.strip():
        return None
    if _GROUPWISE.match(line[:_LONGEST_LINE]):
        return _attributed(line.strip("> "), start + 1)
    if _BANNER.match(line):
        end = start + 1
        if not line.rstrip().endswith(("-", ":")) and _BANNER_END.match(_line(lines, end)):
            end += 1
        return _below(lines, end, is_announced=True) or Heading(end)
    if _RULE.match(line):
        return _below(lines, start + 1, is_announced=False)
    if not any(":" in each or "@" in each for each in lines[start : start + 4]):
        return None  # as for most lines
    return _header(lines, start, is_announced=False) or _attribution(lines, start)


def unflattened(line: str) -> list[str]:
    """Some programs run the lines of a header together."""
    if len(line) > 10 * _LONGEST_LINE or not _FLAT_HEADER.search(line):
        return [line]
    head, *fields = _FLAT_LABEL.split(line)
    last, *body = re.split(r"(?<=[^\s:])\s{2,}", fields.pop(), maxsplit=1)
    return [head, *fields, last, "", *body]


def next_filled(lines: Sequence[str], start: int) -> int:
    return next((n for n in range(start, len(lines)) if lines[n].strip()), len(lines))


def is_marked_from(lines: Sequence[str], start: int) -> bool:
    return _line(lines, next_filled(lines, start)).lstrip().startswith(">")


def _line(lines: Sequence[str], number: int) -> str:
    return lines[number] if number < len(lines) else ""


def _below(lines: Sequence[str], start: int, *, is_announced: bool) -> Heading | None:
    """Under a banner or a rule. A letterhead may stand between a banner and the header."""
    for _ in range(2 if is_announced else 1):
        start = next_filled(lines, start)
        if start == len(lines) or lines[start].startswith(">"):
            break
        if found := _header(lines, start, is_announced=is_announced):
            return found
        start += 1
    return None


def _header(lines: Sequence[str], start: int, *, is_announced: bool) -> Heading | None:
    found = _labelled(lines, start, is_announced) or _from_notes(lines, start)
    return found or _in_another_language(lines, start)


def _in_another_language(lines: Sequence[str], start: int) -> Heading | None:
    """Outlook's order is the same in all: a sender, a time, the recipients and the subject."""
    rows = takewhile(bool, map(_ANY_FIELD.match, lines[start : start + 6]))
    values = [row[1] for row in rows if row]
    if len(values) < 4 or not (ADDRESS.search(values[0]) and _YEAR_AND_CLOCK.search(values[1])):
        return None
    sender, date, to, *_, subject = values
    return Heading(start + len(values), person_in(sender), date, to, subject=subject)


def _labelled(lines: Sequence[str], start: int, is_announced: bool) -> Heading | None:
    """ "From: London, To: Paris" is a journey: it takes some sign of mail too."""
    fields, end = _fields(lines, start)
    sender = fields.get("from", "")
    is_addressed = "date" in fields and ADDRESS.search(sender)
    is_mail = is_announced or is_addressed or "subject" in fields or "sent" in fields
    is_from_notes = fields.keys() >= {"to", "cc", "subject"}
    if not (is_mail and len(fields) > 1 and ("from" in fields or is_from_notes or is_announced)):
        return None
    date = fields.get("sent") or fields.get("date", "")
    if time := _NOTES_TIME.search(sender[:_LONGEST_LINE]):
        sender, date = sender[: time.start()], time[0]
    to, copied = fields.get("to", ""), fields.get("cc", "")
    return Heading(end, person_in(sender), date, to, copied, fields.get("subject"))


def _fields(lines: Sequence[str], start: int) -> tuple[dict[str, str], int]:
    """A line without a label goes on with the field above, if a labelled one is yet to come."""
    fields: dict[str, str] = {}
    name, end, wrapped = "", start, list[str]()
    for number in range(start, min(len(lines), start + _MOST_LINES)):
        line = lines[number]
        label = _FIELD.match(line)
        if label and label.lastgroup:
            is_parted = not lines[number - 1].strip() and {"from", "subject"} <= fields.keys()
            if is_parted or label.lastgroup in fields.keys() - {"other"}:
                break
            if wrapped:
                fields[name] = " ".join([fields[name], *wrapped])
            name, end, wrapped = label.lastgroup, number + 1, []
            fields[name] = line[label.end() :].strip()
        elif not name or (wrapped and not line.strip() and name == "subject"):
            break
        elif line.strip() and not _NOTES_ASIDE.match(line):
            is_adjacent = lines[number - 1].strip() or line.lstrip().startswith("[mailto:")
            if not is_adjacent or (wrapped and name in ("sent", "date", "subject")):
                break
            wrapped.append(line.strip())
    # The last field has no label below it, so only its length tells that it was wrapped.
    is_list = name in ("to", "cc") and all(ADDRESS.search(each) for each in wrapped)
    is_long = len(wrapped) == 1 and len(lines[end - 1]) + len(wrapped[0].split()[0]) > _WRAPS_AT + 5
    if wrapped and (is_list or (is_long and not _line(lines, end + 1).strip())):
        fields[name], end = " ".join([fields[name], *wrapped]), end + len(wrapped)
    return fields, end


def _from_notes(lines: Sequence[str], start: int) -> Heading | None:
    for row in range(start, start + (2 if lines[start].startswith(" " * 4) else 1)):
        columns = _NOTES_COLUMNS.match(_line(lines, row)[:_LONGEST_LINE])
        if columns and (found := _in_columns(lines, start, row, columns.end())):
            return found
    above: list[str] = []
    number = start
    while len(above) < 3 and not (above and _NOTES_TIME.search(above[-1])):
        line = _line(lines, number)
        if not line or len(line) > _LONGEST_LINE:
            return None
        above += [] if _NOTES_ASIDE.match(line) else [line.strip()]
        number = next_filled(lines, number + 1)
    time = _NOTES_TIME.search(written := " ".join(above))
    # The name is on the line of the time or else on the one before, and no prose comes with it.
    if not time or len(above) > 2 or (len(above) == 2 and not _is_only_time(above[1])):
        return None
    while _NOTES_ASIDE.match(_line(lines, number)):
        number = next_filled(lines, number + 1)
    fields, end = _fields(lines, number)
    if "from" in fields or not fields.keys() >= {"to", "subject"}:
        return None
    sender = person_in(written[: time.start()].rpartition("From:")[2])
    return Heading(end, sender, time[0], fields["to"], fields.get("cc", ""), fields["subject"])


def _is_only_time(line: str) -> bool:
    return bool(_NOTES_TIME.match(line) or re.fullmatch(r"[\d: ]*(?:[AP]M)?", line))


def _in_columns(lines: Sequence[str], start: int, row: int, column: int) -> Heading | None:
    """The sender and the time are on the left, wrapped, and the labelled lines on the right."""
    stop = min(len(lines), start + _MOST_LINES)
    end = next((n for n in range(start, stop) if lines[n][column - 1 : column].strip()), stop)
    fields, count = _fields([line[column:] for line in lines[start:end]], row - start)
    while start + count < stop and re.match(r" {4,}[\d:/ APM]*$", lines[start + count]):
        count += 1
    left = " ".join(" ".join(line[:column] for line in lines[start : start + count]).split())
    span = span_of_time(left)
    if not (span and "subject" in fields):
        return None
    sender = person_in(re.sub(r"(?<=<)[^<>]*", lambda it: it[0].replace(" ", ""), left[: span[0]]))
    return Heading(
        start + count, sender, left, fields["to"], fields.get("cc", ""), fields["subject"]
    )


def _attribution(lines: Sequence[str], start: int) -> Heading | None:
    """ "On 3 May 2024, Ada wrote:", «12.03.2024, 10:15, Иван <ivan@example.com>:», on 1-3 lines."""
    written = ""
    for end in range(start + 1, min(start + 3, len(lines)) + 1):
        line = lines[end - 1].strip()
        is_quoted = line.startswith(">") and written.count("<") <= written.count(">")
        if not line or is_quoted or len(line) > _LONGEST_LINE:
            return None
        # Only a line that has the date, or leads up to an address, is the start of a longer one.
        if end == start + 2 and not (_has_date(written) or line.startswith("<")):
            return None
        written = f"{written} {line}".strip()
        is_marked = is_marked_from(lines, end)
        if written.endswith(":") or (is_marked and written.endswith(">") and written[0].isdigit()):
            has_verb, has_address = bool(_VERB.search(written)), bool(ADDRESS.search(written))
            has_date = _has_date(written)
            signs = (
                has_verb
                + has_date
                + has_address
                + (is_marked and (has_verb or has_date or has_address))
            )
            is_sentence = not (has_verb or is_marked or written.endswith(">:"))
            return _attributed(written, end) if signs >= 2 and not is_sentence else None
    return None


def _has_date(line: str) -> bool:
    return bool(span_of_time(line) or _OPENS_WITH_A_DAY.match(line) or _YEAR_AND_CLOCK.search(line))


def _attributed(written: str, end: int) -> Heading | None:
    start, stop = span_of_time(written) or (0, 0)
    before, after = (_VERB.sub("", each) for each in (written[:start], written[stop:]))
    if len(before.split()) > _LONGEST_NAME:
        return None
    # In any language, what follows the address is the verb.
    named = (person_in(_LEAD.sub("", each.partition("> ")[0])) for each in (after, before))
    sender = next(filter(any, named), Person())
    if not stop and (clock := _YEAR_AND_CLOCK.search(sender.name)):  # in an unknown language
        sender = person_in(f"{sender.name[clock.end() :]} <{sender.address}>")
    if len(sender.name.split()) > _LONGEST_NAME:
        return None
    return Heading(end, sender, written[start:stop])
