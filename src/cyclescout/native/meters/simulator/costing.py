"""For the in-order model: describes each block of an image, with the probes that its instructions need."""

from collections.abc import Hashable
from functools import cached_property, lru_cache

from cyclescout.common.errors import SimulationError
from cyclescout.native.isa import Instruction
from cyclescout.native.meters.simulator.blocks import BlockDescriber, routine_at
from cyclescout.native.meters.simulator.costs import costed, held_cycles, pipeline_rules, predictor_number, straddles
from cyclescout.native.meters.simulator.custom import CustomCode
from cyclescout.native.meters.simulator.decoding import Placed, decode
from cyclescout.native.meters.simulator.engine import (
    BusShape,
    Check,
    CostedBlock,
    CostedInstruction,
    Probe,
    cache_shape,
    engine,
)
from cyclescout.native.targets.schema import MULTIPLIER_CLASSES, Cost, Target
from cyclescout.native.toolchain.image import Image

_EVERYWHERE = (0, 2**64 - 1)
_GUARD_SPAN_BYTES = 18
"""An IT instruction and four long ones."""


def _bus_shape(target: Target, packs_flash: bool) -> BusShape:
    flash, code_cache = target.flash, target.instruction_cache
    return BusShape(
        flash_wait_states=flash.wait_states,
        flash_line_shift=flash.line_bytes.bit_length() - 1,
        ram_wait_states=target.ram.wait_states,
        prefetch=flash.prefetch,
        caches_constants_with_code=bool(code_cache.holds_constants and code_cache.size_bytes),
        replaces_code_at_random=code_cache.replacement == "random",
        packs_flash=packs_flash,
        instruction_cache=cache_shape(code_cache),
        data_cache=cache_shape(target.data_cache),
    )


@lru_cache(maxsize=8)
def _known_costs(cycle_determinants: str, observes: bool) -> dict[Hashable, bytes]:
    """Costed instructions without their addresses, which serve every image on such a target."""
    return {}


