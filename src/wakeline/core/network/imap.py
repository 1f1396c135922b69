"""A session with a mail server that can only read.

It has no way to send STORE, APPEND, COPY, MOVE or EXPUNGE. Folders are opened with EXAMINE and
messages fetched with PEEK, so that not even the mark of being read changes.
"""

import contextlib
import imaplib
import ipaddress
import logging
import re
import socket
import ssl
import threading
from collections.abc import Collection, Iterator
from datetime import UTC, date, datetime
from typing import Any, NamedTuple, Self
from urllib.parse import unquote, urlsplit

from wakeline.core.clock import now
from wakeline.core.errors import Forbidden, InvalidInput, NotFound, Unauthorized, Unavailable
from wakeline.core.network.addresses import LOOPBACK_HOSTS
from wakeline.core.network.requests import MOST_SECONDS, Log
from wakeline.core.patterns import lazy_regex

STOP_CHECK_SECONDS = 0.5

_PORTS = {"imaps": 993, "imap": 143}
_COUNTERS = ("UIDVALIDITY", "UIDNEXT", "MESSAGES")
_FOR_NOW = lazy_regex(r"\[(?:UNAVAILABLE|LIMIT|INUSE|SERVERBUG)\]")  # RFC 5530

logging.getLogger("imapclient").setLevel(logging.ERROR)  # it would log what it reads
imaplib._MAXLINE = 20_000_000  # type: ignore[attr-defined]  # a search lists its UIDs on one line


class ImapAccount(NamedTuple):
    scheme: str
    user: str
    host: str
    port: int

    @classmethod
    def at(cls, location: str) -> Self:
        """`imaps://USER@HOST`. The scheme may be left out where the user is a mail address."""
        location = location.strip()
        is_bare = "://" not in location and location.count("@") == 2
        with contextlib.suppress(ValueError):
            url = urlsplit(f"imaps://{location}" if is_bare else location)
            user, host = unquote(url.username or ""), url.hostname or ""
            is_whole = user and user.isprintable() and host.encode("idna") and " " not in host
            has_more = url.password or url.path.strip("/") or url.query or url.fragment
            if url.scheme in _PORTS and is_whole and not has_more:
                return cls(url.scheme, user, host, url.port or _PORTS[url.scheme])
        raise InvalidInput(
            "Name the account and its server, as in imaps://ann@example.com@imap.example.com."
        )

    def __str__(self) -> str:
        user = re.sub(r"[%:/?#\[\] ]", lambda found: f"%{ord(found[0]):02X}", self.user)
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == _PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{user}@{host}{port}"


class ImapFolder(NamedTuple):
    name: str
    path: list[str]  # its name, level by level
    flags: set[str]  # in lower case, such as `\sent`


class Counters(NamedTuple):
    """They change whenever a message comes to a folder or leaves it."""

    validity: int
    next_uid: int
    messages: int


class Envelope(NamedTuple):
    uid: int
    arrived: datetime
    size: int
    headers: bytes


