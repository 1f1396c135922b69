"""Which addresses are remembered, and what is left of them."""

import hashlib
import re
from collections.abc import Iterable
from urllib.parse import SplitResult, unquote, urlsplit, urlunsplit

from wakeline.core.network import LOOPBACK_HOSTS
from wakeline.core.patterns import lazy_regex
from wakeline.language.secrets import REDACTED, redact

# Each covers its subdomains.
PRIVATE_DOMAINS = (
    *("1password.com", "1password.eu", "bitwarden.com", "bitwarden.eu", "dashlane.com"),
    *("lastpass.com", "passwords.google.com", "myaccount.google.com", "appleid.apple.com"),
    *("mail.google.com", "outlook.live.com", "outlook.office.com", "mail.proton.me"),
    *("mail.yahoo.com", "mail.yandex.ru", "e.mail.ru", "gosuslugi.ru", "okta.com", "auth0.com"),
    *("paypal.com", "wise.com", "revolut.com", "chase.com", "wellsfargo.com", "bank", "onion"),
    *("bankofamerica.com", "sberbank.ru", "tbank.ru"),
)
_SIGN_IN_HOST = lazy_regex(r"(?:accounts?|auth|login|passport|signin|sso)\.[^.]+\.")
# A token may go by any name, so only the parameters known to say what a page is are kept.
_TELLING_PARAMETERS = frozenset(
    "id item k lang list p page q query search search_query tab text title topic v".split()  # noqa: SIM905
)
_SECRET_FOLLOWS = lazy_regex(
    r"(?i)reset|token|verif|confirm|invit|magic|activat|unsubscribe|password|webhook|^auth$|login"
)
_WORD = lazy_regex(r"[a-zA-Z][a-z]*|[0-9]{1,4}")
_OPAQUE = lazy_regex(r"(?=.*\d)(?=.*[a-zA-Z])[a-zA-Z0-9]{20,}")
_COMMIT = lazy_regex(r"commits?|blob|tree")
_ANCHOR = lazy_regex(r"[\w./-]{1,80}")
_TRACKING = lazy_regex(r"(?i)(?:utm_\w+|fbclid|gclid|yclid|msclkid|mc_[ce]id|igshid)=")
# A heading or a highlighted phrase, as opposed to an application's `#gid=77` or `#inbox/B`.
_PLACE_IN_PAGE = lazy_regex(r"[\w.:%-]*(?::~:.*)?")


def page_of(url: str, *, any_fragment: bool = False) -> SplitResult:
    """What tells one page from another. It may hold secrets, so it is never stored."""
    parts = urlsplit(url.strip())
    is_place = not any_fragment and _PLACE_IN_PAGE.fullmatch(parts.fragment)
    return parts._replace(
        netloc=parts.netloc.rpartition("@")[2].lower(),
        query=without(_TRACKING, parts.query),
        fragment="" if is_place else parts.fragment,
    )


def without(unwanted: re.Pattern[str], parameters: str) -> str:
    return "&".join(each for each in parameters.split("&") if not unwanted.match(each))


def told_apart(kept: str, page: SplitResult) -> str:
    """What is kept of an address, with a short hash of the whole if anything was left out."""
    whole = page.geturl()
    digest = hashlib.sha256(whole.encode(errors="replace")).hexdigest()[:6]
    return kept if kept == whole else f"{kept}#{digest}"


class Addresses:
    def __init__(self, excluded: Iterable[str], own_port: int | None) -> None:
        names = (name for given in excluded for name in given.replace(",", " ").split())
        self._excluded = tuple(f".{_domain(name)}" for name in (*PRIVATE_DOMAINS, *names))
        self._own_port = own_port

    def kept(self, url: str, title: str | None = None) -> str | None:
        """The address without credentials and tokens, or None if the page is not remembered."""
        try:
            parts = urlsplit(url)
            if not self._allows(parts) or self._is_own(parts, title):
                return None
        except ValueError:
            return None
        query = "&".join(filter(_is_telling, parts.query.split("&")))
        route = parts.fragment if parts.fragment.startswith("/") else ""
        fragment = _without_tokens(route) if _ANCHOR.fullmatch(route) else ""
        host = parts.netloc.rpartition("@")[2]
        return redact(
            urlunsplit((parts.scheme, host, _without_tokens(parts.path), query, fragment))
        )

    def _allows(self, parts: SplitResult) -> bool:
        host = (parts.hostname or "").rstrip(".")
        return (
            parts.scheme in ("http", "https")
            and not f".{host}".endswith(self._excluded)
            and not _SIGN_IN_HOST.match(host)
        )

    def _is_own(self, parts: SplitResult, title: str | None) -> bool:
        """The title gives away the web app of another home, or on an earlier port."""
        is_own_port = parts.port is not None and parts.port == self._own_port
        return parts.hostname in LOOPBACK_HOSTS and (is_own_port or "Wakeline" in (title or ""))


def _domain(name: str) -> str:
    """From a domain as people write it: `*.example.com`, `https://example.com/`, `пример.рф`."""
    host = re.split("[/:]", name.rpartition("://")[2])[0].strip("*.").lower()
    labels = host.removeprefix("www.").split(".")
    return ".".join(s if s.isascii() else f"xn--{s.encode('punycode').decode()}" for s in labels)


def _is_telling(parameter: str) -> bool:
    name, _, value = parameter.partition("=")
    value = unquote(value)
    return name in _TELLING_PARAMETERS and not _is_opaque(value) and redact(value) == value


def _without_tokens(path: str) -> str:
    kept, previous, is_sensitive = [], "", False
    for segment in path.split("/"):
        segment = segment.partition(";")[0]  # `;jsessionid=…`
        plain = unquote(segment)
        is_token = is_sensitive and plain.isascii() and not _is_words(plain)
        is_token = is_token or (_is_opaque(plain) and not _COMMIT.fullmatch(previous))
        kept.append(REDACTED if is_token else segment)
        previous, is_sensitive = plain, is_sensitive or bool(_SECRET_FOLLOWS.search(plain))
    return "/".join(kept)


def _is_words(text: str) -> bool:
    return all(_WORD.fullmatch(word) for word in re.split(r"[-_.]", text) if word)


def _is_opaque(text: str) -> bool:
    return any(map(_OPAQUE.fullmatch, re.split(r"[\W_]", text)))
