"""From a workload and options to the programs that each stage must run."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from cyclescout.common.cache import digest
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.verifying.constant_time import concerns_on
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.fingerprint import space_fingerprint
from cyclescout.explorer.spaces.listing import (
    all_configurations,
    configurations,
    conventional_configuration,
    objection_to,
)
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import AxisChoices, Concern, Configuration, Space, Stage, Task
from cyclescout.explorer.workloads import Workload
from cyclescout.explorer.workloads.scopes import axes_for
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.native.calls import Run
from cyclescout.native.tracer import Tracing


@dataclass(frozen=True, eq=False)
class Candidates:
    """One stage's. Listing them is cheap; keys and runs are made when first asked for."""

    space: Space
    stage: Stage
    seed: int
    configurations: tuple[Configuration, ...]
    conventional: Configuration
    capabilities: frozenset[str] | None
    """The target's, if one is chosen."""

    @property
    def parameter_set(self) -> ParameterSet:
        """That of the calibration which prices it."""
        return self.space.calibrated_set(self.stage)

    @cached_property
    def task(self) -> Task:
        return self.space.task(self.stage, self.seed)

    @cached_property
    def programs(self) -> dict[str, Configuration]:
        """One configuration for each distinct program, the conventional one included."""
        programs: dict[str, Configuration] = {}
        for configuration in (*self.configurations, self.conventional):
            programs.setdefault(configuration.program, configuration)
        return programs

    @cached_property
    def runs(self) -> dict[str, Run]:
        return {program: self.task.run(configuration) for program, configuration in self.programs.items()}

    @cached_property
    def concerns(self) -> dict[str, Sequence[Concern]]:
        """By configuration's id."""
        listed = (*self.configurations, self.conventional)
        return {row.config: concerns_on(self.capabilities, self.task.concerns(row)) for row in listed}

    def is_safe(self, program: str) -> bool:
        """As far as is known before any test."""
        return not any(concern.is_avoidable for concern in self.concerns[self.programs[program].config])

    def has_exposed_lookups(self, program: str) -> bool:
        """Whether it indexes tables by secrets on a target that can reveal them."""
        concerns = self.concerns[self.programs[program].config]
        return any(concern.is_secret_lookup and concern.prevents_deployment for concern in concerns)

    def without_unsafe(self) -> Self:
        concerns = self.concerns
        safe = tuple(row for row in self.configurations if not any(one.is_avoidable for one in concerns[row.config]))
        if not safe:
            reason = next(one.warning for one in concerns[self.configurations[0].config] if one.is_avoidable)
            raise InputError(
                f"Only unsafe rows are left for stage {self.stage.name}, and none were asked for. {reason}"
            )
        return self if len(safe) == len(self.configurations) else replace(self, configurations=safe)

    def start_tracing(self, *, exact: bool) -> Tracing:
        """In the order of `programs`."""
        listed = list(self.programs.values())
        groups: dict[tuple[float, Hashable], list[int]] = {}
        for index in sorted(range(len(listed)), key=lambda index: self.task.trace_order(listed[index])):
            groups.setdefault(self.task.affinity(listed[index]), []).append(index)
        longest_first = [groups[key] for key in sorted(groups, key=lambda key: -key[0])]
        return Tracing(list(self.runs.values()), longest_first, exact=exact)

    def trace_key(self, *, exact: bool) -> str:
        """A hash of all that the traces depend on."""
        return digest(
            space_fingerprint(self.space.name), self.stage.model_dump_json(), f"{self.seed} {exact}", *self.programs
        )


def list_candidates(
    workload: Workload, options: Options, capabilities: frozenset[str] | None = None
) -> list[Candidates]:
    """Raises InputError for options that do not suit the workload, before any real work.

    `capabilities` are those of the target; without them, what any target could run is listed.
    """
    workload.check_axes(options.axes)
    listed: dict[Hashable, list[Configuration]] = {}
    found = []
    stages = resolve_stages(workload, options)
    for name in options.today.keys() - {stage.name for stage in stages}:
        raise unknown_name("stage", name, (stage.name for stage in stages))
    for stage in stages:
        space = SPACES[stage.space]
        chosen = explored_axes(workload, options, stage)
        if (kind := (space.name, repr(chosen))) not in listed:
            listed[kind] = configurations(space, chosen)
        if capabilities is not None:
            _refuse_what_the_target_lacks(space, axes_for(stage, options.axes), listed[kind], capabilities)
        allowed = tuple(row for row in listed[kind] if not objection_to(row, space, stage, capabilities))
        if not allowed:
            objection = objection_to(listed[kind][0], space, stage, capabilities)
            raise InputError(f"Nothing is left for stage {stage.name}: {objection}.")
        conventional = conventional_configuration(space, stage)
        if objection := objection_to(conventional, space, stage, capabilities):
            raise InputError(f"The conventional row cannot compute stage {stage.name}: {objection}.")
        candidates = Candidates(space, stage, options.seed, allowed, conventional, capabilities)
        found.append(candidates if options.include_unsafe else candidates.without_unsafe())
    return found


def explored_axes(workload: Workload, options: Options, stage: Stage) -> AxisChoices:
    """The values that a stage takes in place of its space's defaults."""
    fixed = {name: [value] for name, value in stage.fixed_parameters.items()}
    return axes_for(stage, workload.axes) | axes_for(stage, options.axes) | fixed


def _refuse_what_the_target_lacks(
    space: Space, asked: AxisChoices, listed: Sequence[Configuration], capabilities: frozenset[str]
) -> None:
    """A value that the user asked for by name is never left out silently."""
    for axis in (axis for axis in space.axes if axis.name in asked):
        runnable = {row.parameters.get(axis.name) for row in listed if row.needs <= capabilities}
        unlisted = set(map(axis.value_named, asked[axis.name])) - runnable
        lacking = [row for row in listed if row.parameters.get(axis.name) in unlisted]
        every = all_configurations(space) if lacking else []
        offered = {row.parameters.get(axis.name) for row in every if row.needs <= capabilities}
        for row in lacking:
            if (value := row.parameters[axis.name]) not in offered:
                valid = ", ".join(str(choice.value) for choice in axis.choices if choice.value in offered)
                missing = ", ".join(sorted(row.needs - capabilities))
                raise InputError(
                    f"{axis.name} {value} needs {missing}, which the target does not offer. Valid: {valid}."
                )


def distinct_configurations(stages: Sequence[Candidates]) -> list[Configuration]:
    """Those that some stage allows."""
    return list({row.config: row for stage in stages for row in stage.configurations}.values())
