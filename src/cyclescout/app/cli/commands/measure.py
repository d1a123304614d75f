"""`measure`."""

from pathlib import Path
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag, NameOption, TargetOption, TopOption, simulated_target_from
from cyclescout.app.errors import CheckFailedError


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
    expect: Annotated[
        str | None, typer.Option(metavar="N", help="Exit with 3 unless the function returns this.")
    ] = None,
    top: TopOption = 20,
    name: NameOption = None,
    json: JsonFlag = False,
) -> None:
    """Time one function of your own program on the simulator, and store the result."""
    from cyclescout.app.cli.storing import computed
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.measurement import print_measurement
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.measurements import StoredMeasurement
    from cyclescout.app.storage.specs import MeasurementSpec
    from cyclescout.explorer.single_runs.measured import TimedCall
    from cyclescout.explorer.single_runs.measurement import read_program

    core, (content, file_name) = simulated_target_from(target), read_program(elf)
    call = TimedCall(function, tuple(arg or ()), tuple(setup or ()), max_cycles, expect)
    spec = MeasurementSpec(target=core, call=call, file_name=file_name, elf=content)
    with computed(Database(), StoredMeasurement, spec, name) as stored:
        if json:
            print_json(stored.as_json())
        else:
            print_measurement(stored, top)
    if stored.result.as_expected is False:
        raise CheckFailedError(f"{function} gave a wrong result. {stored.result.return_words}")
