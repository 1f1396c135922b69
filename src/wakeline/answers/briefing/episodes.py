"""Recent work by project, and where it stopped."""

from dataclasses import replace
from datetime import timedelta
from itertools import islice

from wakeline.answers.briefing.situation import APPLIED, Section, Situation, project_name
from wakeline.answers.briefing.subjects import (
    BUSY_JOURNAL,
    Said,
    Subject,
    by_weight,
    commit_subject,
    is_committed,
    lines_of,
    subjects,
)
from wakeline.core.answer import Column
from wakeline.core.clock import from_epoch
from wakeline.core.records import ME, Item, Kind
from wakeline.core.text import cite, joined
from wakeline.language.journals import is_whole_day
from wakeline.language.phrasing import Voice, one_line
from wakeline.language.significance import (
    Weight,
    is_tagged,
    release_name,
    weight_of_commit,
    weightiest,
)
from wakeline.store import item_parts, items, overruled, work
from wakeline.store.work import Touch

EPISODE_GAP_SECONDS = 3 * 3600
OF_GIT = (Kind.COMMIT, Kind.RELEASE, APPLIED)
HOLIDAY = timedelta(days=4)
MAX_PROJECTS, MAX_EPISODES = 8, 30
COMMITS_SHOWN, COMMITS_SHOWN_FOR_A_PERIOD, FILES_SHOWN = 3, 6, 3
COMMITS_BY_OTHERS = 30
COMMITS_WEIGHED_BY_TITLE, COMMITS_WEIGHED_BY_FILES = 500, 12
ENTRIES_READ, ENTRIES_SHOWN, ENTRIES_SHOWN_FOR_A_PERIOD, ENTRY_CHARACTERS = 31, 3, 7, 600
SUBJECTS_SHOWN, LINES_OF_THE_LAST_DAY = 4, 5
LINES_OF_A_SUBJECT, LINES_OF_A_SUBJECT_FOR_A_PERIOD = 3, 8


def headline(situation: Situation) -> str:
    say = situation.say
    touches = next(iter(situation.work.values()), None)
    named = [each for each in situation.conversations if each.subject]
    mail = [each for each in named if each.is_mail]
    latest = max(mail, key=lambda each: each.messages[0].cited.at, default=None)
    wrote = latest and latest.messages[0].cited
    if latest and wrote and not (touches and wrote.at - situation.last_worked <= HOLIDAY):
        phrase = "wrote_on" if situation.is_for_a_period else "last_wrote"
        return say(phrase, subject=latest.subject, at=wrote.at, count=len(mail)) + cite(wrote.id)
    if not touches:
        chat = max((it.messages[0].cited for it in named), key=lambda it: it.at, default=None)
        return say("last_chatted", chat=chat.title, at=chat.at) + cite(chat.id) if chat else ""
    [last], at = situation.load([touches[0].seq]), from_epoch(touches[0].at)
    first, *others = (_name(situation, name) for name in situation.work)
    if situation.is_for_a_period:
        text = say("worked_on", projects=situation.named([first, *others]))
    else:
        away = situation.now - situation.last_worked > HOLIDAY
        text = say("back_after" if away else "last_on", project=first, at=at)
        if others:
            text += " " + say("also_on", projects=situation.named(others))
    return text + cite(last.id)


def where_you_stopped(situation: Situation) -> Section:
    columns = [Column("project"), Column("branch"), Column("at", "time")]
    columns += [Column("commits", "list"), Column("files", "list"), Column("releases", "list")]
    columns.append(Column("applied", "list"))
    heading = situation.say("worked" if situation.is_for_a_period else "stopped")
    section = Section(heading, columns)
    listed = list(islice(situation.work.items(), MAX_PROJECTS))
    situation.load([touches[0].seq for _, touches in listed])  # in one query
    for project, touches in listed:
        _describe(situation, section, project, touches)
    return section


