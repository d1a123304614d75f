"""The calls that a board times for one space and size of key."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path

from cyclescout.common.cache import digest
from cyclescout.common.files import zip_of
from cyclescout.explorer.spaces import space_named
from cyclescout.macromodels.plan import LEAN, Stimulus, demands_of, plan_stimuli
from cyclescout.native.calls import Run
from cyclescout.native.library import source_hash
from cyclescout.native.meters.board.export import bench_files
from cyclescout.native.meters.board.log import BenchId
from cyclescout.native.meters.board.script import Script, write_script
from cyclescout.native.tracer import Traces, trace

OVERHEAD = "overhead"
WHOLE = "whole_operation"
HASH_DIGITS = 6
_WHOLE_OPERATIONS = 8


@dataclass(frozen=True, eq=False)
class Bench:
    space: str
    key_bits: int
    stimuli: Sequence[Stimulus]
    operations: Sequence[Run]
    """Whole programs. No fit sees them, so they show the board's own error."""

    @cached_property
    def routines(self) -> list[str]:
        """What the log calls each call, by its number."""
        return [OVERHEAD, *(stimulus.routine for stimulus in self.stimuli), *[WHOLE] * len(self.operations)]

    @cached_property
    def script(self) -> Script:
        groups = groupby((stimulus.run for stimulus in self.stimuli), lambda run: run.call.routine)
        return write_script({routine: list(runs) for routine, runs in groups} | {WHOLE: self.operations})

    @cached_property
    def id(self) -> BenchId:
        plan = digest(*(digest(group.content, *group.symbols) for group in self.script.groups))
        return BenchId(self.space, self.key_bits, library_id(self.space), plan[:HASH_DIGITS])

    def files(self) -> dict[str, bytes]:
        """The C source and its README, by relative path."""
        return bench_files(self.id, self.script, space_named(self.space).part)

    def write(self, folder: Path) -> None:
        for name, content in self.files().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    def zipped(self) -> bytes:
        return zip_of("cyclescout-bench", self.files())


def library_id(space: str) -> str:
    return source_hash(space_named(space).part)[:HASH_DIGITS]


def plan_bench(space: str, key_bits: int | None = None) -> Bench:
    """It serves keys of up to this size, by default the space's usual one."""
    return _plan_bench(space, space_named(space).default_key_bits if key_bits is None else key_bits)


@lru_cache(maxsize=4)
def _plan_bench(space: str, key_bits: int) -> Bench:
    survey = space_named(space).survey(key_bits)
    traces = trace(survey)
    return Bench(space, key_bits, plan_stimuli(demands_of(traces), LEAN), _spread(survey, traces))


def _spread(survey: Sequence[Run], traces: Traces) -> list[Run]:
    """Evenly over the survey, without the quarter that needs most RAM and the quarter that makes most calls."""
    calls = traces.sum_by_run(traces.counts[:, 0]).round().tolist()
    rooms = [run.workspace.size_bytes if run.workspace else 0 for run in survey]
    most_calls, most_room = (sorted(values)[3 * len(survey) // 4] for values in (calls, rooms))
    light = [
        run for run, count, room in zip(survey, calls, rooms, strict=True) if count <= most_calls and room <= most_room
    ]
    places = dict.fromkeys(len(light) * (2 * step + 1) // (2 * _WHOLE_OPERATIONS) for step in range(_WHOLE_OPERATIONS))
    return [light[place] for place in places]
