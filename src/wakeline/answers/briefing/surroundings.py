"""What went on around the work: reading, the screen, speech, and what was missed."""

from collections import Counter
from datetime import timedelta

from wakeline.answers.briefing.situation import Section, Situation, first_of_each
from wakeline.core.answer import Column
from wakeline.core.records import ME, Item, Kind
from wakeline.language.phrasing import one_line
from wakeline.store import activity, totals, work

LATELY = timedelta(days=2)
ITEMS_READ, LINES_SHOWN, APPS_SHOWN = 40, 3, 4
SHORTEST_FOCUS_SECONDS = 60
SHORTEST_GAP = timedelta(minutes=10)
COLUMNS = (Column("at", "time"), Column("title"), Column("text"))
GAP_COLUMNS = (Column("source"), Column("start", "time"), Column("end", "time"), Column("reason"))


def reading(situation: Situation) -> Section:
    """What was saved on purpose comes before what was merely visited."""
    section = Section(situation.say("reading"), COLUMNS)
    pages = _recent(situation, Kind.PAGE, "reading", "browsing")
    pages.sort(key=lambda page: page.pool != "reading" and not page.as_page.bookmarked)
    for page in first_of_each(pages, lambda page: page.title or page.id)[:LINES_SHOWN]:
        text = one_line(page.title or page.text)
        line = situation.say("quoted", text=text, at=page.at)
        section.add(line, page.citation, at=page.at, title=page.title, text=text)
    return section


def screen_time(situation: Situation) -> Section:
    """For the period that was asked for, or else for the last day at the screen."""
    say = situation.say
    section = Section("", [Column("app"), Column("seconds", "number", "seconds")])
    last = situation.latest(Kind.FOCUS, "screen", limit=1)
    if not last:
        return section
    scope, section.heading = situation.period, say("screen_time")
    if not situation.is_for_a_period:
        at = max(last[0].at, (last[0].until or last[0].at) - timedelta(seconds=1))
        scope = scope.within(since=at.replace(hour=0, minute=0, second=0, microsecond=0))
        section.heading = say("screen_time_on", at=at)
    stretches = work.longest_by_app(situation.db, scope)
    sums = totals.sums(situation.db, Kind.FOCUS, ["app"], scope, None)
    spent = Counter({app: seconds for app, _, seconds, _ in sums if app in stretches})
    apps = spent.most_common(APPS_SHOWN)
    cited = situation.load([stretches[app] for app, _ in apps])
    for (app, seconds), longest in zip(apps, cited, strict=True):
        if seconds >= SHORTEST_FOCUS_SECONDS:
            text = say("app", app=one_line(app), seconds=seconds, title=longest.title or app)
            section.add(text, longest.citation, app=app, seconds=seconds)
    return section


def seen(situation: Situation) -> Section:
    section, say = Section(situation.say("seen"), COLUMNS), situation.say
    windows = first_of_each(_recent(situation, Kind.SCREEN, "screen"), lambda item: item.title)
    for window in windows[: situation.room(LINES_SHOWN)]:
        app = window.as_window.app or say("a_window")
        if text := window.title or _excerpt(window):
            _add(situation, section, window, app, text)
        if situation.at_length and window.title and _excerpt(window):
            section.line(say.quote(_excerpt(window)), window.citation, 1)
    return section


def heard(situation: Situation) -> Section:
    section, say = Section(situation.say("heard"), COLUMNS), situation.say
    spoken = [item for item in _recent(situation, Kind.SPEECH, "audio") if _excerpt(item)]
    for speech in spoken[: situation.room(LINES_SHOWN)]:
        unnamed = {ME: "you", "others": "someone", "": "someone"}.get(speech.author or "")
        speaker = say(unnamed) if unnamed else speech.author or ""
        _add(situation, section, speech, speaker, _excerpt(speech))
    return section


def gaps(situation: Situation) -> Section:
    """Gaps belong to no pool, so an agent is told of none."""
    section, scope = Section(situation.say("gaps"), GAP_COLUMNS), situation.scope
    if situation.is_for_a_period or scope.is_for_agent or scope.project:
        return section  # the answer for a period names its own Gaps
    found = activity.gaps(situation.db, situation.now - LATELY, situation.now)
    long = [gap for gap in found if gap.until and gap.until - gap.at >= SHORTEST_GAP]
    for gap in long[-LINES_SHOWN:]:
        cells = {"source": gap.actor, "start": gap.at, "end": gap.until, "reason": gap.detail}
        section.add(situation.say("gap", **cells), None, **cells)
    return section


def _recent(situation: Situation, kind: Kind, *pools: str) -> list[Item]:
    return situation.latest(kind, *pools, limit=ITEMS_READ, scope=situation.lately(LATELY))


def _excerpt(item: Item) -> str:
    return item.readable_text.strip()


def _add(situation: Situation, section: Section, item: Item, title: str, text: str) -> None:
    line = situation.say("message", title=one_line(title), text=text, at=item.at)
    section.add(line, item.citation, at=item.at, title=title, text=one_line(text))
