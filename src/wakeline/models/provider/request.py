"""One request to a local address, through no proxy and with no name looked up."""

import contextlib
import ssl
from collections.abc import Callable, Generator, Iterable, Iterator

import httpx

from wakeline.core.errors import TooLarge
from wakeline.core.network.wire import Wire
from wakeline.models.provider.address import Address, Nonsense, ProviderError

MOST_BYTES = 4_000_000
CONNECT_SECONDS = 2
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
    tls = address.is_tls and ssl.create_default_context()
    client = httpx.Client(
        transport=httpx.HTTPTransport(verify=tls, uds=address.socket_file),
        timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
        trust_env=False,
    )
    with Wire(client, interruption) as wire:
        try:
            with _send(wire, address, path, body) as response:
                _require_success(response.status_code)
                yield from _split(wire.read(response, MOST_BYTES))
        except TooLarge:
            raise Nonsense("sent too much") from None
        except httpx.HTTPError:
            raise ProviderError(wire.cut_for or "sent a broken answer") from None


def _send(
    wire: Wire, address: Address, path: str, body: bytes | None
) -> contextlib.closing[httpx.Response]:
    scheme = "https" if address.is_tls else "http"
    named = httpx.URL(scheme=scheme, host=address.host, port=address.port, path=address.path + path)
    for ip in address.ips:
        request = wire.client.build_request(
            "POST" if body else "GET",
            named.copy_with(host=ip),
            headers={"Host": named.netloc.decode(), "Content-Type": "application/json"},
            content=body,
            extensions={"sni_hostname": address.host},
        )
        # Python for Windows has no Unix sockets, and says so with an AttributeError.
        with contextlib.suppress(httpx.ConnectError, httpx.ConnectTimeout, AttributeError):
            return wire.send(request)
    raise ProviderError("cannot be reached")


def _require_success(status: int) -> None:
    if 300 <= status < 400:
        raise ProviderError("answered with a redirect, which is never followed")
    if status != 200:
        raise ProviderError(f"answered with status {status}{_ADVICE.get(status, '')}")


def _split(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Not httpx's `iter_lines`, which has no bound and also splits at U+2028 inside JSON."""
    rest = b""
    for chunk in chunks:
        *whole, rest = (rest + chunk).split(b"\n")
        yield from (line + b"\n" for line in whole)
    if rest:
        yield rest
