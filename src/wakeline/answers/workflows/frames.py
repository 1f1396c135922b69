"""Templates: what several questions share, with holes where they differ.

A frame is learnt from the wordings and their Plans alone, so it can take a shape that nobody
foresaw. It is kept only if filling it gives back exactly the parameters of each example.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from pydantic import BaseModel

from wakeline.answers.context import Context
from wakeline.answers.navigator.classifier import Classifier
from wakeline.answers.words import listed, negation_in, words_of
from wakeline.core.patterns import lazy_regex
from wakeline.language.dates import find_window
from wakeline.language.tokens import TOKEN

EXAMPLES_NEEDED = 3
MAX_HOLES = 4
MAX_HOLE_CHARACTERS = 80
MAX_QUESTION_CHARACTERS = 300
_HOLE = lazy_regex(r"\{(\w+)\}")
_TOKEN = lazy_regex(rf"\{{\w+\}}|{TOKEN.pattern}|\W")
_CHOICES = (
    "pools",
    "aspect",
    "leading",
)  # a word may spell one by chance, but no other could stand for it
_NEW_HOLES = ("topic", "detail", "other", "rest")
MAX_WORDS = 6
CONFIDENT = 0.45


class Example(NamedTuple):
    question: str
    params: Mapping[str, str]


class Frame(BaseModel, frozen=True, defer_build=True):
    pattern: str  # "articles on {topic}"
    fills: dict[str, str]  # each parameter of the Plan, in terms of the holes
    sample: dict[str, str] = {}  # the holes of the last example
    kinds: list[str] = []  # what the examples' words looked like to the classifier

    @property
    def fixed_words(self) -> list[str]:
        return [word.folded for word in words_of(_HOLE.sub(" ", self.pattern))]

    def holes_in(self, question: str) -> dict[str, str] | None:
        """What a question puts in each hole, if all its other words are the frame's own."""
        parts = _HOLE.split(self.pattern)
        if not all(part.lower() in question.lower() for part in parts[::2]):
            return None
        hole = rf"(.{{1,{MAX_HOLE_CHARACTERS}}}?)"
        match = re.fullmatch(hole.join(map(re.escape, parts[::2])), question, re.IGNORECASE)
        return match and dict(zip(parts[1::2], match.groups(), strict=True))

    def params(self, holes: Mapping[str, str]) -> dict[str, str]:
        return {name: filled(fill, holes) for name, fill in self.fills.items()}


def filled(pattern: str, holes: Mapping[str, str]) -> str:
    return _HOLE.sub(lambda hole: holes.get(hole[1], hole[0]), pattern)


def tidied(question: str) -> str:
    """Without the spacing and closing marks that change nothing."""
    return " ".join(question.replace("’", "'").split()).rstrip("?!. ")


def learn(newest: Example, earlier: Sequence[Example]) -> tuple[Frame, list[Example]] | None:
    """The most specific frame that enough of the examples fit, the newest among them."""
    examples = [each for each in (newest, *earlier) if _is_plain(each)]
    if len(examples) < EXAMPLES_NEEDED or examples[0] is not newest:
        return None
    masked = _masked(newest)
    frames = {masked.pattern: masked} | {
        frame.pattern: frame for other in examples[1:] if (frame := _merged(masked, _masked(other)))
    }
    for frame in sorted(frames.values(), key=lambda frame: -len(frame.fixed_words)):
        if not _is_sound(frame) or not (sample := _explained(frame, newest)):
            continue
        fitting = {
            str(holes).lower(): each for each in examples if (holes := _explained(frame, each))
        }
        if len(fitting) >= EXAMPLES_NEEDED:
            return frame.model_copy(update={"sample": sample}), list(fitting.values())
    return None


def _is_plain(example: Example) -> bool:
    texts = (example.question, *example.params.values())
    return len(example.question) <= MAX_QUESTION_CHARACTERS and "{" not in "".join(texts)


