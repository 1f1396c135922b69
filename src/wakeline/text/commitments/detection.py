"""Whether one sentence is a promise or a request. When in doubt, it is neither."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from types import ModuleType

from wakeline.text.alphabets import CYRILLIC
from wakeline.text.commitments import english, russian
from wakeline.text.commitments.lexicon import LIGHT_VERBS, Lead
from wakeline.text.dates import find_deadline

LONGEST_SENTENCE = 400
_LONGEST_RUN_UP = 4  # words; a need that comes later in its clause is part of an argument

_PLAIN = str.maketrans("’ёİ", "'еi")
_TURN = re.compile(r"; |\b(?:but|so|но|поэтому|так что) | [-–—] (?=[a-z])")
_MUSING = re.compile(
    r"\b(?:maybe|perhaps|probably|possibly|hopefully|someday|some day|one day|eventually|or not"
    r"|sometime(?! (?:this|next|to|on|before))|at some point|sooner or later|in theory|ideally"
    r"|every (?:\w*day|morning|night|week|month|year|time)|always|usually|whenever|each time"
    r"|just kidding|for example|for instance|let's say|in my life|not sure|one of these days"
    r"|может быть|может(?=,)|возможно|наверное?|пожалуй|когда-нибудь|как-нибудь|когда-то|вряд ли"
    r"|по идее|в идеале|всегда|обычно|кажд\w+ (?:день|раз|утро|вечер|неделю|месяц|год)|например"
    r"|допустим|шучу|рано или поздно|авось|честно (?:скажу|говоря)"
    r"|отда\w+ должное|во внимание|знать меру|взять себя в руки)\b"
)
_DOUBT_BEFORE = re.compile(
    r"\b(?:if|unless|whether|in case|suppose|imagine|wish|wonder|doubt|hope|guess|might|thinks?"
    r"|thought|believe|never|how|what|why|where|whatever|do(?= $)|don't know|sometimes|may"
    r"|otherwise|если(?! что)|вдруг|может|надеюсь|думаю|думала?|не знаю|не уверена?|сомневаюсь"
    r"|иначе|ли|зачем|почему|иногда|не факт|чтобы|для того)\b|(?:not|n't) \w+ that\b"
)
_COURTESY = re.compile(
    r"\bif (?:you (?:like|want|can|could|don't mind|have (?:time|a \w+))|that's (?:ok|okay|fine)"
    r"|possible)\b|\bне забыть бы\b|\bесли (?:не сложно|не трудно|можно|ты не против)\b|\bwill do\b"
)
_REPORTED = re.compile(
    r"(?<!\bi )(?<!\bas )(?<!\bthat )\b(?:said|says?|according to|wrote|writes|replied"
    r"|told (?:me|us)|quote)\b"
    r"|(?<!\bя )(?<!\bкак и )(?<!\bкак )\b(?:сказал|говорил|написал|писал|ответил)[аи]?\b"
    r"|\b(?:говорит|пишет|цитата)\b"
)
_QUOTED = re.compile(r"\"[^\"]*\"?|“[^”]*”?|«[^»]*»?|„[^“]*“?|`[^`]*`|(?<!\w)['‘].*?'(?!\w)")
_QUESTION = re.compile(r"(?<!\bok)(?<!\bokay)(?<!\bок)(?<!\bхорошо)(?<!\bладно)\?\W*$")
_CALLED_OFF = re.compile(
    r"\b(?:but (?:i )?(?:didn't|never|forgot|won't|can't|already)|no longer|not anymore|already did"
    r"|and (?:i |then )?(?:did|have|sent|paid|it's done)|already (?:done|sent)"
    r"|и (?:уже )?[а-я]{2,}[аиеяу]ла?|но (?:не|передумала?|забыла?|уже)|больше не|уже не)\b"
)
_MAILSHOT = re.compile(
    r"\b(?:click|unsubscribe|link|below|address book|e-?mails|mailing|newsletter|survey|subscri\w+"
    r"|any (?:\w+ )?(?:questions?|concerns)|in error|our (?:web ?site|site|app|help)|feel free"
    r"|отписаться|по ссылке|рассылк\w+|обращайтесь|подпи(?:сывайтесь|шитесь))\b|https?://\S{60}"
)
# Pleasantries and open-ended offers, which take a deadline to be more than that.
_OFFHAND = re.compile(
    r"^(?:keep \w+ (?:posted|updated|informed)|let you know(?! about)|be in touch|try (?:it|that)\b"
    r"|add (?:it|that|them) to my list|check (?:it|them) out|give (?:it|that) a)|\bnext time\b"
    r"|(?<!see )(?<!check )(?<!ask )(?<!know )\bif (?:i|you|anything|needed|necessary)\b"
    r"|\bбуду держать\b|\bв следующий раз\b|\bесли что\b"
)
_FAREWELL = re.compile(r"(?:^|[,.!] )(?:до завтра|see you \w+)\W*$", re.IGNORECASE)
_AND = re.compile(r",? (?:and|и) |, а |; ")
_REFERS_BACK = re.compile(r"\b(?:it|them)\b")
_VAGUE = re.compile(
    r"(?:\W|\b(?:it|that|this|them|those|these|so|one|you|him|her|me|up|out|off|on|in|to|with|about"
    r"|a|the|there|here|now|then|too|again|some|something|things?|stuff|uh|um|i|we|okay|ok"
    r"|sure|yes|yeah|fine|well|no|oh|alright|right"
    r"|это|так|все|я|тебе|вам|сейчас|щас|ок|ладно|хорошо|да|ну|надо|нужно|что-то|потом)\b)*"
)


@dataclass(frozen=True, slots=True)
class Commitment:
    task: str  # the words that say what is to be done
    verb: str
    is_duty: bool


def promise_in(sentence: str, written: datetime, *, to_self: bool = False) -> Commitment | None:
    """What the writer takes on. With `to_self`, as in a note, a dated imperative counts too."""
    plain = _plain(sentence)
    if not plain or _QUESTION.search(plain):
        return None
    language = _language(plain)
    leads = chain(language.promises(plain), language.errands(plain) if to_self else ())
    return _first_sound(sentence, plain, leads, written)


def promises_in(
    sentence: str, written: datetime, *, to_self: bool = False
) -> list[tuple[str, Commitment]]:
    """Each with its words. A sentence holds several only if each has a deadline of its own."""
    whole = promise_in(sentence, written, to_self=to_self)
    if not whole:
        return []
    parts = _AND.split(sentence)
    dated = [
        (part, found)
        for part in parts
        if find_deadline(part, written) and (found := promise_in(part, written, to_self=to_self))
    ]
    return dated if len(dated) == len(parts) else [(sentence, whole)]


def request_in(sentence: str, written: datetime, *, accepted: bool = False) -> Commitment | None:
    """What the reader is asked to do. Once `accepted`, a plea to anybody counts, with any verb."""
    plain = _plain(sentence)
    if not plain:
        return None
    language = _language(plain)
    leads = chain(language.requests(plain), language.pleas(plain) if accepted else ())
    found = _first_sound(sentence, plain, leads, written)
    return None if not found or _MAILSHOT.search(plain) else found


def verb_of(word: str) -> str | None:
    plain = _plain(word)
    verb: str | None = _language(plain).verb_of(plain)
    return verb


def _plain(sentence: str) -> str:
    """Lower case, with every character still in its place. Empty if it is too long to be one."""
    if len(sentence) > LONGEST_SENTENCE:
        return ""
    return sentence.translate(_PLAIN).lower().replace("ё", "е")


def _language(plain: str) -> ModuleType:
    return russian if CYRILLIC.search(plain) else english


def _first_sound(
    sentence: str, plain: str, leads: Iterable[Lead], written: datetime
) -> Commitment | None:
    for lead in sorted(leads, key=lambda lead: (lead.needs_deadline, lead.cue)):
        if _is_meant(plain, lead) and (
            not _is_weak(plain, lead) or find_deadline(_FAREWELL.sub("", sentence), written)
        ):
            task = sentence[max(lead.task, _clause_start(plain, lead)) :]
            return Commitment(task, lead.verb, lead.is_duty)
    return None


def _is_meant(plain: str, lead: Lead) -> bool:
    """Whether the cue is said in earnest, and in the writer's own voice."""
    clause = _COURTESY.sub("", plain[_clause_start(plain, lead) : lead.cue])
    clause = re.sub(r".*\bi think\b.*, ", "", clause)  # a thought, and then a decision
    return not (
        _MUSING.search(plain)
        or _DOUBT_BEFORE.search(clause)
        or _REPORTED.search(plain, 0, lead.cue)
        or _CALLED_OFF.search(plain, lead.cue)
        or any(quote.start() <= lead.cue < quote.end() for quote in _QUOTED.finditer(plain))
    )


def _clause_start(plain: str, lead: Lead) -> int:
    return max((turn.end() for turn in _TURN.finditer(plain, 0, lead.cue)), default=0)


def _is_weak(plain: str, lead: Lead) -> bool:
    """Whether it takes a deadline to make a task of it, as with "I'll do it"."""
    # The object may come first: "About the flowers, I'll pick them up."
    topic = plain[: lead.task].rpartition(",")[0] if _REFERS_BACK.search(plain, lead.task) else ""
    named = [word for word in f"{topic} {plain[lead.task :]}".split() if not _VAGUE.fullmatch(word)]
    run_up = plain[_clause_start(plain, lead) : lead.cue].rpartition(",")[2].split()
    is_in_passing = lead.is_duty and len(run_up) > _LONGEST_RUN_UP
    is_offhand = lead.verb in LIGHT_VERBS or bool(_OFFHAND.search(plain[lead.task :]))
    return lead.needs_deadline or is_offhand or is_in_passing or len(named) < 2
