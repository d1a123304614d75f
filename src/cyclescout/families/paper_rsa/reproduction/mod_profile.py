"""Figure 3: the whole cost of `mod` over a grid of sizes, its fitted regions, and a point beyond the grid."""

from dataclasses import dataclass, replace
from itertools import product
from random import Random
from statistics import fmean

import numpy as np

from cyclescout.common.progress import Progress
from cyclescout.families.bignum.stimuli.mp import mod_run
from cyclescout.families.bignum.stimuli.operands import number
from cyclescout.families.bignum.tables.numbers import LIMB_BITS
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.families.paper_rsa.reproduction import paper
from cyclescout.macromodels.model import Macromodel
from cyclescout.macromodels.regression import fit_regions
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.tracer import Features, Shape

_FEATURES = Features(sizes=("dividend_limbs", "divisor_limbs"), events=())
_ROUNDS = 3
_CALLS_A_ROUND = 12
_TOLERANCE = 0.03
"""A few regions show the shape; exact ones would follow each unrolled loop."""


@dataclass(frozen=True, slots=True)
class ModPoint:
    dividend_bits: int
    divisor_bits: int
    held_out: bool
    calls: int
    simulated_cycles: float
    """The mean over uniform random operands."""
    estimated_cycles: float
    region: int
    paper_estimated_cycles: float
    paper_simulated_cycles: int | None


@dataclass(frozen=True, slots=True)
class ModRegion:
    region: int
    condition: str
    formula: str
    r_squared: float | None


def mod_profile(simulator: Simulator, seed: int, progress: Progress) -> tuple[list[ModPoint], list[ModRegion]]:
    """The last point is the held-out one. As in the paper, the fit knows the sizes alone."""
    random = Random(f"mod {seed}")

    def mean_cycles(shape: Shape, calls: int) -> float:
        an, dn = shape
        runs = (mod_run(number(random, an), an, _divisor(random, dn), dn) for _ in range(calls))
        return fmean(simulator.cycles(replace(run, build=PAPER_RSA)) for run in runs)

    grid: list[Shape] = list(product([bits // LIMB_BITS for bits in paper.MOD_GRID_BITS], repeat=2))
    means = []
    for done, shape in enumerate(grid * _ROUNDS, 1):
        means.append(mean_cycles(shape, _CALLS_A_ROUND))
        progress("profile mod", done, _ROUNDS * len(grid))
    cycles = np.array(means)
    regions = fit_regions(_FEATURES, grid * _ROUNDS, np.zeros((len(means), 0)), cycles, cycles, _TOLERANCE)
    model = Macromodel("cs_mp_mod", _FEATURES.sizes, (), grid[0], grid[-1], regions)

    def point(shape: Shape, calls: int, simulated: float) -> ModPoint:
        dividend_bits, divisor_bits = (limbs * LIMB_BITS for limbs in shape)
        held_out = not model.covers(shape)
        return ModPoint(
            dividend_bits,
            divisor_bits,
            held_out,
            calls,
            simulated_cycles=round(simulated, 1),
            estimated_cycles=round(model.prices(shape)[0], 1),
            region=1 + regions.index(model.region_of(shape)),
            paper_estimated_cycles=round(paper.mod_cycles(dividend_bits, divisor_bits), 1),
            paper_simulated_cycles=paper.MOD_HELD_OUT_SIMULATED_CYCLES if held_out else None,
        )

    averages = cycles.reshape(_ROUNDS, -1).mean(axis=0).tolist()
    points = [point(shape, _ROUNDS * _CALLS_A_ROUND, mean) for shape, mean in zip(grid, averages, strict=True)]
    beyond = (paper.MOD_HELD_OUT_BITS // LIMB_BITS,) * 2
    points.append(point(beyond, paper.MOD_HELD_OUT_CALLS, mean_cycles(beyond, paper.MOD_HELD_OUT_CALLS)))
    return points, [
        ModRegion(at, region.condition, region.formula, region.r_squared) for at, region in enumerate(regions, 1)
    ]


def _divisor(random: Random, limbs: int) -> int:
    # Its top limb must not be zero.
    return number(random, limbs) | 1 << LIMB_BITS * (limbs - 1)
