"""The inputs of a key schedule, what RFC 8446 derives from them, and the run that must find the same."""

import hashlib
import hmac
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cyclescout.families.ciphers.symmetric.aeads import NONCE_BYTES
from cyclescout.families.protocols.tls13.suites import KEYS_BUILD, Schedule, Suite
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run

TICKET_NONCE_BYTES = 8
_FINISHED = 20


def expand_label(suite: Suite, secret: bytes, label: bytes, context: bytes = b"", length: int = 0) -> bytes:
    """Of no more than one block, which is the default."""
    length = length or suite.secret_bytes
    info = length.to_bytes(2) + b"".join(bytes([len(part)]) + part for part in (b"tls13 " + label, context))
    return hmac.digest(secret, info + b"\1", suite.hash.name)[:length]


def traffic_keys(suite: Suite, secret: bytes) -> bytes:
    key = expand_label(suite, secret, b"key", length=suite.key_bytes)
    return key + expand_label(suite, secret, b"iv", length=NONCE_BYTES)


@dataclass(frozen=True)
class Flight:
    """What a side sends before its Finished."""

    signed: bytes
    certificate_verify: bytes = b""

    @cached_property
    def record(self) -> Record:
        lengths = {"signed_bytes": len(self.signed), "verify_bytes": len(self.certificate_verify)}
        return Record("cs_tls13_flight", {"messages": Constant(self.signed + self.certificate_verify), **lengths})


@dataclass(frozen=True, kw_only=True)
class Handshake:
    suite: Suite
    psk: bytes = b""
    is_external: bool = False
    shared: bytes
    hellos: bytes
    bound_bytes: int = 0
    """How much of the hellos a binder covers."""
    server: Flight
    client: Flight
    nonces: bytes = b""
    """Of the tickets."""

    @property
    def tickets(self) -> int:
        return len(self.nonces) // TICKET_NONCE_BYTES

    @cached_property
    def expected(self) -> bytes:
        return b"".join(self._derived())

    @cached_property
    def record(self) -> Record:
        return Record(
            "cs_tls13_handshake",
            {
                "psk": Constant(self.psk),
                "psk_bytes": len(self.psk),
                "is_external": int(self.is_external),
                "shared": Constant(self.shared),
                "shared_bytes": len(self.shared),
                "hellos": Constant(self.hellos),
                "bound_bytes": self.bound_bytes,
                "hello_bytes": len(self.hellos),
                "server": self.server.record,
                "client": self.client.record,
                "nonces": Constant(self.nonces),
                "tickets": self.tickets,
            },
        )

    def run(self, schedule: Schedule, label: str = "") -> Run:
        output, workspace = Buffer(len(self.expected)), Buffer(schedule.size_bytes)
        call = Call("cs_tls13_whole_handshake", (schedule.table, self.record, output, workspace))
        return Run(call, (), output, workspace, self.expected, label, KEYS_BUILD)

    def _derived(self) -> Iterator[bytes]:
        suite, name, zeros = self.suite, self.suite.hash.name, bytes(self.suite.secret_bytes)
        transcript = bytearray(self.hellos)

        def derive(secret: bytes, label: bytes, messages: bytes | bytearray) -> bytes:
            return expand_label(suite, secret, label, hashlib.new(name, messages).digest())

        def finished(secret: bytes, messages: bytes | bytearray) -> bytes:
            return hmac.digest(expand_label(suite, secret, b"finished"), hashlib.new(name, messages).digest(), name)

        def sent(flight: Flight, secret: bytes) -> Iterator[bytes]:
            transcript.extend(flight.signed)
            if flight.certificate_verify:
                yield hashlib.new(name, transcript).digest()
                transcript.extend(flight.certificate_verify)
            message = bytes([_FINISHED, 0, 0, suite.secret_bytes]) + finished(secret, transcript)
            transcript.extend(message)
            yield message

        early = hmac.digest(zeros, self.psk or zeros, name)
        if self.bound_bytes:
            binder_key = derive(early, b"ext binder" if self.is_external else b"res binder", b"")
            yield finished(binder_key, self.hellos[: self.bound_bytes])
        middle = hmac.digest(derive(early, b"derived", b""), self.shared or zeros, name)
        client, server = (derive(middle, label, transcript) for label in (b"c hs traffic", b"s hs traffic"))
        yield traffic_keys(suite, client) + traffic_keys(suite, server)
        yield from sent(self.server, server)
        master = hmac.digest(derive(middle, b"derived", b""), zeros, name)
        secrets = [derive(master, label, transcript) for label in (b"c ap traffic", b"s ap traffic", b"exp master")]
        yield from (*secrets, traffic_keys(suite, secrets[0]), traffic_keys(suite, secrets[1]))
        yield from sent(self.client, client)
        yield (resumption := derive(master, b"res master", transcript))
        for start in range(0, len(self.nonces), TICKET_NONCE_BYTES):
            yield expand_label(suite, resumption, b"resumption", self.nonces[start : start + TICKET_NONCE_BYTES])
