"""Instruction sets: how to compile for one, call into it, and tell what each instruction reads and writes."""

from cyclescout.native.isa.model import Instruction, InstructionSet
from cyclescout.native.isa.riscv import RV32IM

__all__ = ["INSTRUCTION_SETS", "Instruction", "InstructionSet"]

INSTRUCTION_SETS: dict[str, InstructionSet] = {"rv32im": RV32IM}
