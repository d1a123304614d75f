"""The rows of an exploration that are to be exported, checked that they may be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from cyclescout.common.errors import InputError
from cyclescout.explorer.pipeline.verifying.constant_time import concerns_on, examine, marks
from cyclescout.explorer.registry import family_of
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.explorer.spaces import SPACES, configuration_named
from cyclescout.explorer.spaces.space import Concern, Configuration, Stage, Task
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.export.c_text import c_identifier
from cyclescout.native.library import source_hash
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.toolchain.cross import compiler_for
from cyclescout.native.toolchain.own_flags import own_flags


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
    concerns: Sequence[Concern]
    """On the exploration's target."""


def choose_rows(
    exploration: Exploration,
    configs: Mapping[str, str | None],
    simulator: Simulator | None,
    *,
    allow_undeployable: bool,
) -> list[ChosenRow]:
    provenance = exploration.provenance
    workload = provenance.checked_workload()
    stated = {stage.name: stage for stage in resolve_stages(workload, provenance.options)}
    results = map(exploration.stage_named, configs) if configs else exploration.stages
    rows = [(stated[result.name], _row_of(result, configs.get(result.name))) for result in results]
    # Nothing is known of a board's memory or this computer's.
    chosen = chosen_rows(rows, exploration.seed, simulator.target.capabilities if simulator else frozenset())
    if not allow_undeployable:
        # Before the tests, which take long and can clear only what an earlier test cast on a row.
        _refuse_undeployable(row for row in chosen if any(concern.prevents_deployment for concern in row.concerns))
    if simulator:
        isa, made = simulator.target.instruction_set, (provenance.source_hash, provenance.compiler, provenance.cflags)
        sources = source_hash(SPACES[stage.space].build for stage in stated.values())
        is_same_code = made == (sources, compiler_for(isa).version, own_flags(isa))
        chosen = [_tested(row, simulator, trusts_row=is_same_code) for row in chosen]
    if not allow_undeployable:
        _refuse_undeployable(chosen)
    return chosen


def chosen_rows(
    rows: Sequence[tuple[Stage, Row]], seed: int, capabilities: frozenset[str] | None = None
) -> list[ChosenRow]:
    """Nothing is tested or refused. `capabilities` are the target's, which some concerns depend on."""
    chosen: list[ChosenRow] = []
    for stage, row in rows:
        identifier = _identifier(stage, chosen)
        space = SPACES[stage.space]
        choices = tuple(axis.label(row.parameters[axis.name]) for axis in space.axes if axis.name in row.parameters)
        task, configuration = space.task(stage, seed), configuration_named(space, row.config, row.parameters)
        concerns = concerns_on(capabilities, task.concerns(configuration))
        chosen.append(
            ChosenRow(identifier, stage, seed, task, configuration, _marked(row, concerns), choices, concerns)
        )
    return chosen


def _row_of(result: StageResult, config: str | None) -> Row:
    return result.row_named(config.strip().lower()) if config else result.winner


def _identifier(stage: Stage, earlier: Sequence[ChosenRow]) -> str:
    """So that the C names of stages such as `a` and `a-wipe` do not meet."""
    taken = {name for row in earlier for name in _c_names(row.identifier, row.stage)}
    identifier = c_identifier(stage.name)
    while _c_names(identifier, stage) & taken:
        identifier += "_again"
    return identifier


def _c_names(identifier: str, stage: Stage) -> set[str]:
    exporter = family_of(stage.space).module("export")
    suffixes = ("wipe", "workspace", *getattr(exporter, "SUFFIXES", ()))
    return {identifier, *(f"{identifier}_{suffix}" for suffix in suffixes)}


def _marked(row: Row, concerns: Sequence[Concern]) -> Row:
    """The release that stored the row may have allowed more."""
    deployable, warnings = marks(concerns, None)
    return replace(row, deployable=False, warnings=warnings) if row.deployable and not deployable else row


def _tested(chosen: ChosenRow, simulator: Simulator, *, trusts_row: bool) -> ChosenRow:
    """A verdict holds only for the source, the compiler and the flags that it was found with."""
    row = chosen.row
    if trusts_row and row.constant_time != "untested":
        return chosen
    is_tested, leak = examine(simulator, chosen.task, chosen.configuration)
    if not is_tested:
        return chosen
    return replace(chosen, row=row.tested("failed" if leak else "passed", *marks(chosen.concerns, leak)))


def _refuse_undeployable(chosen: Iterable[ChosenRow]) -> None:
    for refused in chosen:
        if not (row := refused.row).deployable:
            raise NotDeployableError(
                f"{row.config} in stage {refused.stage.name} is not deployable. {' '.join(row.warnings)}"
            )
