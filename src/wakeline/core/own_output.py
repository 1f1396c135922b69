"""The marks around reports and agents' context, which Wakeline must never read back as a source."""

import re

from wakeline.core.patterns import lazy_regex

# Both are plain words, so they survive being rendered and copied.
REPORT_MARK = " · a Wakeline report"
REPORT_END = "(End of the Wakeline report.)"

# One whose last line was cut off ends where its headings and bullets do.
_REPORT = lazy_regex(
    rf"^.{{0,100}}{REPORT_MARK}[ \r]*$"
    rf"(?:(?s:.{{0,100000}}?){re.escape(REPORT_END)}|\s*.*(?:\s*\n *(?:##|-) .*)*)",
    re.MULTILINE,
)
OPENING = "<wakeline-context>"
CLOSING = "</wakeline-context>"

# An agent may cut long context short, so an opening that is never closed runs to the end.
_INJECTED = lazy_regex(f"{OPENING}.*?(?:{CLOSING}|\\Z)", re.DOTALL)


def without_injected(text: str) -> str:
    return _INJECTED.sub("", text)


def without_reports(text: str) -> str:
    """The lines after a report keep their numbers."""
    if REPORT_MARK not in text:
        return text
    return _REPORT.sub(lambda report: "\n" * report[0].count("\n"), text)


def is_only_reports(text: str) -> bool:
    return REPORT_MARK in text and not without_reports(text).strip()
