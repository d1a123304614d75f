"""Reports as JSON. Fields may be added under one version; a change of name or meaning raises it."""

from dataclasses import dataclass
from typing import Any, Final, Literal

from pydantic import TypeAdapter
from pydantic_core import to_json

from cyclescout.app.reports.matrix import BatchResults
from cyclescout.app.storage.batches import Batch
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.jobs import Job
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.explorer import Exploration
from cyclescout.explorer.study import Study

SCHEMA_VERSION: Final = 1


@dataclass(frozen=True)
class ExplorationReport(Exploration, Job):
    """What `show --json` prints, and the version."""

    kind: Literal["exploration"]
    schema_version: Literal[1]


@dataclass(frozen=True, kw_only=True)
class BatchReport(Batch):
    kind: Literal["batch"]
    schema_version: Literal[1]
    results: dict[str, Exploration]
    """Of the members that have succeeded, by id, without their rankings and models."""


@dataclass(frozen=True)
class StudyReport(Study, Job):
    """What `study --json` prints, and the version."""

    kind: Literal["study"]
    schema_version: Literal[1]


def of_exploration(stored: StoredExploration) -> bytes:
    return to_json({"schema_version": SCHEMA_VERSION, **stored.as_json()}) + b"\n"


def of_batch(found: BatchResults) -> bytes:
    report = BatchReport(**vars(found.batch), kind="batch", schema_version=SCHEMA_VERSION, results=found.results)
    return TypeAdapter(BatchReport).dump_json(report) + b"\n"


def of_study(stored: StoredStudy) -> bytes:
    return to_json({"schema_version": SCHEMA_VERSION, **stored.as_json()}) + b"\n"


def schema() -> dict[str, Any]:
    """The JSON Schema of all three."""
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"Cyclescout report {SCHEMA_VERSION}"}
    return head | TypeAdapter(ExplorationReport | BatchReport | StudyReport).json_schema(mode="serialization")
