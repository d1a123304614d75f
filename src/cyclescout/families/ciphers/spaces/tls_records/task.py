"""A stage with its secrets and data."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from random import Random

from cyclescout.explorer.spaces.space import Concern, Configuration, Task
from cyclescout.families.ciphers.spaces.primitives.task import SECRET_BYTES, SECRET_CASES, is_hashing
from cyclescout.families.ciphers.spaces.primitives.variants import concerns_of
from cyclescout.families.ciphers.spaces.tls_records.axes import layer_of
from cyclescout.families.ciphers.spaces.tls_records.stage import TlsRecordsStage
from cyclescout.families.ciphers.symmetric.tls_reference import Handshake, SealedRecord, Writer
from cyclescout.families.ciphers.symmetric.tls_suites import TLS_BUILD, RecordLayer, Suite
from cyclescout.families.ciphers.symmetric.tls_traffic import Traffic, drawn_handshake
from cyclescout.native.calls import Buffer, Call, Record, Run

_PADDING_ORACLE = Concern(
    "Without encrypt-then-MAC, CBC is open to padding oracles unless the peer, too, opens records in constant time.",
    prevents_deployment=False,
)
_TRIPLE_HANDSHAKE = Concern(
    "Without the extended master secret, a man in the middle can give two sessions the same keys (RFC 7627).",
    prevents_deployment=False,
)
_PADDED_BYTES = 384
"""Of the data, MAC and padding in the test of constant time: more than the longest padding can hide."""
_PADDINGS = (b"\0", b"\xff" * 256, b"\x46" * 71, b"wrong\x05")


class TlsRecordsTask(Task):
    def __init__(self, stage: TlsRecordsStage, seed: int | str) -> None:
        self.data_bytes = stage.session_bytes
        self._stage = stage
        self._seed = seed
        self._traffic: dict[Suite, Traffic] = {}

    def _random(self, purpose: str) -> Random:
        return Random(f"{purpose} {self._seed} {self._stage.name}")

    def _handshake(self, random: Random) -> Handshake:
        stage = self._stage
        return drawn_handshake(
            random,
            stage.premaster_bytes,
            is_server=stage.role == "server",
            is_extended=stage.extended_master_secret,
            encrypt_then_mac=stage.encrypt_then_mac,
        )

    def _drawn(self, suite: Suite, purpose: str, data_bytes: int) -> Traffic:
        random, received_bytes = self._random(purpose), data_bytes * self._stage.received_percent // 100
        handshake, data = self._handshake(random), random.randbytes(data_bytes)
        return Traffic.of(suite, handshake, data[received_bytes:], data[:received_bytes], self._stage.record_bytes)

    def traffic(self, configuration: Configuration) -> Traffic:
        suite = layer_of(configuration.parameters).suite
        if suite not in self._traffic:
            self._traffic[suite] = self._drawn(suite, "data", self.data_bytes)
        return self._traffic[suite]

    def table(self, configuration: Configuration) -> Record:
        return layer_of(configuration.parameters).table

    def run(self, configuration: Configuration) -> Run:
        label = f"{configuration.config} in stage {self._stage.name}"
        return self.traffic(configuration).run(layer_of(configuration.parameters), label)

    def secret_runs(self, configuration: Configuration) -> list[Run]:
        """Of all that an export can do, whatever share of it the stage counts."""
        layer = layer_of(configuration.parameters)
        return [self._secret_run(layer, number) for number in range(SECRET_CASES)]

    def _secret_run(self, layer: RecordLayer, number: int) -> Run:
        random = self._random(f"secret {number}")
        handshake = replace(self._handshake(random), encrypt_then_mac=True)
        sent, received = random.randbytes(SECRET_BYTES), random.randbytes(SECRET_BYTES)
        traffic = Traffic.of(layer.suite, handshake, sent, received, SECRET_BYTES)
        if layer.suite.kind != "cbc":
            return traffic.run(layer)
        inside = replace(handshake, encrypt_then_mac=False)
        padded = _padded(layer.suite, inside, random, _PADDINGS[number % len(_PADDINGS)])
        other = Traffic(layer.suite, inside, sent, SECRET_BYTES, [padded])
        output, session = Buffer(max(len(traffic.expected), len(other.expected))), Buffer(layer.session_bytes)
        call = Call("cs_tls_two_sessions", (layer.table, traffic.record, other.record, output, session))
        return Run(call, output=output, workspace=session, build=TLS_BUILD)

    def key_setup(self, configuration: Configuration) -> Run:
        layer = layer_of(configuration.parameters)
        return self._drawn(layer.suite, "data", 0).run(layer)

    def runs_by_length(self, configuration: Configuration, lengths: Sequence[int]) -> dict[int, Run]:
        layer = layer_of(configuration.parameters)
        return {size: self._drawn(layer.suite, "length", size).run(layer) for size in lengths}

    def is_hashing(self, routine: str) -> bool:
        return is_hashing(routine)

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        return 0, configuration.parameters["suite"]

    def concerns(self, configuration: Configuration) -> list[Concern]:
        layer = layer_of(configuration.parameters)
        suite = layer.suite
        found = concerns_of(suite.cipher, layer.cipher, suite.kind, 8 * suite.key_bytes)
        if suite.mac and layer.mac:
            found += concerns_of(suite.mac, layer.mac, "hmac", 8 * suite.mac_bytes)
        if suite.kind == "cbc" and not self._stage.encrypt_then_mac:
            found.append(_PADDING_ORACLE)
        if not self._stage.extended_master_secret:
            found.append(_TRIPLE_HANDSHAKE)
        return found


def _padded(suite: Suite, handshake: Handshake, random: Random, padding: bytes) -> SealedRecord:
    """A record of the peer's that is equally long whatever its padding."""
    data = random.randbytes(_PADDED_BYTES - suite.mac_bytes - len(padding))
    return Writer(suite, handshake, is_server=not handshake.is_server).with_cbc(0, data, padding)
