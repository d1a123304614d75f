"""One simulated core with its memory. It serves one thread at a time."""

import ctypes
import weakref

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.errors import MismatchError, RunawayError, SimulationError
from cyclescout.native.calls import Argument, Call, Constant, Layout, Record, Run, symbols_in
from cyclescout.native.meters import Account, Simulation
from cyclescout.native.meters.simulator.blocks import BlockDescriber, OutsideMemoryError
from cyclescout.native.meters.simulator.call_tree import Called, CallRecorder
from cyclescout.native.meters.simulator.custom import custom_code
from cyclescout.native.meters.simulator.engine import Arrival, CallEnd, DescribeBlock, Ending, Observer, engine
from cyclescout.native.meters.simulator.laid_out import LaidOut, PreparedCall, kept_runs
from cyclescout.native.meters.simulator.memory import STACK_BYTES, AddressSpace

_ACCESSES = {Ending.BAD_READ: "read from", Ending.BAD_WRITE: "wrote to", Ending.BAD_FETCH: "jumped to"}
_ERRORS = {Ending.RUNAWAY: RunawayError, Ending.BAD_READ: OutsideMemoryError, Ending.BAD_WRITE: OutsideMemoryError}
_STACK_ALIGNMENT_BYTES = 16


def _is_in_flash(argument: Argument) -> bool:
    """A record that names routines is part of the code, with all that it points to."""
    if isinstance(argument, Constant):
        return argument.is_in_flash
    return isinstance(argument, Record) and any(symbols_in(argument))