class ImapSession:
    """`with ImapSession(…) as session`. Once `stop` is set, whatever is under way is cut.

    A folder that the server will not open is NotFound. Any other failure is Unavailable.
    """

    def __init__(self, account: ImapAccount, log: Log, stop: threading.Event) -> None:
        self._account, self._log, self._stop = account, log, stop
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        import httpx  # for the same trusted issuers as every other request
        from imapclient import IMAPClient

        scheme, _, host, port = self._account
        self._tls = httpx.create_ssl_context()
        with self._asking("CONNECT"):
            self._client: Any = IMAPClient(
                host, port, ssl=scheme == "imaps", ssl_context=self._tls, timeout=MOST_SECONDS
            )
        self._client.normalise_times = False
        self._client._imap.debug = 0  # it would format each line for a log that is off
        threading.Thread(target=self._watch, name="imap", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        with contextlib.suppress(OSError):
            self._client.shutdown()

    def sign_in(self, secret: str, *, is_token: bool = False) -> None:
        from imapclient.exceptions import LoginError

        client, user = self._client, self._account.user
        if not secret.isprintable():
            raise Unauthorized("The password or token holds a character that it cannot.")
        with self._asking("LOGIN", is_logged=True):
            self._secure()
            try:
                if is_token and self.offers("AUTH=XOAUTH2"):
                    client.oauth2_login(user, secret)
                elif is_token:
                    client.oauthbearer_login(user, secret)
                elif self.offers("AUTH=PLAIN"):  # unlike LOGIN, it takes any character
                    client.plain_login(user, secret)
                else:
                    client.login(user, secret)
            except (LoginError, UnicodeError) as error:
                if isinstance(error.__context__, imaplib.IMAP4.abort) or _FOR_NOW.search(
                    str(error)
                ):
                    raise
                what = "token" if is_token else "password"
                raise Unauthorized(f"{self._account.host} refused the {what}.") from None

    def _secure(self) -> None:
        """The peer is judged as well as its name, which may resolve to anything."""
        scheme, _, host, _ = self._account
        peer = ipaddress.ip_address(self._client.socket().getpeername()[0])
        is_local = host in LOOPBACK_HOSTS and peer.is_loopback
        if scheme == "imaps" or (is_local and not self.offers("LOGINDISABLED")):
            return
        if not self.offers("STARTTLS"):
            raise Forbidden(f"{host} offers no encryption here, so nothing was sent. Try imaps://.")
        self._client.starttls(self._tls)

    def offers(self, capability: str) -> bool:
        with self._asking("CAPABILITY"):
            return bool(self._client.has_capability(capability))

    def folders(self) -> list[ImapFolder]:
        with self._asking("LIST"):
            return [
                ImapFolder(
                    name,
                    name.split(separator.decode()) if separator else [name],
                    {flag.decode(errors="replace").lower() for flag in flags},
                )
                for flags, separator, name in self._client.list_folders()
            ]

    def counters(self, folder: str) -> Counters:
        """Of a folder that is not open."""
        with self._asking("STATUS", "this folder"):
            found = self._client.folder_status(folder, _COUNTERS)
            return Counters(*(found.get(name.encode(), 0) for name in _COUNTERS))

    def open(self, folder: str) -> Counters:
        with self._asking("EXAMINE", "this folder"):
            found = self._client.select_folder(folder, readonly=True)
            return Counters(*(found.get(it, 0) for it in (b"UIDVALIDITY", b"UIDNEXT", b"EXISTS")))

    def uids_since(self, day: date) -> list[int]:
        """In the open folder, but for drafts and what is marked as deleted."""
        with self._asking("SEARCH"):
            return list(self._client.search(["UNDELETED", "UNDRAFT", "SINCE", day]))

    def envelopes(self, uids: Collection[int], headers: Collection[str]) -> list[Envelope]:
        wanted = ["INTERNALDATE", "RFC822.SIZE", f"BODY.PEEK[HEADER.FIELDS ({' '.join(headers)})]"]
        return [
            Envelope(uid, _zoned(it.get(b"INTERNALDATE")), it.get(b"RFC822.SIZE", 0), content)
            for uid, it, content in self._fetch(uids, wanted)
        ]

    def messages(self, uids: Collection[int], most_bytes: int) -> dict[int, bytes]:
        """The beginning of each that is still there."""
        found = self._fetch(uids, [f"BODY.PEEK[]<0.{most_bytes}>"])
        return {uid: content for uid, _, content in found}

    def _fetch(self, uids: Collection[int], wanted: list[str]) -> Iterator[tuple[int, Any, bytes]]:
        """A server refuses the whole request for one damaged message, so it is asked in halves."""
        uids = sorted(uids)
        try:
            with self._asking("FETCH", "a message", is_logged=True):
                found = self._client.fetch(uids, wanted)
        except NotFound:
            for half in (uids[::2], uids[1::2]) if len(uids) > 1 else ():
                yield from self._fetch(half, wanted)
            return
        for uid, parts in found.items():
            content = next((it for name, it in parts.items() if name.startswith(b"BODY[")), None)
            if isinstance(content, bytes):
                yield uid, parts, content

    def wait(self, seconds: float) -> bool:
        """Whether the server told of a change in the open folder. Without IDLE it never does."""
        if not self.offers("IDLE"):
            self._stop.wait(seconds)
            return False
        with self._asking("IDLE"):
            self._client.idle()
            news = self._client.idle_check(seconds) + self._client.idle_done()[1]
        return any(isinstance(each[0], int) for each in news)  # `* 4 EXISTS`, not `* OK Still here`

    @contextlib.contextmanager
    def _asking(
        self, command: str, subject: str = "", *, is_logged: bool = False
    ) -> Iterator[None]:
        """A server's own words may quote mail, so they are not passed on."""
        host = self._account.host
        if self._stop.is_set():
            raise Unavailable("The source was stopped.")
        try:
            yield
        except (Unauthorized, Forbidden) as error:
            self._log("request", f"{command} {host} {error.code}")
            raise
        except (OSError, ValueError, imaplib.IMAP4.error) as error:
            if subject and type(error) is imaplib.IMAP4.error and not _FOR_NOW.search(str(error)):
                raise NotFound(f"{host} refuses to open {subject}.") from None
            if not self._stop.is_set():
                self._log("request", f"{command} {host} {Unavailable.code}")
            raise Unavailable(f"{host} {_explain(error, command)}. Nothing is lost.") from None
        if is_logged:
            self._log("request", f"{command} {host} OK")

    def _watch(self) -> None:
        while not self._closed.wait(STOP_CHECK_SECONDS):
            if self._stop.is_set():
                with contextlib.suppress(OSError):  # beneath TLS, which another thread is inside
                    socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)


def _zoned(moment: datetime | None) -> datetime:
    return moment.astimezone(UTC) if moment else now()


def _explain(error: Exception, command: str) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return "has a certificate that is not trusted; name its issuer's in SSL_CERT_FILE"
    if isinstance(error, TimeoutError):
        return f"did not answer within {MOST_SECONDS} seconds. Check the network and the port"
    if command == "CONNECT" and isinstance(error, ssl.SSLError):
        return "does not begin with TLS on this port. Try imap:// for STARTTLS"
    if command == "CONNECT":
        return "cannot be reached. Check the network and the port"
    is_dropped = isinstance(error, OSError | imaplib.IMAP4.abort)
    what = "dropped the connection" if is_dropped else f"refused the command {command}"
    return f"{what}. It will be asked again"
