"""From logs to a board, with all that was wrong with them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cyclescout.common.cache import Cache
from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.boards.calibration import OperationCheck, bench_named, fit_readings, listed
from cyclescout.explorer.boards.schema import MAX_BENCHES, Board, BoardFacts, Readings
from cyclescout.macromodels.model import Calibration
from cyclescout.native.meters.board.log import BenchId, Reading, read_log

_STRAY_READINGS = 5
"""A bench with no more than this, beside one with more, is that one's name garbled."""
_DOUBTFUL_ERROR_PERCENT = 3
_MAX_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Outlier:
    routine: str
    sizes: dict[str, int]
    measured_cycles: int
    estimated_cycles: int

    def __str__(self) -> str:
        sizes = ", ".join(f"{name} = {size}" for name, size in self.sizes.items())
        return f"{self.routine}({sizes}) took {self.measured_cycles:,} cycles, not about {self.estimated_cycles:,}"


@dataclass(frozen=True, slots=True)
class BenchReport:
    bench: str
    space: str
    key_bits: int
    calibration: str
    """Its id."""
    reading_count: int
    missing_calls: dict[str, int]
    """By routine. The fit did without them, and without the outliers."""
    outliers: tuple[Outlier, ...]
    checks: tuple[OperationCheck, ...]


@dataclass(frozen=True, slots=True)
class BoardReport:
    board: Board
    benches: tuple[BenchReport, ...]
    warnings: tuple[str, ...]
    calibrations: tuple[Calibration, ...]


def import_logs(
    logs: Mapping[str, bytes], facts: BoardFacts, *, cache: Cache | None = None, progress: Progress = silent
) -> BoardReport:
    """`logs` are files' contents by their names. They may hold several benches, parts of one, or one several times."""
    read = {source: read_log(content, source) for source, content in logs.items()}
    warnings = [
        f"{source} has damaged lines, which were left out: {listed(map(str, log.damaged_lines), _MAX_SHOWN)}."
        for source, log in read.items()
        if log.damaged_lines
    ]
    by_bench: dict[BenchId, list[Reading]] = {}
    for reading in (reading for log in read.values() for reading in log.readings):
        by_bench.setdefault(reading.bench, []).append(reading)
    by_bench = {bench: found for bench, found in by_bench.items() if len(found) > _STRAY_READINGS} or by_bench
    if not 0 < len(by_bench) <= MAX_BENCHES:
        raise InputError(f"A board takes the logs of 1 to {MAX_BENCHES} benches, not {len(by_bench)}.")

    table = facts.model_dump() | {
        "compiler": next((log.compiler for log in read.values() if log.compiler.isprintable() and log.compiler), ""),
        "readings": [_gather(bench, found) for bench, found in sorted(by_bench.items())],
    }
    report = review(validate(Board, table, "The board"), cache=cache, progress=progress)
    return BoardReport(report.board, report.benches, (*warnings, *report.warnings), report.calibrations)


def review(board: Board, *, cache: Cache | None = None, progress: Progress = silent) -> BoardReport:
    """Fit each of the board's benches, and say how well that went."""
    benches, calibrations = [], []
    for readings in board.readings:
        fitted, routines = fit_readings(readings, cache, progress), bench_named(readings.id).routines
        calibration = fitted.calibration
        missing = Counter(routine for routine, count in zip(routines, readings.cycles, strict=True) if not count)
        outliers = tuple(
            Outlier(name, dict(zip(model.sizes, each.shape, strict=True)), each.cycles, round(each.estimated_cycles))
            for name, model in calibration.models.items()
            for each in calibration.samples[name]
            if each.outlier
        )
        head = readings.bench, readings.id.space, readings.id.key_bits, calibration.id
        benches.append(BenchReport(*head, len(routines) - missing.total(), dict(missing), outliers, fitted.checks))
        calibrations.append(calibration)
    warnings = tuple(warning for bench in benches for warning in _warnings(bench))
    return BoardReport(board, tuple(benches), warnings, tuple(calibrations))


def _gather(bench: BenchId, readings: Sequence[Reading]) -> Readings:
    routines = bench_named(bench).routines
    own = [each for each in readings if each.call < len(routines) and routines[each.call] == each.routine]
    if wrong := dict.fromkeys(each.routine for each in own if not each.is_right):
        raise InputError(
            f"The board computed wrong results in {listed(wrong)}, so its cycles cannot be trusted. "
            "Check its stack size and its compiler's flags."
        )
    if len(own) > _STRAY_READINGS and len({each.cycles for each in own}) == 1:
        raise InputError(f"Every call took {own[0].cycles} cycles, so the counter of cs_bench_cycles is not running.")
    repeats: list[list[int]] = [[] for _ in routines]
    for each in own:
        repeats[each.call].append(each.cycles)
    cycles = [sorted(counts)[(len(counts) - 1) // 2] if counts else 0 for counts in repeats]
    if sum(0 < count < cycles[0] for count in cycles) > len(own) / 2:
        raise InputError("Calls took fewer cycles than doing nothing. The counter of cs_bench_cycles must count up.")
    return Readings(bench=str(bench), cycles=cycles)


def _warnings(bench: BenchReport) -> list[str]:
    found = []
    if bench.missing_calls:
        missing = listed((f"{count} of {routine}" for routine, count in bench.missing_calls.items()), _MAX_SHOWN)
        found.append(f"Calls are missing from {bench.bench}: {missing}.")
    if bench.outliers:
        found.append(f"Outliers were left out of the fit: {listed(map(str, bench.outliers), _MAX_SHOWN)}.")
    worst = max((abs(check.error_percent) for check in bench.checks), default=0)
    if worst > _DOUBTFUL_ERROR_PERCENT:
        found.append(
            f"Estimates miss whole operations of {bench.bench} by up to {worst:.1f} %. Interrupts, a narrow counter "
            "or caches smaller than a program can cause that."
        )
    return found
