"""How mail programs lay out their files: which are mail, and what their folders mean."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePath

from wakeline.core.patterns import lazy_regex
from wakeline.sources.documents.formats import HEAD_BYTES, MAIL_FORMATS, MAILDIR_NAME, format_of

# Programs, and Google Takeout's labels, name them in the account's language.
_SENT = lazy_regex(
    r"(?i)sent(?: items| mail| messages)?|отправленные|gesendet|envoyé|enviados?|odesláno"
)
_DISCARDED = lazy_regex(
    r"(?i)trash|bin|deleted (?:items|messages)|spam|junk(?: e-?mail)?|корзина|удал[её]нные|спам"
    r"|нежелательная почта|papierkorb|corbeille|papelera|koš"
)
_TRASHED = lazy_regex(r"[:;!]2,[A-Z]*T[A-Za-z]*$")
_MAILDIR = frozenset({"cur", "new"})
_KNOWN_BY_CONTENT = ("", ".msg", ".pst", ".ost", ".mbx")


def is_sent_folder(folder: str) -> bool:
    """Whether a mail folder's name says that it holds what the user sent."""
    return bool(_SENT.fullmatch(folder))


def is_discarded_folder(folder: str) -> bool:
    """Whether a mail folder's name says that it holds spam or deleted mail."""
    return bool(_DISCARDED.fullmatch(folder))


def folder_of(path: PurePath) -> str:
    """The mail folder that a file is, or lies in."""
    if path.parent.name in _MAILDIR:
        return path.parent.parent.name.rpartition(".")[2]  # `.Sent`, `[Gmail].Sent Mail`
    if path.suffix == ".emlx" or path.name == "mbox":
        return next((it.stem for it in path.parents if it.suffix == ".mbox"), "")
    return "" if path.suffix else path.name


def is_maildir_folder(name: str, siblings: Collection[str]) -> bool:
    """Those of a Maildir look hidden, as `.Sent` does."""
    return name.startswith(".") and name != ".git" and all(it in siblings for it in _MAILDIR)


def is_mail_file(path: str, siblings: Collection[str]) -> bool:
    """For a file whose suffix does not tell. Few are opened."""
    folder, name = os.path.split(path)
    if f"{name}.msf" in siblings:  # Thunderbird's index
        return True
    if MAILDIR_NAME.search(name):
        return Path(folder).name in _MAILDIR
    if os.path.splitext(name)[1].lower() in _KNOWN_BY_CONTENT:  # noqa: PTH122 - for every file
        with suppress(OSError), Path(path).open("rb") as file:
            head = file.read(HEAD_BYTES)
            # A note may begin with "Received:", and a patch is written as a mailbox.
            has_headers = b"\0" in head or (
                b"\nFrom: " in head and b"\nSubject: [PATCH" not in head
            )
            is_whole = has_headers or (len(head) == HEAD_BYTES and b"\nReceived: " in head)
            return is_whole and format_of(name, head) in MAIL_FORMATS
    return False


def is_thrown_away(path: str) -> bool:
    """Of a mail file."""
    return bool(_TRASHED.search(path)) or is_discarded_folder(folder_of(PurePath(path)))
