"""RAM that a workload holds between its stages, as a connection holds its keys. The limit on RAM counts it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cyclescout.explorer.workloads.protocols import Holding


@dataclass(frozen=True)
class HeldRam:
    holdings: Mapping[str, Holding] = field(default_factory=dict)
    """By stage."""
    workspace_bytes: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """By each stage whose state lives on, and by its program."""

    def by_stage(self, programs: Mapping[str, Iterable[str]]) -> dict[str, int]:
        """The most that is held during each stage, if each runs one of these programs."""
        kept = {
            stage: max(map(sizes.__getitem__, programs[stage]))
            for stage, sizes in self.workspace_bytes.items()
            if stage in programs
        }
        holdings = ((stage, self.holdings.get(stage, Holding())) for stage in programs)
        return {
            stage: held.size_bytes + sum(kept.get(other, 0) for other in held.workspaces_of) for stage, held in holdings
        }
