"""What Thumb-1 and Thumb-2 share."""

from collections.abc import Iterable, Sequence

from scripts.kernels.core.program import WORD_MAX, BoundError, Form, Instruction, Kind, Value
from scripts.kernels.machines.words import WordMachine

LOW_REGISTERS = tuple(f"r{number}" for number in range(8))
SHIFTS = {"left": "lsl", "right": "lsr", "signed": "asr"}
LOGIC = {"and": "and", "or": "orr", "xor": "eor"}
BYTE_MAX = 0xFF
_OPPOSITES = {"add": "sub", "sub": "add", "adc": "sbc", "sbc": "adc"}


def always(registers: Sequence[str]) -> bool:
    return True


def listed(registers: Iterable[str]) -> str:
    return "{{" + ", ".join(registers) + "}}"


def stack_step(mnemonic: str, size_bytes: int) -> list[Instruction[str]]:
    return [Instruction(Form(f"{mnemonic} sp, #{size_bytes}", 1, Kind.STACK_STEP, always))] if size_bytes else []


class Arm(WordMachine):
    argument_registers = LOW_REGISTERS[:4]
    link_register = "lr"
    has_carry_flag = True
    returns = Form("bx lr", 2, Kind.JUMP, always)

    def move_form(self) -> Form:
        return Form("mov {0}, {1}", is_narrow=always)

    def _sets_flag(self) -> None:
        if self._unused_carries:
            raise BoundError("An instruction would overwrite a carry that is not used yet.")

    def _with_smaller_constant(self, mnemonic: str, b: Value) -> tuple[str, Value]:
        """Adding a constant near 2^32 is subtracting a small one, and leaves the same flag."""
        if b.constant is None or b.constant < WORD_MAX - BYTE_MAX + 1:
            return mnemonic, b
        return _OPPOSITES[mnemonic], self.constant(WORD_MAX - b.constant + (1 if mnemonic in ("add", "sub") else 0))
