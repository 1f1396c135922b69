"""What speaks for and against a Statement, as numbers. `weights.toml` says what each is worth."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from wakeline.answers.names import is_named_in
from wakeline.answers.reading.asked import Asked, Wants
from wakeline.answers.reading.statements import Statement, period_named
from wakeline.answers.words import Word, listed, words_of
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME, Kind
from wakeline.language.phrasing import language_of_text
from wakeline.language.sentences import sentences
from wakeline.language.terms import terms
from wakeline.language.vocabulary import STOP_WORDS

Signals = dict[str, float]
Similarity = Callable[[str, str], float]

LOGITS, WIDEST_MARGIN = 5, 20  # the models' scores are scaled to lie near the other signals
WORDS_COMPARED, UNMATCHED_COMPARED = 30, 6
# Cosines of single words. "Bike" and "bicycle" are synonyms, and "bike" and "car" are not.
UNRELATED, TRANSLATION, SYNONYM, SAME_THING = 0.4, 0.65, 0.7, 0.85
TOLD_WITHIN_DAYS = 3
FEW_WORDS = 4  # in a longer question, one word that differs is more often a rewording
FAULTS = ("wrong time", "wrong type", "not mine", "not theirs", "outdated", "foreign")
ALSO_DECIDING = (*FAULTS, "passage answers", "theirs")
_VERSION = lazy_regex(r"(?<![\d.])\d+(?:\.\d+)+")
_NAMED_VERSION = lazy_regex(r"(?<![\w-])([a-z][\w-]*) v?\d+(?:\.\d+)+", re.IGNORECASE)
_CODE = lazy_regex(r"\b(?=\w{4})\w*\d\w*")


class Belief(NamedTuple):
    """The shares of the ranking's belief that go to a Statement."""

    in_its_answer: float = 1  # with whatever agrees with it
    in_its_passage: float = 1


def for_ranking(statement: Statement, rivals: Sequence[Statement]) -> Signals:
    """`rivals` are all the Statements that were read, this one included."""
    asked, passage, part, mark = statement.asked, statement.passage, statement.part, statement.mark
    margin = max(mark.margin, -WIDEST_MARGIN) if mark else 0
    best_fit = max(statement.passage_fit, statement.own_fit or -math.inf)
    best_found = max(each.passage.found.score for each in rivals)
    newer = sum(each.part.at > part.at for each in rivals) / len(rivals)
    author = part.author or ME
    is_theirs = author != ME and any(is_named_in(word.text, author) for word in asked.words)
    quoted = statement.terms.union(terms(statement.quote))
    rarest = max(asked.weights, key=asked.weights.__getitem__, default="")
    found, (start, stop) = passage.found.found, part.within_item
    return {
        "fits": best_fit / LOGITS,
        "passage answers": margin / WIDEST_MARGIN * 2,
        "holds the mark": statement.holds_the_mark * (1 + margin / WIDEST_MARGIN),
        "quotes the mark": statement.quotes_the_mark,
        "marks news": bool(set(terms(statement.span)) - asked.terms),
        "foreign": statement.is_foreign,
        "search": passage.found.score / max(best_found, 1e-9),
        "behind in search": math.log(1 + passage.rank),
        "is the turn found": part.item.seq == found.seq and start <= found.start < stop,
        "similarity": passage.found.similarity or 0,
        "words in sentence": asked.share_in(statement.terms),
        "words in quote": asked.share_in(quoted),
        "rarest word in quote": asked.is_in(rarest, quoted),
        "name missing": any(not _is_held(word, statement) for word in asked.names),
        "number missing": any(not _is_held(word, statement) for word in asked.numbers),
        "wrong time": _is_at_another_time(statement),
        "wrong type": not statement.has_what_is_wanted,
        "has lead": statement.lead is not None,
        "gives a reason": asked.wants is Wants.REASON and statement.gives_a_reason,
        "only asks": statement.sentence.endswith("?"),
        "replies": _follows_the_question(statement),
        "not mine": asked.is_about_me and author != ME and not asked.wants_advice,
        "theirs": is_theirs,
        "not theirs": asked.wants_what_was_said and bool(asked.names) and not is_theirs,
        "outdated": newer * asked.wants_latest,
        "length": math.log(len(passage.words)) / LOGITS,
    }