def _describe(
    situation: Situation, section: Section, project: str | None, touches: list[Touch]
) -> None:
    say, detailed = situation.say, situation.is_detailed(project)
    shown = COMMITS_SHOWN_FOR_A_PERIOD if situation.is_for_a_period else COMMITS_SHOWN
    commit_seqs = [touch.seq for touch in touches if touch.kind == Kind.COMMIT]
    edited = {touch.seq: touch for touch in reversed(touches) if touch.kind not in OF_GIT}
    file_seqs = sorted(edited, key=lambda seq: edited[seq].at, reverse=True)
    commits = situation.load(commit_seqs[: shown if detailed else 1])
    files = situation.load(file_seqs[: situation.room(FILES_SHOWN) if detailed else 1])
    files = [replace(file, at=from_epoch(edited[file.seq].at)) for file in files]
    tags = [tag for tag in situation.tags if tag.project == project]
    applied = [commit for commit in situation.applied if commit.project == project]
    done = commits + files + applied[:1] or tags
    last = max(done, key=lambda item: (item.at, item.kind is Kind.COMMIT))
    told = _not_overruled(situation, files)
    tree = next((tree for tree in situation.worktrees if tree.project == project), None)

    counts = [say("commits", count=len(commit_seqs))] if commits else []
    counts += [say("files" if project else "notes", count=len(file_seqs))] if files else []
    counts += [say("releases", count=len(tags))] if tags else []
    counts += [say("patches", count=len(applied))] if applied else []
    where = situation.on_branch(_name(situation, project), tree)
    is_timed = last.kind in OF_GIT or not is_whole_day(last.at)
    text = say(
        "project" if is_timed else "project_on_day",
        where=where,
        counts=say.list(counts),
        at=last.at,
    )
    section.evidence.append(last.citation)
    section.line(text, (tree or last).citation)
    if detailed:
        # A file that a commit or a dated entry speaks for is not named as well.
        dated = {touch.seq for touch in touches if touch.entry}
        made = situation.load(commit_seqs[:COMMITS_WEIGHED_BY_FILES]) + applied
        loose = [
            it for it in told if not (it.seq in dated or is_committed(it.as_file.path, it.at, made))
        ]
        _files_in_flight(situation, section, tree, loose)
        _entries(situation, section, touches)
        _commits(situation, section, project, commit_seqs, tags, shown)
        _applied(situation, section, applied, shown)
        if project and commits and not situation.is_for_a_period:
            _others_since(situation, section, commits[0])
    section.row(
        (item.citation for item in done),
        project=project,
        branch=tree and tree.as_worktree.branch,
        at=last.at,
        commits=[_title(commit) for commit in commits],
        files=[file.as_file.path or _title(file) for file in told],
        releases=[_title(tag) for tag in tags],
        applied=[_title(commit) for commit in applied[:shown]],
    )


def _commits(
    situation: Situation,
    section: Section,
    project: str | None,
    seqs: list[int],
    tags: list[Item],
    room: int,
) -> None:
    """The releases; then the last commit and the weightiest others, the latest first."""
    say, titles = situation.say, work.titles(situation.db, seqs[:COMMITS_WEIGHED_BY_TITLE])
    once: dict[str, int] = {}  # a commit may have been picked onto several branches
    for seq in seqs[: len(titles)]:
        once.setdefault(titles[seq] or str(seq), seq)
    weights = {seq: weight_of_commit(titles[seq], project) for seq in once.values()}
    bumps = [seq for seq, weight in weights.items() if weight is Weight.RELEASE]
    untagged = [seq for seq in bumps if not is_tagged(titles[seq], map(_title, tags))]
    releases = sorted([*tags, *situation.load(untagged[:room])], key=lambda it: it.at, reverse=True)
    if releases:
        total = len(tags) + len(untagged)
        names = situation.named([release_name(_title(it)) for it in releases], room, total)
        phrase = (
            "released" if releases[0].at.date() == releases[-1].at.date() else "released_several"
        )
        text = say(phrase, names=names, at=releases[0].at)
        section.line_of_several(text, (it.citation for it in releases[:room]), 1)

    rest = [seq for seq in weights if seq not in bumps]
    likely = weightiest([weights[seq] for seq in rest[1:]], COMMITS_WEIGHED_BY_FILES)
    others = situation.load([rest[1:][place] for place in likely])
    weighed = [weight_of_commit(it.title, project, it.as_commit) for it in others]
    chosen = [*situation.load(rest[:1]), *(others[at] for at in weightiest(weighed, room - 1))]
    for commit in chosen:
        subject, hash = say.quote(commit_subject(situation.db, commit), 100), commit.as_commit.hash
        text = say("commit", subject=subject, at=commit.at) + (f" ({hash[:7]})" if hash else "")
        section.line(text, commit.citation, 1)


def _applied(situation: Situation, section: Section, commits: list[Item], room: int) -> None:
    weights = [weight_of_commit(it.title, it.project, it.as_commit) for it in commits]
    for commit in (commits[place] for place in weightiest(weights, room)):
        subject, author = situation.say.quote(commit.title, 100), one_line(commit.author or "?")
        text = situation.say("applied", subject=subject, author=author, at=commit.at)
        section.line(text, commit.citation, 1)


