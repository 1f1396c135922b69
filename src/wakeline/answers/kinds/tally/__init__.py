"""How many, the first, the last, the most, or all of them: the value, then what it rests on."""

from datetime import date, time, timedelta
from functools import cached_property

from wakeline.answers.computing.grammar import tally_in
from wakeline.answers.kinds import QuestionKind
from wakeline.answers.navigator.slots import PARSED, Slots
from wakeline.answers.views.page import UNNAMED, Page
from wakeline.core.answer import Row
from wakeline.core.errors import InvalidInput
from wakeline.core.records import ME
from wakeline.core.text import joined
from wakeline.language.phrasing import one_line

NAMES_SHOWN, ROWS_SHOWN, NEIGHBOURS_SHOWN, RECIPIENTS_SHOWN = 20, 5, 2, 3
SELDOM_STATED = 0.5
OPENING = 240  # characters of the first or last message
COPIED_AT_ONCE, MOMENT = 5, timedelta(seconds=2)
_NARROWING = (
    *("author", "to", "not_by", "only_people"),
    *("topic", "holding", "place", "project", "after", "before", "days"),
)


class TallySlots(Slots):
    @cached_property
    def params(self) -> dict[str, str]:
        return tally_in(self.question, self.context)

    def chance(self, guess: float) -> float:
        return PARSED * bool(self.params)

    @property
    def instead(self) -> str | None:
        """The calendar tells more of meetings with a person, and totals of one's own commits."""
        params = self.params
        sort = params.get("what"), params.get("asks")
        if sort in (("meetings", "last"), ("meetings", "list")) and "to" in params:
            return "meetings"
        is_own = params.keys() - {"author"} == {"what", "asks", "when"}
        is_own = is_own and params.get("author", ME) == ME
        return "activity" if sort == ("commits", "count") and is_own else None

    @property
    def conclusiveness(self) -> float:
        """A sentence seldom says how many are stored, and never how many a known person wrote."""
        params = self.params
        is_of_someone = params.get("author", ME) != ME or "to" in params
        is_worded = params.keys() & {"topic", "holding", "place", "after", "before"}
        if params["what"] in ("commits", "mail") and is_of_someone and not is_worded:
            return 1
        return SELDOM_STATED * bool(params["what"] and params["asks"] == "count")


def tally(page: Page) -> None:
    params, total = page.params, page.rows("total")[0]
    if params["few"] and not params["few"].isdecimal():
        raise InvalidInput("`few` is a number in digits, such as 3.")
    count = total["count"] if params["what"] else total["days"]
    told = {
        "counted": page.say(f"of_{params['what'] or 'times'}", count=count),
        "what": _what(page),
    }
    if not page.sufficient:
        page.tell("none" if params["what"] else "not_enough", **told)
    elif params["order"] and _were_copied_together(page.rows("found")):
        page.sufficient = False
        page.tell("not_enough")
    elif params["order"] and params["few"]:
        page.keep("found", rows := page.rows("found")[: int(params["few"])])
        page.write(joined(", ", *(row["version"] or page.name(row) for row in rows)))
        page.bullets("", map(page.happening, rows))
    elif params["order"]:
        _extreme(page, told)
    elif params["by"]:
        _groups(page, told)
    else:
        _all(page, told)
    page.bullets(page.say("bounds"), map(page.happening, page.rows("bounds")))


def _were_copied_together(rows: list[Row]) -> bool:
    """Files that were synced at once all bear that time, which tells nothing of their order."""
    some = [row["at"] for row in rows[:COPIED_AT_ONCE] if row["kind"] == "file"]
    has_a_time = any(at.time() != time() for at in some)  # a date of its own is a midnight
    return len(some) == COPIED_AT_ONCE and has_a_time and max(some) - min(some) < MOMENT


