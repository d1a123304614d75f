"""A chip's public-key unit. It is never simulated: its file declares what each operation takes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cyclescout.common.documents import Document, Name, Prose
from cyclescout.native.targets.fields import Hertz

Operation = Literal["public", "private", "multiply", "sign", "verify"]


class Figure(Document):
    """One operation, in the core's cycles or in milliseconds."""

    cycles: Annotated[int, Field(strict=True, ge=1, le=10**12)] | None = None
    ms: Annotated[float, Field(strict=True, ge=0.001, le=10**6)] | None = None
    note: Prose = ""
    """What a reader must know of it, in a sentence."""

    @model_validator(mode="after")
    def _has_one_unit(self) -> Self:
        if (self.cycles is None) == (self.ms is None):
            raise ValueError("expected either cycles or ms")
        return self


class Accelerator(Document):
    name: Name
    source: Annotated[Prose, Field(min_length=1)]
    clock_hz: Hertz | None = None
    """The core's clock at which the figures in milliseconds hold."""
    operations: Annotated[dict[Name, dict[Operation, Figure]], Field(min_length=1, max_length=64)]
    """By parameter set."""

    @model_validator(mode="after")
    def _times_have_a_clock(self) -> Self:
        if not self.clock_hz and any(figure.ms for table in self.operations.values() for figure in table.values()):
            raise ValueError("clock_hz: figures in ms need the clock at which they hold")
        return self
