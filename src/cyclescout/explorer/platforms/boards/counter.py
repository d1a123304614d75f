"""From a counter's ticks to the core's cycles, and the signs of a counter that cannot give those."""

from collections.abc import Sequence
from math import gcd
from statistics import median_low

from cyclescout.common.errors import InputError
from cyclescout.explorer.platforms.boards.schema import BoardFacts
from cyclescout.native.meters.board.log import COUNTER_PERIOD

WIDENING_ADVICE = (
    "Use a counter that outlasts the longest call, or widen this one by counting its overflows in cs_bench_cycles."
)
_COUNTER = "The counter of cs_bench_cycles"
_FASTER_ADVICE = "Use the core's cycle counter, such as DWT->CYCCNT or mcycle, or a timer that the core's clock drives."
_COARSEST_TICK_CYCLES = 16
"""At this, estimates of whole operations stay within 3 %. At 64 they are 13 % off."""
_FEWEST_OVERHEAD_CYCLES = 4
"""No core loads eight arguments, calls, returns and reads its counter in fewer."""
_WIDEST_NARROW_PERIOD = 1 << 28
_FEWEST_TO_JUDGE = 6


def cycles_from(ticks: Sequence[int | None], facts: BoardFacts) -> list[int]:
    """The first is the empty function's. A call that the log lacks is None, and becomes 0."""
    tick_cycles = facts.clock_hz / (facts.counter_hz or facts.clock_hz)
    read = [count for count in ticks if count is not None]
    if len(read) >= _FEWEST_TO_JUDGE:
        _check_direction(read, ticks[0])
        _check_speed(read, ticks[0], tick_cycles, is_stated=facts.counter_hz is not None)
    cycles = [0 if count is None else max(1, round(count * tick_cycles)) for count in ticks]
    if max(cycles) >= COUNTER_PERIOD:
        raise InputError(f"A call took {max(cycles):,} cycles, over the limit of 2³². Check the counter's frequency.")
    return cycles


def _check_direction(read: Sequence[int], overhead: int | None) -> None:
    if len(set(read)) == 1:
        raise InputError(
            f"Every call took {read[0]} cycles, so the counter of cs_bench_cycles is not running, or is far too slow."
        )
    if overhead is not None and median_low(read) < overhead:
        raise InputError(f"Calls took fewer cycles than doing nothing. {_COUNTER} must count up.")
    if backwards := sum(count >= COUNTER_PERIOD - _WIDEST_NARROW_PERIOD for count in read):
        raise InputError(
            f"{_COUNTER} went backwards in {backwards:,} of {len(read):,} calls, so it wraps before 32 bits or counts "
            "down. It must count up, and CS_BENCH_COUNTER_BITS must give its width."
        )


def _check_speed(read: Sequence[int], overhead: int | None, tick_cycles: float, *, is_stated: bool) -> None:
    # Firmware that multiplies microseconds by the clock gives readings with a common factor.
    if (step_cycles := gcd(*read) * tick_cycles) > _COARSEST_TICK_CYCLES:
        raise InputError(
            f"{_COUNTER} is too slow: it moves once in {step_cycles:,.0f} cycles, and the shortest calls need it to "
            f"move every {_COARSEST_TICK_CYCLES} at least. {_FASTER_ADVICE}"
        )
    unseen = read.count(0)
    if unseen > len(read) * (0.25 if step_cycles > 1 else 0.01):
        raise InputError(
            f"{_COUNTER} is too slow: it did not move during {unseen:,} of {len(read):,} calls, as with a timer of "
            f"32 kHz or 1 MHz. {_FASTER_ADVICE} If it moves every {_COARSEST_TICK_CYCLES} cycles at least, give its "
            "frequency as well as the core's (--counter-hz)."
        )
    if not is_stated and overhead is not None and overhead < _FEWEST_OVERHEAD_CYCLES:
        raise InputError(
            f"{_COUNTER} runs slower than the core: it moved by only {overhead} during a call of an empty function. "
            "Give its frequency as well as the core's (--counter-hz)."
        )
