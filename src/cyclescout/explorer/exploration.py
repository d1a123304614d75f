"""The whole method: trace, calibrate, price, rank, verify."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

from cyclescout.common.cache import Cache, FileCache
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.calibration import Calibrations
from cyclescout.explorer.candidates import Candidates, list_candidates
from cyclescout.explorer.footprint import code_bytes, ram_bytes
from cyclescout.explorer.options import Options
from cyclescout.explorer.ranking import Estimate, PricedStage, accuracy_of, rank_stage, weakest_basis
from cyclescout.explorer.results import Exploration, Provenance, Row, StageResult, Timing, Totals
from cyclescout.explorer.verification import Verifier
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.macromodels.call_graphs import CallGraphs
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.pricing import estimate
from cyclescout.native.isa import INSTRUCTION_SETS
from cyclescout.native.library import source_hash
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target, load_target
from cyclescout.native.tracer import Traces
from cyclescout.native.tracer.engine import engine


def explore(
    workload: Workload | str | Path,
    target: Target | str | Path,
    options: Options | None = None,
    *,
    cache: Cache | None = None,
    progress: Progress = silent,
    on_calibration: Callable[[Calibration], None] = lambda calibration: None,
) -> Exploration:
    """Rank every configuration of every stage. A name or a path is loaded first.

    `on_calibration` is handed each calibration that the result names, with its samples.
    """
    workload = workload if isinstance(workload, Workload) else load_workload(workload)
    target = target if isinstance(target, Target) else load_target(target)
    options, cache = options or Options(), cache or FileCache()
    stages = list_candidates(workload, options)
    simulator = build(target, progress)

    watch = _Stopwatch()
    calibrations = Calibrations(simulator, cache, progress)
    used: dict[str, Calibration] = {}
    priced = []
    for candidates in stages:
        with watch.timing("trace_s"):
            traces = candidates.cached_trace(cache, exact=options.exact, progress=progress)
        with watch.timing("calibrate_s"):
            calibration = calibrations.covering(candidates.space, candidates.task.key_bits, traces)
        with watch.timing("price_s"):
            priced.append(_price(candidates, traces, calibration, simulator))
        used[calibration.id] = calibration
    with watch.timing("verify_s"):
        results, fixed = _verify_and_rank(priced, options, Verifier(simulator, priced, progress))
    for calibration in used.values():
        on_calibration(calibration)

    winners, conventional = [stage.winner for stage in results], [stage.conventional for stage in results]
    return Exploration(
        workload=workload.name,
        target=target.name,
        seed=options.seed,
        clock_hz=target.clock_hz,
        stages=results,
        totals=Totals(_total(conventional), _total(fixed) if fixed else None, _total(winners)),
        totals_basis=weakest_basis((*winners, *conventional, *fixed)),
        accuracy=accuracy_of((*stage.ranking, stage.conventional) for stage in results),
        timing=Timing(**watch.seconds),
        provenance=Provenance(
            workload=workload.model_dump(mode="json", exclude_none=True),
            target=target.model_dump(mode="json", exclude_none=True),
            options=options,
            models={key: calibration.models for key, calibration in used.items()},
            source_hash=source_hash(),
            compiler=simulator.image.build.compiler,
            compiler_flags=simulator.image.build.flags,
            cyclescout_version=version("cyclescout"),
        ),
    )


def build(target: Target, progress: Progress = silent) -> Simulator:
    """Compile the library for the target and for this computer, unless that is done."""
    progress("compile", 0, 2)
    simulator = Simulator(target)
    progress("compile", 1, 2)
    engine()
    progress("compile", 2, 2)
    return simulator


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = perf_counter()
        yield
        self.seconds[name] += perf_counter() - start


def _price(candidates: Candidates, traces: Traces, calibration: Calibration, simulator: Simulator) -> PricedStage:
    image, word_bytes = simulator.image, INSTRUCTION_SETS[simulator.target.isa].word_bytes
    cycles = estimate(traces, calibration.models).tolist()
    graphs = CallGraphs.of(list(candidates.programs), traces, calibration.models)
    estimates = {}
    for (program, configuration), total in zip(candidates.programs.items(), cycles, strict=True):
        run, table = candidates.runs[program], candidates.task.table(configuration)
        memory = ram_bytes(image, run, graphs.calls_made(program)), code_bytes(image, run, table, word_bytes)
        estimates[program] = Estimate(round(total), *memory)
    return PricedStage(candidates, calibration.id, estimates, graphs)


def _verify_and_rank(
    stages: Sequence[PricedStage], options: Options, verifier: Verifier
) -> tuple[tuple[StageResult, ...], list[Row]]:
    """The stages' results, and each one's row for the first stage's winner, or none if some stage lacks it."""
    count = max(len(stage.estimates) for stage in stages) if options.verify == "all" else options.verify
    if count:
        verifier.simulate(
            (stage, program)
            for stage in stages
            for program in (*stage.by_estimate()[:count], stage.candidates.conventional.program)
        )
    orders = [stage.order(count, verifier.simulated[stage]) for stage in stages]
    first = orders[0][0]
    one_space = len({stage.candidates.space.name for stage in stages}) == 1
    is_fixable = one_space and all(first in order for order in orders)
    if count and is_fixable:
        verifier.simulate((stage, first) for stage in stages)

    results = tuple(
        rank_stage(each, order, verifier.simulated[each]) for each, order in zip(stages, orders, strict=True)
    )
    fixed = [next(row for row in stage.ranking if row.program == first) for stage in results] if is_fixable else []
    return results, fixed


def _total(rows: Sequence[Row]) -> int:
    return sum(row.cycles for row in rows)
