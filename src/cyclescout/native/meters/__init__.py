"""Meters give the cycles of a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from cyclescout.native.calls import Run

OVERLAPS_CALLS = "overlaps-calls"
"""Among the capabilities of a meter whose processor works on several calls, or passes of a loop, at once."""


@dataclass(frozen=True, slots=True)
class Account:
    """A routine's own share of a run, with that of the untraced helpers that it called."""

    cycles: int
    instructions: int
    calls: int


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
    accounts: Mapping[str, Account]
    longest_gap_cycles: int | None = None
    """The longest stretch without a call of the run's `paced_by`, those at the start and the end included."""

    @property
    def cycles_by_routine(self) -> dict[str, int]:
        return {routine: account.cycles for routine, account in self.accounts.items()}


class Meter(Protocol):
    """All that calibration may ask, since a board's counter can tell no more."""

    @property
    def basis(self) -> Literal["simulated", "measured"]: ...

    @property
    def fingerprint(self) -> str:
        """A hash of all that its readings depend on, besides the source of the runs' build."""
        ...

    @property
    def capabilities(self) -> frozenset[str]:
        """Those of its processor, which decide the routines worth timing."""
        ...

    def cycles(self, run: Run) -> int: ...
