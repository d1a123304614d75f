"""Storing what a command has computed. If that fails, as on a full disk, the command still gets to print it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy.orm import Session

from cyclescout.app.errors import StorageError
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.jobs import PackedSpec, job_fields
from cyclescout.app.storage.latest import claim_job
from cyclescout.app.storage.results import Stored, succeeded_row

if TYPE_CHECKING:
    from cyclescout.app.storage.specs import MeasurementSpec, StudySpec

Kept = TypeVar("Kept", bound=Stored[Any])


def computed(
    database: Database, kind: type[Kept], spec: "StudySpec | MeasurementSpec", name: str | None = None
) -> AbstractContextManager[Kept]:
    from cyclescout.app.cli.progress import ProgressBars
    from cyclescout.app.service.kinds import KINDS, JobContext
    from cyclescout.app.storage.cache import DatabaseCache

    started_at = datetime.now(UTC)
    with ProgressBars() as bars:
        result = KINDS[kind.KIND].compute(spec, JobContext(DatabaseCache(database), bars))
    return storing(database, kind, spec.packed(), result, started_at, name)


@contextmanager
def storing(
    database: Database,
    kind: type[Kept],
    spec: PackedSpec,
    result: object,
    started_at: datetime,
    name: str | None,
    save: Callable[[Session, str], None] | None = None,
) -> Iterator[Kept]:
    """Print it inside the block. If it could not be stored, its id is empty, and leaving the block says why."""
    try:
        with database.transaction(writing=True) as session:
            stored = kind.add(session, spec=spec, result=result, started_at=started_at, name=name, save=save)
            claim_job(session, job_id=stored.id)
    except StorageError as error:
        unstored = succeeded_row(spec, started_at, name)
        unstored.id = ""
        yield kind(**job_fields(unstored), result=result)
        raise StorageError(f"The result was printed, but not stored. {error}") from error
    yield stored
