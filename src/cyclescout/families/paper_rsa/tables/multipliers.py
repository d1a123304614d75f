"""The multiplication algorithms: the routines that each selects from `modmul/`, and the memory that those need."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from cyclescout.families.bignum.tables.numbers import LIMB_BITS
from cyclescout.native.calls import Argument, Record, Symbol

CACHE_SLOTS = 32
KARATSUBA_LIMBS = 24
RADICES = (8, 16, 32, 64, 128, 256, 512)
_WHOLE_NUMBER_BITS = 1 << 20
_ROUTINE_FIELDS = (
    *("prepare", "enter", "leave", "multiply", "product", "reduce", "quotient"),
    *("multiply_on_miss", "reduce_on_miss"),
)


@dataclass(frozen=True)
class Step:
    routine: str
    scratch_limbs: Callable[[int, int], int] = lambda n, digit: 0
    """From the lengths of the modulus and of a digit."""


@dataclass(frozen=True)
class Method:
    """One way to multiply: a single step, or a product and then a reduction."""

    digit_bits: int
    """Of Montgomery's reduction; 0 for plain residues."""
    multiply: Step | None = None
    product: Step | None = None
    reduce: Step | None = None
    quotient: Step | None = None


@dataclass(frozen=True)
class Algorithm:
    title: str
    method: Callable[[int], Method]
    """From the radix."""
    uses_radix: bool = False


def _by_width(radix: int, narrow: Step, limb: Step, wide: Step) -> Step:
    return narrow if radix < LIMB_BITS else limb if radix == LIMB_BITS else wide


_SCHOOLBOOK = Step("cs_product_schoolbook")
_KARATSUBA = Step("cs_product_karatsuba", lambda n, digit: n // 2 * 4 if n >= KARATSUBA_LIMBS else 0)
_WHOLE = Step("cs_reduce_whole", lambda n, digit: n)
_DIGITS = (
    Step("cs_reduce_digits_narrow"),
    Step("cs_reduce_digits"),
    Step("cs_reduce_digits_wide", lambda n, digit: digit),
)
_INTERLEAVED = (
    Step("cs_modmul_interleaved_narrow", lambda n, digit: n + 1),
    Step("cs_modmul_interleaved", lambda n, digit: n + 1),
    Step("cs_modmul_interleaved_wide", lambda n, digit: 2 * n + digit),
)

ALGORITHMS = {
    1: Algorithm(
        "Montgomery, with three whole products",
        lambda _: Method(
            _WHOLE_NUMBER_BITS, product=_SCHOOLBOOK, reduce=_WHOLE, quotient=Step("cs_montgomery_quotient")
        ),
    ),
    2: Algorithm(
        "Product, then Montgomery reduction digit by digit",
        lambda radix: Method(radix, product=_SCHOOLBOOK, reduce=_by_width(radix, *_DIGITS)),
        uses_radix=True,
    ),
    3: Algorithm(
        "Product and Montgomery reduction interleaved",
        lambda radix: Method(radix, multiply=_by_width(radix, *_INTERLEAVED)),
        uses_radix=True,
    ),
    4: Algorithm(
        "Karatsuba product, then long division",
        lambda _: Method(0, product=_KARATSUBA, reduce=Step("cs_reduce_division")),
    ),
    5: Algorithm(
        "Montgomery, one bit at a time",
        lambda _: Method(1, multiply=Step("cs_modmul_bit_serial", lambda n, digit: 2 * n)),
    ),
}


@dataclass(frozen=True, eq=False)
class Multiplier:
    method: Method
    cached: bool
    table: Record

    def digit_limbs(self, n: int) -> int:
        return min(n, -(-self.method.digit_bits // LIMB_BITS))

    def kept_limbs(self, n: int) -> int:
        """What `cs_modulus_open` keeps."""
        key_limbs = n if self.method.quotient else 2 * n
        return n + self.digit_limbs(n) + (cache_limbs(key_limbs, n) if self.cached else 0)

    def scratch_limbs(self, n: int, base_limbs: int) -> int:
        """Enough to enter a base, to multiply and to leave."""
        method, digit = self.method, self.digit_limbs(n)
        entering = base_limbs + 1 + (n if method.digit_bits else 0)
        if method.multiply:
            return max(entering, n + method.multiply.scratch_limbs(n, digit))
        steps = (step for step in (method.product, method.reduce) if step)
        return max(entering, 2 * n + 1 + max(step.scratch_limbs(n, digit) for step in steps))


def cache_limbs(key_limbs: int, value_limbs: int) -> int:
    return CACHE_SLOTS * (1 + key_limbs + value_limbs)


def multiplier(algorithm: int, radix: int, cached: bool) -> Multiplier:
    """Equivalent choices give the same object."""
    return _multiplier(algorithm, radix if ALGORITHMS[algorithm].uses_radix else LIMB_BITS, cached)


def all_multipliers() -> list[Multiplier]:
    choices = ((number, radix, cached) for number in ALGORITHMS for radix in RADICES for cached in (False, True))
    return list(dict.fromkeys(multiplier(*choice) for choice in choices))


@cache
def _multiplier(algorithm: int, radix: int, cached: bool) -> Multiplier:
    method = ALGORITHMS[algorithm].method(radix)
    steps = {
        "multiply": method.multiply,
        "product": method.product,
        "reduce": method.reduce,
        "quotient": method.quotient,
    }
    routines = {"multiply": "cs_modmul_separate"} | {field: step.routine for field, step in steps.items() if step}
    if method.digit_bits:
        leave = "cs_montgomery_leave_by_product" if method.multiply else "cs_montgomery_leave_by_reduction"
        routines |= {"prepare": "cs_montgomery_prepare", "enter": "cs_montgomery_enter", "leave": leave}
    else:
        routines |= {"enter": "cs_plain_enter", "leave": "cs_plain_leave"}

    prepare_cache = None
    if cached:
        prepare_cache = Symbol("cs_prepare_half_cache" if method.quotient else "cs_prepare_pair_cache")
        if method.multiply:
            routines |= {"multiply_on_miss": routines["multiply"], "multiply": "cs_modmul_cached"}
        else:
            step = "quotient" if method.quotient else "reduce"
            routines |= {"reduce_on_miss": routines[step], step: "cs_reduce_cached"}

    fields: dict[str, Argument] = {
        name: Symbol(routines[name]) if name in routines else None for name in _ROUTINE_FIELDS
    }
    fields |= {"digit_bits": method.digit_bits, "prepare_cache": prepare_cache}
    return Multiplier(method, cached, Record("cs_multiplier", fields))
