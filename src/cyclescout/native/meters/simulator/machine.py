"""One simulated core with its memory. It serves one thread at a time."""

import ctypes
import weakref

from cyclescout.common.errors import MismatchError, SimulationError
from cyclescout.native.calls import Call, Layout, Run
from cyclescout.native.isa import InstructionSet
from cyclescout.native.meters import Simulation
from cyclescout.native.meters.simulator.costing import BlockCoster
from cyclescout.native.meters.simulator.engine import DescribeBlock, Ending, Outcome, engine
from cyclescout.native.meters.simulator.memory import STACK_BYTES, Memory
from cyclescout.native.toolchain.image import Image

_ACCESSES = {Ending.BAD_READ: "read from", Ending.BAD_WRITE: "wrote to", Ending.BAD_FETCH: "jumped to"}


class Machine:
    def __init__(self, isa: InstructionSet, image: Image, coster: BlockCoster) -> None:
        self._isa = isa
        self._image = image
        self._coster = coster
        self._memory = Memory(image)
        self._engine = engine()
        # An exception cannot cross C, so the callback leaves it here.
        self._raised: list[BaseException] = []
        raised = self._raised

        def describe(address: int, size_bytes: int, block: int) -> bool:
            try:
                costed = coster.costed_block(address, size_bytes)
                ctypes.memmove(block, costed, len(costed))
            except BaseException as error:
                raised.append(error)
            return not raised

        self._describe = DescribeBlock(describe)
        self._handle = self._engine.machine_open(isa.emulation.architecture, isa.emulation.mode, self._describe)
        if not self._handle:
            raise SimulationError("The emulator could not start.")
        weakref.finalize(self, self._engine.machine_close, self._handle).atexit = False
        for region in self._memory.regions:
            place = (region.start, region.size_bytes, region.permissions, region.host_address)
            if not self._engine.machine_map(self._handle, *place):
                raise SimulationError(f"The emulator could not map memory at {region.start:#x}.")

    def run(self, run: Run, cycle_limit: int) -> Simulation:
        memory = self._memory
        memory.clear()
        layout = Layout(self._isa.word_bytes, self._image.addresses, memory.constants.append, memory.place_buffer)
        workspace = (layout.word(run.workspace), run.workspace.size_bytes) if run.workspace else None
        if workspace:
            memory.paint_buffer(*workspace)
        for call in run.prelude:
            self._call(call, layout, cycle_limit)
        memory.paint_stack()
        outcome, cycles_by_routine = self._call(run.call, layout, cycle_limit)

        label = run.label or run.call.routine
        if not memory.guards_intact():
            raise SimulationError(f"{label} wrote past the end of a buffer.")
        output = memory.buffers.read(layout.word(run.output), run.output.size_bytes) if run.output else b""
        if run.expected is not None and output != run.expected:
            raise MismatchError(f"{label} gave a wrong result on the simulator.")
        return Simulation(
            cycles=outcome.cycles,
            instructions=outcome.instructions,
            returned=self._engine.machine_get(self._handle, self._isa.emulation.arguments[0]),
            output=output,
            stack_bytes=memory.stack_written_bytes(),
            workspace_bytes=memory.buffer_written_bytes(*workspace) if workspace else 0,
            cycles_by_routine=cycles_by_routine,
        )

    def _call(self, call: Call, layout: Layout, cycle_limit: int) -> tuple[Outcome, dict[str, int]]:
        convention = self._isa.emulation
        if len(call.arguments) > len(convention.arguments):
            raise SimulationError(f"{call.routine} is given more than {len(convention.arguments)} arguments.")
        for register, argument in zip(convention.arguments, call.arguments, strict=False):
            self._engine.machine_set(self._handle, register, layout.word(argument))
        self._engine.machine_set(self._handle, convention.stack_pointer, self._memory.stack_top)
        self._engine.machine_set(self._handle, convention.return_address, self._memory.exit_address)

        outcome = Outcome()
        charged = (ctypes.c_uint64 * len(self._coster.payers))()
        entry = self._image.addresses[call.routine]
        self._engine.machine_run(self._handle, entry, self._memory.exit_address, cycle_limit, outcome, charged)
        if self._raised:
            error = self._raised[0]
            self._raised.clear()
            raise error
        if outcome.ending != Ending.RETURNED:
            raise SimulationError(self._explain(call, outcome, cycle_limit))
        return outcome, {name: cycles for name, cycles in zip(self._coster.payers, charged[:], strict=True) if cycles}

    def _explain(self, call: Call, outcome: Outcome, cycle_limit: int) -> str:
        place = self._coster.place(outcome.block_end - 1)
        ending = Ending(outcome.ending)
        if ending == Ending.RUNAWAY:
            return f"{call.routine} did not return within {cycle_limit:,} cycles; it was stopped near {place}."
        if ending not in _ACCESSES:
            return f"{call.routine} raised a processor exception near {place}."
        if 0 < self._memory.stack.start - outcome.fault_address <= STACK_BYTES:
            return f"{call.routine} overflowed its {STACK_BYTES:,} bytes of stack near {place}."
        return (
            f"{call.routine} {_ACCESSES[ending]} the page at {outcome.fault_address:#x}, "
            f"which does not allow it, near {place}."
        )
