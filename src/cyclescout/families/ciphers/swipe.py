"""Where bitsliced DES starts to win: one swipe of every size, beside the tables on as many blocks."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Literal

from cyclescout.common.errors import InputError, unknown_name
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.platforms.kinds import AnyTarget, platform_of
from cyclescout.families.ciphers.symmetric import des
from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, BlockVariant
from cyclescout.families.ciphers.symmetric.des import bitslice
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.meters import Meter


@dataclass(frozen=True, slots=True)
class Width:
    lanes: int
    swizzle_in_cycles: int
    rounds_cycles: int
    swizzle_out_cycles: int
    """These three are of a full swipe, each timed alone."""
    cycles: tuple[int, ...]
    """Of a whole swipe of 1, 2, … blocks."""
    break_even_blocks: int | None
    """From this size on it beats the tables; None if no size does."""
    speed_up: float
    """Of a full swipe, over the tables."""


@dataclass(frozen=True, slots=True)
class SwipeSweep:
    """Every figure is of ECB encryption with warm caches, and leaves out key set-up."""

    target: str
    cipher: str
    basis: Literal["simulated", "measured"]
    table_cycles: tuple[int, ...]
    """For 1, 2, … blocks, by the faster of the variants with tables."""
    widths: tuple[Width, ...]


def sweep_swipe(target: AnyTarget | str | Path, cipher: str = "des", progress: Progress = silent) -> SwipeSweep:
    """At every width that the target offers."""
    ciphers = {primitive.name: primitive for primitive in des.PRIMITIVES}
    if cipher not in ciphers:
        raise unknown_name("bitsliced cipher", cipher, ciphers)
    platform = platform_of(target)
    if platform.meter is None:
        raise InputError(f"{platform.target.name} is {platform.summary}, so it cannot run a sweep.")
    timer = _Timer(ciphers[cipher], platform.meter)

    offered = [variant for variant in timer.cipher.variants if variant.needs <= platform.target.capabilities]
    most = max(variant.lanes for variant in offered)
    cycles: dict[BlockVariant, tuple[int, ...]] = {}
    for variant in offered:
        progress("sweep", len(cycles), len(offered))
        cycles[variant] = timer.sweep(variant, most if variant.lanes == 1 else variant.lanes)
    tables = tuple(map(min, zip(*(count for variant, count in cycles.items() if variant.lanes == 1), strict=True)))
    widths = tuple(timer.width(count, tables) for variant, count in cycles.items() if variant.lanes > 1)
    return SwipeSweep(platform.target.name, cipher, timer.meter.basis, tables, widths)


class _Timer:
    def __init__(self, cipher: BlockCipher, meter: Meter) -> None:
        self.cipher, self.meter = cipher, meter
        self._random = Random("swipe")
        self._key = self._random.randbytes(cipher.default_key_bits // 8)

    def sweep(self, variant: BlockVariant, most_blocks: int) -> tuple[int, ...]:
        context = Buffer(variant.context_bytes(len(self._key)))
        keying = Call(variant.encrypt.set_key, (context, Constant(self._key), len(self._key)))

        def swipe(blocks: int) -> Run:
            data = Constant(self._random.randbytes(8 * blocks))
            return Run(Call(variant.encrypt.process, (context, Buffer(8 * blocks), data, blocks)), (keying,))

        return tuple(self._cycles(swipe(blocks)) for blocks in range(1, most_blocks + 1))

    def width(self, cycles: tuple[int, ...], table_cycles: tuple[int, ...]) -> Width:
        lanes = len(cycles)
        # The tables' cost grows faster, so the losses come first. A stray reading moves their count by only one.
        losses = sum(ours >= tables for ours, tables in zip(cycles, table_cycles, strict=False))
        return Width(
            lanes=lanes,
            swizzle_in_cycles=self._cycles(bitslice.swizzle_in(lanes, lanes, self._random)),
            rounds_cycles=self._cycles(bitslice.rounds(lanes, len(self._key), self._random)),
            swizzle_out_cycles=self._cycles(bitslice.swizzle_out(lanes, lanes, self._random)),
            cycles=cycles,
            break_even_blocks=losses + 1 if losses < lanes else None,
            speed_up=table_cycles[lanes - 1] / cycles[-1],
        )

    def _cycles(self, run: Run) -> int:
        return self.meter.cycles(replace(run, build=self.cipher.build))
