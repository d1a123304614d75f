"""The variants of arithmetic modulo the curves' primes and orders. `c/field/field.h` has their contract."""

from cyclescout.families.curves.fields.moduli import (
    ED25519_ORDER,
    P256,
    P256_ORDER,
    P384,
    P384_ORDER,
    P25519,
    Modulus,
)
from cyclescout.families.curves.fields.variants import Variant, variants_of

__all__ = [
    "ED25519_ORDER",
    "P256",
    "P256_ORDER",
    "P384",
    "P384_ORDER",
    "P25519",
    "Modulus",
    "Variant",
    "variants_of",
]
