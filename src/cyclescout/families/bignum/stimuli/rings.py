"""Recipes for `ring/` and `power/`. Tiny moduli let a routine's own cycles stand out from its callees'."""

from dataclasses import dataclass
from functools import partial
from random import Random

from cyclescout.families.bignum.stimuli.kernels import multiples_of
from cyclescout.families.bignum.stimuli.operands import STRUCT_BYTES, checked_run, factor, number
from cyclescout.families.bignum.tables.numbers import LIMB_BITS, constant_limbs, writable_limbs
from cyclescout.families.bignum.tables.pk_programs import EXPONENTIATIONS, power_table
from cyclescout.families.bignum.tables.ring_kernels import BLOCK, HALVES, KERNELS
from cyclescout.families.bignum.tables.ring_methods import (
    PRODUCTS,
    REDUCTIONS,
    Modulus,
    RingMethod,
    limbs_for,
    ring_method,
)
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Argument, Buffer, Call, Record, Run

# Neither has a long multiplication, whose time may depend on its operands and would blur the callers' models.
STEADY_KERNEL = next(kernel for kernel in KERNELS if kernel.instructions == HALVES)
_SHORT_KERNEL = next(kernel for kernel in KERNELS if kernel.limb_bits == 16)
_SCRATCH_RESIDUES = 8


@dataclass(frozen=True)
class OpenRing:
    """A ring that a prelude opens."""

    method: RingMethod
    modulus: Modulus
    opening: Call

    @classmethod
    def of(cls, method: RingMethod, modulus: Modulus) -> "OpenRing":
        memory = writable_limbs(method.sizes(modulus.bits).opened + method.sizes(modulus.bits).limbs)
        return cls(
            method, modulus, Call("cs_ring_open", (Buffer(STRUCT_BYTES), method.table, modulus.record(method), memory))
        )

    @classmethod
    def drawn(cls, random: Random, method: RingMethod, limbs: int = BLOCK) -> "OpenRing":
        return cls.of(method, Modulus(number(random, limbs) | 1 << limbs * LIMB_BITS - 1 | 1))

    @property
    def struct(self) -> Argument:
        return self.opening.arguments[0]

    @property
    def digits(self) -> int:
        return self.method.sizes(self.modulus.bits).digits

    def residue(self, random: Random) -> Buffer:
        """Each word has 15 bits, and the top ones none, so it is both a plain number and a residue of any form."""
        limbs = limbs_for(self.modulus.bits)
        return writable_limbs(self.digits, sum(random.getrandbits(15) << LIMB_BITS * at for at in range(limbs - 1)))

    def scratch(self, residues: int = 0) -> Buffer:
        return writable_limbs((_SCRATCH_RESIDUES + residues) * self.digits)

    def run(self, routine: str, *arguments: Argument) -> Run:
        return Run(Call(routine, arguments), (self.opening,))


def _method_for(routine: str, random: Random) -> RingMethod:
    """The simplest whose table holds the routine."""
    named = (name for name in ("barrett", "division") if name in routine)
    reduction = next(named, "division" if "plain" in routine else "montgomery")
    if routine.endswith("unscale"):
        reduction = random.choice(("montgomery", "interleaved"))
    kernel = _SHORT_KERNEL if "digits" in routine else STEADY_KERNEL
    return ring_method(kernel, reduction=reduction, stored=routine.endswith("stored"))


def _open(routine: str, random: Random) -> Run:
    method = ring_method(random.choice((STEADY_KERNEL, _SHORT_KERNEL)))
    return Run(OpenRing.drawn(random, method, random.randint(2, 12)).opening)


def _prepare(routine: str, random: Random) -> Run:
    ring = OpenRing.drawn(random, _method_for(routine, random))
    return ring.run(routine, ring.struct, ring.scratch())


def _convert(routine: str, random: Random) -> Run:
    ring = OpenRing.drawn(random, _method_for(routine, random))
    return ring.run(routine, ring.residue(random), ring.struct, ring.scratch())


def _multiply(reduction: str, routine: str, random: Random, n: int = 0) -> Run:
    """Here and in `_product`, `n` is given if the routine declares it as its size."""
    limbs = n or BLOCK * random.randint(1, 4 if reduction == "barrett" else 1)
    ring = OpenRing.drawn(random, ring_method(STEADY_KERNEL, reduction=reduction), limbs)
    a = ring.residue(random)
    return ring.run(routine, a, a, ring.residue(random), ring.struct, ring.scratch())


def _preparing(ring: OpenRing) -> Call:
    return Call("cs_ring_prepare_divisor", (Buffer(STRUCT_BYTES), ring.struct, writable_limbs(ring.digits)))


