"""One way to compute one operation on a curve: its table of `c/curve/curve.h`, its entry point and its workspace."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

from cyclescout.explorer.spaces.space import LookupTable
from cyclescout.families.ciphers.symmetric.hashes import HashVariant
from cyclescout.families.curves.combs import Comb, table_of
from cyclescout.families.curves.curves import ED25519, X25519, Curve, Operation
from cyclescout.families.curves.fields import Variant, variants_of
from cyclescout.families.curves.groups import Edwards
from cyclescout.families.curves.inversions import POWER_SLOTS, inversion_of, power_plan
from cyclescout.native.calls import Argument, Constant, Record, Symbol

MOST_FRESH_BYTES = 64
_ED25519_HASH_WORDS = 96
_WEIERSTRASS_ENTRIES = {
    "generate": "cs_ecdh_generate",
    "agree": "cs_ecdh_agree",
    "sign": "cs_ecdsa_sign",
    "verify": "cs_ecdsa_verify",
}


@dataclass(frozen=True)
class Program:
    curve: Curve
    operation: Operation
    field: Variant
    inversion: str
    comb: Comb | None = None
    """Of the generator and, in verifying, of a fixed key."""
    window: int = 0
    """The peer's point gets a table of its odd multiples below 2 to this power."""
    base_window: int = 0
    """The same for the generator, in verifying."""
    hashing: HashVariant | None = None

    @property
    def is_ladder(self) -> bool:
        return self.curve is X25519 and not self.comb

    @property
    def entry(self) -> str:
        if self.curve is ED25519:
            return f"cs_ed25519_{self.operation}"
        if self.curve is not X25519:
            return _WEIERSTRASS_ENTRIES[self.operation]
        method = "ladder" if self.is_ladder else "comb"
        return "cs_x25519_agree" if self.operation == "agree" else f"cs_x25519_generate_by_{method}"

    @property
    def points(self) -> int:
        """Those in its workspace's table."""
        return 1 << self.window >> 1

    @cached_property
    def table(self) -> Record:
        """What its entry point takes."""
        if not (self.curve.hash and self.hashing):
            return self.curve_table
        fields: dict[str, Argument] = {"curve": self.curve_table, "hash": self.curve.hash.table(self.hashing)}
        if self.curve is not ED25519:
            return Record("cs_ecdsa_signer", fields)
        root_plan = power_plan(self.field.modulus.value // 8) if self.window else None
        return Record("cs_ed25519", fields | {"scalar_one": Constant(self._scalars.encode(1)), "root_plan": root_plan})

    @cached_property
    def curve_table(self) -> Record:
        curve, verifies, signs = self.curve, self.operation == "verify", self.operation == "sign"
        scalars = self._scalars.table(without=self._unused_by_scalars)
        inversion = inversion_of(self.inversion, self.field)
        inverts_scalars = (signs or verifies) and not curve.is_edwards
        twice, twice_early, add = self._formulas
        secret_window = Comb.window(curve.scalar_bits, self.window) if self.window and not verifies else None
        walked = self.comb or secret_window
        tabled = Comb.window(curve.scalar_bits, self.base_window) if self.base_window else self.comb
        fields: dict[str, Argument] = {
            "field": self.field.table(without=self._unused_by_field),
            "scalars": scalars if signs or verifies else None,
            "order": None if self.is_ladder else scalars.fields["modulus"],
            "constants": self._constants,
            "coordinates": len(curve.group.identity),
            "twice": twice,
            "twice_early": twice_early,
            "add": add,
            "invert": Symbol(inversion.routine),
            "field_plan": inversion.plan if self._inverts_coordinates else None,
            "order_plan": inversion_of(self.inversion, self._scalars).plan if inverts_scalars else None,
            "base_table": table_of(self.field, curve.group, curve.group.generator, tabled) if tabled else None,
            "comb": walked.record if walked else None,
            "points": self.points,
            "expand": self._expansion,
            "joint_sum": Symbol(f"cs_curve_sum_by_{'combs' if self.comb else 'windows'}") if verifies else None,
        }
        return Record("cs_curve", fields | self._windows)

    @property
    def workspace_bytes(self) -> int:
        """The C lays it out in this order."""
        curve, n, w = self.curve, self.field.modulus.words, self.field.words
        inverting = inversion_of(self.inversion, self.field).scratch_words
        coordinates = len(curve.group.identity)
        multiplying = max((coordinates + 3) * w, 3 * w + inverting)
        expanding = (self.points + 2) * w + inverting if self.points > 1 else 0
        match curve.is_edwards, self.operation:
            case True, "generate" | "agree" if self.is_ladder:
                words = max(5 * w + n, 2 * w + inverting)
            case True, "generate":
                words = n + 1 + max(7 * w, 2 * w + inverting)
            case True, "sign":
                words = 2 * (n + 1) + max(_ED25519_HASH_WORDS, multiplying)
            case True, _:
                decoding = (6 + POWER_SLOTS) * w if self.points else 0
                words = 2 * (n + 1) + max(_ED25519_HASH_WORDS, 4 * w * self.points + max(decoding, 3 * w + inverting))
            case _, "generate" | "agree":
                words = n + 1 + 2 * w * self.points + max(multiplying, expanding)
            case _, "sign":
                assert curve.hash
                nonce_bytes = 4 * curve.hash.state_bytes + curve.hash.block_bytes + 12 * n + 4 + MOST_FRESH_BYTES
                words = 3 * n + max(nonce_bytes // 4, n + 1 + multiplying)
            case _:
                scaling = n + inversion_of(self.inversion, self._scalars).scratch_words
                words = 2 * (n + 1) + max(scaling, 2 * w * self.points + max(3 * w, expanding))
        return 4 * words

    def verifying_key(self, public_key: bytes) -> Constant:
        """As the C takes it: for a comb, with its table."""
        if not self.comb:
            return Constant(public_key)
        group = self.curve.group
        if not self.curve.is_edwards:
            return table_of(self.field, group, group.decode(public_key), self.comb)
        table = table_of(self.field, group, group.negate(group.decode(public_key)), self.comb)
        return Constant(public_key + table.content, is_in_flash=True)

    @property
    def key_table_bytes(self) -> int:
        return self._entry_bytes * self.comb.entries if self.operation == "verify" and self.comb else 0

    @property
    def lookup_tables(self) -> tuple[LookupTable, ...]:
        """The generator's and, in verifying with a comb, the key's."""
        if comb := self.comb:
            size_bytes, lookups = self._entry_bytes * comb.entries, comb.blocks * comb.columns
            table = LookupTable(size_bytes, comb.blocks, comb.entries // comb.blocks, lookups)
            return (table, table) if self.operation == "verify" else (replace(table, scanned_by="cs_curve_multiply"),)
        if not self.base_window:
            return ()
        entries, digits = 1 << self.base_window - 1, self.curve.scalar_bits // (self.base_window + 2)
        return (LookupTable(self._entry_bytes * entries, 1, entries, digits),)

    @property
    def _entry_bytes(self) -> int:
        return 4 * self.field.words * (len(self.curve.group.identity) - 1)

    @property
    def _scalars(self) -> Variant:
        return variants_of(self.curve.group.order)["looped" if self.field.multiplies_long else "halves"]

    @property
    def _inverts_coordinates(self) -> bool:
        return self.curve.is_edwards or self.operation != "verify" or self.points > 1

    @property
    def _formulas(self) -> list[Symbol | None]:
        """The doubling, the early one and the addition."""
        names: tuple[str | None, ...] = ("jacobian_double", "jacobian_double", "jacobian_add_affine")
        if self.is_ladder:
            names = (None, None, "ladder_step")
        elif self.curve.is_edwards:
            names = ("edwards_double", "edwards_double_projective" if self.window else None, "edwards_add_affine")
        return [Symbol(self.field.routines[name]) if name else None for name in names]

    @property
    def _expansion(self) -> Symbol | None:
        if self.curve.is_edwards:
            return Symbol("cs_ed25519_odd_multiples") if self.points else None
        return Symbol("cs_weierstrass_odd_multiples") if self.points > 1 else None

    @property
    def _windows(self) -> dict[str, Argument]:
        if not self.base_window:
            return {"base_window": None, "key_window": None}

        def window(teeth: int, elements: int, formula: str) -> Record:
            add = Symbol(self.field.routines[formula])
            return Record(
                "cs_curve_window", {"width": teeth + 1, "entry_words": elements * self.field.words, "add": add}
            )

        base, key = ((3, "edwards_add_affine"), (4, "edwards_add"))
        if not self.curve.is_edwards:
            base = key = 2, "jacobian_add_affine"
        return {"base_window": window(self.base_window, *base), "key_window": window(self.window, *key)}

    @property
    def _constants(self) -> Constant:
        group, values = self.curve.group, self.curve.group.identity
        if self.is_ladder:
            return _elements(self.field, values[:2])
        if isinstance(group, Edwards):
            return _elements(
                self.field, (*values, group.coefficient, group.root_of_minus_one) if self.window else values
            )
        if self.operation == "verify":
            gap = group.prime.plain(group.prime.value - group.order.value)
            return _elements(self.field, (*values, group.coefficient), gap)
        return _elements(self.field, (*values, group.coefficient) if self.window else values)

    @property
    def _unused_by_field(self) -> list[str]:
        """Formulas in assembly call nothing through the table."""
        by_formulas = not self.field.needs
        powers = (self.inversion == "power" and self._inverts_coordinates) or (self.curve is ED25519 and self.window)
        is_used = {
            "leave": self._inverts_coordinates,
            "square_times": powers,
            "halve": by_formulas,
            "add_a24": by_formulas and self.is_ladder,
            "add": by_formulas or self.window or (self.curve is X25519 and self.comb),
            "subtract": by_formulas or not self.is_ladder,
            "square": by_formulas or self.window or not self.curve.is_edwards,
        }
        return [operation for operation, used in is_used.items() if not used]

    @property
    def _unused_by_scalars(self) -> list[str]:
        powers = self.inversion == "power" and not self.curve.is_edwards
        return ["leave", "subtract", "halve", *([] if powers else ["square_times"]), *([] if self.hashing else ["add"])]


@cache
def _elements(field: Variant, values: tuple[int, ...], then: bytes = b"") -> Constant:
    return Constant(field.encode(*values) + then)
