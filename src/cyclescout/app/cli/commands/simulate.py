"""`simulate`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import (
    BitsOption,
    ChainOption,
    GccOption,
    JsonFlag,
    KeyOption,
    SeedOption,
    SetOption,
    TargetOption,
    WorkloadArgument,
    options_from,
    simulated_target_from,
)
from cyclescout.common.errors import InputError


def simulate(
    workload: WorkloadArgument,
    target: TargetOption,
    stage: Annotated[str, typer.Option(metavar="S", help="The stage's name.")],
    config: Annotated[str, typer.Option(metavar="ID", help="The configuration, as `space` lists it.")],
    seed: SeedOption = 1,
    bits: BitsOption = None,
    key: KeyOption = None,
    chain: ChainOption = None,
    settings: SetOption = None,
    input_hex: Annotated[
        str | None, typer.Option("--input", metavar="HEX", help="Big-endian data, in place of the stage's own.")
    ] = None,
    constant_time: Annotated[bool, typer.Option("--constant-time", help="Also test it with other secrets.")] = False,
    gcc: GccOption = None,
    json: JsonFlag = False,
) -> None:
    """Run one configuration of one stage on the simulator."""
    from cyclescout import explorer
    from cyclescout.app.cli.terminal import print_json, progress_bars
    from cyclescout.app.cli.views.simulation import print_simulation
    from cyclescout.common.documents import parse_hex
    from cyclescout.explorer.keys import RsaPrivateKey, read_key_file, read_real_key

    try:
        data = None if input_hex is None else parse_hex(input_hex)
    except ValueError as error:
        raise InputError(f"--input: {error}.") from None
    options = options_from(None, settings, None, chain, seed=seed, bits=bits)
    given = read_real_key(read_key_file(key), str(key)) if key else None
    private_key = given if isinstance(given, RsaPrivateKey) else None
    options = options.model_copy(update={"key": None if private_key else given})
    with progress_bars() as progress:
        progress("simulate", 0, 1)
        row = explorer.simulate(
            workload,
            simulated_target_from(target),
            stage,
            config,
            options,
            data=data,
            private_key=private_key,
            test_constant_time=constant_time,
        )
    if json:
        print_json(row)
    else:
        print_simulation(row)
