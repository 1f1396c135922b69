"""Words that look like dates and are not: people, products, streets, files and verbs."""

import re

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments import morphology
from wakeline.language.dates.kinds import Kind
from wakeline.language.dates.phrase import Phrase
from wakeline.language.dates.vocabulary import THIS

_SURNAME = lazy_regex(r" [A-ZА-Я][a-zа-я]")
_JOINED = lazy_regex(r"\w[-/_]$")
_TITLE_OR_STREET = lazy_regex(r"\b(?:(?:mrs?|ms|dr|ул|им)\.?|улиц\w+|площад\w+|имени) $", re.I)
# "the Black Friday sale", "on Taco Tuesday", but not "send it to Anna Friday".
_NAMED_DAY = lazy_regex(r"\b(?:the|an?|on|for|before|after|during|until) [A-Z][a-z]+ $")
_CAPITAL_BEFORE = lazy_regex(r"\b[A-Z]\w+ $")
_ADJECTIVE = lazy_regex(r"[а-я]{2,}(?:ая|ую|[нвк]ой)")  # «чёрная пятница», «тестовую среду»
_NAME_REACH = 30  # characters
_EVERYDAY_WORDS = frozenset({"sat", "sun", "wed", "mon", "ср", "вс", "вт"})
_ONLY_SEASONS = frozenset({"весной", "летом", "осенью", "зимой"})
_GIVEN_NAMES = frozenset({"april", "may", "june", "jan"})
_BEFORE_PEOPLE_TOO = frozenset({"from", "for", "on"})


def is_in_name(phrase: Phrase) -> bool:
    """As in `backup-2026-03-01`, "Mr Friday", "Black Friday" or «улица 8 Марта»."""
    is_joined = _JOINED.search(phrase.text_before) and phrase.follows(Kind.OTHER)
    is_titled = phrase.is_one_word and _ends_a_title(phrase)
    return bool(is_joined or is_titled or _TITLE_OR_STREET.search(phrase.text_before))


def is_verb_may(phrase: Phrase) -> bool:
    """As in "these 2 may fail"."""
    is_lower_case = phrase.written(phrase.first(Kind.MONTH)) == "may"
    return is_lower_case and bool(phrase.word_after) and not phrase.is_cued


def is_month_or_season(phrase: Phrase) -> bool:
    name = phrase.first(Kind.MONTH, Kind.SEASON)
    if not phrase.is_one_word:  # "this may fail"
        is_verb = name.word in ("may", "fall") and phrase[Kind.SHIFT] == THIS
        return not (is_verb and phrase.word_after)
    is_person = name.word in _GIVEN_NAMES and phrase.word_before in _BEFORE_PEOPLE_TOO
    is_name = is_person or phrase.written(name) == "Spring" or _has_surname(phrase)
    is_announced = phrase.is_cued or phrase.follows(Kind.PART)
    return name.word in _ONLY_SEASONS or (is_announced and not (is_name or is_possessive(phrase)))


def is_weekday(phrase: Phrase) -> bool:
    name = phrase.first(Kind.WEEKDAY)
    may_be_environment = name.word.startswith("сред")
    if may_be_environment and _qualifies(phrase.word_after):
        return False
    if not phrase.is_one_word:
        return True
    if may_be_environment:
        return phrase.is_cued and (name.word != "среде" or phrase.word_before == "к")
    if name.word in _EVERYDAY_WORDS:
        is_capital = phrase.written(name)[0].isupper()
        is_shorthand = is_capital and name.word.isascii() and not phrase.word_after
        return is_shorthand or (phrase.is_cued and (is_capital or name.word != "sun"))
    return phrase.is_cued or not _has_surname(phrase)


def is_holiday(phrase: Phrase) -> bool:
    """As opposed to "Christmas presents" or "an Easter egg"."""
    is_adjective = phrase.is_one_word and phrase.word_after
    return not is_adjective or phrase.word_before in ("by", "до", "к")


def is_possessive(phrase: Phrase) -> bool:
    return phrase.written(phrase.tokens[-1]).endswith(("'s", "’s"))


def _ends_a_title(phrase: Phrase) -> bool:
    start, word = phrase.span[0], phrase.written(phrase.tokens[0])
    before = phrase.reading.text[max(0, start - _NAME_REACH) : start]
    if Kind.NEAR_DAY in phrase:  # it has no capital of its own: "USA Today"
        return word.istitle() and bool(_CAPITAL_BEFORE.search(before)) and " " in before.strip()
    is_named = _NAMED_DAY.search(before) or _ADJECTIVE.fullmatch(phrase.word_before)
    return Kind.WEEKDAY in phrase and bool(is_named)


def _qualifies(word: str) -> bool:
    """«Среда» is also an environment, and then a name or a genitive says which."""
    return bool(word) and (word[0].isalpha() if word.isascii() else morphology.is_genitive(word))


def _has_surname(phrase: Phrase) -> bool:
    """Whether a capitalised word follows, as in "April Smith" or "Sunday Times"."""
    return bool(_SURNAME.match(phrase.reading.text, phrase.span[1]))
