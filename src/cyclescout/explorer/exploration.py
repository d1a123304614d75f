"""The whole method: trace, calibrate, price, rank, verify."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

from cyclescout.common.cache import Cache, FileCache
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.boards import Board, load_target_or_board
from cyclescout.explorer.boards.calibration import BoardCalibrations
from cyclescout.explorer.calibration import Calibrations
from cyclescout.explorer.candidates import list_candidates
from cyclescout.explorer.options import Options
from cyclescout.explorer.ranking import Estimate, PricedStage, accuracy_of, rank_stage, weakest_basis
from cyclescout.explorer.results import Accuracy, Exploration, Provenance, Row, StageResult, Timing, Totals
from cyclescout.explorer.traced import TracedStage, traced_stage
from cyclescout.explorer.verification import Verifier
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.pricing import entry_cycles
from cyclescout.native.library import PUBLIC_KEY, Part, source_hash
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.image import Image
from cyclescout.native.tracer.engine import engine


def explore(
    workload: Workload | str | Path,
    target: Target | Board | str | Path,
    options: Options | None = None,
    *,
    cache: Cache | None = None,
    progress: Progress = silent,
    on_calibration: Callable[[Calibration], None] = lambda calibration: None,
) -> Exploration:
    """Rank every configuration of every stage. A name or a path is loaded first.

    On a board, the models come from its measured readings and nothing is simulated.
    `on_calibration` is handed each calibration that the result names, with its samples.
    """
    workload = workload if isinstance(workload, Workload) else load_workload(workload)
    target = target if isinstance(target, Target | Board) else load_target_or_board(target)
    options, cache = options or Options(), cache or FileCache()
    stages = list_candidates(workload, options, target.capabilities)
    calibrations: Calibrations | BoardCalibrations
    if isinstance(target, Board):
        options, simulator = options.model_copy(update={"verify": 0}), None
        calibrations = BoardCalibrations(target, cache, progress)
    else:
        simulator = build(target, progress, (each.space.part for each in stages))
        calibrations = Calibrations(simulator, cache, progress)

    watch = _Stopwatch()
    used: dict[str, Calibration] = {}
    priced = []
    for candidates in stages:
        image = simulator.image_of(candidates.space.part) if simulator else None
        with watch.timing("trace_s"):
            stage = traced_stage(candidates, cache, exact=options.exact, progress=progress)
        with watch.timing("calibrate_s"):
            calibration = calibrations.covering(candidates.space, stage.candidates.task.key_bits, stage.traces)
        with watch.timing("price_s"):
            priced.append(_price(stage, calibration, target, image))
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
        energy_pj_per_cycle=target.energy_pj_per_cycle,
        calibration_basis=calibration.basis,
        stages=results,
        totals=Totals(_total(conventional), _total(fixed) if fixed else None, _total(winners)),
        totals_basis=weakest_basis((*winners, *conventional, *fixed)),
        accuracy=accuracy_of((*stage.ranking, stage.conventional) for stage in results),
        bench_accuracy=Accuracy.of(calibrations.errors_percent)
        if isinstance(calibrations, BoardCalibrations)
        else None,
        timing=Timing(**watch.seconds),
        provenance=Provenance(
            workload=workload.model_dump(mode="json", exclude_none=True),
            target=target.model_dump(mode="json", exclude_none=True),
            options=options,
            models={key: calibration.models for key, calibration in used.items()},
            source_hash=source_hash(),
            compiler=image.build.compiler if image else getattr(target, "compiler", "") or "unknown",
            compiler_flags=image.build.flags if image else (),
            cyclescout_version=version("cyclescout"),
        ),
    )


def build(target: Target, progress: Progress = silent, parts: Iterable[Part] = (PUBLIC_KEY,)) -> Simulator:
    """Compile parts of the library for the target and for this computer, unless that is done."""
    simulator = Simulator(target)
    steps = [(step, part) for part in dict.fromkeys(parts) for step in (simulator.image_of, engine)]
    for done, (step, part) in enumerate(steps):
        progress("compile", done, len(steps))
        step(part)
    progress("compile", len(steps), len(steps))
    return simulator


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = perf_counter()
        yield
        self.seconds[name] += perf_counter() - start


def _price(stage: TracedStage, calibration: Calibration, target: Target | Board, image: Image | None) -> PricedStage:
    word_bytes = 0 if isinstance(target, Board) else target.instruction_set.word_bytes
    by_entry = entry_cycles(stage.traces, calibration.models)
    estimates = {}
    for (program, needs), cycles in zip(stage.needs.items(), stage.traces.sum_by_run(by_entry).tolist(), strict=True):
        ram, code = (needs.ram_bytes(image), needs.code_bytes(image, word_bytes)) if image else (None, None)
        estimates[program] = Estimate(round(cycles), ram, code, needs.workspace_bytes)
    graphs = stage.call_counts.priced(by_entry)
    return PricedStage(stage.candidates, calibration.id, estimates, graphs, target.clock_hz, target.energy_pj_per_cycle)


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
