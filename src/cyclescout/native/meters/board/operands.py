"""Random operands that a board can make for itself, so that they take no flash."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from random import Random
from struct import pack
from typing import NamedTuple

_STREAM_WORDS = 1 << 12
_WORD_MASK = 0xFFFF_FFFF
_SHORTEST_DIGIT_MASK = (1 << 12) - 1


class Stretch(NamedTuple):
    """Words of the stream, each cut to its low `bits`."""

    place: int
    length: int
    bits: int


@cache
def _stream() -> list[int]:
    """As `stream_word` in `c/cs_bench.c` makes it."""
    scattered = ((place + 1) * 0x9E3779B1 & _WORD_MASK for place in range(_STREAM_WORDS))
    mixed = ((word ^ word >> 15) * 0x85EBCA6B & _WORD_MASK for word in scattered)
    return [word ^ word >> 13 for word in mixed]


class StreamRandom(Random):
    """Its long numbers are stretches of the stream, so a recipe needs to know nothing about boards."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self._place = self.randrange(64)

    def getrandbits(self, k: int, /) -> int:
        words = -(-k // 32)
        if not 32 <= k <= 32 * _STREAM_WORDS:
            return super().getrandbits(k)
        start = self._place if self._place + words <= _STREAM_WORDS else 0
        self._place = start + words
        return int.from_bytes(pack(f"<{words}I", *_stream()[start : self._place]), "little") & (1 << k) - 1


def find_stretch(words: Sequence[int], start: int) -> Stretch | None:
    """The stretch that the words equal from `start` on, if there is one."""
    pair = tuple(word & _SHORTEST_DIGIT_MASK for word in words[start : start + 2])
    place = _places().get(words[start], _places().get(pair))
    if place is None:
        return None
    length, fewest_bits, most_bits = 0, 1, 32
    for word, whole in zip(words[start:], _stream()[place:], strict=False):
        difference = word ^ whole | 1 << 32
        fewest, most = max(fewest_bits, word.bit_length()), min(most_bits, (difference & -difference).bit_length() - 1)
        if fewest > most:
            break
        length, fewest_bits, most_bits = length + 1, fewest, most
    return Stretch(place, length, most_bits) if length else None


@cache
def _places() -> dict[int | tuple[int, ...], int]:
    """By a whole word, and by the low bits of two words in a row."""
    pairs = pairwise(word & _SHORTEST_DIGIT_MASK for word in _stream())
    return {key: place for place, keys in enumerate(zip(_stream(), pairs, strict=False)) for key in keys}
