"""The tables of `ring/ring.h`: ways to multiply modulo a number, with the memory that they need."""

from dataclasses import dataclass
from functools import cache, cached_property

from cyclescout.families.bignum.tables.numbers import LIMB_BITS, constant_limbs, limb_bytes
from cyclescout.families.bignum.tables.ring_kernels import Kernel
from cyclescout.native.calls import Argument, Constant, Record, Symbol

_LARGEST_GRANULE = 32
BLOCKS = "blocks"


@dataclass(frozen=True)
class Product:
    title: str
    routine: str
    """Empty if the kernel multiplies and reduces by itself."""
    karatsuba_levels: int = 0
    uses_kernel: bool = True
    """False for one with loops of its own."""
    only_with_montgomery: bool = False


PRODUCTS = {
    "schoolbook": Product("Schoolbook, row by row", "cs_ring_schoolbook"),
    "scanning": Product("Product scanning, column by column", "cs_ring_scanning", uses_kernel=False),
    "karatsuba": Product("Karatsuba, one level", "cs_ring_karatsuba", 1),
    "mixed": Product(
        "Karatsuba for products, schoolbook for squares", "cs_ring_karatsuba_products", 1, only_with_montgomery=True
    ),
    "karatsuba2": Product("Karatsuba, two levels", "cs_ring_karatsuba_twice", 2, only_with_montgomery=True),
    BLOCKS: Product("Generated code for blocks of 1024 bits", "", only_with_montgomery=True),
}


@dataclass(frozen=True)
class Reduction:
    title: str
    routine: str
    is_montgomery: bool = False
    has_constant: bool = True
    is_interleaved: bool = False
    """Then it makes its own product, in the scratch that the kernel's `interleave` takes."""
    uses_kernel: bool = True


REDUCTIONS = {
    "montgomery": Reduction("Montgomery, after the product", "cs_ring_separated", is_montgomery=True),
    "interleaved": Reduction(
        "Montgomery, interleaved with the product", "cs_ring_interleaved", is_montgomery=True, is_interleaved=True
    ),
    "barrett": Reduction("Barrett", "cs_ring_barrett"),
    "division": Reduction("Long division", "cs_ring_division", has_constant=False),
}


