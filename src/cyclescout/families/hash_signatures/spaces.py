"""The ways to verify a signature of LMS or HSS."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Key, PrivateKey
from cyclescout.explorer.pipeline.costing.rounds import Spread
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Space, Stage, Task
from cyclescout.families.ciphers.spaces.primitives.variants import axis_of
from cyclescout.families.ciphers.symmetric.sha256 import SHA256
from cyclescout.families.hash_signatures.keys import MAX_LEVELS, LmsPublicKey
from cyclescout.families.hash_signatures.signing import Scheme, Signed
from cyclescout.families.hash_signatures.stimuli import recipes
from cyclescout.families.hash_signatures.tables import LMS_BUILD, program_table, verification
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Record, Run

_UNROLLING = axis_of(SHA256.options[0])
_CHAIN = Axis(
    "lms_chain",
    "Hash chains",
    "Nearly all the time goes into chains of one-block hashes. Rounds of their own skip what those blocks share.",
    (
        Choice("shared", "Call SHA-256's compression"),
        Choice("own16", "Own rounds, 16 a pass"),
        Choice("own64", "Own rounds, all unrolled"),
    ),
)


class LmsStage(Stage):
    height: Literal[5, 10, 15, 20, 25] = 10
    winternitz: Literal[1, 2, 4, 8] = 8
    levels: Annotated[int, Field(strict=True, ge=1, le=MAX_LEVELS)] = 1
    message_bytes: Annotated[int, Field(strict=True, ge=1, le=1 << 16)] = 32

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.height, self.winternitz, self.levels)

    @property
    def parameter_set(self) -> ParameterSet:
        return ParameterSet(f"lms-h{self.height}-w{self.winternitz}")

    @property
    def has_secret(self) -> bool:
        return False


class LmsTask(Task):
    def __init__(self, stage: LmsStage, seed: int) -> None:
        self.scheme = stage.scheme
        self.data_bytes = stage.message_bytes
        self._seed = seed

    @cached_property
    def typical(self) -> Signed:
        return self._signed(self.scheme.mean_and_slow_steps[0])

    def run(self, configuration: Configuration) -> Run:
        return verification(self.table(configuration), self.typical, configuration.config)

    def rounds(self, configuration: Configuration) -> Spread:
        slow = verification(self.table(configuration), self._slow, configuration.config)
        return Spread(self.run(configuration), slow=slow)

    def table(self, configuration: Configuration) -> Record:
        return program_table(configuration.parameters[_UNROLLING.name], configuration.parameters[_CHAIN.name])

    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        return ()

    @cached_property
    def _slow(self) -> Signed:
        return self._signed(self.scheme.mean_and_slow_steps[1])

    def _signed(self, steps: float) -> Signed:
        random = Random(f"lms {self._seed}")
        return self.scheme.sign(random, random.randbytes(self.data_bytes), steps)


class Lms(Space):
    name = "lms"
    description = "Verifying hash-based signatures: LMS and HSS with SHA-256"
    build = LMS_BUILD
    axes = (_UNROLLING, _CHAIN)
    stage_type = LmsStage

    def __init__(self) -> None:
        self.conventional = {_UNROLLING.name: 1, _CHAIN.name: "shared"}

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> LmsTask:
        assert isinstance(stage, LmsStage)
        return LmsTask(stage, seed)

    def keyed(self, stage: Stage, key: Key) -> Stage:
        if not isinstance(key, LmsPublicKey):
            raise InputError(f"Stage {stage.name} verifies with a key of LMS or HSS, not with a {key.description}.")
        return stage.changed(height=key.height, winternitz=key.winternitz, levels=key.levels)

    def calibrated_set(self, stage: Stage) -> ParameterSet:
        """No routine has a size, so one calibration serves every height and width."""
        return self.parameter_set()

    def survey_stages(self, parameter_set: ParameterSet) -> Sequence[Stage]:
        return [LmsStage(name="survey", space=self.name, height=5, winternitz=2)]

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        return recipes(capabilities)


SPACES = (Lms(),)
