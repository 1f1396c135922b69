"""One HTTP request to a local address, bounded in time and size.

`http.client` knows no proxies and follows no redirects, which is why it is used here.
"""

import http.client
import socket
import ssl
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress

from wakeline.models.provider.address import Address
from wakeline.models.provider.errors import Nonsense, ProviderError

MOST_BYTES = 4_000_000
WATCH_SECONDS = 0.05
_ADVICE = {
    400: "; its context may be too short, or it may not take a JSON schema",
    401: "; it must not ask for a key",
    404: "; check the address and the model's name",
    503: "; it may still be loading its model",
}


def lines(
    address: Address, path: str, body: bytes | None, interruption: Callable[[], str | None]
) -> Generator[bytes, None, None]:
    """The lines of the response. It ends with the reason that `interruption` gives, if it does."""
    try:
        with _connect(address) as link, _watched(link, interruption):
            yield from _read(_send(link, address, path, body))
    except (OSError, http.client.HTTPException, ValueError):
        raise ProviderError("sent a broken answer") from None


def _connect(address: Address) -> socket.socket:
    targets: list[tuple[int, str | tuple[str, int]]] = [
        (socket.AF_INET6 if ":" in ip else socket.AF_INET, (ip, address.port)) for ip in address.ips
    ]
    if address.socket_file:
        targets = [(socket.AF_UNIX, address.socket_file)] if hasattr(socket, "AF_UNIX") else []
    for family, target in targets:
        with suppress(OSError), socket.socket(family) as link:
            link.settimeout(2)
            link.connect(target)
            return _secured(link.dup(), address)
    raise ProviderError("cannot be reached")


def _secured(link: socket.socket, address: Address) -> socket.socket:
    if address.is_tls:
        link = ssl.create_default_context().wrap_socket(link, server_hostname=address.host)
    link.settimeout(None)
    return link


@contextmanager
def _watched(link: socket.socket, interruption: Callable[[], str | None]) -> Iterator[None]:
    """A timeout covers one read, so it would never stop a server that drips its answer."""
    done, reasons = threading.Event(), []

    def watch() -> None:
        while not done.wait(WATCH_SECONDS):
            if reason := interruption():
                reasons.append(reason)
                with suppress(OSError):
                    link.shutdown(socket.SHUT_RDWR)
                return

    threading.Thread(target=watch, name="provider", daemon=True).start()
    try:
        yield
    finally:
        done.set()
        if reasons:
            raise ProviderError(reasons[0])


def _send(
    link: socket.socket, address: Address, path: str, body: bytes | None
) -> http.client.HTTPResponse:
    connection = http.client.HTTPConnection(address.host, address.port)
    connection.sock = link
    method = "POST" if body else "GET"
    connection.request(method, address.path + path, body, {"Content-Type": "application/json"})
    # Not `getresponse`, which may close the socket that the watcher needs.
    response = http.client.HTTPResponse(link, method=method)
    connection.sock = None
    return response


def _read(response: http.client.HTTPResponse) -> Iterator[bytes]:
    with response:
        response.begin()
        if 300 <= response.status < 400:
            raise ProviderError("answered with a redirect, which is never followed")
        if response.status != 200:
            advice = _ADVICE.get(response.status, "")
            raise ProviderError(f"answered with status {response.status}{advice}")
        left = MOST_BYTES
        while line := response.readline(left + 1):
            if (left := left - len(line)) < 0:
                raise Nonsense("sent too much")
            yield line
