"""Random operands that a board can make for itself, so that they take no flash."""

from functools import cache
from random import Random
from struct import pack

STREAM_WORDS = 1 << 12
_WORD_MASK = 0xFFFF_FFFF


@cache
def stream() -> bytes:
    """All the words of `stream_word` in `c/cs_bench.c`."""
    return pack(f"<{STREAM_WORDS}I", *map(_stream_word, range(STREAM_WORDS)))


def _stream_word(place: int) -> int:
    word = (place + 1) * 0x9E3779B1 & _WORD_MASK
    word = (word ^ word >> 15) * 0x85EBCA6B & _WORD_MASK
    return word ^ word >> 13


class StreamRandom(Random):
    """Its long numbers are stretches of the stream, so a recipe needs to know nothing about boards."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self._place = self.randrange(64)

    def getrandbits(self, k: int, /) -> int:
        words = -(-k // 32)
        if not 32 <= k <= 32 * STREAM_WORDS:
            return super().getrandbits(k)
        start = self._place if self._place + words <= STREAM_WORDS else 0
        self._place = start + words
        return int.from_bytes(stream()[4 * start : 4 * self._place], "little") & (1 << k) - 1
