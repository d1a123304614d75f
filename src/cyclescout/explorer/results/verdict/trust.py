"""How far to trust a result: the basis of its figures, the models' error, and what the target's timing is worth."""

from collections.abc import Iterator, Sequence

from cyclescout.common import units
from cyclescout.explorer.results import Exploration, StageResult

_ENERGY = "energy_pj_per_cycle"


def trust_in(result: Exploration, stages: Sequence[StageResult]) -> tuple[str, ...]:
    bases = sorted({stage.winner.basis for stage in stages})
    basis = f"The winners' cycles are {' or '.join(bases)}."
    return basis, accuracy_words(result), target_words(result), *_assumed_words(result)


def accuracy_words(result: Exploration) -> str:
    if not result.stages[0].winner.is_modelled:
        return "Every row is simulated, since no model follows a machine with no window."
    if (accuracy := result.accuracy or result.bench_accuracy) is None:
        return "No row was simulated or measured, so this run did not check its estimates."
    where = "" if result.accuracy else " that the board's bench timed"
    return (
        f"Checked on {units.counted(accuracy.program_count, 'program')}{where}, the estimates are off by "
        f"{units.percent(accuracy.mean_error_percent, 3)} on average and "
        f"{units.percent(accuracy.worst_error_percent, 3)} at worst."
    )


def target_words(result: Exploration) -> str:
    made = result.provenance
    return made.timing_check or made.platform_kind.timing_words(made.target)


def assumed_timing_words(result: Exploration) -> str:
    """Empty if none is assumed."""
    fields = [name for name in result.provenance.target.get("assumed", {}) if name != _ENERGY]
    return f"These fields of the target are assumed: {', '.join(fields)}." if fields else ""


def _assumed_words(result: Exploration) -> Iterator[str]:
    energy, cycles = result.provenance.target.get("assumed", {}).get(_ENERGY), result.totals.adaptive
    if assumed := assumed_timing_words(result):
        if (found := result.assumed_cycles) is None:
            yield f"{assumed} Nothing was simulated to find how far they can move the time."
        else:
            best, worst = (units.duration(result.milliseconds(end)) for end in (found.best, found.worst))
            moves = " to ".join(units.change(100 * (end / cycles - 1)) for end in (found.best, found.worst))
            yield f"{assumed} At the ends of their plausible ranges, the winners take {best} to {worst} ({moves})."
    if energy:
        least, most = (units.decimal(cycles * energy[end] / 1e6) for end in ("best", "worst"))
        yield f"The target's energy is assumed: the winners may need {least} to {most} µJ."
