"""The tables. A change here needs a migration in `cyclescout/alembic/versions`."""

from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, DateTime, Dialect, ForeignKey, Index, MetaData, String, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

ListedKind = Literal["exploration", "study", "measurement"]
"""Work that stands by itself, with a list and a page. `service/kinds.py` declares each."""
Kind = Literal[ListedKind, "calibration", "simulation", "export"]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class _UtcDateTime(TypeDecorator[datetime]):
    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        # SQLite drops the zone.
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class Base(DeclarativeBase):
    # Named constraints, so that a later migration can alter them on SQLite too.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {datetime: _UtcDateTime, str: Text}  # noqa: RUF012 - SQLAlchemy declares it


class BatchRow(Base):
    __tablename__ = "batches"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    created_at: Mapped[datetime] = mapped_column(index=True)
    name: Mapped[str]
    sweep: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    """Its steps and their areas, if it sweeps fields of its targets."""
    lease_expires_at: Mapped[datetime | None]
    """Renewed by the command that runs its members itself. Null where a server or workers do."""


class JobRow(Base):
    """The truth about a job. Its result, once there is one, is the row with its id in a table below."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "status", "created_at"),)

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    kind: Mapped[Kind] = mapped_column(String(16))
    status: Mapped[Status] = mapped_column(String(16))
    name: Mapped[str] = mapped_column(server_default="")
    """Empty in what version 0.1.0 stored."""
    origin: Mapped[str | None]
    """Marks of the user, folder and shell whose command made it, by which `latest` finds their own."""
    created_at: Mapped[datetime]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    spec: Mapped[bytes] = mapped_column(deferred=True)
    """All that a worker needs, as JSON under zlib. The next four columns repeat parts of it, for lists."""
    workload: Mapped[str | None]
    target: Mapped[str]
    seed: Mapped[int | None] = mapped_column(BigInteger)
    bits: Mapped[int | None]
    batch_id: Mapped[str | None] = mapped_column(ForeignKey("batches.id", ondelete="CASCADE"), index=True)
    position: Mapped[int] = mapped_column(default=0)
    point: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    """With `position`, where it stands in its batch's matrix."""
    parent_id: Mapped[str | None] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    """The exploration that a simulation or an export belongs to."""
    attempts: Mapped[int] = mapped_column(default=0)
    lease: Mapped[str | None] = mapped_column(String(32))
    """Drawn anew for each attempt. Only its holder may report on the job."""
    lease_expires_at: Mapped[datetime | None]
    progress: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    error: Mapped[str | None]
    calibration_id: Mapped[str | None] = mapped_column(ForeignKey("calibrations.id"))
    """A calibration job's result, which other jobs may share."""


# In a list's own order, so that a page is found and counted from the index alone.
Index("ix_jobs_listed", JobRow.kind, JobRow.created_at.desc(), JobRow.position, JobRow.id)


class ExplorationRow(Base):
    __tablename__ = "explorations"

    id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    clock_hz: Mapped[int] = mapped_column(BigInteger)
    adaptive_cycles: Mapped[int] = mapped_column(BigInteger)
    conventional_cycles: Mapped[int] = mapped_column(BigInteger)
    totals_basis: Mapped[str] = mapped_column(String(16))
    winners: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    summary: Mapped[bytes] = mapped_column(deferred=True)
    """The result without its rankings and models, as JSON under zlib."""


class StageRow(Base):
    __tablename__ = "stages"

    exploration_id: Mapped[str] = mapped_column(ForeignKey("explorations.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    calibration_id: Mapped[str] = mapped_column(ForeignKey("calibrations.id"), index=True)
    ranking: Mapped[bytes]
    """JSON under zlib. Rows are read a stage at a time, and one value is far quicker to write than thousands."""
    call_graphs: Mapped[bytes] = mapped_column(deferred=True)


class ResultRow(Base):
    """Of any kind of job whose result is read whole."""

    __tablename__ = "results"

    id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    headline: Mapped[str | None]
    """What lists say of it."""
    content: Mapped[bytes]
    """JSON under zlib."""


class UploadRow(Base):
    """A program that waits to be measured. It may hold secrets, so it goes when its job ends."""

    __tablename__ = "uploads"

    id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    content: Mapped[bytes]


class ExportRow(Base):
    """Kept only until the request that waits for it has had time to fetch it."""

    __tablename__ = "exports"

    id: Mapped[str] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
    file_name: Mapped[str | None]
    content: Mapped[bytes | None]
    refusal: Mapped[str | None]
    """In place of the file, what was wrong with the request."""


class CalibrationRow(Base):
    __tablename__ = "calibrations"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    created_at: Mapped[datetime]
    target: Mapped[str]
    """The first that it was made for. Targets that differ only in name or clock share it."""
    space: Mapped[str]
    basis: Mapped[str] = mapped_column(String(16))
    models: Mapped[bytes] = mapped_column(deferred=True)
    samples: Mapped[bytes] = mapped_column(deferred=True)
    """Both JSON under zlib."""


class CalibrationTargetRow(Base):
    """A target that uses a calibration."""

    __tablename__ = "calibration_targets"

    calibration_id: Mapped[str] = mapped_column(ForeignKey("calibrations.id", ondelete="CASCADE"), primary_key=True)
    target: Mapped[str] = mapped_column(primary_key=True)


class TargetRow(Base):
    __tablename__ = "targets"

    name: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[datetime]
    content: Mapped[bytes]
    review: Mapped[bytes | None] = mapped_column(deferred=True)
    """How a board's readings fitted, which a version with another library cannot work out. Both JSON under zlib."""


class CacheRow(Base):
    __tablename__ = "cache_entries"

    kind: Mapped[str] = mapped_column(String(32), primary_key=True)
    key: Mapped[str] = mapped_column(String(64), primary_key=True)
    created_at: Mapped[datetime] = mapped_column(index=True)
    content: Mapped[bytes]


class IdempotencyRow(Base):
    __tablename__ = "idempotency_keys"

    key: Mapped[str] = mapped_column(String(32), primary_key=True)
    request: Mapped[str] = mapped_column(String(32))
    """These two are hashes."""
    job_id: Mapped[str | None] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), index=True)
    batch_id: Mapped[str | None] = mapped_column(ForeignKey("batches.id", ondelete="CASCADE"), index=True)


class SignInRow(Base):
    """A browser's session."""

    __tablename__ = "sign_ins"

    key: Mapped[str] = mapped_column(String(64), primary_key=True)
    """An HMAC of its cookie under the token that it signed in with. Neither can be worked out from this."""
    origin: Mapped[str | None]
    """The service's address as that browser sees it."""
    expires_at: Mapped[datetime]
