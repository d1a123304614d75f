"""The records of a connection, as `cryptography` protects them, and the run that must make and read the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Self

from cyclescout.families.ciphers.symmetric.aeads import NONCE_BYTES, TAG_BYTES
from cyclescout.families.protocols.tls13.suites import RECORDS_BUILD, Cipher, Suite
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run

ALERT, HANDSHAKE, APPLICATION_DATA = 21, 22, 23
HEADER_BYTES = 5
HEADROOM_BYTES = 8
OVERHEAD_BYTES = HEADER_BYTES + 1 + TAG_BYTES

Content = tuple[int, int]
"""A record's type, and the length of its data."""


def fragments(size_bytes: int, record_bytes: int) -> list[int]:
    return [min(record_bytes, size_bytes - start) for start in range(0, size_bytes, record_bytes)]


def room_of(record: bytes) -> bytes:
    room = bytes(HEADROOM_BYTES - HEADER_BYTES) + record
    return room + bytes(-len(room) % 4)


def header_for(inner: bytes) -> bytes:
    return bytes([APPLICATION_DATA, 3, 3]) + (len(inner) + TAG_BYTES).to_bytes(2)


@dataclass(frozen=True)
class Direction:
    suite: Suite
    keys: bytes
    inners: Sequence[bytes]
    """Each record's data, type and padding."""

    @classmethod
    def drawn(cls, suite: Suite, random: Random, contents: Sequence[Content]) -> Self:
        inners = [random.randbytes(size_bytes) + bytes([kind]) for kind, size_bytes in contents]
        return cls(suite, random.randbytes(suite.keys_bytes), inners)

    @cached_property
    def records(self) -> list[bytes]:
        aead, iv = self.suite.aead.oracle(self.keys[:-NONCE_BYTES]), int.from_bytes(self.keys[-NONCE_BYTES:])
        return [
            header_for(inner) + aead.encrypt((iv ^ sequence).to_bytes(NONCE_BYTES), inner, header_for(inner))
            for sequence, inner in enumerate(self.inners)
        ]

    @property
    def plain_rooms(self) -> bytes:
        return b"".join(room_of(header_for(inner) + inner + bytes(TAG_BYTES)) for inner in self.inners)

    @property
    def sealed_rooms(self) -> bytes:
        return b"".join(map(room_of, self.records))


@dataclass(frozen=True)
class Epoch:
    sending: Direction
    receiving: Direction

    @cached_property
    def record(self) -> Record:
        plain, received = self.sending.plain_rooms, self.receiving.sealed_rooms
        return Record(
            "cs_tls13_epoch",
            {
                "sending_keys": Constant(self.sending.keys),
                "receiving_keys": Constant(self.receiving.keys),
                "plain": Constant(plain),
                "plain_bytes": len(plain),
                "received": Constant(received),
                "received_bytes": len(received),
            },
        )

    def output(self) -> Iterator[bytes]:
        yield self.sending.sealed_rooms
        for inner in self.receiving.inners:
            yield len(inner.rstrip(b"\0")).to_bytes(HEADROOM_BYTES, "little") + inner
            yield bytes(TAG_BYTES + -len(inner) % 4)


@dataclass(frozen=True)
class Connection:
    handshake: Epoch
    application: Epoch

    @cached_property
    def expected(self) -> bytes:
        return b"".join((*self.handshake.output(), *self.application.output()))

    @cached_property
    def record(self) -> Record:
        epochs = {"handshake": self.handshake.record, "application": self.application.record}
        return Record("cs_tls13_connection", epochs)

    def run(self, cipher: Cipher, label: str = "") -> Run:
        output, workspace = Buffer(len(self.expected)), Buffer(2 * cipher.direction_bytes)
        call = Call("cs_tls13_whole_connection", (cipher.table, self.record, output, workspace))
        return Run(call, (), output, workspace, self.expected, label, RECORDS_BUILD)
