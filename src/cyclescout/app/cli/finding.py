"""From what a user names on the command line to a result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from cyclescout.app.storage.abandoned import settle_abandoned
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.explorations import load_exploration, load_summary
from cyclescout.app.storage.jobs import Job, load_job
from cyclescout.app.storage.listings import resolve_id
from cyclescout.common.errors import InputError

Depth = Literal["summary", "rankings", "call graphs"]
"""How much of a stored exploration is read."""


def is_file_name(given: str) -> bool:
    """Where a command takes an id or a report. No id has a dot or a slash."""
    return "." in given or "/" in given


def find_job(given: str, depth: Depth = "rankings") -> Job:
    """By an id, its start, `latest` or a JSON file. With its result, if it has one."""
    if is_file_name(given):
        from cyclescout.app.reports import document

        return document.read(Path(given))
    database = Database(only_reading=True)
    settle_abandoned(database)
    with database.transaction() as session:
        job = load_job(session, job_id=resolve_id(session, prefix=given))
        if job.status != "succeeded":
            return job
        if job.kind != "exploration":
            from cyclescout.app.service.kinds import KINDS

            return KINDS[job.kind].stored.load(session, job_id=job.id)
        if depth == "summary":
            return load_summary(session, exploration_id=job.id)
        return load_exploration(session, exploration_id=job.id, call_graphs=depth == "call graphs")


@contextmanager
def blaming_file(given: str) -> Iterator[None]:
    """Around the use of what `given` names. An edited report may have every field, and still contradict itself."""
    try:
        yield
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        if not is_file_name(given):
            raise
        raise InputError(f"{given} is damaged: its parts do not agree ({error!r:.100}).") from None
