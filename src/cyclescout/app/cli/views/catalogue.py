"""What is available."""

import platform
from collections.abc import Sequence

from rich.columns import Columns

from cyclescout.app.cli.terminal import console, table
from cyclescout.explorer.platforms.kinds import AnyTarget, platform_of
from cyclescout.explorer.spaces.space import Axis, Configuration
from cyclescout.explorer.workloads import Workload
from cyclescout.explorer.workloads.settings import as_typed
from cyclescout.native.targets import timing_check


def print_targets(targets: Sequence[AnyTarget]) -> None:
    rows = table("Target", "Instructions", ">MHz", "Timing", "Description")
    for target in targets:
        if core := platform_of(target).core:
            instructions = " +".join((core.isa, *core.extensions))
            rows.add_row(core.name, instructions, f"{core.clock_hz / 1e6:g}", timing_check(core), core.description)
        else:
            rows.add_row(target.name, platform.machine(), "", "measured", target.description)
    console().print(rows)


def print_workloads(workloads: Sequence[Workload]) -> None:
    rows = table("Workload", "Stages", "Description")
    for workload in workloads:
        stages = dict.fromkeys(f"{stage.name}-N" if stage.repeat else stage.name for stage in workload.stages)
        declared = workload.settings.items()
        settings = (f"--set {name}={as_typed(setting.default)} ({setting.values})" for name, setting in declared)
        rows.add_row(workload.name, "\n".join(stages), "\n".join((workload.description, *settings)), end_section=True)
    console().print(rows)


def print_space(axes: Sequence[Axis], configurations: Sequence[Configuration]) -> None:
    out = console()
    out.print(Columns([configuration.config for configuration in configurations], column_first=True), "", sep="\n")
    rows = table("Axis", "Value", "Meaning", "Listed")
    for axis in axes:
        listed = {configuration.parameters.get(axis.name) for configuration in configurations}
        for place, choice in enumerate(axis.choices):
            mark = "yes" if choice.value in listed else ""
            rows.add_row("" if place else axis.name, str(choice.value), choice.label, mark)
    programs = len({configuration.program for configuration in configurations})
    summary = f"{len(configurations):,} configurations, {programs:,} distinct programs. --axis chooses other values."
    out.print(rows, "", summary, sep="\n")
