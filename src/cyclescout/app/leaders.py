"""What a running exploration shows of each stage's best row so far."""

from collections.abc import Mapping
from dataclasses import dataclass

from cyclescout.explorer.results.rows import Basis, Row


@dataclass(frozen=True)
class StageLeader:
    """Simulation, or what the stages must share, may still put another row first."""

    stage: str
    config: str
    cycles: int
    basis: Basis
    deployable: bool
    fits: bool
    """Whether it keeps the user's limits by itself."""

    @property
    def marks(self) -> list[str]:
        return ([] if self.deployable else ["not deployable"]) + ([] if self.fits else ["over a limit"])


def stage_leaders(rows: Mapping[str, Row]) -> tuple[StageLeader, ...]:
    return tuple(
        StageLeader(stage, row.config, row.cycles, row.basis, row.deployable, not row.broken_limits)
        for stage, row in rows.items()
    )
