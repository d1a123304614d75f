"""RSA keys and Diffie-Hellman groups: the user's own, and seeded ones that stand in for them."""

from cyclescout.explorer.keys.chain import Chain, ChainLink
from cyclescout.explorer.keys.dh import FFDHE_BITS, DhGroup, ffdhe_group
from cyclescout.explorer.keys.numbers import MAX_MODULUS_BITS, MIN_MODULUS_BITS
from cyclescout.explorer.keys.reading import (
    MAX_KEY_BYTES,
    Key,
    KeyReading,
    inspect_key,
    read_chain,
    read_key,
    read_key_file,
    read_real_key,
)
from cyclescout.explorer.keys.rsa import RsaKeyShape, RsaPrivateKey, RsaPublicKey
from cyclescout.explorer.keys.seeded import seeded_rsa_key, stand_in_key

__all__ = [
    "FFDHE_BITS",
    "MAX_KEY_BYTES",
    "MAX_MODULUS_BITS",
    "MIN_MODULUS_BITS",
    "Chain",
    "ChainLink",
    "DhGroup",
    "Key",
    "KeyReading",
    "RsaKeyShape",
    "RsaPrivateKey",
    "RsaPublicKey",
    "ffdhe_group",
    "inspect_key",
    "read_chain",
    "read_key",
    "read_key_file",
    "read_real_key",
    "seeded_rsa_key",
    "stand_in_key",
]
