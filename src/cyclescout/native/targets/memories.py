"""The tables of a target that describe its flash and RAM, and the caches before them."""

from math import ceil
from typing import Annotated, Literal

from pydantic import Field, StrictBool

from cyclescout.common.documents import Document
from cyclescout.common.quantities import BYTES
from cyclescout.native.targets.fields import Cache, Hertz, LineBytes, Stall

SizeBytes = Annotated[int, Field(strict=True, ge=1, le=1 << 40), BYTES]


class ClockStep(Document):
    up_to_hz: Hertz
    wait_states: Stall


class Flash(Document):
    size_bytes: SizeBytes | None = None
    wait_states: Stall = 0
    by_clock: Annotated[tuple[ClockStep, ...], Field(max_length=32)] | None = None
    """The vendor's table, from which `wait_states` follows."""
    line_bytes: LineBytes = 4
    """How much one read brings."""
    prefetch: StrictBool = False
    """Whether the next line of code is read while the current one runs."""

    def wait_states_at(self, clock_hz: int) -> int:
        """Beyond the table, a read takes as long as it does at the table's end."""
        if not self.by_clock:
            return self.wait_states
        steps = sorted(self.by_clock, key=lambda step: step.up_to_hz)
        beyond = ceil((steps[-1].wait_states + 1) * clock_hz / steps[-1].up_to_hz) - 1
        return next((step.wait_states for step in steps if clock_hz <= step.up_to_hz), min(beyond, 1000))


class Ram(Document):
    size_bytes: SizeBytes | None = None
    wait_states: Stall = 0
    fetch_conflict: Stall = 0
    """For each word that code running from RAM moves to or from it, where both share a bus."""


class InstructionCache(Cache):
    holds_constants: StrictBool | None = None
    """Constants in flash come through it too, and not through the data cache."""
    replacement: Literal["lru", "random"] | None = None
