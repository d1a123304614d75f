"""What ML-KEM must compute, in the standard's own steps. It is not constant-time."""

from functools import lru_cache
from hashlib import sha3_256, sha3_512, shake_128, shake_256
from itertools import count, product

import numpy as np

from cyclescout.families.lattices.kem.parameters import KemSet, Q
from cyclescout.families.lattices.polynomials import (
    COEFFICIENTS,
    SEED_BYTES,
    Polynomials,
    Ring,
    fields_of,
    packed,
    unpacked,
)

RING = Ring(Q, 17, 7)
_BLOCK_BYTES = 168
_USUAL_BLOCKS = 3


def generate(scheme: KemSet, seed: bytes) -> bytes:
    """The decapsulation key, from d and z."""
    return derive(scheme, *key_seeds(scheme, seed)) + seed[SEED_BYTES:]


def derive(scheme: KemSet, matrix_seed: bytes, noise_seed: bytes) -> bytes:
    """All of that key but z."""
    secret, error = np.split(RING.forward(_noise(noise_seed, range(2 * scheme.rank), scheme.eta)), 2)
    public = (dot(_matrix(scheme.rank, matrix_seed)[0], secret) + error) % Q
    public_key = packed(public, 12) + matrix_seed
    return packed(secret, 12) + public_key + sha3_256(public_key).digest()


def expanded_key(scheme: KemSet, secret: bytes) -> bytes:
    """From a key file's secret, which is the seed or the key itself."""
    return secret if len(secret) == scheme.private_bytes else generate(scheme, secret)


def key_seeds(scheme: KemSet, seed: bytes) -> tuple[bytes, bytes]:
    """Of the matrix and of the noise."""
    return _halves_of_g(seed[:SEED_BYTES] + bytes([scheme.rank]))


def encapsulate(scheme: KemSet, public_key: bytes, random: bytes) -> tuple[bytes, bytes]:
    """The ciphertext and the secret."""
    secret, noise_seed = _halves_of_g(random + sha3_256(public_key).digest())
    return _encrypt(scheme, public_key, random, noise_seed), secret


def decapsulate(scheme: KemSet, private_key: bytes, ciphertext: bytes) -> bytes:
    v_at = 32 * scheme.u_bits * scheme.rank
    u, v = _decompressed(ciphertext[:v_at], scheme.u_bits), _decompressed(ciphertext[v_at:], scheme.v_bits)
    masking = RING.inverse(dot(unpacked(private_key[: scheme.vector_bytes], 12), RING.forward(u)))
    message = _compressed(v - masking, 1)
    secret, noise_seed = _halves_of_g(message + private_key[-64:-32])
    if _encrypt(scheme, scheme.public_key_in(private_key), message, noise_seed) == ciphertext:
        return secret
    return shake_256(private_key[-32:] + ciphertext).digest(SEED_BYTES)


def with_matrix(scheme: KemSet, key: bytes) -> bytes:
    """Either kind of key, as a program with a stored matrix takes it."""
    public_key = key if len(key) == scheme.public_bytes else scheme.public_key_in(key)
    return key + _matrix(scheme.rank, public_key[-SEED_BYTES:])[0].swapaxes(0, 1).astype("<i2").tobytes()


def extra_blocks(scheme: KemSet, matrix_seed: bytes) -> int:
    """How many blocks of SHAKE128 the matrix takes beyond three for each entry."""
    return _matrix(scheme.rank, matrix_seed)[1]


def dot(rows: Polynomials, vector: Polynomials) -> Polynomials:
    """Of transforms."""
    squares = np.stack([RING.zetas[64:], -RING.zetas[64:]], axis=1).ravel()
    constant = rows[..., ::2] * vector[..., ::2] + rows[..., 1::2] * vector[..., 1::2] * squares
    linear = rows[..., ::2] * vector[..., 1::2] + rows[..., 1::2] * vector[..., ::2]
    sums: Polynomials = np.stack([constant, linear], axis=-1).reshape(rows.shape).sum(axis=-2) % Q
    return sums


def _encrypt(scheme: KemSet, public_key: bytes, message: bytes, noise_seed: bytes) -> bytes:
    rank = scheme.rank
    vector = RING.forward(_noise(noise_seed, range(rank), scheme.eta))
    errors = _noise(noise_seed, range(rank, 2 * rank + 1), 2)
    transposed = _matrix(rank, public_key[-SEED_BYTES:])[0].swapaxes(0, 1)
    u = RING.inverse(dot(transposed, vector)) + errors[:rank]
    v = RING.inverse(dot(unpacked(public_key[:-SEED_BYTES], 12), vector)) + errors[rank] + _decompressed(message, 1)
    return _compressed(u, scheme.u_bits) + _compressed(v, scheme.v_bits)


def _halves_of_g(text: bytes) -> tuple[bytes, bytes]:
    digest = sha3_512(text).digest()
    return digest[:SEED_BYTES], digest[SEED_BYTES:]


@lru_cache(maxsize=8)
def _matrix(rank: int, seed: bytes) -> tuple[Polynomials, int]:
    entries, extra = [], 0
    for row, column in product(range(rank), repeat=2):
        for blocks in count(_USUAL_BLOCKS):
            candidates = fields_of(shake_128(seed + bytes([column, row])).digest(blocks * _BLOCK_BYTES), 12)
            if len(accepted := candidates[candidates < Q]) >= COEFFICIENTS:
                break
        entries.append(accepted[:COEFFICIENTS])
        extra += blocks - _USUAL_BLOCKS
    return np.reshape(entries, (rank, rank, COEFFICIENTS)), extra


def _noise(seed: bytes, nonces: range, eta: int) -> Polynomials:
    stream = b"".join(shake_256(seed + bytes([nonce])).digest(64 * eta) for nonce in nonces)
    sums = fields_of(stream, 1).reshape(-1, COEFFICIENTS, 2, eta).sum(axis=-1)
    differences: Polynomials = sums[..., 0] - sums[..., 1]
    return differences


def _compressed(polynomials: Polynomials, bits: int) -> bytes:
    return packed(((polynomials % Q << bits) + Q // 2) // Q % (1 << bits), bits)


def _decompressed(encoded: bytes, bits: int) -> Polynomials:
    return (unpacked(encoded, bits) * Q + (1 << bits - 1)) >> bits
