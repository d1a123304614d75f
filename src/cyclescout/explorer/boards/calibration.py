"""Fits macromodels to a board's readings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pydantic import TypeAdapter

from cyclescout.common.cache import Cache, FileCache, digest
from cyclescout.common.errors import InputError
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.boards.bench import OVERHEAD, WHOLE, Bench, library_id, plan_bench
from cyclescout.explorer.boards.schema import Board, Readings
from cyclescout.explorer.candidates import spaces_fingerprint
from cyclescout.explorer.spaces.space import Space
from cyclescout.macromodels.calibrate import method_fingerprint
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.pricing import estimate, uncovered
from cyclescout.native.meters.board.log import BenchId
from cyclescout.native.tracer import Traces, trace

_NEEDED_SHARE = 0.75
"""Of each routine's calls."""
_MAX_NAMES_SHOWN = 100


class OtherVersionError(InputError):
    """A bench timed other code, or other calls, than this version has."""


@dataclass(frozen=True, slots=True)
class OperationCheck:
    """A whole program that the bench timed and the fit never saw."""

    label: str
    measured_cycles: int
    estimated_cycles: int

    @property
    def error_percent(self) -> float:
        return 100 * (self.estimated_cycles / self.measured_cycles - 1)


@dataclass(frozen=True, eq=False)
class MeasuredCalibration:
    calibration: Calibration
    checks: tuple[OperationCheck, ...]


_JSON = TypeAdapter(MeasuredCalibration)


def check_library(bench: BenchId) -> None:
    if bench.library != library_id(bench.space):
        raise OtherVersionError(
            f"The bench {bench} was made from other library source than this version's, so its cycles are those of "
            f"other code. {_advice(bench.space, bench.key_bits)}"
        )


def bench_named(bench: BenchId) -> Bench:
    check_library(bench)
    planned = plan_bench(bench.space, bench.key_bits)
    if planned.id != bench:
        raise OtherVersionError(
            f"The bench {bench} times other calls than this version's. {_advice(bench.space, bench.key_bits)}"
        )
    return planned


def fit_readings(readings: Readings, cache: Cache | None = None, progress: Progress = silent) -> MeasuredCalibration:
    check_library(readings.id)
    key = digest(method_fingerprint(), spaces_fingerprint(), readings.model_dump_json())
    content = (cache or FileCache()).fetch("calibrations", key, lambda: _JSON.dump_json(_fit(key, readings, progress)))
    return _parsed(content)


@lru_cache(maxsize=8)
def _parsed(content: bytes) -> MeasuredCalibration:
    return _JSON.validate_json(content)


def _fit(key: str, readings: Readings, progress: Progress) -> MeasuredCalibration:
    from cyclescout.macromodels.fitting import fit_models

    bench = bench_named(readings.id)
    _check_complete(bench, readings.cycles)
    # This takes an empty function's return off every call, and the callers' models take it up again.
    overhead = readings.cycles[0]
    cycles = [max(1, count - overhead) if count else 0 for count in readings.cycles[1:]]
    stimuli, own = zip(*(each for each in zip(bench.stimuli, cycles, strict=False) if each[1]), strict=True)
    traces = trace([stimulus.run for stimulus in stimuli], exact=True)
    models, samples = fit_models(stimuli, traces, own, progress, noisy=True)

    checks = []
    for run, measured in zip(bench.operations, cycles[len(bench.stimuli) :], strict=True):
        if measured and not uncovered(whole := trace([run], exact=True), models):
            checks.append(OperationCheck(run.label or run.call.routine, measured, round(estimate(whole, models)[0])))
    return MeasuredCalibration(Calibration(key, bench.space, "measured", models, samples), tuple(checks))


def _check_complete(bench: Bench, cycles: Sequence[int]) -> None:
    if len(cycles) != len(bench.routines):
        raise InputError(f"The bench {bench.id} has {len(bench.routines):,} readings, not {len(cycles):,}.")
    wanted = Counter(bench.routines)
    found = Counter(routine for routine, count in zip(bench.routines, cycles, strict=True) if count)
    lacking = [
        f"{routine} ({found[routine]} of {count} calls)" if found[routine] else routine
        for routine, count in wanted.items()
        if found[routine] < _NEEDED_SHARE * count and routine != WHOLE
    ]
    if lacking:
        hint = f" The line `{OVERHEAD}` comes first and last." if not found[OVERHEAD] else ""
        raise InputError(
            f"Routines are missing from the log of {bench.id}: {listed(lacking)}.{hint} "
            "Capture the bench from its start to `# done`, and import every part if you built it in parts."
        )


def listed(names: Iterable[str], most: int = _MAX_NAMES_SHOWN) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


class BoardCalibrations:
    """Those of one exploration. A board cannot be asked for more, so what its readings do not cover is refused."""

    def __init__(self, board: Board, cache: Cache, progress: Progress) -> None:
        self._board = board
        self._cache = cache
        self._progress = progress
        self._used: dict[str, MeasuredCalibration] = {}

    @property
    def errors_percent(self) -> list[float]:
        """Of the whole programs timed beside the calibrations handed out."""
        return [check.error_percent for fitted in self._used.values() for check in fitted.checks]

    def nearest(self, space: Space, key_bits: int | None = None) -> Calibration:
        """That of the shortest keys that are long enough."""
        own = [each for each in self._of_space(space) if each.id.key_bits >= (key_bits or 0)]
        if not own:
            size = f" with {key_bits}-bit keys" if key_bits else ""
            advice = _advice(space.name, key_bits or space.default_key_bits)
            raise InputError(f"The board {self._board.name!r} has no readings for {space.name}{size}. {advice}")
        return fit_readings(min(own, key=lambda each: each.id.key_bits), self._cache, self._progress).calibration

    def _of_space(self, space: Space) -> list[Readings]:
        return [readings for readings in self._board.readings if readings.id.space == space.name]

    def covering(self, space: Space, key_bits: int, traces: Traces) -> Calibration:
        lack = f"has no readings for the space {space.name}"
        for readings in sorted(self._of_space(space), key=lambda readings: abs(readings.id.key_bits - key_bits)):
            fitted = fit_readings(readings, self._cache, self._progress)
            if not (missing := uncovered(traces, fitted.calibration.models)):
                self._used[fitted.calibration.id] = fitted
                return fitted.calibration
            routine, shape = missing[0]
            sizes = ", ".join(map("{} = {}".format, traces.features[routine].sizes, shape))
            lack = f"was measured for {readings.id.key_bits}-bit keys, and {routine}({sizes}) is outside that range"
        raise InputError(
            f"The board {self._board.name!r} {lack}. Models are never extrapolated. {_advice(space.name, key_bits)}"
        )


def _advice(space: str, key_bits: int) -> str:
    return f"Run the bench of `cyclescout bench export FOLDER --space {space} --bits {key_bits}`, and import its log."
