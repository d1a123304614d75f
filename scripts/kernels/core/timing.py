"""The cycles of straight-line code, and the encodings that save most of them.

On the Cortex-M3 and M4 a load overlaps the load or store after it, a load after a store waits a cycle, and so does an
address that was computed just before. The fetch queue runs dry if three 32-bit instructions that straddle words follow
a load or a store.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from scripts.kernels.core.program import Form, Instruction, Kind, Register

_ACCESSES = (Kind.LOAD, Kind.STORE)
_THREE_BACK = 0b100


def cycles_after(last: Instruction[Register], instruction: Instruction[Register]) -> int:
    kind, cycles = instruction.form.kind, instruction.form.cycles
    if kind not in _ACCESSES:
        return cycles
    before = last.form.kind
    if before is Kind.STORE:
        return cycles + 1 if kind is Kind.LOAD else cycles
    pointer = instruction.pointer
    waits = before is Kind.STACK_STEP if pointer is None else pointer in last.writes
    if before is Kind.LOAD:
        return cycles if waits else cycles - 1
    return cycles + 1 if waits else cycles


def neighbourly_cycles(code: Sequence[Instruction[str]]) -> list[int]:
    call: Instruction[str] = Instruction(Form("", kind=Kind.JUMP))
    return [cycles_after(last, instruction) for last, instruction in pairwise((call, *code))]


def aligned(code: Sequence[Instruction[str]]) -> tuple[list[Instruction[str]], int]:
    """The code with as few instructions widened as give the fewest stalls, and those stalls. It starts on a word."""
    # By whether the next address is in the middle of a word, and which of the last three instructions were accesses.
    paths: dict[tuple[bool, int], tuple[int, int, tuple[bool, ...]]] = {(False, 0): (0, 0, ())}
    after_jump = False
    for instruction, cycles in zip(code, neighbourly_cycles(code), strict=True):
        form = instruction.form
        may_be_narrow = form.is_narrow is not None and form.is_narrow((*instruction.writes, *instruction.reads))
        widenings = (False, True) if may_be_narrow and form.kind is not Kind.JUMP else (False,)
        longer: dict[tuple[bool, int], tuple[int, int, tuple[bool, ...]]] = {}
        for (is_odd, accesses), (stalls, widened, path) in paths.items():
            for widens in widenings:
                is_narrow = may_be_narrow and not widens
                straddles = is_odd and not is_narrow
                stall = int(straddles and (after_jump or bool(accesses & _THREE_BACK)))
                recent = accesses if straddles and cycles + stall <= 1 else 0
                state = is_odd != is_narrow, (recent << 1 | (form.kind in _ACCESSES)) & 0b111
                found = stalls + stall, widened + widens, (*path, widens)
                longer[state] = min(found, longer.get(state, found))
        paths, after_jump = longer, form.kind is Kind.JUMP
    stalls, _, path = min(paths.values())
    return [replace(instruction, is_widened=widens) for instruction, widens in zip(code, path, strict=True)], stalls
