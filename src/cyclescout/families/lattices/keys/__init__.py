"""Keys of ML-KEM and ML-DSA. Their size in bits is that of the public key.

A secret is the seed of key generation or, where a file has none, the expanded key. Its length tells which.
"""

from cyclescout.explorer.keys.named import NamedSet, named_kind
from cyclescout.families.lattices.dsa.parameters import DSA_SETS, DsaSet
from cyclescout.families.lattices.kem.parameters import KEM_SETS, KemSet, Q


def _is_reduced(key: bytes) -> bool:
    """FIPS 203, 7.2: each 12-bit coefficient is below the modulus. A seed of 32 bytes follows them."""
    pairs = (int.from_bytes(key[start : start + 3], "little") for start in range(0, len(key) - 32, 3))
    return all(max(divmod(pair, 1 << 12)) < Q for pair in pairs)


def _kem(scheme: KemSet) -> NamedSet:
    size = scheme.public_bytes
    return NamedSet(scheme.name, scheme.name.upper(), 8 * size, size, 64, is_valid=_is_reduced)


def _dsa(scheme: DsaSet) -> NamedSet:
    size, signature = scheme.public_bytes, range(scheme.signature_bytes, scheme.signature_bytes + 1)
    return NamedSet(scheme.name, scheme.name.upper(), 8 * size, size, 32, signature)


# By their object identifiers.
ML_KEM = {
    "2.16.840.1.101.3.4.4.1": _kem(KEM_SETS[512]),
    "2.16.840.1.101.3.4.4.2": _kem(KEM_SETS[768]),
    "2.16.840.1.101.3.4.4.3": _kem(KEM_SETS[1024]),
}
ML_DSA = {
    "2.16.840.1.101.3.4.3.17": _dsa(DSA_SETS[44]),
    "2.16.840.1.101.3.4.3.18": _dsa(DSA_SETS[65]),
    "2.16.840.1.101.3.4.3.19": _dsa(DSA_SETS[87]),
}

KINDS = (
    named_kind("ml-dsa", "ML-DSA", *ML_DSA.values(), signatures=dict.fromkeys(ML_DSA, "ml-dsa")),
    named_kind("ml-kem", "ML-KEM", *ML_KEM.values()),
)
