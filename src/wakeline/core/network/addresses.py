"""Web addresses, and which networks they lead to."""

import ipaddress
import re
import socket
from urllib.parse import unquote, urlsplit

from wakeline.core.errors import InvalidInput
from wakeline.core.patterns import lazy_regex

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")

_ADDRESS = lazy_regex(r"https?://[^\s/?#]\S*", re.IGNORECASE)
_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


def is_address(text: str) -> bool:
    """Whether the text is one web address and nothing else."""
    return bool(_ADDRESS.fullmatch(text.strip()))


def checked(url: str) -> str:
    """The address without its fragment, which no server is sent."""
    url = url.strip().partition("#")[0]
    try:
        if is_address(url) and _origin(url)[1].encode("idna"):
            return url
    except ValueError:
        pass
    raise InvalidInput("Expected a web address, such as https://example.com/page.")


def server_address(url: str) -> str:
    """The address of an API that will be sent a token, in its one spelling."""
    address = checked(url if "://" in url else f"https://{url.strip()}").rstrip("/")
    parts = urlsplit(address)
    if parts.username or parts.query:
        raise InvalidInput("Give the address alone, and the token with --secret.")
    if parts.scheme == "http" and parts.hostname not in LOOPBACK_HOSTS:
        raise InvalidInput("A token is sent only over https.")
    return address


def same_origin(one: str, other: str) -> bool:
    try:
        return _origin(one) == _origin(other)
    except ValueError:
        return False


def split_password(location: str) -> tuple[str, str | None]:
    """`https://ann:secret@host/` as `https://ann@host/` and `secret`."""
    if match := re.fullmatch(r"(\w+://[^/:]*):([^/]*)(@[^/@]*(?:/.*)?)", location):
        return match[1] + match[3], unquote(match[2]) or None
    return location, None


def resolve(host: str) -> list[str]:
    """Empty if the name is unknown here; a proxy may still know it."""
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None)]
    except (OSError, UnicodeError):
        return []


def is_public(ip: str) -> bool:
    address = ipaddress.ip_address(ip)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast


def _origin(url: str) -> tuple[str, str, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or _DEFAULT_PORTS.get(parts.scheme)
