"""The details behind a verdict: the totals, and what to use in each stage and why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cyclescout.common import units
from cyclescout.explorer.analysis import Reason, distinct_programs, reasons_for, varying_axes
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.explorer.results.verdict.answer import rivals_of

RUNNER_UP_COUNT = 5
_MAX_BROKEN_LIMITS = 5
_NEGLIGIBLE = 0.005


@dataclass(frozen=True, slots=True)
class Total:
    name: str
    meaning: str
    cycles: int
    saving_percent: float


@dataclass(frozen=True, slots=True)
class Pick:
    """One of a row's parameters, in words."""

    title: str
    label: str
    is_conventional: bool
    gain: str
    """What the choice is worth, if that is known and more than next to nothing."""


def totals(result: Exploration) -> list[Total]:
    """Those that apply. Rivals have none."""
    if rivals_of(result):
        return []
    sums = result.totals
    has_fixed = sums.fixed != sums.adaptive and len(result.stages) > 1
    listed = [
        ("Today", "the figures that you gave", sums.today),
        ("Conventional", "the usual choices", sums.conventional),
        ("Fixed", "the first stage's winner everywhere", sums.fixed if has_fixed else None),
        ("Adaptive", "each stage's own winner", sums.adaptive),
    ]
    return [
        Total(name, meaning, cycles, 100 * (1 - cycles / sums.conventional))
        for name, meaning, cycles in listed
        if cycles
    ]


def today_words(stage: StageResult) -> str:
    if (saving := stage.saving_against_today_percent) is None:
        return ""
    return (
        f"{'Saves' if saving >= 0 else 'Adds'} {units.percent(abs(saving))} on today's {stage.today_cycles:,} cycles."
    )


def picks(stage: StageResult, row: Row) -> list[Pick]:
    """Without the axes on which the stage had no choice. A stage without its ranking gives only the unusual picks."""
    open_axes = {axis.name for axis in varying_axes(stage.axes, (*stage.ranking, stage.conventional, row))}
    return [
        Pick(why.axis.title, why.axis.label(why.value), why.value == why.conventional_value, _gain(why))
        for why in reasons_for(stage, row)
        if why.axis.name in open_axes
    ]


def _gain(reason: Reason) -> str:
    if reason.factor is None or abs(reason.factor - 1) < _NEGLIGIBLE:
        return ""
    ratio, way = (reason.factor, "faster") if reason.factor > 1 else (1 / reason.factor, "slower")
    return f"{units.factor(ratio)} {way} than with “{reason.axis.label(reason.conventional_value)}”"


def leaders(stage: StageResult) -> list[Row]:
    """The winner, the runners-up that are other programs, and the conventional row."""
    rows = distinct_programs(stage.ranking)[: 1 + RUNNER_UP_COUNT]
    return rows if stage.conventional in rows else [*rows, stage.conventional]


def best_deployable(stage: StageResult) -> Row | None:
    return next((row for row in stage.ranking if row.deployable), None)


def deployable_words(stage: StageResult) -> str:
    if stage.winner.deployable or (row := best_deployable(stage)) is None:
        return ""
    return f"The best deployable row is {row.config}, of rank {row.rank:,}, at {row.cycles:,} cycles ({row.basis})."


def left_out_words(stage: StageResult) -> str:
    """Of the configurations that the ranking lacks."""
    counts = (
        (stage.over_limits_count, "Left out for breaking a limit"),
        (stage.unsimulated_count, "Left out for want of a figure, which only a simulation gives on this machine"),
    )
    return " ".join(f"{why}: {count:,}." for count, why in counts if count)


def with_all_warnings(rows: Sequence[Row]) -> Row:
    """The first of some rows of one configuration, with every warning that any of them has."""
    warnings = tuple(dict.fromkeys(warning for row in rows for warning in row.warnings))
    broken = tuple(dict.fromkeys(limit for row in rows for limit in row.broken_limits))[:_MAX_BROKEN_LIMITS]
    return replace(rows[0], warnings=warnings, broken_limits=broken, deployable=all(row.deployable for row in rows))