def _masked(example: Example) -> Frame:
    """A hole for each parameter whose value is a part of the question, word for word."""
    pattern, fills = example.question, {k: tidied(v) for k, v in example.params.items()}
    for name, value in sorted(fills.items(), key=lambda pair: -len(pair[1])):
        if value and name not in _CHOICES and value.lower() != example.question.lower():
            pattern, found = _replaced(pattern, value, name)
            fills[name] = f"{{{name}}}" if found else value
    return Frame(pattern=pattern, fills=fills)


def _merged(frame: Frame, other: Frame) -> Frame | None:
    """The first frame, with a new hole wherever the second has other words."""
    names = (name for name in _NEW_HOLES if f"{{{name}}}" not in frame.pattern)
    for differing in _differences(frame.pattern, other.pattern):
        name = next(names, None)
        if not name or not differing or "{" in differing:
            return None
        frame = Frame(
            pattern=_replaced(frame.pattern, differing, name)[0],
            fills={key: _replaced(fill, differing, name)[0] for key, fill in frame.fills.items()},
        )
    return frame


def _differences(text: str, other: str) -> Iterator[str]:
    tokens = [token for token in _TOKEN.finditer(text) if token[0] != " "]
    ours = [token[0].lower() for token in tokens]
    theirs = [token.lower() for token in _TOKEN.findall(other) if token != " "]
    for change, start, end, _, _ in SequenceMatcher(None, ours, theirs, False).get_opcodes():
        if change != "equal":
            yield text[tokens[start].start() : tokens[end - 1].end()] if end > start else ""


def _replaced(text: str, value: str, name: str) -> tuple[str, int]:
    whole_words = rf"(?<![\w{{]){re.escape(value)}(?![\w}}])"
    return re.subn(whole_words, f"{{{name}}}", text, count=1, flags=re.IGNORECASE)


def _is_sound(frame: Frame) -> bool:
    """Every hole reaches the Plan, and the fixed words say more than "what is the" or "kiln"."""
    holes = _HOLE.findall(frame.pattern)
    used = {hole for fill in frame.fills.values() for hole in _HOLE.findall(fill)}
    fixed = words_of(_HOLE.sub(" ", frame.pattern))
    is_telling = len(fixed) > 3 or not all(word.is_stop for word in fixed)
    is_open_at_both_ends = frame.pattern.startswith("{") and frame.pattern.endswith("}")
    is_telling = is_telling and (len(fixed) > len(holes) or not is_open_at_both_ends)
    return 0 < len(holes) <= MAX_HOLES and set(holes) == used and is_telling


def _explained(frame: Frame, example: Example) -> dict[str, str] | None:
    """The example's holes, if the frame gives back its parameters."""
    holes = frame.holes_in(example.question)
    given = holes and {name: value.lower() for name, value in frame.params(holes).items()}
    wanted = {name: tidied(value).lower() for name, value in example.params.items()}
    return holes if given == wanted else None


def is_safe(
    frame: Frame, holes: Mapping[str, str], question: str, context: Context, classifier: Classifier
) -> bool:
    """Whether a question that has a template's words also has its meaning.

    "Articles on RAG from last week" has every word of "articles on {topic}", and asks for something
    else. A hole takes only what is plainly a value; anything doubtful goes to the navigator.
    """
    parameters = set(frame.fills.values())
    if not all(
        _fits(name, text, context) for name, text in holes.items() if f"{{{name}}}" in parameters
    ):
        return False
    if any(
        re.search(r"[,;:?!]\s", text) or len(text.split()) > MAX_WORDS for text in holes.values()
    ):
        return False
    kind, score = next(iter(classifier.scores_by_words(question).items()))
    return kind in frame.kinds or score < CONFIDENT


def _fits(parameter: str, text: str, context: Context) -> bool:
    window = find_window(text, context.now)
    words = words_of(text)
    if parameter == "when":
        return bool(window and window.span == (0, len(text)))
    if window or negation_in(text) or all(word.is_stop for word in words):
        return False
    if parameter in ("author", "to", "person", "not_by"):
        return bool(context.people_called(text)) or (text.istitle() and len(words) == 1)
    if parameter == "project":
        return bool(context.project_called(text))
    if parameter in ("first", "second", "subject"):
        return context.is_measured(text)
    return not any(word.folded in listed("turning_words") for word in words)
