"""Recipes for the multi-precision routines."""

from collections.abc import Callable
from random import Random

from cyclescout.families.bignum.stimuli.operands import (
    LIMB,
    STRUCT_BYTES,
    checked_run,
    edgy_number,
    factor,
    number,
    odd_modulus,
)
from cyclescout.families.bignum.tables.numbers import LIMB_BITS, LIMB_BYTES, constant_limbs, writable_limbs
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Buffer, Call, Constant, Run


def _zero(routine: str, random: Random, n: int) -> Run:
    r = writable_limbs(n, number(random, n))
    return checked_run(routine, (r, n), r, 0)


def _copy(routine: str, random: Random, n: int) -> Run:
    a, r = number(random, n), writable_limbs(n)
    return checked_run(routine, (r, constant_limbs(a, n), n), r, a)


def _from_bytes(routine: str, random: Random, length: int) -> Run:
    data, r = random.randbytes(length), writable_limbs(-(-length // LIMB_BYTES))
    return checked_run(routine, (r, Constant(data), length), r, int.from_bytes(data))


def _to_bytes(routine: str, random: Random, length: int) -> Run:
    a, r = random.getrandbits(8 * length), Buffer(length)
    call = Call(routine, (r, constant_limbs(a, -(-length // LIMB_BYTES)), length))
    return Run(call, output=r, expected=a.to_bytes(length))


def _length(routine: str, random: Random) -> Run:
    n = random.randint(2, 16)
    return Run(Call(routine, (constant_limbs(number(random, random.choice((n, random.randint(1, n)))), n), n)))


def _compare(routine: str, random: Random) -> Run:
    n = random.randint(1, 16)
    a = number(random, n)
    b = a ^ number(random, random.choice((0, n, random.randint(1, n))))
    return Run(Call(routine, (constant_limbs(a, n), constant_limbs(b, n), n)))


def _of_two(operation: Callable[[int, int], int]) -> Recipe:
    def make(routine: str, random: Random, n: int) -> Run:
        a, b, r = number(random, n), number(random, n), writable_limbs(n)
        return checked_run(routine, (r, constant_limbs(a, n), constant_limbs(b, n), n), r, operation(a, b))

    return Recipe(make)


def _propagate(routine: str, random: Random) -> Run:
    full = random.randrange(4)
    a, carry = (random.getrandbits(LIMB_BITS - 1) + 1) * LIMB**full - 1, random.randrange(3)
    r = writable_limbs(full + 1, a)
    return checked_run(routine, (r, carry), r, a + carry)


def _reduce_once(routine: str, random: Random) -> Run:
    n = random.randint(1, 8)
    m = number(random, n) | LIMB**n // 2
    a = random.randrange(2 * m)
    r = writable_limbs(n, a % LIMB**n)
    return checked_run(routine, (r, a // LIMB**n, constant_limbs(m, n), n), r, a % m)


def _shift(operation: Callable[[int, int], int]) -> Recipe:
    def make(routine: str, random: Random, n: int) -> Run:
        a, bits, r = number(random, n), random.randrange(1, LIMB_BITS), writable_limbs(n)
        return checked_run(routine, (r, constant_limbs(a, n), n, bits), r, operation(a, bits))

    return Recipe(make)


def _halve(routine: str, random: Random, n: int) -> Run:
    t, top = number(random, n), random.randrange(2)
    r = writable_limbs(n, t)
    return checked_run(routine, (r, n, top), r, (t + top * LIMB**n) // 2)


def _add_halve(routine: str, random: Random, n: int) -> Run:
    t, a, top = number(random, n), number(random, n), random.randrange(2)
    r = writable_limbs(n, t)
    return checked_run(routine, (r, constant_limbs(a, n), n, top), r, (t + a + top * LIMB**n) // 2)


def _row(sign: int) -> Recipe:
    def make(routine: str, random: Random, n: int) -> Run:
        t, a, x = number(random, n), factor(random, n), factor(random, 1)
        r = writable_limbs(n, t)
        return checked_run(routine, (r, constant_limbs(a, n), n, x), r, t + sign * a * x)

    return Recipe(make)


def _addmul_4(routine: str, random: Random, n: int) -> Run:
    t, a, x = number(random, n), factor(random, n), factor(random, 4)
    r = writable_limbs(n, t)
    return checked_run(routine, (r, constant_limbs(a, n), n, constant_limbs(x, 4), writable_limbs(4)), r, t + a * x)


def _add_rows(routine: str, random: Random, rows: int) -> Run:
    n = random.randint(1, 8)
    r, a, x = (number(random, limbs) for limbs in (n + rows, n, rows))
    operands = (writable_limbs(n + rows, r), constant_limbs(a, n), n, constant_limbs(x, rows), rows)
    return Run(Call(routine, (*operands, writable_limbs(rows))))


def _addmul_pair(routine: str, random: Random, n: int) -> Run:
    bits = random.choice((8, 16)) if routine.endswith("narrow") else LIMB_BITS
    t, a, b = number(random, n), factor(random, n), factor(random, n)
    x, y, r = factor(random, 1) % (1 << bits), factor(random, 1) % (1 << bits), writable_limbs(n + 1, t)
    arguments = (r, constant_limbs(a, n), constant_limbs(b, n), n, x, y)
    return checked_run(routine, (*arguments, bits) if bits < LIMB_BITS else arguments, r, (t + a * x + b * y) >> bits)


def _mul(routine: str, random: Random) -> Run:
    an, bn = random.randint(1, 8), random.randint(1, 8)
    a, b, r = number(random, an), number(random, bn), writable_limbs(an + bn)
    return checked_run(routine, (r, constant_limbs(a, an), an, constant_limbs(b, bn), bn), r, a * b)


def _karatsuba(routine: str, random: Random, n: int) -> Run:
    a, b, r = number(random, n), number(random, n), writable_limbs(2 * n)
    return checked_run(routine, (r, constant_limbs(a, n), constant_limbs(b, n), n, writable_limbs(2 * n)), r, a * b)


def _negated_inverse(routine: str, random: Random, n: int) -> Run:
    a, r = number(random, n) | 1, writable_limbs(n)
    return checked_run(routine, (r, constant_limbs(a, n), n, writable_limbs(n)), r, -pow(a, -1, LIMB**n))


def _prepare_divisor(d: int, n: int) -> Call:
    return Call("cs_divisor_prepare", (Buffer(STRUCT_BYTES), constant_limbs(d, n), n, writable_limbs(n)))


def _divisor(routine: str, random: Random) -> Run:
    n = random.randint(1, 8)
    return Run(_prepare_divisor(odd_modulus(random, n), n))


def _divide(routine: str, random: Random, steps: int, n: int) -> Run:
    draw = edgy_number if random.random() < 0.15 else number
    d = draw(random, n) | LIMB**n // 2
    # A dividend that needed no shift starts with a zero limb.
    u = draw(random, steps + n - 1)
    if draw is edgy_number:
        u = max(0, d * draw(random, steps) - 1)
    prepare = _prepare_divisor(d, n)
    return Run(Call(routine, (writable_limbs(steps + n, u), steps, prepare.arguments[0])), (prepare,))


def _remainder(routine: str, random: Random) -> Run:
    n, un = random.randint(2, 6), random.randint(1, 8)
    d, u, r = odd_modulus(random, n), number(random, un), writable_limbs(n)
    prepare = _prepare_divisor(d, n)
    return checked_run(routine, (r, writable_limbs(un + 1, u), un, prepare.arguments[0]), r, u % d, [prepare])


def _mod(routine: str, random: Random, an: int, dn: int) -> Run:
    return mod_run(number(random, an), an, odd_modulus(random, dn), dn)


def mod_run(a: int, an: int, d: int, dn: int) -> Run:
    r = writable_limbs(dn)
    arguments = (r, constant_limbs(a, an), an, constant_limbs(d, dn), dn, writable_limbs(an + dn + 1))
    return checked_run("cs_mp_mod", arguments, r, a % d)


def recipes() -> dict[str, Recipe]:
    return {
        "cs_mp_zero": Recipe(_zero, lambda n: True),
        "cs_mp_copy": Recipe(_copy, lambda n: True),
        "cs_mp_from_bytes": Recipe(_from_bytes),
        "cs_mp_to_bytes": Recipe(_to_bytes),
        "cs_mp_length": Recipe(_length),
        "cs_mp_compare": Recipe(_compare),
        "cs_mp_add": _of_two(lambda a, b: a + b),
        "cs_mp_sub": _of_two(lambda a, b: a - b),
        "cs_mp_propagate": Recipe(_propagate),
        "cs_mp_reduce_once": Recipe(_reduce_once),
        "cs_mp_shift_left": _shift(lambda a, bits: a << bits),
        "cs_mp_shift_right": _shift(lambda a, bits: a >> bits),
        "cs_mp_halve": Recipe(_halve),
        "cs_mp_add_halve": Recipe(_add_halve),
        "cs_mp_addmul_1": _row(1),
        "cs_mp_submul_1": _row(-1),
        "cs_mp_addmul_4": Recipe(_addmul_4),
        "cs_mp_add_rows": Recipe(_add_rows),
        "cs_mp_addmul_pair": Recipe(_addmul_pair),
        "cs_mp_addmul_pair_narrow": Recipe(_addmul_pair),
        "cs_mp_mul": Recipe(_mul),
        "cs_mp_mul_low": _of_two(lambda a, b: a * b),
        "cs_mp_karatsuba": Recipe(_karatsuba, lambda n: n >= 2),
        "cs_mp_negated_inverse": Recipe(_negated_inverse),
        "cs_divisor_prepare": Recipe(_divisor),
        "cs_mp_divide": Recipe(_divide),
        "cs_mp_remainder": Recipe(_remainder),
        "cs_mp_mod": Recipe(_mod),
    }
