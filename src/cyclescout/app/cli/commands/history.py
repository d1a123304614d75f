"""`list` and `show`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cyclescout.app.cli.arguments import JsonFlag, TopOption
from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.app.storage.jobs import Job


def list_stored(
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=10**6, help="How many to list.")] = 100,
    json: JsonFlag = False,
) -> None:
    """List stored explorations and studies, newest first."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.listing import print_listing
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.listings import list_explorations
    from cyclescout.app.storage.studies import list_studies

    with Database().transaction() as session:
        found = [*list_explorations(session, limit=limit).items, *list_studies(session, limit=limit).items]
    (print_json if json else print_listing)(sorted(found, key=lambda job: job.created_at, reverse=True)[:limit])


def show(
    stored_id: Annotated[str, typer.Argument(metavar="ID", help="An id, its start, latest, or a JSON report.")],
    stage: Annotated[str | None, typer.Option(metavar="S", help="Show this stage alone.")] = None,
    config: Annotated[
        str | None, typer.Option(metavar="ID", help="With --stage: break down the row of this id or rank.")
    ] = None,
    front: Annotated[
        Literal["ram", "code"] | None, typer.Option(help="Show the Pareto front of cycles and this size.")
    ] = None,
    top: TopOption = 5,
    target: Annotated[str | None, typer.Option(metavar="NAME", help="Of a study: look inside this machine.")] = None,
    json: JsonFlag = False,
) -> None:
    """Show a stored exploration or study, a stage, or a row's call graph."""
    from cyclescout.app.reports.document import blaming_file

    with blaming_file(stored_id):
        _show(_find(stored_id), stage, config, front, top, target, json)


def _show(
    stored: "Job",
    stage: str | None,
    config: str | None,
    front: Literal["ram", "code"] | None,
    top: int,
    target: str | None,
    json: bool,
) -> None:
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.breakdown import print_breakdown
    from cyclescout.app.cli.views.exploration import print_exploration
    from cyclescout.app.cli.views.listing import print_job
    from cyclescout.app.cli.views.study import print_study
    from cyclescout.app.service.rankings import RankingQuery, select_rows
    from cyclescout.app.storage.explorations import StoredExploration
    from cyclescout.app.storage.studies import StoredStudy
    from cyclescout.explorer.breakdown import break_down

    if isinstance(stored, StoredStudy):
        if stage or config or front:
            raise InputError(f"{stored.id} is a study. --stage, --config and --front are for an exploration.")
        print_json(stored.as_json()) if json else print_study(stored, target)
        return
    if not isinstance(stored, StoredExploration):
        (print_json if json else print_job)(stored)
        return
    if target:
        raise InputError(f"{stored.id} is an exploration. --target is for a study.")
    if front:
        if stored.result.footprint.code_bytes is None:
            raise InputError(f"{stored.result.target} has no known stack or code sizes, so it has no front.")
        query = RankingQuery(sort="cycles", front=front)
        fronts = tuple(replace(each, ranking=tuple(select_rows(each, query))) for each in stored.result.stages)
        stored = replace(stored, result=replace(stored.result, stages=fronts))
        top = max(len(each.ranking) for each in fronts)
    stages = stored.result.stages if stage is None else (stored.result.stage_named(stage),)
    if config is not None:
        if len(stages) > 1:
            raise InputError(f"--config needs --stage, one of {', '.join(each.name for each in stages)}.")
        (print_json if json else print_breakdown)(break_down(stages[0], config))
    elif json:
        whole = stored.as_json()
        print_json(whole | {"stages": [each for each in whole["stages"] if stage in (None, each["name"])]})
    else:
        print_exploration(stored.id, stored.result, stages, top)


def _find(given: str) -> "Job":
    """With its result, if it has one."""
    from cyclescout.app.reports import document
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.explorations import load_exploration
    from cyclescout.app.storage.jobs import load_job
    from cyclescout.app.storage.listings import resolve_id
    from cyclescout.app.storage.studies import load_study

    if document.is_file_name(given):
        return document.read(Path(given))
    with Database().transaction() as session:
        job = load_job(session, job_id=resolve_id(session, prefix=given))
        if job.status != "succeeded":
            return job
        if job.kind == "study":
            return load_study(session, study_id=job.id)
        return load_exploration(session, exploration_id=job.id)
