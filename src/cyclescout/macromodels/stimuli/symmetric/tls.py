"""Ways to call TLS's key derivation and record layer."""

from collections.abc import Iterator
from random import Random

from cyclescout.macromodels.stimuli.symmetric.ways import Way, calling, random_bytes, some_length
from cyclescout.native.calls import Buffer, Record, Run
from cyclescout.native.library.symmetric.tls_suites import ENTRY, SECRET_BYTES, RecordLayer, Session, record_layers

_RECORD_BYTES = 32
_LABEL_BYTES = _COVERED_BYTES = 13
_CHUNK_BYTES = 32


def tls_ways(capabilities: frozenset[str]) -> Iterator[Way]:
    for layer in record_layers():
        if layer.needs <= capabilities:
            yield from _layer_ways(layer)


def _layer_ways(layer: RecordLayer) -> Iterator[Way]:
    suite = layer.suite

    def session(random: Random) -> Session:
        return Session.drawn(random, some_length(random, _RECORD_BYTES, 4), _RECORD_BYTES, random.random() < 0.5)

    def whole(random: Random, key_bytes: int) -> Run:
        return layer.run(session(random))

    def set_keys(random: Random, key_bytes: int) -> Run:
        return layer.key_setup(session(random))

    def prf(random: Random, key_bytes: int) -> Run:
        table, state, *_ = set_keys(random, key_bytes).call.arguments
        assert isinstance(table, Record)
        size = _CHUNK_BYTES * random.randint(2, 4)
        given = (random_bytes(random, each) for each in (SECRET_BYTES, _LABEL_BYTES, _CHUNK_BYTES, _CHUNK_BYTES))
        return calling("cs_tls_prf", table.fields["prf"], state, Buffer(size), size, *given)

    def set_key(random: Random, key_bytes: int) -> Run:
        table, state, *_ = set_keys(random, key_bytes).call.arguments
        return calling(f"cs_tls_{suite.kind}_key", table, state, random_bytes(random, suite.key_bytes))

    def protecting(routine: str) -> Way:
        def make(random: Random, key_bytes: int) -> Run:
            keying, size = set_keys(random, key_bytes).call, random.randint(1, _RECORD_BYTES)
            record = Buffer(suite.record_bytes(size)), random_bytes(random, _COVERED_BYTES), random_bytes(random, size)
            return calling(routine, *keying.arguments[:2], *record, size, after=[keying])

        return Way(routine, make)

    yield from (Way(ENTRY, whole), Way("cs_tls_set_keys", set_keys), Way("cs_tls_prf", prf))
    yield from (Way(f"cs_tls_{suite.kind}_key", set_key), protecting(f"cs_tls_{suite.kind}"))
    if suite.mac:
        yield protecting("cs_tls_append_mac")
