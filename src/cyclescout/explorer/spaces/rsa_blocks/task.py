"""A stage with its key and data, and gmpy2's answers for them."""

from collections.abc import Hashable
from functools import cached_property
from random import Random

from gmpy2 import powmod

from cyclescout.explorer.keys import seeded_rsa_key
from cyclescout.explorer.spaces.rsa_blocks.axes import program_of
from cyclescout.explorer.spaces.rsa_blocks.concerns import concerns_of
from cyclescout.explorer.spaces.rsa_blocks.stage import RsaBlocksStage
from cyclescout.explorer.spaces.space import Concern, Configuration
from cyclescout.native.calls import Buffer, Constant, Record, Run
from cyclescout.native.library.numbers import LIMB_BYTES
from cyclescout.native.library.rsa_programs import RsaExponentiation

_LITTLE_DATA_BYTES = 256
"""Up to this, taking the samples is most of the work, so all sizes of block share theirs."""
_SHORT_EXPONENT_BITS = 192


class RsaBlocksTask:
    def __init__(self, stage: RsaBlocksStage, seed: int | str) -> None:
        data = stage.own_data or Random(f"data {seed} {stage.name}").randbytes((stage.data_bits or 0) // 8)
        self.key_bits = stage.modulus_bits
        self.data_bytes = len(data)
        self._stage = stage
        self._seed = seed
        self._data = Constant(data)
        self._answers: dict[int, tuple[Buffer, bytes]] = {}

    @cached_property
    def _key(self) -> RsaExponentiation:
        stage = self._stage
        key = seeded_rsa_key(stage.modulus_bits, stage.public_exponent, f"{self._seed} {stage.name}")
        return RsaExponentiation(key.p, key.q, key.d if stage.operation == "private" else key.e)

    def table(self, configuration: Configuration) -> Record:
        return program_of(configuration).table

    def run(self, configuration: Configuration) -> Run:
        program = program_of(configuration)
        label = f"{configuration.config} in stage {self._stage.name}"
        return program.run(self._key, self._data, *self._answer(program.block_limbs * LIMB_BYTES), label)

    def secret_runs(self, configuration: Configuration) -> list[Run]:
        """None: its concerns already say that no program here hides a secret."""
        return []

    def stored_bytes(self, configuration: Configuration) -> int:
        return 0

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        program = program_of(configuration)
        kind = program.scan, program.crt == "none"
        if self.data_bytes > _LITTLE_DATA_BYTES:
            return 1 / program.block_limbs, (*kind, program.block_limbs)
        if self._key.exponent.bit_length() > _SHORT_EXPONENT_BITS:
            return program.crt == "none", kind
        # Short exponentiations all run, and the forms of residue have no value in common.
        is_montgomery = program.multiplier.method.digit_bits > 0
        return 2 * is_montgomery + (program.crt != "none"), (*kind, is_montgomery)

    def concerns(self, configuration: Configuration) -> list[Concern]:
        return concerns_of(self._stage, configuration.parameters)

    def _answer(self, block_bytes: int) -> tuple[Buffer, bytes]:
        if block_bytes not in self._answers:
            key, data = self._key, self._data.content
            blocks = (int.from_bytes(data[at : at + block_bytes]) for at in range(0, len(data), block_bytes))
            expected = b"".join(int(powmod(block, key.exponent, key.n)).to_bytes(key.n_bytes) for block in blocks)
            self._answers[block_bytes] = Buffer(len(expected)), expected
        return self._answers[block_bytes]
