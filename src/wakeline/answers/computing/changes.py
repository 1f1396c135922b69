"""The change that some words describe: who made it, and which release first held it."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from wakeline.answers.computing.mentions import mentions, telling_terms, wordings
from wakeline.answers.computing.releases import numbers_of, releases
from wakeline.answers.context import Context
from wakeline.answers.names import is_bot
from wakeline.answers.reading.asked import Asked
from wakeline.core.clock import from_epoch
from wakeline.core.errors import Unavailable, Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME, Item, Kind
from wakeline.core.scope import Scope
from wakeline.language.journals import is_whole_day
from wakeline.language.parts import parts_of, version_in
from wakeline.language.terms import terms
from wakeline.store import happenings, items
from wakeline.store.happenings import Happening, of_item

COMMITS_RANKED, OPENING, SENTENCES_READ = 6, 300, 400
LEAST_SHARE, LEAST_FIT, AS_GOOD = 0.6, -2.5, 1  # of the words, by their weight; then logits
_CO_AUTHOR = lazy_regex(r"(?im)^co-authored-by: *([^<\n]*[^<\s])")
_DEED = lazy_regex(r"\w{3,}ed ")
_REFERENCE = lazy_regex(r"#(\d+)\b")
_NEXT_ENTRY = lazy_regex(r"\n(?=[-*] )|\n\s*\n")


def co_authors(commit: Item) -> list[str]:
    named = dict.fromkeys(_CO_AUTHOR.findall(commit.text))
    return [name for name in named if name != commit.author and not is_bot(name)]


def commits_described(
    text: str, authors: Collection[str], scope: Scope, context: Context
) -> list[Item]:
    """Those that fit about as well as the best, which comes first."""
    scope = scope.within(["commits"])
    if not telling_terms(text):
        with context.store.read() as db:
            theirs = happenings.of_sort(db, "commits", scope, authors) if authors else []
        return context.items([each.id for each in theirs[-COMMITS_RANKED:]])
    asked, likely = Asked(text, context.now), context.search.passages(text, scope, context.now)
    asked.weigh(likely)
    seqs = list(dict.fromkeys(each.found.seq for each in likely.passages))
    with context.store.read() as db:
        stored = items.by_seqs(db, seqs)
    found = [stored[seq] for seq in seqs if seq in stored and stored[seq].kind is Kind.COMMIT]
    found = [each for each in found if not authors or (each.author or ME) in authors]
    found = [each for each in found if asked.exact_terms <= _held(each.text)]
    if _DEED.match(text):  # what removed a thing reads much like what added it
        verbs = {each[0] for each in wordings(text)}
        found = [each for each in found if verbs & _held(each.text)]
    shares = {each.id: asked.share_in(_held(_opening(each))) for each in found}
    found = [each for each in found if shares[each.id] >= LEAST_SHARE]
    found = sorted(found, key=lambda each: -shares[each.id])[:COMMITS_RANKED]
    if context.reader and context.reader.is_ready:
        with suppress(Unavailable, Unreadable):
            fits = context.reader.relevance(text, [*map(_opening, found)])
            ranked = sorted(zip(fits, found, strict=True), key=lambda pair: -pair[0])
            least = max(LEAST_FIT, max(fits, default=0) - AS_GOOD)
            return [it for fit, it in ranked if fit >= least]
    return [each for each in found if set(asked.weights) <= _held(each.title)]


def _opening(commit: Item) -> str:
    return " ".join(commit.text[: min(parts_of(commit)[0].stop, OPENING)].split())


def _held(text: str) -> set[str]:
    return set(terms(text))


def commits_listed(text: str, release: Happening, context: Context) -> list[Item]:
    """Those that name the same issue as the release's entries with these words."""
    wanted, scope = set(telling_terms(text)), context.scope.timeless.within(project=release.project)
    numbers = {
        number
        for version, entry in _entries(release, context)
        if version == release.version and wanted <= _held(entry)
        for number in _REFERENCE.findall(entry)
    }
    naming = context.within(scope).items_with(numbers, ["commits"]) if numbers else []
    return [it for it in naming if it.kind is Kind.COMMIT and numbers & _references(it)]


def first_release_telling(text: str, scope: Scope, context: Context) -> Happening | None:
    """The earliest whose notes have all these words in one sentence, or in its headings."""
    found = islice(mentions(telling_terms(text), scope.timeless, context), SENTENCES_READ)
    told = [it.happening._replace(version=it.version) for it in found if it.version and it.is_dated]
    if len({each.project for each in told}) != 1:
        return None
    return min(told, key=lambda each: (each.at, numbers_of(each.version)))


def release_holding(commit: Item, context: Context) -> Happening | None:
    """The first after it. A patch may wait for long, so notes that name its issue know better."""
    made = of_item(commit).at
    later = [
        each
        for each in releases("", context.scope.timeless.within(project=commit.project), context)
        if each.at >= made or _is_on_the_day(each, commit)
    ]
    if not (later and commit.project):
        return None
    numbers = _references(commit)
    entries = _entries(later[0], context)
    naming = {version for version, it in entries if numbers.intersection(_REFERENCE.findall(it))}
    return next((each for each in later if each.version in naming), later[0])


def _is_on_the_day(release: Happening, commit: Item) -> bool:
    at = from_epoch(release.at)
    return is_whole_day(at) and at.date() == from_epoch(commit.at.timestamp()).date()


def _references(commit: Item) -> set[str]:
    return set(_REFERENCE.findall(commit.text))


def _entries(release: Happening, context: Context) -> Iterator[tuple[str, str]]:
    """Each point of the changelog that has this release: its version, and it under its label."""
    for changelog in context.within(context.scope.timeless).items([release.id]):
        for part in parts_of(changelog):
            if version := version_in(part.headings):
                label = part.headings[-1]
                for entry in _NEXT_ENTRY.split(changelog.text[part.start : part.stop]):
                    is_label = re.fullmatch(r"[\w* ]+:\W*", entry)
                    label = entry if is_label else label
                    yield version, f"{label} {entry}"
