"""The decisions that a kernel leaves open, and the search for the best."""

import math
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TypeVar

Option = TypeVar("Option")
Plan = Mapping[str, int]
"""The number of the option to take, for each decision that does not take its first."""

_OUTLINE_SHARE = 0.2
_FIRST_TEMPERATURE = 0.6


class Choices:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.outline: dict[str, int] = {}
        self.details: dict[str, int] = {}

    def of(self, name: str, options: Sequence[Option]) -> Option:
        """A decision that changes the shape of the kernel."""
        self.outline[name] = len(options)
        return options[self._plan.get(name, 0) % len(options)]

    def detail(self, name: str, count: int = 2) -> int:
        self.details[name] = count
        return self._plan.get(name, 0) % count

    @property
    def taken(self) -> dict[str, int]:
        counts = self.outline | self.details
        return {name: number for name, count in counts.items() if (number := self._plan.get(name, 0) % count)}


def search(cost_of: Callable[[Choices], float], start: Plan, trials: int, random: Random) -> Plan:
    """Anneals the outline, unless there is a plan to start from, and then the details. It never ends worse."""

    def tried(plan: Plan) -> tuple[float, Choices]:
        choices = Choices(plan)
        return cost_of(choices), choices

    best = tried(start)
    outline_trials = 0 if start else min(round(trials * _OUTLINE_SHARE), 4 * math.prod(best[1].outline.values()))
    for is_outline, count in ((True, outline_trials), (False, trials - outline_trials)):
        current = best
        for trial in range(count):
            cost, choices = current
            if not (open_ones := [*(choices.outline if is_outline else choices.details).items()]):
                break
            changed = random.sample(open_ones, min(len(open_ones), random.choice((1, 1, 2))))
            plan = choices.taken
            candidate = tried(plan | {name: plan.get(name, 0) + random.randrange(1, size) for name, size in changed})
            temperature = _FIRST_TEMPERATURE * (1 - trial / count) * (8 if is_outline else 1)
            if candidate[0] <= cost + temperature * random.expovariate(1):
                current = candidate
            best = min(best, candidate, key=lambda found: found[0])

    for name in best[1].taken:
        simpler = tried({other: number for other, number in best[1].taken.items() if other != name})
        best = simpler if simpler[0] <= best[0] else best
    return best[1].taken
