"""How Russian takes on a task or hands one over. Sentences arrive in lower case.

A promise is mostly a bare verb in the perfective future ("отправлю"), so it takes morphology.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments import morphology as forms
from wakeline.language.commitments.lexicon import IDLE_VERBS, KNOWN_VERBS, TASK_VERBS, Lead, any_of

# Endings pick out the words that are worth the dictionary's time.
_ENDS_AS_FIRST_PERSON = lazy_regex(r"\b[а-я]*(?:[а-я]{2}[ую]|[ую]сь|дам|[еи]м)\b")
_ENDS_AS_INFINITIVE = lazy_regex(r"\b[а-я]{2,}(?:ть|ти|чь)(?:ся|сь)?\b")
_ENDS_AS_REQUEST = lazy_regex(r"\b[а-я]{2,}(?:[ийь]|те)(?:ся|сь)?\b")

# Cues that an infinitive follows.
_PROMISE = lazy_regex(
    r"\b(?:обещаю|(?:по)?обещала?|обязуюсь|берусь|постараюсь|собираюсь|планирую|намерена?"
    r"|клянусь|даю слово|не забуду|вызвал(?:ся|ась)|взял(?:ся|ась))\b"
)
_DUTY = lazy_regex(
    r"\b(?:надо|нужно|необходимо|придется|предстоит|пора|осталось|должен|должна|обязана?"
    r"|не забыть(?: бы)?|напомни(?:те)?(?: мне)?|мне поручили|моя задача|себе на заметку"
    r"|^сегодня(?=:))\b"
)
_OFFER = lazy_regex(
    r"\b(?:могу|смогу|успею|готова?|буду|должны|иду|еду|хочу|рассчитываю"
    r"|(?:подписал|согласил|договорил)(?:ся|ась)|решила?"
    r"|мне(?: бы)?(?= (?:до|к|в|на|завтра|сегодня)\b))\b"
)
_REMINDER = lazy_regex(r"\bне забудь\b")
_ASKING = lazy_regex(
    r"\b(?:с?можешь|с?можете|не мог(?:ла|ли)? бы|мог(?:ла|ли)? бы|прошу|просьба|не забудь(?:те)?"
    r"|(?:тебе|вам) (?:надо|нужно)|(?:надо|нужно) (?:тебе|вам))\b"
)
_PLEA = lazy_regex(r"\b(?:кто(?:-нибудь|-то)? с?может|надо|нужно)\b")
_CUE_REACH = 16  # characters after a cue in which a comma does not yet end its clause

# Wordings with no verb of the doer's own.
_OWED = any_of(
    r"\bберу\b.{0,40}\bна себя\b",
    r"^(?!хватит)\w{4,} (?:[-–—] )?(?:за мной|с меня)\W*$",
    r"^(?:за мной|с меня) (?!хватит|довольно|\w+л[аио]?\b|\w+[еиюя]т\b)\w{4,} \w",
)
_OWED_IF_DATED = any_of(
    r"\b(?:с|ждите от|жди от) меня\b|\b(?:на мне|за мной)\b",
    r"\bбуд[еу]т (?:готов[аоы]?|у (?:тебя|вас))\b",
)
_WANTED = lazy_regex(r"\b(?:нужно|надо),? чтобы (?:ты|вы)\b")
_WANTED_IF_DATED = lazy_regex(r"\bжду от (?:тебя|вас)\b")

_ONLY_A_DAY = lazy_regex(r"((до|к|ко|в|во|на) [\w .]{3,20}|сегодня|(после)?завтра)?[,: ]*")
_POLITE = lazy_regex(r"\b(?:пожалуйста|плиз|плз|пж|пжл|пжлст|будь(?:те)? добры?а?)\b")
_NEGATED = lazy_regex(r"\b(?:не|ни|вряд ли|едва ли) (?:буду )?$")
_UNREAL = lazy_regex(r" (?:был[аои]?|бы было|ли)\b")  # "надо было"
_WAIT_AND_SEE = ("посмотрим", "увидим")
_MOOD = lazy_regex(
    "люблю|обожаю|ненавижу|жду|хочу|помню|вижу|слышу|чувствую|считаю|думаю|желаю|поздравляю"
    "|предлагаю|прошу|напоминаю|рекомендую|советую|приглашаю|предвкушаю|праздную|отмечаю|держу"
)
_TODAY = lazy_regex(r"\b(?:сегодня|сейчас|уже|эт(?:ой|ом)|\w+шн[иеюя]\w+)\b")
_ONESELF = lazy_regex(r"\b(?:я|мне|моя|себе|мы|нам)\b")
_SOMEONE_ELSE = lazy_regex(r"\b(?:ты|вы|она?|они|тебе|вам|ему|ей|им|всем|людям|кому-то)\b")
_HAS_SUBJECT = ("долж", "обяз", "обещ", "пообещ", "намер", "готов", "вызв", "взял")
_DAYS = ("понедельник", "вторник", "четверг", "воскресенье")  # these pass for a subject


def promises(sentence: str) -> Iterator[Lead]:
    yield from _in_first_person(sentence)
    for cues in (_PROMISE, _DUTY, _OFFER):
        for cue, verb in _with_infinitive(cues, sentence):
            # With no deadline, an imperfective duty is a maxim: "надо больше гулять".
            is_maxim = cues is _DUTY and not _task_verb(verb, forms.PERFECTIVE_INFINITIVE)
            is_weak = cues is _OFFER or is_maxim or sentence.startswith(" бы ", cue.end())
            if not _belongs_to_another(sentence, cue):
                yield Lead(cue.start(), 0, verb, is_weak, is_duty=cues is _DUTY)
    for pattern in (_OWED, _OWED_IF_DATED):
        if owed := pattern.search(sentence):
            yield Lead(owed.start(), 0, "do", needs_deadline=pattern is _OWED_IF_DATED)


def errands(sentence: str) -> Iterator[Lead]:
    """A bare infinitive, as in a list of things to do."""
    for cue, reminded in _with_infinitive(_REMINDER, sentence):
        yield Lead(cue.start(), 0, reminded, is_duty=True)
    word = _ENDS_AS_INFINITIVE.search(sentence)
    comes_first = word and _ONLY_A_DAY.fullmatch(sentence, 0, word.start())
    if word and comes_first and (verb := _task_verb(word[0], forms.PERFECTIVE_INFINITIVE)):
        yield Lead(0, 0, verb, needs_deadline=True, is_duty=True)


def requests(sentence: str) -> Iterator[Lead]:
    for cue, verb in _with_infinitive(_ASKING, sentence):
        yield Lead(cue.start(), 0, verb)
    yield from _imperatives(sentence)
    for pattern in (_WANTED, _WANTED_IF_DATED):
        if wanted := pattern.search(sentence):
            yield Lead(wanted.start(), 0, "do", needs_deadline=pattern is _WANTED_IF_DATED)


def pleas(sentence: str) -> Iterator[Lead]:
    """What is a task only for whoever says yes to it."""
    for cue, verb in _with_infinitive(_PLEA, sentence):
        yield Lead(cue.start(), cue.end(), verb)
    yield from (replace(lead, needs_deadline=False) for lead in requests(sentence))


def _in_first_person(sentence: str) -> Iterator[Lead]:
    for word in _ENDS_AS_FIRST_PERSON.finditer(sentence):
        if _is_negated(word) or _PROMISE.match(word[0]) or word[0] in _WAIT_AND_SEE:
            continue
        if verb := _task_verb(word[0], forms.I_WILL):
            # A verb that takes no object mostly tells what will befall one: «замёрзну», «лопну».
            is_deed = verb in KNOWN_VERBS or forms.is_transitive(verb)
            yield Lead(word.start(), 0, verb, needs_deadline=not is_deed)
        elif verb := _task_verb(word[0], forms.WE_WILL) or _planned(word):
            yield Lead(word.start(), 0, verb, needs_deadline=True)


def _planned(word: re.Match[str]) -> str | None:
    """The present tense of a plan, which is for another day: "завтра отправляю документы"."""
    if _MOOD.fullmatch(word[0]) or _TODAY.search(word.string):
        return None
    return _task_verb(word[0], forms.I_DO)


def _imperatives(sentence: str) -> Iterator[Lead]:
    is_polite = bool(_POLITE.search(sentence))
    for word in _ENDS_AS_REQUEST.finditer(sentence):
        is_question = sentence.endswith("?") and word[0].endswith("шь")
        verb = _task_verb(word[0], forms.YOU_WILL if is_question else forms.IMPERATIVE)
        before = sentence[: word.start()]
        may_be_past = word[0] == "пришли"  # also "they came", which has its subject in front
        has_subject = may_be_past and before and not (is_polite or before.endswith(", "))
        if verb and not has_subject and not _is_negated(word):
            is_plain = verb in TASK_VERBS and not before and not may_be_past
            yield Lead(word.start(), 0, verb, needs_deadline=not (is_polite or is_plain))


def _with_infinitive(cues: re.Pattern[str], sentence: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each cue with the first infinitive of its clause, if that names a task."""
    for cue in cues.finditer(sentence):
        if _UNREAL.match(sentence, cue.end()) or _is_negated(cue):
            continue
        comma = sentence.find(", ", cue.end() + _CUE_REACH)
        words = _ENDS_AS_INFINITIVE.finditer(
            sentence, cue.end(), comma if comma > 0 else len(sentence)
        )
        word = next(filter(_is_main_infinitive, words), None)
        if word and not _is_negated(word) and (verb := _task_verb(word[0], forms.INFINITIVE)):
            yield cue, verb


def _is_main_infinitive(word: re.Match[str]) -> bool:
    return word[0] not in ("забыть", "успеть") and bool(forms.infinitive(word[0], forms.INFINITIVE))


def _belongs_to_another(sentence: str, cue: re.Match[str]) -> bool:
    """As in "ему надо", "Олег должен" or "Маше нужно"."""
    before = sentence[: cue.start()].rpartition(",")[2]
    if _ONESELF.search(before + cue[0]) or cue[0].endswith(("ю", "сь", "у")):
        return False
    if _SOMEONE_ELSE.search(before) or sentence.startswith((" тебе", " вам"), cue.end()):
        return True
    word = re.search(r"([а-я]+) $", before)
    if word and cue[0].startswith(_HAS_SUBJECT):
        return forms.may_be_subject(word[1]) and word[1] not in _DAYS
    return bool(word and forms.may_be_addressee(word[1]))


def _is_negated(word: re.Match[str]) -> bool:
    return bool(_NEGATED.search(word.string, 0, word.start()))


def _task_verb(word: str, form: forms.Form) -> str | None:
    verb = forms.infinitive(word, form)
    return None if verb in IDLE_VERBS else verb
