"""How far the assumed timings of a target can move the winners' time."""

from collections.abc import Mapping

from cyclescout.common.cache import Cache, digest
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer.pipeline.costing.rounds import rounds_of
from cyclescout.explorer.pipeline.verifying.evidence import Evidence
from cyclescout.explorer.results.exploration import CycleRange
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target, assumed_ends


def assumed_cycles(core: Target | None, winners: Mapping[Evidence, str], cache: Cache) -> CycleRange | None:
    """None unless the winners were simulated."""
    ends = assumed_ends(core) if core else None
    if core is None or ends is None or any(program not in evidence.timed for evidence, program in winners.items()):
        return None

    def cycles(simulator: Simulator, evidence: Evidence, program: str) -> int:
        if simulator.target.cycle_determinants == core.cycle_determinants:
            return evidence.timed[program].cycles
        candidates = evidence.stage.candidates

        def simulated() -> bytes:
            rounds = rounds_of(candidates.task, candidates.programs[program])
            return b"%d" % rounds.mean_cycles([simulator.simulate(run).cycles for run in rounds.runs])

        key = digest(simulator.fingerprint, "mean cycles", evidence.stage.traced.key[0], program)
        return int(cache.fetch("simulations", key, simulated))

    def total(end: Target) -> int:
        simulator = Simulator(end)
        return sum(cycles(simulator, evidence, program) for evidence, program in winners.items())

    # A cache can do worse with more ways, so the ends need not enclose the target itself.
    totals = [*parallel_map(total, ends), sum(evidence.timed[program].cycles for evidence, program in winners.items())]
    return CycleRange(min(totals), max(totals))
