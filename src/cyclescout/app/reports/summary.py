"""The answer: what to use in each stage, why, and what it all comes to."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from cyclescout.app.reports import units
from cyclescout.explorer.analysis import Reason, distinct_programs, reasons_for
from cyclescout.explorer.host import is_host
from cyclescout.explorer.results import Exploration, Row, StageResult

RUNNER_UP_COUNT = 5
_MAX_BROKEN_LIMITS = 5
_NEGLIGIBLE = 0.005


@dataclass(frozen=True, slots=True)
class Total:
    name: str
    meaning: str
    cycles: int | None
    saving_percent: float | None


@dataclass(frozen=True, slots=True)
class Pick:
    """One of a row's parameters, in words."""

    title: str
    label: str
    is_conventional: bool
    gain: str
    """What the choice is worth, if that is known and more than next to nothing."""


def totals(result: Exploration) -> list[Total]:
    sums = result.totals
    fixed = "the first stage's winner everywhere" if sums.fixed else "the first stage's winner does not suit them all"
    listed = [
        *([("Today", "the figures that you gave", sums.today)] if sums.today else []),
        ("Conventional", "the usual choices", sums.conventional),
        *([("Fixed", fixed, sums.fixed)] if len(result.stages) > 1 else []),
        ("Adaptive", "each stage's own winner", sums.adaptive),
    ]
    return [
        Total(name, meaning, cycles, None if cycles is None else saving_percent(cycles, sums.conventional))
        for name, meaning, cycles in listed
    ]


def saving_percent(cycles: float, conventional_cycles: float) -> float:
    return 100 * (1 - cycles / conventional_cycles)


def saving_words(percent: float) -> str:
    if round(percent, 1) == 0:
        return "as many cycles as the conventional choices"
    return f"{units.percent(abs(percent))} {'fewer' if percent > 0 else 'more'} cycles than the conventional choices"


def today_words(stage: StageResult) -> str:
    if (saving := stage.saving_against_today_percent) is None:
        return ""
    return (
        f"{'Saves' if saving >= 0 else 'Adds'} {units.percent(abs(saving))} on today's {stage.today_cycles:,} cycles."
    )


def conditions(result: Exploration) -> list[str]:
    """What the winners need, beside the user's limits, and what the figures leave out."""
    footprint, asked = result.footprint, result.provenance.options

    def limit(most: float | None) -> str:
        return f" (the limit is {most:,.15g})" if most else ""

    said = [f"The objective is the least {asked.objective.replace('ram', 'RAM')}."] * (asked.objective != "cycles")
    if footprint.ram_bytes and footprint.code_bytes:
        said.append(
            f"The winners need {footprint.ram_bytes:,} bytes of RAM{limit(asked.max_ram_bytes)} "
            f"and {footprint.code_bytes:,} of code{limit(asked.max_code_bytes)}."
        )
    if asked.deadline_ms:
        longest = units.decimal(footprint.longest_ms)
        said.append(
            f"The longest operation takes an estimated {longest} ms{limit(asked.deadline_ms)}, "
            f"with {units.percent(footprint.margin_percent, 2)} added for the model's error."
        )
    return [*said, *result.notes]


def picks(stage: StageResult, row: Row) -> list[Pick]:
    return [
        Pick(each.axis.title, each.axis.label(each.value), each.value == each.conventional_value, _gain(each))
        for each in reasons_for(stage, row)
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


def winner_of_all(results: Mapping[str, Exploration], ids: Iterable[str], stage_position: int) -> Row:
    """The winner that some explorations share, with every warning that any of them gave."""
    rows = [results[each].stages[stage_position].winner for each in ids]
    warnings = tuple(dict.fromkeys(warning for row in rows for warning in row.warnings))
    broken = tuple(dict.fromkeys(limit for row in rows for limit in row.broken_limits))[:_MAX_BROKEN_LIMITS]
    return replace(rows[0], warnings=warnings, broken_limits=broken, deployable=all(row.deployable for row in rows))


def accuracy_words(result: Exploration) -> str:
    if (accuracy := result.accuracy or result.bench_accuracy) is None:
        return "No row was simulated or measured, so every figure is an estimate that this run did not check."
    where = "" if result.accuracy else " that the board's bench timed"
    return (
        f"Checked on {units.counted(accuracy.program_count, 'program')}{where}, the estimates are off by "
        f"{units.percent(accuracy.mean_error_percent, 3)} on average and "
        f"{units.percent(accuracy.worst_error_percent, 3)} at worst."
    )


def target_words(result: Exploration) -> str:
    """How far the processor's timing, on which all else rests, can be trusted."""
    if is_host(result.provenance.target):
        return f"Cycles are measured on {result.provenance.target['description']}, and vary with its other work."
    if result.calibration_basis == "measured":
        return (
            "The models are fitted to cycles measured on the board itself. Nothing is simulated, and stack and code "
            "sizes are unknown."
        )
    checked = result.provenance.target.get("provenance", {}).get("checked")
    return {
        "rtl": "The target's timing is checked against its RTL.",
        "manual": "The target's timing comes from its manual, and is not checked against hardware.",
        "illustrative": "The target's timing is illustrative, and is not checked against hardware.",
    }.get(checked, "")


def batch_remarks(results: Sequence[Exploration]) -> list[str]:
    """How far a batch's figures can be trusted."""
    errors = [found.worst_error_percent for each in results if (found := each.accuracy or each.bench_accuracy)]
    remarks = []
    if errors:
        checked, worst = units.counted(len(errors), "member"), units.percent(max(errors), 3)
        remarks.append(f"In {checked}, estimates were checked; the worst is off by {worst}.")
    if unchecked := len(results) - len(errors):
        remarks.append(f"In {units.counted(unchecked, 'member')}, no estimate was checked.")
    targets: dict[str, dict[str, None]] = {}
    for result in results:
        targets.setdefault(target_words(result), {})[result.target] = None
    return remarks + [f"{units.some_of(list(names))}: {words}" for words, names in targets.items() if words]
