"""The tables. A change here needs a migration in `cyclescout/alembic/versions`."""

from datetime import datetime

from sqlalchemy import BigInteger, DateTime, ForeignKey, LargeBinary, MetaData, String, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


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


class ExplorationRow(Base):
    __tablename__ = "explorations"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    created_at: Mapped[datetime] = mapped_column(DateTime(timezone=True), index=True)
    status: Mapped[str] = mapped_column(String(16))
    workload: Mapped[str] = mapped_column(Text)
    target: Mapped[str] = mapped_column(Text)
    seed: Mapped[int] = mapped_column(BigInteger)
    adaptive_cycles: Mapped[int | None] = mapped_column(BigInteger)
    conventional_cycles: Mapped[int | None] = mapped_column(BigInteger)
    totals_basis: Mapped[str | None] = mapped_column(String(16))
    summary: Mapped[bytes | None] = mapped_column(LargeBinary, deferred=True)
    """The result without its rankings and models, as JSON under zlib."""


class StageRow(Base):
    __tablename__ = "stages"

    exploration_id: Mapped[str] = mapped_column(ForeignKey("explorations.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    calibration_id: Mapped[str] = mapped_column(ForeignKey("calibrations.id"), index=True)
    ranking: Mapped[bytes] = mapped_column(LargeBinary)
    """JSON under zlib. Rows are read a stage at a time, and one value is far quicker to write than thousands."""
    call_graphs: Mapped[bytes] = mapped_column(LargeBinary, deferred=True)


class CalibrationRow(Base):
    __tablename__ = "calibrations"

    id: Mapped[str] = mapped_column(String(32), primary_key=True)
    created_at: Mapped[datetime] = mapped_column(DateTime(timezone=True))
    target: Mapped[str] = mapped_column(Text)
    """The first that it was made for. Targets that differ only in name or clock share it."""
    space: Mapped[str] = mapped_column(Text)
    basis: Mapped[str] = mapped_column(String(16))
    models: Mapped[bytes] = mapped_column(LargeBinary, deferred=True)
    samples: Mapped[bytes] = mapped_column(LargeBinary, deferred=True)
    """Both JSON under zlib."""
