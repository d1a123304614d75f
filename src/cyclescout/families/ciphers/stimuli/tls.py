"""Ways to call TLS's key derivation and record layer."""

from collections.abc import Iterator
from functools import partial
from random import Random

from cyclescout.families.ciphers.stimuli.ways import Way, calling, keyless, random_bytes, some_length
from cyclescout.families.ciphers.symmetric.tls_reference import Handshake, Writer
from cyclescout.families.ciphers.symmetric.tls_suites import (
    COVERED_BYTES,
    HEADER_BYTES,
    MASTER_BYTES,
    PADS_BYTES,
    RecordLayer,
    record_layers,
)
from cyclescout.families.ciphers.symmetric.tls_traffic import ENTRY, Traffic, drawn_handshake, terms_of
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Record, Run

_RECORD_BYTES = 32
_ROOM_BYTES = 512
_VALUE_BYTES = 32
_LABEL_BYTES = 13
_LEAD_BYTES = 16
_APPLICATION_DATA = 23


def tls_ways(capabilities: frozenset[str]) -> Iterator[Way]:
    for layer in record_layers():
        if layer.needs <= capabilities:
            kind = layer.suite.kind
            makers = {
                ENTRY: _session,
                "cs_tls_prf": _prf,
                "cs_tls_master_secret": _master_secret,
                "cs_tls_set_keys": _set_keys,
                "cs_tls_seal": _seal,
                "cs_tls_open": _open,
                f"cs_tls_{kind}_key": _cipher_key,
                f"cs_tls_{kind}_seal": _seal_body,
                f"cs_tls_{kind}_open": _open_body,
            }
            if layer.mac:
                makers |= {"cs_tls_mac": _mac, "cs_tls_check_mac": _check_mac}
            if kind == "cbc":
                makers |= {"cs_tls_check_padded_mac": _check_padded_mac, "cs_tls_hidden_length_mac": _hidden_length_mac}
            yield from (keyless(routine, partial(make, layer)) for routine, make in makers.items())


def _handshake(random: Random) -> Handshake:
    is_server, is_extended, encrypt_then_mac = (random.random() < 0.5 for _ in range(3))
    premaster_bytes = random.choice((0, MASTER_BYTES))
    return drawn_handshake(
        random, premaster_bytes, is_server=is_server, is_extended=is_extended, encrypt_then_mac=encrypt_then_mac
    )


def _data(random: Random) -> bytes:
    return random.randbytes(random.randint(1, _RECORD_BYTES))


def _keying(layer: RecordLayer, handshake: Handshake, table: Record | None = None) -> Call:
    master, terms = Constant(handshake.master_secret), terms_of(handshake)
    return Call("cs_tls_set_keys", (table or layer.table, Buffer(layer.session_bytes), master, terms))


def _session(layer: RecordLayer, random: Random) -> Run:
    sent, received = (random.randbytes(some_length(random, _RECORD_BYTES, 2)) for _ in range(2))
    return Traffic.of(layer.suite, _handshake(random), sent, received, _RECORD_BYTES).run(layer)


def _prf(layer: RecordLayer, random: Random) -> Run:
    size, value = _VALUE_BYTES * random.randint(1, 4), random_bytes(random, _VALUE_BYTES)
    second = random.choice((value, None))
    seed = Record("cs_tls_seed", {"label": value, "label_bytes": _LABEL_BYTES, "first": value, "second": second})
    return calling("cs_tls_prf", layer.table.fields["prf"], Buffer(size), size, value, _VALUE_BYTES, seed)


def _master_secret(layer: RecordLayer, random: Random) -> Run:
    premaster, terms = random_bytes(random, MASTER_BYTES), terms_of(_handshake(random))
    return calling("cs_tls_master_secret", layer.table, Buffer(MASTER_BYTES), premaster, MASTER_BYTES, terms)


def _set_keys(layer: RecordLayer, random: Random) -> Run:
    return Run(_keying(layer, _handshake(random)))


