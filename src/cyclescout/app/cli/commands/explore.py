"""`explore`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import (
    AxisOption,
    BitsOption,
    GccOption,
    JsonFlag,
    SeedOption,
    TargetOption,
    TopOption,
    WorkloadArgument,
    options_from,
)
from cyclescout.common.errors import InputError


def explore(
    workload: WorkloadArgument,
    target: TargetOption,
    seed: SeedOption = 1,
    bits: BitsOption = None,
    verify: Annotated[
        str, typer.Option(metavar="N|all", help="How many of each stage's best programs to simulate.")
    ] = "3",
    exact: Annotated[bool, typer.Option("--exact", help="Trace every call instead of sampling kernels.")] = False,
    axis: AxisOption = None,
    top: TopOption = 5,
    gcc: GccOption = None,
    json: JsonFlag = False,
) -> None:
    """Rank every configuration of a workload, and store the result."""
    from datetime import UTC, datetime

    from cyclescout.app.cli.terminal import print_json, progress_bars
    from cyclescout.app.cli.views.exploration import print_exploration
    from cyclescout.app.service.references import command_line_target
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.explorations import save_exploration
    from cyclescout.app.storage.specs import ExplorationSpec
    from cyclescout.app.workers.work import run_exploration
    from cyclescout.explorer import load_workload

    options = options_from(axis, seed=seed, bits=bits, verify=_count_or_all(verify), exact=exact)
    database, started_at = Database(), datetime.now(UTC)
    with database.transaction() as session:
        chosen = command_line_target(session, given=target)
    spec = ExplorationSpec(workload=load_workload(workload), target=chosen, options=options)
    with progress_bars() as progress:
        result = run_exploration(spec, database, progress)
    with database.transaction(writing=True) as session:
        stored = save_exploration(session, result=result, started_at=started_at)
    if json:
        print_json(stored.as_json())
    else:
        print_exploration(stored.id, result, result.stages, top)


def _count_or_all(text: str) -> int | str:
    if text.lower() == "all":
        return "all"
    if not (text.isascii() and text.isdigit() and len(text) <= 5):
        raise InputError(f"--verify takes a number from 0 to 99999, or all, not {text[:80]!r}.")
    return int(text)
