"""Reports as JSON. Later versions only add fields."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic_core import to_json

from cyclescout.app.reports.batch_verdict import batch_verdict
from cyclescout.app.reports.matrix import BatchResults
from cyclescout.app.reports.schemes import ComparedScheme, compared_schemes
from cyclescout.app.storage.batches import Batch
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.jobs import JOB_FIELDS, Job
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.app.storage.results import Stored
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.explorer import Exploration, Measurement
from cyclescout.explorer.results import Verdict
from cyclescout.explorer.results.files import SCHEMA_VERSION, as_result, read_result_table
from cyclescout.explorer.study.results import Study


@dataclass(frozen=True)
class ExplorationReport(Exploration, Job):
    """What `show --json` prints, and the version."""

    kind: Literal["exploration"]
    schema_version: Literal[1]


@dataclass(frozen=True, kw_only=True)
class BatchReport(Batch):
    kind: Literal["batch"]
    schema_version: Literal[1]
    verdict: Verdict
    schemes: list[ComparedScheme]
    results: dict[str, Exploration]
    """Of the members that have succeeded, by id, without their rankings and models."""


@dataclass(frozen=True)
class StudyReport(Study, Job):
    """What `study --json` prints, and the version."""

    kind: Literal["study"]
    schema_version: Literal[1]


@dataclass(frozen=True, kw_only=True)
class MeasurementReport(Measurement, Job):
    """What `measure --json` prints, and the version."""

    kind: Literal["measurement"]
    schema_version: Literal[1]


def _of_stored(stored: Stored[Any]) -> bytes:
    return to_json({"schema_version": SCHEMA_VERSION, **stored.as_json()}) + b"\n"


of_exploration = of_study = of_measurement = _of_stored


def of_batch(found: BatchResults) -> bytes:
    report = BatchReport(
        **vars(found.batch),
        kind="batch",
        schema_version=SCHEMA_VERSION,
        verdict=batch_verdict(found),
        schemes=compared_schemes(found),
        results=found.results,
    )
    return TypeAdapter(BatchReport).dump_json(report) + b"\n"


def read(path: Path) -> StoredExploration | StoredStudy | StoredMeasurement:
    table = read_result_table(path, "exploration", "study", "measurement")
    if table["kind"] == "measurement" and "id" not in table:
        # Version 0.1.0 did not store them.
        written_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        known = {"id": "", "name": "", "attempts": 1, "created_at": written_at, "workload": table.get("function")}
        table = dict.fromkeys(JOB_FIELDS) | known | table
    job = vars(as_result(Job, table, str(path)))
    if table["kind"] == "study":
        return StoredStudy(**job, result=as_result(Study, table, str(path)))
    if table["kind"] == "measurement":
        return StoredMeasurement(**job, result=as_result(Measurement, table, str(path)))
    return StoredExploration(**job, result=as_result(Exploration, table, str(path)))


def schema() -> dict[str, Any]:
    """The JSON Schema of them all."""
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"Cyclescout report {SCHEMA_VERSION}"}
    reports = ExplorationReport | BatchReport | StudyReport | MeasurementReport
    return head | TypeAdapter(reports).json_schema(mode="serialization")
