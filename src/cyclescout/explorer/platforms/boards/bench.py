"""The calls that a board times for one space and parameter set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path

from cyclescout.common.cache import digest
from cyclescout.common.files import make_folder, write_whole, zip_of
from cyclescout.explorer.platforms.boards.schema import Timed
from cyclescout.explorer.spaces import space_named
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.macromodels.plan import LEAN, Stimulus, demands_of, plan_stimuli
from cyclescout.native.calls import Run
from cyclescout.native.meters.board.export import bench_files
from cyclescout.native.meters.board.log import BenchId
from cyclescout.native.meters.board.script import Script, write_script
from cyclescout.native.meters.board.sources import SOURCE_DIGITS, routine_sources
from cyclescout.native.tracer import Traces, trace

OVERHEAD = "overhead"
WHOLE = "whole_operation"
HASH_DIGITS = 6
_WHOLE_OPERATIONS = 8


@dataclass(frozen=True, eq=False)
class Bench:
    space: str
    parameter_set: ParameterSet
    stimuli: Sequence[Stimulus]
    operations: Sequence[Run]
    """Whole programs. No fit sees them, so they show the board's own error."""
    left_out: frozenset[str] = frozenset()
    """The routines whose readings the board has already."""

    @property
    def key_bits(self) -> int:
        return self.parameter_set.key_bits

    @property
    def routines(self) -> list[str]:
        """What the log calls each call, by its number."""
        return names_of_calls(self.timed)

    @property
    def call_count(self) -> int:
        return sum(timed.calls for timed in self.timed if timed.routine not in self.left_out)

    @cached_property
    def timed(self) -> list[Timed]:
        sources = routine_sources(space_named(self.space).build) | {WHOLE: ""}
        return [
            Timed(group.name, group.run_count, sources[group.name], operands[:SOURCE_DIGITS])
            for group, operands in zip(self.script.groups, self._operand_hashes, strict=True)
        ]

    @cached_property
    def callers(self) -> dict[str, set[str]]:
        """By routine: those whose timed calls run it."""
        runs = [*(stimulus.run for stimulus in self.stimuli), *self.operations]
        traces, names = trace(runs, exact=True), self.routines[1:]
        found: dict[str, set[str]] = {}
        for run, cell in zip(traces.runs.tolist(), traces.cell_numbers.tolist(), strict=True):
            found.setdefault(traces.cells[cell].routine, set()).add(names[run])
        return found

    @cached_property
    def script(self) -> Script:
        groups = groupby((stimulus.run for stimulus in self.stimuli), lambda run: run.call.routine)
        return write_script({routine: list(runs) for routine, runs in groups} | {WHOLE: self.operations})

    @cached_property
    def id(self) -> BenchId:
        plan = digest(*self._operand_hashes)[:HASH_DIGITS]
        return BenchId(self.space, as_in_id(self.space, self.parameter_set), library_id(self.space), plan)

    @cached_property
    def _operand_hashes(self) -> list[str]:
        return [digest(group.content, *group.symbols) for group in self.script.groups]

    def files(self) -> dict[str, bytes]:
        """The C source and its README, by relative path."""
        return bench_files(self.id, self.script, space_named(self.space).build, self.left_out)

    def write(self, folder: Path) -> None:
        for name, content in self.files().items():
            make_folder((folder / name).parent)
            write_whole(folder / name, content)

    def zipped(self) -> bytes:
        return zip_of("cyclescout-bench", self.files())


def names_of_calls(routines: Iterable[Timed]) -> list[str]:
    return [OVERHEAD, *(timed.routine for timed in routines for _ in range(timed.calls))]


def as_in_id(space: str, parameter_set: ParameterSet) -> int | str:
    return parameter_set.key_bits if parameter_set.key_bits or parameter_set.name == space else parameter_set.name


def export_command(space: str, parameter_set: int | str) -> str:
    flag = "--bits" if isinstance(parameter_set, int) else "--parameter-set"
    chosen = f" {flag} {parameter_set}" if parameter_set else ""
    return f"cyclescout bench export FOLDER --space {space}{chosen}"


def advice_to_run(space: str, parameter_set: int | str) -> str:
    return f"Run the bench of `{export_command(space, parameter_set)}`, and import its log."


def library_id(space: str) -> str:
    return digest(*routine_sources(space_named(space).build).values())[:HASH_DIGITS]


def plan_bench(space: str, key_bits: int | None = None, *, parameter_set: str | None = None) -> Bench:
    """It serves keys of up to this size, or the named set; by default the space's usual one."""
    return _plan_bench(space, space_named(space).chosen_set(parameter_set, key_bits))


def bench_for(bench: BenchId) -> Bench:
    """This version's, of the same space and set."""
    return _plan_bench(bench.space, space_named(bench.space).parameter_set(bench.parameter_set))


@lru_cache(maxsize=4)
def _plan_bench(space: str, parameter_set: ParameterSet) -> Bench:
    chosen = space_named(space)
    survey = chosen.survey(parameter_set)
    traces = trace(survey)
    stimuli = plan_stimuli(demands_of(traces), chosen.build, chosen.recipes(frozenset()), LEAN)
    return Bench(space, parameter_set, stimuli, _spread(survey, traces))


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