class BlockCoster(BlockDescriber):
    takes_detours = True

    def __init__(
        self, target: Target, image: Image, routine_prefix: str, *, observes: bool = False, packs_flash: bool = False
    ) -> None:
        """With `observes`, it sees the address of every load and store, and serves the cycle counters. That is slow.

        With `packs_flash`, the caches see the code and constants that a run uses as if nothing lay between them.
        """
        super().__init__(target, image, routine_prefix)
        self._observes = self.serves_counters = observes
        self._packs_flash = packs_flash
        self._known = _known_costs(target.cycle_determinants, observes)

    def start_timing(self, machine: int, custom: CustomCode) -> bool:
        native = engine()
        for section in self.image.sections:
            in_flash = self.is_in_flash(section.address)
            if in_flash and not native.machine_add_flash(machine, section.address, len(section.content)):
                raise SimulationError("The program has too many sections for the simulator.")
        rules, predictor = pipeline_rules(self.target), predictor_number(self.target)
        watched, bus = self.watched, _bus_shape(self.target, self._packs_flash)
        if detours := custom.detours:
            native.machine_add_detours(machine, detours.section.address, len(detours.section.content), detours.origins)
            watched = [_EVERYWHERE] if watched else []
        return (
            native.machine_time_in_order(machine, rules, predictor, bus, bool(watched))
            and all(native.machine_hook_custom(machine, *span) for span in custom.spans)
            and all(native.machine_watch(machine, *span) for span in watched)
        )

    @cached_property
    def watched(self) -> list[tuple[int, int]]:
        """The ranges of code, first and last address, where a block may have probes. Watching is slow."""
        target, code = self.target, [section for section in self.image.sections if section.is_code]
        ends_early = any(target.timing[name].fastest for name in MULTIPLIER_CLASSES if name in target.timing)
        shares_a_bus = any(self._ram_conflict(section.address) for section in code)
        waits = target.ram.wait_states or (target.flash.wait_states and target.code_in == "flash")
        if self._observes or ends_early or shares_a_bus or waits:
            return [_EVERYWHERE]
        if "it" not in target.instruction_set.classes and not any(cost.fastest for cost in target.timing.values()):
            return []
        # Data that only looks like such an instruction does no harm: nothing runs there.
        suspects = (
            section.address + offset
            for section in code
            for offset in target.instruction_set.find_variable(section.content)
        )
        found = {
            instruction.address
            for suspect in suspects
            for instruction in decode(target.isa, self.image.read(suspect, _GUARD_SPAN_BYTES), suspect)
            if instruction.timing_class in self._classes
            and not instruction.counter
            and self._timing_checks(instruction)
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
        if straddles(instructions[0].instruction):
            head.target_stall = self.target.pipeline.unaligned_target_stall
        in_flash = self.is_in_flash(address)
        joined = b"".join([self._costed_anywhere(found, in_flash) for found in instructions])
        costs = (CostedInstruction * len(instructions)).from_buffer_copy(joined)
        line_bytes = self._waiting_line_bytes(in_flash)
        for (start, pattern, _), cost in zip(instructions, costs, strict=True):
            probe, last = cost.probe, start + pattern.size_bytes - 1
            probe.address = start
            if line_bytes and (start == address or (start - 1) // line_bytes != last // line_bytes):
                probe.checks |= Check.FETCHES.value
        return bytes(head)[: CostedBlock.instructions.offset] + bytes(costs)

    def _waiting_line_bytes(self, in_flash: bool) -> int | None:
        """How much code one fetch brings, if a fetch may wait."""
        target = self.target
        if not (target.flash.wait_states if in_flash else target.ram.wait_states):
            return None
        if target.instruction_cache.size_bytes:
            return target.instruction_cache.line_bytes
        return target.flash.line_bytes if in_flash else 4

    @property
    def _skipping_saves_time(self) -> bool:
        return self.target.pipeline.skipping_saves_time is not False

    def _cost(self, instruction: Instruction) -> Cost:
        return self.target.cost_of(self._require(instruction))

    def _costed_anywhere(self, placed: Placed, in_flash: bool) -> bytes:
        """Of its address, only the place in a word and the kind of memory count here."""
        key = (placed.identity, placed.address % 4, in_flash)
        if (known := self._known.get(key)) is None:
            instruction = placed.instruction
            found = costed(self.target, instruction, self._require(instruction))
            found.probe = self._probe(instruction)
            known = self._known[key] = bytes(found)
        return known

    def _timing_checks(self, instruction: Instruction) -> Check:
        """Those for an instruction whose own cycles depend on the data."""
        saves_time = self._skipping_saves_time and held_cycles(self._cost(instruction), instruction) > 1
        checks = Check.MAY_SKIP if instruction.is_guarded and saves_time else Check(0)
        if self._cost(instruction).fastest:
            checks |= Check.DIVIDES if instruction.timing_class == "div" else Check.MULTIPLIES
            if instruction.is_signed:
                checks |= Check.SIGNED
            if instruction.is_wide:
                checks |= Check.WIDE
        return checks

    def _probe(self, instruction: Instruction) -> Probe:
        target, address, access = self.target, instruction.address, instruction.access
        checks = self._timing_checks(instruction)
        probe = Probe(size=instruction.size_bytes, fastest=self._cost(instruction).fastest or 0)
        registers: tuple[int | None, ...] = instruction.operands or ()

        if access:
            probe.ram_conflict = self._ram_conflict(address)
            may_read_flash = not access.is_store and access.base != target.instruction_set.emulation.stack_pointer
            may_wait = target.ram.wait_states or (
                target.flash.wait_states and target.code_in == "flash" and may_read_flash
            )
            if self._observes or probe.ram_conflict or may_wait:
                checks |= Check.STORES if access.is_store else Check.LOADS
                if instruction.is_guarded:
                    checks |= Check.MAY_SKIP
                if access.is_computed:
                    checks |= Check.CUSTOM_ADDRESS
                registers = (access.base, access.index)
                probe.offset, probe.shift, probe.words = access.offset, access.shift, access.words

        if counter := instruction.counter:
            checks |= Check.USES_CYCLE_COUNTER | (Check.WIDE if target.instruction_set.word_bytes == 8 else 0)
            # Unicorn would let x0 be written.
            registers = (counter.result or None, counter.source)
            probe.offset, probe.shift, probe.words = counter.constant, counter.shift, counter.is_written
        if checks & Check.MAY_SKIP and not self._skipping_saves_time:
            checks |= Check.TAKES_TIME_IF_SKIPPED

        for slot, register in enumerate(registers):
            probe.registers[slot] = 0 if register is None else target.instruction_set.emulation.registers[register]
        probe.checks = checks
        return probe
