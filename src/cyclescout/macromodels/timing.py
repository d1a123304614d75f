"""Times the stimuli of a calibration, on several threads where that pays."""

from collections.abc import Sequence
from itertools import groupby

from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress
from cyclescout.macromodels.plan import Stimulus
from cyclescout.native.meters import Meter

_LONG_CYCLES = 30_000
"""A shorter call spends most of its time in Python, where two threads would only wait for each other."""
_PROGRESS_STEP = 100


def time_stimuli(meter: Meter, stimuli: Sequence[Stimulus], progress: Progress) -> list[int]:
    """Their cycles, in their order."""
    cycles = [0] * len(stimuli)

    def time(places: Sequence[int]) -> None:
        for place in places:
            cycles[place] = meter.cycles(stimuli[place].run)

    # Measurements would disturb each other.
    if meter.basis == "measured":
        for start in range(0, len(stimuli), _PROGRESS_STEP):
            progress("calibrate", start, len(stimuli))
            time(range(start, min(start + _PROGRESS_STEP, len(stimuli))))
        progress("calibrate", len(stimuli), len(stimuli))
        return cycles

    routines = [list(places) for _, places in groupby(range(len(stimuli)), lambda place: stimuli[place].routine)]
    short: list[int] = []
    long: list[list[int]] = []
    # A routine's last stimulus has a shape that the application uses.
    for done, (*others, last) in enumerate(routines):
        progress("calibrate", done, 2 * len(routines))
        time([last])
        if cycles[last] < _LONG_CYCLES:
            short += others
        else:
            long.append(others)

    def second_half(phase: str, done: int, total: int) -> None:
        progress(phase, len(routines) + len(routines) * done // total, 2 * len(routines))

    parallel_map(time, [short, *long], "calibrate", second_half)
    return cycles
