"""From machines and options to a study: which machines to try, and what their cycles show."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import fmean, geometric_mean
from time import perf_counter

from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.study.answer import DEPENDENCES, NEAR_DATAFLOW_PERCENT, answer_of, notes_on
from cyclescout.explorer.study.kernels import Kernel, load_kernel
from cyclescout.explorer.study.options import PAPER_BASELINE, PAPER_TARGETS, StudyOptions, compared_targets, focus_of
from cyclescout.explorer.study.results import (
    ALL_INSTRUCTIONS,
    Bottleneck,
    Fastest,
    Finding,
    Gain,
    KernelResult,
    Mean,
    Predictability,
    StudiedTarget,
    Study,
    StudyProvenance,
)
from cyclescout.explorer.study.trials import Machine, Trial, Trials
from cyclescout.native.isa.extensions import EXTENSIONS
from cyclescout.native.library import source_hash
from cyclescout.native.meters.simulator import Profile
from cyclescout.native.targets import Target, load_target
from cyclescout.native.targets.bottlenecks import BOTTLENECKS, dataflow_of
from cyclescout.native.toolchain.cross import compiler_for

_ROTATE = "rotate"


def run_study(
    targets: Sequence[Target | str | Path] = PAPER_TARGETS,
    baseline: Target | str | Path = PAPER_BASELINE,
    options: StudyOptions | None = None,
    *,
    progress: Progress = silent,
) -> Study:
    """The baseline is studied as the targets are, and their speed-ups are counted against it."""
    start, options = perf_counter(), options or StudyOptions()
    first, *others = (load_target(core) if isinstance(core, str | Path) else core for core in (baseline, *targets))
    cores = (first, *compared_targets(first, others))
    focus, trials = focus_of(first, cores[1:], options.about), Trials(progress)
    loaded = [load_kernel(name, options) for name in options.kernels]
    kernels = _Experiment(cores, trials).run(loaded)
    studied = tuple(_studied(core, first, kernels) for core in cores)
    return Study(
        basis="simulated",
        answer=answer_of(focus.name, studied, kernels),
        baseline=first.name,
        targets=studied,
        kernels=kernels,
        instruction_descriptions={name: extension.summary or extension.title for name, extension in EXTENSIONS.items()},
        limit_descriptions={str(name): description for name, description in BOTTLENECKS.items()},
        notes=notes_on(cores),
        simulation_count=len(trials),
        study_s=perf_counter() - start,
        provenance=StudyProvenance(
            targets=tuple(core.model_dump(mode="json", exclude_none=True) for core in cores),
            options=options.model_dump(mode="json", exclude_none=True),
            source_hash=source_hash(kernel.build for kernel in loaded),
            compiler="; ".join(dict.fromkeys(compiler_for(core.instruction_set).version for core in cores)),
            cyclescout_version=version("cyclescout"),
        ),
    )


def _is_riscv(core: Target) -> bool:
    return core.instruction_set.family == "riscv"


def _tried_on(core: Target) -> tuple[str, ...]:
    word_bytes = core.instruction_set.word_bytes
    return tuple(name for name, extension in EXTENSIONS.items() if _is_riscv(core) and extension.fits(word_bytes))


def _held_by(core: Target, baseline: Target) -> frozenset[str]:
    """Counting every machine's gains from the baseline's instructions keeps them comparable, and shares builds."""
    return frozenset(core.extensions) & frozenset(baseline.extensions)


class _Experiment:
    def __init__(self, cores: Sequence[Target], trials: Trials) -> None:
        self._cores, self._trials = cores, trials
        self._baseline = baseline = Machine.of(cores[0])
        has_rotates = _ROTATE in baseline.extensions
        self._no_rotates = trials.with_extensions(baseline, baseline.extensions - {_ROTATE}) if has_rotates else None

    def run(self, kernels: Sequence[Kernel]) -> tuple[KernelResult, ...]:
        trials = self._trials
        wanted = [
            trial for kernel in kernels for one in self._machines(kernel) for trial in trials.of_variants(kernel, one)
        ]
        trials.build(wanted)
        trials.simulate("simulate", wanted)
        winners = [trials.fastest(kernel, Machine.of(core)) for kernel in kernels for core in self._cores]
        lifted = {winner: _with_limits_lifted(winner) for winner in winners}
        trials.simulate("bottlenecks", (trial for by_limit in lifted.values() for trial in by_limit.values()))
        profiles = trials.profile(winner for winner in winners if _is_riscv(winner.machine.target))

        def finding(kernel: Kernel, core: Target) -> Finding:
            winner = trials.fastest(kernel, Machine.of(core))
            cycles = {limit: trials[trial].cycles for limit, trial in lifted[winner].items()}
            return self._finding(kernel, core, cycles, profiles.get(winner))

        return tuple(
            KernelResult(
                name=kernel.name,
                title=kernel.title,
                work=kernel.work,
                data_bytes=kernel.data_bytes,
                without_rotates=self._fastest(kernel, self._no_rotates) if self._no_rotates else None,
                findings=tuple(finding(kernel, core) for core in self._cores),
            )
            for kernel in kernels
        )

    def _machines(self, kernel: Kernel) -> list[Machine]:
        pairs = (pair for core in self._cores for pair in self._without_and_with(kernel, core).values())
        tried = [machine for pair in pairs for machine in pair]
        return [*map(Machine.of, self._cores), *tried, *([self._no_rotates] if self._no_rotates else [])]

    def _without_and_with(self, kernel: Kernel, core: Target) -> dict[str, tuple[Machine, Machine]]:
        """By instruction, for those that the kernel can use."""
        held, machine = _held_by(core, self._cores[0]), Machine.of(core)
        usable = [name for name in _tried_on(core) if name in kernel.needed | kernel.compiled_in]
        sets = {name: (held - {name}, held | {name}) for name in usable}
        if not held.issuperset(usable):
            sets[ALL_INSTRUCTIONS] = held, held.union(usable)
        having = self._trials.with_extensions
        return {name: (having(machine, before), having(machine, after)) for name, (before, after) in sets.items()}

    def _fastest(self, kernel: Kernel, machine: Machine) -> Fastest:
        trial = self._trials.fastest(kernel, machine)
        return Fastest(trial.variant.config, self._trials[trial].cycles, self._trials[trial].instructions)

    def _gain(self, kernel: Kernel, instruction: str, machines: tuple[Machine, Machine]) -> Gain:
        before, after = (self._fastest(kernel, machine) for machine in machines)
        return Gain(instruction, before, after, before.cycles / after.cycles)

    def _finding(self, kernel: Kernel, core: Target, lifted: dict[str, int], profile: Profile | None) -> Finding:
        fastest, dataflow = self._fastest(kernel, Machine.of(core)), lifted.get(DEPENDENCES)
        limits = [(name, cycles) for name, cycles in lifted.items() if name != DEPENDENCES]
        bottlenecks = tuple(Bottleneck(name, cycles, 100 * lifted[DEPENDENCES] / cycles) for name, cycles in limits)
        limited_by = None
        if dataflow:
            is_near = 100 * dataflow / fastest.cycles >= NEAR_DATAFLOW_PERCENT
            limited_by = DEPENDENCES if is_near else max(bottlenecks, key=lambda bottleneck: bottleneck.cycles).limit

        def speed_up_over(machine: Machine) -> float:
            return self._fastest(kernel, machine).cycles / fastest.cycles

        return Finding(
            target=core.name,
            config=fastest.config,
            cycles=fastest.cycles,
            instructions=fastest.instructions,
            cycles_per_byte=kernel.data_bytes and fastest.cycles / kernel.data_bytes,
            speed_up=speed_up_over(self._baseline),
            speed_up_over_no_rotates=speed_up_over(self._no_rotates) if self._no_rotates else None,
            gains=tuple(self._gain(kernel, *pair) for pair in self._without_and_with(kernel, core).items()),
            dataflow_cycles=dataflow,
            bottlenecks=bottlenecks,
            limited_by=limited_by,
            mix={str(operation): count for operation, count in profile.mix.items()} if profile else {},
            predictability=_predictability(profile) if profile else None,
        )


def _with_limits_lifted(winner: Trial) -> dict[str, Trial]:
    """The same program on the dataflow machine, and on that with each limit put back."""
    core = winner.machine.target
    if core.out_of_order is None:
        return {}
    targets = {DEPENDENCES: dataflow_of(core)} | {name: dataflow_of(core, name) for name in BOTTLENECKS}
    return {name: Trial(winner.kernel, winner.variant, Machine.of(target)) for name, target in targets.items()}


def _predictability(profile: Profile) -> Predictability:
    return Predictability(
        profile.predictable_percent, profile.data_predictable_percent, profile.best_data_predictable_percent
    )


def _studied(core: Target, baseline: Target, kernels: Sequence[KernelResult]) -> StudiedTarget:
    findings = [kernel.on(core.name) for kernel in kernels if kernel.data_bytes]
    return StudiedTarget(
        name=core.name,
        extensions=tuple(core.extensions),
        tried=_tried_on(core),
        held=tuple(sorted(_held_by(core, baseline))),
        mean_speed_up=_mean([finding.speed_up for finding in findings]),
        mean_speed_up_over_no_rotates=_mean(
            [ratio for finding in findings if (ratio := finding.speed_up_over_no_rotates)]
        ),
    )


def _mean(ratios: Sequence[float]) -> Mean | None:
    return Mean(geometric_mean(ratios), fmean(ratios)) if len(ratios) > 1 else None
