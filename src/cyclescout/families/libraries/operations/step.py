"""One call of a driver."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from cyclescout.common.cache import digest
from cyclescout.native.calls import Argument, Constant, Record


def c_name(operation: str) -> str:
    return operation.replace("-", "_")


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    operation: str
    operands: Mapping[str, bytes | int]
    """The members of its job in `driver.h`, in their order."""
    output_bytes: int
    is_right: Callable[[bytes], bool]
    """The oracle's word on the output."""
    is_prepared: bool = False
    """Whether its key is set up beforehand, so that doing so is not timed."""
    count: int = 1
    """How often the stage makes a call like it."""
    is_forgery: bool = False
    """Then it must be refused, and is not timed."""

    @classmethod
    def giving(cls, expected: bytes, operation: str, operands: Mapping[str, bytes | int], *, is_prepared: bool) -> Self:
        return cls(operation, operands, len(expected), expected.__eq__, is_prepared)

    def forged(self, operand: str) -> "Step":
        """With one bit changed, near the end, where neither a signature nor a tag goes out of range."""
        genuine = self.operands[operand]
        assert isinstance(genuine, bytes)
        operands = {**self.operands, operand: genuine[:-8] + bytes([genuine[-8] ^ 1]) + genuine[-7:]}
        return Step(self.operation, operands, self.output_bytes, self.is_right, self.is_prepared, is_forgery=True)

    @cached_property
    def fingerprint(self) -> str:
        operands = (value if isinstance(value, bytes) else str(value) for value in self.operands.values())
        return digest(self.operation, f"{self.is_prepared} {self.output_bytes}", *operands)

    @property
    def job(self) -> Record:
        def member(value: bytes | int) -> Argument:
            if isinstance(value, int):
                return value
            return Record("driver_bytes", {"bytes": Constant(value), "length": len(value)})

        return Record("job", {name: member(value) for name, value in self.operands.items()})
