"""Random operands for the stimuli of both schemes, in forms that a board can make for itself."""

from random import Random

from cyclescout.families.lattices.keccak import FORMS, SPONGE_BYTES
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Run

Arguments = tuple[Argument, ...]

KECCAK_FORM = "lanes"
"""Any would do: a routine's own cycles are the same with all."""
KECCAK_TABLE = FORMS[KECCAK_FORM].table


def words(random: Random, size_bytes: int, bits: int = 32) -> Buffer:
    """Each cut to its low bits."""
    mask = int.from_bytes(((1 << bits) - 1).to_bytes(4, "little") * (size_bytes // 4), "little")
    return Buffer(size_bytes, (random.getrandbits(8 * size_bytes) & mask).to_bytes(size_bytes, "little"))


def constant(random: Random, size_bytes: int) -> Constant:
    return Constant(random.randbytes(size_bytes))


def sampling(routine: str, random: Random, rate: int, *arguments: Argument) -> Run:
    """A call on a sponge that is ready to squeeze."""
    sponge = Buffer(SPONGE_BYTES)
    seeding = Call("cs_sponge_seed", (KECCAK_TABLE, sponge, rate, constant(random, 32), 32, 0x1F))
    return Run(Call(routine, (KECCAK_TABLE, sponge, *arguments)), (seeding,))
