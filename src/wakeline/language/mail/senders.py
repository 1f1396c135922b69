"""Telling mail that a program wrote, or that went to a crowd or a list, where no header says so."""

from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import MessageData
from wakeline.core.records import ME
from wakeline.language.mail.addresses import Person

CROWD = 20  # recipients
_ENDS = 1500  # characters: a notice stands at the top or at the bottom

_MACHINE = lazy_regex(
    r"(?i)no[-_. ]?reply|do[-_. ]?not[-_. ]?reply|mailer[-_ ]?daemon|postmaster|\bbounces?[-+@]"
    r"|\b(?:notif(?:y|ier|ications?)|alerts?|newsletters?|announce\w*|robot|daemon|cron)\b"
)
_BY_A_MACHINE = lazy_regex(
    r"(?i)(?:do not|don.t) (?:reply|respond) (?:directly )?to this|this is an? (?:automat|auto-)"
    r"|this (?:e-?mail|message|notification) (?:was|is|has been) (?:\w+ )?(?:automatically|auto-)"
    r"|(?:message|e-?mail) (?:was|is) (?:generated|sent) automatically"
    r"|не отвечайте на (?:это|данное|него)|(?:сформирован|отправлен|создан)о автоматически"
)
_TO_SUBSCRIBERS = lazy_regex(
    r"(?i)\bunsubscrib|\bopt[- ]out\b|view (?:this \w+ |it )?in (?:your |a )?(?:web )?browser"
    r"|you(?: are|.re| have)? receiv\w+ this (?:\w+ )?because|to be removed from"
    r"|(?:manage|update|change) your (?:e-?mail |subscription |notification )"
    r"|отписаться|отказаться от (?:\w+ )?(?:рассылк|подписк)|вы получили это (?:письмо|сообщение)"
)
_OF_LISTS = lazy_regex(r"(?:lists?|listserv|mailman)\.|\w*(?:groups|lists)\.\w+$")


def is_automated(sender: Person, text: str) -> bool:
    return bool(_MACHINE.search(" ".join(sender)) or _BY_A_MACHINE.search(_ends(text)))


def is_bulk(recipients: int, text: str) -> bool:
    return recipients >= CROWD or bool(_TO_SUBSCRIBERS.search(_ends(text)))


def lists_on(mail: MessageData, subject: str) -> set[str]:
    """The names that mailing lists go by in this mail."""
    found = {name for address, name in mail.addresses.items() if _is_a_list(address, subject)}
    if mail.bulk and len(mail.to) == 1 and not mail.automated:
        found.update(mail.to)
    return found - {ME}


def _is_a_list(address: str, subject: str) -> bool:
    """By its host, or by the tag that it puts before subjects. A sent copy has no list headers."""
    name, _, host = address.lower().partition("@")
    return bool(_OF_LISTS.match(host)) or f"[{name}]" in subject.lower()


def _ends(text: str) -> str:
    return " ".join(f"{text[:_ENDS]} {text[_ENDS:][-_ENDS:]}".split())
