"""What the toolchain and the simulator need to know of an instruction set. Costs belong to targets."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from cyclescout.native.isa.extensions import CustomInstruction

BROADER_CLASSES = {
    **dict.fromkeys(("alu_simple", "alu_shifted", "bit_field", "nop", "status"), "alu"),
    **dict.fromkeys(("load_narrow", "atomic"), "load"),
    **dict.fromkeys(("mulw", "muls"), "mul"),
    "dsp_mul": "dsp",
    "compare_branch": "branch",
    "return": "jump_register",
    "table_branch": "load_pc",
    "barrier": "status",
}
"""The classes that need no cost of their own, each with the one whose cost it then takes."""


@dataclass(frozen=True, slots=True)
class Access:
    """It moves `words` words in a row, from the address `base + (index << shift) + offset`."""

    is_store: bool
    base: int | None
    offset: int = 0
    index: int | None = None
    shift: int = 0
    words: int = 1
    size_bytes: int = field(default=4, compare=False)
    """Of each word. Only RISC-V's decoder tells the sizes apart."""
    is_computed: bool = False
    """A custom instruction forms the address in its own way, from `base` and `index`."""
    registers: tuple[int, ...] = field(default=(), compare=False)
    """Those that it fills or stores, in the order of their words."""


@dataclass(frozen=True, slots=True)
class CounterUse:
    """What a RISC-V instruction does with the count of cycles."""

    result: int = 0
    shift: int = 0
    """32 for the upper half."""
    is_written: bool = False
    source: int = 0
    constant: int = 0
    """With `source`, the new value."""


@dataclass(frozen=True, slots=True)
class Instruction:
    address: int
    size_bytes: int
    mnemonic: str
    timing_class: str | None
    """The key of its cost in a target's `[timing]`; None for one that no target can time."""
    reads: int
    """One bit a register, as are the other masks."""
    writes: int
    access: Access | None = None
    operands: tuple[int, int] | None = None
    """The registers that it multiplies or divides."""
    is_signed: bool = False
    is_call: bool = False
    guards: int = 0
    """How many of the instructions after it it makes conditional."""
    is_guarded: bool = False
    is_wide: bool = False
    """Its `operands` have 64 bits."""
    custom: CustomInstruction | None = None
    constant: int = 0
    """Of a custom instruction."""
    accumulators: int = 0
    """Among `reads`, those that it only adds to a product."""
    shifted: int = 0
    """Among `reads`, those that pass a shifter before the operation itself."""
    goes_back: bool = False
    """Of a conditional branch."""
    counter: CounterUse | None = None


@dataclass(frozen=True, slots=True)
class Emulation:
    """Unicorn's numbers for the core and its registers. The calling convention names registers by their own."""

    architecture: int
    mode: int
    cpu_model: int | None
    registers: tuple[int, ...]
    stack_pointer: int
    return_address: int
    arguments: tuple[int, ...]
    """Further arguments go on the stack."""
    global_pointer: int | None = None
    code_tag: int = 0
    """Set in every address that is jumped to through a register."""


@dataclass(frozen=True, slots=True)
class InstructionSet:
    name: str
    family: str
    """`riscv` or `arm`, as a compiler's triple begins."""
    clang_triple: str
    compiler_flags: tuple[str, ...]
    """Those that clang and GCC both take."""
    word_bytes: int
    capabilities: frozenset[str]
    classes: tuple[str, ...]
    family_classes: tuple[str, ...]
    """With those of the extensions that it lacks, custom ones too."""
    emulation: Emulation
    decode: Callable[[bytes, int], list[Instruction]]
    """Decode code that stands at an address, as far as it is valid."""
    variable_pattern: re.Pattern[bytes]
    """Matches at least every division, and every instruction that guards others."""
    size_at: Callable[[bytes, int], int]
    """The bytes of the instruction at an offset."""
    flags_mask: int = 0
    """The bit that stands for the condition flags in an instruction's masks."""

    def find_variable(self, code: bytes) -> list[int]:
        """The offsets at which such instructions may stand, without decoding it all."""
        return [match.start() for match in self.variable_pattern.finditer(code) if match.start() % 2 == 0]


def class_by_mnemonic(mnemonics_by_class: Mapping[str, str]) -> dict[str, str]:
    return {name: kind for kind, names in mnemonics_by_class.items() for name in names.split()}


def register_mask(registers: Iterable[int | None]) -> int:
    return sum({1 << register for register in registers if register is not None})
