"""People and subjects, as mail programs write them."""

import re
from typing import NamedTuple

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.language.tokens import folded_words

ADDRESS = lazy_regex(r"\b\w[\w.+=*'-]{0,63}@[\w-]+(?:\.[\w-]+)+")

_ASIDE = lazy_regex(r"<[^<>]*>*|\[[^\[\]]*\]?|\([^()]*\)?")
_ROUTE = lazy_regex(r"\s*[/@].*")  # Lotus Notes: "Ann Lee/HOU/ACME@ACME"
_ON_BEHALF = lazy_regex(r"(?i)\b(?:on behalf of|от имени) (?=\S)")  # of the writer, by a list
_INITIAL = lazy_regex(r"(?<= )[A-ZА-ЯЁ]\.? ")
_DOTTED = lazy_regex(r"[A-Z][a-z]+(?:\.[A-Z][a-z]*){1,2}")  # "Ann.B.Lee"
_GENERATION = lazy_regex(r"(?i),? (?:jr|sr|ii|iii)\b\.?")
_NO_FIRST_NAME = lazy_regex(r"(?i)(?:inc|ltd|llc|llp|l\.p|co|corp|gmbh|ph\.?d|m\.?d|esq|ооо)\b")
_RECIPIENT = lazy_regex(r'(?:"[^"]*"|<[^<>]*>|[^,])+')
_PREFIX = r"\s*(?:\[[^\]]{1,40}\]\s*)*"
_FORWARD = r"fwd?|wg|tr|rv|пересл\w*"
_PASSED_ON = lazy_regex(rf"(?i){_PREFIX}\[?(?:re|aw|sv|ha|на|отв\w*|{_FORWARD})(?:\[\d+\])? ?:")
_FORWARDED = lazy_regex(rf"(?i){_PREFIX}\[?(?:{_FORWARD}) ?:")


class Person(NamedTuple):
    name: str = ""
    address: str = ""

    @property
    def short_name(self) -> str:
        """Without middle initials, which one program gives and another does not."""
        return _INITIAL.sub("", self.name)


def person_in(written: str) -> Person:
    """From `"Lee, Ann" <ann@example.com>`, `Ann Lee [mailto:…]` and the like."""
    written = _ON_BEHALF.split(written)[-1]
    address = ADDRESS.search(written)
    name = _ROUTE.sub("", ADDRESS.sub("", _ASIDE.sub(" ", written)))
    return Person(natural_name(name), address[0].lower() if address else "")


def people_in(written: str) -> list[Person]:
    """Outlook parts people by semicolons, and its commas are within names."""
    is_surname_first = re.fullmatch(r"[^\s,@]+, [^,@/<]+(?:<[^<>]*>)?", written)
    each = written.split(";") if ";" in written or is_surname_first else _RECIPIENT.findall(written)
    return [person for person in map(person_in, each) if any(person)]


def natural_name(name: str) -> str:
    """ "Lee, Ann B." is "Ann B. Lee". "Acme, Inc." and "Ann Lee, Sales" stay as they are."""
    name = " ".join(name.split()).strip("\"'\\*, ")
    last, comma, first = _GENERATION.sub("", name).partition(", ")
    is_surname = len([word for word in last.split() if not word.islower()]) == 1
    if comma and is_surname and "," not in first and not _NO_FIRST_NAME.match(first):
        given, *asides = re.split(r" (?=[(\[])", first, maxsplit=1)
        name = " ".join([given, last, *asides])
        name = name.title() if name.isupper() else name
    elif _DOTTED.fullmatch(name):
        name = name.replace(".", " ")
    return _INITIAL.sub(lambda initial: f"{initial[0][0]}. ", name)


def is_reply_or_forward(subject: str) -> bool:
    return bool(_PASSED_ON.match(subject))


def is_forward(subject: str) -> bool:
    return bool(_FORWARDED.match(subject))


def bare_subject(subject: str) -> str:
    """Without "Re:" and "Fwd:"."""
    while prefix := _PASSED_ON.match(subject):
        subject = subject[prefix.end() :]
    return subject.strip()


@forgettable(1024)
def topic_of(subject: str) -> str:
    """What the subjects of one conversation share. A long one may be cut where it is quoted."""
    return " ".join(folded_words(re.sub(f"^{_PREFIX}", "", bare_subject(subject)))[:8])