def _prepare_divisor(routine: str, random: Random, n: int) -> Run:
    ring = OpenRing.drawn(random, ring_method(STEADY_KERNEL), n)
    return Run(_preparing(ring), (ring.opening,))


def _divide(routine: str, random: Random, steps: int) -> Run:
    ring = OpenRing.drawn(random, ring_method(STEADY_KERNEL))
    preparing, dividend = _preparing(ring), number(random, BLOCK + steps) >> 1
    u, (quotient, rest) = writable_limbs(BLOCK + steps, dividend), divmod(dividend, ring.modulus.value)
    arguments = (u, steps, preparing.arguments[0], ring.struct)
    return checked_run(routine, arguments, u, quotient << BLOCK * LIMB_BITS | rest, (ring.opening, preparing))


def _remainder(routine: str, random: Random) -> Run:
    ring, limbs = OpenRing.drawn(random, ring_method(STEADY_KERNEL)), random.randint(BLOCK, 2 * BLOCK)
    x, r = number(random, limbs), writable_limbs(BLOCK)
    arguments = (r, constant_limbs(x, limbs), limbs, 0, ring.struct, ring.scratch())
    return checked_run(routine, arguments, r, x % ring.modulus.value, (ring.opening,))


def _product(product: str, routine: str, random: Random, n: int = 0) -> Run:
    method = ring_method(STEADY_KERNEL, product, squares=product != "schoolbook" or random.random() < 0.6)
    n, squares = n or method.granule, random.random() < 0.6
    a, b, t = number(random, n), number(random, n), writable_limbs(2 * n)
    first = constant_limbs(a, n)
    arguments = (t, first, first if squares else constant_limbs(b, n), n, method.table, writable_limbs(2 * n))
    return checked_run(routine, arguments, t, a * (a if squares else b))


def _scanning(routine: str, random: Random, n: int) -> Run:
    factors, t = [factor(random, n) for _ in range(1 if routine.endswith("square") else 2)], writable_limbs(2 * n)
    return checked_run(
        routine, (t, *(constant_limbs(operand, n) for operand in factors), n), t, factors[0] * factors[-1]
    )


def _join(routine: str, random: Random, half: int) -> Run:
    t = writable_limbs(4 * half, number(random, 4 * half))
    return Run(Call(routine, (t, constant_limbs(number(random, 2 * half), 2 * half), half, 0)))


def _power(routine: str, random: Random) -> Run:
    exponentiation = random.choice([method for method in EXPONENTIATIONS.values() if method.routine == routine][:5])
    ring, bits = OpenRing.drawn(random, ring_method(STEADY_KERNEL, stored=True)), random.randint(8, 64)
    # Only the binary method counts leading zeros apart from the others.
    top = bits - (random.randint(1, 4) if routine == "cs_power_binary" else 1)
    exponent = Record(
        "cs_exponent", {"value": constant_limbs(random.getrandbits(top) | 1 << top, limbs_for(bits)), "bits": bits}
    )
    table = power_table(exponentiation, "cs_select_branching")
    return ring.run(routine, ring.residue(random), exponent, table, ring.struct, ring.scratch(exponentiation.residues))


def recipes() -> dict[str, Recipe]:
    blocks = multiples_of(BLOCK)
    found = {
        "cs_ring_open": Recipe(_open),
        "cs_ring_prepare_divisor": Recipe(_prepare_divisor, blocks),
        "cs_ring_divide": Recipe(_divide, lambda steps: True),
        "cs_ring_remainder": Recipe(_remainder),
        "cs_scanning_product": Recipe(_scanning, blocks),
        "cs_scanning_square": Recipe(_scanning, blocks),
        "cs_karatsuba_join": Recipe(_join, blocks),
    }
    prepares = ["montgomery_prepare", "digits_prepare", "division_prepare"]
    prepares += ["barrett_prepare_stored", "barrett_prepare_computed"]
    conversions = [f"{form}_{step}" for form in ("montgomery", "digits") for step in ("enter_stored", "enter_computed")]
    conversions += ["montgomery_leave", "digits_leave", "montgomery_unscale", "plain_enter", "plain_leave"]
    found |= {f"cs_ring_{name}": Recipe(_prepare) for name in prepares}
    found |= {f"cs_ring_{name}": Recipe(_convert) for name in conversions}
    found |= {reduction.routine: Recipe(partial(_multiply, name), blocks) for name, reduction in REDUCTIONS.items()}
    for name, product in PRODUCTS.items():
        if product.routine:
            found[product.routine] = Recipe(partial(_product, name), multiples_of(BLOCK << product.karatsuba_levels))
    return found | {method.routine: Recipe(_power) for method in EXPONENTIATIONS.values()}