def _entries(situation: Situation, section: Section, touches: list[Touch]) -> None:
    """What the user's journal or daily notes say of these days: by day, or if busy by subject."""
    say = situation.say
    stretches = [touch.entry for touch in touches if touch.entry][:ENTRIES_READ]
    entries = [it for it in item_parts.as_items(situation.db, stretches) if it.text and it.title]
    verdicts = overruled.in_items(situation.db, situation.scope, {entry.id for entry in entries})
    entries = [it for it in entries if not any(v.is_in(it.text) for v in verdicts.get(it.id, ()))]
    lines = [Said(line, entry.citation) for entry in entries for line in lines_of(entry.text)]
    if len(lines) <= BUSY_JOURNAL:
        room = ENTRIES_SHOWN_FOR_A_PERIOD if situation.is_for_a_period else ENTRIES_SHOWN
        weights = [Said(it.text, it.citation).weight for it in entries[1:]]
        for entry in entries[:1] + [entries[1 + at] for at in weightiest(weights, room - 1)]:
            words = say.quote(entry.text, ENTRY_CHARACTERS // min(len(entries), 3))
            section.line(say("entry", text=words, at=entry.at), entry.citation, 1)
        return
    latest: list[Said] = []
    room = LINES_OF_A_SUBJECT_FOR_A_PERIOD if situation.is_for_a_period else LINES_OF_A_SUBJECT
    if not situation.is_for_a_period:
        last_day = [line for line in by_weight(lines) if line.cited == lines[0].cited]
        latest = Subject("", last_day).told(LINES_OF_THE_LAST_DAY)
        text = say("entry", text=_quoted(say, latest), at=entries[0].at)
        section.line(text, entries[0].citation, 1)
    for subject in subjects(lines, situation.room(SUBJECTS_SHOWN)):
        if told := subject.told(room, latest):
            phrase, name = "on_subject" if subject.name else "on_other_subjects", subject.name
            text = say(phrase, subject=name, count=len(subject.lines), text=_quoted(say, told))
            section.line_of_several(text, (line.cited for line in told), 1)


def _quoted(say: Voice, lines: list[Said]) -> str:
    return joined(", ", *(say.quote(line.words) for line in lines))


def _not_overruled(situation: Situation, files: list[Item]) -> list[Item]:
    """A note with no name is told in its own words, which the user may have rejected."""
    nameless = {file.id: _title(file) for file in files if not file.as_file.path}
    verdicts = overruled.in_items(situation.db, situation.scope, nameless)
    return [
        file
        for file in files
        if not any(each.is_in(nameless[file.id]) for each in verdicts.get(file.id, ()))
    ]


def _files_in_flight(
    situation: Situation, section: Section, tree: Item | None, files: list[Item]
) -> None:
    say = situation.say
    if tree and (paths := tree.as_worktree.uncommitted):
        names = situation.named(paths, FILES_SHOWN, tree.as_worktree.changed)
        cited = next((file for file in files if file.as_file.path == paths[0]), tree)
        section.line(say("in_flight", files=names), cited.citation, 1)
        if not situation.is_for_a_period:
            return
    named = [file for file in files if file.as_file.path]
    if named:
        names = situation.named([file.as_file.path for file in named], len(named))
        section.line(say("edited", files=names), named[0].citation, 1)
    for note in files:
        if note not in named:
            section.line(say("noted", text=_title(note), at=note.at), note.citation, 1)


def _others_since(situation: Situation, section: Section, mine: Item) -> None:
    scope = situation.period.within(project=mine.project, since=mine.at)
    later = items.select(
        situation.db, scope, [Kind.COMMIT], limit=COMMITS_BY_OTHERS, with_text=False
    )
    if theirs := [it for it in later if it.author not in (None, ME) and not it.as_commit.applied]:
        people = situation.named(list(dict.fromkeys(commit.author or "" for commit in theirs)))
        [latest] = situation.load([theirs[0].seq])
        text = situation.say("others_since", people=people, subject=_title(latest))
        section.line(text, latest.citation, 1)


def episodes(situation: Situation) -> Section:
    """A table alone: each stretch of work on one project without a long break."""
    columns = [Column("project"), Column("start", "time"), Column("end", "time")]
    section = Section("", [*columns, Column("commits", "integer"), Column("files", "integer")])
    stretches: list[list[Touch]] = []
    for touches in situation.work.values():
        stretches.append(touches[:1])
        for touch in touches[1:]:
            if stretches[-1][-1].at - touch.at > EPISODE_GAP_SECONDS:
                stretches.append([])
            stretches[-1].append(touch)
    latest = sorted(stretches, key=lambda stretch: -stretch[0].at)[:MAX_EPISODES]
    for stretch, last in zip(latest, situation.load([s[0].seq for s in latest]), strict=True):
        commits = sum(touch.kind == Kind.COMMIT for touch in stretch)
        section.row(
            [replace(last.citation, at=from_epoch(stretch[0].at))],
            project=last.project,
            start=from_epoch(stretch[-1].at),
            end=from_epoch(stretch[0].at),
            commits=commits,
            files=sum(touch.kind not in OF_GIT for touch in stretch),
        )
    return section


def connected(situation: Situation) -> Section:
    """With no work of the user's to tell, what there is instead, and why it does not count."""
    columns = [Column("project"), Column("at", "time"), Column("title")]
    section = Section(situation.say("connected"), columns)
    if situation.work:
        return section
    newest: dict[str | None, Item] = {}
    for kind in (Kind.COMMIT, Kind.PROJECT, Kind.FILE):
        for item in items.select(situation.db, situation.scope, [kind], limit=50, with_text=False):
            newest.setdefault(item.project, item)
    for project, newest_there in islice(newest.items(), MAX_PROJECTS):
        [item] = situation.load([newest_there.seq])
        name, title = _name(situation, project), _title(item)
        author = one_line(item.author or "?")
        text = situation.say(
            f"only_{item.kind}", project=name, title=title, author=author, at=item.at
        )
        section.add(text, item.citation, project=project, at=item.at, title=title)
    return section


def _name(situation: Situation, project: str | None) -> str:
    return project_name(project) if project else situation.say("no_project")


def _title(item: Item) -> str:
    return one_line(item.title or item.text)
