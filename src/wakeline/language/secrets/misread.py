"""Secrets as OCR and speech recognition give them, which exact patterns and checksums miss."""

from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets import REDACTED, Mask, redact
from wakeline.language.secrets.finding import replaced

_CELL = lazy_regex(r"[^\t\n]+")
_SPACED_SIGN = lazy_regex(r" ?([-_./:@+=]) ?")
_MISREAD = lazy_regex(
    r"""(?x)
      (?P<label> (?: (?i:pass(?:word|wd|phrase|code)|secret|token|api.?key|пароль|токен) | KEY )
                 ["']? [ \t]* [:=] [ \t]* ) \S [^\t\n]*
    | (?<!\w) (?!(?:(?:19|20)\d\d\b[ \t,-]*){4})  # a card number, unless it is a row of years
      (?: [\dA-Z]{3,5} (?:[ \t,-]{1,2}\d{4}){3} | [2-6]\d{3} (?:[ \t,-]{1,2}[\dOIlSB]{3,5}){3}
        | [2-6]\d{14,15} ) (?!\w)
    | (?<!\w) (?:gh[pousr]|github[ _]pat|[sr]k[ _](?:live|test)) [ _] [\w ]{20,}
    | (?<![\w+]) (?=(?:[\w+]*?\d[A-Za-z]){2}) (?=[\w+]*[a-z][A-Z]) [\w+]{20,}  # a random string
    """
)


def redact_recognised(text: str) -> str:
    """Recognised text without even its possible secrets. Lines keep their numbers.

    Little of it is kept in order, so a secret could not be told from its neighbours later.
    """
    text = replaced(text, Mask([text]).spans(text), REDACTED)
    text = _CELL.sub(lambda cell: _without_spaced_secret(cell[0]), text)
    return _MISREAD.sub(lambda found: (found["label"] or "") + REDACTED, text)


def _without_spaced_secret(cell: str) -> str:
    """OCR sees spaces around signs and inside keys, so where such a secret ends is unknown."""
    tight = _SPACED_SIGN.sub(r"\1", cell)
    if tight == cell or (cleaned := redact(tight)) == tight:
        return cell
    return cleaned.partition(REDACTED)[0] + REDACTED
