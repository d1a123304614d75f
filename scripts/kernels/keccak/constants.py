"""The numbers that FIPS 202 defines by algorithms."""

from collections.abc import Iterator

ROUNDS = 24
_FEEDBACK = 0x171


def _round_constants() -> Iterator[int]:
    register = 1
    for _ in range(ROUNDS):
        constant = 0
        for place in range(7):
            constant |= (register & 1) << (1 << place) - 1
            register = register << 1 ^ (_FEEDBACK if register & 0x80 else 0)
        yield constant


def _rho_offsets() -> dict[tuple[int, int], int]:
    offsets, x, y = {(0, 0): 0}, 1, 0
    for step in range(24):
        offsets[x, y] = (step + 1) * (step + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


ROUND_CONSTANTS = tuple(_round_constants())
RHO_OFFSETS = _rho_offsets()
"""By the lane's x and y."""


def interleaved(lane: int) -> tuple[int, ...]:
    """Its even bits and its odd bits."""
    return tuple(sum((lane >> 2 * bit + part & 1) << bit for bit in range(32)) for part in range(2))