def _what(page: Page) -> str:
    """How the question was understood, so that a count of the wrong things shows."""
    given = {name: page.params[name] for name in _NARROWING if page.params[name]}
    if "to" in given and given["to"] == given.get("author"):
        given["both"] = given.pop("to") and given.pop("author")
    parts = [
        page.say(
            f"with_my_{name}" if value == ME and name in ("author", "not_by") else f"with_{name}",
            value=value,
        )
        for name, value in given.items()
    ]
    return " ".join(["", *parts, *([f"({page.period})"] if page.params["when"] else [])])


def _extreme(page: Page, told: dict[str, str]) -> None:
    row, *others = page.rows("found")
    page.keep("found", [row, *others[:NEIGHBOURS_SHOWN]])
    say, order = page.say, page.params["order"]
    to = [say(UNNAMED[name]) if name in UNNAMED else name for name in row["to"][:RECIPIENTS_SHOWN]]
    people = {"author": [_name(page, row["author"] or ME)], "recipient": to}
    page.write(
        joined(
            ", ",
            *people.get(page.params["by"], ()),
            one_line(row["version"]),
            page.dated(row["at"]),
        ),
        joined(" ", page.happening(row), say("sent_to", names=to) if to else ""),
        page.quote(row, limit=OPENING) if _has_subject(row) and not row["quote"] else "",
    )
    page.tell(order if page.params["what"] else f"{order}_told", **told)
    heading = say("next_ones" if order == "first" else "previous_ones")
    page.bullets(heading, map(page.happening, others[:NEIGHBOURS_SHOWN]))


def _has_subject(row: Row) -> bool:
    return (row["thread"] or "").startswith("mail:") and bool(row["title"] and row["text"])


def _groups(page: Page, told: dict[str, str]) -> None:
    asks, by, groups = page.params["asks"], page.params["by"], page.rows("groups")
    names = [_name(page, row["name"]) for row in groups]
    if asks == "most":
        most = groups[0]["count"]
        leaders = [name for name, row in zip(names, groups, strict=True) if row["count"] == most]
        page.tell("most", names=leaders[:ROWS_SHOWN], count=most, **told)
    elif asks == "count":
        phrase = "of_people" if by in ("author", "recipient") else "of_groups"
        counted = page.say(phrase, count=page.rows("total")[0]["groups"])
        page.tell("counted_groups", groups=counted, **told)
    else:
        page.tell("named", names=_first_of(page, names, page.rows("total")[0]["groups"]), **told)
    lines = (
        page.say("group", name=it, count=row["count"])
        for it, row in zip(names, groups, strict=True)
    )
    page.bullets("", lines, ROWS_SHOWN)


def _name(page: Page, name: str) -> str:
    match page.params["by"]:
        case "day":
            return page.dated(date.fromisoformat(name))
        case "month":
            return f"{page.say('months').split()[int(name[5:]) - 1]} {name[:4]}"
        case "weekday":
            return page.say("weekdays").split()[int(name)]
    return page.say(UNNAMED[name]) if name in UNNAMED else one_line(name, 80)


def _all(page: Page, told: dict[str, str]) -> None:
    params, rows = page.params, page.rows("found")
    if params["asks"] == "list":
        names = [row["version"] or page.name(row) for row in reversed(rows)]
        page.tell("named", names=_first_of(page, names, page.rows("total")[0]["count"]), **told)
    else:
        page.tell("counted", **told)
    if params["author"] not in ("", ME, params["to"]) and len(page.rows("groups")) > 1:  # namesakes
        lines = (
            page.say("group", **row | {"name": _name(page, row["name"])})
            for row in page.rows("groups")
        )
        page.bullets("", lines)
    if not params["what"]:
        page.tell("by_words")
    page.bullets(page.say("newest"), map(page.happening, rows[: 2 * ROWS_SHOWN]))


def _first_of(page: Page, names: list[str], count: int) -> list[str]:
    shown = names[:NAMES_SHOWN]
    return [*shown, *[page.say("n_more", count=count - len(shown))] * (count > len(shown))]


KIND = QuestionKind(__name__, view=tally, slots=TallySlots)
