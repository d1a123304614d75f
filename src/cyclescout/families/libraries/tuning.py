"""One library on one workload: as it starts, at its best, and the lines between the two."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common import units
from cyclescout.common.errors import BuildError, MismatchError, SimulationError
from cyclescout.explorer.pipeline.alternatives import Question
from cyclescout.explorer.results import Alternative, Change, Failure
from cyclescout.explorer.spaces.space import Concern
from cyclescout.families.libraries.compiling import Variant, Workshop
from cyclescout.families.libraries.descriptor import Choice, Driver, matches
from cyclescout.families.libraries.finding import Library, core_for_libraries
from cyclescout.families.libraries.headers import changed_text, exported_header, starting_text
from cyclescout.families.libraries.judging import SECRET_LOOKUP, SECRET_PRODUCT, Judge, demands_of
from cyclescout.families.libraries.linking import Linker
from cyclescout.families.libraries.operations import steps_of
from cyclescout.families.libraries.operations.step import Step
from cyclescout.families.libraries.search import Search
from cyclescout.families.libraries.settings import Setting, Settings, Start
from cyclescout.families.libraries.timing import Costs, Stopwatch
from cyclescout.native.targets.schema import MULTIPLIER_CLASSES, Target

Stages = Mapping[str, Sequence[Step]]
_FAILURES = (BuildError, MismatchError, SimulationError)
_CHANGED_COSTS = ("cycles", "stack_bytes", "heap_bytes", "ram_bytes", "code_bytes")
_SYSTEM_HEADER = r"\b(std\w+|string|limits|assert|inttypes|time|errno|ctype)\.h: No such file"


def tuned(library: Library, question: Question) -> Alternative:
    """Raises BuildError if no setting works."""
    wanted = {
        own.stage.name: steps_of(own.stage, question.results[own.stage.name].winner.parameters, question.options.seed)
        for own in question.stages
    }
    is_own = library.present_header is not None
    absent = Alternative(library.name, "library", library.version, None, (), tuple(wanted), from_own_header=is_own)
    if not (possible := _served(wanted, library.descriptor.drivers)):
        return absent
    target = core_for_libraries(question.platform)
    start_text = starting_text(library, _work(possible, question))
    with TemporaryDirectory() as scratch:
        workshop = Workshop(library, target, start_text, Path(scratch))
        try:
            start = Start(workshop.starting_macros(), workshop.starting_level)
        except BuildError as error:
            raise _unusable(absent, str(error)) from None
        drivers = [driver for driver in library.descriptor.drivers if not start.lacks(driver.needs)]
        stages = _served(possible, drivers)
        switched_off = tuple(_switched_off(library, start, possible, stages))
        if not stages:
            return replace(absent, notes=switched_off)
        tuning = _Tuning.of(workshop, start, stages, drivers, question)
        search = tuning.searched()
    if not search.costs:
        raise _unusable(absent, search.failures[tuning.settings.start])
    settings, judge, (best, *_) = tuning.settings, tuning.judge, search.ranking
    rows = {setting: judge.row(setting, search.costs[setting]) for setting in search.ranking}
    text = changed_text(start_text, settings.macros(best))
    return replace(
        absent,
        default=rows.get(settings.start),
        ranking=tuple(rows.values()),
        missing_stages=tuple(name for name in wanted if name not in stages),
        notes=(*switched_off, *_notes(library, workshop, search, absent.starting_point)),
        changes=_changes(search, best),
        failures=tuple(Failure(judge.config(bad), settings.named(bad), why) for bad, why in search.failures.items()),
        header=exported_header(library, text, target.instruction_set.name, settings.level(best)),
    )


@dataclass(frozen=True)
class _Tuning:
    library: Library
    settings: Settings
    linker: Linker
    stopwatch: Stopwatch
    judge: Judge

    @classmethod
    def of(
        cls, workshop: Workshop, start: Start, stages: Stages, drivers: Sequence[Driver], question: Question
    ) -> "_Tuning":
        library, target = workshop.library, core_for_libraries(question.platform)
        used = {
            step.operation: next(driver for driver in drivers if step.operation in driver.operations)
            for steps in stages.values()
            for step in steps
        }
        lookups = [SECRET_LOOKUP] if any(driver.looks_up_secrets for driver in used.values()) else []
        linker = Linker(workshop, {operation: driver.file for operation, driver in sorted(used.items())})
        watch = Stopwatch(target, stages, question.results)
        options, limits = question.options, question.limits
        counts_size = limits.has_own_sizes or options.objective in ("ram", "code")
        with suppress(*_FAILURES):
            first = watch.costs(*linker.link(Variant({}, start.level)))
            counts_size |= bool(limits.excesses(demands_of(first)).keys() & {"ram", "code"})

        def is_tried(choice: Choice) -> bool:
            is_wanted = (counts_size or not choice.for_size) and (options.include_unsafe or not choice.unsafe)
            return is_wanted and matches(choice.isa, [target.instruction_set.name])

        settings = Settings.of(library.descriptor, start, _work(stages, question), is_tried)
        exposed = _operations_on_secrets(stages, question) if _multiplier_ends_early(target) else set()
        products = [SECRET_PRODUCT] if any(used[operation].multiplies_long for operation in exposed) else []
        exposed_axes = [axis.name for axis in library.descriptor.axes if matches(axis.operations, exposed)]
        concerns = [*_concerns_of_stages(stages, question), *lookups, *products]
        judge = Judge(library.name, settings, question, concerns, exposed_axes)
        return cls(library, settings, linker, watch, judge)

    def searched(self) -> Search:
        """Whatever leads, and the starting point, must also refuse a forgery."""
        phase, progress = f"tune {self.library.name}", self.judge.question.progress
        search = Search(self.settings, self._measured, self.judge.standing, phase, progress)
        while True:
            search.run(self.library.descriptor.exhaustive_up_to)
            shown = [setting for setting in (self.settings.start, *search.ranking[:1]) if setting in search.costs]
            if not (gullible := {setting: cause for setting in shown if (cause := self._accepts_forgery(setting))}):
                return search
            for setting, cause in gullible.items():
                search.reject(setting, cause)

    def _variant(self, setting: Setting) -> Variant:
        return Variant(self.settings.macros(setting), self.settings.level(setting))

    def _measured(self, setting: Setting) -> Costs | str:
        try:
            return self.stopwatch.costs(*self.linker.link(self._variant(setting)))
        except _FAILURES as error:
            return str(error)

    def _accepts_forgery(self, setting: Setting) -> str:
        try:
            self.stopwatch.try_forgeries(self.linker.link(self._variant(setting))[0])
        except _FAILURES as error:
            return str(error)
        return ""


def _served(stages: Stages, drivers: Sequence[Driver]) -> Stages:
    offered = {operation for driver in drivers for operation in driver.operations}
    return {name: steps for name, steps in stages.items() if steps and {step.operation for step in steps} <= offered}


def _work(stages: Stages, question: Question) -> set[str]:
    """What a descriptor's patterns are held against."""
    sets = {own.stage.parameter_set.name for own in question.stages if own.stage.name in stages}
    return sets | {step.operation for steps in stages.values() for step in steps}


