"""The age file format (c2sp.org/age) with a passphrase, as streams.

pyrage holds the whole file in memory when it is given a passphrase, so the framing is done here.
"""

import base64
import hmac
import io
import os
from typing import TYPE_CHECKING, BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from wakeline.core.errors import InvalidInput, Unreadable
from wakeline.core.patterns import lazy_regex

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

CHUNK, TAG = 64 * 1024, 16
WORK_FACTOR, MOST_WORK_FACTOR = 18, 20  # scrypt takes 2**factor kibibytes
HEADER = lazy_regex(
    rb"(age-encryption\.org/v1\n-> scrypt ([\w+/]{22}) ([1-9]\d?)\n([\w+/]{43})\n---)"
    rb" ([\w+/]{43})\n"
)


class Encrypting(io.RawIOBase):
    """Only `finish` writes the last chunk, so a file that was cut short never decrypts."""

    def __init__(self, file: BinaryIO, passphrase: str) -> None:
        file_key, salt, nonce = os.urandom(16), os.urandom(16), os.urandom(16)
        wrapped = _wrapper(passphrase, salt, WORK_FACTOR).encrypt(bytes(12), file_key, None)
        stanza = b"-> scrypt %b %d\n%b" % (_encode(salt), WORK_FACTOR, _encode(wrapped))
        header = b"age-encryption.org/v1\n%b\n---" % stanza
        file.write(b"%b %b\n%b" % (header, _encode(_mac(file_key, header)), nonce))
        self._file, self._cipher = file, ChaCha20Poly1305(_derive(file_key, nonce, b"payload"))
        self._held, self._count = bytearray(), 0

    def writable(self) -> bool:
        return True

    def write(self, data: "ReadableBuffer") -> int:
        self._held += data
        while len(self._held) > CHUNK:
            self._seal(is_last=False)
        return len(memoryview(data))

    def finish(self) -> None:
        self._seal(is_last=True)

    def _seal(self, is_last: bool) -> None:
        chunk = bytes(self._held[:CHUNK])
        self._file.write(self._cipher.encrypt(_nonce(self._count, is_last), chunk, None))
        del self._held[:CHUNK]
        self._count += 1


class Decrypting(io.RawIOBase):
    """Truncation shows only at the end: trust nothing until all has been read."""

    def __init__(self, file: BinaryIO, passphrase: str) -> None:
        parts = HEADER.fullmatch(b"".join(file.readline(100) for _ in range(4)))
        if not parts or int(parts[3]) > MOST_WORK_FACTOR or b"_" in parts[0]:
            raise Unreadable("That is not a Wakeline archive: it is not an age passphrase file.")
        header, salt, factor, wrapped, mac = parts.groups()
        try:
            wrapper = _wrapper(passphrase, _decode(salt), int(factor))
            file_key = wrapper.decrypt(bytes(12), _decode(wrapped), None)
        except InvalidTag:
            raise InvalidInput("The passphrase is wrong.") from None
        if not hmac.compare_digest(_decode(mac), _mac(file_key, header)):
            raise _damaged()
        self._cipher = ChaCha20Poly1305(_derive(file_key, file.read(16), b"payload"))
        self._file, self._count = file, 0
        self._ahead: bytes | None = file.read(CHUNK + TAG)
        self._held = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        while not (size := self._held.readinto(buffer)) and self._ahead is not None:
            chunk, self._ahead = self._ahead, self._file.read(CHUNK + TAG) or None
            try:
                nonce = _nonce(self._count, is_last=self._ahead is None)
                self._held = io.BytesIO(self._cipher.decrypt(nonce, chunk, None))
            except InvalidTag:
                raise _damaged() from None
            self._count += 1
        return size


def _damaged() -> Unreadable:
    return Unreadable("The archive is damaged or cut short.")


def _wrapper(passphrase: str, salt: bytes, factor: int) -> ChaCha20Poly1305:
    scrypt = Scrypt(b"age-encryption.org/v1/scrypt" + salt, 32, 2**factor, 8, 1)
    return ChaCha20Poly1305(scrypt.derive(passphrase.encode()))


def _derive(file_key: bytes, salt: bytes, purpose: bytes) -> bytes:
    return HKDF(SHA256(), 32, salt, purpose).derive(file_key)


def _mac(file_key: bytes, header: bytes) -> bytes:
    return hmac.digest(_derive(file_key, b"", b"header"), header, "sha256")


def _nonce(count: int, is_last: bool) -> bytes:
    return count.to_bytes(11) + bytes([is_last])


def _encode(data: bytes) -> bytes:
    return base64.b64encode(data).rstrip(b"=")


def _decode(text: bytes) -> bytes:
    return base64.b64decode(text + b"==")
