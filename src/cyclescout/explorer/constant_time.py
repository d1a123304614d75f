"""The test of constant time: with other secrets, the compiled code must do all the same on the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cyclescout.explorer.spaces.space import Concern, Stage
from cyclescout.native.calls import Run
from cyclescout.native.meters.simulator import Simulator

ConstantTime = Literal["passed", "failed", "untested", "no-secret"]

_PLURALS = {"branch": "branches", "address": "addresses", "timing": "cycles"}


@dataclass(frozen=True, slots=True)
class Leak:
    """The first difference between two runs."""

    what: str
    """Branches, addresses or cycles."""
    function: str

    @property
    def warning(self) -> str:
        return f"It failed the constant-time test on this target: the {self.what} of {self.function} depend on secrets."


def find_leak(simulator: Simulator, runs: Sequence[Run]) -> Leak | None:
    """The runs differ only in their secrets."""
    first, *others = runs
    expected = simulator.observe(first)
    for other in others:
        if simulator.observe(other) != expected:
            found = simulator.first_difference(first, other)
            return Leak(_PLURALS[found.kind], found.function or "its code") if found else Leak("cycles", "its code")
    return None


def marks(concerns: Sequence[Concern], leak: Leak | None) -> tuple[bool, tuple[str, ...]]:
    """Whether a row is deployable, and its warnings, by its own test and no other row's."""
    found = (*concerns, Concern(leak.warning)) if leak else concerns
    return not any(each.prevents_deployment for each in found), tuple(each.warning for each in found)


def verdict(stage: Stage, leak: Leak | None, *, is_tested: bool) -> ConstantTime:
    if not stage.has_secret:
        return "no-secret"
    return ("failed" if leak else "passed") if is_tested else "untested"
