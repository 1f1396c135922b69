"""The grammar of single Russian words, in lower case. Forms are sets of pymorphy's grammemes."""

from functools import cache
from typing import Any

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments.lexicon import IDLE_VERBS, KNOWN_VERBS, VERBS

Form = frozenset[str]

I_WILL = frozenset({"1per", "futr", "sing"})  # отправлю
WE_WILL = frozenset({"1per", "futr", "plur"})  # отправим
YOU_WILL = frozenset({"2per", "futr"})  # отправишь
THEY_WILL = frozenset({"3per", "futr"})  # отправит, отправят
I_DO = frozenset({"1per", "pres", "sing", "tran"})  # отправляю
DID = frozenset({"past", "perf", "sing"})  # отправил
INFINITIVE = frozenset({"INFN"})  # отправлять, отправить
PERFECTIVE_INFINITIVE = INFINITIVE | {"perf"}
IMPERATIVE = frozenset({"impr", "excl"})  # отправь

_LEAST_LIKELIHOOD = 0.2
_JARGON = lazy_regex(
    rf"(?P<stem>{'|'.join(VERBS['jargon'].split())})и?(?P<ending>[ую]|у?ть|те|[ийь])?"
)


def infinitive(word: str, form: Form = frozenset()) -> str | None:
    """That of a word which is likely enough a verb in this form."""
    if jargon := _JARGON.fullmatch(word):
        ending = jargon["ending"] or ""
        found = I_WILL if ending in ("у", "ю") else INFINITIVE if "ть" in ending else IMPERATIVE
        return jargon["stem"].replace("кш", "кс") + "ить" if form <= found | {"perf"} else None
    verbs = [
        str(parse.normal_form).replace("ё", "е")
        for parse in _parses(word)
        if parse.tag.POS in ("VERB", "INFN")
        and parse.score >= _LEAST_LIKELIHOOD
        and form <= parse.tag.grammemes
    ]
    # «Открою» is «открыть», though the dictionary offers «откроить» first.
    return min(verbs, key=lambda verb: verb not in KNOWN_VERBS, default=None)


def is_transitive(verb: str) -> bool:
    return any("tran" in parse.tag or not parse.is_known for parse in _parses(verb))


def is_anothers_deed(word: str) -> bool:
    verb = infinitive(word, THEY_WILL)
    return bool(verb) and verb not in IDLE_VERBS


def nominative(name: str) -> str:
    return str(_parses(name)[0].normal_form)


@forgettable(4096)
def inflections(word: str) -> tuple[str, ...]:
    """Its other cases and numbers, or persons and tenses. Participles are words of their own."""
    best = _parses(word)[0]
    kin = {"VERB", "INFN"} if best.tag.POS in ("VERB", "INFN") else {best.tag.POS} & {"NOUN"}
    forms = (form.word for form in (best.lexeme if kin else ()) if form.tag.POS in kin)
    return tuple(dict.fromkeys(form.replace("ё", "е") for form in forms))


def may_be_subject(word: str) -> bool:
    return any("nomn" in tag for tag in _as_noun(word))


def may_be_addressee(word: str) -> bool:
    """Whether it is somebody, and not the object of a verb: «Маше», but not «кота»."""
    return any("anim" in tag and "accs" not in tag for tag in _as_noun(word)[:1])


def is_genitive(word: str) -> bool:
    """Whether it may be the genitive of one thing, and is likelier that than an object."""
    return any({"gent", "sing"} <= tag.grammemes for tag in _as_noun(word)[:1])


def may_be_name(word: str) -> bool:
    return any({"Name", "Surn"} & p.tag.grammemes or not p.is_known for p in _parses(word))


def _as_noun(word: str) -> list[Any]:
    return [parse.tag for parse in _parses(word)[:2] if "NOUN" in parse.tag]


@forgettable(4096)
def _parses(word: str) -> Any:
    """The likeliest first."""
    return _analyzer().parse(word)


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer  # 25 MB, which English-only users never pay

    return MorphAnalyzer()
