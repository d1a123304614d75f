"""What both timing models need of a block of code: its instructions, and who pays for them."""

from abc import ABC, abstractmethod

from cyclescout.common.errors import SimulationError
from cyclescout.native.isa import Instruction
from cyclescout.native.meters.simulator.custom import CustomCode
from cyclescout.native.meters.simulator.decoding import Placed, placed
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.image import Image

OUTSIDE_ROUTINES = "(outside any routine)"


class OutsideMemoryError(SimulationError):
    """A program reached for something that is not its memory: a peripheral, a cycle counter, or nothing at all."""


def routine_at(image: Image, routine_prefix: str, address: int) -> tuple[int, bool]:
    """Its number, or -1 in a helper, and whether it starts there."""
    index = image.index_at(address)
    if index is None or not image.definitions[index].name.startswith(routine_prefix):
        return -1, False
    return index + 1, address == image.definitions[index].address


class BlockDescriber(ABC):
    """Functions whose names start with `routine_prefix` pay for their own cycles, and for those of the others."""

    serves_counters = False
    takes_detours = False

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

    def _instructions(self, address: int, size_bytes: int) -> list[Placed]:
        start, end = self._guard_before.get(address, address), address + size_bytes
        decoded = list(placed(self.target.isa, self.image.read(start, end - start), start))
        decoded_end = decoded[-1].address + decoded[-1].pattern.size_bytes if decoded else start
        if not size_bytes or decoded_end != end:
            raise SimulationError(f"The code at {self.place(decoded_end)} is not valid {self.target.isa}.")
        for index, found in enumerate(decoded):
            if index + found.pattern.guards >= len(decoded):
                self._guard_before[end] = found.address
        return [found for found in decoded if found.address >= address]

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
        if instruction.counter and not self.serves_counters:
            raise OutsideMemoryError(
                f"The code at {self.place(instruction.address)} uses the cycle counter, which needs an in-order core."
            )
        if instruction.timing_class is None or instruction.timing_class not in self._classes:
            lacks_fpu = instruction.mnemonic.startswith("v") and "fpu" not in self._classes
            hint = " That needs a core with an FPU, such as cortex-m4f." if lacks_fpu else ""
            raise SimulationError(
                f"Target {target.name!r} ({target.isa}) has no timing for `{instruction.mnemonic}`, "
                f"at {self.place(instruction.address)}.{hint}"
            )
        return instruction.timing_class
