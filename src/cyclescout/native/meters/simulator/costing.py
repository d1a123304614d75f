"""Joins what an instruction does, from its instruction set, with what it costs, from the target."""

from cyclescout.common.errors import SimulationError
from cyclescout.native.isa import INSTRUCTION_SETS, Instruction
from cyclescout.native.library import ROUTINE_PREFIX
from cyclescout.native.meters.simulator.engine import CostedBlock, CostedInstruction
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.image import Image

OUTSIDE_ROUTINES = "(outside any routine)"


class BlockCoster:
    def __init__(self, target: Target, image: Image) -> None:
        self._target = target
        self._image = image
        self._costed: dict[tuple[int, int], bytes] = {}
        self.payers = (OUTSIDE_ROUTINES, *(definition.name for definition in image.definitions))
        """Names the timing model's routine numbers."""

    def costed_block(self, address: int, size_bytes: int) -> bytes:
        """The used part of a `costed_block` struct."""
        if (known := self._costed.get((address, size_bytes))) is None:
            known = self._costed[address, size_bytes] = self._cost_block(address, size_bytes)
        return known

    def place(self, address: int) -> str:
        """Name an address for an error message."""
        index = self._image.index_at(address)
        return f"{address:#x}" if index is None else f"{address:#x} in {self._image.definitions[index].name}"

    def _cost_block(self, address: int, size_bytes: int) -> bytes:
        instructions = INSTRUCTION_SETS[self._target.isa].decode(self._image.read(address, size_bytes), address)
        decoded_bytes = sum(instruction.size_bytes for instruction in instructions)
        if not instructions or decoded_bytes != size_bytes:
            raise SimulationError(f"The code at {self.place(address + decoded_bytes)} is not valid {self._target.isa}.")
        index = self._image.index_at(address)
        is_routine = index is not None and self._image.definitions[index].name.startswith(ROUTINE_PREFIX)
        head = CostedBlock(len(instructions), index + 1 if index is not None and is_routine else -1)
        costs = (bytes(self._cost(instruction)) for instruction in instructions)
        return bytes(head)[: CostedBlock.instructions.offset] + b"".join(costs)

    def _cost(self, instruction: Instruction) -> CostedInstruction:
        cost = self._target.timing.get(instruction.timing_class or "")
        if cost is None:
            raise SimulationError(
                f"Target {self._target.name!r} has no timing for `{instruction.mnemonic}`, "
                f"at {self.place(instruction.address)}."
            )
        return CostedInstruction(
            instruction.reads, instruction.writes, cost.cycles, cost.latency or cost.cycles, cost.taken or cost.cycles
        )
