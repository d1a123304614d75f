"""Each variant's form of an element, its routines and its table."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from cyclescout.families.curves.fields.moduli import ORDERS, P25519, WORD_BITS, Modulus
from cyclescout.native.calls import Argument, Constant, Record, Symbol

OPERATIONS = ("enter", "leave", "multiply", "square", "add", "subtract", "halve", "add_a24", "square_times")
"""In the order of `cs_field`."""
JACOBIAN_FORMULAS = ("jacobian_double", "jacobian_add_affine")
FORMULAS_25519 = ("ladder_step", "edwards_double", "edwards_double_projective", "edwards_add", "edwards_add_affine")

_ASSEMBLY = (
    ("thumb", "Thumb-1 assembly, with 16-bit products", ("thumb",)),
    ("thumb2", "Thumb-2 assembly, with 16-bit products", ("thumb2",)),
    ("rv32", "RV32IM assembly", ("riscv", "long-multiply")),
    ("umaal", "assembly with UMAAL", ("umaal",)),
    ("umaal-fpu", "assembly with UMAAL and the FPU's registers", ("umaal", "fpu-registers")),
)


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    label: str
    modulus: Modulus
    routines: Mapping[str, str]
    """By operation or formula."""
    is_montgomery: bool
    limb_bits: int = WORD_BITS
    needs: frozenset[str] = frozenset()
    """The capabilities that a target must offer. With `fpu-registers`, secrets are left in s0 to s15."""
    multiplies_long: bool = True
    """False if no product is longer than 32 bits, so that a multiplier that ends early leaks nothing."""

    @property
    def words(self) -> int:
        return -(-WORD_BITS * self.modulus.words // self.limb_bits)

    @property
    def factor(self) -> int:
        """An element stands for its number over this."""
        return 1 << self.words * self.limb_bits if self.is_montgomery else 1

    @property
    def form(self) -> tuple[int, int]:
        """Equal for variants of a modulus that can share tables of points."""
        return self.limb_bits, self.factor

    def packed(self, number: int) -> bytes:
        limbs = ((number >> place * self.limb_bits) % (1 << self.limb_bits) for place in range(self.words))
        return b"".join(limb.to_bytes(4, "little") for limb in limbs)

    def encode(self, *values: int) -> bytes:
        return b"".join(self.packed(value * self.factor % self.modulus.value) for value in values)

    def decode(self, elements: bytes) -> list[int]:
        limbs = [int.from_bytes(elements[start : start + 4], "little") for start in range(0, len(elements), 4)]
        numbers = (
            sum(limb << place * self.limb_bits for place, limb in enumerate(limbs[start : start + self.words]))
            for start in range(0, len(limbs), self.words)
        )
        return [number * pow(self.factor, -1, self.modulus.value) % self.modulus.value for number in numbers]

    def table(self, without: Collection[str] = ()) -> Record:
        """Its `cs_field`. The operations that are left out take no flash."""
        return _table(self, frozenset(without))


@cache
def _table(variant: Variant, without: frozenset[str]) -> Record:
    modulus = variant.modulus
    fields: dict[str, Argument] = {
        "words": variant.words,
        "n": modulus.words,
        "modulus": None if modulus is P25519 else Constant(modulus.plain(modulus.value)),
        "inverse": modulus.negated_inverse,
        "entry_factor": Constant(variant.encode(variant.factor)),
    }
    for operation in OPERATIONS:
        is_there = operation in variant.routines and operation not in without
        fields[operation] = Symbol(variant.routines[operation]) if is_there else None
    return Record("cs_field", fields)


def formulas_of(modulus: Modulus) -> tuple[str, ...]:
    if modulus in ORDERS:
        return ()
    return FORMULAS_25519 if modulus is P25519 else JACOBIAN_FORMULAS


def _arithmetic(modulus: Modulus) -> tuple[str, ...]:
    return "multiply", "square", "add", "subtract", "add_a24" if modulus is P25519 else "halve"


def _variant(modulus: Modulus, name: str, label: str, prefix: str, *also_own: str, **borrowed: str) -> Variant:
    """Its own routines begin with the prefix. `borrowed` names others in their place."""
    formulas = "cs" if modulus is P25519 else f"cs_{modulus.name}"
    routines = {
        "enter": "cs_field_enter",
        "leave": "cs_p25519_leave" if modulus is P25519 else "cs_field_leave",
        "square_times": "cs_field_square_times",
        **{formula: f"{formulas}_{formula}" for formula in formulas_of(modulus)},
        **{operation: f"{prefix}_{operation}" for operation in (*_arithmetic(modulus), *also_own)},
        **borrowed,
    }
    return Variant(name, label, modulus, routines, is_montgomery=modulus is not P25519)


def _looped(modulus: Modulus) -> Iterator[Variant]:
    stem = "cs_p25519" if modulus is P25519 else "cs_field"
    interpreted = (formula for formula in formulas_of(modulus) if formula in JACOBIAN_FORMULAS)
    formulas = {formula: f"cs_{modulus.name}_interpreted_{formula}" for formula in interpreted}
    for name, label in (("looped", "C, in loops"), ("halves", "C, in loops, with 16-bit products")):
        variant = _variant(modulus, name, label, f"{stem}_{name}", square=f"{stem}_{name}_multiply", **formulas)
        yield replace(variant, multiplies_long=name == "looped")


def _unrolled(modulus: Modulus) -> Iterator[Variant]:
    stem = f"cs_{modulus.name}"
    prefix = f"{stem}_unrolled"
    yield _variant(modulus, "unrolled", "C, unrolled", prefix)
    yield _variant(modulus, "karatsuba", "C, with Karatsuba's product", prefix, multiply=f"{stem}_karatsuba_multiply")
    if modulus is not P25519:
        products = {"multiply": f"{stem}_solinas_multiply", "square": f"{stem}_solinas_square"}
        solinas = _variant(modulus, "solinas", "C, with Solinas's reduction", prefix, **products)
        yield replace(solinas, is_montgomery=False)
    reduced = _variant(modulus, "reduced", "C, in a reduced radix", f"{stem}_reduced", "enter", "leave")
    yield replace(reduced, is_montgomery=True, limb_bits=29 if modulus.words == 8 else 28)


def _assembly(modulus: Modulus) -> Iterator[Variant]:
    for name, label, needs in _ASSEMBLY:
        prefix = f"cs_{modulus.name}_{name.replace('-', '_')}"
        linear = {operation: f"{prefix.removesuffix('_fpu')}_{operation}" for operation in _arithmetic(modulus)[2:]}
        variant = _variant(modulus, name, label, prefix, "square_times", *formulas_of(modulus), **linear)
        yield replace(variant, needs=frozenset(needs), multiplies_long=not name.startswith("thumb"))


@cache
def variants_of(modulus: Modulus) -> dict[str, Variant]:
    """By name. An order has the looped ones only, which share their code with those of P-256 and P-384."""
    variants = [*_looped(modulus), *(() if modulus in ORDERS else (*_unrolled(modulus), *_assembly(modulus)))]
    return {variant.name: variant for variant in variants}
