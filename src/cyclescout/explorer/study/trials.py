"""Simulates variants on machines, each distinct pair once and with as few builds as will do."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Self

from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress
from cyclescout.explorer.study.kernels import Kernel, KernelVariant
from cyclescout.native.meters import Simulation
from cyclescout.native.meters.simulator import Profile, Simulator
from cyclescout.native.targets import Target, with_fields
from cyclescout.native.toolchain.firmware import build_fingerprint, library_image


@dataclass(frozen=True)
class Machine:
    """A target that equals any other with the same cycles."""

    target: Target = field(compare=False)
    determinants: str

    @classmethod
    def of(cls, target: Target) -> Self:
        return cls(target, target.cycle_determinants)

    @property
    def extensions(self) -> frozenset[str]:
        return frozenset(self.target.extensions)


@dataclass(frozen=True)
class Trial:
    kernel: Kernel
    variant: KernelVariant
    machine: Machine


class Trials:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._simulations: dict[Trial, Simulation] = {}
        self.with_extensions = cache(_with_extensions)

    def __len__(self) -> int:
        return len(self._simulations)

    def __getitem__(self, trial: Trial) -> Simulation:
        return self._simulations[trial]

    def of_variants(self, kernel: Kernel, machine: Machine) -> list[Trial]:
        """Each runs on the machine less the instructions that it does not use, so machines share builds and runs."""
        return [
            Trial(
                kernel,
                variant,
                self.with_extensions(machine, machine.extensions & (variant.needs | kernel.compiled_in)),
            )
            for variant in kernel.offered(machine.target.capabilities)
        ]

    def fastest(self, kernel: Kernel, machine: Machine) -> Trial:
        """Of two that tie, the one that needs less."""
        return min(self.of_variants(kernel, machine), key=lambda trial: (self[trial].cycles, len(trial.variant.needs)))

    def build(self, trials: Iterable[Trial]) -> None:
        pairs = dict.fromkeys((trial.machine, trial.kernel.build) for trial in trials)
        builds = {(build_fingerprint(machine.target), build): (machine.target, build) for machine, build in pairs}
        parallel_map(lambda wanted: library_image(*wanted), list(builds.values()), "build", self._progress)

    def simulate(self, phase: str, trials: Iterable[Trial]) -> None:
        """A wrong output raises MismatchError."""
        groups: dict[tuple[Kernel, Machine], list[Trial]] = defaultdict(list)
        for trial in dict.fromkeys(trials):
            if trial not in self._simulations:
                groups[trial.kernel, trial.machine].append(trial)
        for found in parallel_map(_simulate_together, list(groups.values()), phase, self._progress):
            self._simulations |= found

    def profile(self, trials: Iterable[Trial]) -> dict[Trial, Profile]:
        """What a program executes depends on its build alone."""
        programs = {trial: (trial.variant, build_fingerprint(trial.machine.target)) for trial in trials}
        distinct = {program: trial for trial, program in programs.items()}
        found = parallel_map(_profile, list(distinct.values()), "operation mix", self._progress)
        by_program = dict(zip(distinct, found, strict=True))
        return {trial: by_program[program] for trial, program in programs.items()}


def _with_extensions(machine: Machine, extensions: frozenset[str]) -> Machine:
    if extensions == machine.extensions:
        return machine
    return Machine.of(with_fields(machine.target, {"extensions": sorted(extensions)}))


def _simulate_together(group: list[Trial]) -> dict[Trial, Simulation]:
    simulator = Simulator(group[0].machine.target)
    return {trial: simulator.simulate(trial.variant.run) for trial in group}


def _profile(trial: Trial) -> Profile:
    return Simulator(trial.machine.target).profile(trial.variant.run, trial.variant.contrast)
