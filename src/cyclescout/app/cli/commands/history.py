"""`list` and `show`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from cyclescout.app.cli.arguments import JsonFlag, TopOption
from cyclescout.app.cli.ranking_flags import RankingsFlag, wants_rankings
from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.app.storage.explorations import StoredExploration
    from cyclescout.app.storage.jobs import Job


def list_stored(
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=10**6, help="How many to list.")] = 100,
    json: JsonFlag = False,
) -> None:
    """List stored explorations, studies and measurements, newest first."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.listing import print_listing
    from cyclescout.app.storage.abandoned import settle_abandoned
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.explorations import load_summary
    from cyclescout.app.storage.listings import list_explorations, list_jobs
    from cyclescout.app.storage.tables import ListedKind

    database = Database(only_reading=True)
    settle_abandoned(database)
    with database.transaction() as session:
        found: list[Job] = [*list_explorations(session, limit=limit).items]
        for kind in get_args(ListedKind):
            if kind != "exploration":
                found += list_jobs(session, kind=kind, limit=limit).items
        jobs = sorted(found, key=lambda job: job.created_at, reverse=True)[:limit]
        if json:
            print_json(jobs)
            return
        explored = (job.id for job in jobs if job.kind == "exploration" and job.status == "succeeded")
        standings = {
            job_id: load_summary(session, exploration_id=job_id).result.verdict.standing for job_id in explored
        }
    print_listing(jobs, standings)


def show(
    context: typer.Context,
    stored_id: Annotated[str, typer.Argument(metavar="ID", help="An id, its start, latest, or a JSON report.")],
    stage: Annotated[str | None, typer.Option(metavar="S", help="Show this stage alone.")] = None,
    config: Annotated[
        str | None, typer.Option(metavar="ID", help="With --stage: break down the row of this id or rank.")
    ] = None,
    front: Annotated[
        Literal["ram", "code"] | None, typer.Option(help="Show the Pareto front of cycles and this size.")
    ] = None,
    rankings: RankingsFlag = False,
    top: TopOption = 5,
    target: Annotated[str | None, typer.Option(metavar="NAME", help="Of a study: look inside this machine.")] = None,
    json: JsonFlag = False,
) -> None:
    """Show a stored result, a stage, or a row's call graph."""
    from cyclescout.app.cli.finding import blaming_file, find_job
    from cyclescout.app.cli.views.listing import identified
    from cyclescout.app.storage.explorations import StoredExploration
    from cyclescout.app.storage.latest import is_latest

    is_ranked = bool(wants_rankings(context) or stage or front)
    with blaming_file(stored_id):
        is_whole = is_ranked or json
        stored = find_job(stored_id, "call graphs" if config is not None else "rankings" if is_whole else "summary")
        if is_latest(stored_id):
            typer.echo(f"latest is {identified(stored)}.", err=True)
        if not isinstance(stored, StoredExploration):
            _show_other(stored, top, target, json, names_rows=bool(stage or config or front))
        elif target:
            raise InputError(f"{stored.id} is an exploration. --target is for a study.")
        else:
            _show_exploration(stored, stage, config, front, top, json, is_ranked=is_ranked)


def _show_other(stored: "Job", top: int, target: str | None, json: bool, *, names_rows: bool) -> None:
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.listing import print_job
    from cyclescout.app.cli.views.measurement import print_measurement
    from cyclescout.app.cli.views.study import print_study
    from cyclescout.app.storage.measurements import StoredMeasurement
    from cyclescout.app.storage.studies import StoredStudy

    if isinstance(stored, StoredStudy):
        if names_rows:
            raise InputError(f"{stored.id} is a study. --stage, --config and --front are for an exploration.")
        print_json(stored.as_json()) if json else print_study(stored, target)
    elif isinstance(stored, StoredMeasurement):
        if names_rows or target:
            raise InputError(f"{stored.id} is a measurement, which has no --stage, --config, --front or --target.")
        print_json(stored.as_json()) if json else print_measurement(stored, top)
    else:
        (print_json if json else print_job)(stored)


def _show_exploration(
    stored: "StoredExploration",
    stage: str | None,
    config: str | None,
    front: Literal["ram", "code"] | None,
    top: int,
    json: bool,
    *,
    is_ranked: bool,
) -> None:
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.exploration import print_exploration

    result = stored.result
    if front:
        from cyclescout.app.service.rankings import RankingQuery, select_rows

        if stored.result.footprint.code_bytes is None:
            raise InputError(f"{stored.result.target} has no known stack or code sizes, so it has no front.")
        query = RankingQuery(sort="cycles", front=front)
        fronts = tuple(replace(whole, ranking=tuple(select_rows(whole, query))) for whole in result.stages)
        stored = replace(stored, result=replace(stored.result, stages=fronts))
        top = max(len(kept.ranking) for kept in fronts)
    stages = stored.result.stages if stage is None else (stored.result.stage_named(stage),)
    if config is not None:
        from cyclescout.app.cli.views.breakdown import print_breakdown
        from cyclescout.explorer.analysis.breakdown import break_down

        if len(stages) > 1:
            raise InputError(f"--config needs --stage, one of {', '.join(shown.name for shown in stages)}.")
        (print_json if json else print_breakdown)(break_down(stages[0], config))
    elif json:
        whole = stored.as_json()
        print_json(whole | {"stages": [shown for shown in whole["stages"] if stage in (None, shown["name"])]})
    else:
        print_exploration(stored.id, result, stages if is_ranked else (), top)
