"""Reports as JSON. Later versions only add fields."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic_core import to_json

from cyclescout.app.reports.matrix import BatchResults
from cyclescout.app.storage.batches import Batch
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.jobs import Job
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.common.errors import InputError
from cyclescout.explorer import Exploration
from cyclescout.explorer.result_files import SCHEMA_VERSION, as_result, read_result_table
from cyclescout.explorer.study import Study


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


def is_file_name(given: str) -> bool:
    """Where a command takes an id or a report. No id has a dot or a slash."""
    return "." in given or "/" in given


def read(path: Path) -> StoredExploration | StoredStudy:
    table = read_result_table(path, "exploration", "study")
    job = vars(as_result(Job, table, str(path)))
    if table["kind"] == "study":
        return StoredStudy(**job, result=as_result(Study, table, str(path)))
    return StoredExploration(**job, result=as_result(Exploration, table, str(path)))


@contextmanager
def blaming_file(given: str) -> Iterator[None]:
    """Around the use of what `given` names. An edited report may have every field, and still contradict itself."""
    try:
        yield
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        if not is_file_name(given):
            raise
        raise InputError(f"{given} is damaged: its parts do not agree ({error!r:.100}).") from None


def schema() -> dict[str, Any]:
    """The JSON Schema of all three."""
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"Cyclescout report {SCHEMA_VERSION}"}
    return head | TypeAdapter(ExplorationReport | BatchReport | StudyReport).json_schema(mode="serialization")
