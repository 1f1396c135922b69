"""The time between two events or versions, or between one and today."""

import re
from functools import cached_property

from wakeline.answers.computing.releases import VERSION
from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import PARSED, Slots
from wakeline.answers.navigator.unread import Unread, pattern
from wakeline.answers.views.page import Page
from wakeline.core.patterns import lazy_regex

DAYS_IN = {"days": 1, "weeks": 7, "months": 30.44, "years": 365.25}
_DOTTED = lazy_regex(r"\d\.\d")
_UNITS = {"weeks": "week|недел", "months": "month|месяц", "years": "year|лет"}
_HOW_LONG = r"""^(how (many (days|weeks|months|years)|long|much time)
    |(через |за )?сколько (дней|недель|месяцев|лет|времени))
    ( (has|have|had|did|was|were|it|there|been|take|passed|elapsed|went|go|by|прошло|было))*"""
_PAST = pattern(
    """has|have|had|did|was|were|passed|elapsed|went|since|ago|after|days between
    |прошло|было|назад|после"""
)
_WAS = pattern("did|was|were|had|passed|took|прошло|было")
_FORMS = [
    pattern(rf"{_HOW_LONG} {rest}$")
    for rest in (
        "(between|между) (?P<start>.+?) (and|и) (?P<end>.+)",
        "(to (get|go) )?(from|от|со?) (момента )?(?P<start>.+?) (to|until|до) (?P<end>.+)",
        "(after|before|после|до) (?P<start>.+?),? (did|was|were|я|мы|вышел|вышла) (?P<end>.+)",
        "(since|ago( (did|was|were))?|назад|со?( момента| тех пор,? как)?) (?P<start>.+)",
    )
]
_UNTIL = pattern(
    rf"""{_HOW_LONG}( (is|are|do|i|we|have|it|there|left|remain(s|ing)?|to go|остал\w+|ещ[её]|мне))*
    \s(until|till?|before(?! .* (did|do|does|should|must|can) )|до( того,? как)?) (?P<start>.+)$"""
)
_IN = pattern(
    r"""^(in how many (days|weeks|months|years) (is|are|do|does|will)
    |через сколько (дней|недель|месяцев|лет)) (?P<start>.+)$"""
)


class IntervalSlots(Slots):
    @cached_property
    def params(self) -> dict[str, str]:
        text = Unread(self.question).text
        found = next(filter(None, (form.match(text) for form in _FORMS)), None)
        if found and not (_PAST.search(text) or _DOTTED.search(text)):  # "from Rome to Pisa"
            return {}
        ahead = None if found or _WAS.search(text) else _UNTIL.match(text) or _IN.match(text)
        if not (found := found or ahead):
            return {}
        start, end = found["start"], found.groupdict().get("end", "")
        if VERSION.fullmatch(end) and (version := VERSION.search(start)):  # of the same thing
            end = start[: version.start()] + end
        if start.lower().endswith(" first"):  # and the last of the same
            start += f" {end.partition('last ')[2]}"
        opening = text[: found.start("start")]
        units = (unit for unit, words in _UNITS.items() if re.search(words, opening, re.IGNORECASE))
        unit = next(units, "days")
        return {"start": start, "end": end, "unit": unit, "ahead": "yes" if ahead else ""}

    def chance(self, guess: float) -> float:
        return PARSED * bool(self.params)

    @property
    def conclusiveness(self) -> float:
        """No sentence gives the days between two versions, though many will hold a number."""
        return bool(_DOTTED.search(self.params["start"]))


def interval(page: Page) -> None:
    sides = [side for side in ("start", "end") if page.params[side]] or ["start"]
    missing = [side for side in sides if not page.rows(side)]
    page.sufficient = not missing
    if missing:
        page.tell(
            "unannounced" if page.params["ahead"] else "undated", words=page.params[missing[0]]
        )
        return
    rows = [page.rows(side)[0] for side in sides]
    first, last = sorted([*(row["day"] for row in rows), page.say.now.date()][:2])
    days, unit = (last - first).days, page.params["unit"]
    length: str = page.say("days", count=days)
    if DAYS_IN.get(unit, 1) > 1:
        length = f"{page.say(unit, count=round(days / DAYS_IN[unit], 1))} ({length})"
    page.tell("interval", length=length, first=page.dated(first), last=page.dated(last))
    page.bullets("", (page.happening(row) for row in rows if row["id"]))


KIND = QuestionKind(__name__, view=interval, slots=IntervalSlots)
