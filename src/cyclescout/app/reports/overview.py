"""A result at a glance, however many stages it has: its limits, the stages that share a winner, and rivals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from cyclescout.app.reports.summary import with_all_warnings
from cyclescout.common import units
from cyclescout.explorer.results import Alternative, AlternativeRow, Basis, Exploration, Row, StageResult
from cyclescout.explorer.results.rows import weakest_basis
from cyclescout.explorer.results.verdict.answer import recommended_stages, rivals_of

_MOST_STAGES_IN_TITLE = 2


@dataclass(frozen=True, slots=True)
class LimitUse:
    title: str
    needed: str
    limit: str
    share: float
    """Above 1, the limit is broken."""


@dataclass(frozen=True, slots=True)
class SharedWinner:
    """Stages that have the same winner, in their order."""

    stages: tuple[StageResult, ...]

    @property
    def lead(self) -> StageResult:
        """The one that takes longest, and so stands for all."""
        return max(self.stages, key=lambda stage: stage.winner.cycles)

    @property
    def title(self) -> str:
        return stage_names([stage.name for stage in self.stages])

    @property
    def row(self) -> Row:
        return with_all_warnings([self.lead.winner, *(stage.winner for stage in self.stages)])

    @property
    def cycles(self) -> int:
        return sum(stage.winner.cycles for stage in self.stages)

    @property
    def conventional_cycles(self) -> int:
        return sum(stage.conventional.cycles for stage in self.stages)

    @property
    def basis(self) -> Basis:
        """A sum is an estimate if any part of it is."""
        bases = {stage.winner.basis for stage in self.stages}
        return bases.pop() if len(bases) == 1 else "estimated"


@dataclass(frozen=True, slots=True)
class Contender:
    """One of several ways to do one job, of which a user takes one."""

    name: str
    cycles: int
    basis: Basis
    fits: bool
    deployable: bool
    config: str = ""
    """Its winner, if it is a stage."""
    cycles_per_byte: float | None = None
    ram_bytes: int | None = None
    code_bytes: int | None = None

    @property
    def objection(self) -> str:
        return "over limits" if not self.fits else "" if self.deployable else "not deployable"

    @property
    def cost(self) -> float:
        """What it is ranked by."""
        return self.cycles_per_byte or self.cycles


def limit_uses(result: Exploration) -> list[LimitUse]:
    """Rivals have none, since each is held against the limits alone."""
    if rivals_of(result):
        return []
    options, footprint = result.provenance.options, result.footprint
    winners = [stage.winner for stage in result.stages]
    which = ", 99th percentile" if any(row.p99_cycles for row in winners) else ""
    total_ms = result.milliseconds(sum(row.p99_cycles or row.cycles for row in winners))
    times = (
        (f"Total time{which}", total_ms, options.max_total_ms),
        (f"Longest operation{which}", footprint.longest_ms, options.deadline_ms),
    )
    sizes = (
        ("RAM", footprint.needed_ram_bytes, options.max_ram_bytes),
        ("Flash", footprint.needed_code_bytes, options.max_code_bytes),
    )
    return [
        *(
            LimitUse(title, units.duration(needed), f"{limit:,.15g} ms", needed / limit)
            for title, needed, limit in times
            if limit
        ),
        *(
            LimitUse(title, f"{needed:,}", f"{limit:,} bytes", needed / limit)
            for title, needed, limit in sizes
            if needed and limit
        ),
    ]


def shared_winners(result: Exploration) -> list[SharedWinner]:
    """The costliest first. Of rivals, only the best for each job, in the jobs' order."""
    groups: dict[tuple[str | None, str, str], list[StageResult]] = {}
    for stage in recommended_stages(result):
        groups.setdefault((stage.rival_for, stage.space, stage.winner.config), []).append(stage)
    shared = [SharedWinner(tuple(stages)) for stages in groups.values()]
    return shared if rivals_of(result) else sorted(shared, key=lambda group: -group.cycles)


