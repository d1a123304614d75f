"""The rows of an exploration that are to be exported, checked that they may be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer.constant_time import find_leak, marks
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.explorer.spaces import SPACES, configuration_named
from cyclescout.explorer.spaces.space import Concern, Configuration, Stage, Task
from cyclescout.explorer.workloads import Workload
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.export.c_text import c_identifier
from cyclescout.native.library import source_hash
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.toolchain.cross import compiler_for


class NotDeployableError(InputError):
    """A row must not be shipped, and the user has not said to export it all the same."""


@dataclass(frozen=True, eq=False)
class ChosenRow:
    identifier: str
    """The stage's name as C can spell it, unlike any other of the export."""
    stage: Stage
    seed: int
    task: Task
    configuration: Configuration
    row: Row
    choices: tuple[str, ...]
    """Its parameters in plain words."""

    @property
    def concerns(self) -> Sequence[Concern]:
        return self.task.concerns(self.configuration)


def choose_rows(
    exploration: Exploration,
    configs: Mapping[str, str | None],
    simulator: Simulator | None,
    *,
    allow_undeployable: bool,
) -> list[ChosenRow]:
    provenance = exploration.provenance
    workload = validate(Workload, provenance.workload, "The exploration's workload")
    stated = {stage.name: stage for stage in resolve_stages(workload, provenance.options)}
    chosen: list[ChosenRow] = []
    for result in map(exploration.stage_named, configs) if configs else exploration.stages:
        config = configs.get(result.name)
        row = result.row_named(config.strip().lower()) if config else result.winner
        chosen.append(_chosen(result, stated[result.name], row, exploration.seed, {each.identifier for each in chosen}))
    if not allow_undeployable:
        # Before the tests, which take long and can clear only what an earlier test cast on a row.
        _refuse_undeployable(each for each in chosen if any(one.prevents_deployment for one in each.concerns))
    if simulator:
        compiler = compiler_for(simulator.target.instruction_set).version
        is_same_code = (provenance.source_hash, provenance.compiler) == (source_hash(), compiler)
        chosen = [_tested(each, simulator, trusts_row=is_same_code) for each in chosen]
    if not allow_undeployable:
        _refuse_undeployable(chosen)
    return chosen


def _chosen(result: StageResult, stage: Stage, row: Row, seed: int, taken: set[str]) -> ChosenRow:
    identifier = c_identifier(stage.name)
    while identifier in taken:
        identifier += "_again"
    space = SPACES[stage.space]
    choices = tuple(axis.label(row.parameters[axis.name]) for axis in result.axes if axis.name in row.parameters)
    return ChosenRow(
        identifier, stage, seed, space.task(stage, seed), configuration_named(space, row.config), row, choices
    )


def _tested(chosen: ChosenRow, simulator: Simulator, *, trusts_row: bool) -> ChosenRow:
    """A verdict holds only for the source and the compiler that it was found with."""
    row = chosen.row
    if (trusts_row and row.constant_time != "untested") or not (runs := chosen.task.secret_runs(chosen.configuration)):
        return chosen
    leak = find_leak(simulator, runs)
    return replace(chosen, row=row.tested("failed" if leak else "passed", *marks(chosen.concerns, leak)))


def _refuse_undeployable(chosen: Iterable[ChosenRow]) -> None:
    for each in chosen:
        if not each.row.deployable:
            raise NotDeployableError(
                f"{each.row.config} in stage {each.stage.name} is not deployable. {' '.join(each.row.warnings)}"
            )
