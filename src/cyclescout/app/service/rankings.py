"""Filters and sorts a stage's rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Literal, get_type_hints

from cyclescout.app.errors import blaming
from cyclescout.common.errors import unknown_name
from cyclescout.explorer.analysis.front import pareto_front
from cyclescout.explorer.results import Row, StageResult
from cyclescout.explorer.spaces.space import Axis, Parameters, Value

_SORTABLE = (int, float, str, bool, int | None, float | None)
SORT_FIELDS = ("cycles", *(name for name, kind in get_type_hints(Row).items() if kind in _SORTABLE))
"""A ranking can be sorted by these, and by any axis."""


@dataclass(frozen=True)
class RankingQuery:
    sort: str = "rank"
    """A minus sign before it puts the greatest first. Rows that lack the figure come last either way."""
    axes: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    """For some axes, the values to keep."""
    deployable: bool | None = None
    max_ram_bytes: int | None = None
    max_code_bytes: int | None = None
    front: Literal["ram", "code"] | None = None
    """Of the rows that pass the filters, keep those that no other beats on both cycles and this size."""


def select_rows(stage: StageResult, query: RankingQuery) -> list[Row]:
    matches = _parameter_filter(stage.axes, query.axes)
    rows = [
        row
        for row in stage.ranking
        if matches(row.parameters)
        and query.deployable in (None, row.deployable)
        and _is_within(row.ram_bytes, query.max_ram_bytes)
        and _is_within(row.code_bytes, query.max_code_bytes)
    ]
    if query.front:
        rows = pareto_front(rows, attrgetter(f"{query.front}_bytes"))
    key = _sort_key(stage.axes, query.sort.removeprefix("-"))
    ordered = sorted((row for row in rows if key(row) is not None), key=key, reverse=query.sort.startswith("-"))
    return ordered + [row for row in rows if key(row) is None]


def _is_within(figure: int | None, limit: int | None) -> bool:
    return limit is None or (figure is not None and figure <= limit)


def _parameter_filter(axes: Iterable[Axis], chosen: Mapping[str, Sequence[Value]]) -> Callable[[Parameters], bool]:
    declared = {axis.name: axis for axis in axes}
    with blaming("axis"):
        for name in chosen.keys() - declared.keys():
            raise unknown_name("axis", name, declared)
        wanted = {name: set(map(declared[name].value_named, values)) for name, values in chosen.items()}
    return lambda parameters: not wanted or all(parameters.get(name) in values for name, values in wanted.items())


def _sort_key(axes: Sequence[Axis], name: str) -> Callable[[Row], Any]:
    if name in SORT_FIELDS:
        return attrgetter(name)
    for axis in axes:
        if axis.name == name:
            places = {choice.value: place for place, choice in enumerate(axis.choices)}
            return lambda row: places.get(row.parameters.get(name, ""))
    with blaming("sort"):
        raise unknown_name("sort key", name, (*SORT_FIELDS, *(axis.name for axis in axes)))
