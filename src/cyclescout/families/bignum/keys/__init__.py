"""RSA keys and finite-field Diffie-Hellman groups."""

from cyclescout.explorer.keys import KeyKind
from cyclescout.families.bignum.keys.dh import FFDHE_BITS, DhGroup, ffdhe_group
from cyclescout.families.bignum.keys.modulus import MAX_MODULUS_BITS, MIN_MODULUS_BITS
from cyclescout.families.bignum.keys.rsa import RsaKeyShape, RsaPrivateKey, RsaPublicKey, seeded_rsa_key

__all__ = [
    "FFDHE_BITS",
    "MAX_MODULUS_BITS",
    "MIN_MODULUS_BITS",
    "DhGroup",
    "ModularKey",
    "RsaKeyShape",
    "RsaPrivateKey",
    "RsaPublicKey",
    "ffdhe_group",
    "seeded_rsa_key",
]

ModularKey = RsaPublicKey | RsaKeyShape | DhGroup

_PKCS1 = ("1.2.840.113549.1.1", "1.3.14.3.2.29", *(f"2.16.840.1.101.3.4.3.{sha3}" for sha3 in range(13, 17)))

KINDS = (
    KeyKind(
        "rsa",
        "RSA",
        (RsaPublicKey, RsaKeyShape),
        signatures={"1.2.840.113549.1.1.10": "rsa-pss", **dict.fromkeys(_PKCS1, "rsa-pkcs1")},
        signer_bits=lambda signature_bytes: 8 * signature_bytes,
        shape_of=RsaKeyShape.balanced,
    ),
    KeyKind("dh", "Diffie-Hellman", (DhGroup,)),
)
