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
    key_files,
    options_from,
    simulated_target_from,
)
from cyclescout.app.cli.cflags import CflagsOption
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
    cflags: CflagsOption = None,
    json: JsonFlag = False,
) -> None:
    """Run one configuration of one stage on the simulator."""
    from cyclescout import explorer
    from cyclescout.app.cli.progress import ProgressBars
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.simulation import print_simulation
    from cyclescout.common.documents import parse_hex
    from cyclescout.explorer.keys import read_keys, read_private_keys
    from cyclescout.explorer.workloads.inputs import inputs_of
    from cyclescout.explorer.workloads.keying import objection_to_key
    from cyclescout.explorer.workloads.stages import stage_named

    try:
        data = None if input_hex is None else parse_hex(input_hex)
    except ValueError as error:
        raise InputError(f"--input: {error}.") from None
    files, loaded = key_files(key), explorer.load_workload(workload)
    options = options_from(None, settings, None, chain, seed=seed, bits=bits)
    options = options.model_copy(update={"key": read_keys(files)})
    inputs_of(loaded, options)
    named = stage_named(loaded, options, stage)
    private_key = next((real for real in read_private_keys(files) if not objection_to_key(named, real.shape)), None)
    with ProgressBars() as progress:
        progress("simulate", 0, 1)
        row = explorer.simulate(
            loaded,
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
