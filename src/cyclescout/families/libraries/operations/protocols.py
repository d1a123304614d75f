"""The key schedule and the records of TLS 1.3, as calls of a hash and of an AEAD."""

from collections.abc import Iterator
from random import Random

from cyclescout.explorer.spaces.space import Parameters
from cyclescout.families.libraries.operations.messages import under_fresh_keys, under_one_key
from cyclescout.families.libraries.operations.step import Step
from cyclescout.families.protocols.spaces.key_schedule import KeyScheduleStage
from cyclescout.families.protocols.spaces.records import MESSAGE_HEAD_BYTES, RecordsStage
from cyclescout.families.protocols.tls13.handshakes import TICKET_NONCE_BYTES, Handshake
from cyclescout.families.protocols.tls13.suites import SUITES
from cyclescout.families.protocols.tls13.traffic import HEADER_BYTES

_TRANSCRIPT_LABELS = ("c hs traffic", "s hs traffic", "c ap traffic", "s ap traffic", "exp master", "res master")
_TRAFFIC_SECRETS = 4


def steps_of(stage: KeyScheduleStage | RecordsStage, winner: Parameters, random: Random) -> Iterator[Step]:
    suite = SUITES[str(winner["suite"])]
    if isinstance(stage, KeyScheduleStage):
        handshake = stage.drawn(suite, random)
        yield from under_fresh_keys(suite.hash, 0, _digested(handshake), random)
        yield from under_fresh_keys(suite.hash, suite.secret_bytes, _authenticated(handshake), random)
        return
    connection, use = stage.drawn(suite, random), (suite.aead, "aead", suite.key_bytes)
    for epoch in connection.handshake, connection.application:
        for direction, is_received in (epoch.sending, False), (epoch.receiving, True):
            lengths = map(len, direction.inners)
            yield from under_one_key(*use, lengths, random, decrypting=is_received, associated_bytes=HEADER_BYTES)


def _digested(handshake: Handshake) -> Iterator[int]:
    """The transcript is hashed once. Each digest on the way finishes a copy of the state, as that of nothing does."""
    flights = handshake.server, handshake.client
    finished_bytes = MESSAGE_HEAD_BYTES + handshake.suite.secret_bytes
    yield len(handshake.hellos) + sum(len(own.signed + own.certificate_verify) + finished_bytes for own in flights)
    # After the hellos and the server's Finished, before each Finished, and before each signature.
    yield from [0] * (4 + sum(1 for flight in flights if flight.certificate_verify))
    if handshake.bound_bytes:
        yield handshake.bound_bytes


def _authenticated(handshake: Handshake) -> Iterator[int]:
    """The length of each HMAC's message in RFC 8446, 7.1 and 7.3."""
    secret_bytes = handshake.suite.secret_bytes

    def expansion(label: str, context_bytes: int = 0) -> int:
        return 2 + 1 + len(f"tls13 {label}") + 1 + context_bytes + 1

    yield from (len(extracted) or secret_bytes for extracted in (handshake.psk, handshake.shared, b""))
    yield from (expansion(label, secret_bytes) for label in ("derived", "derived", *_TRANSCRIPT_LABELS))
    yield from (expansion("key"), expansion("iv")) * _TRAFFIC_SECRETS
    if handshake.bound_bytes:
        yield expansion("res binder", secret_bytes)
    yield from (expansion("finished"), secret_bytes) * (3 if handshake.bound_bytes else 2)
    yield from [expansion("resumption", TICKET_NONCE_BYTES)] * handshake.tickets
