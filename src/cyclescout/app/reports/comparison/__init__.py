"""A new result against a base. The command, the API and the dashboard all show what `compare` finds."""

from dataclasses import replace
from typing import Literal

from cyclescout.app.reports.comparison import sides
from cyclescout.app.reports.comparison.changes import Allowances, Change, Comparison, Side
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.jobs import Job
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.common import units
from cyclescout.common.errors import InputError

_MOST_FIGURES = 6


def compare(base: Job, new: Job, allowed: Allowances) -> Comparison:
    """Raises InputError for two that cannot be compared, and for a limit that nothing could break."""
    kind: Literal["exploration", "measurement"]
    if isinstance(base, StoredExploration) and isinstance(new, StoredExploration):
        kind, found, verdict = "exploration", sides.of_explorations(base.result, new.result), new.result.verdict
    elif isinstance(base, StoredMeasurement) and isinstance(new, StoredMeasurement):
        kind, found, verdict = "measurement", sides.of_measurements(base.result, new.result), new.result.verdict
    else:
        raise _incomparable(base, new)
    _check_limits_apply(found, allowed)
    figures = [replace(figure, limit_percent=allowed.on(figure.unit)) for figure in found.figures]
    if figures[_MOST_FIGURES:]:
        figures = [figure for figure in figures if figure.amount]
    broken = tuple(f"{figure.name}: {figure.words}, {figure.limit_words}." for figure in figures if figure.is_over)
    passed = not broken if allowed.are_set else None
    grown = sorted((part for part in found.parts if part.growth), key=lambda part: -part.time.amount)
    return Comparison(
        kind=kind,
        base=Side(base.id, base.name),
        new=Side(new.id, new.name),
        passed=passed,
        headline=_headline(figures, passed),
        broken_limits=broken,
        grew=tuple(part.name for part in grown),
        warnings=tuple(found.warnings),
        figures=tuple(figures),
        parts=tuple(found.parts),
        differences=tuple(found.differences),
        trust=verdict.trust,
    )


def _incomparable(base: Job, new: Job) -> InputError:
    for job in (base, new):
        if job.status != "succeeded":
            return InputError(f"The {job.kind} {job.id} has no result: its status is {job.status}.")
    return InputError(
        f"Only two explorations or two measurements can be compared. These are of the kinds {base.kind} and {new.kind}."
    )


def _check_limits_apply(found: sides.Findings, allowed: Allowances) -> None:
    if allowed.are_set and not found.parts:
        raise InputError("The two have no stage in common, so a limit on their difference would mean nothing.")
    if allowed.growth is not None and not any(figure.unit == "bytes" and figure.is_known for figure in found.figures):
        raise InputError("Growth cannot be checked, since stack and code sizes are unknown on a board.")


def _headline(figures: list[Change], passed: bool | None) -> str:
    outcome = "" if passed is None else "Within the limits. " if passed else "Over the limits. "
    changed = sorted((figure for figure in figures if figure.amount), key=lambda figure: not figure.is_over)
    named = [f"{figure.name} {figure.words}" for figure in changed if figure.unit != "cycles"]
    return f"{outcome}{units.some_of(named, 5) or 'No time or size has changed'}."
