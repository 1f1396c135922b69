"""What went on around the work: messages, reading, the screen, speech, and what was missed."""

from collections.abc import Callable, Hashable, Iterable
from datetime import timedelta

from wakeline.answers.briefing.section import Section
from wakeline.answers.briefing.situation import Situation
from wakeline.domain.answer import Column
from wakeline.domain.records import ME, Item, Kind
from wakeline.store import activity, work
from wakeline.text.phrasing import one_line

LATELY = timedelta(days=2)
ITEMS_READ, LINES_SHOWN, APPS_SHOWN = 40, 3, 4
SHORTEST_FOCUS_SECONDS = 60
SHORTEST_GAP = timedelta(minutes=10)
COLUMNS = (Column("at", "time"), Column("title"), Column("text"))


def messages(situation: Situation) -> Section:
    """Direct conversations in which someone else had the last word."""
    section = Section("messages", situation.say("messages"), COLUMNS)
    recent = _recent(situation, Kind.MESSAGE, "messages")
    last_words = _first_of_each(recent, lambda message: message.thread or message.author)
    waiting = [each for each in last_words if each.author != ME and _expects_a_reply(each, recent)]
    for message in waiting[:LINES_SHOWN]:
        _add(situation, section, "message", message, message.author or message.title, message.text)
    return section


def _expects_a_reply(message: Item, recent: list[Item]) -> bool:
    """Where the source does not say that it is direct, a lone person's question counts."""
    if message.data.get("assistant") or "direct" in message.data:
        return bool(message.data.get("direct") and not message.data.get("assistant"))
    others = {each.author for each in recent if each.thread == message.thread} - {ME}
    return "?" in message.text and bool(message.author) and (not message.thread or len(others) == 1)


def reading(situation: Situation) -> Section:
    """What was saved on purpose comes before what was merely visited."""
    section = Section("reading", situation.say("reading"), COLUMNS)
    pages = _recent(situation, Kind.PAGE, "reading", "browsing")
    pages.sort(key=lambda page: page.pool != "reading" and not page.data.get("bookmarked"))
    for page in _first_of_each(pages, lambda page: page.title or page.id)[:LINES_SHOWN]:
        _add(situation, section, "page", page, page.title, page.title or page.text)
    return section


def screen_time(situation: Situation) -> Section:
    """For the period that was asked for, or else for the last day at the screen."""
    say = situation.say
    section = Section("screen_time", "", [Column("app"), Column("seconds", "number", "seconds")])
    last = situation.latest(Kind.FOCUS, "screen", limit=1)
    if not last:
        return section
    scope, section.heading = situation.period, say("screen_time")
    if not situation.is_for_a_period:
        scope = scope.within(since=last[0].at.replace(hour=0, minute=0, second=0, microsecond=0))
        section.heading = say("screen_time_on", at=last[0].at)
    apps = work.seconds_by_app(situation.db, scope)[:APPS_SHOWN]
    for (app, seconds, _), longest in zip(apps, situation.load([a[2] for a in apps]), strict=True):
        if seconds >= SHORTEST_FOCUS_SECONDS:
            text = say("app", app=one_line(app), seconds=seconds, title=longest.title or app)
            section.add(text, longest.citation, app=app, seconds=seconds)
    return section


def seen(situation: Situation) -> Section:
    section = Section("seen", situation.say("seen"), COLUMNS)
    windows = _first_of_each(_recent(situation, Kind.SCREEN, "screen"), lambda item: item.title)
    for window in windows[:LINES_SHOWN]:
        app = window.data.get("app") or situation.say("a_window")
        if text := window.title or _excerpt(window):
            _add(situation, section, "message", window, app, text)
    return section


def heard(situation: Situation) -> Section:
    section = Section("heard", situation.say("heard"), COLUMNS)
    spoken = [item for item in _recent(situation, Kind.SPEECH, "audio") if _excerpt(item)]
    for speech in spoken[:LINES_SHOWN]:
        unnamed = {ME: "you", "others": "someone", "": "someone"}.get(speech.author or "")
        speaker = situation.say(unnamed) if unnamed else speech.author or ""
        _add(situation, section, "message", speech, speaker, _excerpt(speech))
    return section


def gaps(situation: Situation) -> Section:
    """Gaps belong to no pool, so a caller who may see only some pools is told of none."""
    columns = [Column("source"), Column("start", "time"), Column("end", "time"), Column("reason")]
    section, scope = Section("gaps", situation.say("gaps"), columns), situation.scope
    if situation.is_for_a_period or scope.pools is not None or scope.project:
        return section  # the answer for a period names its own Gaps
    found = activity.gaps(situation.db, situation.now - LATELY, situation.now)
    long = [gap for gap in found if gap.until and gap.until - gap.at >= SHORTEST_GAP]
    for gap in long[-LINES_SHOWN:]:
        cells = {"source": gap.actor, "start": gap.at, "end": gap.until, "reason": gap.detail}
        section.add(situation.say("gap", **cells), None, **cells)
    return section


def _recent(situation: Situation, kind: Kind, *pools: str) -> list[Item]:
    return situation.latest(kind, *pools, limit=ITEMS_READ, scope=situation.lately(LATELY))


def _first_of_each(found: Iterable[Item], key: Callable[[Item], Hashable]) -> list[Item]:
    first: dict[Hashable, Item] = {}
    for item in found:
        first.setdefault(key(item), item)
    return list(first.values())


def _excerpt(item: Item) -> str:
    return item.readable_text.strip()


def _add(
    situation: Situation, section: Section, phrase: str, item: Item, title: str, text: str
) -> None:
    line = situation.say(phrase, title=one_line(title), text=text, at=item.at)
    section.add(line, item.citation, at=item.at, title=title, text=one_line(text))
