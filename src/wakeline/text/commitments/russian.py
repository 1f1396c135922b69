"""How Russian takes on a task or hands one over. Sentences arrive in lower case.

A promise is mostly a bare verb in the perfective future ("отправлю"), so it takes morphology.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from wakeline.text.commitments.lexicon import ACTS, IDLE_VERBS, JARGON, Lead

_FUTURE = frozenset({"1per", "futr", "sing"})
_OUR_FUTURE = frozenset({"1per", "futr", "plur"})
_PRESENT = frozenset({"1per", "pres", "sing", "tran"})
_YOUR_FUTURE = frozenset({"2per", "futr"})
_INFINITIVE = frozenset({"INFN"})
_IMPERATIVE = frozenset({"impr", "excl"})
_LEAST_LIKELIHOOD = 0.2

_FIRST_PERSON = re.compile(r"\b[а-я]*(?:[а-я]{2}[ую]|[ую]сь|дам|[еи]м)\b(?<!посмотрим)(?<!увидим)")
_ENDS_AS_INFINITIVE = re.compile(r"\b[а-я]{2,}(?:ть|ти|чь)(?:ся|сь)?\b")
_ENDS_AS_REQUEST = re.compile(r"\b[а-я]{2,}(?:[ийь]|те)(?:ся|сь)?\b")
_DUTY = re.compile(
    r"\b(?:надо|нужно|необходимо|придется|предстоит|пора|осталось|должен|должна|обязана?"
    r"|не забыть(?: бы)?|напомни(?:те)?(?: мне)?)\b"
)
_PROMISE = re.compile(
    r"\b(?:обещаю|(?:по)?обещала?|обязуюсь|берусь|постараюсь|собираюсь|планирую|намерена?"
    r"|клянусь|даю слово|не забуду|вызвал(?:ся|ась))\b"
)
_OFFER = re.compile(
    r"\b(?:могу|смогу|успею|готова?|буду|должны|иду|еду|хочу|рассчитываю"
    r"|(?:подписал|согласил|договорил|взял)(?:ся|ась)|решила?)\b"
)
_OWED = re.compile(
    r"\bберу\b.{0,40}\bна себя\b|^(?!хватит)\w{4,} (?:[-–—] )?(?:за мной|с меня)\W*$"
)
_DELIVERY = re.compile(
    r"\b(?:с|ждите от|жди от) меня\b|\b(?:на мне|за мной)\b"
    r"|\bбуд[еу]т (?:готов[аоы]?|у (?:тебя|вас))\b"
)
_ASKING = re.compile(
    r"\b(?:с?можешь|с?можете|не мог(?:ла|ли)? бы|мог(?:ла|ли)? бы|прошу|просьба|не забудь(?:те)?"
    r"|(?:тебе|вам) (?:надо|нужно)|(?:надо|нужно) (?:тебе|вам))\b"
)
_PLEA = re.compile(r"\b(?:кто(?:-нибудь|-то)? с?может|надо|нужно)\b")
_REMINDER = re.compile(r"\bне забудь\b")
_WANTED = re.compile(r"\bжду от (?:тебя|вас)\b|\b(?:нужно|надо),? чтобы (?:ты|вы)\b")
_POLITE = re.compile(r"\b(?:пожалуйста|плиз|пж|пжл|пжлст|будь(?:те)? добры?а?)\b")
_SOMEONE_ELSE = re.compile(r"\b(?:ты|вы|она?|они|тебе|вам|ему|ей|им|всем|людям|кому-то)\b")
_NEGATED = re.compile(r"\b(?:не|ни|вряд ли|едва ли) (?:буду )?$")
_UNREAL = re.compile(r" (?:был[аои]?|бы было|ли)\b")
_DAY = re.compile("понедельник|вторник|четверг|воскресенье")
_MOOD = re.compile(
    "люблю|обожаю|ненавижу|жду|хочу|помню|вижу|слышу|чувствую|считаю|думаю|желаю|поздравляю"
    "|предлагаю|прошу|напоминаю|рекомендую|советую|приглашаю|предвкушаю|праздную|отмечаю"
)
_TODAY = re.compile(r"\b(?:сегодня|сейчас|уже|эт(?:ой|ом))\b")
_NAME_BEFORE = re.compile(r"([а-я]+) $")


def promises(sentence: str) -> Iterator[Lead]:
    for match in _FIRST_PERSON.finditer(sentence):
        if _NEGATED.search(sentence, 0, match.start()) or _PROMISE.match(match[0]):
            continue
        if verb := _task_verb(match[0], _FUTURE):
            yield Lead(match.start(), 0, verb)
        elif verb := _task_verb(match[0], _OUR_FUTURE) or _planned(sentence, match):
            yield Lead(match.start(), 0, verb, needs_deadline=True)
    for pattern in (_PROMISE, _DUTY, _OFFER):
        for cue, verb in _with_infinitive(pattern, sentence):
            if not _belongs_to_another(sentence, cue):
                is_weak = pattern is _OFFER or sentence.startswith(" бы ", cue.end())
                yield Lead(cue.start(), 0, verb, is_weak, is_duty=pattern is _DUTY)
    for pattern in (_OWED, _DELIVERY):
        if found := pattern.search(sentence):
            yield Lead(found.start(), 0, "do", needs_deadline=pattern is _DELIVERY)


def errands(sentence: str) -> Iterator[Lead]:
    """A bare infinitive, as in a list of things to do."""
    for cue, reminded in _with_infinitive(_REMINDER, sentence):
        yield Lead(cue.start(), 0, reminded, is_duty=True)
    match = _ENDS_AS_INFINITIVE.search(sentence)
    if match and (verb := _task_verb(match[0], _INFINITIVE | {"perf"})):
        opening = sentence[: match.start()]
        if re.fullmatch(r"((до|к|ко|в|во|на) [\w .]{3,20}|сегодня|(после)?завтра)?[,: ]*", opening):
            yield Lead(0, 0, verb, needs_deadline=True, is_duty=True)


def requests(sentence: str) -> Iterator[Lead]:
    for cue, verb in _with_infinitive(_ASKING, sentence):
        yield Lead(cue.start(), 0, verb)
    is_polite = bool(_POLITE.search(sentence))
    for match in _ENDS_AS_REQUEST.finditer(sentence):
        form = _YOUR_FUTURE if sentence.endswith("?") and match[0].endswith("шь") else _IMPERATIVE
        asked = _task_verb(match[0], form)
        if not asked or _NEGATED.search(sentence, 0, match.start()):
            continue
        comes_first = match.start() == 0
        # "Пришли" is also "they came", which has its subject in front.
        if match[0] != "пришли" or is_polite or comes_first or sentence[match.start() - 2] == ",":
            is_plain = asked in ACTS and comes_first and match[0] != "пришли"
            yield Lead(match.start(), 0, asked, needs_deadline=not (is_polite or is_plain))
    if wanted := _WANTED.search(sentence):
        yield Lead(wanted.start(), 0, "do", needs_deadline=True)


def pleas(sentence: str) -> Iterator[Lead]:
    """What is a task only for whoever says yes to it."""
    for cue, verb in _with_infinitive(_PLEA, sentence):
        yield Lead(cue.start(), cue.end(), verb)
    yield from (replace(lead, needs_deadline=False) for lead in requests(sentence))


def verb_of(word: str) -> str | None:
    """The infinitive of a word that is most likely a verb."""
    return _verb(word, frozenset())


def _with_infinitive(cues: re.Pattern[str], sentence: str) -> Iterator[tuple[re.Match[str], str]]:
    for cue in cues.finditer(sentence):
        if _UNREAL.match(sentence, cue.end()) or _NEGATED.search(sentence, 0, cue.start()):
            continue
        end = len(sentence) if (comma := sentence.find(", ", cue.end() + 16)) < 0 else comma
        for match in _ENDS_AS_INFINITIVE.finditer(sentence, cue.end(), end):
            if match[0] in ("забыть", "успеть") or not _verb(match[0], _INFINITIVE):
                continue
            # An imperfective duty is a maxim: "надо больше гулять".
            form = _INFINITIVE | {"perf"} if cues is _DUTY else _INFINITIVE
            verb = _task_verb(match[0], form)
            if verb and not _NEGATED.search(sentence, 0, match.start()):
                yield cue, verb
            break


def _belongs_to_another(sentence: str, cue: re.Match[str]) -> bool:
    """As in "ему надо", "Олег должен" or "Маше нужно"."""
    before = sentence[: cue.start()].rpartition(",")[2]
    if re.search(r"\b(?:я|мне|мы|нам)\b", before) or cue[0].endswith(("ю", "сь", "у")):
        return False
    if _SOMEONE_ELSE.search(before) or re.match(" (?:тебе|вам)", sentence[cue.end() :]):
        return True
    subject = _NAME_BEFORE.search(before)
    if not subject:
        return False
    nouns = [parse.tag for parse in _parses(subject[1])[:2] if "NOUN" in parse.tag]
    if cue[0].startswith(("долж", "обяз", "обещ", "пообещ", "намер", "готов", "вызв")):
        return any("nomn" in tag for tag in nouns) and not _DAY.fullmatch(subject[1])
    return any("anim" in tag and "accs" not in tag for tag in nouns[:1])


def _planned(sentence: str, match: re.Match[str]) -> str | None:
    """The present tense of a plan, which is for another day: "завтра отправляю документы"."""
    if _MOOD.fullmatch(match[0]) or _TODAY.search(sentence):
        return None
    return _task_verb(match[0], _PRESENT)


def _task_verb(word: str, form: frozenset[str]) -> str | None:
    verb = _verb(word, form)
    return None if verb in IDLE_VERBS else verb


def _verb(word: str, form: frozenset[str]) -> str | None:
    if jargon := JARGON.fullmatch(word):
        ending = jargon["ending"] or ""
        spoken = _FUTURE if ending in ("у", "ю") else _INFINITIVE if "ть" in ending else _IMPERATIVE
        return jargon["stem"].replace("кш", "кс") + "ить" if form <= spoken | {"perf"} else None
    for parse in _parses(word):
        is_verb = parse.tag.POS in ("VERB", "INFN") and parse.score >= _LEAST_LIKELIHOOD
        if is_verb and form <= parse.tag.grammemes:
            return str(parse.normal_form).replace("ё", "е")
    return None


@lru_cache(4096)
def _parses(word: str) -> Any:
    return _analyzer().parse(word)


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer  # 25 MB, which English-only users never pay

    return MorphAnalyzer()
