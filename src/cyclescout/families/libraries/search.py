"""Finding a library's best settings with few builds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import nsmallest
from itertools import islice, product
from math import prod
from typing import NamedTuple

from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.spaces.space import Value
from cyclescout.families.libraries.settings import Setting, Settings
from cyclescout.families.libraries.timing import Costs

_MOST_PREDICTIONS = 20_000
_PREDICTIONS_TRIED = 4


class Standing(NamedTuple):
    """Less is better, and the earlier field counts first."""

    unsafe_count: int
    excess: float
    """How far it lies over the limits."""
    merits: tuple[int, ...]


@dataclass
class Search:
    settings: Settings
    measure: Callable[[Setting], Costs | str]
    """A text says why the setting failed."""
    standing: Callable[[Setting, Costs], Standing]
    phase: str = ""
    progress: Progress = silent
    costs: dict[Setting, Costs] = field(default_factory=dict)
    failures: dict[Setting, str] = field(default_factory=dict)

    @property
    def ranking(self) -> list[Setting]:
        return sorted(self.costs, key=lambda setting: self.standing(setting, self.costs[setting]))

    @property
    def combination_count(self) -> int:
        return prod(map(len, self.settings.values))

    def run(self, exhaustive_up_to: int) -> None:
        self.try_all([self.settings.start])
        if self.combination_count <= exhaustive_up_to:
            self.try_all(filter(self.settings.is_valid, product(*self.settings.values)))
            return
        centre = None
        while centre != self._best:
            centre = self._best
            for axis in self.settings.axes:
                self.try_all(self.settings.along(self._best, axis))
            if centre == self._best and self.costs:
                self.try_all([*self._promising(centre), *self._around_the_tempting(centre)])

    def try_all(self, settings: Iterable[Setting]) -> None:
        new = [setting for setting in dict.fromkeys(settings) if self._is_untried(setting)]
        tried = len(self.costs) + len(self.failures)

        def report(phase: str, done: int, total: int) -> None:
            # How many are left is not known, but each value is tried at least once.
            self.progress(phase, tried + done, max(tried + total, sum(map(len, self.settings.values))))

        for setting, found in zip(new, parallel_map(self.measure, new, self.phase, report), strict=True):
            if isinstance(found, str):
                self.failures[setting] = found
            else:
                self.costs[setting] = found

    def reject(self, setting: Setting, cause: str) -> None:
        del self.costs[setting]
        self.failures[setting] = cause

    def _is_untried(self, setting: Setting) -> bool:
        return setting not in self.costs and setting not in self.failures

    @property
    def _best(self) -> Setting:
        return self.ranking[0] if self.costs else self.settings.start

    def _around_the_tempting(self, centre: Setting) -> Iterator[Setting]:
        """Of those that only a limit keeps from winning, the nearest and the best may fit with one more change."""
        standings = {setting: self.standing(setting, costs) for setting, costs in self.costs.items()}
        unlimited = {setting: standing._replace(excess=0) for setting, standing in standings.items()}
        if tempting := [setting for setting in standings if unlimited[setting] < unlimited[centre]]:
            for setting in min(tempting, key=standings.__getitem__), min(tempting, key=unlimited.__getitem__):
                for axis in self.settings.axes:
                    yield from self.settings.along(setting, axis)

    def _promising(self, centre: Setting) -> list[Setting]:
        """Changes of several axes that would beat the centre if their effects added up.

        Under a limit, one change may have to make room for another, so neither is better alone.
        """
        base = self.costs[centre]
        effects = [dict(self._effects(centre, place)) for place in range(len(centre))]

        def predicted(setting: Setting) -> Standing:
            parts = [effect[value] for effect, value in zip(effects, setting, strict=True)]
            return self.standing(setting, _combined(base, parts))

        combinations = islice(product(*effects), _MOST_PREDICTIONS)
        untried = filter(self._is_untried, combinations)
        leaders = nsmallest(_PREDICTIONS_TRIED, filter(self.settings.is_valid, untried), key=predicted)
        return [setting for setting in leaders if predicted(setting) < self.standing(centre, base)]

    def _effects(self, centre: Setting, place: int) -> Iterator[tuple[Value, Costs]]:
        """The centre's value, and each other one that alone is better in some way."""
        base = self.costs[centre]
        yield centre[place], base
        for value in self.settings.values[place]:
            moved = self.costs.get((*centre[:place], value, *centre[place + 1 :]), base)
            is_faster = any(moved.cycles_by_stage[stage] < cycles for stage, cycles in base.cycles_by_stage.items())
            if is_faster or moved.ram_bytes < base.ram_bytes or moved.code_bytes < base.code_bytes:
                yield value, moved


def _combined(base: Costs, parts: Sequence[Costs]) -> Costs:
    """Factors on the time multiply, and differences in size add up."""
    changed = [part for part in parts if part is not base]
    cycles = {
        stage: round(own * prod(part.cycles_by_stage[stage] / own for part in changed))
        for stage, own in base.cycles_by_stage.items()
    }
    return replace(
        base,
        cycles_by_stage=cycles,
        static_bytes=base.static_bytes + sum(part.ram_bytes - base.ram_bytes for part in changed),
        code_bytes=base.code_bytes + sum(part.code_bytes - base.code_bytes for part in changed),
    )
