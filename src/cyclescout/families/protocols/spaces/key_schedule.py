"""The transcript of a TLS 1.3 handshake, and all that is derived from it. Both roles do the same work."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cyclescout.explorer.keys import PrivateKey
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Parameters, Stage, Task
from cyclescout.families.ciphers.spaces.primitives.task import SECRET_CASES
from cyclescout.families.protocols.spaces.suited import Length, SuitedSpace, SuitedStage
from cyclescout.families.protocols.tls13.handshakes import TICKET_NONCE_BYTES, Flight, Handshake
from cyclescout.families.protocols.tls13.stimuli import keys_recipes
from cyclescout.families.protocols.tls13.suites import KEYS_BUILD, SCHEDULES, SUITES, Schedule, Suite
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Record, Run

BINDER_HEAD_BYTES = 3
"""The lengths of the list of binders and of its one binder."""


class KeyScheduleStage(SuitedStage):
    """No length includes a binder or a Finished message, which are as long as the suite's hash."""

    psk: Literal["none", "resumption", "external"] = "none"
    shared_bytes: Annotated[int, Field(strict=True, ge=0, le=2048)] = 32
    """The secret of the key exchange. 0 with a pre-shared key alone."""
    client_hello_bytes: Annotated[Length, Field(ge=1)] = 200
    server_hello_bytes: Length = 122
    server_flight_bytes: Length = 1200
    """From EncryptedExtensions to Certificate."""
    server_verify_bytes: Length = 79
    client_flight_bytes: Length = 0
    client_verify_bytes: Length = 0
    tickets: Annotated[int, Field(strict=True, ge=0, le=16)] = 0

    @model_validator(mode="after")
    def _has_a_secret(self) -> Self:
        if self.psk == "none" and not self.shared_bytes:
            raise ValueError("expected a psk, or shared_bytes above 0")
        return self

    @property
    def usual_parameters(self) -> Parameters:
        return {} if self.suite == "best" else {"hash": f"{SUITES[self.suite].hash.name}-unrolling1"}

    def shortened(self) -> Self:
        lengths = {name: 40 for name in type(self).model_fields if name.endswith("_bytes")}
        return self.model_copy(update=lengths | {"tickets": min(self.tickets, 1)})

    def drawn(self, suite: Suite, random: Random) -> Handshake:
        has_psk = self.psk != "none"
        binder_bytes = BINDER_HEAD_BYTES + suite.secret_bytes if has_psk else 0
        return Handshake(
            suite=suite,
            psk=random.randbytes(suite.secret_bytes if has_psk else 0),
            is_external=self.psk == "external",
            shared=random.randbytes(self.shared_bytes),
            hellos=random.randbytes(self.client_hello_bytes + binder_bytes + self.server_hello_bytes),
            bound_bytes=self.client_hello_bytes if has_psk else 0,
            server=Flight(random.randbytes(self.server_flight_bytes), random.randbytes(self.server_verify_bytes)),
            client=Flight(random.randbytes(self.client_flight_bytes), random.randbytes(self.client_verify_bytes)),
            nonces=random.randbytes(TICKET_NONCE_BYTES * self.tickets),
        )


EVERY_PATH = KeyScheduleStage(name="survey", space="tls13-keys", psk="resumption", tickets=1).shortened()
"""A short handshake that calls every routine."""


class KeyScheduleTask(Task):
    def __init__(self, space: "KeySchedule", stage: KeyScheduleStage, seed: int) -> None:
        self.stage = stage
        self.data_bytes = sum(size for name, size in stage if name.endswith("_bytes")) - stage.shared_bytes
        self._space = space
        self._seed = seed

    def schedule(self, configuration: Configuration) -> Schedule:
        return self._space.program(configuration.parameters)

    def handshake(self, configuration: Configuration) -> Handshake:
        return self.stage.drawn(self.schedule(configuration).suite, Random(f"handshake {self._seed}"))

    def table(self, configuration: Configuration) -> Record:
        return self.schedule(configuration).table

    def run(self, configuration: Configuration) -> Run:
        label = f"{configuration.config} in stage {self.stage.name}"
        return self.handshake(configuration).run(self.schedule(configuration), label)

    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        schedule, randoms = self.schedule(configuration), (Random(f"secret {case}") for case in range(SECRET_CASES))
        return [EVERY_PATH.drawn(schedule.suite, random).run(schedule) for random in randoms]

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        return 0, configuration.parameters["suite"]


def _choice(schedule: Schedule) -> Choice:
    function = schedule.suite.hash
    rounds = schedule.variant.parameters[function.options[0].name]
    return Choice(f"{function.name}-unrolling{rounds}", f"{function.title}: {function.options[0].labels[rounds]}")


class KeySchedule(SuitedSpace[Schedule]):
    name = "tls13-keys"
    description = "The transcript, the key schedule, the binders and the Finished messages of TLS 1.3"
    build = KEYS_BUILD
    stage_type = KeyScheduleStage

    def __init__(self) -> None:
        axes = [Axis("hash", "Hash", "The variant of the suite's hash.", ())]
        super().__init__(axes, {schedule: [_choice(schedule)] for schedule in SCHEDULES})
        self.conventional = {"suite": "aes128-gcm", "hash": "sha256-unrolling1"}

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> KeyScheduleTask:
        assert isinstance(stage, KeyScheduleStage)
        return KeyScheduleTask(self, stage, seed)

    def survey_stages(self, parameter_set: ParameterSet) -> Sequence[Stage]:
        return [EVERY_PATH]

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        return keys_recipes(capabilities)
