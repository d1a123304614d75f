"""How to call each routine, so that a meter can time it. Loops are kept short, since events count their turns."""

from dataclasses import dataclass, replace
from random import Random
from struct import pack

from cyclescout.families.ciphers.stimuli import recipes as cipher_recipes
from cyclescout.families.curves.cases import Case, random_secret
from cyclescout.families.curves.combs import Comb
from cyclescout.families.curves.curves import ED25519, X25519, Curve, Operation
from cyclescout.families.curves.fields import Variant, variants_of
from cyclescout.families.curves.fields.stimuli import field_recipes
from cyclescout.families.curves.inversions import inversion_of
from cyclescout.families.curves.oracles import public_key
from cyclescout.families.curves.programs import Program
from cyclescout.macromodels.recipe import Recipe, Recipes, steady, varied
from cyclescout.native.calls import Argument, Buffer, Constant, Record

Arguments = tuple[Argument, ...]
_SCRATCH_BYTES = 1280
_ALL_ONES = 2**32 - 1


def small_program(curve: Curve, operation: Operation, field: Variant, inversion: str = "divsteps") -> Program:
    """Its tables are small enough for the RAM of a board that runs a bench."""
    hashing = next(iter(curve.hash_variants.values())) if curve.hashes_in(operation) else None
    program = Program(curve, operation, field, inversion, hashing=hashing)
    if operation in ("generate", "sign"):
        return replace(program, comb=curve.combs["4x1"])
    return program if curve is X25519 else replace(program, window=3, base_window=3 if operation == "verify" else 0)


def recipes(curve: Curve, capabilities: frozenset[str]) -> Recipes:
    fields = variants_of(curve.group.prime)
    assembly = [variant for variant in fields.values() if variant.needs and variant.needs <= capabilities]
    # The errors of its callees' models fall to a routine's own, so the quickest callees serve best.
    calls = _Calls(curve, assembly[-1] if assembly else fields["unrolled"])
    own = calls.shared() | (calls.edwards() if curve.is_edwards else calls.weierstrass())
    hashing = cipher_recipes(curve.build, capabilities) if curve.hash else {}
    return {**hashing, **field_recipes(curve.group.prime, capabilities), **own}


def _whole(program: Program) -> Recipe:
    return Recipe(lambda _, random: Case.drawn(program.curve, program.operation, random).run(program), is_steady=True)


def _words(random: Random, count: int) -> Buffer:
    return Buffer(4 * count, random.randbytes(4 * count))


def _with(table: Record, **fields: Argument) -> Record:
    return replace(table, fields={**table.fields, **fields})


