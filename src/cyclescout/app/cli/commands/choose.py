"""`choose`."""

from pathlib import Path
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import (
    AxisOption,
    BitsOption,
    ChainOption,
    IncludeUnsafeFlag,
    JsonFlag,
    KeyOption,
    NameOption,
    SeedOption,
    SetOption,
    TargetOption,
    VerifyOption,
    count_or_all,
    options_from,
)
from cyclescout.app.cli.batches import run_batch
from cyclescout.app.cli.limit_flags import (
    DeadlineOption,
    MaxCodeOption,
    MaxRamOption,
    MaxTotalOption,
    ObjectiveOption,
    limits_from,
)
from cyclescout.app.pairs import listed_values


def choose(
    choice: Annotated[str, typer.Argument(metavar="signature|group", help="What is to be chosen.")],
    target: TargetOption,
    workload: Annotated[
        str | None, typer.Option(metavar="W", help="What it is for, in place of the usual workload.")
    ] = None,
    schemes: Annotated[list[str] | None, typer.Option(metavar="V1,V2", help="Compare only these.")] = None,
    settings: SetOption = None,
    seed: SeedOption = 1,
    bits: BitsOption = None,
    key: KeyOption = None,
    chain: ChainOption = None,
    max_ram: MaxRamOption = None,
    max_code: MaxCodeOption = None,
    deadline_ms: DeadlineOption = None,
    max_total_ms: MaxTotalOption = None,
    objective: ObjectiveOption = "cycles",
    include_unsafe: IncludeUnsafeFlag = False,
    verify: VerifyOption = "3",
    axis: AxisOption = None,
    name: NameOption = None,
    json: JsonFlag = False,
) -> None:
    """Put the signatures, or the groups, side by side for a chip."""
    from cyclescout.app.service.choices import batch_for
    from cyclescout.app.service.requests import ChoiceRequest
    from cyclescout.common.documents import validate

    limits = limits_from(max_ram, max_code, deadline_ms, max_total_ms, objective)
    ranking = {"seed": seed, "verify": count_or_all(verify), "include_unsafe": include_unsafe}
    options = options_from(axis, settings, key, chain, bits=bits, **limits, **ranking)
    asked = {"choice": choice, "target": target, "workload": workload, "schemes": listed_values(schemes), "name": name}
    run_batch(batch_for(validate(ChoiceRequest, dict(options) | asked, "Options"), Path()), Path(), as_json=json)
