"""Where estimates, which add up warm calls, cannot follow an out-of-order core: with no window, or starting cold."""

from collections.abc import Sequence

from cyclescout.explorer.boards import Board
from cyclescout.explorer.host import Host
from cyclescout.explorer.priced import PricedStage
from cyclescout.native.targets import Target

_MOST_BYTES = 4 << 20
"""Of the messages of all programs together, for them all to be simulated unasked."""


def overlaps_whole_calls(target: Target | Board | Host) -> bool:
    return isinstance(target, Target) and target.out_of_order is not None and target.out_of_order.window is None


def leader_count_without_window(stages: Sequence[PricedStage], asked: int) -> int:
    """Every program leads if simulating them all is quick, as it is for ciphers and hashes on short messages."""
    is_symmetric = all(stage.candidates.space.part.symmetric for stage in stages)
    data_bytes = sum(len(stage.estimates) * stage.candidates.task.data_bytes for stage in stages)
    return max(len(stage.estimates) for stage in stages) if is_symmetric and data_bytes <= _MOST_BYTES else asked


def notes_on_overlap(stages: Sequence[PricedStage], leader_count: int) -> tuple[str, ...]:
    if not overlaps_whole_calls(stages[0].target):
        return ()
    cause = "With no window, this machine overlaps whole calls, so its estimates can be many times too high."
    if all(len(stage.estimates) <= leader_count for stage in stages):
        return (f"{cause} Every row was simulated, and is ranked by that.",)
    return (f"{cause} Trust the simulated rows only; a faster one may be among the others (--verify all).",)


def notes_on_start(target: Target | Board | Host) -> tuple[str, ...]:
    if isinstance(target, Target) and target.out_of_order and target.out_of_order.start == "cold":
        return (
            "Only simulated cycles count this core's cold start. Estimates, those per byte too, are for a warm one.",
        )
    return ()