def for_deciding(statement: Statement, belief: Belief, similarity: Similarity) -> Signals:
    """With those that cost too much to be taken of every Statement, or are the same for all."""
    opinion, fit = statement.opinion, statement.signals["fits"]
    asked = statement.asked
    gap = 0 if statement.mark else _gap(statement, similarity)  # dear, and the verifier knows more
    doubted = min(max(opinion.answers / LOGITS, -1), 0) if opinion else 0
    is_yes_or_no = asked.wants is Wants.YES_OR_NO  # which the verifier seldom finds answerable
    unknown = asked.unknown - statement.passage.nearby_terms
    if statement.is_foreign:
        unknown = {term for term in unknown if term.isascii() == (asked.language != "en")}
    return {name: statement.signals[name] for name in ALSO_DECIDING} | {
        "bias": 1,
        "undisputed": belief.in_its_answer,
        "passage undisputed": belief.in_its_passage,
        "is verified": bool(opinion),
        "seems right": statement.seems_right,
        "doubted": 0 if is_yes_or_no else doubted,
        "yes or no": is_yes_or_no,
        "plain yes or no": is_yes_or_no and bool(statement.lead),
        "no figure": asked.wants in (Wants.TIME, Wants.NUMBER) and not statement.lead,
        "day of an article": statement.is_dated_by_its_article,
        "fits unverified": 0 if opinion else fit,
        "similarity unverified": 0 if opinion else statement.signals["similarity"],
        "words unverified": 0 if opinion else statement.signals["words in quote"],
        "fits badly": min(fit, 0),
        # Unlike a name, an abbreviation is often spelt out.
        "name missing": not all(it.text.isupper() or _is_held(it, statement) for it in asked.names),
        "gap": gap,
        # Or it would have been ruled out.
        "thing translated": statement.is_foreign and len(asked.words) <= FEW_WORDS,
        "foreign gap": gap * statement.is_foreign,
        "unknown words": asked.share_in(unknown),
        "words asked": math.log(len(asked.words) + 1),
    }


def is_exact_match(statement: Statement) -> bool:
    """Whether it has every word of the question and more, and fails no check."""
    is_news = set(terms(statement.sentence)) - statement.asked.terms
    is_faulted = any(statement.signals[name] for name in FAULTS)
    return statement.has_every_word and bool(is_news) and not is_faulted


def is_ruled_out(statement: Statement, similarity: Similarity) -> bool:
    """No score outweighs these checks."""
    if is_no_answer(statement):
        return True
    is_foreign = language_of_text(statement.sentence) != statement.asked.language
    check = _lacks_the_thing if is_foreign else _is_about_another_thing
    return len(statement.asked.words) <= FEW_WORDS and check(statement, similarity)


def is_no_answer(statement: Statement) -> bool:
    """Those of the checks that cost little."""
    only_asks = statement.sentence.endswith("?") and statement.quote.endswith("?")
    has_digit = any(map(str.isdigit, statement.quote))
    tells_no_hour = statement.asked.wants_hour and not (has_digit or statement.lead)
    return only_asks or tells_no_hour or _is_about_another_number(statement)


def _is_about_another_number(statement: Statement) -> bool:
    """Version 0.2.0 is not 0.2.11, though 0.2 may be; nor is 2026d 2026c."""
    passage = statement.passage
    text = _without_other_packages(passage.text, statement.asked)
    versions, codes = _VERSION.findall(text), _CODE.findall(text)
    for word in statement.asked.numbers:
        if version := next(iter(_VERSION.findall(word.text)), None):
            if any(f"{it}.".startswith(f"{version}.") or f"{it}.0" == version for it in versions):
                continue
            if versions or version not in passage.nearby_terms:
                return True
        elif not _is_held(word, statement) and _shape(word.text) in map(_shape, codes):
            return True
    return False


def _without_other_packages(text: str, asked: Asked) -> str:
    """Version 0.2.0 of `jiff-sqlx` is no version of jiff, so it is made to match none."""
    names = tuple(name.lower() for name in _NAMED_VERSION.findall(asked.text))
    if not names or names[0] in ("version", "release", *STOP_WORDS):
        return text

    def own(found: re.Match[str]) -> str:
        return "0.0.0.0" if "-" in found[1] and not found[1].lower().endswith(names) else found[0]

    return _NAMED_VERSION.sub(own, text)


def _is_about_another_thing(statement: Statement, similarity: Similarity) -> bool:
    """Whether it has all the words but one, and a rival in that one's place.

    "The cabin door code" is close to "the office door code" by any score, and no answer.
    """
    asked, project = statement.asked, statement.part.item.project
    held = statement.terms.union(
        terms(f"{statement.quote} {project or ''} {statement.part.item.title}")
    )
    lacking = [word for word in asked.words if not _is_among(word, held, asked)]
    if len(lacking) != 1:
        return False
    places = {place for place, word in _qualifiers(asked.text) if word == lacking[0]}
    rivals = [
        word.folded
        for place, word in _qualifiers(statement.quote)
        if place in places and word.stem not in asked.terms and word.text != project
    ]
    return bool(rivals) and all(similarity(lacking[0].folded, each) < SYNONYM for each in rivals)


