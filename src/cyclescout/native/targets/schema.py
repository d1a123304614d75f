"""What a target's TOML file may say."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cyclescout.common.documents import Document, Name, Prose
from cyclescout.common.errors import unknown_name
from cyclescout.native.isa import INSTRUCTION_SETS

Cycles = Annotated[int, Field(strict=True, ge=1, le=1000)]


class Cost(Document):
    """What one class of instructions costs."""

    cycles: Cycles
    """How long it holds the pipeline; for a conditional branch, when not taken."""
    latency: Cycles | None = None
    """Cycles from its start until an instruction that reads its result can start. By default, `cycles`."""
    taken: Cycles | None = None
    """How long a conditional branch holds the pipeline when taken. By default, `cycles`."""

    @model_validator(mode="after")
    def _no_shorter_than_cycles(self) -> Self:
        if min(self.latency or self.cycles, self.taken or self.cycles) < self.cycles:
            raise ValueError("expected latency and taken to be at least cycles")
        return self


class Provenance(Document):
    """Where a target's numbers come from, and how far they are checked."""

    checked: Literal["rtl", "manual", "illustrative"] = "illustrative"
    source: Prose = ""


class Target(Document):
    name: Name
    description: Prose = ""
    isa: str
    clock_hz: Annotated[int, Field(ge=1000, le=10**11)]
    provenance: Provenance = Provenance()
    timing: dict[str, Cost]

    @model_validator(mode="after")
    def _timing_fits_the_instruction_set(self) -> Self:
        if self.isa not in INSTRUCTION_SETS:
            raise ValueError(f"isa: {unknown_name('instruction set', self.isa, INSTRUCTION_SETS)}")
        classes = INSTRUCTION_SETS[self.isa].classes
        for name in self.timing:
            if name not in classes:
                raise ValueError(f"timing: {unknown_name('instruction class', name, classes)}")
        if missing := [name for name in classes if name not in self.timing]:
            raise ValueError(f"timing: expected a cost for {', '.join(missing)}, such as {{ cycles = 1 }}")
        return self

    @property
    def cycle_determinants(self) -> str:
        """All that cycle counts depend on, for cache keys: a new name or clock needs no new calibration."""
        return self.model_dump_json(exclude={"name", "description", "clock_hz", "provenance"})
