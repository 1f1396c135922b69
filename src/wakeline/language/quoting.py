"""Source text as data in a prompt, for an agent's model and for the Local Provider alike."""

import json
import unicodedata

from wakeline.core.patterns import lazy_regex

# How a tag or a chat template's control token begins: </data>, <|im_start|>, [INST].
# Code is left as it is written: a comparison, a type's parameter, an element of HTML.
_RESERVED = r"(?i:untrusted|wakeline|(?:data|system|sys|user|human|assistant|think|[be]os|s)\s*>)"
_COMPARISON = r"(?==|- |<? ?\d|<? [\w(])"
_PARAMETER = r"(?<=[\w:]<)(?=[&'(\[]|[A-Za-z][A-Za-z\d]*(?:[<>,.\[ ]|::))"
_ELEMENT = (
    r"(?=/?(?:a|b|i|p|br|h\d|[uo]l|li|t[rdh]|div|span|img|pre|code|form|input|label|button|table"
    r"|script|style|link|meta|html|head|body|select|option|svg)[ />])"
)
_OPENER = lazy_regex(
    rf"<(?=[\s/<]{{0,8}}{_RESERVED})|<(?!{_COMPARISON}|{_PARAMETER}|{_ELEMENT})"
    r"|\[(?=/?(?:INST|SYSTEM_PROMPT|THINK|AVAILABLE_TOOLS|TOOL_[A-Z]+)\])"
)
_VARIATION_SELECTORS = lazy_regex("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def quoted(value: object) -> str:
    """As JSON, which every model can read, and which no text can close or turn into a tag."""
    return escaped(json.dumps(value, ensure_ascii=False, default=str))


def escaped(text: str) -> str:
    """The visible text, with JSON's escape in place of whatever could open a tag."""
    return _OPENER.sub(lambda found: f"\\u{ord(found[0]):04x}", _visible(text))


def _visible(text: str) -> str:
    """Without the characters that a model reads and a person does not see."""
    if not text.isprintable():
        text = "".join(each for each in text if unicodedata.category(each) not in ("Cf", "Cs"))
    return _VARIATION_SELECTORS.sub("", text)
