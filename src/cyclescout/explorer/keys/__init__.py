"""RSA keys and Diffie-Hellman groups: the user's own, and seeded ones that stand in for them."""

from cyclescout.explorer.keys.dh import FFDHE_BITS, DhGroup, ffdhe_group
from cyclescout.explorer.keys.numbers import MAX_MODULUS_BITS, MIN_MODULUS_BITS
from cyclescout.explorer.keys.rsa import RsaKeyShape, RsaPrivateKey, RsaPublicKey
from cyclescout.explorer.keys.seeded import seeded_rsa_key, stand_in_key

Key = RsaPublicKey | RsaKeyShape | DhGroup
"""What may be echoed, queued and stored. Each has `kind` and `bits`."""

__all__ = [
    "FFDHE_BITS",
    "MAX_MODULUS_BITS",
    "MIN_MODULUS_BITS",
    "DhGroup",
    "Key",
    "RsaKeyShape",
    "RsaPrivateKey",
    "RsaPublicKey",
    "ffdhe_group",
    "seeded_rsa_key",
    "stand_in_key",
]
