"""For the in-order model: joins what an instruction does, from its instruction set, with what it costs."""

from functools import cached_property

from cyclescout.common.errors import SimulationError
from cyclescout.native.isa import Instruction
from cyclescout.native.isa.model import register_mask
from cyclescout.native.meters.simulator.blocks import BlockDescriber, decode, routine_at
from cyclescout.native.meters.simulator.custom import CustomCode
from cyclescout.native.meters.simulator.engine import (
    BusShape,
    Check,
    CostedBlock,
    CostedInstruction,
    Probe,
    Trait,
    cache_shape,
    engine,
)
from cyclescout.native.targets.schema import MULTIPLIER_CLASSES, Cost, Target
from cyclescout.native.toolchain.image import Image

_GUARD_SPAN_BYTES = 18
"""An IT instruction and four long ones."""


def _bus_shape(target: Target) -> BusShape:
    flash = target.flash
    caches = map(cache_shape, (target.instruction_cache, target.data_cache))
    return BusShape(
        flash.wait_states, flash.line_bytes.bit_length() - 1, target.ram.wait_states, flash.prefetch, *caches
    )


class BlockCoster(BlockDescriber):
    def __init__(self, target: Target, image: Image, routine_prefix: str, *, observes: bool = False) -> None:
        super().__init__(target, image, routine_prefix)
        self._observes = observes

    def start_timing(self, machine: int, custom: CustomCode) -> bool:
        native = engine()
        for section in self.image.sections:
            in_flash = self.is_in_flash(section.address)
            if in_flash and not native.machine_add_flash(machine, section.address, len(section.content)):
                raise SimulationError("The program has too many sections for the simulator.")
        return (
            native.machine_time_in_order(machine, _bus_shape(self.target), bool(self.watched))
            and all(native.machine_hook_custom(machine, *each) for each in custom.spans)
            and all(native.machine_watch(machine, *each) for each in self.watched)
        )

    @cached_property
    def watched(self) -> list[tuple[int, int]]:
        """The ranges of code, first and last address, where a block may have probes. Watching is slow."""
        target, code = self.target, [section for section in self.image.sections if section.is_code]
        ends_early = any(target.timing[name].fastest for name in MULTIPLIER_CLASSES if name in target.timing)
        shares_a_bus = any(self._ram_conflict(section.address) for section in code)
        if self._observes or ends_early or shares_a_bus or target.flash.wait_states or target.ram.wait_states:
            return [(0, 2**64 - 1)]
        if "it" not in target.instruction_set.classes and not any(cost.fastest for cost in target.timing.values()):
            return []
        # Data that only looks like such an instruction does no harm: nothing runs there.
        suspects = (
            section.address + offset
            for section in code
            for offset in target.instruction_set.find_variable(section.content)
        )
        found = {
            each.address
            for suspect in suspects
            for each in decode(target.isa, self.image.read(suspect, _GUARD_SPAN_BYTES), suspect)
            if each.timing_class in self._classes and self._timing_checks(each)
        }
        return [(address, address) for address in sorted(found)]

    def is_in_flash(self, address: int) -> bool:
        section = self.image.section_at(address)
        return self.target.code_in == "flash" and section is not None and not section.is_in_ram

    def _ram_conflict(self, address: int) -> int:
        return 0 if self.is_in_flash(address) else self.target.ram.fetch_conflict

    def _describe(self, address: int, size_bytes: int) -> bytes:
        instructions = self._instructions(address, size_bytes)
        head = CostedBlock(count=len(instructions))
        head.routine, head.starts_routine = routine_at(self.image, self._routine_prefix, address)
        if address % 4 + instructions[0].size_bytes > 4:
            head.target_stall = self.target.pipeline.unaligned_target_stall
        costs = (bytes(self._costed_instruction(each, each.address == address)) for each in instructions)
        return bytes(head)[: CostedBlock.instructions.offset] + b"".join(costs)

    def _cost(self, instruction: Instruction) -> Cost:
        return self.target.cost_of(self._require(instruction))

    def _cycles(self, instruction: Instruction) -> int:
        cost = self._cost(instruction)
        return cost.cycles + (cost.per_word or 0) * (instruction.access.words if instruction.access else 0)

    def _costed_instruction(self, instruction: Instruction, is_first: bool) -> CostedInstruction:
        cost, access, kind = self._cost(instruction), instruction.access, instruction.timing_class
        # Whether a guarded instruction runs is not known yet, so it overlaps neither of its neighbours.
        may_overlap = not instruction.is_guarded
        overlaps = Trait.NARROW if instruction.guards else Trait.SINGLE_LOAD
        return CostedInstruction(
            reads=instruction.reads,
            writes=instruction.writes,
            address_reads=register_mask((access.base, access.index)) if access else 0,
            cycles=self._cycles(instruction),
            pipelined_cycles=cost.pipelined or 0,
            taken_penalty=(cost.taken or cost.cycles) - cost.cycles,
            address_stall=self.target.pipeline.address_stall,
            result_delay=(cost.latency or cost.cycles) - cost.cycles,
            multiplier_delay=(cost.interval or cost.cycles) - cost.cycles,
            traits=Trait.SINGLE_LOAD * (kind == "load" and may_overlap)
            | Trait.NARROW * (instruction.size_bytes == 2)
            | Trait.COMPUTES * (access is None)
            | Trait.CALLS * instruction.is_call,
            overlaps=overlaps * (cost.pipelined is not None and may_overlap),
            multiplies=kind in MULTIPLIER_CLASSES,
            probe=self._probe(instruction, is_first),
        )

    def _timing_checks(self, instruction: Instruction) -> Check:
        """Those for an instruction whose own cycles depend on the data."""
        checks = Check.MAY_SKIP if instruction.is_guarded and self._cycles(instruction) > 1 else Check(0)
        if self._cost(instruction).fastest:
            checks |= Check.DIVIDES if instruction.timing_class == "div" else Check.MULTIPLIES
            checks |= Check.SIGNED * instruction.is_signed | Check.WIDE * instruction.is_wide
        return checks

    def _probe(self, instruction: Instruction, is_first: bool) -> Probe:
        target, address, access = self.target, instruction.address, instruction.access
        checks = self._timing_checks(instruction)
        probe = Probe(address=address, size=instruction.size_bytes, fastest=self._cost(instruction).fastest or 0)
        registers: tuple[int | None, ...] = instruction.operands or ()

        in_flash = self.is_in_flash(address)
        if target.flash.wait_states if in_flash else target.ram.wait_states:
            line_bytes = target.flash.line_bytes if in_flash else 4
            line_bytes = target.instruction_cache.line_bytes if target.instruction_cache.size_bytes else line_bytes
            if is_first or (address - 1) // line_bytes != (address + instruction.size_bytes - 1) // line_bytes:
                checks |= Check.FETCHES

        if access:
            probe.ram_conflict = self._ram_conflict(address)
            may_read_flash = not access.is_store and access.base != target.instruction_set.emulation.stack_pointer
            may_wait = target.ram.wait_states or (target.flash.wait_states and may_read_flash)
            if self._observes or probe.ram_conflict or may_wait:
                checks |= (Check.STORES if access.is_store else Check.LOADS) | Check.MAY_SKIP * instruction.is_guarded
                checks |= Check.CUSTOM_ADDRESS * access.is_computed
                registers = (access.base, access.index)
                probe.offset, probe.shift, probe.words = access.offset, access.shift, access.words

        for slot, register in enumerate(registers):
            probe.registers[slot] = 0 if register is None else target.instruction_set.emulation.registers[register]
        probe.checks = checks
        return probe
