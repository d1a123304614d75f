"""A job with its result. Each kind of job extends `Stored`."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError
from cyclescout.app.storage.jobs import Job, PackedSpec, job_fields, new_job_row, succeeded_job_row
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.tables import JobRow, ListedKind, ResultRow

if TYPE_CHECKING:
    from cyclescout.app.storage.specs import Spec

Result = TypeVar("Result")
_JOB = Packer(Job)


@dataclass(frozen=True)
class Stored(Job, Generic[Result]):
    """One that has succeeded. Its result is kept in one value, unless its kind says how to `save` and `load` it."""

    KIND: ClassVar[ListedKind]
    PACKER: ClassVar[Packer[Any]]

    result: Result

    @staticmethod
    def headline_of(result: Result) -> str | None:
        return None

    @classmethod
    def save(cls, session: Session, *, job_id: str, result: Result) -> None:
        session.add(ResultRow(id=job_id, headline=cls.headline_of(result), content=cls.PACKER.pack(result)))

    @classmethod
    def load(cls, session: Session, *, job_id: str) -> Self:
        row = succeeded_job_row(session, job_id, cls.KIND)
        packed = cls.still_there(session.scalar(select(ResultRow.content).where(ResultRow.id == row.id)))
        return cls(**job_fields(row), result=cls.PACKER.unpack(packed))

    @classmethod
    def add(
        cls,
        session: Session,
        *,
        spec: "Spec | PackedSpec",
        result: Result,
        started_at: datetime | None = None,
        name: str | None = None,
        save: Callable[[Session, str], None] | None = None,
    ) -> Self:
        """Store one that was computed outside the queue. `save` takes the new id, and writes the result its own way."""
        row = succeeded_row(spec if isinstance(spec, PackedSpec) else spec.packed(), started_at, name)
        session.add(row)
        session.flush()
        if save:
            save(session, row.id)
        else:
            cls.save(session, job_id=row.id, result=result)
        return cls(**job_fields(row), result=result)

    @classmethod
    def still_there(cls, content: bytes | None) -> bytes:
        if content is None:
            raise NotFoundError(f"The {cls.KIND} has just been deleted.")
        return content

    def as_json(self) -> dict[str, Any]:
        """The one shape that the command line, the API and the JSON export give."""
        result = self.PACKER.adapter.dump_python(self.result, mode="json")
        opening = {"verdict": result["verdict"]} if "verdict" in result else {}
        return {**opening, **_JOB.adapter.dump_python(self, mode="json"), **result}


def succeeded_row(spec: PackedSpec, started_at: datetime | None, name: str | None) -> JobRow:
    row = new_job_row(spec, name)
    row.status, row.attempts, row.finished_at = "succeeded", 1, datetime.now(UTC)
    row.created_at = row.started_at = started_at or row.created_at
    return row
