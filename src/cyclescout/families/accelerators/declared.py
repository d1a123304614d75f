"""From a unit's declared figures to its one row."""

from collections.abc import Iterator, Mapping

from cyclescout.common import units
from cyclescout.explorer.pipeline.alternatives import Question
from cyclescout.explorer.results import Alternative, AlternativeRow
from cyclescout.explorer.results.limits import Demands, Limits
from cyclescout.families.accelerators.jobs import DECLARED_EXPONENT, UnitJob, job_of
from cyclescout.native.targets.accelerator import Accelerator, Figure


def declared_alternative(unit: Accelerator, question: Question) -> Alternative | None:
    """None for a workload without public-key operations."""
    jobs = {candidates.stage.name: job for candidates in question.stages if (job := job_of(candidates))}
    if not jobs:
        return None
    figures = {stage: figure for stage, job in jobs.items() if (figure := _figure(unit, job))}
    missing = tuple(candidates.stage.name for candidates in question.stages if candidates.stage.name not in figures)
    notes = tuple(_notes(unit, jobs, figures, question.limits.clock_hz))
    if not figures:
        return Alternative(unit.name, "accelerator", "", None, (), missing, notes)
    cycles = {stage: jobs[stage].count * _cycles(unit, figure) for stage, figure in figures.items()}
    weaknesses = tuple(dict.fromkeys(weakness for stage in figures for weakness in jobs[stage].weaknesses))
    row = AlternativeRow(
        config=unit.name,
        settings={},
        basis="declared",
        cycles=sum(cycles.values()),
        cycles_by_stage=cycles,
        deployable=not weaknesses,
        warnings=(*weaknesses, *dict.fromkeys(figure.note for figure in figures.values() if figure.note)),
        broken_limits=tuple(_broken_limits(question.limits, cycles)),
    )
    return Alternative(unit.name, "accelerator", "", row, (row,), missing, notes)


def _figure(unit: Accelerator, job: UnitJob) -> Figure | None:
    return None if job.has_other_exponent else unit.operations.get(job.parameter_set, {}).get(job.operation)


def _cycles(unit: Accelerator, figure: Figure) -> int:
    if figure.cycles:
        return figure.cycles
    assert figure.ms is not None
    assert unit.clock_hz is not None
    return max(1, round(figure.ms * unit.clock_hz / 1000))


def _broken_limits(limits: Limits, cycles: Mapping[str, int]) -> Iterator[str]:
    """A data sheet says nothing of a driver's RAM and code."""
    longest, total = max(cycles.values()), sum(cycles.values())
    broken = limits.excesses(Demands(None, None, longest, total))
    if "deadline" in broken:
        yield f"{units.duration(1000 * longest / limits.clock_hz)} for one operation are over the deadline."
    if "total" in broken:
        yield f"{units.duration(1000 * total / limits.clock_hz)} in all are over the limit."


def _notes(
    unit: Accelerator, jobs: Mapping[str, UnitJob], figures: Mapping[str, Figure], clock_hz: int
) -> Iterator[str]:
    if figures:
        yield (
            f"The figures of {unit.name} are declared, not simulated, and come from {unit.source.rstrip('.')}. "
            "Its driver's RAM and flash, and its resistance to side channels, are not known."
        )
    if unit.clock_hz and unit.clock_hz != clock_hz and any(figure.ms for figure in figures.values()):
        yield f"They hold at {units.megahertz(unit.clock_hz)}, and {unit.name} is assumed to follow the core's clock."
    undeclared = (job for stage, job in jobs.items() if stage not in figures)
    if lacking := list(dict.fromkeys(_job_words(job) for job in undeclared)):
        yield (
            f"The chip's file has no figure of {unit.name} for {units.some_of(lacking)}. "
            "That need not mean that the unit cannot do it."
        )


def _job_words(job: UnitJob) -> str:
    exponent = f" with another exponent than {DECLARED_EXPONENT}" if job.has_other_exponent else ""
    return f"{job.parameter_set} {job.operation}{exponent}"
