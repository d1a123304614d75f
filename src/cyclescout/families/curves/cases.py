"""One operation's keys and data, and the run that computes it."""

from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Self

from cyclescout.families.curves import oracles
from cyclescout.families.curves.curves import ED25519, Curve, Operation
from cyclescout.families.curves.programs import Program
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Run

DONE = b"\1"
"""The outcome of a signature that is valid."""


def random_secret(curve: Curve, random: Random) -> bytes:
    length = curve.keys.secret_bytes
    return (
        random.randbytes(length) if curve.is_edwards else random.randrange(1, curve.group.order.value).to_bytes(length)
    )


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    curve: Curve
    operation: Operation
    secret: bytes
    data: bytes
    """The peer's value, or what is signed."""
    fresh: bytes = b""

    @classmethod
    def drawn(cls, curve: Curve, operation: Operation, random: Random, signed_bytes: int = 0) -> Self:
        secret = random_secret(curve, random)
        if operation in ("generate", "agree"):
            return cls(curve, operation, secret, oracles.public_key(curve, random_secret(curve, random)))
        return cls(curve, operation, secret, random.randbytes(signed_bytes or len(secret)))

    @cached_property
    def public_key(self) -> bytes:
        return oracles.public_key(self.curve, self.secret)

    @cached_property
    def signature(self) -> bytes:
        return oracles.signature(self.curve, self.secret, self.data, self.fresh)

    @cached_property
    def expected(self) -> bytes:
        if self.operation == "agree":
            return oracles.shared_secret(self.curve, self.secret, self.data)
        if self.operation == "verify":
            return DONE
        return self.public_key if self.operation == "generate" else self.signature

    def run(self, program: Program, label: str = "") -> Run:
        inputs = self._inputs
        if self.operation == "verify":
            inputs = (program.verifying_key(self.public_key), *inputs)
        return run_of(program, inputs, self.expected, label)

    @cached_property
    def _inputs(self) -> tuple[Argument, ...]:
        secret, data = Constant(oracles.signing_key(self.curve, self.secret)), Constant(self.data)
        match self.operation:
            case "generate":
                return (secret,)
            case "agree":
                return secret, data
            case "verify":
                return data, len(self.data), Constant(self.signature)
        fresh = () if self.curve is ED25519 else (Constant(self.fresh) if self.fresh else None, len(self.fresh))
        return secret, data, len(self.data), *fresh


def run_of(program: Program, inputs: tuple[Argument, ...], expected: bytes, label: str = "") -> Run:
    output, workspace = Buffer(len(expected)), Buffer(program.workspace_bytes)
    call = Call(program.entry, (program.table, output, *inputs, workspace))
    return Run(call, (), output, workspace, expected, label, program.curve.build)
