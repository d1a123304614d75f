"""A stage on a curve with its keys and data."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from cyclescout.explorer.spaces.space import Concern, Configuration, LookupTable, Task
from cyclescout.families.curves.cases import Case
from cyclescout.families.curves.programs import Program
from cyclescout.families.curves.spaces.axes import program_of
from cyclescout.families.curves.spaces.stage import CurveStage
from cyclescout.native.calls import Record, Run

_SAFE_DIGEST_BYTES = 28


class CurveTask(Task):
    def __init__(self, stage: CurveStage, seed: int, secret: bytes | None = None) -> None:
        self.stage = stage
        is_signature = stage.operation in ("sign", "verify")
        self.data_bytes = stage.signed_bytes if is_signature else stage.curve.keys.secret_bytes
        self._seed = seed
        self._secret = secret

    @cached_property
    def case(self) -> Case:
        return self._case_of(self.stage)

    def program(self, configuration: Configuration) -> Program:
        return program_of(self.stage.curve, self.stage.operation, configuration.parameters)

    def run(self, configuration: Configuration) -> Run:
        return self.case.run(self.program(configuration), f"{configuration.config} in stage {self.stage.name}")

    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        if not self.stage.has_secret:
            return ()
        return [case.run(self.program(configuration)) for case in self._secret_cases]

    def table(self, configuration: Configuration) -> Record:
        return self.program(configuration).table

    def stored_bytes(self, configuration: Configuration) -> int:
        return self.program(configuration).key_table_bytes

    def lookup_tables(self, configuration: Configuration) -> Sequence[LookupTable]:
        return self.program(configuration).lookup_tables

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        return 0, configuration.parameters["field"]

    def concerns(self, configuration: Configuration) -> Sequence[Concern]:
        if (length := self.stage.digest_bytes or _SAFE_DIGEST_BYTES) >= _SAFE_DIGEST_BYTES:
            return ()
        return (Concern(f"A digest of {8 * length} bits is too weak to sign; use SHA-256 or a longer hash."),)

    @cached_property
    def _secret_cases(self) -> list[Case]:
        """Beside the stage's own secret, the least and one of the greatest, of which one is odd and one even."""
        curve, case = self.stage.curve, self._case_of(self.stage.shortened())
        greatest = 2**256 - 1 if curve.is_edwards else curve.group.order.value - 1
        return [case, *(replace(case, secret=number.to_bytes(len(case.secret))) for number in (1, greatest))]

    def _case_of(self, stage: CurveStage) -> Case:
        """The stages of one curve share their secret, so `generate` gives the public key of `agree`."""
        random = Random(f"{stage.space} {self._seed}")
        drawn = Case.drawn(stage.curve, stage.operation, random, stage.signed_bytes)
        data = drawn.data if stage.data_hex is None else bytes.fromhex(stage.data_hex)
        return replace(drawn, secret=self._secret or drawn.secret, data=data, fresh=random.randbytes(stage.fresh_bytes))
