"""A core that is described by its instruction set and timings."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from cyclescout.common.documents import validate
from cyclescout.explorer.platforms.platform import Platform, TimedRun
from cyclescout.native.calls import Run
from cyclescout.native.targets import Target, silicon_check, timing_check

if TYPE_CHECKING:
    from cyclescout.native.meters.simulator import Simulator

_UNCHECKED = ", and is not checked against hardware."
_TIMING_WORDS = {
    "rtl": "The target's timing is checked against its RTL.",
    "manual": f"The target's timing comes from its manual{_UNCHECKED}",
    "published": f"The target's timing comes from others' measurements of small loops{_UNCHECKED}",
    "declared published": "The target's file declares that its timing comes from published measurements; that is its "
    "author's word.",
    "illustrative": f"The target's timing is illustrative{_UNCHECKED}",
    "declared rtl": "The target's file declares that its timing matches the RTL; that is its author's word.",
    "declared manual": "The target's file declares that its timing comes from a manual; that is its author's word.",
}
_COLD_START = "Only simulated cycles count this core's cold start. Estimates, those per byte too, are for a warm one."


class SimulatedCore(Platform):
    summary, basis = "a simulated target", "simulated"
    simulator: "Simulator"

    def __init__(self, target: Target) -> None:
        # It brings NumPy, which a command that only names a target does without.
        from cyclescout.native.meters.simulator import Simulator

        self.target = target
        self.meter = self.simulator = Simulator(target)
        self.word_bytes = target.instruction_set.word_bytes
        if core := target.out_of_order:
            self.is_modelled = core.window is not None
            self.notes = (_COLD_START,) if core.start == "cold" else ()

    @classmethod
    def timing_words(cls, table: Mapping[str, Any]) -> str:
        target = validate(Target, table, "The result's target")
        words = _TIMING_WORDS[timing_check(target)]
        if check := silicon_check(target):
            return (
                f"{words.removesuffix(_UNCHECKED)}. Against {check.figures} times that others measured on "
                f"{check.boards}, the simulator is off by {check.median_error_percent:g} % in the median and "
                f"{check.worst_error_percent:g} % at worst, which includes the effect of other compilers."
            )
        return words

    def time(self, run: Run, cycle_limit: int) -> TimedRun:
        found = self.simulator.simulate(run, cycle_limit)
        return TimedRun(found.cycles, longest_gap_cycles=found.longest_gap_cycles)
