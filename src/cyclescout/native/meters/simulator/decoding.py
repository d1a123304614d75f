"""Decodes each distinct instruction once, wherever it stands. Unrolled code and other links of it repeat most."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from cyclescout.native.isa import INSTRUCTION_SETS, Instruction

_ANYWHERE = 1 << 28
"""So far from both ends of memory that no branch wraps around."""


class Placed(NamedTuple):
    address: int
    pattern: Instruction
    """It is right in all but its address."""
    identity: tuple[bytes, int]
    """Equal for equal patterns of one instruction set."""

    @property
    def instruction(self) -> Instruction:
        return replace(self.pattern, address=self.address)


@lru_cache(maxsize=1 << 15)
def decode(isa: str, code: bytes, address: int) -> list[Instruction]:
    """As far as it is valid."""
    return [found.instruction for found in placed(isa, code, address)]


def placed(isa: str, code: bytes, address: int) -> Iterator[Placed]:
    size_at, start, last = INSTRUCTION_SETS[isa].size_at, 0, len(code) - 1
    while start < last:
        end, origin = start + size_at(code, start), _ANYWHERE
        if not (patterns := _patterns(isa, code[start:end], origin)):
            return
        # An IT instruction changes how those that it guards are read.
        while end < last and patterns[0].guards and _ends_within_guards(patterns):
            end += size_at(code, end)
            patterns = _patterns(isa, code[start:end], origin)
        piece = code[start:end]
        for pattern in patterns:
            # It reads a constant beside itself.
            if pattern.access and pattern.access.base is None:
                origin = address + start
                patterns = _patterns(isa, piece, origin)
                break
        for pattern in patterns:
            yield Placed(address + start, pattern, (piece, pattern.address))
            start += pattern.size_bytes
        if start < end:
            return


def _ends_within_guards(instructions: list[Instruction]) -> bool:
    return any(index + found.guards >= len(instructions) for index, found in enumerate(instructions))


@lru_cache(maxsize=1 << 16)
def _patterns(isa: str, code: bytes, address: int) -> list[Instruction]:
    return INSTRUCTION_SETS[isa].decode(code, address)
