"""A stage's programs with their estimates, on one platform."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from cyclescout.explorer.pipeline.candidates import Candidates
from cyclescout.explorer.pipeline.costing.cache_misses import miss_cycles
from cyclescout.explorer.pipeline.costing.cost import Cost, CostSheet
from cyclescout.explorer.pipeline.costing.footprint import deepest_stacks
from cyclescout.explorer.pipeline.costing.traced import TracedStage
from cyclescout.explorer.platforms.platform import Platform
from cyclescout.macromodels.call_graphs import CallGraphs, by_routine
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.pricing import PriceList
from cyclescout.native.toolchain.image import Image


@dataclass(frozen=True, eq=False)
class PricedStage:
    traced: TracedStage
    calibration: Calibration
    platform: Platform
    image: Image | None
    """None where nothing is built."""
    estimates: Mapping[str, Cost]
    """By program."""
    call_graphs: CallGraphs

    @property
    def candidates(self) -> Candidates:
        return self.traced.candidates

    @cached_property
    def by_estimate(self) -> list[str]:
        """The programs to rank, fastest first; of two as fast, the one with less RAM."""

        def order(program: str) -> tuple[int, int]:
            estimate = self.estimates[program]
            return estimate.mean_cycles, estimate.ram_bytes or self.traced.needs[program].workspace_bytes

        return sorted(dict.fromkeys(row.program for row in self.candidates.configurations), key=order)

    def cost_sheet(self, known_error: float) -> CostSheet:
        """Its margin is at least each routine's worst held-out error, weighted by its share of the fastest program."""
        fastest, models = self.by_estimate[0], self.calibration.models
        errors = ((cost, models[cost.routine].held_out) for cost in by_routine(self.call_graphs[fastest]))
        weighted = sum(abs(cost.estimated_cycles) * error.worst_percent / 100 for cost, error in errors if error)
        margin = max(known_error, weighted / self.estimates[fastest].mean_cycles)
        sizes = {symbol.name: symbol.size_bytes for symbol in self.image.definitions} if self.image else {}
        stage = self.candidates.stage
        return CostSheet(stage.name, stage.space, self.estimates, sizes, margin, self.platform.is_modelled)


@lru_cache(maxsize=8)
def _price_list(calibration: Calibration) -> PriceList:
    return PriceList(calibration.models)


def price(stage: TracedStage, calibration: Calibration, platform: Platform) -> PricedStage:
    image = platform.meter.image_of(stage.candidates.space.build) if platform.meter else None
    prices = _price_list(calibration)
    by_entry, percentiles = prices.entry_cycles(stage.traces), stage.p99_cycles(prices)
    totals = stage.traces.sum_by_run(by_entry).tolist()
    stacks = deepest_stacks(image, (needs.entry for needs in stage.needs.values()), stage.call_counts) if image else []
    estimates = {}
    for place, ((program, needs), cycles) in enumerate(zip(stage.needs.items(), totals, strict=True)):
        memory = needs.on(image, platform.word_bytes, stacks[place]) if image else ()
        estimates[program] = Cost("estimated", max(1, round(cycles)), percentiles.get(program), *memory)
    if image and (core := platform.core) and core.instruction_cache.size_bytes:
        misses = miss_cycles(core, image, stage, [cost.code_bytes or 0 for cost in estimates.values()])
        for (program, cost), lost in zip(estimates.items(), map(round, misses.tolist()), strict=True):
            p99_cycles = cost.p99_cycles and cost.p99_cycles + lost
            estimates[program] = replace(cost, mean_cycles=cost.mean_cycles + lost, p99_cycles=p99_cycles)
    return PricedStage(stage, calibration, platform, image, estimates, stage.call_counts.priced(by_entry))
