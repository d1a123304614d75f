"""Which rows of a ranking a page shows, and in what order. All of it stands in the URL."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, Self

from cyclescout.app.dashboard.rendering import Fields, url
from cyclescout.app.dashboard.typed_text import AXIS_PREFIX, amount, ticked_axes
from cyclescout.app.reports.columns import FIGURES
from cyclescout.app.service.rankings import SORT_FIELDS, RankingQuery, select_rows
from cyclescout.common.errors import InputError
from cyclescout.explorer import Exploration, Row, StageResult
from cyclescout.explorer.analysis import varying_axes
from cyclescout.explorer.spaces.space import Axis, Value


@dataclass(frozen=True)
class RankingView:
    stage: str
    axes: dict[str, list[Value]]
    limits: dict[str, float]
    """The most that a row may have in a column, by the column's name."""
    deployable_only: bool
    search: str
    sort: str
    """A minus sign before it puts the greatest first."""

    @classmethod
    def of(cls, query: Fields, result: Exploration) -> Self:
        limits = {}
        for column in FIGURES:
            if column.is_number and (text := query.get(f"max_{column.name}", "").strip()):
                if isinstance(limit := amount(column.name, text), str):
                    raise InputError(f"The limit on {column.heading} must be a number, not {text[:40]!r}.")
                limits[column.name] = limit
        return cls(
            stage=query.get("stage") or result.stages[0].name,
            axes=ticked_axes(query),
            limits=limits,
            deployable_only=bool(query.get("deployable")),
            search=query.get("search", "").strip(),
            sort=query.get("sort") or "rank",
        )

    @property
    def is_filtered(self) -> bool:
        return bool(self.axes or self.limits or self.deployable_only or self.search)

    def filtered(self, stage: StageResult) -> list[Row]:
        """In the order of their ranks."""
        rows = select_rows(stage, RankingQuery(axes=self.axes, deployable=self.deployable_only or None))
        for column in FIGURES:
            if (limit := self.limits.get(column.name)) is not None:
                rows = [row for row in rows if (value := column.number(row)) is not None and value <= limit]
        labels = {(axis.name, one.value): one.label.lower() for axis in stage.axes for one in axis.choices}
        for term in _terms(self.search, labels.values()):
            labelled = {pair for pair, label in labels.items() if term in label}
            rows = [row for row in rows if term in row.config or not labelled.isdisjoint(row.parameters.items())]
        return rows

    def ordered(self, stage: StageResult, rows: list[Row]) -> list[Row]:
        """Rows that lack the figure come last either way."""
        columns = {column.name: column for column in FIGURES}
        if (column := columns.get(self.sort.removeprefix("-"))) is None:
            return select_rows(replace(stage, ranking=tuple(rows)), RankingQuery(sort=self.sort))
        keyed: list[tuple[Any, Row]] = [(column.value(row), row) for row in rows]
        known = sorted((pair for pair in keyed if pair[0] is not None), key=itemgetter(0), reverse=self.sort[0] == "-")
        return [row for _, row in known] + [row for value, row in keyed if value is None]

    def offered_axes(self, stage: StageResult) -> list[Axis]:
        """Those on which the rows differ, and in full any that a filter names, so that it can be lifted."""
        offered = {axis.name: axis for axis in varying_axes(stage.axes, stage.ranking)}
        for axis in (axis for axis in stage.axes if axis.name in self.axes):
            values = {str(choice.value) for choice in offered[axis.name].choices} if axis.name in offered else set()
            if not values.issuperset(self.axes[axis.name]):
                offered[axis.name] = axis
        return list(offered.values())

    def of_stage(self, stage: StageResult) -> Self:
        """With the filters and the order that mean something there."""
        values = {axis.name: {str(choice.value) for choice in axis.choices} for axis in stage.axes}
        axes = {name: ticked for name, ticked in self.axes.items() if values.get(name, set()).issuperset(ticked)}
        can_sort = self.sort.removeprefix("-") in (*SORT_FIELDS, *values, *(column.name for column in FIGURES))
        return replace(self, stage=stage.name, axes=axes, sort=self.sort if can_sort else "rank")

    @property
    def unfiltered(self) -> Self:
        return replace(self, axes={}, limits={}, deployable_only=False, search="")

    def address(self, path: str, *, page: int = 1, sort: str | None = None) -> str:
        sort = sort or self.sort
        return url(
            path,
            stage=self.stage,
            **{AXIS_PREFIX + name: values for name, values in self.axes.items()},
            **{f"max_{name}": limit for name, limit in self.limits.items()},
            deployable="yes" if self.deployable_only else None,
            search=self.search,
            sort=None if sort == "rank" else sort,
            page=None if page == 1 else page,
        )


def _terms(search: str, labels: Collection[str]) -> Iterator[str]:
    """Its words. Those that stand together in a label stay together, so "no cache" is one term."""
    term = ""
    for word in search.lower().replace('"', " ").split():
        longer = f"{term} {word}".strip()
        if term and not any(longer in label for label in labels):
            yield term
            longer = word
        term = longer
    if term:
        yield term
