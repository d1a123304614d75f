"""Turns a stage's ordered programs into rows."""

from collections.abc import Iterable, Sequence

from cyclescout.explorer.pipeline.selecting.selection import Selector
from cyclescout.explorer.pipeline.verifying.evidence import Evidence
from cyclescout.explorer.results.rows import Accuracy, Row, weakest_basis
from cyclescout.explorer.results.stages import StageResult
from cyclescout.explorer.spaces.space import Configuration


def row_of(evidence: Evidence, configuration: Configuration, selector: Selector, *, rank: int) -> Row:
    program, priced, costs, limits = configuration.program, evidence.stage, evidence.costs, selector.limits
    concerns, leak = priced.candidates.concerns[configuration.config], evidence.warning(program)
    warnings = tuple(concern.warning for concern in concerns)
    cost, timed, energy = costs[program], evidence.timed.get(program), priced.platform.target.energy_pj_per_cycle
    estimate = costs.expected[program] if costs.is_modelled else cost
    return Row(
        rank=rank,
        config=configuration.config,
        program=program,
        parameters=configuration.parameters,
        estimated_cycles=estimate.mean_cycles,
        estimated_p99_cycles=estimate.p99_cycles,
        is_modelled=costs.is_modelled,
        simulated_cycles=cost.mean_cycles if cost.basis == "simulated" else None,
        simulated_p99_cycles=cost.p99_cycles if cost.basis == "simulated" else None,
        measured_cycles=cost.mean_cycles if cost.basis == "measured" else None,
        measured_p99_cycles=cost.p99_cycles if cost.basis == "measured" else None,
        measured_spread_cycles=timed.spread_cycles if timed else None,
        estimated_time_ms=1000 * cost.mean_cycles / limits.clock_hz,
        estimated_energy_uj=None if energy is None else cost.mean_cycles * energy / 1e6,
        ram_bytes=cost.ram_bytes,
        code_bytes=cost.code_bytes,
        workspace_bytes=priced.traced.needs[program].workspace_bytes,
        deployable=not leak and not any(concern.prevents_deployment for concern in concerns),
        warnings=(*warnings, leak) if leak else warnings,
        constant_time=evidence.verdict(program),
        broken_limits=limits.complaints(selector.demands(costs, program)) if limits.are_set else (),
        longest_gap_cycles=timed.longest_gap_cycles if timed else None,
    )


def rank_stage(
    evidence: Evidence, configurations: Sequence[Configuration], order: Sequence[str], selector: Selector
) -> StageResult:
    priced, candidates = evidence.stage, evidence.stage.candidates
    equivalents: dict[str, list[Configuration]] = {program: [] for program in order}
    for configuration in configurations:
        if configuration.program in equivalents:
            equivalents[configuration.program].append(configuration)
    admitted_count = sum(map(len, equivalents.values()))
    if not evidence.costs.is_modelled:
        equivalents = {program: equivalents[program] for program in order[: selector.leader_count]}
    ranking: list[Row] = []
    for tied in equivalents.values():
        ranking += [row_of(evidence, configuration, selector, rank=len(ranking) + 1) for configuration in tied]

    winner = ranking[0]
    listed = (row for row in ranking if row.config == candidates.conventional.config)
    conventional = next(listed, None) or row_of(evidence, candidates.conventional, selector, rank=0)
    today = selector.options.today.get(candidates.stage.name)
    today_cycles = today.in_cycles(selector.limits.clock_hz) if today else None
    return StageResult(
        name=candidates.stage.name,
        description=candidates.stage.description,
        space=candidates.space.name,
        axes=tuple(candidates.space.axes),
        data_bytes=candidates.task.data_bytes,
        calibration=priced.calibration.id,
        configuration_count=len(ranking),
        program_count=len(equivalents),
        winner=winner,
        conventional=conventional,
        saving_percent=100 * (1 - winner.cycles / conventional.cycles),
        saving_basis=weakest_basis((winner.basis, conventional.basis)),
        accuracy=accuracy_of([(*ranking, conventional)]),
        today_cycles=today_cycles,
        saving_against_today_percent=100 * (1 - winner.cycles / today_cycles) if today_cycles else None,
        over_limits_count=len(configurations) - admitted_count,
        unsimulated_count=admitted_count - len(ranking),
        ranking=tuple(ranking),
        call_graphs=priced.call_graphs,
    )


def accuracy_of(stages: Iterable[Iterable[Row]]) -> Accuracy | None:
    """Over the rows of some stages."""
    programs = (row for rows in stages for row in {row.program: row for row in rows}.values())
    return Accuracy.of(error for row in programs if (error := row.error_percent) is not None)
