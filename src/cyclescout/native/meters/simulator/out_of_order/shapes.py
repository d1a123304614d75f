"""From a target to the numbers that the C core is built from. There, a limit of 0 is lifted."""

from cyclescout.native.isa.extensions import CUSTOM_INSTRUCTIONS
from cyclescout.native.meters.simulator.engine import cache_shape
from cyclescout.native.meters.simulator.out_of_order.engine import Claim, ClassCost, CoreShape, HierarchyShape, Unit
from cyclescout.native.targets import Target
from cyclescout.native.targets.out_of_order import OutOfOrder

PREDICTORS = (None, "static", "bimodal", "gshare")
_SHORTEST_CALENDAR_CYCLES = 1 << 12
_LONGEST_CALENDAR_CYCLES = 1 << 21
_UNIT_BY_CLASS = {
    **dict.fromkeys(("mul", "mulh", "div"), Unit.MULTIPLIER),
    **dict.fromkeys(("load", "store"), Unit.MEMORY_PORT),
    "mulw": Unit.HALF_MULTIPLIER,
}
_CUSTOM_UNITS = {"alu": Unit.ALU, "multiplier": Unit.MULTIPLIER, "rotator": Unit.ROTATOR, "sbox": Unit.MEMORY_PORT}


def core_shape(target: Target) -> CoreShape:
    core = target.out_of_order
    assert core
    branches, sboxes = core.branches, core.sbox_caches
    shape = CoreShape(
        fetch_width=core.fetch_width or 0,
        fetch_blocks=core.fetch_blocks or 0,
        issue_width=core.issue_width or 0,
        window=core.window or 0,
        load_store_queue=core.load_store_queue or 0,
        predictor=PREDICTORS.index(branches.predictor if branches else None),
        predictor_entries=branches.entries if branches else 1,
        mispredict_penalty=branches.mispredict_penalty if branches else 0,
        sbox_caches=sboxes.count,
        waits_for_store_addresses=core.aliasing == "conservative",
        sbox_cache_cost=ClassCost(sboxes.latency, 1, _claim(core, Unit.SBOX_PORT)),
        memory=_hierarchy_shape(target, core),
    )
    for name in target.classes:
        cost, claim = target.cost_of(name), _claim(core, _unit(target, name))
        held = (cost.interval or cost.cycles) if claim.share else 1
        shape.costs[target.instruction_set.family_classes.index(name)] = ClassCost(
            cost.latency or cost.cycles, held, claim
        )
    shape.calendar_cycles = _calendar_cycles(target, shape)
    return shape


def _unit(target: Target, timing_class: str) -> Unit:
    custom = [instruction for instruction in CUSTOM_INSTRUCTIONS if instruction.timing_class == timing_class]
    if not custom:
        return _UNIT_BY_CLASS.get(timing_class, Unit.ALU)
    unit = _CUSTOM_UNITS[custom[0].unit]
    is_narrow = all(instruction.width_bits < 8 * target.instruction_set.word_bytes for instruction in custom)
    return Unit.HALF_MULTIPLIER if unit == Unit.MULTIPLIER and is_narrow else unit


def _claim(core: OutOfOrder, unit: Unit) -> Claim:
    units = core.units
    pool = Unit.MULTIPLIER if unit == Unit.HALF_MULTIPLIER else unit
    count = {
        Unit.ALU: units.alu,
        Unit.MULTIPLIER: units.multiplier,
        Unit.MEMORY_PORT: units.memory_port,
        Unit.ROTATOR: units.rotator,
        Unit.SBOX_PORT: core.sbox_caches.ports,
    }[pool] or 0
    parts = 2 if pool == Unit.MULTIPLIER and units.split_multiplier else 1
    share = 1 if unit == Unit.HALF_MULTIPLIER else parts
    return Claim(unit, pool, share if count else 0, count * parts, issues=core.issue_width is not None)


def _hierarchy_shape(target: Target, core: OutOfOrder) -> HierarchyShape:
    starts_warm, memory = core.start == "warm", core.memory
    if memory is None:
        return HierarchyShape(is_perfect=True, starts_warm=starts_warm)
    caches = map(cache_shape, (target.instruction_cache, target.data_cache, memory.level2))
    times = (memory.level2.latency, memory.latency, memory.bus_cycles)
    return HierarchyShape(*caches, *times, prefetches=memory.prefetch, starts_warm=starts_warm)


def _calendar_cycles(target: Target, shape: CoreShape) -> int:
    """A power of two that spans a full window of the slowest instructions, each waiting for the one before."""
    if not shape.window:
        return _LONGEST_CALENDAR_CYCLES
    costs, memory = shape.costs[: len(target.instruction_set.family_classes)], shape.memory
    slowest = max(max(cost.latency, cost.held) for cost in (*costs, shape.sbox_cache_cost))
    span = int(shape.window * (slowest + memory.latency + memory.level2_latency + 2 * memory.bus_cycles + 1))
    return min(max(1 << span.bit_length(), _SHORTEST_CALENDAR_CYCLES), _LONGEST_CALENDAR_CYCLES)
