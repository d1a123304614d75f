"""The arithmetic that both oracles share. The last axis of an array is a polynomial's 256 coefficients."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Polynomials = NDArray[np.int64]
COEFFICIENTS = 256
SEED_BYTES = 32


@dataclass(frozen=True)
class Ring:
    modulus: int
    root: int
    layers: int

    @cached_property
    def zetas(self) -> Polynomials:
        exponents = (int(f"{index:0{self.layers}b}"[::-1], 2) for index in range(1 << self.layers))
        return np.array([pow(self.root, exponent, self.modulus) for exponent in exponents], np.int64)

    def forward(self, polynomials: Polynomials) -> Polynomials:
        values = np.ascontiguousarray(polynomials % self.modulus)
        for blocks in (1 << layer for layer in range(self.layers)):
            low, high = _halves(values, blocks)
            product = high * self.zetas[blocks : 2 * blocks, None] % self.modulus
            high[...] = low - product
            low += product
        return values % self.modulus

    def inverse(self, transforms: Polynomials) -> Polynomials:
        values = np.ascontiguousarray(transforms % self.modulus)
        for blocks in (1 << layer for layer in reversed(range(self.layers))):
            low, high = _halves(values, blocks)
            difference = high - low
            low += high
            high[...] = difference * self.zetas[blocks : 2 * blocks][::-1, None] % self.modulus
        return values * pow(1 << self.layers, -1, self.modulus) % self.modulus

    def centred(self, polynomials: Polynomials) -> Polynomials:
        return (polynomials + self.modulus // 2) % self.modulus - self.modulus // 2


def _halves(values: Polynomials, blocks: int) -> tuple[Polynomials, Polynomials]:
    """Views of both halves of each block of a contiguous array."""
    split = values.reshape(-1, blocks, 2, COEFFICIENTS // blocks // 2)
    return split[:, :, 0], split[:, :, 1]


def fields_of(packed: bytes, bits: int) -> NDArray[np.int64]:
    digits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little").reshape(-1, bits)
    return digits @ (1 << np.arange(bits, dtype=np.int64))


def unpacked(packed: bytes, bits: int) -> Polynomials:
    return fields_of(packed, bits).reshape(-1, COEFFICIENTS)


def packed(polynomials: Polynomials, bits: int) -> bytes:
    return np.packbits(polynomials.reshape(-1, 1) >> np.arange(bits) & 1, bitorder="little").tobytes()