def winners_of_all(results: Sequence[Exploration]) -> list[SharedWinner]:
    """Of explorations that have the same winners: the first one's, with every warning that any of them gave."""
    stages = tuple(
        replace(alike[0], winner=with_all_warnings([stage.winner for stage in alike]))
        for alike in zip(*(result.stages for result in results), strict=True)
    )
    return shared_winners(replace(results[0], stages=stages))


def rivals(result: Exploration) -> dict[str, list[Contender]]:
    """By job, best first."""
    return {job[0].upper() + job[1:]: list(map(_rival, stages)) for job, stages in rivals_of(result).items()}


def _rival(stage: StageResult) -> Contender:
    row, footprint = stage.winner, stage.footprint
    assert footprint is not None
    return Contender(
        stage.name,
        row.cycles,
        row.basis,
        footprint.fits,
        row.deployable,
        config=row.config,
        cycles_per_byte=row.cycles / stage.data_bytes,
        ram_bytes=footprint.needed_ram_bytes,
        code_bytes=footprint.needed_code_bytes,
    )


def other_ways(result: Exploration) -> dict[str, list[Contender]]:
    """By title, other ways to do the whole workload, beside the winners' own."""
    choices = [
        Contender(", ".join(map(str, way.values.values())), way.cycles, way.basis, way.fits, way.deployable)
        for way in result.shared_choices
    ]
    ways = {f"By {units.listed(list(result.shared_choices[0].values))}": choices} if choices[1:] else {}
    for alternative in (alternative for alternative in result.alternatives if alternative.ranking):
        ways[f"Beside {alternative.title}{_coverage(result, alternative)}"] = _beside(result, alternative)
    return ways


def _coverage(result: Exploration, alternative: Alternative) -> str:
    missing = alternative.missing_stages
    if len(missing) > _MOST_STAGES_IN_TITLE:
        return f", in {len(result.stages) - len(missing)} of {len(result.stages)} stages"
    return f", without {stage_names(missing)}" if missing else ""


def _beside(result: Exploration, alternative: Alternative) -> list[Contender]:
    """Our winners over the same stages, and the alternative at its best and as it starts. The best comes first."""

    def theirs(name: str, row: AlternativeRow) -> Contender:
        contender = Contender(name, row.cycles, row.basis, not row.broken_limits, row.deployable)
        return replace(contender, ram_bytes=row.ram_bytes, code_bytes=row.code_bytes)

    name, best, default, footprint = alternative.name, alternative.ranking[0], alternative.default, result.footprint
    winners = [stage.winner for stage in result.stages if stage.name in best.cycles_by_stage]
    ours = Contender(
        "Cyclescout's code",
        sum(row.cycles for row in winners),
        weakest_basis(row.basis for row in winners),
        footprint.fits,
        all(row.deployable for row in winners),
    )
    if not alternative.missing_stages and not rivals_of(result):
        ours = replace(ours, ram_bytes=footprint.needed_ram_bytes, code_bytes=footprint.needed_code_bytes)
    contenders = [ours, theirs(f"{name} at its best" if alternative.ranking[1:] else name, best)]
    if default and default.settings != best.settings:
        contenders.append(theirs(f"{name} {alternative.starting_point}", default))
    return sorted(contenders, key=lambda contender: (not contender.fits, not contender.deployable, contender.cycles))


def name_parts(name: str, workload: str, target: str) -> tuple[str, str]:
    """A name that the user did not choose starts with the workload and the target. The rest is what else was set."""
    head = f"{workload} on {target}"
    return (head, name.removeprefix(f"{head}, ")) if name.startswith(f"{head}, ") else (name, "")


def stage_names(names: Sequence[str]) -> str:
    """Three or more numbered copies in a row become "verify-1 to 8"."""

    def run_of(placed: tuple[int, str]) -> tuple[str, int]:
        place, name = placed
        numbered = re.fullmatch(r"(.+)-([0-9]+)", name)
        return (numbered[1], int(numbered[2]) - place) if numbered else (name, -place - len(names))

    said = []
    for _, run in groupby(enumerate(names), run_of):
        copies = [name for _, name in run]
        said += [f"{copies[0]} to {copies[-1].rpartition('-')[2]}"] if len(copies) > 2 else copies
    return units.listed(said)
