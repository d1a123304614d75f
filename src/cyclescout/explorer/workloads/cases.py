"""A stage whose space follows from a setting or a key. Each of its cases is kept as a stage of its own."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from cyclescout.explorer.spaces.space import Placement, Stage

MAX_CASES = 16
_COMMON_KEYS = {"name", *Placement.model_fields} - {"takes"}


def with_cases_written_out(tables: Any) -> Any:
    if not isinstance(tables, list):
        return tables
    return [written for table in tables for written in _written_out(table)]


def _written_out(table: Any) -> Iterator[Any]:
    if not isinstance(table, dict) or "cases" not in table:
        yield table
        return
    common = dict(table)
    cases, setting, when = common.pop("cases"), common.get("chosen_by"), common.get("when", {})
    if not isinstance(setting, str) or not isinstance(when, dict):
        raise ValueError("cases: expected the name of a setting in chosen_by, and a table in any when")
    if not isinstance(cases, dict) or not 0 < len(cases) <= MAX_CASES:
        raise ValueError(f"cases: expected a table for each of 1 to {MAX_CASES} values of {setting[:64]}")
    for value, case in cases.items():
        if not isinstance(case, dict) or case.keys() & _COMMON_KEYS:
            raise ValueError(f"cases.{value[:64]}: expected a table with none of {', '.join(sorted(_COMMON_KEYS))}")
        # The keys of a table are text, whatever the setting is.
        yield common | case | {"when": when | {setting: int(value) if value.isdecimal() else value}}


def grouped_cases(stages: Iterable[Stage]) -> list[list[Stage]]:
    """A stage without cases stands alone."""

    def identity(stage: Stage) -> object:
        conditions = {name: value for name, value in stage.when.items() if name != stage.chosen_by}
        return (stage.name, stage.chosen_by, conditions, stage.unless) if stage.chosen_by else object()

    return [list(cases) for _, cases in groupby(stages, identity)]
