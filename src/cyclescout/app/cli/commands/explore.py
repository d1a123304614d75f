"""`explore`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import (
    AxisOption,
    BitsOption,
    ChainOption,
    GccOption,
    JsonFlag,
    KeyOption,
    SeedOption,
    SetOption,
    TargetOption,
    TopOption,
    WorkloadArgument,
    options_from,
)
from cyclescout.app.pairs import named_values
from cyclescout.common.errors import InputError


def explore(
    workload: WorkloadArgument,
    target: TargetOption,
    seed: SeedOption = 1,
    bits: BitsOption = None,
    key: KeyOption = None,
    chain: ChainOption = None,
    settings: SetOption = None,
    max_ram: Annotated[
        str | None, typer.Option(metavar="BYTES", help="The most RAM for any one stage: 6144, or 6K.")
    ] = None,
    max_code: Annotated[
        str | None, typer.Option(metavar="BYTES", help="The most code for all stages together.")
    ] = None,
    deadline_ms: Annotated[
        float | None, typer.Option(metavar="MS", help="The longest that one operation may take.")
    ] = None,
    objective: Annotated[str, typer.Option(metavar="cycles|ram|code|energy", help="What is to be least.")] = "cycles",
    include_unsafe: Annotated[bool, typer.Option("--include-unsafe", help="Also rank rows that leak secrets.")] = False,
    today: Annotated[
        list[str] | None,
        typer.Option(metavar="STAGE=COST", help="What a stage costs you now, in cycles or as 120ms. May be repeated."),
    ] = None,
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

    options = options_from(
        axis,
        settings,
        key,
        chain,
        seed=seed,
        bits=bits,
        verify=_count_or_all(verify),
        exact=exact,
        max_ram_bytes=_bytes("--max-ram", max_ram),
        max_code_bytes=_bytes("--max-code", max_code),
        deadline_ms=deadline_ms,
        objective=objective.lower(),
        include_unsafe=include_unsafe,
        today=dict(named_values("--today", today, "private=1200ms")),
    )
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


def _bytes(flag: str, text: str | None) -> int | None:
    if text is None:
        return None
    from cyclescout.common.documents import parse_byte_count

    if (count := parse_byte_count(text)) is None:
        raise InputError(f"{flag} takes bytes, as in 6144 or 6K, not {text[:80]!r}.")
    return count
