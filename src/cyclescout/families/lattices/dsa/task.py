"""A stage of ML-DSA with its keys and data."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Annotated, Literal

from pydantic import Field, StrictBool

from cyclescout.explorer.keys.numbers import HexBytes
from cyclescout.explorer.pipeline.costing.rounds import Rejection, Rounds
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Configuration, Parameters, Stage, Task
from cyclescout.families.lattices.dsa.oracle import Signer, expanded_public_key, generate
from cyclescout.families.lattices.dsa.parameters import DSA_SETS, MOST_CONTEXT_BYTES, DsaSet
from cyclescout.families.lattices.dsa.rejections import typical_failures
from cyclescout.families.lattices.dsa.tables import (
    DIGEST_AT,
    DSA_BUILD,
    Operation,
    message_record,
    program_table,
    workspace_bytes,
)
from cyclescout.families.lattices.polynomials import SEED_BYTES
from cyclescout.families.lattices.variants import Variant
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Record, Run

MOST_MESSAGE_BYTES = 1 << 20
_SECRET_RUNS = 3


class DsaStage(Stage):
    operation: Operation = "verify"
    level: Literal[44, 65, 87] = 44
    message_bytes: Annotated[int, Field(strict=True, ge=0, le=MOST_MESSAGE_BYTES)] = 32
    context_bytes: Annotated[int, Field(strict=True, ge=0, le=MOST_CONTEXT_BYTES)] = 0
    hedged: StrictBool = True
    fixed_key: StrictBool = False
    message: HexBytes | None = None
    """In place of seeded bytes."""

    @property
    def scheme(self) -> DsaSet:
        return DSA_SETS[self.level]

    @property
    def parameter_set(self) -> ParameterSet:
        return ParameterSet(self.scheme.name)

    @property
    def has_secret(self) -> bool:
        return self.operation == "sign"

    @property
    def usual_parameters(self) -> Parameters:
        return {"matrix": "stored"} if self.operation == "sign" else {}


class DsaTask(Task):
    def __init__(self, stage: DsaStage, seed: int, secret: bytes | None = None) -> None:
        self.stage, self.scheme, self.data_bytes = stage, stage.scheme, stage.message_bytes
        self._seed, self._secret = seed, secret

    @cached_property
    def signer(self) -> Signer:
        return Signer.of(self.scheme, self._secret or self._random("key").randbytes(SEED_BYTES))

    @cached_property
    def message(self) -> bytes:
        given = self.stage.message
        return self._random("message").randbytes(self.data_bytes) if given is None else given

    @cached_property
    def context(self) -> bytes:
        return self._random("context").randbytes(self.stage.context_bytes)

    @cached_property
    def signed(self) -> tuple[bytes, bytes]:
        """The random bytes and the signature. If it is hedged, its first round is accepted."""
        if self.stage.hedged:
            return self._accepted_at_once
        return bytes(SEED_BYTES), self.signer.sign(self._digest, bytes(SEED_BYTES))

    def table(self, configuration: Configuration) -> Record:
        return program_table(self.scheme, self.stage.operation, Variant.of(configuration))

    def _random(self, purpose: str) -> Random:
        return Random(f"ml-dsa {purpose} {self._seed}")

    @cached_property
    def _digest(self) -> bytes:
        return self.signer.digest(self.message, self.context)

    @cached_property
    def _message_record(self) -> Record:
        return message_record(self.message, self.context)

    @cached_property
    def _accepted_at_once(self) -> tuple[bytes, bytes]:
        return _accepted_at_once(self.signer, self._digest, self._random("accepted"))

    def _workspace(self, configuration: Configuration, content: bytes = b"") -> Buffer:
        return Buffer(workspace_bytes(self.scheme, self.stage.operation, Variant.of(configuration)), content)

    def _run(self, configuration: Configuration, expected: bytes, *given: Argument) -> Run:
        output, workspace = Buffer(len(expected)), self._workspace(configuration)
        arguments = (self.table(configuration), output, *given, self._message_record, workspace)
        call = Call(f"cs_dsa_{self.stage.operation}", arguments)
        return Run(call, (), output, workspace, expected, configuration.config, DSA_BUILD)


class VerifyTask(DsaTask):
    def key_for(self, configuration: Configuration) -> bytes:
        return self._expanded_key if self.stored_bytes(configuration) else self._public_key

    def run(self, configuration: Configuration) -> Run:
        key = Constant(self.key_for(configuration), is_in_flash=self.stored_bytes(configuration) > 0)
        return self._run(configuration, b"\1", key, Constant(self.signed[1]))

    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        return ()

    def stored_bytes(self, configuration: Configuration) -> int:
        return self.scheme.expanded_public_bytes if configuration.parameters["matrix"] == "stored" else 0

    @cached_property
    def _public_key(self) -> bytes:
        return self.signer.public_key

    @cached_property
    def _expanded_key(self) -> bytes:
        return expanded_public_key(self.scheme, self._public_key)


class SignTask(DsaTask):
    def run(self, configuration: Configuration) -> Run:
        return self._signing(configuration, *self.signed)

    def rounds(self, configuration: Configuration) -> Rounds:
        chances = typical_failures(self.scheme).items()
        rejections = (
            Rejection(chance, self._signing(configuration, *self._once_rejected[way])) for way, chance in chances
        )
        return Rounds(self._signing(configuration, *self._accepted_at_once), tuple(rejections))

    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        """All that may leak is held equal: the matrix, the challenge, and that the first round is accepted."""
        runs, scheme = [], self.scheme
        for private_key, random, signature in self._other_secrets:
            solved = Buffer(scheme.signature_bytes, signature[: scheme.commitment_bytes])
            workspace = self._workspace(configuration, bytes(DIGEST_AT) + self._digest)
            given = Buffer(scheme.commitment_bytes), Constant(private_key), Constant(random)
            call = Call("cs_dsa_solve", (self.table(configuration), solved, *given, workspace))
            expected = signature[: -scheme.most_hints - scheme.rows].ljust(len(signature), b"\0")
            # A meter would paint over the digest if it knew this buffer as the workspace.
            runs.append(Run(call, (), solved, None, expected, configuration.config, DSA_BUILD))
        return runs

    def _signing(self, configuration: Configuration, random: bytes, signature: bytes) -> Run:
        return self._run(configuration, signature, Constant(self.signer.private_key), Constant(random))

    @cached_property
    def _once_rejected(self) -> dict[int, tuple[bytes, bytes]]:
        """By the checks that the first round passes: random bytes for which the second is accepted, and its result."""
        found, missing, source = {}, set(typical_failures(self.scheme)), self._random("rejected")
        while missing:
            rounds = self.signer.rounds(self._digest, random := source.randbytes(SEED_BYTES))
            if (way := next(rounds).passed_checks) in missing and (signature := next(rounds).signature):
                found[way] = random, signature
                missing.remove(way)
        return found

    @cached_property
    def _other_secrets(self) -> list[tuple[bytes, bytes, bytes]]:
        """Private keys, each with random bytes and what they give."""
        source = self._random("secrets")
        matrix_seed, commitment = source.randbytes(SEED_BYTES), source.randbytes(self.scheme.commitment_bytes)
        keys = (generate(self.scheme, source.randbytes(SEED_BYTES), matrix_seed) for _ in range(_SECRET_RUNS))
        return [(key, *_accepted_at_once(Signer(self.scheme, key), self._digest, source, commitment)) for key in keys]


def _accepted_at_once(signer: Signer, digest: bytes, source: Random, commitment: bytes = b"") -> tuple[bytes, bytes]:
    while True:
        random = source.randbytes(SEED_BYTES)
        if signature := next(signer.rounds(digest, random, commitment)).signature:
            return random, signature
