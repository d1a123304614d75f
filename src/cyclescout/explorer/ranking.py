"""Orders a stage's programs, and turns them into rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cyclescout.explorer.candidates import Candidates
from cyclescout.explorer.results import Accuracy, Basis, Row, StageResult
from cyclescout.explorer.spaces.space import Configuration
from cyclescout.macromodels.call_graphs import CallGraphs


@dataclass(frozen=True, slots=True)
class Estimate:
    cycles: int
    ram_bytes: int | None
    code_bytes: int | None
    workspace_bytes: int

    @property
    def order(self) -> tuple[int, int]:
        return self.cycles, self.ram_bytes or self.workspace_bytes


@dataclass(frozen=True, eq=False)
class PricedStage:
    candidates: Candidates
    calibration: str
    estimates: Mapping[str, Estimate]
    """By program."""
    call_graphs: CallGraphs
    clock_hz: int
    energy_pj_per_cycle: float | None

    def by_estimate(self) -> list[str]:
        ranked = dict.fromkeys(configuration.program for configuration in self.candidates.configurations)
        return sorted(ranked, key=lambda program: self.estimates[program].order)

    def order(self, leader_count: int, simulated: Mapping[str, int]) -> list[str]:
        """By estimate, but the leaders take the order of their simulated cycles."""
        programs = self.by_estimate()
        return sorted(programs[:leader_count], key=simulated.__getitem__) + programs[leader_count:]


def rank_stage(priced: PricedStage, order: Sequence[str], simulated: Mapping[str, int]) -> StageResult:
    candidates, energy = priced.candidates, priced.energy_pj_per_cycle

    def row(rank: int, configuration: Configuration) -> Row:
        estimate, concerns = priced.estimates[configuration.program], candidates.concerns[configuration.config]
        cycles = simulated.get(configuration.program, estimate.cycles)
        return Row(
            rank=rank,
            config=configuration.config,
            program=configuration.program,
            parameters=configuration.parameters,
            estimated_cycles=estimate.cycles,
            simulated_cycles=simulated.get(configuration.program),
            measured_cycles=None,
            estimated_time_ms=1000 * cycles / priced.clock_hz,
            estimated_energy_uj=None if energy is None else cycles * energy / 1e6,
            ram_bytes=estimate.ram_bytes,
            code_bytes=estimate.code_bytes,
            workspace_bytes=estimate.workspace_bytes,
            deployable=not any(concern.prevents_deployment for concern in concerns),
            warnings=tuple(concern.warning for concern in concerns),
        )

    equivalents: dict[str, list[Configuration]] = {program: [] for program in order}
    for configuration in candidates.configurations:
        equivalents[configuration.program].append(configuration)
    ranking: list[Row] = []
    for tied in equivalents.values():
        ranking += [row(len(ranking) + 1, configuration) for configuration in tied]

    winner = ranking[0]
    listed = (each for each in ranking if each.config == candidates.conventional.config)
    conventional = next(listed, None) or row(0, candidates.conventional)
    return StageResult(
        name=candidates.stage.name,
        description=candidates.stage.description,
        space=candidates.space.name,
        axes=tuple(candidates.space.axes),
        data_bytes=candidates.task.data_bytes,
        calibration=priced.calibration,
        configuration_count=len(ranking),
        program_count=len(order),
        winner=winner,
        conventional=conventional,
        saving_percent=100 * (1 - winner.cycles / conventional.cycles),
        saving_basis=weakest_basis((winner, conventional)),
        accuracy=accuracy_of([(*ranking, conventional)]),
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
