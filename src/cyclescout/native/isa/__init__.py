"""Instruction sets: how to compile for one, call into it, and tell what each instruction reads and writes."""

from cyclescout.native.isa import riscv, thumb
from cyclescout.native.isa.model import Instruction, InstructionSet

__all__ = ["INSTRUCTION_SETS", "Instruction", "InstructionSet"]

INSTRUCTION_SETS: dict[str, InstructionSet] = {isa.name: isa for isa in (*riscv.SETS, *thumb.SETS)}
