"""Reports as CSV: one flat table, which a spreadsheet opens as it is."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from io import StringIO

from cyclescout.app.reports.columns import FIGURES, Cell
from cyclescout.app.reports.matrix import BatchResults
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.explorer import Exploration, Row, StageResult
from cyclescout.explorer.results import Verdict
from cyclescout.explorer.study.results import ALL_INSTRUCTIONS, Finding

_FORMULA_STARTS = ("=", "+", "-", "@")
_NESTED = ("gains", "bottlenecks", "mix", "predictability")


def of_exploration(stored: StoredExploration) -> bytes:
    """A line for each row of each stage. The first also has the verdict."""
    result = stored.result
    lines: list[dict[str, Cell]] = [
        {"workload": result.workload, "target": result.target, "seed": result.seed, **line}
        for stage in result.stages
        for line in _lines(stage, [*stage.ranking, *([] if stage.conventional.rank else [stage.conventional])])
    ]
    lines[0] |= _verdict_cells(result.verdict) | _protocol_cells(result)
    return _table(lines)


def of_batch(found: BatchResults) -> bytes:
    """A line for each stage's winner in each member, or one for a member without a result."""
    lines = []
    areas = {design.id: design.area for design in found.batch.sweep.designs} if found.batch.sweep else {}
    for member in found.batch.members:
        head: dict[str, Cell] = {"exploration_id": member.id, **member.point, "status": member.status}
        head |= {"error": member.error, "total_ms": member.adaptive_ms, "total_cycles": member.adaptive_cycles}
        head |= {"total_basis": member.totals_basis, "total_saving_percent": member.saving_percent}
        head |= {"area": areas.get(member.id)} if any(areas.values()) else {}
        result = found.results.get(member.id)
        head["fits"] = result.footprint.fits if result else None
        winners = [line for stage in result.stages for line in _lines(stage, [stage.winner])] if result else []
        # A sweep may be called as an axis is: `cache`, say.
        named = [
            {f"winner_{name}" if name in head else name: cell for name, cell in winner.items()} for winner in winners
        ]
        if result:
            named[0] |= _verdict_cells(result.verdict) | _protocol_cells(result)
        lines += [head | winner for winner in named or [{}]]
    return _table(lines)


def _protocol_cells(result: Exploration) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    if wire := result.wire_bytes:
        cells |= {"wire_sent_bytes": wire.sent, "wire_received_bytes": wire.received, "wire_ms": result.wire_ms}
    for setting, scheme in result.schemes.items():
        cells |= {f"{setting}_scheme": scheme.title, f"{setting}_security_bits": scheme.security_bits}
        cells[f"{setting}_is_post_quantum"] = scheme.is_post_quantum
        cells |= {f"{name.replace(' ', '_')}_bytes": size for name, size in scheme.sizes.items()}
    if cells:
        footprint = result.footprint
        cells |= {"total_ram_bytes": footprint.needed_ram_bytes, "total_code_bytes": footprint.needed_code_bytes}
    return cells


def _verdict_cells(verdict: Verdict) -> dict[str, Cell]:
    sections = {f"verdict_{title.lower()}": " ".join(sentences) for title, sentences in verdict.sections.items()}
    return {"standing": verdict.standing, "verdict": verdict.headline, **sections}


def of_study(stored: StoredStudy) -> bytes:
    """A line for each kernel on each machine."""
    study = stored.result
    head: dict[str, Cell] = {"baseline": study.baseline, "basis": study.basis}
    instructions = (*study.instruction_descriptions, ALL_INSTRUCTIONS)
    lines = [
        {"kernel": kernel.name, "target": found.target, **head, **_figures(found, instructions)}
        for kernel in study.kernels
        for found in kernel.findings
    ]
    return _table(lines)


def of_measurement(stored: StoredMeasurement) -> bytes:
    """A line for each function that ran. The first also has the verdict."""
    result = stored.result
    head: dict[str, Cell] = {"function": result.function, "target": result.target, "basis": result.basis}
    lines = [head | asdict(function) for function in result.functions]
    lines[0] |= _verdict_cells(result.verdict)
    return _table(lines)


def _figures(found: Finding, instructions: Iterable[str]) -> dict[str, Cell]:
    predictability = asdict(found.predictability) if found.predictability else {}
    return {
        **{name: cell for name, cell in asdict(found).items() if name not in _NESTED},
        **{f"gain_{name}": gain.speed_up if (gain := found.gain_of(name)) else None for name in instructions},
        **{f"cycles_with_{bottleneck.limit}": bottleneck.cycles for bottleneck in found.bottlenecks},
        **{f"mix_{operation}": count for operation, count in found.mix.items()},
        **{f"predictable_{name}": share for name, share in predictability.items()},
    }


def _lines(stage: StageResult, rows: Iterable[Row]) -> list[dict[str, Cell]]:
    return [
        {
            "stage": stage.name,
            "rank": row.rank or None,
            "config": row.config,
            "program": row.program,
            "conventional": row.config == stage.conventional.config,
            **{column.name: column.value(row) for column in FIGURES},
            "warnings": " ".join(row.warnings),
            "broken_limits": " ".join(row.broken_limits),
            **row.parameters,
        }
        for row in rows
    ]


def _table(lines: Sequence[Mapping[str, Cell]]) -> bytes:
    names = list(dict.fromkeys(name for line in lines for name in line))
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, names))
    writer.writerows([_cell(line.get(name)) for name in names] for line in lines)
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: Cell) -> Cell:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{round(value, 6) + 0.0:.6f}"
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
