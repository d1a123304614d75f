"""Assembly whose registers the description chooses itself, for loops and for code that needs every register."""

from collections.abc import Iterable

from cyclescout.families.bignum.tables.ring_kernels import BLOCK_LIMBS
from scripts.kernels.core.program import WORD_BYTES, Form, Function, Instruction

BLOCK_BYTES = BLOCK_LIMBS * WORD_BYTES


class Listing:
    def __init__(self, name: str, frame_bytes: int = 0) -> None:
        self.name, self.frame_bytes = name, frame_bytes
        self.lines: list[str] = []
        self.ending: list[str] = []
        """What follows the lines, such as the return."""
        self._notes: dict[int, str] = {}

    def __call__(self, *lines: str) -> None:
        self.lines += lines

    def note(self, text: str) -> None:
        """A comment for the next instruction."""
        self._notes[len(self.lines)] = text

    def function(self) -> Function:
        escaped = (line.replace("{", "{{").replace("}", "}}") for line in (*self.lines, *self.ending))
        code = [Instruction[str](Form(line), note=self._notes.get(index, "")) for index, line in enumerate(escaped)]
        return Function(self.name, code, self.frame_bytes, frozenset(), 0)


def braced(registers: Iterable[str]) -> str:
    return "{" + ", ".join(registers) + "}"
