"""What an export costs, found by building the very files that the user gets and running them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cyclescout.common.errors import MismatchError
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer.results import Basis
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.stack_use import simulate_at_worst
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters import Simulation
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.image import Image

_RUNAWAY_FACTOR = 20


@dataclass(frozen=True, slots=True)
class Figures:
    """Of one stage's raw operation, with its checks of the arguments and its wiping. What is not known is None."""

    cycles: int
    basis: Basis
    workspace_bytes: int
    stored_bytes: int
    """The constants in the packed key, which a row counts as code."""
    instructions: int | None = None
    longest_gap_cycles: int | None = None
    stack_bytes: int | None = None
    code_bytes: int | None = None
    function_cycles: dict[str, int] = field(default_factory=dict)
    """Of public functions that do more than the raw operation, by name."""


def row_figures(stage: Interface) -> Figures:
    return Figures(stage.row.cycles, stage.row.basis, stage.workspace_bytes, stage.stored_bytes)


def simulate_stages(stages: Sequence[Interface], image: Image, target: Target) -> dict[str, Figures]:
    simulator = Simulator(target, image)

    def run(stage: Interface, function: str, expected: bytes | None = None) -> Simulation:
        output, label = Buffer(len(stage.answer)), f"The export of stage {stage.name}"
        calls = Call(function, (output,)), (Call(f"{stage.prefix}prepare", ()),)
        checked = Run(*calls, output, expected=expected, label=label, paced_by=stage.run.paced_by)
        found = simulate_at_worst(simulator, checked, _RUNAWAY_FACTOR * stage.row.cycles + 10**8)
        if not found.returned:
            raise MismatchError(f"{label} gave an error on the simulator.")
        return found

    def simulate(stage: Interface) -> Figures:
        found = run(stage, f"{stage.prefix}operate", stage.answer)
        return Figures(
            cycles=found.cycles,
            basis="simulated",
            workspace_bytes=stage.workspace_bytes,
            stored_bytes=stage.stored_bytes,
            instructions=found.instructions,
            longest_gap_cycles=found.longest_gap_cycles,
            stack_bytes=found.stack_bytes,
            code_bytes=code_bytes(image, [name for name in (stage.entry, stage.table_symbol) if name in image.by_name]),
            function_cycles={name: run(stage, call).cycles for name, call in stage.timed_calls.items()},
        )

    return dict(zip((stage.name for stage in stages), parallel_map(simulate, stages), strict=True))


def code_bytes(image: Image, roots: Sequence[str]) -> int:
    return sum(image.by_name[name].size_bytes for name in image.reachable(roots))
