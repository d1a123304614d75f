"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "calibrations",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("space", sa.Text, nullable=False),
        sa.Column("basis", sa.String(16), nullable=False),
        sa.Column("models", sa.LargeBinary, nullable=False),
        sa.Column("samples", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_calibrations"),
    )
    op.create_table(
        "explorations",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("workload", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("adaptive_cycles", sa.BigInteger),
        sa.Column("conventional_cycles", sa.BigInteger),
        sa.Column("totals_basis", sa.String(16)),
        sa.Column("summary", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_explorations"),
    )
    op.create_table(
        "stages",
        sa.Column("exploration_id", sa.String(32), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("calibration_id", sa.String(32), nullable=False, index=True),
        sa.Column("ranking", sa.LargeBinary, nullable=False),
        sa.Column("call_graphs", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("exploration_id", "position", name="pk_stages"),
        sa.ForeignKeyConstraint(
            ["exploration_id"], ["explorations.id"], name="fk_stages_exploration_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["calibration_id"], ["calibrations.id"], name="fk_stages_calibration_id"),
    )
