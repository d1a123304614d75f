"""Recipes for the routines above exponentiation. Tiny keys let their own cycles stand out from their callees'."""

from random import Random

from gmpy2 import next_prime, powmod

from cyclescout.families.bignum.stimuli.operands import STRUCT_BYTES, number
from cyclescout.families.bignum.tables.numbers import LIMB_BYTES, constant_limbs, limb_bytes, writable_limbs
from cyclescout.families.paper_rsa.tables.multipliers import multiplier
from cyclescout.families.paper_rsa.tables.rsa_programs import ENTRY, RECOMBINATIONS, RsaExponentiation, RsaProgram
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Buffer, Call, Constant, Run


def _draw(routine: str, random: Random) -> tuple[RsaProgram, RsaExponentiation]:
    p, q = (int(next_prime(random.getrandbits(63) | 3 << 62)) for _ in range(2))
    crt = next((name for name, routines in RECOMBINATIONS.items() if routine in routines), "none")
    program = RsaProgram(multiplier(2, 32, False), "left-to-right", crt, 2, remembers_blocks="cached" in routine)
    return program, RsaExponentiation(p, q, 3)


def _opening(program: RsaProgram, key: RsaExponentiation) -> Call:
    memory = writable_limbs(program.kept_limbs(key) + key.limbs[0])
    return Call("cs_rsa_open", (Buffer(STRUCT_BYTES), program.table, key.record, memory))


def _open(routine: str, random: Random) -> Run:
    return Run(_opening(*_draw(routine, random)))


def _prepare(routine: str, random: Random) -> Run:
    opening = _opening(*_draw(routine, random))
    return Run(Call(routine, (opening.arguments[0], opening.arguments[3])), (opening,))


def _operate(routine: str, random: Random) -> Run:
    program, key = _draw(routine, random)
    opening, block, n = _opening(program, key), number(random, program.block_limbs), key.limbs[0]
    r, scratch = writable_limbs(n + 1), writable_limbs(program.scratch_limbs(key))
    call = Call(routine, (r, constant_limbs(block, program.block_limbs), opening.arguments[0], scratch))
    repeated = program.remembers_blocks and random.random() < 0.4
    return Run(call, (opening, *[call] * repeated), r, expected=limb_bytes(int(powmod(block, 3, key.n)), n + 1))


def _blocks(routine: str, random: Random) -> Run:
    program, key = _draw(routine, random)
    size = program.block_limbs * LIMB_BYTES
    data = random.randbytes(size * random.randint(1, 4) - random.choice((0, 3)))
    powers = (powmod(int.from_bytes(data[at : at + size]), 3, key.n) for at in range(0, len(data), size))
    expected = b"".join(int(power).to_bytes(key.n_bytes) for power in powers)
    return program.run(key, Constant(data), Buffer(len(expected)), expected)


def recipes() -> dict[str, Recipe]:
    found = {ENTRY: Recipe(_blocks), "cs_rsa_open": Recipe(_open)}
    for prepare, operate in (*RECOMBINATIONS.values(), ("cs_rsa_prepare_cached", "cs_rsa_cached")):
        found |= {prepare: Recipe(_prepare), operate: Recipe(_operate)}
    return found
