"""Keys of ML-KEM and ML-DSA. Their size in bits is that of the public key.

A secret is the seed of key generation or, where a file has none, the expanded key. Its length tells which.
"""

from cyclescout.explorer.keys.named import NamedSet, named_kind

_KEM_MODULUS = 3329


def _is_reduced(key: bytes) -> bool:
    """FIPS 203, 7.2: each 12-bit coefficient is below the modulus. A seed of 32 bytes follows them."""
    pairs = (int.from_bytes(key[start : start + 3], "little") for start in range(0, len(key) - 32, 3))
    return all(max(divmod(pair, 1 << 12)) < _KEM_MODULUS for pair in pairs)


def _kem(level: int, public_bytes: int) -> NamedSet:
    return NamedSet(f"ml-kem-{level}", f"ML-KEM-{level}", 8 * public_bytes, public_bytes, 64, is_valid=_is_reduced)


def _dsa(level: int, public_bytes: int, signature_bytes: int) -> NamedSet:
    signature = range(signature_bytes, signature_bytes + 1)
    return NamedSet(f"ml-dsa-{level}", f"ML-DSA-{level}", 8 * public_bytes, public_bytes, 32, signature)


# By their object identifiers.
ML_KEM = {
    "2.16.840.1.101.3.4.4.1": _kem(512, 800),
    "2.16.840.1.101.3.4.4.2": _kem(768, 1184),
    "2.16.840.1.101.3.4.4.3": _kem(1024, 1568),
}
ML_DSA = {
    "2.16.840.1.101.3.4.3.17": _dsa(44, 1312, 2420),
    "2.16.840.1.101.3.4.3.18": _dsa(65, 1952, 3309),
    "2.16.840.1.101.3.4.3.19": _dsa(87, 2592, 4627),
}

KINDS = (
    named_kind("ml-dsa", "ML-DSA", *ML_DSA.values(), signatures=dict.fromkeys(ML_DSA, "ml-dsa")),
    named_kind("ml-kem", "ML-KEM", *ML_KEM.values()),
)
