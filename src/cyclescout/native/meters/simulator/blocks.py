"""What both timing models need of a block of code: its instructions, and who pays for them."""

from abc import ABC, abstractmethod
from functools import lru_cache

from cyclescout.common.errors import SimulationError
from cyclescout.native.isa import INSTRUCTION_SETS, Instruction
from cyclescout.native.meters.simulator.custom import CustomCode
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.image import Image

OUTSIDE_ROUTINES = "(outside any routine)"


@lru_cache(maxsize=1 << 15)
def decode(isa: str, code: bytes, address: int) -> list[Instruction]:
    """Targets that differ only in their costs, as those of a sweep do, decode their code once."""
    return INSTRUCTION_SETS[isa].decode(code, address)


def routine_at(image: Image, routine_prefix: str, address: int) -> tuple[int, bool]:
    """Its number, or -1 in a helper, and whether it starts there."""
    index = image.index_at(address)
    if index is None or not image.definitions[index].name.startswith(routine_prefix):
        return -1, False
    return index + 1, address == image.definitions[index].address


class BlockDescriber(ABC):
    """Functions whose names start with `routine_prefix` pay for their own cycles, and for those of the others."""

    def __init__(self, target: Target, image: Image, routine_prefix: str) -> None:
        self.target = target
        self.image = image
        self._routine_prefix = routine_prefix
        self._classes = target.classes
        self._described: dict[tuple[int, int], bytes] = {}
        self._guard_before: dict[int, int] = {}
        """For a block that starts within an IT block, where the IT instruction stands."""
        self.payers = (OUTSIDE_ROUTINES, *(definition.name for definition in image.definitions))
        """Names the timing model's routine numbers."""

    @abstractmethod
    def start_timing(self, machine: int, custom: CustomCode) -> bool:
        """Give a new machine its timing model and its hooks. False if that failed."""

    @abstractmethod
    def _describe(self, address: int, size_bytes: int) -> bytes: ...

    def described(self, address: int, size_bytes: int) -> bytes:
        """The used part of the timing model's struct for a block."""
        if (known := self._described.get((address, size_bytes))) is None:
            known = self._described[address, size_bytes] = self._describe(address, size_bytes)
        return known

    def function_at(self, address: int) -> str | None:
        index = self.image.index_at(address)
        return None if index is None else self.image.definitions[index].name

    def place(self, address: int) -> str:
        """Name an address for an error message."""
        function = self.function_at(address)
        return f"{address:#x} in {function}" if function else f"{address:#x}"

    def _instructions(self, address: int, size_bytes: int) -> list[Instruction]:
        start, end = self._guard_before.get(address, address), address + size_bytes
        decoded = decode(self.target.isa, self.image.read(start, end - start), start)
        decoded_end = start + sum(each.size_bytes for each in decoded)
        if not size_bytes or decoded_end != end:
            raise SimulationError(f"The code at {self.place(decoded_end)} is not valid {self.target.isa}.")
        for index, each in enumerate(decoded):
            if index + each.guards >= len(decoded):
                self._guard_before[end] = each.address
        return [each for each in decoded if each.address >= address]

    def _require(self, instruction: Instruction) -> str:
        """Its timing class, if the target has it."""
        target, custom = self.target, instruction.custom
        if custom:
            fits = custom.fits(target.instruction_set.word_bytes)
            if not fits or custom.extension not in target.extensions:
                hint = f'Add "{custom.extension}" to its `extensions`.' if fits else "It needs 64-bit registers."
                place = self.place(instruction.address)
                raise SimulationError(
                    f"Target {target.name!r} ({target.isa}) has no `{custom.name}`, which runs at {place}. {hint}"
                )
        if instruction.timing_class is None or instruction.timing_class not in self._classes:
            raise SimulationError(
                f"Target {target.name!r} ({target.isa}) has no timing for `{instruction.mnemonic}`, "
                f"at {self.place(instruction.address)}."
            )
        return instruction.timing_class
