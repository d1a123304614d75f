"""The kinds of value that several tables of a target share."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from cyclescout.common.documents import Document
from cyclescout.common.quantities import BYTES, HERTZ


def power_of_two(number: int) -> int:
    if number & (number - 1):
        raise ValueError("expected a power of two")
    return number


Cycles = Annotated[int, Field(strict=True, ge=1, le=1000)]
Stall = Annotated[int, Field(strict=True, ge=0, le=1000)]
Hertz = Annotated[int, Field(ge=1000, le=10**11), HERTZ]
LineBytes = Annotated[int, Field(strict=True, ge=4, le=256), AfterValidator(power_of_two), BYTES]


class Cache(Document):
    """It replaces the line used longest ago. On an in-order core it stands before every memory with wait states."""

    size_bytes: Annotated[int, Field(strict=True, ge=0, le=1 << 20), BYTES] = 0
    line_bytes: LineBytes = 16
    ways: Annotated[int, Field(strict=True, ge=1, le=1024)] | None = None
    """By default it is fully associative."""

    @model_validator(mode="after")
    def _holds_whole_sets(self) -> Self:
        if self.size_bytes % (self.line_bytes * (self.ways or 1)):
            raise ValueError("expected size_bytes to be a multiple of line_bytes times ways")
        return self
