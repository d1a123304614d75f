"""`explore`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import (
    AxisOption,
    BitsOption,
    ChainOption,
    GccOption,
    IncludeUnsafeFlag,
    JsonFlag,
    KeyOption,
    NameOption,
    SeedOption,
    SetOption,
    TargetOption,
    TopOption,
    VerifyOption,
    WorkloadArgument,
    count_or_all,
    options_from,
)
from cyclescout.app.cli.cflags import CflagsOption, check_cflags_apply
from cyclescout.app.cli.libraries import LibraryHeaderOption, LibraryOption, chosen_libraries
from cyclescout.app.cli.limit_flags import (
    DeadlineOption,
    MaxCodeOption,
    MaxRamOption,
    MaxTotalOption,
    ObjectiveOption,
    limits_from,
)
from cyclescout.app.cli.ranking_flags import RankingsFlag, wants_rankings
from cyclescout.app.errors import CheckFailedError
from cyclescout.app.pairs import named_values
from cyclescout.common.errors import InputError


def explore(
    context: typer.Context,
    workload: WorkloadArgument,
    target: TargetOption,
    seed: SeedOption = 1,
    bits: BitsOption = None,
    key: KeyOption = None,
    chain: ChainOption = None,
    settings: SetOption = None,
    max_ram: MaxRamOption = None,
    max_code: MaxCodeOption = None,
    deadline_ms: DeadlineOption = None,
    max_total_ms: MaxTotalOption = None,
    require_fit: Annotated[bool, typer.Option("--require-fit", help="Exit with 3 if nothing fits the limits.")] = False,
    objective: ObjectiveOption = "cycles",
    include_unsafe: IncludeUnsafeFlag = False,
    today: Annotated[
        list[str] | None,
        typer.Option(metavar="STAGE=COST", help="What a stage costs you now, in cycles or as 120ms. May be repeated."),
    ] = None,
    verify: VerifyOption = "3",
    exact: Annotated[bool, typer.Option("--exact", help="Trace every call instead of sampling kernels.")] = False,
    axis: AxisOption = None,
    library: LibraryOption = None,
    library_header: LibraryHeaderOption = None,
    rankings: RankingsFlag = False,
    top: TopOption = 5,
    name: NameOption = None,
    gcc: GccOption = None,
    cflags: CflagsOption = None,
    json: JsonFlag = False,
) -> None:
    """Rank every configuration of a workload, and store the result."""
    from cyclescout.app.cli.exploring import explored
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.exploration import print_exploration
    from cyclescout.app.service.references import command_line_target
    from cyclescout.app.storage.database import Database
    from cyclescout.explorer.platforms.kinds import platform_of
    from cyclescout.explorer.results.limits import Limits

    options = options_from(
        axis,
        settings,
        key,
        chain,
        seed=seed,
        bits=bits,
        verify=count_or_all(verify),
        exact=exact,
        **limits_from(max_ram, max_code, deadline_ms, max_total_ms, objective),
        include_unsafe=include_unsafe,
        libraries=chosen_libraries(context, library, library_header),
        today=dict(named_values("--today", today, "private=1200ms")),
    )
    database = Database()
    with database.transaction() as session:
        chosen = command_line_target(session, given=target)
    check_cflags_apply(cflags, chosen)
    if require_fit and not Limits.on(platform_of(chosen).table, chosen.clock_hz, options).are_set:
        raise InputError(
            f"--require-fit needs a limit, and {chosen.name} states no size of memory. "
            "Give --max-ram, --max-code, --deadline-ms or --max-total-ms."
        )
    is_ranked = wants_rankings(context)
    with explored(database, workload, chosen, options, name, needs_rankings=json or is_ranked) as stored:
        if json:
            print_json(stored.as_json())
        else:
            print_exploration(stored.id, stored.result, stored.result.stages if is_ranked else (), top)
    if require_fit and not (footprint := stored.result.footprint).fits:
        raise CheckFailedError(f"Nothing fits the limits. {' '.join(footprint.broken_limits)}")
