"""The paper's tables and figures, from our library and our core, with the paper's numbers beside ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from cyclescout.common.progress import Progress, silent
from cyclescout.explorer import Exploration, Options, Target, Workload, explore, load_workload
from cyclescout.explorer.analysis.breakdown import break_down
from cyclescout.explorer.spaces.space import AxisChoices
from cyclescout.explorer.workloads.stages import stage_named
from cyclescout.families.paper_rsa.reproduction import paper
from cyclescout.families.paper_rsa.reproduction.accuracy import Comparison, compare
from cyclescout.families.paper_rsa.reproduction.costs import Cost, cost_by_algorithm, cost_by_radix
from cyclescout.families.paper_rsa.reproduction.handshake import Total, WinnerField, totals, winners
from cyclescout.families.paper_rsa.reproduction.mod_profile import ModPoint, ModRegion, mod_profile
from cyclescout.macromodels.call_graphs import CallEdge
from cyclescout.native.meters.simulator import Simulator


@dataclass(frozen=True, slots=True)
class Headline:
    what: str
    ours: float
    basis: str
    paper: float


@dataclass(frozen=True)
class Reproduction:
    handshake: Exploration
    by_algorithm: list[Cost]
    by_radix: list[Cost]
    mod_points: list[ModPoint]
    mod_regions: list[ModRegion]
    comparisons: list[Comparison]

    @property
    def call_graph(self) -> Sequence[CallEdge]:
        """Of the winner that encrypts the pre-master secret."""
        stage = self.handshake.stages[-1]
        return break_down(stage, stage.winner.config).call_graph

    @property
    def winners(self) -> list[WinnerField]:
        return winners(self.handshake)

    @property
    def totals(self) -> list[Total]:
        return totals(self.handshake)

    @property
    def headlines(self) -> list[Headline]:
        six, mod = self.comparisons, self.mod_points[-1]
        error = fmean(abs(comparison.error_percent) for comparison in six)
        speed_up = sum(comparison.simulate_s for comparison in six) / sum(comparison.estimate_s for comparison in six)
        return [
            *(
                Headline(f"{field.stage}: saving, %", float(field.ours), field.basis, float(field.paper))
                for field in self.winners
                if field.parameter == "saving_percent"
            ),
            *(
                Headline(f"{total.assignment} total, cycles", total.cycles, total.basis, total.paper_cycles)
                for total in self.totals
                if total.cycles is not None
            ),
            Headline("mod 1024 × 1024, cycles", mod.estimated_cycles, "estimated", paper.MOD_HELD_OUT_ESTIMATED_CYCLES),
            Headline("mod 1024 × 1024, cycles", mod.simulated_cycles, "simulated", paper.MOD_HELD_OUT_SIMULATED_CYCLES),
            Headline("mean error of six rows, %", round(error, 4), "simulated", paper.MEAN_ERROR_PERCENT),
            Headline("speed-up of six rows, each alone", round(speed_up, 1), "measured", paper.SPEED_UP),
        ]

    @property
    def tables(self) -> dict[str, Sequence[Any]]:
        """Rows of dataclasses, by the name of their file."""
        return {
            "summary": self.headlines,
            "figure-1a-cost-by-algorithm": self.by_algorithm,
            "figure-1b-cost-by-radix": self.by_radix,
            "figure-3-mod-grid": self.mod_points,
            "figure-3-mod-regions": self.mod_regions,
            "figure-4-call-graph": self.call_graph,
            "figure-5-accuracy-and-time": self.comparisons,
            "table-2-winners": self.winners,
            "table-3-totals": self.totals,
        }


def reproduce(target: Target, seed: int = 1, progress: Progress = silent) -> Reproduction:
    def simulate_all(workload: Workload, axes: AxisChoices) -> Exploration:
        return explore(workload, target, Options(seed=seed, verify="all", axes=axes), progress=progress)

    workload = load_workload("ssl-handset")
    handshake = explore(workload, target, Options(seed=seed), progress=progress)
    simulator, signing = Simulator(target), handshake.stage_named("client-sign")
    models = handshake.provenance.models[signing.calibration]
    return Reproduction(
        handshake,
        cost_by_algorithm(simulate_all),
        cost_by_radix(simulate_all),
        *mod_profile(simulator, seed, progress),
        compare(stage_named(workload, Options(), signing.name), seed, simulator, models, progress),
    )
