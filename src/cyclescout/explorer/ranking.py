"""Turns a stage's ordered programs into rows."""

from collections.abc import Iterable, Sequence

from cyclescout.explorer.priced import PricedStage
from cyclescout.explorer.results import Accuracy, Basis, Row, StageResult
from cyclescout.explorer.selection import Selector
from cyclescout.explorer.spaces.space import Configuration


def rank_stage(priced: PricedStage, order: Sequence[str], selector: Selector) -> StageResult:
    candidates, target, evidence = priced.candidates, priced.target, selector.evidence[priced]
    energy, limits = target.energy_pj_per_cycle, selector.limits

    def row(rank: int, configuration: Configuration) -> Row:
        program = configuration.program
        estimate, concerns = priced.estimates[program], candidates.concerns[configuration.config]
        cycles, leak = evidence.confirmed(program) or estimate.cycles, evidence.warning(program)
        reading = evidence.measured.get(program)
        warnings = tuple(concern.warning for concern in concerns)
        return Row(
            rank=rank,
            config=configuration.config,
            program=program,
            parameters=configuration.parameters,
            estimated_cycles=estimate.cycles,
            simulated_cycles=evidence.simulated.get(program),
            measured_cycles=reading.cycles if reading else None,
            measured_spread_cycles=reading.spread_cycles if reading else None,
            estimated_time_ms=1000 * cycles / target.clock_hz,
            estimated_energy_uj=None if energy is None else cycles * energy / 1e6,
            ram_bytes=estimate.ram_bytes,
            code_bytes=estimate.code_bytes,
            workspace_bytes=estimate.workspace_bytes,
            deployable=not leak and not any(concern.prevents_deployment for concern in concerns),
            warnings=(*warnings, leak) if leak else warnings,
            constant_time=evidence.verdict(program),
            broken_limits=limits.complaints(selector.demands(priced, program)) if limits.are_set else (),
            longest_gap_cycles=evidence.longest_gaps.get(program),
        )

    equivalents: dict[str, list[Configuration]] = {program: [] for program in order}
    for configuration in candidates.configurations:
        if configuration.program in equivalents:
            equivalents[configuration.program].append(configuration)
    ranking: list[Row] = []
    for tied in equivalents.values():
        ranking += [row(len(ranking) + 1, configuration) for configuration in tied]

    winner = ranking[0]
    listed = (each for each in ranking if each.config == candidates.conventional.config)
    conventional = next(listed, None) or row(0, candidates.conventional)
    today = selector.options.today.get(candidates.stage.name)
    today_cycles = today.in_cycles(target.clock_hz) if today else None
    return StageResult(
        name=candidates.stage.name,
        description=candidates.stage.description,
        space=candidates.space.name,
        axes=tuple(candidates.space.axes),
        data_bytes=candidates.task.data_bytes,
        calibration=priced.calibration.id,
        configuration_count=len(ranking),
        program_count=len(order),
        winner=winner,
        conventional=conventional,
        saving_percent=100 * (1 - winner.cycles / conventional.cycles),
        saving_basis=weakest_basis((winner, conventional)),
        accuracy=accuracy_of([(*ranking, conventional)]),
        today_cycles=today_cycles,
        saving_against_today_percent=100 * (1 - winner.cycles / today_cycles) if today_cycles else None,
        over_limits_count=len(candidates.configurations) - len(ranking),
        ranking=tuple(ranking),
        call_graphs=priced.call_graphs,
    )


def weakest_basis(rows: Iterable[Row]) -> Basis:
    bases = {row.basis for row in rows}
    return "estimated" if "estimated" in bases else "simulated" if "simulated" in bases else "measured"


def accuracy_of(stages: Iterable[Iterable[Row]]) -> Accuracy | None:
    """Over the rows of some stages."""
    programs = (row for rows in stages for row in {row.program: row for row in rows}.values())
    return Accuracy.of(error for row in programs if (error := row.error_percent) is not None)
