"""Whether a question asks for several things or for a count, and whether a sentence gives that."""

import re
from datetime import datetime

from wakeline.answers.navigator.unread import pattern
from wakeline.core.patterns import lazy_regex
from wakeline.language.dates import without_calendar_dates
from wakeline.language.numbers import NUMBER_WORDS

PLURAL = pattern(
    r"""^(which|what( (are|were) (all )?(the|my|our))?|list( all)?( (the|my|our))?)
    ( (?!(is|was|does|did|has|do|are|were|of) )[\w-]+){0,2}?\s+
    (?!(was|does|has) )(?P<sort>[\w-]+[^\Wsiu]s|people)
    (?= ((?P<verb>did|do|does|ha[sdv]e?|are|were|was|am|got|came)|\w+ed
    |to|from|for|of|in|on|i|we|that) |\W*$)
    |^какие(?P<sort_ru>( [\w-]+){1,2}?)(?= )"""
)
_AND = r"(,|\b(and|or|и|или)\b|[&/])"
_HOW_MANY = pattern("how many|сколько(?= раз)")
_HOW_MUCH = pattern(r"how (many|much|long)|(?<!во\s)сколько")
_HOW_OFTEN = pattern("how many times|сколько раз")
_TIMES = pattern(r"times?|once|twice|\d+x|раза?|\w+жды")
_A_LABEL = lazy_regex(r"^\d+\.|#\d+|\d+(\.\d+)+")  # of a point, an issue or a version
_A_COUNT = lazy_regex(
    rf"(?i)\d|\b({'|'.join(NUMBER_WORDS)}|no|none|both|single|couple|\w*(dozen|hundred|thousand)s?)\b"
)
SHORTEST_PLURAL, LONGEST_NAME = 4, 3  # letters, since "DNS" is none; words


def is_one_of_several(question: str, answer: str, quote: str) -> bool:
    """Whether a single name, which its sentence lists with no other, is all that was found."""
    asked = PLURAL.match(question)
    if not (asked and asked["verb"] and len(asked["sort"]) >= SHORTEST_PLURAL):
        return False
    name = rf"\W{{0,3}}{re.escape(answer)}\W{{0,3}}"
    is_listed = re.search(_AND, answer) or re.search(f"{_AND}{name}|{name}{_AND}", quote)
    return 0 < len(answer.split()) <= LONGEST_NAME and not is_listed


def gives_no_count(question: str, answer: str, quote: str, now: datetime) -> bool:
    """A sentence on the very subject may still say nothing of how many, or how often.

    The numbers of a date count nothing.
    """
    dated, quote = quote, without_calendar_dates(quote, now)
    if (
        _HOW_MUCH.search(question)
        and answer.isdecimal()
        and answer in dated
        and answer not in quote
    ):
        return True
    if _HOW_OFTEN.search(question):
        return not (_TIMES.search(quote) or _A_COUNT.search(_A_LABEL.sub("", quote)))
    return bool(_HOW_MANY.search(question)) and not _A_COUNT.search(quote)
