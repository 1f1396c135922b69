"""Whether a request in a mail leaves its reader something to do.

The opinion on a sentence knows what a request sounds like. Courtesies, small talk and rhetorical
questions sound the same, so a second regression weighs its chance against how the mail is built.
`python -m benchmarks.todos.weighing` writes the weights.
"""

import math
from collections.abc import Sequence
from datetime import datetime
from functools import cache

from wakeline.core.patterns import lazy_regex
from wakeline.language.alphabets import CYRILLIC
from wakeline.language.commitments.detection import Commitment, request_in
from wakeline.language.packaged import packaged_toml

WEIGHTS = "weighing.toml"
BAR = 0.4

_CHANCES = (0.6, 0.7, 0.8, 0.9, 0.95, 0.98)
_FEWEST_WORDS = 5
_MOST_QUESTIONS = 2
_MOST_WEIGHED = 5000  # characters of a mail
_CONDITION = lazy_regex(r"\b(?:if|unless|should you|in case)\b")
# "Call if there is a problem" leaves it to the reader, where "if you can" only softens.
_OPTIONAL = lazy_regex(
    r"(?:\b(?:know|call|contact|advise|back to|e-?mail|respond)\b.*\b|^\W*(?:\w+, )?)"
    r"if (?:you|there|any|i)\w*\b(?! (?:can|could|are able|will|would be|agree|approve))"
)
_CONTACT = r"(?:please |just )?(?:let (?:me|us) know|call|contact|advise|e-?mail)(?: me| us)?"
_IF_WANTED = r"(?:if|should) you(?:'d| would)? (?:need|want|wish|like|require)\b"
# All that it asks for is a word, and only at the reader's own wish.
_OFFER_OF_CONTACT = lazy_regex(rf"(?i){_CONTACT} {_IF_WANTED}|{_IF_WANTED}[^,]*, {_CONTACT}\b")
_TO_THE_READER = lazy_regex(r"\b(?:your?|please|pls)\b")
_THANKS = lazy_regex(r"\b(?:thanks?|thx)\b")
_ENCLOSING = lazy_regex(r"attach|enclos|<<")


def request_in_mail(
    sentence: str, body: str, written: datetime, circumstances: Sequence[str]
) -> Commitment | None:
    """It only strikes out what the opinion found. Russian is read by the grammar alone."""
    found = request_in(sentence, written, circumstances)
    if not found or CYRILLIC.search(sentence):
        return found
    if _OFFER_OF_CONTACT.match(sentence):
        return None
    weights = _weights()
    score = sum(weights.get(sign, 0) for sign in signs(sentence, found.chance, body, circumstances))
    return found if 1 / (1 + math.exp(-score)) >= BAR else None


def signs(sentence: str, chance: float, body: str, circumstances: Sequence[str]) -> set[str]:
    said, whole = sentence.lower(), body[:_MOST_WEIGHED].lower()
    is_question, is_personal = "?" in said, _TO_THE_READER.search(said)
    holding = {
        "^": True,
        "CONDITION": _CONDITION.search(said),
        "OPTIONAL": _OPTIONAL.search(said),
        "QUESTION": is_question,
        "QUESTION TO NOBODY": is_question and not is_personal,
        "STATEMENT": not (is_question or is_personal),
        "FEW WORDS": len(said.split()) < _FEWEST_WORDS,
        "LOWER CASE": sentence[:1].islower(),
        "MANY QUESTIONS": whole.count("?") > _MOST_QUESTIONS,
        "THANKS": _THANKS.search(whole),
        "ENCLOSES": _ENCLOSING.search(whole),
    } | {f"OVER {each}": chance >= each for each in _CHANCES}
    return {*circumstances, *(name for name, holds in holding.items() if holds)}


@cache
def _weights() -> dict[str, float]:
    return packaged_toml(__package__, WEIGHTS)
