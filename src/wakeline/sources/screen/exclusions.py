"""Windows that leave no trace: not their text, their title or the time spent in them."""

import re
from collections.abc import Iterable

from wakeline.core.patterns import lazy_regex
from wakeline.sources.screen.titles import BROWSER, parts_of

OWN_NAME = "Wakeline"

_PASSWORD_MANAGER = lazy_regex(
    r"1password|bitwarden|vaultwarden|keepass|lastpass|dashlane|nordpass|enpass|roboform"
    r"|proton[ -]?pass|keeper ?(?:password|security)|password ?(?:manager|safe)|keychain access"
    r"|менеджер паролей|связка ключей",
    re.IGNORECASE,
)
_GUARDED_APP = lazy_regex(
    r"(?:^|[.-])(?:passwords|пароли|secrets|strongbox|macpass|qtpass|authy|wakeline.*)$|seahorse|kwallet"
    r"|pinentry|gcr-prompter|polkit|securityagent|credentialuibroker",
    re.IGNORECASE,
)
# On Windows these are `firefox` and `mullvadbrowser`, so the end of the title has to tell too.
_ALWAYS_PRIVATE = lazy_regex(r"\b(?:tor|mullvad)[ -]?browser|браузер (?:tor|mullvad)\b", re.I)
_PRIVATE = lazy_regex(
    r"incognito|inprivate|private (?:browsing|window)|\(private\)|инкогнито"
    r"|приватн\w+ (?:просм|окн)|частный доступ",
    re.IGNORECASE,
)
_PROMPT = lazy_regex(r"(?:\S+ ){0,3}\S*[$%#❯➜](?:\s|$)|(?:\S+ ){0,2}[A-Z]: ?\\[^<>|]*>")
_OWN_COMMAND = lazy_regex(
    r"""(?ix) [$%#>❯➜λ]  # cmd.exe puts no space after its prompt
    \s* (?: (?:[^$%#>]*[;&|] | uvx | \w+\ run | \S+\ -m) \s* )?  # another command, or a launcher
    (?: ["'][^"'>]*[/\\] | [^\s>]*[/\\] )? wakeline (?:\.exe)? ["']? \s+ -{0,2}[a-z]"""
)


class Exclusions:
    def __init__(self, rules: Iterable[str]) -> None:
        """A rule is a piece of a name, title or address, in which `*` stands for anything."""
        pieces = [".*".join(map(re.escape, rule.strip().split("*"))) for rule in rules if rule]
        self._rules = re.compile("|".join(pieces) or "(?!)", re.IGNORECASE)

    def covers(self, app: str, title: str) -> bool:
        return bool(
            not title
            or _is_own(app, title)
            or _GUARDED_APP.search(app)
            or _ALWAYS_PRIVATE.search(app)
            or (BROWSER.search(app) and _ALWAYS_PRIVATE.search(parts_of(title)[-1]))
            or _PASSWORD_MANAGER.search(f"{app}\n{title}")
            or (_PRIVATE.search(title) and (BROWSER.search(app) or BROWSER.search(title)))
            or self._rules.search(f"{app}\n{title}")
        )

    def covers_address(self, address: str) -> bool:
        return bool(self._rules.search(address) or _PASSWORD_MANAGER.search(address))


def without_own_output(text: str) -> list[str]:
    """The lines of a window, less those from a `wakeline` command to the next prompt."""
    kept, is_own = [], False
    for line in text.split("\n"):
        is_own = bool(_OWN_COMMAND.search(line)) or (is_own and not _PROMPT.match(line))
        if not is_own:
            kept.append(line)
    return kept


def _is_own(app: str, title: str) -> bool:
    """A browser adds its own name, and may add a profile's or a count of tabs."""
    parts = parts_of(title)
    if BROWSER.search(app) or BROWSER.search(parts[-1]):
        return any(re.fullmatch(rf"{OWN_NAME}(?: (?:and|и) .*\d.*)?", part) for part in parts)
    return bool(re.search(rf"(?:^|[^\w\s] ){OWN_NAME}$", title))
