"""Preferences inferred from the user's own work. Each Item is one vote."""

from collections.abc import Iterator
from dataclasses import replace

from wakeline.core.assertions import Claim, ContextType, Predicate
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import HabitData
from wakeline.core.records import ME, Item, Kind
from wakeline.extract import lexicon, wordings
from wakeline.extract.rule import Rule
from wakeline.extract.rules import prose, tooling
from wakeline.language.languages import DATA, PROSE
from wakeline.language.markdown import split_front_matter
from wakeline.language.phrasing import language_of_text, one_line

ACTIVE_PROJECT = "active project"
SPOKEN_LANGUAGE = "spoken language"
SEVERAL_AT_ONCE = (ACTIVE_PROJECT, SPOKEN_LANGUAGE)

_NOT_PROGRAMMING = frozenset(map(str.lower, {*PROSE, *DATA, "HTML", "CSS", "CSV", "SVG"}))
_WRITTEN_IN = {"notes": "notes", "messages": "messages", "agents": "prompts"}
_WEB_FRAMEWORKS = frozenset(
    {"Django", "Flask", "FastAPI", "Starlette", "Rails", "Laravel", "Express", "Fastify", "NestJS"}
    | {"Axum", "Actix", "Gin"}
)
_ENGLISH = lazy_regex(r"\b(?:the|and|is|to|of|you|for|with|it|that)\b")
_SAMPLE = 500
_FEWEST_WORDS = 4


def read(item: Item) -> Iterator[Claim]:
    # A clone shows what its own project uses, and nothing of the user's taste.
    is_own_choice = not item.as_file.borrowed
    for language, shown_by, tool in tooling.tools_shown(item):
        purpose = min(tool.purposes)
        if is_own_choice:
            general = vote(f"{purpose} for {language}", tool.name, shown_by)
            yield replace(general, data=general.data | HabitData(purpose=purpose))
        if item.project:
            yield replace(vote(purpose, tool.name, shown_by), project=item.project)
    if item.kind is Kind.PROJECT:
        yield from _languages(item, is_own_choice)
    elif item.kind is Kind.COMMIT and item.author == ME:
        yield from _commit(item)
    elif item.is_own_words and prose.is_prose(item):
        yield from _writing(item)


def vote(subject: str, value: str, quote: str, needs: int = 1) -> Claim:
    """`needs` is how many votes it takes before the habit is shown."""
    return Claim(
        predicate=Predicate.HABIT,
        type=ContextType.PROCEDURAL,
        text=f"{subject}: {value}",
        subject=subject,
        value=value,
        terms=lexicon.meaning(subject) | {f"={value.casefold()}"},
        quote=one_line(quote),
        confidence=0.5,
        data=HabitData(stance="prefers", needs=needs),
    )


def keys_of(subject: str, value: str) -> set[str]:
    """The keys that a habit answers."""
    keys = {subject, subject.replace("commit style", "commit message style")}
    if value in _WEB_FRAMEWORKS:
        keys.add(f"web {subject}")
    return keys | {key.replace("JavaScript", "TypeScript") for key in keys}


def _languages(item: Item, is_own_choice: bool) -> Iterator[Claim]:
    lines = {
        language: count
        for language, count in item.as_project.languages.items()
        if language.lower() not in _NOT_PROGRAMMING
    }
    if not lines:
        return
    main = max(lines, key=lines.__getitem__)
    quote = f"{item.project or item.title} is mostly {main}"
    if item.project:
        yield replace(vote("language", main, quote), project=item.project)
    if not is_own_choice:
        return
    yield vote("language", main, quote)
    about = " ".join([item.title, *item.as_project.topics, item.text[:_SAMPLE]])
    for kind in wordings.labels("project_kinds", about.replace("_", " ")):
        yield vote(f"language for {kind}", main, quote)


def _commit(item: Item) -> Iterator[Claim]:
    subject = item.subject
    if item.project:
        active = vote(ACTIVE_PROJECT, item.project, subject)
        yield replace(active, type=ContextType.ACTIVITY, project=item.project)
    style = next(wordings.labels("commit_styles", subject), None)
    if style and not subject.startswith(("Merge ", "Revert ", "Initial commit")):
        for project in {None, item.project}:
            yield replace(vote("commit style", style, subject, needs=3), project=project)


def _writing(item: Item) -> Iterator[Claim]:
    _, body = split_front_matter(prose.words_of(item))
    sample = body[:_SAMPLE].lstrip("#-* \n")
    if len(sample.split()) < _FEWEST_WORDS:
        return
    if language_of_text(sample) == "ru":
        yield vote(SPOKEN_LANGUAGE, "Russian", sample, needs=3)
    elif _ENGLISH.search(sample):
        yield vote(SPOKEN_LANGUAGE, "English", sample, needs=3)
    if item.pool in _WRITTEN_IN:
        length = "brief" if len(item.text) < _SAMPLE else "detailed"
        manner = "lower case" if sample[0].islower() else "in sentences"
        if sample.count("\n- ") + sample.count("\n* ") > 1:
            manner = "in lists"
        subject = f"writing style in {_WRITTEN_IN[item.pool]}"
        yield vote(subject, f"{length}, {manner}", sample, needs=5)


RULE = Rule(Predicate.HABIT, read)
