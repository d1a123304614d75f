"""What the toolchain and the simulator need to know of an instruction set. Costs belong to targets."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Instruction:
    address: int
    size_bytes: int
    mnemonic: str
    timing_class: str | None
    """The key of its cost in a target's `[timing]`; None for one that no target can time."""
    reads: int
    """One bit a register, as is `writes`."""
    writes: int


@dataclass(frozen=True, slots=True)
class Emulation:
    """Unicorn's numbers for the architecture, and for the registers of its calling convention."""

    architecture: int
    mode: int
    stack_pointer: int
    return_address: int
    arguments: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class InstructionSet:
    clang_triple: str
    compiler_flags: tuple[str, ...]
    word_bytes: int
    classes: tuple[str, ...]
    emulation: Emulation
    decode: Callable[[bytes, int], list[Instruction]]
    """Decode code that stands at an address, as far as it is valid."""
