"""Work that repeats a round until one is accepted, as rejection sampling does.

Rounds are independent, and each way of being rejected has its chance and its cycles. So a few short runs give the whole
distribution: one that is accepted at once, and one for each way, with a single rejection of that kind.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, log
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from cyclescout.explorer.spaces.space import Configuration, Task
from cyclescout.native.calls import Run

_PERCENTILE = 0.99
_NEGLIGIBLE = 1e-7
"""Longer streaks of rejections are this rare. They count as lying above the percentile."""


@dataclass(frozen=True, slots=True)
class Rejection:
    chance: float
    """That any one round ends this way, as the algorithm's parameters give it."""
    run: Run
    """The whole operation, on data for which the first round ends this way and the second is accepted."""


@dataclass(frozen=True, slots=True)
class Rounds:
    accepted: Run
    """The whole operation, on data for which the first round is accepted."""
    rejections: tuple[Rejection, ...] = ()
    """Up to three ways. Those that take about as long are one."""

    @property
    def runs(self) -> list[Run]:
        return [self.accepted, *(rejection.run for rejection in self.rejections)]

    @property
    def weights(self) -> NDArray[np.float64]:
        """Any count of the runs, summed with these, is that count's mean."""
        chances = np.array([rejection.chance for rejection in self.rejections])
        rejections_expected = chances / (1 - chances.sum())
        return np.concatenate([[1 - rejections_expected.sum()], rejections_expected])

    def mean_cycles(self, cycles: Sequence[float]) -> int:
        """From the cycles of its runs."""
        return round(float(self.weights @ np.array(cycles)))

    def p99_cycles(self, cycles: Sequence[float]) -> int | None:
        if not self.rejections:
            return None
        counts, chances = _streaks(tuple(rejection.chance for rejection in self.rejections))
        totals = cycles[0] + counts @ (np.array(cycles[1:]) - cycles[0])
        order = np.argsort(totals)
        return round(float(totals[order[np.searchsorted(chances[order].cumsum(), _PERCENTILE)]]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Spread(Rounds):
    """Work whose time follows its data in some other way. Its first run takes the mean."""

    slow: Run
    """On data that takes the 99th percentile."""

    @property
    def runs(self) -> list[Run]:
        return [self.accepted, self.slow]

    @property
    def weights(self) -> NDArray[np.float64]:
        return np.array([1.0, 0.0])

    def p99_cycles(self, cycles: Sequence[float]) -> int:
        return round(cycles[1])


@runtime_checkable
class RetryingTask(Protocol):
    """A task whose time varies. Its rows are costed by these runs, and its own `run` may take any number of rounds."""

    def rounds(self, configuration: Configuration) -> Rounds: ...


def rounds_of(task: Task, configuration: Configuration) -> Rounds:
    return task.rounds(configuration) if isinstance(task, RetryingTask) else Rounds(task.run(configuration))


@cache
def _streaks(chances: tuple[float, ...]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """How often each kind of rejection may come before the accepted round, and the chance of that."""
    longest = ceil(log(_NEGLIGIBLE) / log(sum(chances)))
    counts = np.indices([longest + 1] * len(chances)).reshape(len(chances), -1).T
    counts = counts[counts.sum(axis=1) <= longest]
    log_factorials = np.log(np.arange(longest + 1).clip(min=1)).cumsum()
    orderings = log_factorials[counts.sum(axis=1)] - log_factorials[counts].sum(axis=1)
    return counts, (1 - sum(chances)) * np.exp(orderings + counts @ np.log(chances))
