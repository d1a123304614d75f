"""Whether a board's readings agree with one another. Those of a counter that wraps do not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from cyclescout.explorer.platforms.boards.counter import WIDENING_ADVICE
from cyclescout.macromodels.model import Sample
from cyclescout.macromodels.plan import Stimulus
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target

_SHORTFALL = 1.5
"""A reading that wrapped is under half of the truth, and nothing else makes a call much faster than its parts."""
_EXCESS = 4
"""Cold caches and slow flash do make a whole program slower than its parts, but not by this much."""
_NOISE_CYCLES = 200
_NARROWEST_PERIOD = 1 << 16
_REFERENCE_TARGET = "cortex-m4"
"""It multiplies and divides quickly, so no routine seems longer there than it is elsewhere."""


@dataclass(frozen=True, slots=True)
class OperationCheck:
    """A whole program that the bench timed and the fit never saw."""

    label: str
    measured_cycles: int
    estimated_cycles: int

    @property
    def error_percent(self) -> float:
        return 100 * (self.estimated_cycles / self.measured_cycles - 1)


def objection_to_fit(
    samples: Mapping[str, Sequence[Sample]], checks: Sequence[OperationCheck], longest_reading: int
) -> str | None:
    """One garbled line among sound ones is no objection: it is left out, or warned of."""
    too_short = [check for check in (*checks, *_expectations(samples)) if _is_too_short(check)]
    if wrapped := [check for check in too_short if check.estimated_cycles > longest_reading]:
        return _wraps(wrapped[0], longest_reading)
    absurd = [
        check for check in checks if _is_too_short(check) or check.measured_cycles > _EXCESS * check.estimated_cycles
    ]
    negative = [
        OperationCheck(routine, sample.cycles, round(sample.estimated_cycles))
        for routine, own in samples.items()
        for sample in own
        if sample.estimated_cycles < -_NOISE_CYCLES
    ]
    negative += [check for check in checks if check.estimated_cycles <= 0]
    if negative or len(absurd) > min(1, len(checks) // 2):
        return (
            f"The readings contradict one another: {_described((negative or absurd)[0])}. Check that the counter of "
            "cs_bench_cycles neither wraps nor stops during a call, and that the clock does not change."
        )
    return None


def objection_to_short_readings(stimuli: Sequence[Stimulus], cycles: Sequence[int], longest_reading: int) -> str | None:
    """A long routine that calls no other, such as Blowfish's key schedule, wraps alike in every reading.

    Only another core can show that, so where all readings fit 16 bits they are held against a simulated one.
    """
    if longest_reading >= _NARROWEST_PERIOD:
        return None
    simulator = Simulator(load_target(_REFERENCE_TARGET))
    references = [simulator.cycles(stimulus.run) for stimulus in stimuli]
    slowdown = median(count / reference for count, reference in zip(cycles, references, strict=True))
    for stimulus, count, reference in zip(stimuli, cycles, references, strict=True):
        if (expected := round(slowdown * reference)) > max(_NARROWEST_PERIOD, 2 * count):
            return _wraps(OperationCheck(stimulus.routine, count, expected), longest_reading)
    return None


def _wraps(evidence: OperationCheck, longest_reading: int) -> str:
    return (
        f"The counter of cs_bench_cycles wraps: no reading is above {longest_reading:,} cycles, which "
        f"{longest_reading.bit_length()} bits hold, and {_described(evidence)}. {WIDENING_ADVICE}"
    )


def _expectations(samples: Mapping[str, Sequence[Sample]]) -> Iterator[OperationCheck]:
    # A model bends to readings that wrapped, but a call cannot be shorter than the calls that it makes.
    for routine, own in samples.items():
        for sample in own:
            yield OperationCheck(routine, sample.cycles, round(max(sample.callee_cycles, sample.estimated_cycles)))


def _is_too_short(check: OperationCheck) -> bool:
    return check.estimated_cycles > _SHORTFALL * check.measured_cycles + _NOISE_CYCLES


def _described(check: OperationCheck) -> str:
    return f"{check.label} reads {check.measured_cycles:,} cycles where the other calls give {check.estimated_cycles:,}"
