"""A stage with its key and data, and gmpy2's answers for them."""

from collections.abc import Hashable
from functools import cached_property
from random import Random

from gmpy2 import invert, powmod

from cyclescout.explorer.spaces.space import Concern, Configuration, Task
from cyclescout.families.bignum.keys import seeded_rsa_key
from cyclescout.families.bignum.tables.numbers import LIMB_BITS, LIMB_BYTES
from cyclescout.families.paper_rsa.spaces.axes import program_of
from cyclescout.families.paper_rsa.spaces.concerns import concerns_of
from cyclescout.families.paper_rsa.spaces.stage import RsaBlocksStage
from cyclescout.families.paper_rsa.tables.multipliers import ALGORITHMS
from cyclescout.families.paper_rsa.tables.rsa_programs import RsaExponentiation
from cyclescout.native.calls import Buffer, Constant, Record, Run

_LITTLE_DATA_BYTES = 256
"""Up to this, taking the samples is most of the work, so all sizes of block share theirs."""
_SHORT_EXPONENT_BITS = 192
_MONTGOMERY_ALGORITHMS = {number for number, algorithm in ALGORITHMS.items() if algorithm.method(LIMB_BITS).digit_bits}


class RsaBlocksTask(Task):
    def __init__(self, stage: RsaBlocksStage, seed: int | str) -> None:
        data = stage.own_data or Random(f"data {seed} {stage.name}").randbytes((stage.data_bits or 0) // 8)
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

    @cached_property
    def _has_long_exponent(self) -> bool:
        return self._key.exponent.bit_length() > _SHORT_EXPONENT_BITS

    def table(self, configuration: Configuration) -> Record:
        return program_of(configuration).table

    def run(self, configuration: Configuration) -> Run:
        program = program_of(configuration)
        label = f"{configuration.config} in stage {self._stage.name}"
        return program.run(self._key, self._data, *self._answer(program.block_limbs * LIMB_BYTES), label)

    def secret_runs(self, configuration: Configuration) -> list[Run]:
        """None: its concerns already say that no program here hides a secret."""
        return []

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        chosen = configuration.parameters
        has_crt = chosen["crt"] != "none"
        if self.data_bytes > _LITTLE_DATA_BYTES:
            return 1 / int(chosen["block_bits"]), (chosen["scan"], has_crt, chosen["block_bits"])
        if self._has_long_exponent:
            return has_crt, chosen["scan"]
        # The forms of residue have no value in common.
        is_montgomery = chosen["algorithm"] in _MONTGOMERY_ALGORITHMS
        return 2 * is_montgomery + has_crt, chosen["scan"]

    def concerns(self, configuration: Configuration) -> list[Concern]:
        return concerns_of(self._stage, configuration.parameters)

    def _answer(self, block_bytes: int) -> tuple[Buffer, bytes]:
        if block_bytes not in self._answers:
            key, data = self._key, self._data.content
            blocks = (int.from_bytes(data[at : at + block_bytes]) for at in range(0, len(data), block_bytes))
            expected = b"".join(self._power(block).to_bytes(key.n_bytes) for block in blocks)
            self._answers[block_bytes] = Buffer(len(expected)), expected
        return self._answers[block_bytes]

    def _power(self, block: int) -> int:
        key = self._key
        if not self._has_long_exponent:
            return int(powmod(block, key.exponent, key.n))
        # Two powers of half the length take less than a third of the time.
        mod_p, mod_q = (powmod(block, key.exponent % (prime - 1), prime) for prime in (key.p, key.q))
        return int(mod_p + key.p * ((mod_q - mod_p) * invert(key.p, key.q) % key.q))
