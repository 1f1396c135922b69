"""Telling mail that a program wrote, or that went to a crowd, where no header says so."""

from wakeline.core.patterns import lazy_regex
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


def is_automated(sender: Person, text: str) -> bool:
    return bool(_MACHINE.search(" ".join(sender)) or _BY_A_MACHINE.search(_ends(text)))


def is_bulk(recipients: int, text: str) -> bool:
    return recipients >= CROWD or bool(_TO_SUBSCRIBERS.search(_ends(text)))


def _ends(text: str) -> str:
    return " ".join(f"{text[:_ENDS]} {text[_ENDS:][-_ENDS:]}".split())
