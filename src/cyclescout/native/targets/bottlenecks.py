"""A machine's dataflow limit, and that limit with some of the machine's bottlenecks put back."""

from typing import Any, Literal

from cyclescout.common.errors import InputError, unknown_name
from cyclescout.native.targets.in_order import Pipeline
from cyclescout.native.targets.memories import Flash, InstructionCache, Ram
from cyclescout.native.targets.out_of_order import OutOfOrder, SboxCaches
from cyclescout.native.targets.provenance import Provenance
from cyclescout.native.targets.schema import Cost, Target

Bottleneck = Literal["aliasing", "branches", "issue", "memory", "resources", "window"]

BOTTLENECKS: dict[Bottleneck, str] = {
    "aliasing": "Loads wait for the addresses of all earlier stores",
    "branches": "Branches can be mispredicted",
    "issue": "Only so many instructions are fetched, issued and retired in a cycle",
    "memory": "Caches can miss",
    "resources": "There are only so many functional units and ports",
    "window": "Only so many instructions, and loads and stores, are in flight",
}
_FIELDS: dict[Bottleneck, tuple[str, ...]] = {
    "aliasing": ("aliasing",),
    "branches": ("branches",),
    "issue": ("fetch_width", "fetch_blocks", "issue_width"),
    "memory": ("memory",),
    "resources": ("units", "sbox_caches"),
    "window": ("window", "load_store_queue"),
}


def dataflow_of(machine: Target, *put_back: Bottleneck) -> Target:
    """The machine's instructions and latencies, with every limit lifted but those named."""
    if machine.instruction_set.family != "riscv":
        raise InputError(f"Target {machine.name!r} is {machine.isa}; only RISC-V cores have a dataflow model.")
    for name in put_back:
        if name not in BOTTLENECKS:
            raise unknown_name("bottleneck", name, BOTTLENECKS)
    if core := machine.out_of_order:
        sbox_caches = SboxCaches(count=core.sbox_caches.count, latency=core.sbox_caches.latency)
        kept = {field: getattr(core, field) for name in put_back for field in _FIELDS[name]}
        changes: dict[str, Any] = {"out_of_order": OutOfOrder(**{"sbox_caches": sbox_caches, **kept}, start=core.start)}
    elif put_back:
        raise InputError(f"Target {machine.name!r} is an in-order core, so it has no {put_back[0]} limit to put back.")
    else:
        timing = {name: _latency_alone(cost) for name, cost in machine.timing.items()}
        changes = {
            "out_of_order": OutOfOrder(),
            "timing": timing,
            "pipeline": Pipeline(),
            **dict.fromkeys(("forwarding", "pairing", "predictor", "assumed")),
            "flash": Flash(),
            "ram": Ram(),
            "instruction_cache": InstructionCache(),
        }
    label = " + ".join(("dataflow", *put_back)) if len(put_back) < 2 else f"dataflow + {len(put_back)} limits"
    exceptions = f", but for {', '.join(put_back)}" if put_back else ""
    return machine.model_copy(
        update={
            **changes,
            "name": f"{machine.name[:40]} ({label})",
            "description": f"{machine.name} with its limits lifted{exceptions}",
            "provenance": Provenance(source=f"The instructions and latencies of {machine.name}."),
        }
    )


def _latency_alone(cost: Cost) -> Cost:
    """At its best, so that the result is a bound."""
    saved = cost.cycles - min(cost.fastest or cost.cycles, cost.pipelined or cost.cycles)
    return Cost(cycles=1, latency=(cost.latency or cost.cycles) - saved)