@dataclass(frozen=True)
class _Calls:
    curve: Curve
    field: Variant

    def shared(self) -> dict[str, Recipe]:
        n, table = self.field.modulus.words, self._program(self.curve.operations[0]).curve_table
        whole = {program.entry: _whole(program) for program in map(self._program, self.curve.operations)}
        return whole | {
            "cs_curve_copy": varied(lambda random: (Buffer(128), _words(random, 32), random.randint(8, 32))),
            "cs_curve_is_zero": varied(lambda random: (_words(random, 14), random.randint(8, 14))),
            "cs_curve_is_below": steady(lambda random: (_words(random, n), _words(random, n), n)),
            "cs_curve_subtract_if": steady(lambda random: (_words(random, n), _words(random, n), _ALL_ONES, n)),
            "cs_curve_power": varied(self._power),
            "cs_curve_divsteps_15": steady(lambda random: self._divsteps(random, multiplies_long=False)),
            "cs_curve_divsteps_30": steady(lambda random: self._divsteps(random, multiplies_long=True)),
            "cs_curve_double": varied(self._double),
            "cs_curve_from_affine": steady(lambda random: (table, self._point(random), self._point(random))),
            "cs_curve_negate": steady(lambda random: (table, self._point(random))),
            "cs_curve_negate_if": steady(lambda random: (table, self._point(random), random.choice((0, _ALL_ONES)))),
            "cs_curve_recode": steady(lambda random: (table, _words(random, n + 1))),
            "cs_curve_digit": varied(self._digit),
            "cs_curve_look_up": varied(self._look_up),
            "cs_curve_multiply": varied(self._multiply),
            "cs_curve_accumulate": steady(
                lambda random: (table, self._point(random), self._point(random), table.fields["add"])
            ),
            "cs_curve_next_digit": varied(self._next_digit),
            "cs_curve_sum_by_windows": varied(self._sum_by_windows),
            "cs_curve_sum_by_combs": varied(self._sum_by_combs),
        }

    def weierstrass(self) -> dict[str, Recipe]:
        curve, n, table = self.curve, self.field.modulus.words, self._program("agree").table

        def read_point(random: Random) -> Arguments:
            point = Constant(public_key(curve, random_secret(curve, random)))
            return table, Buffer(_SCRATCH_BYTES // 4), point, Buffer(_SCRATCH_BYTES // 4)

        def nonce(random: Random) -> Arguments:
            return self._program("sign").table, _words(random, 3 * n + 1), 8 * n, 0, Buffer(384)

        return {
            "cs_weierstrass_read": steady(lambda random: (Buffer(4 * n), n, _words(random, n), 4 * n)),
            "cs_weierstrass_write": steady(lambda random: (Buffer(4 * n), _words(random, n), n)),
            "cs_weierstrass_read_scalar": steady(lambda random: (table, Buffer(4 * n), _words(random, n))),
            "cs_weierstrass_read_point": steady(read_point),
            "cs_weierstrass_finish": steady(lambda random: (table, self._point(random))),
            "cs_weierstrass_odd_multiples": varied(lambda random: self._odd_multiples(random, "agree")),
            "cs_ecdsa_nonce": steady(nonce),
        }

    def edwards(self) -> dict[str, Recipe]:
        found = {
            "cs_curve25519_read": steady(lambda random: (Buffer(32), _words(random, 8))),
            "cs_curve25519_write": steady(lambda random: (Buffer(32), _words(random, 8))),
        }
        if self.curve is X25519:
            return found | {"cs_x25519_generate_by_ladder": _whole(replace(self._program("generate"), comb=None))}
        program = self._program("verify")

        def hashing(random: Random) -> Arguments:
            length = random.choice((32, 130))
            return program.table, Buffer(32), _words(random, 96), random.choice((32, 64)), _words(random, 33), length

        def decode(random: Random) -> Arguments:
            return program.table, Buffer(_SCRATCH_BYTES), Constant(public_key(ED25519, random.randbytes(32)))

        return found | {
            "cs_ed25519_hash": steady(hashing),
            "cs_ed25519_encode": steady(lambda random: (program.curve_table, Buffer(32), self._point(random))),
            "cs_ed25519_decode": steady(decode),
            "cs_ed25519_odd_multiples": varied(lambda random: self._odd_multiples(random, "verify")),
        }

    def _program(self, operation: Operation) -> Program:
        return small_program(self.curve, operation, self.field)

    def _elements(self, random: Random, count: int) -> bytes:
        """The formulas take as long on a point that is not on the curve."""
        return random.randbytes(4 * self.field.words * count)

    def _point(self, random: Random) -> Buffer:
        """With room for any routine's scratch."""
        return Buffer(_SCRATCH_BYTES // 2, self._elements(random, 4))

    def _power(self, random: Random) -> Arguments:
        plan = b"".join(bytes((random.randint(1, 3), 0x30)) for _ in range(random.randint(1, 8))) + b"\0"
        return self._point(random), self.field.table(), Constant(plan), Buffer(16 * self.field.words)

    def _divsteps(self, random: Random, *, multiplies_long: bool) -> Arguments:
        inversion = inversion_of("divsteps", replace(self.field, multiplies_long=multiplies_long))
        return self._point(random), self.field.table(), inversion.plan, Buffer(4 * inversion.scratch_words)

    def _double(self, random: Random) -> Arguments:
        table = self._program(self.curve.operations[0]).curve_table
        return _with(table, twice_early=table.fields["twice"]), self._point(random), random.randint(1, 4)

    def _digit(self, random: Random) -> Arguments:
        return Comb(random.randint(1, 8), 2, 8).record, _words(random, 5), random.randrange(8), random.randrange(2)

    def _look_up(self, random: Random) -> Arguments:
        words, count = 8 * random.randint(2, 4), 1 << random.randint(0, 3)
        return Buffer(4 * words), _words(random, words * count), words, count, random.randrange(count)

    def _short_comb(self, random: Random) -> tuple[Record, Constant, Constant]:
        """A curve's table with such a comb, and the two tables of points that it may read."""
        comb = Comb(2, random.randint(1, 3), random.randint(1, 4))
        base, key = (Constant(self._elements(random, 3 * comb.entries)) for _ in range(2))
        return _with(self._program(self.curve.operations[0]).curve_table, comb=comb.record, base_table=base), base, key

    def _multiply(self, random: Random) -> Arguments:
        table, base, _ = self._short_comb(random)
        return table, self._point(random), _words(random, self.field.modulus.words + 1), base

    def _sum_by_combs(self, random: Random) -> Arguments:
        table, _, key = self._short_comb(random)
        return table, self._point(random), _words(random, 2 * self.field.modulus.words + 2), key

    def _next_digit(self, random: Random) -> Arguments:
        scan = Buffer(16, pack("<2i", random.randint(32, 63), random.getrandbits(1)))
        return scan, _words(random, 2), random.randint(2, 9)

    def _sum_by_windows(self, random: Random) -> Arguments:
        room = 4 * self.field.modulus.words + 4
        scalars = b"".join(random.randbytes(random.randint(1, 4)).ljust(room, b"\0") for _ in range(2))
        table = replace(self._program("verify"), window=2, base_window=2).curve_table
        return table, self._point(random), Buffer(2 * room, scalars), Constant(self._elements(random, 8))

    def _odd_multiples(self, random: Random, operation: Operation) -> Arguments:
        table = _with(self._program(operation).curve_table, points=random.randint(2, 6))
        entries, scratch = (Buffer(_SCRATCH_BYTES, self._elements(random, 4)) for _ in range(2))
        return table, entries, scratch
