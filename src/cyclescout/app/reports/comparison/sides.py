"""What there is to compare in two explorations, or in two measurements."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cyclescout.app.reports.comparison import differences
from cyclescout.app.reports.comparison.changes import Change, Part
from cyclescout.common import units
from cyclescout.explorer import Exploration, Measurement, StageResult
from cyclescout.explorer.results import Footprint
from cyclescout.explorer.results.verdict.answer import rivals_of
from cyclescout.explorer.single_runs.measured import FunctionProfile

_DID_NOT_RUN = FunctionProfile("", calls=0, cycles=0, instructions=0, code_bytes=0)


@dataclass(frozen=True, slots=True)
class Findings:
    figures: list[Change]
    parts: list[Part]
    warnings: list[str]
    differences: list[differences.Difference]


def of_explorations(base: Exploration, new: Exploration) -> Findings:
    twins = {stage.name: stage for stage in new.stages}
    shared = [(stage, twins[stage.name]) for stage in base.stages if stage.name in twins]
    parts = [_stage_part(base, first, new, second) for first, second in shared]
    if rivals_of(base) or rivals_of(new):
        # A user takes one of them, so each stands for a whole.
        figures = []
        for part, (first, second) in zip(parts, shared, strict=True):
            figures += [Change(f"Time of {part.name}", "ms", part.time.base, part.time.new)]
            figures += _sizes(first.footprint or base.footprint, second.footprint or new.footprint, f" of {part.name}")
    else:
        cycles = base.totals.adaptive, new.totals.adaptive
        time = Change("Time", "ms", base.milliseconds(cycles[0]), new.milliseconds(cycles[1]))
        figures = [time, Change("Cycles", "cycles", *cycles), *_sizes(base.footprint, new.footprint)]
    found = differences.of_explorations(base, new)
    return Findings(figures, parts, [*_unlike_explorations(base, new, found), *_setbacks(base, new)], found)


def _stage_part(base: Exploration, first: StageResult, new: Exploration, second: StageResult) -> Part:
    before, after = first.winner, second.winner
    return Part(
        first.name,
        time=Change("time", "ms", base.milliseconds(before.cycles), new.milliseconds(after.cycles)),
        cycles=Change("cycles", "cycles", before.cycles, after.cycles),
        ram=Change("RAM", "bytes", before.ram_bytes, after.ram_bytes),
        code=Change("code", "bytes", before.code_bytes, after.code_bytes),
        remark="" if before.program == after.program else "another winner",
    )


def _sizes(base: Footprint, new: Footprint, whose: str = "") -> list[Change]:
    """Those of the linked code, unless one result knows only those of the raw operations."""
    ram, code = (base.ram_bytes, new.ram_bytes), (base.code_bytes, new.code_bytes)
    if base.shipped_code_bytes and new.shipped_code_bytes:
        ram, code = (base.shipped_ram_bytes, new.shipped_ram_bytes), (base.shipped_code_bytes, new.shipped_code_bytes)
    return [Change(f"RAM{whose}", "bytes", *ram), Change(f"Flash{whose}", "bytes", *code)]


def _unlike_explorations(base: Exploration, new: Exploration, found: list[differences.Difference]) -> Iterator[str]:
    versions = base.provenance.cyclescout_version, new.provenance.cyclescout_version
    pairs = {"workloads": (base.workload, new.workload), "targets": (base.target, new.target)}
    yield from _unlike(pairs | {"versions of Cyclescout": versions, "bases": (base.totals_basis, new.totals_basis)})
    for side, own, other in (("base", base, new), ("new result", new, base)):
        theirs = {stage.name for stage in other.stages}
        if alone := [stage.name for stage in own.stages if stage.name not in theirs]:
            yield f"Only the {side} has these stages, so the two do different work: {units.some_of(alone)}."
    yield from _changed_target(base.target, new.target, found)
    said = ("Workload", "Chip", "Cyclescout")
    if others := [item.name for item in found if item.name not in said and not item.name.startswith("target.")]:
        yield f"They were set differently: {units.some_of(others, 6)}."
    if bool(base.footprint.shipped_code_bytes) != bool(new.footprint.shipped_code_bytes):
        yield "Only one knows the size of its linked code, so RAM and flash are those of the raw operations."
    if "measured" in (base.totals_basis, new.totals_basis):
        yield "Measured cycles vary from run to run, so a small change may be noise."


def _setbacks(base: Exploration, new: Exploration) -> Iterator[str]:
    if base.footprint.fits and not new.footprint.fits:
        yield "The base fits its limits, and the new result does not."
    safe = {stage.name for stage in base.stages if stage.winner.deployable}
    if unsafe := [stage.name for stage in new.stages if stage.name in safe and not stage.winner.deployable]:
        yield f"These stages must no longer be shipped: {units.some_of(unsafe)}."


def of_measurements(base: Measurement, new: Measurement) -> Findings:
    figures = [
        Change("Time", "ms", base.milliseconds, new.milliseconds),
        Change("Cycles", "cycles", base.cycles, new.cycles),
        Change("Stack", "bytes", base.stack_bytes, new.stack_bytes),
        Change("Static RAM", "bytes", base.static_ram_bytes, new.static_ram_bytes),
        Change("Code that ran", "bytes", base.code_bytes, new.code_bytes),
        Change("Flash", "bytes", base.flash_bytes, new.flash_bytes),
    ]
    before, after = ({function.name: function for function in side.functions} for side in (base, new))
    parts = [
        _function_part(name, base, before.get(name, _DID_NOT_RUN), new, after.get(name, _DID_NOT_RUN))
        for name in after | before
    ]
    parts.sort(key=lambda part: -abs(part.cycles.amount))
    found = differences.of_measurements(base, new)
    return Findings(figures, parts, list(_unlike_measurements(base, new, found)), found)


def _function_part(
    name: str, base: Measurement, before: FunctionProfile, new: Measurement, after: FunctionProfile
) -> Part:
    # Rounded, so that equal cycles at one clock are equal times.
    times = (round(side.milliseconds * side.share_of(own), 9) for side, own in ((base, before), (new, after)))
    calls = "" if before.calls == after.calls else f"{before.calls:,} to {units.counted(after.calls, 'call')}"
    return Part(
        name,
        time=Change("time", "ms", next(times), next(times)),
        cycles=Change("cycles", "cycles", before.cycles, after.cycles),
        ram=Change("RAM", "bytes", None, None),
        code=Change("code", "bytes", before.code_bytes, after.code_bytes),
        remark="new" if before is _DID_NOT_RUN else "gone" if after is _DID_NOT_RUN else calls,
    )


def _unlike_measurements(base: Measurement, new: Measurement, found: list[differences.Difference]) -> Iterator[str]:
    if new.as_expected is False:
        yield f"The new result is wrong. {new.return_words}"
    pairs = {"functions": (base.function, new.function), "targets": (base.target, new.target)}
    pairs["return values"] = f"{base.returned:#x}", f"{new.returned:#x}"
    if (first := base.provenance) and (second := new.provenance):
        pairs["arguments"] = f"({', '.join(first.call.arguments)})", f"({', '.join(second.call.arguments)})"
        pairs["set-ups"] = " then ".join(first.call.setup) or "none", " then ".join(second.call.setup) or "none"
        pairs["versions of Cyclescout"] = first.cyclescout_version, second.cyclescout_version
    else:
        yield "Version 0.1.0 recorded no arguments, and no size but the stack's. Measure that program again."
    yield from _unlike(pairs)
    yield from _changed_target(base.target, new.target, found)


def _unlike(pairs: Mapping[str, tuple[str, str]]) -> Iterator[str]:
    return (f"The {noun} differ: {first} and {second}." for noun, (first, second) in pairs.items() if first != second)


def _changed_target(base: str, new: str, found: list[differences.Difference]) -> Iterator[str]:
    if base == new and any(item.name.startswith("target.") for item in found):
        yield f"The description of {new} has changed."