def _cipher_key(layer: RecordLayer, random: Random) -> Run:
    cipher, key_bytes = layer.table.fields["sealing_cipher"], layer.suite.key_bytes
    direction, key = Buffer(layer.session_bytes), random_bytes(random, key_bytes)
    return calling(f"cs_tls_{layer.suite.kind}_key", cipher, direction, key, key_bytes)


def _seal(layer: RecordLayer, random: Random) -> Run:
    keying, data = _keying(layer, _handshake(random)), _data(random)
    record = Buffer(_ROOM_BYTES), _APPLICATION_DATA, Constant(data), len(data)
    return calling("cs_tls_seal", *keying.arguments[:2], *record, after=[keying])


def _seal_body(layer: RecordLayer, random: Random) -> Run:
    keying, data = _keying(layer, _handshake(random)), _data(random)
    record = Buffer(_ROOM_BYTES), Buffer(COVERED_BYTES), Constant(data), len(data)
    return calling(f"cs_tls_{layer.suite.kind}_seal", *keying.arguments[:2], *record, after=[keying])


def _first_record(layer: RecordLayer, handshake: Handshake, random: Random, *, is_server: bool) -> tuple[bytes, bytes]:
    """Its header and its fragment."""
    (record,) = Writer(layer.suite, handshake, is_server=is_server).records(_data(random), _RECORD_BYTES)
    return record.wire[:HEADER_BYTES], record.wire[HEADER_BYTES:]


def _open(layer: RecordLayer, random: Random) -> Run:
    handshake = _handshake(random)
    keying = _keying(layer, handshake)
    record = _first_record(layer, handshake, random, is_server=not handshake.is_server)
    return calling("cs_tls_open", *keying.arguments[:2], Buffer(_ROOM_BYTES), *map(Constant, record), after=[keying])


def _open_body(layer: RecordLayer, random: Random) -> Run:
    """A call can name only the session's first direction, so that is set up to open this side's own records."""
    handshake, fields = _handshake(random), layer.table.fields
    keying = _keying(
        layer, handshake, Record(layer.table.c_type, {**fields, "sealing_cipher": fields["opening_cipher"]})
    )
    header, fragment = _first_record(layer, handshake, random, is_server=handshake.is_server)
    covered, body_bytes = Buffer(COVERED_BYTES, bytes(8) + header), len(fragment) - layer.suite.explicit_iv_bytes
    record = Buffer(_ROOM_BYTES), covered, Constant(fragment), body_bytes
    return calling(f"cs_tls_{layer.suite.kind}_open", *keying.arguments[:2], *record, after=[keying])


def _keyed_hash(layer: RecordLayer, random: Random) -> tuple[Argument, Argument]:
    return layer.table.fields["mac"], random_bytes(random, PADS_BYTES)


def _mac(layer: RecordLayer, random: Random) -> Run:
    record = Buffer(COVERED_BYTES), Buffer(_ROOM_BYTES), _RECORD_BYTES
    return calling("cs_tls_mac", *_keyed_hash(layer, random), Buffer(_VALUE_BYTES), *record)


def _check_mac(layer: RecordLayer, random: Random) -> Run:
    record = Buffer(COVERED_BYTES), Buffer(_ROOM_BYTES), _RECORD_BYTES
    return calling("cs_tls_check_mac", *_keyed_hash(layer, random), *record)


def _check_padded_mac(layer: RecordLayer, random: Random) -> Run:
    record = Buffer(COVERED_BYTES), Buffer(_ROOM_BYTES), random.randrange(48, _ROOM_BYTES - _LEAD_BYTES, 16)
    return calling("cs_tls_check_padded_mac", *_keyed_hash(layer, random), *record)


def _hidden_length_mac(layer: RecordLayer, random: Random) -> Run:
    size = random.randint(COVERED_BYTES, _ROOM_BYTES)
    message = random_bytes(random, size), size, size
    return calling("cs_tls_hidden_length_mac", *_keyed_hash(layer, random), Buffer(_VALUE_BYTES), *message)
