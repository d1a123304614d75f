"""Chooses one program a stage under one budget of code, which stages that use the same routines share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

Code = frozenset[str]
"""The names of a program's functions, constants and tables."""


@dataclass(frozen=True, slots=True)
class Offer:
    program: str
    cost: int
    """Whatever is to be least, summed over the stages."""
    code: Code


def code_bytes_of(offers: Sequence[Offer], sizes: Mapping[str, int]) -> int:
    return sum(sizes[name] for name in frozenset().union(*(offer.code for offer in offers)))


def cheapest_within(stages: Sequence[Sequence[Offer]], sizes: Mapping[str, int], max_bytes: int) -> list[Offer] | None:
    """The set of least cost, by branch and bound; None if no set fits."""
    return _Search(stages, sizes).cheapest(max_bytes)


def smallest(stages: Sequence[Sequence[Offer]], sizes: Mapping[str, int]) -> list[Offer]:
    """The set with the least code, and of those the cheapest."""
    search = _Search(stages, sizes)
    each_alone = [min(offers, key=lambda offer: code_bytes_of([offer], sizes)) for offers in stages]
    best, budget = each_alone, code_bytes_of(each_alone, sizes)
    while found := search.cheapest(budget):
        best, budget = found, code_bytes_of(found, sizes) - 1
    return best


class _Search:
    def __init__(self, stages: Sequence[Sequence[Offer]], sizes: Mapping[str, int]) -> None:
        self._stages = [sorted(offers, key=lambda offer: offer.cost) for offers in stages]
        users: dict[str, int] = {}
        for offers in stages:
            for name in frozenset().union(*(offer.code for offer in offers)):
                users[name] = users.get(name, 0) + 1
        # What one stage alone can use needs no column: it only adds to its offer's own bytes.
        columns = {name: place for place, name in enumerate(name for name, count in users.items() if count > 1)}
        self._sizes = np.array([sizes[name] for name in columns], dtype=np.float32)
        self._uses, self._own_bytes = [], []
        for offers in self._stages:
            uses = np.zeros((len(offers), len(columns)), np.float32)
            for row, offer in enumerate(offers):
                uses[row, [columns[name] for name in offer.code if name in columns]] = 1
            self._uses.append(uses)
            self._own_bytes.append(np.array([sum(sizes[n] for n in each.code if n not in columns) for each in offers]))
        self._best: dict[int, Offer] = {}
        self._best_cost = inf

    def cheapest(self, max_bytes: int) -> list[Offer] | None:
        self._best, self._best_cost = {}, inf
        open_rows = {stage: np.arange(len(offers)) for stage, offers in enumerate(self._stages)}
        self._extend({}, 0, self._sizes, max_bytes, open_rows)
        return [self._best[stage] for stage in range(len(self._stages))] if self._best else None

    def _extend(
        self,
        chosen: dict[int, Offer],
        cost: int,
        unpaid: NDArray[np.float32],
        room: float,
        open_rows: Mapping[int, NDArray[np.intp]],
    ) -> None:
        """`unpaid` is each shared piece's size, or 0 if a chosen offer has it already."""
        fitting, added = {}, {}
        for stage, rows in open_rows.items():
            more = self._uses[stage][rows] @ unpaid + self._own_bytes[stage][rows]
            fitting[stage], added[stage] = rows[more <= room], more[more <= room]
            if not len(fitting[stage]):
                return
        if not fitting:
            self._best, self._best_cost = chosen, cost
            return
        least = {stage: self._stages[stage][rows[0]].cost for stage, rows in fitting.items()}
        # The costliest stage first: once it is settled, the bound on the rest is nearly exact.
        stage = max(least, key=least.__getitem__)
        rest = sum(least.values()) - least[stage]
        for row, more_bytes in zip(fitting.pop(stage).tolist(), added[stage].tolist(), strict=True):
            offer = self._stages[stage][row]
            if cost + offer.cost + rest >= self._best_cost:
                return
            still_unpaid = unpaid * (1 - self._uses[stage][row])
            self._extend(chosen | {stage: offer}, cost + offer.cost, still_unpaid, room - more_bytes, fitting)
