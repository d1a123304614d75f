"""How far each core's fastest constant-time RSA-2048 private operation is from the cycles of its multiplications."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from benchmarks.figures import Figure
from cyclescout.explorer import Options, explore, simulate
from cyclescout.families.bignum.builds import MODERN
from cyclescout.families.bignum.stimuli import recipes
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target, load_target
from cyclescout.native.targets.loading import with_fields
from cyclescout.native.targets.schema import MULTIPLIER_CLASSES

KERNELS = {"ibex": "riscv", "cortex-m4": "umaal", "cortex-m4f": "fpu", "cortex-m0plus": "thumb"}
_AXES = {"timing": ["constant"], "crt": ["garner"], "check": ["no"], "constants": ["stored"]}
_OPTIONS = Options(verify=0, include_unsafe=True, axes=_AXES | {"exponentiation": ["window4", "window5", "window6"]})


def measure() -> Iterator[Figure]:
    for target in map(load_target, KERNELS):
        yield from single_calls(target)
        yield from figures(target, explore("rsa", target, _OPTIONS).stage_named("private").winner.config)


def single_calls(target: Target) -> Iterator[Figure]:
    simulator = Simulator(target)
    for kind in ("square", "product"):
        routine = f"cs_{KERNELS[target.name]}32_r32u32_montgomery_{kind}"
        run = replace(recipes()[routine].make(routine, Random(1)), build=MODERN)
        yield Figure(f"{routine} on {target.name}", simulator.cycles(run), "cycles")


def figures(target: Target, config: str) -> Iterator[Figure]:
    # A longer multiplication can hide a stall beside it, so the difference is between two slowed cores.
    cycles, doubled, tripled = (
        simulate("rsa", _with_slower_multiplier(target, times), "private", config, _OPTIONS).cycles
        for times in (1, 2, 3)
    )
    yield Figure(f"{config} on {target.name}", cycles / 1e6, "million cycles")
    yield Figure(f"its multiplications alone, on {target.name}", (tripled - doubled) / 1e6, "million cycles")
    yield Figure(f"its cycles over those, on {target.name}", cycles / (tripled - doubled), "×")


def _with_slower_multiplier(target: Target, times: int) -> Target:
    costs = {name: cost for name, cost in target.timing.items() if name in MULTIPLIER_CLASSES}
    return with_fields(target, {f"timing.{name}.cycles": times * cost.cycles for name, cost in costs.items()})
