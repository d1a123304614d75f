"""The parameter sets of FIPS 203."""

from dataclasses import dataclass

Q = 3329
PACKED_BYTES = 384
"""Of a polynomial in a key."""


@dataclass(frozen=True)
class KemSet:
    rank: int
    eta: int
    u_bits: int
    v_bits: int

    @property
    def name(self) -> str:
        return f"ml-kem-{256 * self.rank}"

    @property
    def vector_bytes(self) -> int:
        return PACKED_BYTES * self.rank

    @property
    def public_bytes(self) -> int:
        return self.vector_bytes + 32

    @property
    def private_bytes(self) -> int:
        return self.vector_bytes + self.public_bytes + 64

    @property
    def ciphertext_bytes(self) -> int:
        return 32 * (self.rank * self.u_bits + self.v_bits)

    @property
    def matrix_bytes(self) -> int:
        return 512 * self.rank**2

    def public_key_in(self, private_key: bytes) -> bytes:
        return private_key[self.vector_bytes : -64]


KEM_SETS = {512: KemSet(2, 3, 10, 4), 768: KemSet(3, 2, 10, 4), 1024: KemSet(4, 2, 11, 5)}
