"""`simulate`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import (
    BitsOption,
    GccOption,
    JsonFlag,
    SeedOption,
    TargetOption,
    WorkloadArgument,
    options_from,
)
from cyclescout.common.errors import InputError


def simulate(
    workload: WorkloadArgument,
    target: TargetOption,
    stage: Annotated[str, typer.Option(metavar="S", help="The stage's name.")],
    config: Annotated[str, typer.Option(metavar="ID", help="The configuration, as `space` lists it.")],
    seed: SeedOption = 1,
    bits: BitsOption = None,
    input_hex: Annotated[
        str | None, typer.Option("--input", metavar="HEX", help="Big-endian data, in place of the stage's own.")
    ] = None,
    gcc: GccOption = None,
    json: JsonFlag = False,
) -> None:
    """Run one configuration of one stage on the simulator."""
    from cyclescout import explorer
    from cyclescout.app.cli.terminal import print_json, progress_bars
    from cyclescout.app.cli.views.simulation import print_simulation
    from cyclescout.common.documents import parse_hex

    try:
        data = None if input_hex is None else parse_hex(input_hex)
    except ValueError as error:
        raise InputError(f"--input: {error}.") from None
    with progress_bars() as progress:
        progress("simulate", 0, 1)
        row = explorer.simulate(workload, target, stage, config, options_from(seed=seed, bits=bits), data=data)
    if json:
        print_json(row)
    else:
        print_simulation(row)
