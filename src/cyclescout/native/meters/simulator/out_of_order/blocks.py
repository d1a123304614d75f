"""Describes blocks of RISC-V code to the out-of-order core."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.errors import SimulationError
from cyclescout.native.isa import INSTRUCTION_SETS, Instruction, InstructionSet
from cyclescout.native.meters.simulator.blocks import BlockDescriber, routine_at
from cyclescout.native.meters.simulator.custom import CustomCode
from cyclescout.native.meters.simulator.decoding import decode
from cyclescout.native.meters.simulator.engine import engine
from cyclescout.native.meters.simulator.out_of_order.engine import NO_RESULT, BlockHead, Operation, Role, SamplePoint
from cyclescout.native.meters.simulator.out_of_order.profile import SITE
from cyclescout.native.meters.simulator.out_of_order.shapes import core_shape
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.image import Image, Section

_LAST_ADDRESS = (1 << 32) - 1
_SITE_BYTES = 2
"""The shortest instruction's."""
_ROLE_BY_CLASS = {"load": Role.LOAD, "atomic": Role.LOAD, "store": Role.STORE, "branch": Role.BRANCH, "jal": Role.JUMP}
_ROLE_BY_MEMORY_USE = {None: Role.COMPUTE, "load": Role.LOAD, "table": Role.SBOX, "sync": Role.SBOX_SYNC}


class OutOfOrderDescriber(BlockDescriber):
    def __init__(self, target: Target, image: Image, routine_prefix: str, *, profiles: bool = False) -> None:
        """Only with `profiles` are the instructions' results read, which is slow."""
        super().__init__(target, image, routine_prefix)
        self._profiles = profiles

    def start_timing(self, machine: int, custom: CustomCode) -> bool:
        if any(section.end >= _LAST_ADDRESS for section in self.image.sections):
            raise SimulationError("On an out-of-order core, a program must lie in the first 4 GiB.")
        shape = core_shape(self.target)
        return bool(engine().machine_time_out_of_order(machine, bytes(shape)))

    def _describe(self, address: int, size_bytes: int) -> bytes:
        for instruction in (found.instruction for found in self._instructions(address, size_bytes)):
            self._require(instruction)
        return _described(self.image, self.target.isa, self._routine_prefix, self._profiles, address, size_bytes)

    def empty_sites(self) -> NDArray[np.void]:
        """One for each place where an instruction can start."""
        return np.zeros(sum(_site_count(section) for section in self.image.sections), SITE)

    def instruction_of(self, site: int) -> Instruction:
        for section in self.image.sections:
            if site < _site_count(section):
                break
            site -= _site_count(section)
        address = section.address + site * _SITE_BYTES
        return decode(self.target.isa, self.image.read(address, 4), address)[0]


def _site_count(section: Section) -> int:
    """Whatever shares a page with code can run."""
    return -(-len(section.content) // _SITE_BYTES)


def _site_at(image: Image, address: int) -> int:
    own = image.section_at(address)
    before = image.sections[: image.sections.index(own)] if own else ()
    return sum(map(_site_count, before)) + (address - own.address if own else 0) // _SITE_BYTES


@lru_cache(maxsize=1 << 14)
def _described(image: Image, isa_name: str, prefix: str, profiles: bool, address: int, size_bytes: int) -> bytes:
    """A `described_block`. It holds no costs, so all the machines that run one image share it."""
    isa, instructions = INSTRUCTION_SETS[isa_name], decode(isa_name, image.read(address, size_bytes), address)
    first_site = _site_at(image, address)
    operations: list[Operation] = []
    points: list[SamplePoint] = []
    sample_by_register: dict[int, int] = {}

    def sample(at: int, register: int) -> int:
        """A register is read once, until it is written."""
        if register not in sample_by_register:
            sample_by_register[register] = len(points)
            points.append(SamplePoint(at, isa.emulation.registers[register]))
        return sample_by_register[register]

    for instruction in instructions:
        operation = _operation(isa, instruction)
        operation.site = first_site + (instruction.address - address) // _SITE_BYTES
        if instruction.custom:
            operation.base_sample = len(points)
            points.append(SamplePoint(instruction.address, 0))
        elif instruction.access:
            operation.base_sample = sample(instruction.address, instruction.access.base or 0)
        written = _registers(instruction.writes)
        for register in written:
            sample_by_register.pop(register, None)
        if profiles and written:
            operation.result_sample = sample(instruction.address + instruction.size_bytes, written[0])
        operations.append(operation)

    head = BlockHead(len(operations), len(points), *routine_at(image, prefix, address), instructions[-1].is_call)
    return b"".join(map(bytes, (head, *operations, *points, SamplePoint(_LAST_ADDRESS, 0))))


def _registers(mask: int) -> list[int]:
    return [register for register in range(mask.bit_length()) if mask >> register & 1]


def _operation(isa: InstructionSet, instruction: Instruction) -> Operation:
    access, role = instruction.access, _role(isa, instruction)
    base = [access.base or 0] if access else []
    # x0 is never written, so it stands for no source.
    sources = [*base, *(register for register in _registers(instruction.reads) if register not in base), 0, 0, 0, 0]
    results = [*_registers(instruction.writes), NO_RESULT, NO_RESULT]
    return Operation(
        address=instruction.address,
        offset=access.offset if access else -instruction.goes_back,
        sources=tuple(sources[:4]),
        results=tuple(results[:2]),
        timing_class=isa.family_classes.index(instruction.timing_class),
        role=role,
        size_bytes=access.size_bytes if access else 0,
        sbox_cache=instruction.constant >> 2,
    )


def _role(isa: InstructionSet, instruction: Instruction) -> Role:
    if instruction.custom:
        return _ROLE_BY_MEMORY_USE[instruction.custom.memory]
    if instruction.timing_class == "jalr":
        # A stack of return addresses predicts a return. `auipc ra` and `jalr ra` are a direct call that reaches far.
        return Role.JUMP if instruction.reads == 1 << isa.emulation.return_address else Role.INDIRECT_JUMP
    return _ROLE_BY_CLASS.get(instruction.timing_class or "", Role.COMPUTE)
