"""Addresses that cannot leave the machine, and how asking at one fails.

No name is ever looked up: `localhost` is taken to mean loopback whatever a resolver would say, and
any other host must be a loopback address written in full.
"""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from wakeline.core.errors import InvalidInput, Unavailable
from wakeline.core.patterns import lazy_regex

DEFAULT_PATH = "/v1"
NOT_LOCAL = (
    "The Local Provider must be on loopback or a Unix socket, such as http://127.0.0.1:11434/v1 "
    "or unix:///run/llama.sock."
)
IN_THE_CLOUD = "That model runs in the cloud, so your memory would leave the machine."
_PLAIN = lazy_regex(r"[!-~]+")
_CLOUD_MODEL = lazy_regex(r"[:-]cloud$", re.IGNORECASE)


class ProviderError(Unavailable):
    """The message continues "The Local Provider …". It never holds what was sent or said."""


class Nonsense(ProviderError):
    """It answered, so it is up, but the answer cannot be used."""


@dataclass(frozen=True, slots=True)
class Address:
    host: str = "localhost"
    port: int = 80
    path: str = DEFAULT_PATH
    is_tls: bool = False
    socket_file: str | None = None

    @property
    def ips(self) -> tuple[str, ...]:
        return ("127.0.0.1", "::1") if self.host == "localhost" else (self.host,)


def local_address(url: str) -> Address:
    with suppress(ValueError):
        if address := _read(url.strip()):
            return address
    raise InvalidInput(NOT_LOCAL)


def check_model(model: str) -> None:
    """Ollama passes a request for a model of this name on to its maker's servers."""
    if _CLOUD_MODEL.search(model.strip()):
        raise InvalidInput(IN_THE_CLOUD)
    if not model.strip():
        raise InvalidInput("Name a model: `wakeline provider set URL MODEL`.")


def _read(url: str) -> Address | None:
    if file := re.fullmatch(r"(?:unix:(?://)?)?(/[^/\0][^\0]*)", url):
        return Address(socket_file=file[1])
    parts = urlsplit(url)
    if not _PLAIN.fullmatch(url) or parts.query or parts.fragment or "@" in parts.netloc:
        return None
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or DEFAULT_PATH
    if parts.scheme == "http+unix" and (named := _read(f"unix:{unquote(parts.netloc)}")):
        return Address(path=path, socket_file=named.socket_file)
    host, is_tls = parts.hostname or "", parts.scheme == "https"
    if parts.scheme in ("http", "https") and _is_loopback(host):
        return Address(host, parts.port or (443 if is_tls else 80), path, is_tls)
    return None


def _is_loopback(host: str) -> bool:
    if host == "localhost" or host == "::1":
        return True
    return ipaddress.IPv4Address(host).is_loopback
