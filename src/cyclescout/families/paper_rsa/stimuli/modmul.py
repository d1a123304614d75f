"""Recipes for multipliers and exponentiation. A routine's place in a multiplier's table says how to call it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from gmpy2 import powmod

from cyclescout.families.bignum.stimuli.operands import LIMB, STRUCT_BYTES, checked_run, number, odd_modulus
from cyclescout.families.bignum.tables.numbers import LIMB_BITS, constant_limbs, number_record, writable_limbs
from cyclescout.families.paper_rsa.tables.multipliers import KARATSUBA_LIMBS, Multiplier, all_multipliers
from cyclescout.families.paper_rsa.tables.rsa_programs import SCANS
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Run, Symbol


@dataclass(frozen=True)
class _Modulus:
    multiplier: Multiplier
    value: int
    n: int
    opening: Call

    @classmethod
    def draw(cls, random: Random, multiplier: Multiplier, n: int) -> "_Modulus":
        value, memory = odd_modulus(random, n), writable_limbs(multiplier.kept_limbs(n) + n)
        arguments = (Buffer(STRUCT_BYTES), multiplier.table, constant_limbs(value, n), n, memory)
        return cls(multiplier, value, n, Call("cs_modulus_open", arguments))

    @property
    def struct(self) -> Argument:
        return self.opening.arguments[0]

    @property
    def factor(self) -> int:
        """What the multiplier's form multiplies a residue by."""
        return int(LIMB**self.n) if self.multiplier.method.digit_bits else 1

    def unscaled(self, value: int) -> int:
        return value * pow(self.factor, -1, self.value) % self.value

    def residue(self, random: Random) -> tuple[int, Constant]:
        value = random.randrange(self.value)
        return value, constant_limbs(value, self.n)

    def call(self, routine: str, result: Buffer, operands: Sequence[Argument], base_limbs: int = 1) -> Call:
        scratch = writable_limbs(self.n + self.multiplier.scratch_limbs(self.n, base_limbs))
        return Call(routine, (result, *operands, self.struct, scratch))

    def run(self, call: Call, expected: int, *earlier: Call) -> Run:
        result = call.arguments[0]
        assert isinstance(result, Buffer)
        return checked_run(call.routine, call.arguments, result, expected, (self.opening, *earlier))


def _open(routine: str, random: Random, m: _Modulus) -> Run:
    return Run(m.opening)


def _prepare(routine: str, random: Random, m: _Modulus) -> Run:
    return Run(Call(routine, (m.struct, writable_limbs(m.multiplier.kept_limbs(m.n) + m.n))), (m.opening,))


def _enter(routine: str, random: Random, m: _Modulus) -> Run:
    an = random.randint(1, m.n + 2)
    a = number(random, an)
    return m.run(m.call(routine, writable_limbs(m.n), (constant_limbs(a, an), an), an), a * m.factor % m.value)


def _leave(routine: str, random: Random, m: _Modulus) -> Run:
    a, operand = m.residue(random)
    r = writable_limbs(m.n, a)
    return m.run(m.call(routine, r, (random.choice((r, operand)),)), m.unscaled(a))


def _multiply(routine: str, random: Random, m: _Modulus) -> Run:
    (a, first), (b, second) = m.residue(random), m.residue(random)
    call = m.call(routine, writable_limbs(m.n), (first, second))
    repeated = m.multiplier.cached and random.random() < 0.3
    return m.run(call, m.unscaled(a * b), *[call] * repeated)


def _product(routine: str, random: Random, m: _Modulus) -> Run:
    (a, first), (b, second) = m.residue(random), m.residue(random)
    return m.run(m.call(routine, writable_limbs(2 * m.n), (first, second)), a * b)


def _quotient_of(t: int, m: _Modulus) -> int:
    return -t * pow(m.value, -1, m.factor) % m.factor


def _step_on_product(expected: Callable[[int, _Modulus], int]) -> Callable[[str, Random, _Modulus], Run]:
    def make(routine: str, random: Random, m: _Modulus) -> Run:
        t = random.randrange(m.value**2)
        repeated = m.multiplier.cached and random.random() < 0.3
        calls = [m.call(routine, writable_limbs(m.n), [writable_limbs(2 * m.n + 1, t)]) for _ in range(1 + repeated)]
        return m.run(calls[0], expected(t, m), *calls[1:])

    return make


def _cancel(routine: str, random: Random, m: _Modulus) -> Run:
    t = random.randrange(m.value**2)
    operands = (writable_limbs(2 * m.n, t), constant_limbs(_quotient_of(t, m), m.n))
    return m.run(Call(routine, (writable_limbs(m.n), *operands, m.struct)), m.unscaled(t))


def _exponentiate(routine: str, random: Random, m: _Modulus) -> Run:
    base, exponent = number(random, m.n), (random.getrandbits(random.randint(4, 48)) | 1) << random.choice((0, 0, 3))
    call = m.call(routine, writable_limbs(m.n), (constant_limbs(base, m.n), m.n, number_record(exponent)), m.n)
    return m.run(call, int(powmod(base, exponent, m.value)))


_Maker = Callable[[str, Random, _Modulus], Run]
_BY_FIELD: dict[str, _Maker] = {
    "prepare": _prepare,
    "prepare_cache": _prepare,
    "enter": _enter,
    "leave": _leave,
    "multiply": _multiply,
    "product": _product,
    "reduce": _step_on_product(lambda t, m: m.unscaled(t)),
    "quotient": _step_on_product(_quotient_of),
}


def _recipe(uses: Sequence[tuple[_Maker, Multiplier]]) -> Recipe:
    """A routine's sizes may be `n`, the modulus's limbs, and a digit's `bits` or, as `digit`, its limbs."""

    def fitting(bits: int | None, digit: int | None) -> list[tuple[_Maker, Multiplier]]:
        widths = [multiplier.method.digit_bits for _, multiplier in uses]
        # A digit is cut to the modulus's length, so any shorter one can arise.
        return [
            use
            for use, width in zip(uses, widths, strict=True)
            if bits in (None, width) and (digit is None or 0 < digit * LIMB_BITS <= width)
        ]

    def make(routine: str, random: Random, n: int = 0, bits: int | None = None, digit: int | None = None) -> Run:
        choices = fitting(bits, digit)
        whole = [use for use in choices if digit and use[1].method.digit_bits == digit * LIMB_BITS]
        maker, multiplier = random.choice(whole or choices)
        if digit:
            n = random.randint(digit, 4 * digit) if whole else digit
        elif not n:
            # Short moduli let the routine's own cycles stand out from its callees'.
            n = KARATSUBA_LIMBS if maker is _product and random.random() < 0.4 else random.randint(2, 6)
        return maker(routine, random, _Modulus.draw(random, multiplier, n))

    return Recipe(make, lambda n=1, bits=None, digit=None: n > 0 and bool(fitting(bits, digit)))


def recipes() -> dict[str, Recipe]:
    uses: dict[str, list[tuple[_Maker, Multiplier]]] = {}
    for multiplier in all_multipliers():
        fields = multiplier.table.fields
        makers = {symbol.name: maker for name, maker in _BY_FIELD.items() if isinstance(symbol := fields[name], Symbol)}
        makers |= {"cs_modulus_open": _open} | dict.fromkeys(SCANS.values(), _exponentiate)
        if multiplier.method.quotient:
            makers["cs_montgomery_cancel"] = _cancel
        for routine, maker in makers.items():
            uses.setdefault(routine, []).append((maker, multiplier))
    return {routine: _recipe(routine_uses) for routine, routine_uses in uses.items()}
