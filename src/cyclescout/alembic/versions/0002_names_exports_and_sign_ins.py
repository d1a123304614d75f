"""Jobs' names and origins, batches' leases, exports, uploads, sign-ins, one table of results, calibrations' targets."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ID = sa.String(32)
_MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("jobs", sa.Column("name", sa.Text, nullable=False, server_default=""))
    op.add_column("jobs", sa.Column("origin", sa.Text))
    op.add_column("batches", sa.Column("lease_expires_at", _MOMENT))
    op.drop_index("ix_jobs_kind_created_at", "jobs")
    op.create_index("ix_jobs_listed", "jobs", ["kind", sa.text("created_at DESC"), "position", "id"])
    op.create_table(
        "results",
        sa.Column("id", _ID, nullable=False),
        sa.Column("headline", sa.Text),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_results"),
        sa.ForeignKeyConstraint(["id"], ["jobs.id"], name="fk_results_id", ondelete="CASCADE"),
    )
    op.execute(
        """
        INSERT INTO results (id, headline, content)
        SELECT id, headline, result FROM studies UNION ALL SELECT id, NULL, result FROM simulations
        """
    )
    op.drop_table("studies")
    op.drop_table("simulations")
    op.create_table(
        "exports",
        sa.Column("id", _ID, nullable=False),
        sa.Column("file_name", sa.Text),
        sa.Column("content", sa.LargeBinary),
        sa.Column("refusal", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_exports"),
        sa.ForeignKeyConstraint(["id"], ["jobs.id"], name="fk_exports_id", ondelete="CASCADE"),
    )
    op.create_table(
        "uploads",
        sa.Column("id", _ID, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_uploads"),
        sa.ForeignKeyConstraint(["id"], ["jobs.id"], name="fk_uploads_id", ondelete="CASCADE"),
    )
    op.create_table(
        "sign_ins",
        sa.Column("key", sa.String(64), nullable=False),
        sa.Column("origin", sa.Text),
        sa.Column("expires_at", _MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_sign_ins"),
    )
    op.create_table(
        "calibration_targets",
        sa.Column("calibration_id", _ID, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("calibration_id", "target", name="pk_calibration_targets"),
        sa.ForeignKeyConstraint(
            ["calibration_id"], ["calibrations.id"], name="fk_calibration_targets_calibration_id", ondelete="CASCADE"
        ),
    )
    op.execute(
        """
        INSERT INTO calibration_targets (calibration_id, target)
        SELECT id, target FROM calibrations
        UNION SELECT calibration_id, target FROM jobs WHERE calibration_id IS NOT NULL
        UNION SELECT stages.calibration_id, jobs.target FROM stages JOIN jobs ON jobs.id = stages.exploration_id
        """
    )
