"""Fits macromodels to a board's readings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from cyclescout.common.cache import Cache, FileCache, digest, folder_digest
from cyclescout.common.errors import InputError
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.platforms.boards.bench import OVERHEAD, WHOLE, advice_to_run, as_in_id
from cyclescout.explorer.platforms.boards.plausibility import (
    OperationCheck,
    objection_to_fit,
    objection_to_short_readings,
)
from cyclescout.explorer.platforms.boards.schema import Board, Readings
from cyclescout.explorer.platforms.boards.standing import (
    Standing,
    UnusableReadingsError,
    advice_on_stale,
    other_source,
    standing_of,
)
from cyclescout.explorer.spaces.fingerprint import space_fingerprint
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Space
from cyclescout.macromodels.calibrate import method_fingerprint
from cyclescout.macromodels.fitting import fit_models
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.pricing import estimate, uncovered
from cyclescout.native.tracer import Traces, trace

_NEEDED_SHARE = 0.75
"""Of each routine's calls."""
_MAX_NAMES_SHOWN = 100
_MAX_STALE_SHOWN = 5


@dataclass(frozen=True, eq=False)
class MeasuredCalibration:
    calibration: Calibration
    checks: tuple[OperationCheck, ...]
    unfitted: frozenset[str]
    """The routines that have no model, since they or their callees have changed."""


_JSON = TypeAdapter(MeasuredCalibration)


def fit_readings(readings: Readings, cache: Cache | None = None, progress: Progress = silent) -> MeasuredCalibration:
    own_code = folder_digest(Path(__file__).parent, ".py")
    key = digest(method_fingerprint(), own_code, space_fingerprint(readings.id.space), readings.model_dump_json())
    content = (cache or FileCache()).fetch("calibrations", key, lambda: _JSON.dump_json(_fit(key, readings, progress)))
    return _parsed(content)


@lru_cache(maxsize=8)
def _parsed(content: bytes) -> MeasuredCalibration:
    return _JSON.validate_json(content)


def _fit(key: str, readings: Readings, progress: Progress) -> MeasuredCalibration:
    standing = standing_of(readings)
    _check_complete(readings, standing)
    bench, unfitted = standing.bench, standing.unfittable
    # This takes an empty function's return off every call, and the callers' models take it up again.
    overhead, *read = standing.cycles
    cycles = [max(1, count - overhead) if count else 0 for count in read]
    paired = zip(bench.stimuli, cycles, strict=False)
    if not (usable := [(stimulus, count) for stimulus, count in paired if count and stimulus.routine not in unfitted]):
        raise other_source(readings.id)
    stimuli, own = zip(*usable, strict=True)
    traces = trace([stimulus.run for stimulus in stimuli], exact=True)
    models, samples = fit_models(stimuli, traces, own, progress, noisy=True)

    checks = []
    for run, measured in zip(bench.operations, cycles[len(bench.stimuli) :], strict=True):
        if measured and not uncovered(whole := trace([run], exact=True), models):
            checks.append(OperationCheck(run.label or run.call.routine, measured, round(estimate(whole, models)[0])))
    longest = max(readings.cycles)
    if objection := objection_to_fit(samples, checks, longest) or objection_to_short_readings(stimuli, own, longest):
        raise UnusableReadingsError(f"The readings of {bench.id.title} cannot be used. {objection}")
    calibration = Calibration(key, bench.space, "measured", models, samples)
    return MeasuredCalibration(calibration, tuple(checks), frozenset(unfitted))


def _check_complete(readings: Readings, standing: Standing) -> None:
    routines = standing.bench.routines
    wanted = Counter(routine for routine in routines if routine not in standing.stale)
    found = Counter(routine for routine, count in zip(routines, standing.cycles, strict=True) if count)
    lacking = [
        f"{routine} ({found[routine]} of {count} calls)" if found[routine] else routine
        for routine, count in wanted.items()
        if found[routine] < _NEEDED_SHARE * count and routine != WHOLE
    ]
    if lacking:
        hint = f" The line `{OVERHEAD}` comes first and last." if not found[OVERHEAD] else ""
        raise InputError(
            f"Routines are missing from the log of {readings.id}: {listed(lacking)}.{hint} "
            "Capture the bench from its start to `# done`, and import every part if you built it in parts. A bench "
            "of only what changed must be imported into its board, at the same clock."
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

    def nearest(self, space: Space, parameter_set: ParameterSet | None = None) -> Calibration:
        """That of the shortest keys that are long enough."""
        for own_set, readings in sorted(self._of_space(space), key=lambda pair: pair[0].key_bits):
            if not parameter_set or own_set.serves(parameter_set):
                return fit_readings(readings, self._cache, self._progress).calibration
        wanted = f" with {parameter_set.name}" if parameter_set else ""
        advice = _advice(space, parameter_set or space.parameter_set())
        raise InputError(f"The board {self._board.name!r} has no readings for {space.name}{wanted}. {advice}")

    def covering(self, space: Space, parameter_set: ParameterSet, traces: Traces) -> Calibration:
        def distance(pair: tuple[ParameterSet, Readings]) -> tuple[bool, int]:
            return pair[0] != parameter_set, abs(pair[0].key_bits - parameter_set.key_bits)

        refusals: list[InputError] = []
        for _, readings in sorted(self._of_space(space), key=distance):
            try:
                fitted = fit_readings(readings, self._cache, self._progress)
            except UnusableReadingsError as error:
                refusals.append(error)
                continue
            if not (missing := uncovered(traces, fitted.calibration.models)):
                self._used[fitted.calibration.id] = fitted
                return fitted.calibration
            if stale := sorted(fitted.unfitted & traces.features.keys()):
                lack = f"was measured before a change to the code of {listed(stale, _MAX_STALE_SHOWN)}"
                refusals.append(InputError(f"The board {self._board.name!r} {lack}. {advice_on_stale(readings.id)}"))
                continue
            routine, shape = missing[0]
            sizes = ", ".join(map("{} = {}".format, traces.features[routine].sizes, shape))
            measured = f"{readings.id.key_bits}-bit keys" if readings.id.key_bits else readings.id.title
            lack = f"was measured for {measured}, and {routine}({sizes}) is outside that range"
            refusals.append(self._refusal(lack, space, parameter_set))
        refusals.append(self._refusal(f"has no readings for the space {space.name}", space, parameter_set))
        raise refusals[0]

    def _of_space(self, space: Space) -> list[tuple[ParameterSet, Readings]]:
        own = (readings for readings in self._board.readings if readings.id.space == space.name)
        return [(space.parameter_set(readings.id.parameter_set), readings) for readings in own]

    def _refusal(self, lack: str, space: Space, parameter_set: ParameterSet) -> InputError:
        advice = _advice(space, parameter_set)
        return InputError(f"The board {self._board.name!r} {lack}. Models are never extrapolated. {advice}")


def _advice(space: Space, parameter_set: ParameterSet) -> str:
    return advice_to_run(space.name, as_in_id(space.name, parameter_set))
