"""Two explorations side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import page
from cyclescout.app.reports.charts.rankings import agreement
from cyclescout.app.reports.charts.shapes import Plot
from cyclescout.app.reports.repeat import circumstances
from cyclescout.app.storage.explorations import StoredExploration, load_stage, load_summary
from cyclescout.app.storage.listings import list_explorations
from cyclescout.explorer import Exploration, StageResult

router = APIRouter()
_OFFERED = 200
_NO_SETTINGS = ("description", "source", "readings")


@dataclass(frozen=True, slots=True)
class StagePair:
    a: StageResult
    b: StageResult
    chart: Plot | None


@router.get("/compare")
def compare(request: Request, service: TheService, a: str = "", b: str = "") -> Response:
    """Where one is not named, the newest other stands in."""
    with service.reading() as session:
        offered = list_explorations(session, limit=_OFFERED, status="succeeded").items
        a = a or next((each.id for each in offered if each.id != b), "")
        b = b or next((each.id for each in offered if each.id != a), "")
        if not (a and b):
            return page(request, "comparison.html", a=None)
        first, second = (load_summary(session, exploration_id=each) for each in (a, b))
        pairs = list(_shared_stages(session, first, second))
    choices = {each.id: each for each in (*offered, first, second)}.values()
    differences = _differences(first.result, second.result)
    return page(request, "comparison.html", a=first, b=second, choices=choices, pairs=pairs, differences=differences)


def _shared_stages(session: Session, a: StoredExploration, b: StoredExploration) -> Iterator[StagePair]:
    names = {stage.name for stage in b.result.stages}
    for name in (stage.name for stage in a.result.stages if stage.name in names):
        first, second = (load_stage(session, summary=each, name=name) for each in (a, b))
        yield StagePair(first, second, agreement(a.result, first, b.result, second))


def _differences(a: Exploration, b: Exploration) -> list[tuple[str, Any, Any]]:
    first, second = _settings(a), _settings(b)
    return [(key, first.get(key), second.get(key)) for key in first | second if first.get(key) != second.get(key)]


def _settings(result: Exploration) -> dict[str, Any]:
    made = result.provenance
    options = made.options.model_dump(mode="json", exclude={"seed"})
    return dict([*_leaves({"workload": made.workload, "target": made.target, **options}), *circumstances(result)])


def _leaves(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each setting under its dotted path."""
    for key, value in table.items():
        if key in _NO_SETTINGS:
            continue
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = {str(each.get("name", place)): each for place, each in enumerate(value, 1)}
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, ", ".join(map(str, value)) if isinstance(value, list) else value
