"""The four curves: what each computes, with which C, and the combs that it offers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from cyclescout.explorer.keys.named import NamedSet
from cyclescout.families.ciphers.builds import symmetric_folder
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant
from cyclescout.families.ciphers.symmetric.sha256 import SHA256
from cyclescout.families.ciphers.symmetric.sha384 import SHA384
from cyclescout.families.ciphers.symmetric.sha512 import SHA512
from cyclescout.families.curves import keys
from cyclescout.families.curves.combs import Comb
from cyclescout.families.curves.fields.moduli import C_ROOT, FIELD
from cyclescout.families.curves.groups import EDWARDS_25519, NIST_P256, NIST_P384, Edwards, Group
from cyclescout.native.library import Build, Folder, build_of

Operation = Literal["generate", "agree", "sign", "verify"]
MOST_SECRET_TEETH = 6
"""With more, reading every entry costs more than the additions that it saves."""

_SHARED = Folder(C_ROOT, "curve", (FIELD,))
_WEIERSTRASS = Folder(C_ROOT, "weierstrass", (_SHARED,))
_CURVE_25519 = Folder(C_ROOT, "curve25519", (_SHARED,))
_ED25519 = Folder(C_ROOT, "ed25519", (_CURVE_25519,))


@dataclass(frozen=True, eq=False)
class Curve:
    keys: NamedSet
    group: Group
    folder: Folder
    operations: tuple[Operation, ...]
    scalar_bits: int
    comb_shapes: str
    """Teeth times blocks. On a Weierstrass curve, one for secrets must have no exceptional addition but its last."""
    hash: Hash | None = None

    @property
    def name(self) -> str:
        return self.keys.name

    @property
    def is_edwards(self) -> bool:
        return isinstance(self.group, Edwards)

    @cached_property
    def build(self) -> Build:
        hashing = map(symmetric_folder, self.hash.folders if self.hash else ())
        return build_of(self.folder, self.group.prime.folder, *hashing)

    @cached_property
    def combs(self) -> dict[str, Comb]:
        return {name: Comb.spanning(self.scalar_bits, *map(int, name.split("x"))) for name in self.comb_shapes.split()}

    @cached_property
    def hash_variants(self) -> dict[int | str, HashVariant]:
        """By the value of the hash's first option."""
        if not self.hash:
            return {}
        option = self.hash.options[0].name
        return {variant.parameters[option]: variant for variant in self.hash.variants if variant.lanes == 1}

    def hashes_in(self, operation: Operation) -> bool:
        return operation == "sign" or (operation == "verify" and self.is_edwards)


_ALL: tuple[Operation, ...] = ("generate", "agree", "sign", "verify")
_COMBS_25519 = "1x1 2x1 4x1 4x2 4x4 4x8 4x16 5x17 6x11"

X25519 = Curve(keys.X25519, EDWARDS_25519, _CURVE_25519, _ALL[:2], 255, _COMBS_25519)
ED25519 = Curve(keys.ED25519, EDWARDS_25519, _ED25519, _ALL[2:], 255, f"{_COMBS_25519} 7x1 8x1", SHA512)
P256 = Curve(keys.P256, NIST_P256, _WEIERSTRASS, _ALL, 256, "1x1 2x1 4x1 5x1 5x2 4x8 6x4 5x13 7x1 8x1 8x2", SHA256)
P384 = Curve(keys.P384, NIST_P384, _WEIERSTRASS, _ALL, 384, "1x1 2x1 4x1 5x1 4x4 5x7 6x8 7x1 8x1", SHA384)
CURVES = {curve.name: curve for curve in (X25519, ED25519, P256, P384)}
