"""The explorer's constant-time winners, exported. Each cost is that of the exported files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from unittest.mock import patch

from cyclescout.explorer import Options, explore, simulate
from cyclescout.explorer.results import AlternativeRow, Exploration, Row
from cyclescout.export import Figures, export_c
from cyclescout.families.libraries.compiling import gcc_for
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.cross import GCC_VARIABLES


@dataclass(frozen=True)
class Cost:
    """Of one operation. RAM is stack and workspace, without the key."""

    cycles: int
    instructions: int
    ram_bytes: int
    code_bytes: int


@dataclass(frozen=True)
class Exported:
    config: str
    cost: Cost
    """Its code includes the stored constants, as a row's does."""
    cycles_off_percent: float
    code_off_percent: float


@dataclass(frozen=True)
class Ours:
    private: Exported
    checked: Exported
    public: Exported
    small: Exported | None
    """The fastest private operation within the RAM and code of `bearssl`."""
    bearssl: AlternativeRow
    with_gcc: dict[str, Cost]
    """The first and third of those, by stage, built with the libraries' compiler in place of the bundled clang."""


def measure_ours(target: Target, bits: int, bearssl: AlternativeRow) -> Ours:
    axes = {
        "timing": ["constant"],
        "crt": ["garner"],
        "exponentiation": ["binary", "ladder", *(f"window{n}" for n in range(1, 7))],
    }
    result = explore("rsa", target, Options(bits=bits, verify=0, axes=axes, include_unsafe=True))
    public, private = (stage.ranking for stage in result.stages)
    hiding = [row for row in private if row.parameters["exponentiation"] != "binary"]
    bare, checked = ([row for row in hiding if row.parameters["check"] == each] for each in ("no", "yes"))

    def first(stage: str, rows: Iterable[Row], limit: AlternativeRow | None = None) -> Exported | None:
        every = (_exported(result, target, stage, row) for row in rows)
        return next((each for each in every if each and _fits(each.cost, limit)), None)

    fastest = first("private", bare), first("private", checked), first("public", public)
    # Exports are slow to test, so rows that leave no room for the wrapper are not tried.
    own, row = fastest[0].cost, result.stage_named("private").row_named(fastest[0].config)
    ram_bytes = bearssl.ram_bytes - (own.ram_bytes - row.ram_bytes)
    room = replace(bearssl, ram_bytes=ram_bytes, code_bytes=bearssl.code_bytes - (own.code_bytes - row.code_bytes))
    small = first("private", (row for row in bare if _fits(row, room)), bearssl)
    with patch.dict(os.environ, dict.fromkeys(GCC_VARIABLES.values(), gcc_for(target.instruction_set).path)):
        bundle = export_c(result, {"private": fastest[0].config, "public": fastest[2].config}, allow_undeployable=True)
    passed = (stage for stage, row in bundle.rows.items() if row.constant_time != "failed")
    return Ours(*fastest, small, bearssl, {stage: _cost(bundle.figures[stage]) for stage in passed})


def _cost(own: Figures) -> Cost:
    return Cost(own.cycles, own.instructions, own.workspace_bytes + own.stack_bytes, own.code_bytes + own.stored_bytes)


def _fits(own: Row | Cost, limit: AlternativeRow | None) -> bool:
    return limit is None or (own.ram_bytes <= limit.ram_bytes and own.code_bytes <= limit.code_bytes)


def _exported(result: Exploration, target: Target, stage: str, row: Row) -> Exported | None:
    """None if it fails the constant-time test. Leaving out the check makes a row undeployable, but is only fair."""
    bundle = export_c(result, {stage: row.config}, allow_undeployable=True)
    if bundle.rows[stage].constant_time == "failed":
        return None
    cost = _cost(bundle.figures[stage])
    row_cycles = simulate("rsa", target, stage, row.config, result.provenance.options).cycles
    errors = (
        100 * abs(ours / rows - 1) for ours, rows in ((cost.cycles, row_cycles), (cost.code_bytes, row.code_bytes))
    )
    return Exported(row.config, cost, *errors)
