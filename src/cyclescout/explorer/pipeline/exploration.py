"""The whole method: trace, calibrate, price, rank, verify."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

from cyclescout.common.cache import Cache, FileCache
from cyclescout.common.parallel import core_count
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.alternatives import Question, alternatives_to, check_alternatives
from cyclescout.explorer.pipeline.candidates import Candidates, list_candidates
from cyclescout.explorer.pipeline.compiling import compiling
from cyclescout.explorer.pipeline.costing.overlap import leader_count_without_window, notes_on_overlap
from cyclescout.explorer.pipeline.costing.priced import PricedStage, price
from cyclescout.explorer.pipeline.costing.traced import StageTracer
from cyclescout.explorer.pipeline.holding import by_size_of_state, held_ram
from cyclescout.explorer.pipeline.leaders import Leaderboard, OnLeaders
from cyclescout.explorer.pipeline.settling import Firmware, best_first
from cyclescout.explorer.pipeline.shared_choices import list_agreements
from cyclescout.explorer.pipeline.verifying.assumptions import assumed_cycles
from cyclescout.explorer.pipeline.verifying.evidence import Evidence
from cyclescout.explorer.pipeline.verifying.verification import verify
from cyclescout.explorer.pipeline.writing_up.ranking import accuracy_of, rank_stage
from cyclescout.explorer.pipeline.writing_up.watchdog import callback_offer
from cyclescout.explorer.platforms.kinds import AnyTarget, platform_of
from cyclescout.explorer.platforms.platform import Platform
from cyclescout.explorer.registry import family_of
from cyclescout.explorer.results import Accuracy, Exploration, Provenance, SharedChoice, StageResult, Timing, Totals
from cyclescout.explorer.results.limits import Limits
from cyclescout.explorer.results.rivals import leading_rival
from cyclescout.explorer.results.rows import weakest_basis
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.explorer.workloads.stages import account_of, notes_on
from cyclescout.macromodels.model import Calibration
from cyclescout.native.library import source_hash


def explore(
    workload: Workload | str | Path,
    target: AnyTarget | str | Path,
    options: Options | None = None,
    *,
    cache: Cache | None = None,
    progress: Progress = silent,
    on_calibration: Callable[[Calibration], None] = lambda calibration: None,
    on_leaders: OnLeaders | None = None,
) -> Exploration:
    """Rank every configuration of every stage. A name or a path is loaded first.

    On a board, the models come from its measured readings and nothing is simulated. On `host`, leaders are measured.
    `on_calibration` is handed each calibration that the result names, with its samples.
    `on_leaders` is handed each stage's best row so far, whenever one of them or its figure changes.
    """
    workload = workload if isinstance(workload, Workload) else load_workload(workload)
    platform, options, cache = platform_of(target), options or Options(), cache or FileCache()
    options = options if platform.meter else options.model_copy(update={"verify": 0})
    inputs = inputs_of(workload, options)
    stages = list_candidates(workload, options, platform.target.capabilities)
    agreements = list_agreements(workload, options, stages)
    platform.check(options)
    check_alternatives(platform, options)

    limits = Limits.on(platform.table, platform.target.clock_hz, options)
    leaderboard = Leaderboard(on_leaders, options, limits, of_rivals=bool(workload.rivals))
    watch, calibrations, priced = _Stopwatch(), platform.calibrations(cache, progress), []
    with (
        compiling(platform, [candidates.space.build for candidates in stages], progress) as wait_for,
        closing(StageTracer(cache, exact=options.exact, progress=progress)) as tracer,
    ):
        for place, candidates in enumerate(stages):
            wait_for(candidates.space.build)
            with watch.timing("trace_s"):
                stage = tracer.traced(candidates, _traced_ahead(stages[place:], platform))
            with watch.timing("calibrate_s"):
                calibration = calibrations.covering(candidates.space, candidates.parameter_set, stage.traces)
            with watch.timing("price_s"):
                priced.append(price(stage, calibration, platform))
            leaderboard.add_priced(priced[-1])
    bench = Accuracy.of(calibrations.errors_percent)

    with watch.timing("verify_s"):
        count = _leader_count(priced, platform, options)
        sheets = {stage: stage.cost_sheet(bench.worst_error_percent / 100 if bench else 0) for stage in priced}
        evidence = {costs.name: Evidence(stage, costs) for stage, costs in sheets.items()}
        by_name = {name: own.stage for name, own in evidence.items()}
        held = held_ram(workload, options, by_name)
        agreements = by_size_of_state(agreements, held, options, by_name)
        firmwares = [Firmware(agreement, evidence, options, limits, count, held) for agreement in agreements]
        contests = [[rival] for rival in firmwares] if workload.rivals else [firmwares]
        confirm = partial(verify, cache=cache, progress=progress)
        ranked = [best_first(contest, confirm, leaderboard.follow) for contest in contests]
        found = {stage: result for best, *_ in ranked for stage, result in _ranked_stages(best, workload).items()}
    with watch.timing("trace_s"):
        results = _completed_by_families(found, cache)
    used = {stage.calibration.id: stage.calibration for stage in found}
    for calibration in used.values():
        on_calibration(calibration)

    choices = ranked[results.index(leading_rival(results, options.objective)) if workload.rivals else 0]
    leader, image = choices[0], priced[-1].image
    counted = [result for result in results if result.name in leader.agreement.rows]
    winners = {leader.evidence[costs]: program for costs, program in leader.winners.items()}
    late = callback_offer(leader.selector, winners)
    with watch.timing("verify_s"):
        assumed = assumed_cycles(platform.core, winners, cache)
    ours = {result.name: result for result in results}
    question = Question([stage.candidates for stage in found], ours, platform, options, limits, cache, progress)
    account = account_of(workload, options, leader.agreement.values)
    return Exploration(
        workload=workload.name,
        target=platform.target.name,
        seed=options.seed,
        clock_hz=limits.clock_hz,
        energy_pj_per_cycle=platform.target.energy_pj_per_cycle,
        calibration_basis=platform.basis,
        stages=results,
        shared_choices=_shared_choices(choices),
        schemes=account.schemes,
        transfers=account.transfers,
        link_kbps=account.link_kbps or None,
        facts=account.facts,
        alternatives=alternatives_to(question),
        assumed_cycles=assumed,
        totals=_totals(leader, counted),
        totals_basis=weakest_basis(result.saving_basis for result in counted),
        footprint=leader.selector.footprint(leader.winners),
        notes=(*late, *notes_on(workload, options), *account.notes, *notes_on_overlap(results), *platform.notes),
        accuracy=accuracy_of((*result.ranking, result.conventional) for result in results),
        bench_accuracy=bench,
        inputs=tuple(taken for taken in inputs if any(taken.stage == result.name for result in results)),
        timing=Timing(**watch.seconds),
        provenance=Provenance(
            workload=workload.model_dump(mode="json", exclude_none=True),
            target=platform.table,
            options=options,
            models={key: calibration.models for key, calibration in used.items()},
            source_hash=source_hash(candidates.space.build for candidates in stages),
            compiler=image.compilation.compiler if image else platform.table.get("compiler") or "unknown",
            compiler_flags=image.compilation.flags if image else (),
            cyclescout_version=version("cyclescout"),
            cflags=image.compilation.own_flags if image else (),
            timing_check=platform.timing_words(platform.table),
        ),
    )


class _Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = perf_counter()
        yield
        self.seconds[name] += perf_counter() - start


def _traced_ahead(stages: Sequence[Candidates], platform: Platform) -> list[Candidates]:
    """Those after the first that need no other build. Tracing would disturb a measurement, and needs a spare core."""
    first, *later = stages
    may_overlap = platform.simulator and core_count() > 1
    return [candidates for candidates in later if may_overlap and candidates.space.build == first.space.build]


def _leader_count(stages: Sequence[PricedStage], platform: Platform, options: Options) -> int:
    """How many programs of each stage are simulated or measured."""
    count = max(len(stage.estimates) for stage in stages) if options.verify == "all" else options.verify
    if not platform.is_modelled:
        return leader_count_without_window(stages, count)
    return max(count, platform.fewest_leaders) if count else 0


def _ranked_stages(firmware: Firmware, workload: Workload) -> dict[PricedStage, StageResult]:
    results, held_bytes = {}, firmware.selector.held_bytes(firmware.winners)
    for costs, evidence in firmware.evidence.items():
        result = rank_stage(evidence, firmware.agreement.rows[costs.name], firmware.orders[costs], firmware.selector)
        if job := workload.job_of(costs.name):
            result = replace(result, rival_for=job, footprint=firmware.selector.footprint(firmware.winners))
        results[evidence.stage] = replace(result, held_ram_bytes=held_bytes[costs.name])
    return results


def _shared_choices(ranked: Sequence[Firmware]) -> tuple[SharedChoice, ...]:
    """The best firmware for each set of values."""
    best: dict[str, Firmware] = {}
    for firmware in ranked:
        best.setdefault(repr(firmware.agreement.values), firmware)
    return tuple(firmware.as_choice() for firmware in best.values() if firmware.agreement.values)


def _completed_by_families(results: dict[PricedStage, StageResult], cache: Cache) -> tuple[StageResult, ...]:
    for family in dict.fromkeys(family_of(result.space) for result in results.values()):
        if module := family.module("results"):
            results = module.completed(results, cache)
    return tuple(results.values())


def _totals(firmware: Firmware, stages: Sequence[StageResult]) -> Totals:
    today = [stage.today_cycles for stage in stages if stage.today_cycles]
    # The fixed choice is verified along with the winners, so it is on the same basis as theirs.
    fixed = sum(costs[program].mean_cycles for costs, program in firmware.selector.fixed(firmware.winners).items())
    return Totals(
        conventional=sum(stage.conventional.cycles for stage in stages),
        fixed=fixed or None,
        adaptive=sum(stage.winner.cycles for stage in stages),
        today=sum(today) if len(today) == len(stages) else None,
    )
