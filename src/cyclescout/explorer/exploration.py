"""The whole method: trace, calibrate, price, rank, verify."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

from cyclescout.common.cache import Cache, FileCache
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.boards import Board
from cyclescout.explorer.boards.calibration import BoardCalibrations
from cyclescout.explorer.calibration import Calibrations
from cyclescout.explorer.candidates import list_candidates
from cyclescout.explorer.evidence import Evidence
from cyclescout.explorer.host import FEWEST_LEADERS, Host, load_any_target
from cyclescout.explorer.lengths import with_lengths
from cyclescout.explorer.limits import Limits
from cyclescout.explorer.options import Options
from cyclescout.explorer.overlap import (
    leader_count_without_window,
    notes_on_overlap,
    notes_on_start,
    overlaps_whole_calls,
)
from cyclescout.explorer.priced import PricedStage, price
from cyclescout.explorer.ranking import accuracy_of, rank_stage, weakest_basis
from cyclescout.explorer.results import Accuracy, Exploration, Provenance, Row, Timing, Totals
from cyclescout.explorer.selection import Selector
from cyclescout.explorer.traced import traced_stage
from cyclescout.explorer.verification import Verifier
from cyclescout.explorer.watchdog import callback_offer
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.explorer.workloads.stages import notes_on
from cyclescout.macromodels.model import Calibration
from cyclescout.native.library import PUBLIC_KEY, Part, source_hash
from cyclescout.native.meters.host import HostMeter
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target
from cyclescout.native.tracer.engine import engine


def explore(
    workload: Workload | str | Path,
    target: Target | Board | Host | str | Path,
    options: Options | None = None,
    *,
    cache: Cache | None = None,
    progress: Progress = silent,
    on_calibration: Callable[[Calibration], None] = lambda calibration: None,
) -> Exploration:
    """Rank every configuration of every stage. A name or a path is loaded first.

    On a board, the models come from its measured readings and nothing is simulated. On `host`, leaders are measured.
    `on_calibration` is handed each calibration that the result names, with its samples.
    """
    workload = workload if isinstance(workload, Workload) else load_workload(workload)
    target = target if isinstance(target, Target | Board | Host) else load_any_target(target)
    options, cache = options or Options(), cache or FileCache()
    stages = list_candidates(workload, options, target.capabilities)
    limits = Limits.of(options, target)
    calibrations: Calibrations | BoardCalibrations
    target = target.described() if isinstance(target, Host) else target
    if isinstance(target, Board):
        options, meter = options.model_copy(update={"verify": 0}), None
        calibrations = BoardCalibrations(target, cache, progress)
    else:
        meter = build(target, progress, (each.space.part for each in stages))
        calibrations = Calibrations(meter, cache, progress)

    watch = _Stopwatch()
    used: dict[str, Calibration] = {}
    priced = []
    for candidates in stages:
        image = meter.image_of(candidates.space.part) if meter else None
        with watch.timing("trace_s"):
            stage = traced_stage(candidates, cache, exact=options.exact, progress=progress)
        with watch.timing("calibrate_s"):
            calibration = calibrations.covering(candidates.space, stage.candidates.task.key_bits, stage.traces)
        with watch.timing("price_s"):
            priced.append(price(stage, calibration, target, image))
        used[calibration.id] = calibration
    bench = Accuracy.of(calibrations.errors_percent) if isinstance(calibrations, BoardCalibrations) else None
    known_error = bench.worst_error_percent / 100 if bench else 0
    with watch.timing("verify_s"):
        count = max(len(stage.estimates) for stage in priced) if options.verify == "all" else options.verify
        count = max(count, FEWEST_LEADERS) if count and isinstance(target, Host) else count
        count = leader_count_without_window(priced, count) if count and overlaps_whole_calls(target) else count
        evidence = {stage: Evidence(stage, observed_error=known_error) for stage in priced}
        selector = Selector(evidence, options, limits, count)
        orders = _settle(selector, Verifier(meter, evidence, cache, progress) if meter and count else None)
    ranked = {stage: rank_stage(stage, order, selector) for stage, order in orders.items()}
    with watch.timing("trace_s"):
        results = with_lengths(ranked, cache)
    today = [stage.today_cycles for stage in results if stage.today_cycles]
    for calibration in used.values():
        on_calibration(calibration)

    winners, conventional = [stage.winner for stage in results], [stage.conventional for stage in results]
    programs = {stage: order[0] for stage, order in orders.items()}
    return Exploration(
        workload=workload.name,
        target=target.name,
        seed=options.seed,
        clock_hz=target.clock_hz,
        energy_pj_per_cycle=target.energy_pj_per_cycle,
        calibration_basis=calibration.basis,
        stages=results,
        totals=Totals(
            _total(conventional),
            selector.fixed_total(orders),
            _total(winners),
            sum(today) if len(today) == len(results) else None,
        ),
        totals_basis=weakest_basis((*winners, *conventional)),
        footprint=selector.footprint(programs),
        notes=(
            *callback_offer(selector, programs),
            *notes_on(workload, options),
            *notes_on_overlap(priced, count),
            *notes_on_start(target),
        ),
        accuracy=accuracy_of((*stage.ranking, stage.conventional) for stage in results),
        bench_accuracy=bench,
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


def build(
    target: Target | Host, progress: Progress = silent, parts: Iterable[Part] = (PUBLIC_KEY,)
) -> Simulator | HostMeter:
    """Compile parts of the library for the target and for this computer, unless that is done."""
    meter = HostMeter() if isinstance(target, Host) else Simulator(target)
    steps = [(step, part) for part in dict.fromkeys(parts) for step in (meter.image_of, engine)]
    for done, (step, part) in enumerate(steps):
        progress("compile", done, len(steps))
        step(part)
    progress("compile", len(steps), len(steps))
    return meter


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = perf_counter()
        yield
        self.seconds[name] += perf_counter() - start


def _settle(selector: Selector, verifier: Verifier | None) -> dict[PricedStage, list[str]]:
    """Verify the leaders until they stay the leaders: a row may prove to leak, or to miss the deadline."""
    while True:
        orders = selector.orders()
        wanted = [
            (stage, program)
            for stage, order in orders.items()
            for program in (*order[: selector.leader_count], stage.candidates.conventional.program)
        ]
        if verifier is None or not (verifier.verify(wanted) or verifier.verify(selector.fixed(orders))):
            return orders


def _total(rows: Sequence[Row]) -> int:
    return sum(row.cycles for row in rows)
