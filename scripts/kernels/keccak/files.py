"""Keccak's constants, and its permutation in Thumb-1 and Thumb-2."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cyclescout.families.lattices.keccak import KECCAK
from scripts.kernels.core.choices import Choices
from scripts.kernels.core.emitting import GENERATED, as_c
from scripts.kernels.core.loops import Block, Loop, c_head, joined
from scripts.kernels.core.program import WORD_BITS, Function
from scripts.kernels.core.tables import c_array
from scripts.kernels.keccak import thumb1, thumb2
from scripts.kernels.keccak.constants import ROUND_CONSTANTS, interleaved
from scripts.kernels.keccak.layouts import LAYOUTS, PERIOD
from scripts.kernels.machines.looping import Compiler, Looping
from scripts.kernels.machines.thumb1 import Thumb1


def _constants() -> str:
    layout = LAYOUTS[0]
    words = (f"{word:#010x}" for constant in ROUND_CONSTANTS for word in interleaved(constant))
    tables = (
        c_array("const uint64_t cs_keccak_constants", (f"{constant:#018x}" for constant in ROUND_CONSTANTS)),
        c_array("const uint32_t cs_keccak_interleaved_constants", words),
        c_array("const uint8_t cs_keccak_deferred_bits", (-layout.deferred[at] % WORD_BITS for at in layout.offsets)),
    )
    return "\n".join((f'/* {GENERATED} */\n#include "keccak/keccak.h"\n', *tables))


def _thumb1(compile_block: Compiler) -> Function:
    rounds = [
        compile_block(Block(f"keccak_round_{number}", Thumb1, partial(thumb1.one_round, number)))
        for number in range(PERIOD)
    ]
    return joined("csi_keccak_thumb", Thumb1(Choices({})), [thumb1.START, *rounds, thumb1.END])


def _thumb2(compile_block: Compiler) -> Function:
    start = compile_block(Block("keccak_start", Looping, thumb2.start))
    rounds = [
        compile_block(Block(f"keccak_round_{number}", Looping, partial(thumb2.one_round, number)))
        for number in range(PERIOD)
    ]
    return joined("csi_keccak_thumb2", Looping(Choices({})), [start, Loop(rounds)])


def files(compile_block: Compiler) -> Iterator[tuple[Path, str]]:
    yield KECCAK.path / "constants.c", _constants()
    for name, function in (("thumb", _thumb1(compile_block)), ("thumb2", _thumb2(compile_block))):
        head = c_head(function, ("uint32_t *state", "const uint32_t *constants"))
        yield KECCAK.path / f"{name}_rounds.h", f"/* {GENERATED} */\n{as_c(function, head)}"
