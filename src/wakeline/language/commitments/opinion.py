"""A second opinion on an English sentence: a logistic regression over its runs of words.

It also sees what the grammar made of the sentence, and the circumstances in which it was written.
`python -m benchmarks.todos.fitting` writes its weights.
"""

import math
from enum import StrEnum
from functools import cache

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments.lexicon import IDLE_VERBS, TASK_VERBS
from wakeline.language.packaged import packaged_toml

WEIGHTS = "opinion.toml"
IN_A_NOTE, JOTTED = "IN A NOTE", "JOTTED"

_TOKEN = lazy_regex(r"https?://\S+|[A-Za-z]+(?:['’][A-Za-z]+)?|\d[\d.,:/]*|[?!:,]")
_CALLING = lazy_regex(r"@?[\w-]+(?: ?/ ?[\w-]+)*(?::| -+) (?=\w)")  # "ann: ", "Ann - "
_SPELT_OUT = {"ll": "will", "m": "am", "d": "would", "ve": "have", "re": "are"}
_LONGEST_RUN = 3
_MOST_TOKENS = 40


class Act(StrEnum):
    PROMISE = "promise"
    REQUEST = "request"
    DELAY = "delay"  # a reply that leaves undone what was asked


def chance(act: Act, sentence: str, verdicts: list[str]) -> float:
    weights = _weights()[act]
    score = sum(weights.get(feature, 0.0) for feature in features(sentence, verdicts))
    return 1 / (1 + math.exp(-score))


def features(sentence: str, verdicts: list[str]) -> set[str]:
    """Runs of its words, the same runs with each verb reduced to its sort, and the `verdicts`.

    "I will" means less in a diary than in a mail, so in a note each has a second weight.
    """
    calling = _CALLING.match(sentence)
    words = ["^", *_words(sentence[calling.end() if calling else 0 :]), "$"]
    sorts = [
        "DO" if word in TASK_VERBS else "IDLE" if word in IDLE_VERBS else word for word in words
    ]
    runs = {
        " ".join(row[start : start + length])
        for row in (words, sorts)
        for length in range(1, _LONGEST_RUN + 1)
        for start in range(len(row) - length + 1)
    }
    seen = {*runs, *verdicts, f"LENGTH {len(words).bit_length()}"}
    return seen | {f"NOTED {each}" for each in seen} if IN_A_NOTE in seen else seen


def _words(sentence: str) -> list[str]:
    """Names, numbers and addresses say nothing about the act, so each sort is one word."""
    words: list[str] = []
    for token in _TOKEN.findall(sentence)[:_MOST_TOKENS]:
        stem, _, ending = token.lower().replace("’", "'").partition("'")
        if "://" in token or token[0].isdigit():
            words.append("NUMBER" if token[0].isdigit() else "LINK")
        elif ending in _SPELT_OUT:
            words += [stem, _SPELT_OUT[ending]]
        elif words and words[-1] not in "?!:," and token.istitle() and stem != "i":
            words.append("NAME")
        else:
            words.append(f"{stem}'{ending}" if ending else stem)
    return words


@cache
def _weights() -> dict[str, dict[str, float]]:
    return packaged_toml(__package__, WEIGHTS)
