"""The protected records of a TLS 1.3 connection: the handshake's, and then the application's, in both directions."""

from collections.abc import Hashable, Iterable, Sequence
from random import Random
from typing import Annotated, Self

from pydantic import Field

from cyclescout.explorer.keys import PrivateKey
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Axis, Concern, Configuration, Parameters, Stage, Task
from cyclescout.families.ciphers.spaces.primitives.stage import MAX_DATA_BYTES
from cyclescout.families.ciphers.spaces.primitives.task import SECRET_CASES
from cyclescout.families.ciphers.spaces.primitives.variants import concerns_of, conventional_of, variant_of
from cyclescout.families.ciphers.spaces.tls_records.axes import aead_choices
from cyclescout.families.ciphers.symmetric.aeads import AeadVariant
from cyclescout.families.protocols.spaces.suited import Length, SuitedSpace, SuitedStage
from cyclescout.families.protocols.tls13.stimuli import records_recipes
from cyclescout.families.protocols.tls13.suites import CIPHERS, RECORDS_BUILD, SUITES, Cipher, Suite
from cyclescout.families.protocols.tls13.traffic import (
    ALERT,
    APPLICATION_DATA,
    HANDSHAKE,
    Connection,
    Content,
    Direction,
    Epoch,
    fragments,
)
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Record, Run

MESSAGE_HEAD_BYTES = 4
CLOSE_NOTIFY_BYTES = 2
_SHORT_BYTES = 300
"""Half of it ends inside a batch of any cipher."""
Lengths = Annotated[tuple[Length, ...], Field(max_length=16)]


class RecordsStage(SuitedStage):
    """Each message starts a record. Each side's flight ends in a Finished, and its data in a close_notify."""

    sent_messages: Lengths = ()
    received_messages: Lengths = ()
    """The lengths of those that come before the Finished."""
    sent_tickets: Lengths = ()
    received_tickets: Lengths = ()
    session_bytes: Annotated[int, Field(strict=True, ge=0, le=MAX_DATA_BYTES)] = 4096
    """Of application data, in both directions together."""
    received_percent: Annotated[int, Field(strict=True, ge=0, le=100)] = 50
    record_bytes: Annotated[int, Field(strict=True, ge=64, le=16 << 10)] = 16 << 10
    """The most data in one record."""

    @property
    def usual_parameters(self) -> Parameters:
        return {} if self.suite == "best" else _usual(SUITES[self.suite])

    @property
    def received_data_bytes(self) -> int:
        return self.session_bytes * self.received_percent // 100

    def shortened(self) -> Self:
        return type(self)(name=self.name, space=self.space, suite=self.suite, session_bytes=_SHORT_BYTES)

    def drawn(self, suite: Suite, random: Random) -> Connection:
        def direction(messages: Iterable[Content]) -> Direction:
            contents = [(kind, piece) for kind, size in messages for piece in fragments(size, self.record_bytes)]
            return Direction.drawn(suite, random, contents)

        def flight(messages: Sequence[int]) -> Direction:
            return direction((HANDSHAKE, size) for size in (*messages, MESSAGE_HEAD_BYTES + suite.secret_bytes))

        def rest(tickets: Sequence[int], data_bytes: int) -> Direction:
            ending = (APPLICATION_DATA, data_bytes), (ALERT, CLOSE_NOTIFY_BYTES)
            return direction((*((HANDSHAKE, size) for size in tickets), *ending))

        handshake = Epoch(flight(self.sent_messages), flight(self.received_messages))
        sending = rest(self.sent_tickets, self.session_bytes - self.received_data_bytes)
        return Connection(handshake, Epoch(sending, rest(self.received_tickets, self.received_data_bytes)))


def _usual(suite: Suite) -> Parameters:
    variant = variant_of(suite.aead, conventional_of(suite.aead))
    assert isinstance(variant, AeadVariant)
    cipher, authenticator = aead_choices(suite.aead, variant)
    return {"suite": suite.name, "cipher": cipher.value, "authenticator": authenticator.value}


class RecordsTask(Task):
    def __init__(self, space: "Records", stage: RecordsStage, seed: int) -> None:
        self.stage = stage
        messages = (*stage.sent_messages, *stage.received_messages, *stage.sent_tickets, *stage.received_tickets)
        self.data_bytes = max(1, stage.session_bytes + sum(messages))
        self._space = space
        self._seed = seed
        self._connections: dict[Suite, Connection] = {}

    def cipher(self, configuration: Configuration) -> Cipher:
        return self._space.program(configuration.parameters)

    def connection(self, configuration: Configuration) -> Connection:
        if (suite := self.cipher(configuration).suite) not in self._connections:
            self._connections[suite] = self.stage.drawn(suite, Random(f"records {self._seed}"))
        return self._connections[suite]

    def table(self, configuration: Configuration) -> Record:
        return self.cipher(configuration).table

    def run(self, configuration: Configuration) -> Run:
        label = f"{configuration.config} in stage {self.stage.name}"
        return self.connection(configuration).run(self.cipher(configuration), label)

    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        cipher, short = self.cipher(configuration), self.stage.shortened()
        return [short.drawn(cipher.suite, Random(f"secret {case}")).run(cipher) for case in range(SECRET_CASES)]

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        return 0, configuration.parameters["suite"]

    def concerns(self, configuration: Configuration) -> Sequence[Concern]:
        cipher = self.cipher(configuration)
        return concerns_of(cipher.suite.aead, cipher.variant, "aead", 8 * cipher.suite.key_bytes)


class Records(SuitedSpace[Cipher]):
    name = "tls13-records"
    description = "The key set-up and the records of TLS 1.3, under each suite"
    build = RECORDS_BUILD
    stage_type = RecordsStage
    conventional = _usual(SUITES["aes128-gcm"])

    def __init__(self) -> None:
        axes = [
            Axis("cipher", "Cipher", "The variant of the suite's cipher.", ()),
            Axis("authenticator", "Authenticator", "The variant of the suite's GHASH or Poly1305.", ()),
        ]
        super().__init__(axes, {cipher: aead_choices(cipher.suite.aead, cipher.variant) for cipher in CIPHERS})

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> RecordsTask:
        assert isinstance(stage, RecordsStage)
        return RecordsTask(self, stage, seed)

    def survey_stages(self, parameter_set: ParameterSet) -> Sequence[Stage]:
        return [RecordsStage(name="survey", space=self.name).shortened()]

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        return records_recipes(capabilities)

    def _short(self, value: str) -> str:
        """The suite has named the primitive."""
        return value.partition("-")[2]
