"""`release/test_stored.py` opens a release's SQLite file. This upgrades rows of the first tables on both databases."""

from datetime import UTC, datetime
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

import cyclescout.alembic
from cyclescout.app.settings import Settings
from cyclescout.app.storage.calibrations import load_calibration_listing
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.jobs import load_job
from cyclescout.app.storage.listings import list_jobs
from cyclescout.app.storage.tables import ResultRow

NOW = datetime.now(UTC)
JOB = {"status": "succeeded", "created_at": NOW, "spec": b"", "position": 0, "attempts": 1}
TOTALS = {"clock_hz": 1, "adaptive_cycles": 1, "conventional_cycles": 1, "totals_basis": "simulated"}
FIT = {"space": "modern", "basis": "simulated", "models": b"", "samples": b""}
ROWS = [
    ("calibrations", FIT | {"id": "ca", "created_at": NOW, "target": "first"}),
    ("jobs", JOB | {"id": "a", "kind": "exploration", "workload": "rsa", "target": "second", "bits": 3072, "seed": 7}),
    ("jobs", JOB | {"id": "b", "kind": "calibration", "target": "third", "calibration_id": "ca"}),
    ("jobs", JOB | {"id": "c", "kind": "study", "target": "4w"}),
    ("jobs", JOB | {"id": "d", "kind": "simulation", "target": "second", "parent_id": "a"}),
    ("studies", {"id": "c", "headline": "Its answer.", "result": b"studied"}),
    ("simulations", {"id": "d", "result": b"simulated"}),
    ("explorations", TOTALS | {"id": "a", "winners": [], "summary": b""}),
    ("stages", {"exploration_id": "a", "position": 0, "calibration_id": "ca", "ranking": b"", "call_graphs": b""}),
]


def test_old_jobs_keep_their_results_and_get_names_and_old_calibrations_all_their_targets(new_database_url):
    settings, config, tables = Settings(new_database_url()), Config(), MetaData()
    config.set_main_option("script_location", str(Path(cyclescout.alembic.__file__).parent))
    with Database(settings, migrate=False).migrating() as session:
        config.attributes["connection"] = session.connection()
        command.upgrade(config, "0001")
        tables.reflect(session.connection())
        for table, row in ROWS:
            session.execute(tables.tables[table].insert().values(row))

    with Database(settings).transaction() as session:
        assert load_job(session, job_id="a").name == "rsa on second, 3072 bits, seed 7"
        assert load_calibration_listing(session, calibration_id="ca").targets == ("first", "second", "third")
        assert [session.get(ResultRow, job_id).content for job_id in "cd"] == [b"studied", b"simulated"]
        assert [job.headline for job in list_jobs(session, kind="study", limit=9).items] == ["Its answer."]
