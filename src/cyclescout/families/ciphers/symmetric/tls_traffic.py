"""A session's secrets and data in both directions, as `tls/session.c` takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Self

from cyclescout.families.ciphers.symmetric.tls_reference import Handshake, SealedRecord, Writer
from cyclescout.families.ciphers.symmetric.tls_suites import MASTER_BYTES, TLS_BUILD, RecordLayer, Suite
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run

ENTRY = "cs_tls_session"
_RANDOM_BYTES = 32


def drawn_handshake(
    random: Random, premaster_bytes: int, *, is_server: bool, is_extended: bool, encrypt_then_mac: bool
) -> Handshake:
    """Without a pre-master secret the session is resumed."""
    secret = random.randbytes(premaster_bytes or MASTER_BYTES)
    client, server, session_hash = (random.randbytes(_RANDOM_BYTES) for _ in range(3))
    hashed = session_hash if is_extended else None
    return Handshake(secret, client, server, hashed, not premaster_bytes, is_server, encrypt_then_mac)


def terms_of(handshake: Handshake) -> Record:
    return Record(
        "cs_tls_terms",
        {
            "client_random": Constant(handshake.client_random),
            "server_random": Constant(handshake.server_random),
            "session_hash": Constant(handshake.session_hash) if handshake.session_hash else None,
            "is_server": int(handshake.is_server),
            "encrypt_then_mac": int(handshake.encrypt_then_mac),
        },
    )


@dataclass(frozen=True, eq=False)
class Traffic:
    suite: Suite
    handshake: Handshake
    data: bytes
    """What this side sends."""
    record_bytes: int
    received: Sequence[SealedRecord]

    @classmethod
    def of(cls, suite: Suite, handshake: Handshake, sent: bytes, received: bytes, record_bytes: int) -> Self:
        peer = Writer(suite, handshake, is_server=not handshake.is_server)
        return cls(suite, handshake, sent, record_bytes, peer.records(received, record_bytes))

    @cached_property
    def received_rooms(self) -> bytes:
        return b"".join(record.room() for record in self.received)

    @cached_property
    def expected(self) -> bytes:
        own = Writer(self.suite, self.handshake, is_server=self.handshake.is_server)
        sent = (record.room() for record in own.records(self.data, self.record_bytes))
        return b"".join((*sent, *(record.opened_room() for record in self.received)))

    @cached_property
    def output(self) -> Buffer:
        """One object, as is `record`, so that the runs of all variants share their memory."""
        return Buffer(len(self.expected))

    @cached_property
    def record(self) -> Record:
        handshake = self.handshake
        return Record(
            "cs_tls_traffic",
            {
                "terms": terms_of(handshake),
                "secret": Constant(handshake.secret),
                "premaster_bytes": 0 if handshake.is_resumed else len(handshake.secret),
                "data": Constant(self.data),
                "data_bytes": len(self.data),
                "record_bytes": self.record_bytes,
                "received": Constant(self.received_rooms),
                "received_bytes": len(self.received_rooms),
            },
        )

    def run(self, layer: RecordLayer, label: str = "") -> Run:
        session = Buffer(layer.session_bytes)
        call = Call(ENTRY, (layer.table, self.record, self.output, session))
        return Run(call, output=self.output, workspace=session, expected=self.expected, label=label, build=TLS_BUILD)
