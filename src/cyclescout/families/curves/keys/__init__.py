"""Keys on P-256, P-384 and Curve25519.

A public key is an uncompressed point, or the 32 bytes of RFC 7748 or RFC 8032. A secret is a big-endian scalar of the
field's length, or the 32 bytes of those RFCs. `cryptography` is imported only once there is such a key.
"""

from functools import partial

from cyclescout.explorer.keys.named import NamedSet, named_kind

_FIELD_25519 = 2**255 - 19
_EDWARDS_D = -121665 * pow(121666, -1, _FIELD_25519)


def _is_on_curve(bits: int, point: bytes) -> bool:
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        ec.EllipticCurvePublicKey.from_encoded_point(getattr(ec, f"SECP{bits}R1")(), point)
    except ValueError:
        return False
    return True


def _point_of(bits: int, secret: bytes) -> bytes:
    from cryptography.hazmat.primitives.asymmetric import ec

    point = ec.derive_private_key(int.from_bytes(secret), getattr(ec, f"SECP{bits}R1")()).public_key().public_numbers()
    return b"\4" + point.x.to_bytes(bits // 8) + point.y.to_bytes(bits // 8)


def _x25519_of(secret: bytes) -> bytes:
    from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

    return X25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()


def _ed25519_of(secret: bytes) -> bytes:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    return Ed25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()


def _is_edwards_point(encoded: bytes) -> bool:
    """RFC 8032, 5.1.3. `cryptography` takes any 32 bytes."""
    sign, y = divmod(int.from_bytes(encoded, "little"), 2**255)
    x_squared = (y * y - 1) * pow(_EDWARDS_D * y * y + 1, -1, _FIELD_25519) % _FIELD_25519
    has_root = pow(x_squared, _FIELD_25519 // 2, _FIELD_25519) == 1 if x_squared else not sign
    return y < _FIELD_25519 and has_root


def _nist_curve(bits: int) -> NamedSet:
    size = bits // 8
    # In DER, r and s take 6 bytes more, and each may gain a byte or lose a few.
    signature_bytes = range(2 * size + 2, 2 * size + 9)
    checks = partial(_is_on_curve, bits), partial(_point_of, bits)
    return NamedSet(f"p{bits}", f"P-{bits}", bits, 1 + 2 * size, size, signature_bytes, *checks)


P256, P384 = _nist_curve(256), _nist_curve(384)
ED25519 = NamedSet("ed25519", "Ed25519", 256, 32, 32, range(64, 65), _is_edwards_point, _ed25519_of)
X25519 = NamedSet("x25519", "X25519", 256, 32, 32, public_of=_x25519_of)

_ECDSA = ("1.2.840.10045.4", *(f"2.16.840.1.101.3.4.3.{sha3}" for sha3 in range(9, 13)))

KINDS = (
    named_kind("ec", "elliptic-curve", P256, P384, signatures=dict.fromkeys(_ECDSA, "ecdsa")),
    named_kind("ed25519", "Ed25519", ED25519, signatures={"1.3.101.112": "ed25519"}),
    named_kind("x25519", "X25519", X25519),
)
