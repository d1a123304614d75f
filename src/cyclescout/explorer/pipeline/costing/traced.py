"""A traced stage: all that ranking needs and no target changes. Ranking it for another target is then quick."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from cyclescout.common.cache import Cache
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.pipeline.candidates import Candidates
from cyclescout.explorer.pipeline.costing.footprint import Needs
from cyclescout.explorer.pipeline.costing.rounds import RetryingTask, Rounds
from cyclescout.explorer.spaces.space import LookupTable
from cyclescout.macromodels.call_counts import CallCounts
from cyclescout.macromodels.pricing import PriceList
from cyclescout.native.tracer import Traces, Tracing


@dataclass(frozen=True)
class TracedStage:
    key: tuple[str, str, tuple[str, ...]]
    """Equal for equal stages."""
    candidates: Candidates = field(compare=False)
    traced: Traces | bytes = field(compare=False, repr=False)
    """Still packed, if it came from the cache."""

    @cached_property
    def traces(self) -> Traces:
        """A run for each program. Where time varies, its counts are means."""
        traced, rounds = self._as_traced, self._rounds.values()
        if not rounds:
            return traced
        weights = np.concatenate([of_program.weights for of_program in rounds])
        programs = np.repeat(np.arange(len(rounds)), [len(of_program.runs) for of_program in rounds])
        counts = traced.counts * weights[traced.runs, None]
        return replace(traced, run_count=len(rounds), runs=programs[traced.runs], counts=counts)

    def p99_cycles(self, prices: PriceList) -> dict[str, int | None]:
        """By program, where time varies."""
        cycles = iter(prices.estimate(self._as_traced).tolist() if self._rounds else ())
        return {name: rounds.p99_cycles([*islice(cycles, len(rounds.runs))]) for name, rounds in self._rounds.items()}

    @cached_property
    def _as_traced(self) -> Traces:
        return self.traced if isinstance(self.traced, Traces) else Traces.from_bytes(self.traced)

    @cached_property
    def _rounds(self) -> dict[str, Rounds]:
        task, programs = self.candidates.task, self.candidates.programs
        return {name: task.rounds(row) for name, row in programs.items()} if isinstance(task, RetryingTask) else {}

    @cached_property
    def call_counts(self) -> CallCounts:
        return CallCounts(list(self.candidates.programs), self.traces)

    @cached_property
    def lookup_tables(self) -> Mapping[str, Sequence[LookupTable]]:
        """By program."""
        return {name: self.candidates.task.lookup_tables(row) for name, row in self.candidates.programs.items()}

    @cached_property
    def needs(self) -> Mapping[str, Needs]:
        """By program."""
        runs, task = self.candidates.runs, self.candidates.task
        return {
            program: Needs.of(runs[program], task.table(configuration), task.stored_bytes(configuration))
            for program, configuration in self.candidates.programs.items()
        }


class StageTracer:
    """Takes stages from the cache, or traces them. While one that was missing is priced, later ones are traced."""

    def __init__(self, cache: Cache, *, exact: bool, progress: Progress = silent) -> None:
        self._cache = cache
        self._exact = exact
        self._progress = progress
        self._started: dict[Candidates, Tracing] = {}

    def traced(self, candidates: Candidates, later: Sequence[Candidates] = ()) -> TracedStage:
        key = candidates.trace_key(exact=self._exact)
        fresh = None

        def compute() -> bytes:
            nonlocal fresh
            for stage in (candidates, *later):
                if stage not in self._started:
                    self._started[stage] = _start(stage, self._exact)
            fresh = self._started[candidates].result(f"trace {candidates.stage.name}", self._progress)
            return fresh.to_bytes()

        packed = self._cache.fetch("traces", key, compute)
        if tracing := self._started.pop(candidates, None):
            tracing.cancel()  # It is not needed if the cache had this stage after all.
        configs = tuple(row.config for row in candidates.configurations)
        identity = key, candidates.conventional.config, configs
        return _first_of_its_kind(TracedStage(identity, candidates, fresh or packed))

    def close(self) -> None:
        for tracing in self._started.values():
            tracing.cancel()


def _start(candidates: Candidates, exact: bool) -> Tracing:
    if not isinstance(task := candidates.task, RetryingTask):
        return candidates.start_tracing(exact=exact)
    runs = [(row, run) for row in candidates.programs.values() for run in task.rounds(row).runs]
    groups: dict[Hashable, list[int]] = {}
    for index, (row, _) in enumerate(runs):
        groups.setdefault(candidates.task.affinity(row), []).append(index)
    # A rejection's cycles are the difference of two runs, which would magnify the noise of sampling.
    return Tracing([run for _, run in runs], list(groups.values()), exact=True)


@lru_cache(maxsize=8)
def _first_of_its_kind(stage: TracedStage) -> TracedStage:
    """An equal one from earlier has done its share of the work already."""
    return stage
