"""The primes and the groups' orders, from RFC 7748, RFC 8032 and SP 800-186."""

from dataclasses import dataclass
from pathlib import Path

from cyclescout.native.library import ASSEMBLY, Folder

C_ROOT = Path(__file__).parent.with_name("c")
FIELD = Folder(C_ROOT, "field", (ASSEMBLY,))
WORD_BITS = 32


@dataclass(frozen=True)
class Modulus:
    name: str
    value: int
    folder: Folder = FIELD
    """Holds all its variants."""

    @property
    def words(self) -> int:
        return -(-self.value.bit_length() // WORD_BITS)

    @property
    def negated_inverse(self) -> int:
        """Modulo one word, as Montgomery's reduction and divsteps take it."""
        return -pow(self.value, -1, 1 << WORD_BITS) % (1 << WORD_BITS)

    def plain(self, number: int) -> bytes:
        return number.to_bytes(4 * self.words, "little")


P25519 = Modulus("p25519", 2**255 - 19, Folder(C_ROOT, "field25519", (FIELD,)))
P256 = Modulus("p256", 2**256 - 2**224 + 2**192 + 2**96 - 1, Folder(C_ROOT, "field256", (FIELD,)))
P384 = Modulus("p384", 2**384 - 2**128 - 2**96 + 2**32 - 1, Folder(C_ROOT, "field384", (FIELD,)))

ED25519_ORDER = Modulus("ed25519_order", 2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED)
P256_ORDER = Modulus("p256_order", 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551)
P384_ORDER = Modulus("p384_order", 2**384 - 2**192 + 0xC7634D81F4372DDF581A0DB248B0A77AECEC196ACCC52973)

PRIMES = (P25519, P256, P384)
ORDERS = (ED25519_ORDER, P256_ORDER, P384_ORDER)
