"""A stage in this space, and its secrets and data."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from random import Random
from typing import Annotated

from pydantic import Field, StrictBool

from cyclescout.explorer.spaces.space import Concern, Configuration, Stage
from cyclescout.explorer.spaces.symmetric.stage import MAX_DATA_BYTES
from cyclescout.explorer.spaces.symmetric.task import SECRET_BYTES, SECRET_CASES, is_hashing
from cyclescout.explorer.spaces.symmetric.variants import concerns_of
from cyclescout.explorer.spaces.tls_records.axes import layer_of
from cyclescout.explorer.spaces.tls_records.oracle import expected_output
from cyclescout.native.calls import Buffer, Record, Run
from cyclescout.native.library.symmetric.tls_suites import Session, Suite

_PADDING_ORACLE = Concern(
    "CBC with the MAC inside is open to padding oracles, unless the receiver checks both in constant time.",
    prevents_deployment=False,
)


class TlsRecordsStage(Stage):
    session_bytes: Annotated[int, Field(strict=True, ge=1, le=MAX_DATA_BYTES)] = 32 << 10
    """Of application data."""
    record_bytes: Annotated[int, Field(strict=True, ge=16, le=16 << 10, multiple_of=4)] = 16 << 10
    """The most data in one record."""
    resumed: StrictBool = False
    """Then the master secret is known already."""


class TlsRecordsTask:
    key_bits = 0

    def __init__(self, stage: TlsRecordsStage, seed: int | str) -> None:
        self.data_bytes = stage.session_bytes
        self._stage = stage
        self._seed = seed
        self._answers: dict[Suite, tuple[Buffer, bytes]] = {}

    def _drawn(self, purpose: str, data_bytes: int) -> Session:
        random = Random(f"{purpose} {self._seed} {self._stage.name}")
        return Session.drawn(random, data_bytes, self._stage.record_bytes, self._stage.resumed)

    @cached_property
    def _session(self) -> Session:
        return self._drawn("data", self.data_bytes)

    def table(self, configuration: Configuration) -> Record:
        return layer_of(configuration.parameters).table(self._session)

    def run(self, configuration: Configuration) -> Run:
        layer = layer_of(configuration.parameters)
        if layer.suite not in self._answers:
            expected = expected_output(layer.suite, self._session)
            self._answers[layer.suite] = Buffer(len(expected)), expected
        label = f"{configuration.config} in stage {self._stage.name}"
        return layer.run(self._session, *self._answers[layer.suite], label)

    def secret_runs(self, configuration: Configuration) -> list[Run]:
        layer = layer_of(configuration.parameters)
        if layer.cipher.is_known_to_leak:
            return []
        return [layer.run(self._drawn(f"secret {number}", SECRET_BYTES)) for number in range(SECRET_CASES)]

    def key_setup(self, configuration: Configuration) -> Run:
        return layer_of(configuration.parameters).key_setup(self._session)

    def runs_by_length(self, configuration: Configuration, lengths: Sequence[int]) -> dict[int, Run]:
        return {size: layer_of(configuration.parameters).run(self._drawn("length", size)) for size in lengths}

    def is_hashing(self, routine: str) -> bool:
        return is_hashing(routine)

    def stored_bytes(self, configuration: Configuration) -> int:
        return 0

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        return 0, configuration.parameters["suite"]

    def concerns(self, configuration: Configuration) -> list[Concern]:
        layer = layer_of(configuration.parameters)
        suite = layer.suite
        found = concerns_of(suite.cipher, layer.cipher, suite.kind, 8 * suite.key_bytes)
        if suite.mac and layer.mac:
            found += concerns_of(suite.mac, layer.mac, "hmac", 8 * suite.mac_bytes)
        return found + [_PADDING_ORACLE] * (suite.kind == "cbc")
