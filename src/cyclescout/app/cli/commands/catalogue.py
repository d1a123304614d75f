"""`targets`, `workloads` and `space`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import (
    AxisOption,
    BitsOption,
    JsonFlag,
    SetOption,
    WorkloadArgument,
    options_from,
    target_from,
)


def targets(json: JsonFlag = False) -> None:
    """List the built-in processors."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.catalogue import print_targets
    from cyclescout.explorer.platforms.host import HOST
    from cyclescout.native.targets import builtin_targets

    (print_json if json else print_targets)([*builtin_targets(), HOST])


def workloads(json: JsonFlag = False) -> None:
    """List the built-in workloads and their stages."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.catalogue import print_workloads
    from cyclescout.explorer.workloads import builtin_workloads

    (print_json if json else print_workloads)(builtin_workloads())


def space(
    workload: WorkloadArgument,
    target: Annotated[str | None, typer.Option(metavar="T", help="List only what this target can run.")] = None,
    bits: BitsOption = None,
    axis: AxisOption = None,
    settings: SetOption = None,
    json: JsonFlag = False,
) -> None:
    """List a workload's axes and configurations, unsafe ones too."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.catalogue import print_space
    from cyclescout.explorer.pipeline.candidates import distinct_configurations, list_candidates
    from cyclescout.explorer.workloads import load_workload

    loaded = load_workload(workload)
    capabilities = None if target is None else target_from(target).capabilities
    options = options_from(axis, settings, bits=bits, include_unsafe=True)
    found = distinct_configurations(list_candidates(loaded, options, capabilities))
    axes = list(loaded.declared_axes.values())
    if json:
        programs = len({configuration.program for configuration in found})
        print_json({"count": len(found), "program_count": programs, "axes": axes, "configurations": found})
    else:
        print_space(axes, found)
