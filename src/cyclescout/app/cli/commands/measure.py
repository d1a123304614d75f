"""`measure`."""

from pathlib import Path
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag, TargetOption, TopOption, simulated_target_from


def measure(
    elf: Annotated[Path, typer.Argument(metavar="ELF", help="A linked bare-metal program, with its symbols.")],
    target: TargetOption,
    function: Annotated[str, typer.Option(metavar="NAME", help="The function to time.")],
    arg: Annotated[
        list[str] | None, typer.Option(metavar="N", help="A number, or a symbol for its address. May be repeated.")
    ] = None,
    setup: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A function to call first, untimed. May be repeated.")
    ] = None,
    max_cycles: Annotated[int, typer.Option(metavar="N", min=1, max=10**15, help="When to give up.")] = 10**9,
    top: TopOption = 20,
    json: JsonFlag = False,
) -> None:
    """Time one function of your own program on the simulator, with a profile by function."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.measurement import print_measurement
    from cyclescout.explorer import measurement

    core = simulated_target_from(target)
    found = measurement.measure(elf, core, function, arg or (), setup=setup or (), max_cycles=max_cycles)
    if json:
        print_json(found)
    else:
        print_measurement(found, top)
