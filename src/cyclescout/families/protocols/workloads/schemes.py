"""What the standards say of each signature and group: its sizes, its hash and its level of security.

Levels are those of NIST SP 800-57 part 1, table 2, and the categories of FIPS 203 and FIPS 204.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cyclescout.common.errors import InputError
from cyclescout.explorer.spaces.space import Stage
from cyclescout.explorer.workloads.protocols import Scheme

_MODULUS_LEVELS = {15360: 256, 7680: 192, 3072: 128, 2048: 112, 1024: 80, 0: 0}
_LMS_KEY_BYTES = 60


@dataclass(frozen=True)
class Signature:
    title: str
    security_bits: int
    key_bytes: int
    signature_bytes: int
    """The most, where DER makes it vary."""
    key_info_bytes: int = 0
    """What X.509 puts around the key."""
    hash: str = "sha256"
    """The one that matches its level."""
    is_pure: bool = False
    """Whether it takes a message of any length, and hashes that itself."""
    is_post_quantum: bool = False

    def scheme(self, stages: Sequence[str]) -> Scheme:
        sizes = {"key": self.key_bytes, "signature": self.signature_bytes}
        return Scheme(self.title, self.security_bits, self.is_post_quantum, sizes, tuple(stages))


def _lattice(level: int, security_bits: int, key_bytes: int, signature_bytes: int, hash_name: str) -> Signature:
    sizes = key_bytes, signature_bytes, 22
    return Signature(f"ML-DSA-{level}", security_bits, *sizes, hash_name, is_pure=True, is_post_quantum=True)


_SIGNATURES = {
    "p256": Signature("ECDSA P-256", 128, 65, 72, 26),
    "p384": Signature("ECDSA P-384", 192, 97, 104, 23, "sha384"),
    "ed25519": Signature("Ed25519", 128, 32, 64, 12, is_pure=True),
    "ml-dsa-44": _lattice(44, 128, 1312, 2420, "sha256"),
    "ml-dsa-65": _lattice(65, 192, 1952, 3309, "sha384"),
    "ml-dsa-87": _lattice(87, 256, 2592, 4627, "sha512"),
}


@dataclass(frozen=True)
class Exchange:
    """A group, or one half of a hybrid."""

    title: str
    security_bits: int
    client_share_bytes: int
    server_share_bytes: int
    private_bytes: int
    """What the client keeps until the server's share arrives."""
    shared_bytes: int
    is_post_quantum: bool = False


_EXCHANGES = {
    "x25519": Exchange("X25519", 128, 32, 32, 32, 32),
    "p256": Exchange("P-256", 128, 65, 65, 32, 32),
    "p384": Exchange("P-384", 192, 97, 97, 48, 48),
    "ml-kem-512": Exchange("ML-KEM-512", 128, 800, 768, 1632, 32, is_post_quantum=True),
    "ml-kem-768": Exchange("ML-KEM-768", 192, 1184, 1088, 2400, 32, is_post_quantum=True),
    "ml-kem-1024": Exchange("ML-KEM-1024", 256, 1568, 1568, 3168, 32, is_post_quantum=True),
}


def signature_of(stage: Any) -> Signature:
    own = stage.parameter_set
    if stage.space == "modern":
        size_bytes = -(-own.key_bits // 8)
        return Signature(f"RSA-{own.key_bits}", _modulus_level(own.key_bits), size_bytes, size_bytes, 38)
    if stage.space == "lms":
        levels = f", {stage.levels} levels" if stage.levels > 1 else ""
        title = f"LMS (h = {stage.height}, w = {stage.winternitz}{levels})"
        return Signature(title, 256, _LMS_KEY_BYTES, stage.scheme.signature_bytes, is_pure=True, is_post_quantum=True)
    if own.name not in _SIGNATURES:
        raise InputError(f"Stage {stage.name} must sign or verify, which the space {stage.space} does not.")
    return _SIGNATURES[own.name]


def exchange_of(stage: Stage) -> Exchange:
    own = stage.parameter_set
    if stage.space == "modern":
        size_bytes = -(-own.key_bits // 8)
        return Exchange(own.name, _modulus_level(own.key_bits), size_bytes, size_bytes, size_bytes, size_bytes)
    if own.name not in _EXCHANGES:
        raise InputError(f"Stage {stage.name} must exchange keys, which the space {stage.space} does not.")
    return _EXCHANGES[own.name]


def joined(halves: Sequence[Exchange]) -> Exchange:
    """A hybrid sends both shares, and is as strong as its stronger half."""
    return Exchange(
        " + ".join(half.title for half in halves),
        max((half.security_bits for half in halves), default=0),
        sum(half.client_share_bytes for half in halves),
        sum(half.server_share_bytes for half in halves),
        sum(half.private_bytes for half in halves),
        sum(half.shared_bytes for half in halves),
        any(half.is_post_quantum for half in halves),
    )


def _modulus_level(bits: int) -> int:
    return next(level for least, level in _MODULUS_LEVELS.items() if bits >= least)
