"""What is available."""

import platform
from collections.abc import Sequence

from rich.columns import Columns

from cyclescout.app.cli.terminal import console, table
from cyclescout.explorer.host import Host
from cyclescout.explorer.spaces.space import Axis, Configuration
from cyclescout.explorer.workloads import Workload
from cyclescout.explorer.workloads.settings import as_typed
from cyclescout.native.targets import Target


def print_targets(targets: Sequence[Target | Host]) -> None:
    rows = table("Target", "Instructions", ">MHz", "Timing", "Description")
    for target in targets:
        if isinstance(target, Host):
            rows.add_row(target.name, platform.machine(), "", "measured", target.description)
            continue
        instructions = " +".join((target.isa, *target.extensions))
        rows.add_row(
            target.name, instructions, f"{target.clock_hz / 1e6:g}", target.provenance.checked, target.description
        )
    console().print(rows)


def print_workloads(workloads: Sequence[Workload]) -> None:
    rows = table("Workload", "Stages", "Description")
    for workload in workloads:
        stages = dict.fromkeys(stage.name + "-N" * bool(stage.repeat) for stage in workload.stages)
        settings = (
            f"--set {name}={as_typed(each.default)} ({each.values})" for name, each in workload.settings.items()
        )
        rows.add_row(workload.name, "\n".join(stages), "\n".join((workload.description, *settings)), end_section=True)
    console().print(rows)


def print_space(axes: Sequence[Axis], configurations: Sequence[Configuration]) -> None:
    out = console()
    out.print(Columns([each.config for each in configurations], column_first=True), "", sep="\n")
    rows = table("Axis", "Value", "Meaning", "Listed")
    for axis in axes:
        listed = {each.parameters.get(axis.name) for each in configurations}
        for place, choice in enumerate(axis.choices):
            rows.add_row("" if place else axis.name, str(choice.value), choice.label, "yes" * (choice.value in listed))
    programs = len({each.program for each in configurations})
    summary = f"{len(configurations):,} configurations, {programs:,} distinct programs. --axis chooses other values."
    out.print(rows, "", summary, sep="\n")
