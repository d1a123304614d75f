"""The parameter sets of FIPS 204."""

from dataclasses import dataclass

Q = 8380417
DROPPED_BITS = 13
MOST_CONTEXT_BYTES = 255


@dataclass(frozen=True)
class DsaSet:
    rows: int
    columns: int
    eta: int
    weight: int
    """Tau: how many coefficients of a challenge are not zero."""
    mask_bits: int
    gamma2: int
    most_hints: int
    commitment_bytes: int

    @property
    def name(self) -> str:
        return f"ml-dsa-{self.rows}{self.columns}"

    @property
    def beta(self) -> int:
        return self.weight * self.eta

    @property
    def gamma1(self) -> int:
        return 1 << self.mask_bits - 1

    @property
    def secret_bits(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def high_bits(self) -> int:
        return ((Q - 1) // (2 * self.gamma2) - 1).bit_length()

    @property
    def public_bytes(self) -> int:
        return 32 + 320 * self.rows

    @property
    def expanded_public_bytes(self) -> int:
        return 64 + 1024 * self.rows * (self.columns + 1)

    @property
    def private_bytes(self) -> int:
        return 128 + 32 * (self.secret_bits * (self.rows + self.columns) + DROPPED_BITS * self.rows)

    @property
    def signature_bytes(self) -> int:
        return self.commitment_bytes + 32 * self.mask_bits * self.columns + self.most_hints + self.rows


DSA_SETS = {
    44: DsaSet(4, 4, 2, 39, 18, (Q - 1) // 88, 80, 32),
    65: DsaSet(6, 5, 4, 49, 20, (Q - 1) // 32, 55, 48),
    87: DsaSet(8, 7, 2, 60, 20, (Q - 1) // 32, 75, 64),
}
