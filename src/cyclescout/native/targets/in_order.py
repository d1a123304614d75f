"""The tables of a target that describe an in-order pipeline, beyond what each instruction costs."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from cyclescout.common.documents import Document
from cyclescout.native.targets.fields import Cycles, Stall

Classes = Annotated[tuple[str, ...], Field(max_length=64)]
Lead = Annotated[int, Field(strict=True, ge=0, le=8)]


class Pipeline(Document):
    address_stall: Stall = 0
    """For a load or store whose address the instruction just before it computed."""
    unaligned_target_stall: Stall = 0
    """For a jump to a 32-bit instruction that lies across two words."""
    fetch_queue_stall: Stall | None = None
    """For the third of three instructions after a load or store that all lie across two words, if neither of the
    first two stalls."""
    load_after_store_stall: Stall | None = None
    """For a load straight after a single store with a constant offset."""
    write_back_stall: Stall | None = None
    """For a load or store through the base that the single store just before it changed."""
    return_stall: Stall | None = None
    """For a `return` whose address the instruction just before it wrote."""
    skipping_saves_time: StrictBool | None = None
    """Whether an instruction that an IT block skips takes only one cycle. By default, it does."""


class Forwarding(Document):
    """How much sooner or later than others some operands are needed."""

    early_operands: Lead = 0
    """Sooner: an address, and a register that is shifted before the operation."""
    early_classes: Classes = ()
    """Where their operands are ready as soon as that, so are their results. One such instruction runs in a cycle."""
    load_to_multiplier: Lead = 0
    """Sooner: a factor that comes from a load."""
    late_store_data: Lead = 0
    late_accumulator: Lead = 0


class Pairing(Document):
    """An instruction starts in the last cycle of the one before, if its operands are ready and no rule forbids it."""

    narrow_only: StrictBool = False
    """Only two 16-bit instructions pair."""
    second: Classes | None = None
    """The classes that can be the second of a pair. By default, all."""
    alone: Classes = ()
    """The classes that pair with nothing."""
    apart: Annotated[tuple[Classes, ...], Field(max_length=16)] = ()
    """Groups of classes that share a unit, so that no two of one group pair."""
    banked_loads: StrictBool = False
    """Two loads pair only on an even and an odd word."""
    flags_stall: Stall = 0
    """For a taken branch that pairs with the instruction that set its flags."""


class Predictor(Document):
    kind: Literal["last-backward", "counters"]
    """It remembers the last backward branch that was taken, or has a two-bit counter for each branch."""
    miss_penalty: Stall
    early_miss_penalty: Stall | None = None
    """In place of that, if the flags were set `early_flags` cycles or more before the branch."""
    early_flags: Annotated[Cycles, Field(le=8)] | None = None

    @model_validator(mode="after")
    def _says_how_early(self) -> Self:
        if (self.early_miss_penalty is None) != (self.early_flags is None):
            raise ValueError("expected both early_miss_penalty and early_flags, or neither")
        return self
