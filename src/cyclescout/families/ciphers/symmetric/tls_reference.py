"""A session's keys and records, from RFC 5246, 7366 and 7627 and the primitives' own oracles."""

import hmac
from dataclasses import dataclass
from itertools import accumulate, pairwise

from cyclescout.families.ciphers.symmetric.aeads import NONCE_BYTES, TAG_BYTES
from cyclescout.families.ciphers.symmetric.declaration import Message
from cyclescout.families.ciphers.symmetric.tls_suites import HEADER_BYTES, HEADROOM_BYTES, MASTER_BYTES, Suite

_APPLICATION_DATA = b"\x17\x03\x03"


@dataclass(frozen=True)
class Handshake:
    """What it leaves to one side."""

    secret: bytes
    """The pre-master secret, or the master secret of a session that is resumed."""
    client_random: bytes
    server_random: bytes
    session_hash: bytes | None
    """None without the extended master secret."""
    is_resumed: bool
    is_server: bool
    encrypt_then_mac: bool

    @property
    def master_secret(self) -> bytes:
        if self.is_resumed:
            return self.secret
        if self.session_hash:
            return prf(self.secret, b"extended master secret" + self.session_hash, MASTER_BYTES)
        return prf(self.secret, b"master secret" + self.client_random + self.server_random, MASTER_BYTES)


@dataclass(frozen=True)
class SealedRecord:
    wire: bytes
    opened: bytes
    """What opening it leaves as the body of an empty room: its data, and then whatever was decrypted or copied."""
    data_bytes: int

    def room(self) -> bytes:
        return _in_words(self.wire.rjust(HEADROOM_BYTES + len(self.opened), b"\0"))

    def opened_room(self) -> bytes:
        """With the length of the data in its first word."""
        return _in_words(self.data_bytes.to_bytes(HEADROOM_BYTES, "little") + self.opened)


def prf(secret: bytes, seed: bytes, size: int) -> bytes:
    chain, output = seed, b""
    while len(output) < size:
        chain = hmac.digest(secret, chain, "sha256")
        output += hmac.digest(secret, chain + seed, "sha256")
    return output[:size]


class Writer:
    """One side's records of application data."""

    def __init__(self, suite: Suite, handshake: Handshake, *, is_server: bool) -> None:
        self._suite, self._encrypt_then_mac = suite, handshake.encrypt_then_mac
        sizes = (suite.mac_bytes, suite.mac_bytes, suite.key_bytes, suite.key_bytes, *[suite.fixed_iv_bytes] * 2)
        seed = b"key expansion" + handshake.server_random + handshake.client_random
        block = prf(handshake.master_secret, seed, sum(sizes))
        parts = [block[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
        self._mac_key, self._key, self._iv = parts[1::2] if is_server else parts[::2]

    def records(self, data: bytes, record_bytes: int) -> list[SealedRecord]:
        pieces = [data[at : at + record_bytes] for at in range(0, len(data), record_bytes)]
        if self._suite.kind == "stream":
            return self._streamed(pieces)
        seal = self.with_aead if self._suite.kind == "aead" else self.with_cbc
        return [seal(number, piece) for number, piece in enumerate(pieces)]

    def with_aead(self, number: int, data: bytes) -> SealedRecord:
        nonce = (int.from_bytes(self._iv.ljust(NONCE_BYTES, b"\0")) ^ number).to_bytes(NONCE_BYTES)
        sealed = self._suite.cipher.expected(Message("aead", data, self._key, nonce, _covered(number, data)))
        explicit = nonce[NONCE_BYTES - self._suite.explicit_iv_bytes :]
        return SealedRecord(_framed(explicit + sealed), data + bytes(TAG_BYTES), len(data))

    def with_cbc(self, number: int, data: bytes, padding: bytes | None = None) -> SealedRecord:
        """By default with the shortest padding."""
        block_bytes = self._suite.explicit_iv_bytes
        plain = data if self._encrypt_then_mac else data + self._mac(number, data)
        count = block_bytes - len(plain) % block_bytes
        plain += bytes([count - 1]) * count if padding is None else padding
        chained = Message("cbc", number.to_bytes(block_bytes) + plain, self._key, bytes(block_bytes))
        fragment = self._suite.cipher.expected(chained)
        outer_mac = self._mac(number, fragment) if self._encrypt_then_mac else b""
        return SealedRecord(_framed(fragment + outer_mac), plain + outer_mac, len(data))

    def _streamed(self, pieces: list[bytes]) -> list[SealedRecord]:
        """The key stream runs on from record to record."""
        plains = [piece + self._mac(number, piece) for number, piece in enumerate(pieces)]
        stream = self._suite.cipher.expected(Message("stream", b"".join(plains), self._key))
        return [
            SealedRecord(_framed(stream[end - len(plain) : end]), plain, len(piece))
            for piece, plain, end in zip(pieces, plains, accumulate(map(len, plains)), strict=True)
        ]

    def _mac(self, number: int, content: bytes) -> bytes:
        assert self._suite.mac
        return self._suite.mac.expected(Message("hmac", _covered(number, content) + content, self._mac_key))


def _framed(fragment: bytes) -> bytes:
    return _APPLICATION_DATA + len(fragment).to_bytes(2) + fragment


def _covered(number: int, content: bytes) -> bytes:
    return number.to_bytes(8) + _framed(content)[:HEADER_BYTES]


def _in_words(room: bytes) -> bytes:
    return room + bytes(-len(room) % 4)
