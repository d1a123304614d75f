"""The test of constant time: with other secrets, the compiled code must do all the same on the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cyclescout.common.parallel import parallel_map
from cyclescout.explorer.spaces.space import Concern, Stage
from cyclescout.native.calls import Run
from cyclescout.native.meters.simulator import Difference, Simulator

ConstantTime = Literal["passed", "failed", "untested", "no-secret"]

_PLURALS = {"branch": "branches", "address": "addresses", "timing": "cycles"}
_EARLY_PART = 32
"""This part of an exponentiation takes it past its table of powers."""


@dataclass(frozen=True, slots=True)
class Leak:
    """The first difference between two runs."""

    what: str
    """Branches, addresses or cycles."""
    function: str

    @property
    def warning(self) -> str:
        return f"It failed the constant-time test on this target: the {self.what} of {self.function} depend on secrets."


def find_leak(simulator: Simulator, runs: Sequence[Run], cycles: int | None = None) -> Leak | None:
    """The runs differ only in their secrets. Given what one takes, a leak near the start spares running them whole."""
    first, *others = runs
    if cycles and (found := simulator.first_difference(first, others[0], cycles // _EARLY_PART)):
        return _leak_at(found)
    expected, *observed = parallel_map(simulator.observe, runs)
    for other, observation in zip(others, observed, strict=True):
        if observation != expected:
            found = simulator.first_difference(first, other)
            return _leak_at(found) if found else Leak("cycles", "its code")
    return None


def marks(concerns: Sequence[Concern], leak: Leak | None) -> tuple[bool, tuple[str, ...]]:
    """Whether a row is deployable, and its warnings, by its own test and no other row's."""
    found = (*concerns, Concern(leak.warning)) if leak else concerns
    return not any(each.prevents_deployment for each in found), tuple(each.warning for each in found)


def _leak_at(difference: Difference) -> Leak:
    return Leak(_PLURALS[difference.kind], difference.function or "its code")


def verdict(stage: Stage, leak: Leak | None, *, is_tested: bool) -> ConstantTime:
    if not stage.has_secret:
        return "no-secret"
    return ("failed" if leak else "passed") if is_tested else "untested"
