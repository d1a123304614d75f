"""Valid signatures of RFC 8554, made without growing a tree: the root is whatever a random path leads to."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from random import Random

import numpy as np
from numpy.typing import NDArray

_DRAWS = 4000
"""Of a randomiser, among which one is as slow to verify as wanted to a thousandth."""


@dataclass(frozen=True)
class Signed:
    key: bytes
    signature: bytes
    message: bytes


@dataclass(frozen=True)
class Scheme:
    """Every tree has the same height and Winternitz parameter."""

    height: int
    winternitz: int
    levels: int = 1

    @property
    def chain_count(self) -> int:
        return (256 + 8) // self.winternitz + 1

    @property
    def signature_bytes(self) -> int:
        return 4 + self.levels * (44 + 32 * (self.chain_count + self.height)) + 56 * (self.levels - 1)

    def sign(self, random: Random, message: bytes, steps: float | None = None) -> Signed:
        """With `steps`, the verifier takes about so many along the chains of each tree."""
        key, signature = self._sign_in_tree(random, message, steps)
        for _ in range(self.levels - 1):
            upper_key, upper_signature = self._sign_in_tree(random, key, steps)
            key, signature = upper_key, upper_signature + key + signature
        return Signed(self.levels.to_bytes(4) + key, (self.levels - 1).to_bytes(4) + signature, message)

    @cached_property
    def mean_and_slow_steps(self) -> tuple[float, float]:
        """For each tree, so that all together take their mean or their 99th percentile, over all digests."""
        of_a_byte = np.bincount(list(self._steps_by_byte)) / 256
        of_a_digest = _sum_of(of_a_byte, 32)
        chances = _sum_of(np.bincount(self._steps_by_checksum, of_a_digest).astype(float), self.levels)
        mean, slow = chances @ np.arange(len(chances)), np.searchsorted(chances.cumsum(), 0.99)
        return float(mean) / self.levels, float(slow) / self.levels

    def _sign_in_tree(self, random: Random, message: bytes, steps: float | None) -> tuple[bytes, bytes]:
        identifier, position = random.randbytes(16), random.getrandbits(self.height)
        prefix = identifier + position.to_bytes(4)
        randomisers = [random.randbytes(32) for _ in range(_DRAWS if steps else 1)]
        digests = {drawn: sha256(prefix + b"\x81\x81" + drawn + message).digest() for drawn in randomisers}
        randomiser = min(digests, key=lambda drawn: abs(self._steps_of(digests[drawn]) - (steps or 0)))
        links = [random.randbytes(32) for _ in range(self.chain_count)]
        path = [random.randbytes(32) for _ in range(self.height)]
        one_time_key = self._one_time_key(prefix, digests[randomiser], links)
        root = _root(identifier, (1 << self.height) + position, one_time_key, path)
        tree_type, one_time_type = (4 + self.height // 5).to_bytes(4), self.winternitz.bit_length().to_bytes(4)
        signature = b"".join((position.to_bytes(4), one_time_type, randomiser, *links, tree_type, *path))
        return tree_type + one_time_type + identifier + root, signature

    def _one_time_key(self, prefix: bytes, digest: bytes, links: list[bytes]) -> bytes:
        checksum = sum(digest.translate(self._steps_by_byte))
        digits = [*self._digits(int.from_bytes(digest), 256), *self._digits(checksum, 8 + self.winternitz)]
        ends = []
        for chain, (digit, link) in enumerate(zip(digits, links, strict=True)):
            for step in range(digit, self._last_digit):
                link = sha256(prefix + chain.to_bytes(2) + step.to_bytes(1) + link).digest()
            ends.append(link)
        return sha256(prefix + b"\x80\x80" + b"".join(ends)).digest()

    @property
    def _last_digit(self) -> int:
        return (1 << self.winternitz) - 1

    def _digits(self, number: int, bits: int) -> list[int]:
        return [number >> shift & self._last_digit for shift in reversed(range(0, bits, self.winternitz))]

    def _steps_left(self, number: int, bits: int) -> int:
        return sum(self._last_digit - digit for digit in self._digits(number, bits))

    @cached_property
    def _steps_by_byte(self) -> bytes:
        return bytes(self._steps_left(byte, 8) for byte in range(256))

    @cached_property
    def _steps_by_checksum(self) -> list[int]:
        """The checksum counts the steps of the digest's chains, and its own digits add theirs."""
        checksums = range(32 * max(self._steps_by_byte) + 1)
        return [checksum + self._steps_left(checksum, 8 + self.winternitz) for checksum in checksums]

    def _steps_of(self, digest: bytes) -> int:
        return self._steps_by_checksum[sum(digest.translate(self._steps_by_byte))]


def _root(identifier: bytes, number: int, one_time_key: bytes, path: list[bytes]) -> bytes:
    node = sha256(identifier + number.to_bytes(4) + b"\x82\x82" + one_time_key).digest()
    for sibling in path:
        children = sibling + node if number % 2 else node + sibling
        number //= 2
        node = sha256(identifier + number.to_bytes(4) + b"\x83\x83" + children).digest()
    return node


def _sum_of(chances: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    """The chances of each sum of so many independent draws."""
    length = count * (len(chances) - 1) + 1
    return np.fft.irfft(np.fft.rfft(chances, length) ** count, length).clip(min=0)
