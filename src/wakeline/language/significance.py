"""How much a piece of work matters, from the words that tell of it."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import CommitData
from wakeline.language.tokens import LETTERS

MANY_LINES = 100


class Weight(IntEnum):
    CHORE = 0
    ORDINARY = 1
    FIX = 2
    FEATURE = 3
    DECISION = 4
    RELEASE = 5


def _pattern(source: str) -> re.Pattern[str]:
    return lazy_regex(source, re.IGNORECASE | re.VERBOSE)


_VERSION = lazy_regex(r"(?<![\w.])v?(\d+(?:\.\d+)+(?:-(?:alpha|beta|rc|pre)[.\d]*)?)(?!\w)")
_PACKAGE_AT_VERSION = lazy_regex(r"[\w/@-]+[-@]v?\d+\.\d+\.\d+\S*")
_OF_RELEASING = _pattern(
    r"release[ds]?|version|bump(?:ed)?|prepare|publish|tag|cut|chore|to|for|релиз|версия|выпуск"
)
# `type(scope)!: `, as in Conventional Commits, or the `area: ` that other projects write.
_PREFIX = lazy_regex(r"(?P<area>[\w/,. -]{1,30}?)(?:\([^()]*\))?(?P<breaking>!)?: +")
_AREAS = {
    area: weight
    for weight, areas in (
        (Weight.CHORE, "build chore ci deps doc docs lint readme refactor style test tests wip"),
        (Weight.FIX, "fix bugfix hotfix perf revert security"),
        (Weight.FEATURE, "feat feature"),
    )
    for area in areas.split()
}
_CATCHING_UP = _pattern(r"merge\ (?:remote|branch\ '(?:main|master|trunk|develop)'|.*'\ of\ )")
_SUPPORTING_FILE = _pattern(
    r"(?:^|/)(?:\.[^/]+|tests?|scripts)/ | (?:^|/)(?:\.|test_)[^/]*$ | [._]test\.\w+$ | [.-]lock\b"
)
_SUBJECT = r"(?:(?:i|we|я|мы)\ )?(?:(?:have|finally|also|наконец)\ )?"
_THANKS = _pattern(r"(?:many\ )?thanks|thank\ you|спасибо|благодарю")
_PLEASANTRY = _pattern(
    rf"""(?:{_THANKS.pattern}|sorry|(?:i\ )?hope
        |(?:please\ )?(?:let\ me\ know\ if|feel\ free)
        |извини(?:те)?|прости(?:те)?)\b [^,;:\d]{{0,60}} (?:,\ \w+\W*)?"""
)
# The first that fits decides.
_WORDINGS = (
    (
        Weight.RELEASE,
        _pattern(
            rf"""^{_SUBJECT}(?: (?:released|shipped|launched|published|выпустил|зарелизил)[аи]?\b
                              | (?:release|publish)\ .*\d\.\d )"""
        ),
    ),
    (
        Weight.DECISION,
        _pattern(
            rf"""(?:^{_SUBJECT}|\b(?:i|we|я|мы)(?:'ve|\ have)?\ )
                 (?:decided|agreed?|chose|approved?|accepted|settled\ on|signed
                   |(?:решил|выбрал|утвердил|согласовал|подписал)[аи]?|договорил[аи]сь)\b
                 | ^(?:decision|решение):"""
        ),
    ),
    (
        Weight.CHORE,
        _pattern(
            r"""^(?:bump|wip|fixup|squash|tidy|clean|reformat|format|lint|tweak|minor)
                | \b(?:typos?|whitespace|опечатк\w+)\b"""
        ),
    ),
    (
        Weight.FEATURE,
        _pattern(
            rf"""^{_SUBJECT}(?:add(?:ed|s)?|implement(?:ed|s)?|introduce[ds]?|support|merged?
                 |finished|completed|built|(?:добав|реализова|законч|заверш)\w+)\b"""
        ),
    ),
    (Weight.FIX, _pattern(rf"^{_SUBJECT}(?:fix(?:e[ds])?|solved?|(?:исправ|почин)\w+)\b")),
)


@forgettable(4096)
def weight_of(sentence: str) -> Weight:
    """Of a line in a journal or a sentence in a mail."""
    if sentence.endswith("?"):
        return Weight.ORDINARY
    return next((it for it, wording in _WORDINGS if wording.search(sentence)), Weight.ORDINARY)


def is_pleasantry(sentence: str) -> bool:
    """Thanks, an apology or an offer of help, with nothing else in it."""
    return bool(_PLEASANTRY.fullmatch(sentence))


def has_thanks(text: str) -> bool:
    return bool(_THANKS.search(text))


def weight_of_commit(title: str, project: str | None, commit: CommitData | None = None) -> Weight:
    """Its files, where they are known, correct what its title suggests."""
    weight = _weight_of_title(title, project or "")
    if weight is Weight.RELEASE or not (commit and commit.files):
        return weight
    if all(_SUPPORTING_FILE.search(file["path"]) for file in commit.files):
        return Weight.CHORE
    is_large = sum(file["added"] for file in commit.files) >= MANY_LINES
    return Weight.FIX if weight is Weight.ORDINARY and is_large else weight


@forgettable(4096)
def _weight_of_title(title: str, project: str) -> Weight:
    if _is_release(title, project):
        return Weight.RELEASE
    if _CATCHING_UP.match(title):
        return Weight.CHORE
    if prefix := _PREFIX.match(title):
        if prefix["breaking"]:
            return Weight.FEATURE
        if (weight := _AREAS.get(prefix["area"].lower())) is not None:
            return weight
        title = title[prefix.end() :]
    return min(weight_of(title), Weight.DECISION)


def _is_release(title: str, project: str) -> bool:
    """It says nothing but the project's new version. "Bump serde to 1.0.3" is another's."""
    if not _VERSION.search(title):
        return False
    own = LETTERS.findall(project.lower())
    words = LETTERS.findall(_VERSION.sub("", title).lower())
    others = [word for word in words if word not in own and not _OF_RELEASING.fullmatch(word)]
    return not others or bool(_PACKAGE_AT_VERSION.fullmatch(title))


def release_name(title: str) -> str:
    """Of a tag or a release's commit: "1.4.0" for "Bump version to 1.4.0"."""
    version = _VERSION.search(title)
    return version[0] if version and " " in title else title


def is_tagged(title: str, tags: Iterable[str]) -> bool:
    """Whether one of these tags tells of the release that this commit made."""
    return any(_VERSION.findall(tag) == _VERSION.findall(title) for tag in tags)


def weightiest(weights: Sequence[Weight], count: int) -> list[int]:
    """The places of so many, in their order. Of equals, the earlier places win."""
    return sorted(sorted(range(len(weights)), key=lambda place: -weights[place])[:count])