def limbs_for(bits: int) -> int:
    return -(-bits // LIMB_BITS)


def round_up(count: int, granule: int) -> int:
    return -(-count // granule) * granule


@dataclass(frozen=True)
class RingSizes:
    """For one method and one length of modulus, all in words."""

    bits: int
    limbs: int
    digits: int
    stored: int
    """The per-key constant, which is not in RAM."""
    opened: int
    """One residue, and what the ring keeps."""
    multiply: int
    enter: int
    leave: int
    """The last three are scratch."""

    def remainder(self, x_limbs: int) -> int:
        return _remainder_scratch(self.limbs, self.bits, x_limbs * LIMB_BITS)


def _remainder_scratch(limbs: int, bits: int, x_bits: int) -> int:
    return 2 * limbs + max(0, limbs_for(x_bits - bits + 1))


@dataclass(frozen=True, eq=False)
class RingMethod:
    kernel: Kernel
    product: str
    squares: bool
    reduction: str
    stored: bool
    constant_time: bool

    @cached_property
    def granule(self) -> int:
        return self.kernel.granule << PRODUCTS[self.product].karatsuba_levels

    @cached_property
    def form(self) -> tuple[bool, int]:
        """Methods of one form pass through the same residues, where their lengths are padded alike."""
        return REDUCTIONS[self.reduction].is_montgomery, self.kernel.digit_bits

    @cached_property
    def multiplier(self) -> str:
        """The routine through which every multiplication of an exponentiation passes."""
        return self.kernel.routine("multiply") if self.kernel.is_generated else REDUCTIONS[self.reduction].routine

    @cached_property
    def table(self) -> Record:
        kernel, reduction = self.kernel, self.reduction
        is_montgomery, is_interleaved = REDUCTIONS[reduction].is_montgomery, REDUCTIONS[reduction].is_interleaved
        has_rows = not is_interleaved and not kernel.is_generated and PRODUCTS[self.product].uses_kernel
        subtract_if = kernel.instructions.subtract_if if self.constant_time else "cs_subtract_if_branching"
        settle = subtract_if if kernel.digit_bits == LIMB_BITS else "cs_subtract_never"
        routines = {
            **dict(zip(("prepare", "enter", "leave"), self._conversions(), strict=True)),
            "multiply": self.multiplier,
            "product": None if is_interleaved else PRODUCTS[self.product].routine,
            "add_product": kernel.routine("add_product") if has_rows or reduction == "barrett" else None,
            "square": kernel.routine("square") if has_rows and self.squares else None,
            "reduce": kernel.routine("reduce") if is_montgomery and not is_interleaved else None,
            "interleave": kernel.routine("interleave") if is_interleaved else None,
            "settle": settle if is_montgomery else None,
            "subtract_if": subtract_if,
            "row": kernel.row,
        }
        fields: dict[str, Argument] = {"digit_bits": kernel.digit_bits, "granule": self.granule, "rows": kernel.granule}
        return Record(
            "cs_ring_method", fields | {key: Symbol(name) if name else None for key, name in routines.items()}
        )

    def _conversions(self) -> tuple[str, str, str]:
        source = "stored" if self.stored else "computed"
        if REDUCTIONS[self.reduction].is_montgomery:
            form = "montgomery" if self.kernel.digit_bits == LIMB_BITS else "digits"
            return f"cs_ring_{form}_prepare", f"cs_ring_{form}_enter_{source}", f"cs_ring_{form}_leave"
        prepare = f"cs_ring_barrett_prepare_{source}" if self.reduction == "barrett" else "cs_ring_division_prepare"
        return prepare, "cs_ring_plain_enter", "cs_ring_plain_leave"

    def sizes(self, bits: int) -> RingSizes:
        return _sizes(self, bits)


@cache
def ring_method(
    kernel: Kernel,
    product: str = "schoolbook",
    squares: bool = False,
    reduction: str = "montgomery",
    stored: bool = False,
    constant_time: bool = True,
) -> RingMethod:
    """Equal arguments give the same object, and so the same table."""
    return RingMethod(kernel, product, squares, reduction, stored, constant_time)


@cache
def _sizes(method: RingMethod, bits: int) -> RingSizes:
    kernel, n = method.kernel, round_up(limbs_for(bits), method.granule)
    is_short = kernel.digit_bits < LIMB_BITS
    digits = round_up(-(-(bits + 2) // kernel.digit_bits), method.granule) if is_short else n
    karatsuba = sum(n >> level for level in range(PRODUCTS[method.product].karatsuba_levels))
    stored = digits if method.stored else 0
    if not REDUCTIONS[method.reduction].is_montgomery:
        is_barrett = method.reduction == "barrett"
        multiply = 2 * n + max(karatsuba, n + kernel.granule if is_barrett else 0)
        opened = 3 * n if is_barrett and not method.stored else 2 * n
        return RingSizes(bits, n, n, stored, opened, multiply, 0, _remainder_scratch(n, bits, n * LIMB_BITS))

    if REDUCTIONS[method.reduction].is_interleaved:
        multiply = digits + kernel.pass_digits + 1
        leave = digits + multiply
    else:
        multiply, leave = 2 * digits + karatsuba, 2 * digits
    enter = multiply if method.stored else _remainder_scratch(n, bits, n * LIMB_BITS + digits * kernel.digit_bits)
    return RingSizes(bits, n, digits, stored, 2 * digits if is_short else digits, multiply, enter, leave)


class Modulus:
    """An odd number, which may be secret. All methods share its limbs, which tells the tracer that it is the same."""

    def __init__(self, value: int) -> None:
        self.value = value
        self.bits = value.bit_length()
        self._limbs = self.padded(value)
        self._records: dict[tuple[tuple[bool, int], int] | None, Record] = {}

    def padded(self, number: int) -> Constant:
        """With as many limbs as any method reads of this modulus."""
        return constant_limbs(number, round_up(limbs_for(self.bits), _LARGEST_GRANULE))

    def record(self, method: RingMethod) -> Record:
        digits = method.sizes(self.bits).digits
        key = (method.form, digits) if method.stored else None
        if key not in self._records:
            stored = self._constant(*method.form, digits) if method.stored else None
            self._records[key] = Record("cs_ring_modulus", {"value": self._limbs, "bits": self.bits, "stored": stored})
        return self._records[key]

    def _constant(self, is_montgomery: bool, digit_bits: int, digits: int) -> Constant:
        radix = 1 << digits * digit_bits
        if is_montgomery:
            return Constant(digit_bytes(radix * radix % self.value, digits, digit_bits))
        return constant_limbs(radix * radix // (self.value << digits * LIMB_BITS - self.bits) - radix, digits)


def digit_bytes(value: int, digits: int, digit_bits: int) -> bytes:
    """One digit to a word."""
    if digit_bits == LIMB_BITS:
        return limb_bytes(value, digits)
    mask = (1 << digit_bits) - 1
    return b"".join(limb_bytes(value >> place * digit_bits & mask, 1) for place in range(digits))
