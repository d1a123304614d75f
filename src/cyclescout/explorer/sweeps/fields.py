"""Which fields of a target are worth sweeping, and how much a winner's time depends on each."""

from cyclescout.explorer.results import Exploration, StageResult
from cyclescout.explorer.spaces import SPACES, configuration_named
from cyclescout.explorer.workloads.stages import stage_named
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target, with_fields
from cyclescout.native.targets.schema import MULTIPLIER_CLASSES

_COMMON_CLASSES = ("load", "store", "alu")
_MOST_CYCLES = 1000
"""That a target allows for one cost."""
_CACHES = ("instruction_cache.size_bytes", "data_cache.size_bytes")
_OUT_OF_ORDER = ("window", "issue_width", "units.alu", "units.multiplier")


def sweepable_fields(target: Target) -> list[str]:
    """Only those that this core has, its widest multiplication first."""
    sizes = [f"out_of_order.{name}" for name in _OUT_OF_ORDER] if target.out_of_order else _CACHES
    extensions = ["extensions"] if target.instruction_set.family == "riscv" else []
    return [*_costs(target), *sizes, "isa", *extensions, "optimisation"]


def likely_fields(target: Target) -> list[str]:
    """Before any winner is known. Winners mostly take the widest multiplications that do not end early."""
    steady = [name for name in _multipliers(target) if not target.timing[name].fastest]
    passed_over = tuple(f"timing.{name}." for name in _multipliers(target) if name not in steady[:2])
    return [field for field in _costs(target) if not field.startswith(passed_over)]


def costliest_stage(result: Exploration) -> StageResult:
    return max(result.stages, key=lambda stage: stage.winner.cycles)


def slowdowns_percent(result: Exploration, target: Target) -> dict[str, float]:
    """By field: what one more cycle there costs the winner of the costliest stage, in simulation. The most is first."""
    options, costliest = result.provenance.options, costliest_stage(result)
    stage = stage_named(result.provenance.checked_workload(), options, costliest.name)
    space = SPACES[stage.space]
    run = space.task(stage, options.seed).run(configuration_named(space, costliest.winner.config))
    cycles = Simulator(target).simulate(run).cycles
    slowdowns = {
        field: 100 * (Simulator(with_fields(target, {field: cost + 1})).simulate(run).cycles / cycles - 1)
        for field, cost in _costs(target).items()
        if cost < _MOST_CYCLES
    }
    return dict(sorted(slowdowns.items(), key=lambda item: -item[1]))


def _multipliers(target: Target) -> list[str]:
    """The widest first."""
    return [name for name in reversed(MULTIPLIER_CLASSES) if name in target.classes and name in target.timing]


def _costs(target: Target) -> dict[str, int]:
    """The fields that count cycles, with their values."""
    costs = {}
    for name in (*_multipliers(target), *_COMMON_CLASSES):
        cost = target.timing[name]
        key = "latency" if cost.latency or target.out_of_order else "cycles"
        costs[f"timing.{name}.{key}"] = cost.latency or cost.cycles
    if not target.out_of_order:
        costs |= {"flash.wait_states": target.flash.wait_states, "ram.wait_states": target.ram.wait_states}
    return costs
