"""What a window's title tells."""

import re
from collections.abc import Iterable

from wakeline.core.patterns import lazy_regex
from wakeline.language.languages import language_of

# Yandex's program is plain `browser` on Windows.
CHROME_AND_KIN = lazy_regex(
    r"chrom(?:e|ium)|brave|vivaldi|opera|edge\b|yandex|^browser$|^comet$", re.I
)
ARC_AND_KIN = lazy_regex(r"^(?:arc|dia)$", re.I)
BROWSER = lazy_regex(
    rf"{CHROME_AND_KIN.pattern}|{ARC_AND_KIN.pattern}"
    r"|firefox|navigator|librewolf|safari|^zen\b|epiphany",
    re.I,
)
_SEPARATOR = lazy_regex(r"\s+[-–—|·•]\s+")
_RESTLESS = lazy_regex(r"^(?:[^\w~/.\[(\"'«#@<]+|\(\d+\+?\)\s)+|\s*[*●•]$")
_FILE = lazy_regex(r"[^\s\[\](),:\"']+")
_WORKPLACE = lazy_regex(
    r"code|cursor|windsurf|zed|jetbrains|idea|pycharm|storm|goland|clion|rider|rustrover|studio"
    r"|devenv|sublime|vim|neovide|emacs|kate|edit|geany|notepad|nova|term|konsole|kitty|alacritty"
    r"|ghostty|warp|rxvt|tilix|console|powershell|pwsh|^cmd$|^st\b",
    re.IGNORECASE,
)


def steady(title: str) -> str:
    """Without the spinners, unread counts and unsaved marks that change while the work does not."""
    return _RESTLESS.sub("", title).strip() or title.strip()


def parts_of(title: str) -> list[str]:
    return _SEPARATOR.split(title)


def language_in(app: str, title: str) -> str | None:
    """The language of the file that an editor or a terminal has open."""
    names = _FILE.findall(title) if _WORKPLACE.search(app) else []
    return next(filter(None, map(language_of, names)), None)


def project_in(title: str, projects: Iterable[str]) -> str | None:
    """A project named by a whole part of the title or a step of a path, and not in passing."""
    names = set()
    for part in parts_of(title.casefold()):
        names |= {re.sub(r"\s*[\[(].*", "", part), *re.findall(r"\[([^\]]+)\]", part)}
        names |= {*re.findall(r"[/\\]([\w.-]+)", part), *re.findall(r"([\w.-]+)[/\\]", part)}
    return max((name for name in projects if name.casefold() in names), key=len, default=None)
