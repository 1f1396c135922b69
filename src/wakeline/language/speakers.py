"""Who speaks in minutes and transcripts.

`Note:` and `width:` look like `sam:`. What sets speakers apart is that they take turns and talk,
or that the text lists them as present.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments.lexicon import phrases
from wakeline.language.commitments.owners import is_a_person
from wakeline.language.markdown import BULLET
from wakeline.language.tokens import TOKEN

TALKING = 0.2  # the share of turns that ask, or say "I", "we" or "you"
BESIDE = 3  # lines from one short turn to the next
ATTENDANCE = 400  # characters after "Attendees" in which they are named

_CLOCK = r"[\[(]?(?:[\d-]{10} )?\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AaPp][Mm])?[\])]?"
_WORD = r"[^\W\d_][\w.'’-]{0,24}+"
_NAME = rf"{_WORD}(?: (?:[A-ZА-ЯЁ][\w.'’-]{{0,24}}+|\d\d?(?![\d:]))){{0,2}}"
# `- sam: `, `**Ann Lee (PM):** `, `[10:02] <sam> `, `<v Ann>`, and `Ann Lee  0:12` on its own line.
LABEL = lazy_regex(
    rf"(?P<lead>{BULLET}|\s*)(?:{_CLOCK}\s+(?:- )?)?"
    rf"(?:<(?:v |[^\w/!?<])?(?P<nick>{_NAME})>(?!.*</(?!v))"
    rf"|(?P<marks>[*_]*)@?(?P<name>{_NAME})[*_]*"
    rf"(?:(?: {_CLOCK}| \([^()]{{1,30}}\))?[*_]*:[*_]*(?!\S)|\s+{_CLOCK}\s*$))\s*"
)
_BULLET = lazy_regex(BULLET)
_ATTENDEES = lazy_regex(
    rf"^[#*_ -]*{phrases('attendees')}[*_]*(?::|[ \r]*$)\s*(?P<names>(?:(?!#).+\n?)+)", re.I | re.M
)
_TALK = lazy_regex(r"\?|\b(?:i|we|you|my|our|let's|я|мы|ты|вы|мне|нам|нас|меня|давай\w*)\b", re.I)


class _Label(NamedTuple):
    line: int
    section: int
    name: str
    lead: str  # its indent and bullet
    marks: str  # of emphasis
    is_bracketed: bool
    talks: bool

    @property
    def key(self) -> str:
        return self.name.lower()


def speakers_by_line(lines: Sequence[str], headings: Sequence[int]) -> list[str | None]:
    """A turn ends at the next speaker or heading, and where the list or paragraph does."""
    labels = list(_labels(lines, set(headings)))
    if 2 * sum(each.is_bracketed for each in labels) > len(labels):
        labels = [each for each in labels if each.is_bracketed]  # there, `sam:` addresses Sam
    spoken = _spoken(labels, "\n".join(lines)) if len(labels) > 1 else []
    spellings = {each.key: each.name for each in reversed(spoken)}
    speakers: list[str | None] = [None] * len(lines)
    stops = set(headings)
    for label, following in pairwise([*spoken, None]):
        assert label
        is_answered = following is not None and following.section == label.section
        for number in _turn(lines, label, following.line if following else len(lines), is_answered):
            if number in stops:
                break
            speakers[number] = spellings[label.key]
    return speakers


def without_labels(turn: str, speaker: str | None) -> str:
    """Each line that the speaker's name led begins a paragraph."""

    def bare(line: str) -> str:
        found = LABEL.match(line)
        is_theirs = found and speaker and _name_in(found).lower() == speaker.lower()
        return f"\n{line[found.end() :]}" if found and is_theirs else line

    return "\n".join(map(bare, turn.split("\n"))) if speaker else turn


def _name_in(label: re.Match[str]) -> str:
    """A nick may end in an underscore, and so do italics."""
    return label["nick"] or label["name"].removesuffix(label["marks"])


def _labels(lines: Sequence[str], headings: set[int]) -> Iterator[_Label]:
    section = 0
    for number, line in enumerate(lines):
        if number in headings:
            section += 1
        elif (":" in line or "<" in line) and (found := LABEL.match(line)):
            said = line[found.end() :] or "".join(lines[number + 1 : number + 2])
            if len(name := _name_in(found)) > 1:
                form = found["lead"], found["marks"] or "", bool(found["nick"])
                yield _Label(number, section, name, *form, bool(_TALK.search(said)))


def _spoken(labels: list[_Label], text: str) -> list[_Label]:
    listed = " ".join(found["names"][:ATTENDANCE] for found in _ATTENDEES.finditer(text))
    present = set(TOKEN.findall(listed.lower()))
    names = {each.key for each in labels}
    known = {name for name in names if name.split()[0] in present}
    people = known | set(filter(is_a_person, names))
    labels = [each for each in labels if each.key in people]
    talks = []
    for _, in_section in groupby(labels, lambda each: each.section):
        turns = list(in_section)
        changes = [key for key, _ in groupby(each.key for each in turns)]
        if len(changes) > len(set(changes)):  # somebody spoke again
            talks += turns
    if talks and sum(each.talks for each in talks) >= TALKING * len(talks):
        known.update(key for key, count in Counter(it.key for it in talks).items() if count > 1)
    # Whoever speaks just once is known by standing among the others, in the same form.
    for order in (labels, labels[::-1]):
        for one, other in pairwise(order):
            is_beside = abs(one.line - other.line) <= BESIDE and one.lead == other.lead
            is_alike = one.name.islower() == other.name.islower() or other.talks
            if one.key in known and is_beside and is_alike and one.section == other.section:
                known.add(other.key)
    # Where emphasis is the mark of a speaker, it tells wherever the label stands.
    marked = Counter((it.marks, it.name.islower(), it.key in known) for it in labels if it.marks)
    for each in labels:
        form = each.marks, each.name.islower()
        if marked[*form, True] > marked[*form, False] and (each.talks or each.name.islower()):
            known.add(each.key)
    return [each for each in labels if each.key in known]


def _turn(lines: Sequence[str], label: _Label, limit: int, is_answered: bool) -> Iterator[int]:
    indent, is_listed = _indent(label.lead), bool(label.lead.strip())
    # Where blank lines part the speakers, a long turn has several paragraphs.
    has_paragraphs = is_answered and not is_listed and not lines[limit - 1].strip()
    yield label.line
    has_begun = not LABEL.fullmatch(lines[label.line])
    for number in range(label.line + 1, limit):
        line = lines[number]
        if line.strip() and _indent(line) <= indent:
            is_new_paragraph = has_begun and not lines[number - 1].strip() and not has_paragraphs
            is_field = not label.is_bracketed and LABEL.match(line)
            if is_new_paragraph or is_field or (is_listed and _BULLET.match(line)):
                return
        has_begun = has_begun or bool(line.strip())
        yield number


def _indent(line: str) -> int:
    wide = line.expandtabs(4)
    return len(wide) - len(wide.lstrip())
