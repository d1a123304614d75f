"""From logs to a board, with all that was wrong with them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

from cyclescout.common.cache import Cache
from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.platforms.boards.bench import WHOLE, names_of_calls
from cyclescout.explorer.platforms.boards.calibration import fit_readings, listed
from cyclescout.explorer.platforms.boards.counter import cycles_from
from cyclescout.explorer.platforms.boards.plausibility import OperationCheck
from cyclescout.explorer.platforms.boards.schema import MAX_BENCHES, Board, BoardFacts, Readings
from cyclescout.explorer.platforms.boards.standing import (
    UnusableReadingsError,
    advice_on_stale,
    standing_of,
    standing_on,
    timed_in,
)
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
    stale_routines: tuple[str, ...] = ()
    """Those whose code or calls have changed since the board timed them."""

    @property
    def id(self) -> BenchId:
        found = BenchId.find(self.bench)
        assert found is not None
        return found


@dataclass(frozen=True, slots=True)
class BoardReport:
    board: Board
    benches: tuple[BenchReport, ...]
    warnings: tuple[str, ...]
    calibrations: tuple[Calibration, ...]


def import_logs(
    logs: Mapping[str, bytes],
    facts: BoardFacts,
    *,
    earlier: Board | None = None,
    cache: Cache | None = None,
    progress: Progress = silent,
) -> BoardReport:
    """`logs` are files' contents by their names. They may hold several benches, parts of one, or one several times.

    A routine that they lack altogether keeps its readings on the `earlier` board, if those still hold.
    """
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

    in_order = sorted(by_bench, key=lambda bench: (bench.space, bench.key_bits, str(bench)))
    table = facts.model_dump() | {
        "compiler": next((log.compiler for log in read.values() if log.compiler.isprintable() and log.compiler), ""),
        "readings": [_completed(_gather(bench, by_bench[bench], facts), facts, earlier) for bench in in_order],
    }
    board = validate(Board, table, "The board")
    benches, calibrations = zip(*(_fitted(readings, cache, progress) for readings in board.readings), strict=True)
    warnings += [warning for bench in benches for warning in _warnings(bench)]
    return BoardReport(board, benches, tuple(warnings), calibrations)


def review(
    board: Board, *, earlier: Sequence[BenchReport] = (), cache: Cache | None = None, progress: Progress = silent
) -> BoardReport:
    """Fit each bench, and say how well that went. One that is refused gives a warning and its `earlier` report."""
    known = {bench.bench: bench for bench in earlier}
    benches, calibrations, refusals = [], [], []
    for readings in board.readings:
        try:
            bench, calibration = _fitted(readings, cache, progress)
        except UnusableReadingsError as error:
            refusals.append(str(error))
            if readings.bench in known:
                benches.append(known[readings.bench])
        else:
            benches.append(bench)
            calibrations.append(calibration)
    warnings = (warning for bench in benches for warning in _warnings(bench))
    return BoardReport(board, tuple(benches), (*warnings, *refusals), tuple(calibrations))


def _fitted(readings: Readings, cache: Cache | None, progress: Progress) -> tuple[BenchReport, Calibration]:
    fitted, standing = fit_readings(readings, cache, progress), standing_of(readings)
    calibration = fitted.calibration
    calls = zip(standing.bench.routines, standing.cycles, strict=True)
    missing = Counter(routine for routine, count in calls if not count and routine not in standing.stale)
    outliers = tuple(
        Outlier(name, dict(zip(model.sizes, sample.shape, strict=True)), sample.cycles, round(sample.estimated_cycles))
        for name, model in calibration.models.items()
        for sample in calibration.samples[name]
        if sample.outlier
    )
    head = readings.bench, readings.id.space, readings.id.key_bits, calibration.id
    reading_count, stale = sum(map(bool, standing.cycles)), tuple(sorted(standing.stale))
    return BenchReport(*head, reading_count, dict(missing), outliers, fitted.checks, stale), calibration


def _gather(bench: BenchId, readings: Sequence[Reading], facts: BoardFacts) -> Readings:
    routines = names_of_calls(timed := timed_in(bench))
    own = [line for line in readings if line.call < len(routines) and routines[line.call] == line.routine]
    if wrong := dict.fromkeys(line.routine for line in own if not line.is_right):
        raise InputError(
            f"The board computed wrong results in {listed(wrong)}, so its cycles cannot be trusted. "
            "Check its stack size and its compiler's flags."
        )
    repeats: list[list[int]] = [[] for _ in routines]
    for line in own:
        repeats[line.call].append(line.cycles)
    cycles = cycles_from([median_low(ticks) if ticks else None for ticks in repeats], facts)
    return Readings(bench=str(bench), cycles=cycles, routines=timed)


def _completed(new: Readings, facts: BoardFacts, earlier: Board | None) -> Readings:
    """At another clock, flash may have other wait states, so nothing is carried over."""
    standing = standing_on(earlier, new.id) if earlier and earlier.clock_hz == facts.clock_hz else None
    if not standing or standing.bench.timed != new.routines:
        return new
    routines = standing.bench.routines
    logged = {WHOLE, routines[0], *(routine for routine, count in zip(routines, new.cycles, strict=True) if count)}
    # Each run of a bench has an overhead of its own.
    shift = new.cycles[0] - standing.cycles[0]
    cycles = [
        max(1, old + shift) if old and routine not in logged else count
        for routine, count, old in zip(routines, new.cycles, standing.cycles, strict=True)
    ]
    return new.model_copy(update={"cycles": cycles})


def _warnings(bench: BenchReport) -> list[str]:
    found = []
    if bench.missing_calls:
        missing = listed((f"{count} of {routine}" for routine, count in bench.missing_calls.items()), _MAX_SHOWN)
        found.append(f"Calls are missing from {bench.bench}: {missing}.")
    if bench.stale_routines:
        stale = listed(bench.stale_routines, _MAX_SHOWN)
        found.append(f"These have changed since {bench.bench} was run: {stale}. {advice_on_stale(bench.id)}")
    if bench.outliers:
        found.append(f"Outliers were left out of the fit: {listed(map(str, bench.outliers), _MAX_SHOWN)}.")
    worst = max((abs(check.error_percent) for check in bench.checks), default=0)
    if worst > _DOUBTFUL_ERROR_PERCENT:
        found.append(
            f"Estimates miss whole operations of {bench.bench} by up to {worst:.1f} %. Interrupts, a slow counter "
            "or caches smaller than a program can cause that."
        )
    return found
