"""A stage with its key and data."""

from collections.abc import Hashable
from functools import cached_property
from random import Random

from gmpy2 import powmod

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import stand_in_key
from cyclescout.explorer.spaces.space import Concern, Configuration, Task
from cyclescout.families.bignum.keys import DhGroup, RsaKeyShape, RsaPrivateKey, RsaPublicKey
from cyclescout.families.bignum.spaces.awkward import awkward_keys, awkward_numbers
from cyclescout.families.bignum.spaces.axes import program_of
from cyclescout.families.bignum.spaces.concerns import choice_concerns, group_concerns, key_concerns
from cyclescout.families.bignum.spaces.groups import full_exponent_bits, short_exponent_bits
from cyclescout.families.bignum.spaces.operations import (
    GroupOperation,
    Operation,
    PrivateOperation,
    PublicOperation,
    byte_count,
)
from cyclescout.families.bignum.spaces.stage import ModernStage
from cyclescout.families.bignum.tables.numbers import LIMB_BYTES
from cyclescout.families.bignum.tables.pk_programs import BLINDING_BYTES, PkProgram
from cyclescout.native.calls import Record, Run


class ModernTask(Task):
    """Keys are made when a run is first asked for, so its concerns cost nothing."""

    def __init__(self, stage: ModernStage, seed: int | str, private_key: RsaPrivateKey | None = None) -> None:
        self._stage = stage
        self._seed = seed
        self._private_key = private_key
        self._key = stage.own_key
        self.data_bytes = byte_count(self._key.bits)
        exponent_bits = self._exponent_bits(self._key) if isinstance(self._key, DhGroup) else None
        self._key_concerns = key_concerns(stage.operation, self._key.bits, exponent_bits)
        if isinstance(self._key, DhGroup):
            self._key_concerns += group_concerns(self._key, stage.exponent)

    def table(self, configuration: Configuration) -> Record:
        return self._program(configuration).table

    def stored_bytes(self, configuration: Configuration) -> int:
        program = self._program(configuration)
        return LIMB_BYTES * sum(program.ring.sizes(modulus.bits).stored for modulus in self._operation.moduli(program))

    def run(self, configuration: Configuration) -> Run:
        return self._run(self._operation, configuration)

    def secret_runs(self, configuration: Configuration) -> list[Run]:
        return [self._run(operation, configuration) for operation in self._other_secrets]

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        program = self._program(configuration)
        cost = (1 if program.crt else 4) / program.ring.kernel.limb_bits
        return cost, (program.ring.form, program.crt, program.blinds)

    def trace_order(self, configuration: Configuration) -> str:
        return str(configuration.parameters["exponentiation"])

    def concerns(self, configuration: Configuration) -> tuple[Concern, ...]:
        return self._key_concerns + choice_concerns(self._stage.operation, configuration.parameters)

    def _program(self, configuration: Configuration) -> PkProgram:
        return program_of(configuration, is_private=self._stage.operation == "private")

    def _run(self, operation: Operation, configuration: Configuration) -> Run:
        return operation.run(self._program(configuration), f"{configuration.config} in stage {self._stage.name}")

    def _random(self, purpose: str) -> Random:
        return Random(f"{purpose} {self._seed} {self._stage.name}")

    @cached_property
    def _operation(self) -> Operation:
        key, random = self._key, self._random("data")
        if isinstance(key, DhGroup):
            bits = self._exponent_bits(key)
            return self._in_group(key, random.getrandbits(bits) | 1 << bits - 1, random.randrange(1, key.p))
        if self._stage.operation == "private":
            private = self._rsa_key
            return _private(private, self._input(private.n, random.randrange(private.n)), random)
        n, e = self._public_key
        return PublicOperation(n, e, self._input(n, random.randrange(n)))

    @cached_property
    def _other_secrets(self) -> list[Operation]:
        """The awkward ones follow no seed, so what they show serves every key of a shape."""
        key, random = self._key, Random("secrets")
        if self._stage.operation == "verify":
            return []
        messages = awkward_numbers(key.bits - 1, random)
        others: list[Operation]
        if isinstance(key, DhGroup):
            exponents = awkward_numbers(self._exponent_bits(key), random)
            others = [
                self._in_group(key, secret | 1, factor) for secret, factor in zip(exponents, messages, strict=True)
            ]
        elif self._stage.operation == "encrypt":
            others = [PublicOperation(*self._public_key, message) for message in messages]
        else:
            assert isinstance(key, RsaKeyShape)
            first, second, third = awkward_keys(key)
            # Zero modulo one prime; 1, whose powers are all short; and the greatest input there is.
            others = [_private(*case, random) for case in ((first, first.q), (second, 1), (third, third.n - 1))]
        return [self._operation, *others]

    @property
    def _rsa_key(self) -> RsaPrivateKey:
        assert isinstance(self._key, RsaKeyShape)
        return self._private_key or stand_in_key(self._key, str(self._seed))

    @property
    def _public_key(self) -> tuple[int, int]:
        if isinstance(self._key, RsaPublicKey):
            return self._key.modulus, self._key.exponent
        return self._rsa_key.n, self._rsa_key.e

    def _exponent_bits(self, group: DhGroup) -> int:
        return short_exponent_bits(group) if self._stage.exponent == "short" else full_exponent_bits(group)

    def _in_group(self, group: DhGroup, exponent: int, factor: int) -> GroupOperation:
        base = group.g
        if self._stage.base == "peer":
            base = int(powmod(group.g, self._random("peer").randrange(group.p), group.p))
        if not 1 < (base := self._input(group.p, base)) < group.p - 1:
            raise InputError(f"The input of stage {self._stage.name} is 0, 1 or p - 1, which no peer may send.")
        bits = self._exponent_bits(group)
        return GroupOperation(group.p, base, exponent, bits, factor if self._stage.factor else None)

    def _input(self, modulus: int, seeded: int) -> int:
        given = seeded if self._stage.input_hex is None else int(self._stage.input_hex, 16)
        if given >= modulus:
            raise InputError(f"The input of stage {self._stage.name} is not below the modulus. Bring a smaller one.")
        return given


def _private(key: RsaPrivateKey, message: int, random: Random) -> PrivateOperation:
    return PrivateOperation(key, message, random.randbytes(byte_count(key.bits) + 2 * BLINDING_BYTES))
