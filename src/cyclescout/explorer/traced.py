"""A traced stage: all that ranking needs and no target changes. Ranking it for another target is then quick."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from cyclescout.common.cache import Cache
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.candidates import Candidates
from cyclescout.explorer.footprint import Needs
from cyclescout.macromodels.call_graphs import CallCounts
from cyclescout.native.tracer import Traces


@dataclass(frozen=True)
class TracedStage:
    key: tuple[str, str, tuple[str, ...]]
    """Equal for equal stages."""
    candidates: Candidates = field(compare=False)
    packed_traces: bytes = field(compare=False, repr=False)

    @cached_property
    def traces(self) -> Traces:
        return Traces.from_bytes(self.packed_traces)

    @cached_property
    def call_counts(self) -> CallCounts:
        return CallCounts(list(self.candidates.programs), self.traces)

    @cached_property
    def needs(self) -> Mapping[str, Needs]:
        """By program."""
        runs, task = self.candidates.runs, self.candidates.task
        return {
            program: Needs.of(
                runs[program],
                task.table(configuration),
                self.call_counts.calls_made(program),
                task.stored_bytes(configuration),
            )
            for program, configuration in self.candidates.programs.items()
        }


def traced_stage(candidates: Candidates, cache: Cache, *, exact: bool, progress: Progress = silent) -> TracedStage:
    key = candidates.trace_key(exact=exact)
    packed = cache.fetch("traces", key, lambda: candidates.trace(exact=exact, progress=progress).to_bytes())
    configs = tuple(each.config for each in candidates.configurations)
    return _first_of_its_kind(TracedStage((key, candidates.conventional.config, configs), candidates, packed))


@lru_cache(maxsize=8)
def _first_of_its_kind(stage: TracedStage) -> TracedStage:
    """An equal one from earlier has done its share of the work already."""
    return stage
