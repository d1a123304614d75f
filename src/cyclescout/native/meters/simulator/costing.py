"""Joins what an instruction does, from its instruction set, with what it costs, from the target."""

from functools import cached_property, lru_cache

from cyclescout.common.errors import SimulationError
from cyclescout.native.isa import INSTRUCTION_SETS, Instruction
from cyclescout.native.isa.extensions import CustomInstruction
from cyclescout.native.isa.model import register_mask
from cyclescout.native.meters.simulator.engine import Check, CostedBlock, CostedInstruction, Probe, Trait
from cyclescout.native.targets.schema import MULTIPLIER_CLASSES, Cost, Target
from cyclescout.native.toolchain.image import Image

OUTSIDE_ROUTINES = "(outside any routine)"
_GUARD_SPAN_BYTES = 18
"""An IT instruction and four long ones."""


@lru_cache(maxsize=1 << 15)
def _decode(isa: str, code: bytes, address: int) -> list[Instruction]:
    """Targets that differ only in their costs, as those of a sweep do, decode their code once."""
    return INSTRUCTION_SETS[isa].decode(code, address)


class BlockCoster:
    """Functions whose names start with `routine_prefix` pay for their own cycles, and for those of the others."""

    def __init__(self, target: Target, image: Image, routine_prefix: str, *, observes: bool = False) -> None:
        self.target = target
        self.image = image
        self._routine_prefix = routine_prefix
        self._observes = observes
        self._classes = target.classes
        self._costed: dict[tuple[int, int], bytes] = {}
        self._guard_before: dict[int, int] = {}
        """For a block that starts within an IT block, where the IT instruction stands."""
        self.payers = (OUTSIDE_ROUTINES, *(definition.name for definition in image.definitions))
        """Names the timing model's routine numbers."""

    def costed_block(self, address: int, size_bytes: int) -> bytes:
        """The used part of a `costed_block` struct."""
        if (known := self._costed.get((address, size_bytes))) is None:
            known = self._costed[address, size_bytes] = self._cost_block(address, size_bytes)
        return known

    def function_at(self, address: int) -> str | None:
        index = self.image.index_at(address)
        return None if index is None else self.image.definitions[index].name

    def place(self, address: int) -> str:
        """Name an address for an error message."""
        function = self.function_at(address)
        return f"{address:#x} in {function}" if function else f"{address:#x}"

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
            for each in _decode(target.isa, self.image.read(suspect, _GUARD_SPAN_BYTES), suspect)
            if each.timing_class in self._classes and self._timing_checks(each)
        }
        return [(address, address) for address in sorted(found)]

    def is_in_flash(self, address: int) -> bool:
        section = self.image.section_at(address)
        return self.target.code_in == "flash" and section is not None and not section.is_in_ram

    def _ram_conflict(self, address: int) -> int:
        return 0 if self.is_in_flash(address) else self.target.ram.fetch_conflict

    def _instructions(self, address: int, size_bytes: int) -> list[Instruction]:
        start, end = self._guard_before.get(address, address), address + size_bytes
        decoded = _decode(self.target.isa, self.image.read(start, end - start), start)
        decoded_end = start + sum(each.size_bytes for each in decoded)
        if not size_bytes or decoded_end != end:
            raise SimulationError(f"The code at {self.place(decoded_end)} is not valid {self.target.isa}.")
        for index, each in enumerate(decoded):
            if index + each.guards >= len(decoded):
                self._guard_before[end] = each.address
        return [each for each in decoded if each.address >= address]

    def _cost_block(self, address: int, size_bytes: int) -> bytes:
        instructions = self._instructions(address, size_bytes)
        head = CostedBlock(count=len(instructions), routine=-1)
        if (index := self.image.index_at(address)) is not None:
            function = self.image.definitions[index]
            if function.name.startswith(self._routine_prefix):
                head.routine, head.starts_routine = index + 1, address == function.address
        if address % 4 + instructions[0].size_bytes > 4:
            head.target_stall = self.target.pipeline.unaligned_target_stall
        costs = (bytes(self._costed_instruction(each, each.address == address)) for each in instructions)
        return bytes(head)[: CostedBlock.instructions.offset] + b"".join(costs)

    def _cost(self, instruction: Instruction) -> Cost:
        if custom := instruction.custom:
            self._require(custom, instruction.address)
        if instruction.timing_class not in self._classes:
            raise SimulationError(
                f"Target {self.target.name!r} ({self.target.isa}) has no timing for `{instruction.mnemonic}`, "
                f"at {self.place(instruction.address)}."
            )
        return self.target.cost_of(instruction.timing_class)

    def _require(self, custom: CustomInstruction, address: int) -> None:
        target, fits = self.target, custom.fits(self.target.instruction_set.word_bytes)
        if not fits or custom.extension not in target.extensions:
            hint = f'Add "{custom.extension}" to its `extensions`.' if fits else "It needs 64-bit registers."
            place = self.place(address)
            raise SimulationError(
                f"Target {target.name!r} ({target.isa}) has no `{custom.name}`, which runs at {place}. {hint}"
            )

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
