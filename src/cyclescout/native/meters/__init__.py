"""Meters give the cycles of a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from cyclescout.native.calls import Run


@dataclass(frozen=True, slots=True)
class Simulation:
    cycles: int
    instructions: int
    returned: int
    output: bytes
    stack_bytes: int
    """How deep the stack was written."""
    workspace_bytes: int
    """How far the workspace was written."""
    cycles_by_routine: Mapping[str, int]
    """Each routine's own cycles, with those of the untraced helpers that it called."""


class Meter(Protocol):
    """All that calibration may ask, since a board's counter can tell no more."""

    @property
    def basis(self) -> Literal["simulated", "measured"]: ...

    @property
    def fingerprint(self) -> str:
        """A hash of all that its readings depend on."""
        ...

    def cycles(self, run: Run) -> int: ...
