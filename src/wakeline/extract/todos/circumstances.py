"""What surrounds a sentence, in the form that the second opinion weighs."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator

from wakeline.core.patterns import lazy_regex
from wakeline.core.records import MAIL, ME, Item, Observation
from wakeline.language.commitments.lists import NoteLine
from wakeline.language.commitments.opinion import IN_A_NOTE, JOTTED
from wakeline.language.commitments.owners import IsUser
from wakeline.language.commitments.voices import addressee, called_in
from wakeline.language.mail.addresses import bare_subject, is_forward, is_reply_or_forward
from wakeline.language.names import is_common_word

_READERS = (2, 4, 9)
_SENTENCES = (2, 4, 8, 16)
_PASSAGES = (300, 1500, 5000)  # characters, here and below
_OPENING = 200
LONGEST_JOTTING = 500
LINK_OR_PICTURE = lazy_regex(r"https?://|\bwww\.|\[(?:image|cid)\b", re.IGNORECASE)
_ROLE = lazy_regex(r"([a-z]{5,})(?: \(.*\))?$", re.IGNORECASE)  # a shorter word may be a surname
_SHARED_NEED = lazy_regex(r"(?i)\bwe (?:\w+ )?(?:must|should|need|have to)\b")
_SIGN_OFF = lazy_regex(
    r"(?i)^\W*(?:i|we)(?:['’]ll| will) (?:talk|speak) (?:to|with) you\b"
    r"(?!.*\b(?:about|re|regarding|on (?:the|this|that)|to \w+)\b)"
)
_WRITER = lazy_regex(r"\b(?:i|me|my)\b", re.IGNORECASE)


def lines_of(
    message: Item | Observation, lines: Iterable[NoteLine], is_user: IsUser
) -> Iterator[tuple[NoteLine, list[str]]]:
    """Each of its lines with its circumstances."""
    if message.as_message.service != MAIL:
        in_a_group = ["IN A GROUP"] * (message.as_message.direct is False)
        yield from ((line, in_a_group) for line in lines)
        return
    lines = list(lines)
    of_mail = _of_mail(message, [line.text for line in lines], is_user)
    for position, line in enumerate(lines):
        of_line = {
            "OPENS": position < 2,
            "CLOSES": position >= max(len(lines) - 2, 2),
            "FRAGMENT": not line.text.endswith((".", "!", "?")),
        }
        yield line, [name for name, holds in (of_mail | of_line).items() if holds]


def lines_of_note(text: str, lines: Iterable[NoteLine]) -> Iterator[tuple[NoteLine, list[str]]]:
    """A task stands in a short, dated entry far more often than in an essay."""
    for line in lines:
        length = line.part.stop - line.part.start if line.part else 0
        holding = {
            IN_A_NOTE: True,
            JOTTED: len(text) <= LONGEST_JOTTING,
            f"PASSAGE {bisect(_PASSAGES, length)}": True,
            "DATED ENTRY": line.part and line.part.at,
            "BULLET": line.is_bullet,
            "FRAGMENT": not line.text.endswith((".", "!", "?")),
        }
        yield line, [name for name, holds in holding.items() if holds]


def _of_mail(mail: Item | Observation, said: list[str], is_user: IsUser) -> dict[str, object]:
    sent, whole, is_own = mail.as_message, " ".join(said), mail.author == ME
    called = [*filter(None, map(addressee, said[:1])), *called_in(whole[:_OPENING])]
    return {
        "BY MAIL": True,
        "TO A LIST": sent.bulk,
        f"READERS {bisect(_READERS, len(sent.to))}": True,
        f"SENTENCES {bisect(_SENTENCES, len(said))}": True,
        "OWN": is_own,
        "NOT THE FIRST READER": not (is_own or sent.bulk or ME in sent.to[:1]),
        "CALLS THE USER": any(map(is_user, called)),
        "OUTSIDER": is_from_outside(mail) and not sent.bulk,
        "STRANGER": sent.stranger and not sent.bulk,
        "COPIED": sent.cc,
        "FORWARD": is_forward(mail.title),
        "REPLY": is_reply_or_forward(mail.title) and not is_forward(mail.title),
        "NO SUBJECT": not bare_subject(mail.title),
        "LINKS": LINK_OR_PICTURE.search(whole),
        "EXCLAIMS": "!" in whole,
        "FIGURES": any(map(str.isdigit, whole)),
        "IMPERSONAL": not _WRITER.search(whole),
    }


def is_form_letter(mail: Item) -> bool:
    """From "Accounts" or it_security@, in answer to nothing, and with no "I" in it."""
    if mail.as_message.service != MAIL or is_reply_or_forward(mail.title):
        return False
    role = _ROLE.search((mail.author or "").partition("@")[0])
    return bool(role and is_common_word(role[1]) and not _WRITER.search(mail.text))


def promises_nothing(mail: Item, sentence: str) -> bool:
    """In a mail, "we must send it" urges its readers on, and "I'll talk to you soon" signs off."""
    is_urging = _SHARED_NEED.search(sentence) and not _WRITER.search(sentence)
    return mail.as_message.service == MAIL and bool(is_urging or _SIGN_OFF.search(sentence))


def is_from_outside(mail: Item | Observation) -> bool:
    sender = mail.as_message.sender
    return bool(sender) and mail.author != ME and is_outside(sender, mail)


def is_outside(address: str, mail: Item | Observation) -> bool:
    """Of the domain of the address that the user has in this mail."""
    own = (each for each, name in mail.as_message.addresses.items() if name == ME)
    return address.partition("@")[2] not in {each.partition("@")[2] for each in own}