class Machine:
    def __init__(self, describer: BlockDescriber) -> None:
        self._isa = describer.target.instruction_set
        self._image = describer.image
        self._describer = describer
        custom = self._custom = custom_code(
            self._image, self._isa, describer.target.extensions, describer.serves_counters, describer.takes_detours
        )
        has_system_registers = describer.serves_counters and self._isa.family == "arm"
        self._memory = AddressSpace(
            custom.image, has_system_registers=has_system_registers, has_detours=bool(custom.detours)
        )
        self._engine = engine()
        self._charged = np.zeros((len(describer.payers), 3), np.uint64)
        self._charged_address = self._charged.ctypes.data
        # An exception cannot cross C, so the callback leaves it here.
        self._raised: list[BaseException] = []
        raised = self._raised

        def describe(address: int, size_bytes: int, block: int) -> bool:
            try:
                described = describer.described(address, size_bytes)
                ctypes.memmove(block, described, len(described))
            except BaseException as error:
                raised.append(error)
            return not raised

        self._describe = DescribeBlock(describe)
        emulation = self._isa.emulation
        core = (emulation.architecture, emulation.mode, -1 if emulation.cpu_model is None else emulation.cpu_model)
        self._handle = self._engine.machine_open(*core, self._describe)
        if self._handle:
            weakref.finalize(self, self._engine.machine_close, self._handle).atexit = False
        if not (
            self._handle
            and self._engine.machine_add_custom(self._handle, custom.sites, len(custom.sites))
            and (
                "bit-manipulation" not in self._isa.capabilities
                or self._engine.machine_add_bit_operations(self._handle)
            )
            and describer.start_timing(self._handle, custom)
        ):
            raise SimulationError("The emulator could not start.")
        self._map_memory()

    def _map_memory(self) -> None:
        for region in self._memory.regions:
            place = (region.start, region.size_bytes, region.permissions, region.host_address)
            if not self._engine.machine_map(self._handle, *place):
                raise SimulationError(f"The emulator could not map memory at {region.start:#x}.")
        if system := self._memory.system:
            self._engine.machine_add_counters(self._handle, system.host_address, "thumb2" in self._isa.capabilities)

    def run(self, run: Run, cycle_limit: int, observer: Observer | None = None, *, warm: bool = False) -> Simulation:
        """The caches start empty, unless `warm` keeps what the last run left. The observer sees the timed call."""
        memory = self._memory
        laid_out = self._lay_out(run)
        self._set_up(laid_out, cycle_limit, warm)
        memory.paint_stack()
        self._charged.fill(0)
        self._engine.machine_pace(self._handle, self._image.by_name[run.paced_by].address if run.paced_by else 0)
        end = self._call(laid_out.calls[-1], cycle_limit, observer)
        accounts, emulation = self._accounts(), self._isa.emulation
        workspace = (memory.buffers.start, run.workspace.size_bytes) if run.workspace else None
        returned = self._engine.machine_get(self._handle, emulation.registers[emulation.arguments[0]])
        return Simulation(
            cycles=end.cycles,
            instructions=sum(account.instructions for account in accounts.values()),
            returned=returned if run.call.is_wide else returned % (1 << 32),
            output=self._checked_output(run, laid_out),
            stack_bytes=max(0, memory.stack_written_bytes() - self._stacked_bytes(run.call)),
            workspace_bytes=memory.buffer_written_bytes(*workspace) if workspace else 0,
            accounts=accounts,
            longest_gap_cycles=end.longest_gap if run.paced_by else None,
        )

    def record_calls(self, run: Run, cycle_limit: int, keyed_function: str | None) -> tuple[Simulation, list[Called]]:
        recorder = CallRecorder(self._image, self._isa.emulation, keyed_function)
        self._engine.machine_record_calls(self._handle, ctypes.addressof(recorder.tree))
        try:
            return self.run(run, cycle_limit), recorder.outermost_calls()
        finally:
            self._engine.machine_record_calls(self._handle, None)

    def time(self, run: Run, cycle_limit: int, *, warm: bool = False) -> int:
        """Only the cycles of `run`, for a fraction of the cost where runs are short and come again."""
        laid_out = self._restored(run)
        self._set_up(laid_out, cycle_limit, warm)
        cycles = int(self._call(laid_out.calls[-1], cycle_limit, None).cycles)
        self._checked_output(run, laid_out)
        return cycles

    def time_repeated(self, run: Run, cycle_limit: int) -> int:
        """The cycles that the timed call adds on an out-of-order core, straight behind the same call."""
        self.time(run, cycle_limit)
        laid_out = self._restored(run)
        try:
            self._engine.machine_arrive(self._handle, Arrival.UNSEEN_BY_CORE)
            self._set_up(laid_out, cycle_limit, warm=True)
            self._engine.machine_arrive(self._handle, Arrival.BEHIND_LAST_CALL)
            return max(1, int(self._call(laid_out.calls[-1], cycle_limit, None).cycles))
        finally:
            self._engine.machine_arrive(self._handle, Arrival.ON_IDLE_CORE)

    def profile(self, run: Run, cycle_limit: int, sites: NDArray[np.void]) -> None:
        """Note in `sites` what each instruction of the timed call does. Only an out-of-order core can."""
        laid_out = self._lay_out(run)
        self._set_up(laid_out, cycle_limit, warm=False)
        self._engine.machine_profile(self._handle, sites.ctypes.data)
        try:
            self._call(laid_out.calls[-1], cycle_limit, None)
        finally:
            self._engine.machine_profile(self._handle, None)
        self._checked_output(run, laid_out)

    def _restored(self, run: Run) -> LaidOut:
        kept = kept_runs(self._image)
        if laid_out := kept.get(run):
            self._memory.restore(laid_out.memory)
        else:
            laid_out = kept[run] = self._lay_out(run)
        return laid_out

    def _lay_out(self, run: Run) -> LaidOut:
        """The workspace is the first buffer. The first constants are those in flash."""
        memory = self._memory
        memory.clear()
        layout = Layout(self._isa.word_bytes, self._image.addresses, memory.constants.append, memory.place_buffer)
        if run.workspace:
            memory.paint_buffer(layout.word(run.workspace), run.workspace.size_bytes)
        arguments = (argument for call in (*run.prelude, run.call) for argument in call.arguments)
        layout.words(filter(_is_in_flash, arguments))
        table_bytes = memory.constants.used_bytes
        calls = tuple(self._prepare(call, layout) for call in (*run.prelude, run.call))
        output_address = layout.word(run.output)
        return LaidOut(memory.snapshot(), calls, output_address, table_bytes)

    def _set_up(self, laid_out: LaidOut, cycle_limit: int, warm: bool) -> None:
        if self._describer.target.code_in == "flash":
            self._engine.machine_set_tables(self._handle, self._memory.constants.start, laid_out.table_bytes)
        if not warm:
            self._engine.machine_reset(self._handle)
        for prepared in laid_out.calls[:-1]:
            self._call(prepared, cycle_limit, None)

    def _checked_output(self, run: Run, laid_out: LaidOut) -> bytes:
        label = run.label or run.call.routine
        if not self._memory.guards_intact():
            raise SimulationError(f"{label} wrote past the end of a buffer.")
        output = self._memory.buffers.read(laid_out.output_address, run.output.size_bytes) if run.output else b""
        if run.expected is not None and output != run.expected:
            raise MismatchError(f"{label} gave a wrong result on the simulator.")
        return output

    def _stacked_bytes(self, call: Call) -> int:
        """The caller's own stack, with the arguments that the registers cannot hold."""
        size_bytes = self._isa.word_bytes * max(0, len(call.arguments) - len(self._isa.emulation.arguments))
        return -(-size_bytes // _STACK_ALIGNMENT_BYTES) * _STACK_ALIGNMENT_BYTES

    def _prepare(self, call: Call, layout: Layout) -> PreparedCall:
        emulation = self._isa.emulation
        words = [self._word(call, argument, layout) % (1 << 8 * self._isa.word_bytes) for argument in call.arguments]
        stacked = words[len(emulation.arguments) :]
        stack_pointer = self._memory.stack_top - self._stacked_bytes(call)
        values = dict(zip(emulation.arguments, [*words, *[0] * len(emulation.arguments)], strict=False))
        values[emulation.stack_pointer] = stack_pointer
        values[emulation.return_address] = self._memory.exit_address | emulation.code_tag
        if emulation.global_pointer is not None:
            values[emulation.global_pointer] = self._image.global_pointer
        registers = tuple((emulation.registers[register], value) for register, value in values.items())
        return PreparedCall(
            call, registers, b"".join(word.to_bytes(self._isa.word_bytes, "little") for word in stacked)
        )

    @staticmethod
    def _word(call: Call, argument: Argument, layout: Layout) -> int:
        if isinstance(argument, int) and not call.is_wide:
            return ctypes.c_int32(argument).value
        return layout.word(argument)

    def _call(self, prepared: PreparedCall, cycle_limit: int, observer: Observer | None) -> CallEnd:
        call, handle, set_register = prepared.call, self._handle, self._engine.machine_set
        if prepared.stacked:
            self._memory.stack.write(self._memory.stack_top - self._stacked_bytes(call), prepared.stacked)
        for register, value in prepared.registers:
            set_register(handle, register, value)
        end = CallEnd()
        span = (self._image.addresses[call.routine], self._memory.exit_address)
        self._engine.machine_run(handle, *span, cycle_limit, observer, end, self._charged_address)
        if self._raised:
            error = self._raised[0]
            self._raised.clear()
            raise error
        if end.ending != Ending.RETURNED:
            raise _ERRORS.get(end.ending, SimulationError)(self._explain(call, end, cycle_limit))
        return end

    def _accounts(self) -> dict[str, Account]:
        payers = np.flatnonzero(self._charged[:, 0] | self._charged[:, 1]).tolist()
        return {self._describer.payers[index]: Account(*self._charged[index].tolist()) for index in payers}

    def _explain(self, call: Call, end: CallEnd, cycle_limit: int) -> str:
        place = self._describer.place(end.block_end - 1)
        ending = Ending(end.ending)
        if ending == Ending.RUNAWAY:
            return f"{call.routine} did not return within {cycle_limit:,} cycles; it was stopped near {place}."
        if ending == Ending.STALE_TABLE:
            return (
                f"{call.routine} looked up the entry at {end.fault_address:#x} again after a store changed it, "
                f"near {place}. That needs SBOXSYNC before it, or the alias bit."
            )
        if ending == Ending.OUT_OF_MEMORY:
            return f"This computer ran out of memory to simulate {call.routine}, near {place}."
        if ending not in _ACCESSES:
            return f"{call.routine} raised a processor exception near {place}."
        if 0 < self._memory.stack.start - end.fault_address <= STACK_BYTES:
            return f"{call.routine} overflowed its {STACK_BYTES:,} bytes of stack near {place}."
        is_exact = self._describer.serves_counters and ending != Ending.BAD_FETCH
        if is_exact and self._image.section_at(end.fault_address) is None:
            return (
                f"{call.routine} {_ACCESSES[ending]} {end.fault_address:#x}, near {place}. That is outside the "
                "program's memory, and the simulator has no peripherals but the core's cycle counters."
            )
        return (
            f"{call.routine} {_ACCESSES[ending]} the page at {end.fault_address:#x}, "
            f"which does not allow it, near {place}."
        )