def _lacks_the_thing(statement: Statement, similarity: Similarity) -> bool:
    """Whether a text in another language has no word for what is asked about.

    That is named after "my" or "от", or else, in Russian, last, since it has no articles.
    A number that it shares with the question tells more than any translation.
    """
    asked, words = statement.asked, words_of(statement.asked.text)
    if asked.numbers and all(_is_held(word, statement) for word in asked.numbers):
        return False
    cues = listed("articles") | listed("possessives") | listed("belonging_cues")
    naming = [word for before, word in pairwise(words) if before.folded in cues]
    return any(
        _likeness(word, statement, similarity) < TRANSLATION
        for word in naming + words[-1:] * (asked.language == "ru")
        if word in asked.words and word.folded not in listed("vague_qualifiers")
        if not _is_held(word, statement)
    )


def _shape(code: str) -> list[bool]:
    return [character.isdigit() for character in code]


def _follows_the_question(statement: Statement) -> float:
    """How much of what was asked the sentence before it asks too."""
    part, prompt = statement.part, statement.turn_before
    before = part.text[: part.sentences[statement.number][0]].rstrip() or (prompt and prompt.text)
    if not before or not before.endswith("?"):
        return 0
    return statement.asked.share_in(set(terms(sentences(before)[-1])))


def _qualifiers(text: str) -> Iterator[tuple[tuple[str, ...], Word]]:
    """Each word that says which thing is meant, after its place among the others.

    As in "the OFFICE door", "the key to the OFFICE" and "RUSTUP 0.7".
    """
    words = words_of(text)
    determiners = listed("articles") | listed("possessives")
    for at, word in enumerate(words):
        if word.is_stop or word.folded in listed("vague_qualifiers"):
            continue
        before = [each for each in words[max(at - 3, 0) : at] if each.folded not in determiners]
        after = next((each for each in words[at + 1 : at + 2] if not each.is_stop), None)
        is_set_off = not at or words[at - 1].folded in determiners
        is_owned = text[: word.start].endswith(("'s ", "’s "))
        if after and (is_set_off or is_owned or _VERSION.match(after.text)):
            yield (after.stem,), word
        elif len(before) > 1 and before[-1].folded in listed("belonging_cues"):
            yield (before[-2].stem, before[-1].folded), word


def _is_among(word: Word, held: set[str], asked: Asked) -> bool:
    return all(asked.is_in(term, held) for term in terms(word.folded))


def _is_held(word: Word, statement: Statement) -> bool:
    passage = statement.passage
    if _is_among(word, passage.nearby_terms, statement.asked):
        return True
    return not word.folded.isascii() and is_named_in(word.text, passage.text)


def _is_at_another_time(statement: Statement) -> bool:
    """Whether it was neither said in the period that was asked about, nor speaks of it."""
    wanted, part = statement.asked.window, statement.part
    if not wanted or part.item.kind is Kind.EVENT:
        return False
    if part.at >= wanted.since and (part.at - wanted.until).days < TOLD_WITHIN_DAYS:
        return False
    if statement.passage.terms.issuperset(terms(statement.asked.text[slice(*wanted.span)])):
        return False
    named = period_named(statement.quote, part.at)
    return not (named and named.since < wanted.until and wanted.since < named.until)


def _gap(statement: Statement, similarity: Similarity) -> float:
    """The share of the question that the passage lacks, with nothing like it in its place."""
    asked = statement.asked
    lacking = [word for word in asked.words if not _is_held(word, statement)]
    gap = 0.0
    for word in lacking[:UNMATCHED_COMPARED]:
        cosine = _likeness(word, statement, similarity)
        distance = min(max((SAME_THING - cosine) / (SAME_THING - UNRELATED), 0), 1)
        gap += distance * asked.share_in(set(terms(word.folded)) - statement.passage.nearby_terms)
    return min(gap, 1)


def _likeness(word: Word, statement: Statement, similarity: Similarity) -> float:
    """Its cosine to the word that is most like it, of those in and around the sentence."""
    said = words_of(f"{statement.sentence} {statement.part.header} {statement.quote}")
    theirs = dict.fromkeys(it.folded for it in said if it.text.isalpha() and not it.is_stop)
    return max((similarity(word.folded, it) for it in islice(theirs, WORDS_COMPARED)), default=0)
