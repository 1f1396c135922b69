"""A short yes or no to whatever was asked just before."""

import re
from datetime import datetime
from enum import StrEnum

_LONGEST_REPLY = 120
_POLITE = r"thanks|thank you|no worries|np|спасибо"
_AGREEMENT = r"ok(?:ay)?|yes|yep|yeah|ок|окей|да|ага|хорошо|ладно"
_UNDERTAKING = (
    r"sure(?: thing)?|of course|no problem|will do|can do|(?:i'm )?on it|consider it done"
    r"|i(?:'ll| will| can) (?:do|take|handle|take care of) (?:it|that|this)|i will"
    r"|leave it (?:with|to) me|конечно|без проблем|договорились|будет сделано|принято|беру"
    r"|(?:я )?(?:сделаю|возьму|займусь)"
)
_YES = re.compile(rf"(?:(?:{_POLITE}|{_AGREEMENT}|(?P<firm>{_UNDERTAKING}))\b\W*)+")
_NO = re.compile(
    r"(?:(?:sorry|no|nope|unfortunately|i'm afraid|нет|извини\w*|прости\w*|к сожалению|увы)\W+)*"
    r"(?:(?:i )?(?:can't|cannot|won't be able to)(?: (?:do|make) (?:it|that))?"
    r"|(?:я )?не (?:с?могу|успею|получится))(?:[,.!]|$)"
)
_AFTER_ALL = re.compile(r"\b(?:but|tomorrow|later|will|но|завтра|позже)\b|'ll\b")


class Reply(StrEnum):
    YES = "yes"
    NO = "no"
    DONE = "done"


def reply_in(text: str, written: datetime) -> Reply | None:
    """A bare "ok" may only mean "I have read it", and is neither."""
    if len(text) > _LONGEST_REPLY or "?" in text:
        return None
    plain = text.strip().lower().replace("’", "'")
    if agreed := _YES.fullmatch(plain):
        return Reply.YES if agreed["firm"] else None
    return Reply.NO if _NO.match(plain) and not _AFTER_ALL.search(plain) else None
