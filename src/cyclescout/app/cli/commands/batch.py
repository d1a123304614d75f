"""`batch`."""

from pathlib import Path
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import AxisOption, ChainOption, JsonFlag, KeyOption, NameOption, options_from
from cyclescout.app.cli.batches import run_batch
from cyclescout.app.cli.limit_flags import (
    DeadlineOption,
    MaxCodeOption,
    MaxRamOption,
    MaxTotalOption,
    ObjectiveOption,
    limits_from,
)
from cyclescout.app.pairs import listed_values, named_values
from cyclescout.common.errors import InputError

_Values = list[str] | None


def batch(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="TOML or JSON, in place of the flags. It may sweep."),
    ] = None,
    workload: Annotated[_Values, typer.Option(metavar="W1,W2", help="Built-in names, or TOML files.")] = None,
    target: Annotated[_Values, typer.Option(metavar="T1,T2", help="Built-in names, or TOML files.")] = None,
    settings: Annotated[
        _Values, typer.Option("--set", metavar="NAME=V1,V2", help="A setting, with its values. May be repeated.")
    ] = None,
    bits: Annotated[_Values, typer.Option(metavar="N1,N2", help="Key sizes.")] = None,
    seed: Annotated[_Values, typer.Option(metavar="N1,N2", help="Each chooses other keys and data.")] = None,
    key: KeyOption = None,
    chain: ChainOption = None,
    max_ram: MaxRamOption = None,
    max_code: MaxCodeOption = None,
    deadline_ms: DeadlineOption = None,
    max_total_ms: MaxTotalOption = None,
    objective: ObjectiveOption = "cycles",
    axis: AxisOption = None,
    name: NameOption = None,
    json: JsonFlag = False,
) -> None:
    """Run a matrix of explorations, and compare them."""
    from cyclescout.app.service.parsing import read_batch_file
    from cyclescout.app.service.requests import UNNAMED_BATCH, BatchRequest
    from cyclescout.common.documents import validate

    if file:
        _refuse_flags(context)
        run_batch(read_batch_file(file), file.parent, as_json=json)
        return
    if not workload or not target:
        raise InputError("Give a batch file, or --workload and --target.")
    listed: dict[str, list[str]] = {}
    for setting, values in named_values("--set", settings, "group=x25519,p256"):
        listed.setdefault(setting, []).extend(listed_values([values]))
    common = [f"{setting}={values[0]}" for setting, values in listed.items() if not values[1:]]
    limits = limits_from(max_ram, max_code, deadline_ms, max_total_ms, objective)
    lists = {"workloads": workload, "targets": target, "bits": bits, "seeds": seed}
    table = {
        "name": name or UNNAMED_BATCH,
        **{field: listed_values(texts) for field, texts in lists.items()},
        "settings": {setting: values for setting, values in listed.items() if values[1:]},
        "options": options_from(axis, common, key, chain, **limits),
    }
    run_batch(validate(BatchRequest, table, "Options"), Path(), as_json=json)


def _refuse_flags(context: typer.Context) -> None:
    for parameter in context.command.params:
        source = context.get_parameter_source(parameter.name or "")
        if parameter.name not in ("file", "json") and source and source.name != "DEFAULT":
            raise InputError(f"With a batch file, {parameter.opts[0]} belongs in that file.")
