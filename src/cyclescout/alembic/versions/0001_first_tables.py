"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ID = sa.String(32)
_WORD = sa.String(16)
_MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "calibrations",
        _required("id", _ID),
        _required("created_at", _MOMENT),
        _required("target", sa.Text),
        _required("space", sa.Text),
        _required("basis", _WORD),
        _required("models", sa.LargeBinary),
        _required("samples", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_calibrations"),
    )
    op.create_table(
        "batches",
        _required("id", _ID),
        _required("created_at", _MOMENT, index=True),
        _required("name", sa.Text),
        sa.Column("sweep", sa.JSON),
        sa.PrimaryKeyConstraint("id", name="pk_batches"),
    )
    op.create_table(
        "jobs",
        _required("id", _ID),
        _required("kind", _WORD),
        _required("status", _WORD),
        _required("created_at", _MOMENT),
        sa.Column("started_at", _MOMENT),
        sa.Column("finished_at", _MOMENT),
        _required("spec", sa.LargeBinary),
        sa.Column("workload", sa.Text),
        _required("target", sa.Text),
        sa.Column("seed", sa.BigInteger),
        sa.Column("bits", sa.Integer),
        sa.Column("batch_id", _ID, index=True),
        _required("position", sa.Integer),
        sa.Column("point", sa.JSON),
        sa.Column("parent_id", _ID, index=True),
        _required("attempts", sa.Integer),
        sa.Column("lease", _ID),
        sa.Column("lease_expires_at", _MOMENT),
        sa.Column("progress", sa.JSON),
        sa.Column("error", sa.Text),
        sa.Column("calibration_id", _ID),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        _reference("jobs", "batch_id", "batches"),
        _reference("jobs", "parent_id", "jobs"),
        _reference("jobs", "calibration_id", "calibrations", ondelete=None),
        sa.Index("ix_jobs_kind_created_at", "kind", "created_at"),
        sa.Index("ix_jobs_status_created_at", "status", "created_at"),
    )
    op.create_table(
        "explorations",
        _required("id", _ID),
        _required("clock_hz", sa.BigInteger),
        _required("adaptive_cycles", sa.BigInteger),
        _required("conventional_cycles", sa.BigInteger),
        _required("totals_basis", _WORD),
        _required("winners", sa.JSON),
        _required("summary", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_explorations"),
        _reference("explorations", "id", "jobs"),
    )
    op.create_table(
        "stages",
        _required("exploration_id", _ID),
        _required("position", sa.Integer),
        _required("calibration_id", _ID, index=True),
        _required("ranking", sa.LargeBinary),
        _required("call_graphs", sa.LargeBinary),
        sa.PrimaryKeyConstraint("exploration_id", "position", name="pk_stages"),
        _reference("stages", "exploration_id", "explorations"),
        _reference("stages", "calibration_id", "calibrations", ondelete=None),
    )
    op.create_table(
        "simulations",
        _required("id", _ID),
        _required("result", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_simulations"),
        _reference("simulations", "id", "jobs"),
    )
    op.create_table(
        "studies",
        _required("id", _ID),
        _required("headline", sa.Text),
        _required("result", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_studies"),
        _reference("studies", "id", "jobs"),
    )
    op.create_table(
        "targets",
        _required("name", sa.Text),
        _required("created_at", _MOMENT),
        _required("content", sa.LargeBinary),
        sa.Column("review", sa.LargeBinary),
        sa.PrimaryKeyConstraint("name", name="pk_targets"),
    )
    op.create_table(
        "cache_entries",
        _required("kind", sa.String(32)),
        _required("key", sa.String(64)),
        _required("created_at", _MOMENT, index=True),
        _required("content", sa.LargeBinary),
        sa.PrimaryKeyConstraint("kind", "key", name="pk_cache_entries"),
    )
    op.create_table(
        "idempotency_keys",
        _required("key", _ID),
        _required("request", _ID),
        sa.Column("job_id", _ID, index=True),
        sa.Column("batch_id", _ID, index=True),
        sa.PrimaryKeyConstraint("key", name="pk_idempotency_keys"),
        _reference("idempotency_keys", "job_id", "jobs"),
        _reference("idempotency_keys", "batch_id", "batches"),
    )


def _required(name: str, kind: Any, *, index: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, index=index)


def _reference(table: str, column: str, other: str, ondelete: str | None = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{other}.id"], name=f"fk_{table}_{column}", ondelete=ondelete)