def _multiplier_ends_early(target: Target) -> bool:
    return any(cost.fastest for name, cost in target.timing.items() if name in MULTIPLIER_CLASSES)


def _operations_on_secrets(stages: Stages, question: Question) -> set[str]:
    secret_stages = (own.stage.name for own in question.stages if own.stage.has_secret)
    return {step.operation for name in secret_stages for step in stages.get(name, ())}


def _concerns_of_stages(stages: Stages, question: Question) -> Iterator[Concern]:
    """What is wrong with the key or the scheme, whoever's code computes it."""
    for own in (own for own in question.stages if own.stage.name in stages):
        concerns = own.concerns[question.results[own.stage.name].winner.config]
        yield from (
            concern
            for concern in concerns
            if concern.prevents_deployment and not (concern.is_avoidable or concern.is_secret_lookup)
        )


def _switched_off(library: Library, start: Start, possible: Stages, served: Stages) -> Iterator[str]:
    lost = {step.operation for name, steps in possible.items() if name not in served for step in steps}
    drivers = (driver for driver in library.descriptor.drivers if lost & set(driver.operations))
    unmet = {name: wanted for driver in drivers for name, wanted in start.lacks(driver.needs).items()}
    if unmet:
        stages = units.listed([name for name in possible if name not in served])
        lines = units.listed([name if is_defined else f"no {name}" for name, is_defined in unmet.items()])
        yield f"{library.name} would have {stages} with {lines}."


def _changes(search: Search, best: Setting) -> tuple[Change, ...]:
    """What each adds is the difference that taking it back would make. The one that matters most comes first."""
    settings, found = search.settings, search.costs[best]
    start, changes = settings.named(settings.start), []
    for axis, value in settings.changed(best).items():
        candidates = (settings.with_value(best, axis, start[axis]), settings.start, best)
        without = next(setting for setting in candidates if setting in search.costs)
        assert without is not None
        other = search.costs[without]
        sizes = (getattr(found, name) - getattr(other, name) for name in _CHANGED_COSTS)
        changes.append((search.standing(without, other), Change(axis, value, settings.lines(axis, value), *sizes)))
    return tuple(change for _, change in sorted(changes, key=lambda pair: pair[0], reverse=True))


def _notes(library: Library, workshop: Workshop, search: Search, origin: str) -> Iterator[str]:
    name, tried = library.name, len(search.costs) + len(search.failures)
    if cause := search.failures.get(search.settings.start):
        yield f"{name} {origin} does not work. {cause}"
    if not library.present_header and (note := library.descriptor.header.note):
        yield note
    is_whole = search.combination_count <= library.descriptor.exhaustive_up_to
    yield (
        f"{name} was built with {Path(workshop.gcc.path).name} in {'all of its ' if is_whole else ''}"
        f"{units.counted(tried, 'setting')}. Its constant time is not tested, and libc is not counted."
    )


def _unusable(library: Alternative, cause: str) -> BuildError:
    if re.search(_SYSTEM_HEADER, cause):
        advice = "Install the C library's headers (on Debian, libnewlib-dev), or name a GCC that has them with --gcc."
    elif library.from_own_header:
        advice = "The simulator has no peripherals and no operating system: take out of the header what needs them."
    else:
        advice = "Check that the folder holds its whole source, and the descriptor's sources, folders and drivers."
    return BuildError(f"{library.title} does not work {library.starting_point}. {cause} {advice}")
