"""The answers that the C must give. `cryptography` does all the arithmetic on points."""

import hashlib
import hmac
from collections.abc import Iterator

from cyclescout.families.curves.curves import ED25519, X25519, Curve


def public_key(curve: Curve, secret: bytes) -> bytes:
    public = curve.keys.public_of(secret)
    assert public
    return public


def shared_secret(curve: Curve, secret: bytes, peer: bytes) -> bytes:
    """Raises ValueError for a peer's value that is invalid."""
    from cryptography.hazmat.primitives.asymmetric import ec, x25519

    if curve is X25519:
        return x25519.X25519PrivateKey.from_private_bytes(secret).exchange(
            x25519.X25519PublicKey.from_public_bytes(peer)
        )
    named = getattr(ec, f"SECP{curve.keys.bits}R1")()
    point = ec.EllipticCurvePublicKey.from_encoded_point(named, peer)
    return ec.derive_private_key(int.from_bytes(secret), named).exchange(ec.ECDH(), point)


def signature(curve: Curve, secret: bytes, signed: bytes, fresh: bytes = b"") -> bytes:
    """Of a message for Ed25519. For ECDSA it is of a digest, and raw."""
    if curve is ED25519:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        return Ed25519PrivateKey.from_private_bytes(secret).sign(signed)
    length, order = len(secret), curve.group.order.value
    digest = int.from_bytes(signed[:length]) % order
    candidates = nonces(f"sha{curve.keys.bits}", secret + digest.to_bytes(length) + fresh)
    nonce = next(candidate for candidate in candidates if 0 < int.from_bytes(candidate) < order)
    r = int.from_bytes(public_key(curve, nonce)[1 : 1 + length]) % order
    s = (digest + r * int.from_bytes(secret)) * pow(int.from_bytes(nonce), -1, order) % order
    return r.to_bytes(length) + s.to_bytes(length)


def in_der(signature: bytes) -> bytes:
    """From r and s side by side."""
    from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature

    half = len(signature) // 2
    return encode_dss_signature(int.from_bytes(signature[:half]), int.from_bytes(signature[half:]))


def nonces(hash_name: str, seed: bytes) -> Iterator[bytes]:
    """RFC 6979's candidates, for a hash as long as the order."""
    length = hashlib.new(hash_name).digest_size
    key, value = bytes(length), b"\1" * length
    for tail in (b"\0" + seed, b"\1" + seed):
        key = hmac.digest(key, value + tail, hash_name)
        value = hmac.digest(key, value, hash_name)
    while True:
        yield (value := hmac.digest(key, value, hash_name))
        key = hmac.digest(key, value + b"\0", hash_name)
        value = hmac.digest(key, value, hash_name)


def signing_key(curve: Curve, secret: bytes) -> bytes:
    """As the C takes it."""
    return hashlib.sha512(secret).digest() + public_key(curve, secret) if curve is ED25519 else secret
