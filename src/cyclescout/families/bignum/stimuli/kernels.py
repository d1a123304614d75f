"""Recipes for the linear passes in `ct/` and the loops in `kernels/`."""

from collections.abc import Callable
from functools import partial
from random import Random

from cyclescout.families.bignum.stimuli import mp
from cyclescout.families.bignum.stimuli.operands import LIMB, checked_run, factor, number
from cyclescout.families.bignum.tables.numbers import LIMB_BITS, LIMB_BYTES, constant_limbs, writable_limbs
from cyclescout.families.bignum.tables.ring_kernels import BLOCK, KERNELS, PORTABLE, Kernel
from cyclescout.families.bignum.tables.ring_methods import digit_bytes, limbs_for
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Buffer, Call, Constant, Run

_Draw = Callable[[Random, int], int]
_SHORT_DIGITS = sorted({kernel.digit_bits for kernel in KERNELS} - {LIMB_BITS})


def multiples_of(granule: int) -> Callable[..., bool]:
    return lambda **sizes: all(size and size % granule == 0 for size in sizes.values())


def _subtract_if(routine: str, random: Random, n: int = BLOCK) -> Run:
    a, m, flag = number(random, n), number(random, n), 0 if routine.endswith("never") else random.randrange(2)
    source = writable_limbs(n, a)
    r = source if routine.endswith("branching") and random.random() < 0.4 else writable_limbs(n)
    return checked_run(routine, (r, source, constant_limbs(m, n), n, flag), r, a - flag * m)


def _select(routine: str, random: Random, entries: int = 2, n: int = BLOCK) -> Run:
    table = Buffer(entries * n * LIMB_BYTES)
    return Run(Call(routine, (writable_limbs(n), table, entries, random.randrange(entries), n)))


def _selects(width: int) -> Recipe:
    return Recipe(_select, lambda entries, n: entries > 1 and entries.bit_count() == 1 and n > 0 and n % width == 0)


def _below(routine: str, random: Random, n: int) -> Run:
    return Run(Call(routine, (constant_limbs(number(random, n), n), constant_limbs(number(random, n), n), n)))


def _distance(routine: str, random: Random, n: int) -> Run:
    a, b, r = number(random, n), number(random, n), writable_limbs(n)
    return checked_run(routine, (r, constant_limbs(a, n), constant_limbs(b, n), n), r, abs(a - b))


def _swap_if(routine: str, random: Random, n: int) -> Run:
    a, b, flag = number(random, n), number(random, n), random.randrange(2)
    r = writable_limbs(n, a)
    return checked_run(routine, (r, writable_limbs(n, b), n, flag), r, b if flag else a)


def _shift(routine: str, random: Random, limbs: int) -> Run:
    a_limbs, shift = random.randint(1, limbs), random.randrange(limbs * LIMB_BITS // 2)
    a, r = number(random, a_limbs), writable_limbs(limbs)
    return checked_run(routine, (r, limbs, constant_limbs(a, a_limbs), a_limbs, shift), r, a << shift)


def _digits(routine: str, random: Random, digits: int) -> Run:
    digit_bits = random.choice(_SHORT_DIGITS)
    limbs = max(1, limbs_for(digits * digit_bits) - random.randrange(4))
    value = number(random, limbs) if routine.endswith("to_digits") else _by_digit(random, digits, digit_bits)
    value %= 1 << min(digits * digit_bits, limbs * LIMB_BITS)
    short, whole = (digit_bytes(value, digits, digit_bits), digits), (constant_limbs(value, limbs).content, limbs)
    (expected, count), (given, given_count) = (short, whole) if routine.endswith("to_digits") else (whole, short)
    r = Buffer(len(expected))
    return Run(Call(routine, (r, count, Constant(given), given_count, digit_bits)), output=r, expected=expected)


def _by_digit(random: Random, digits: int, digit_bits: int, draw: _Draw = number) -> int:
    """Each digit is the low end of a random limb, which a board's bench can make for itself."""
    limbs, mask = draw(random, digits), (1 << digit_bits) - 1
    return sum((limbs >> LIMB_BITS * place & mask) << digit_bits * place for place in range(digits))


def _drawn(
    kernel: Kernel, random: Random, digits: int, draw: _Draw = number, odd: bool = False
) -> tuple[int, Constant]:
    value = _by_digit(random, digits, kernel.digit_bits, draw) | odd
    return value, Constant(digit_bytes(value, digits, kernel.digit_bits))


def _add_product(kernel: Kernel, routine: str, random: Random, n: int, rows: int) -> Run:
    t, first = _drawn(kernel, random, n)
    (a, a_digits), (x, x_digits) = (_drawn(kernel, random, digits, factor) for digits in (n, rows))
    r = Buffer((n + rows) * LIMB_BYTES, first.content)
    expected = digit_bytes(t + a * x, n + rows, kernel.digit_bits)
    return Run(Call(routine, (r, a_digits, n, x_digits, rows)), output=r, expected=expected)


def _square(kernel: Kernel, routine: str, random: Random, n: int) -> Run:
    (a, digits), r = _drawn(kernel, random, n, factor), writable_limbs(2 * n)
    return Run(Call(routine, (r, digits, n)), output=r, expected=digit_bytes(a * a, 2 * n, kernel.digit_bits))


def _montgomery(kernel: Kernel, routine: str, random: Random, n: int) -> Run:
    m, m_digits = _drawn(kernel, random, n, odd=True)
    modulus = (m_digits, n, -pow(m, -1, LIMB) % LIMB)
    if routine.endswith("reduce"):
        return Run(Call(routine, (Buffer(2 * n * LIMB_BYTES, _drawn(kernel, random, 2 * n)[1].content), *modulus)))
    operands = (_drawn(kernel, random, n, factor)[1] for _ in range(2))
    return Run(Call(routine, (writable_limbs(n + kernel.pass_digits + 1), *operands, *modulus)))


def recipes() -> dict[str, Recipe]:
    blocks = multiples_of(BLOCK)
    found = {
        "cs_subtract_if_branching": Recipe(_subtract_if),
        "cs_subtract_never": Recipe(_subtract_if),
        "cs_select_branching": Recipe(_select),
        "cs_ct_below": Recipe(_below, blocks),
        "cs_ct_distance": Recipe(_distance, blocks),
        "cs_ct_swap_if": Recipe(_swap_if, blocks),
        "cs_ct_shift": Recipe(_shift, lambda limbs: limbs >= BLOCK),
        "cs_ct_to_digits": Recipe(_digits, blocks),
        "cs_ct_from_digits": Recipe(_digits, blocks),
    }
    row = Recipe(mp.recipes()[PORTABLE.row].make, blocks)
    found |= {kernel.row: row for kernel in KERNELS if kernel.row != PORTABLE.row}
    makers: dict[str, Callable[..., Run]]
    makers = {"add_product": _add_product, "square": _square, "reduce": _montgomery, "interleave": _montgomery}
    for kernel in KERNELS:
        if kernel.is_generated:
            found.setdefault(kernel.select, _selects(kernel.granule))
            continue
        accepts = multiples_of(kernel.granule)
        found |= {
            kernel.select: _selects(kernel.granule),
            kernel.instructions.subtract_if: Recipe(_subtract_if, blocks),
        }
        found |= {kernel.routine(name): Recipe(partial(make, kernel), accepts) for name, make in makers.items()}
    return found
