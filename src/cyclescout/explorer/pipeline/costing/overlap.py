"""A core with no window overlaps whole calls. Estimates, which add calls up, cannot follow it."""

from collections.abc import Sequence

from cyclescout.explorer.pipeline.costing.priced import PricedStage
from cyclescout.explorer.results import StageResult
from cyclescout.explorer.spaces.space import MessageTask

_MOST_BYTES = 4 << 20
"""Of the messages of all programs together, for them all to be simulated unasked."""
_FEWEST_LEADERS = 3


def leader_count_without_window(stages: Sequence[PricedStage], asked: int) -> int:
    """Only leaders get a figure. All lead if that is quick, as it is for ciphers and hashes on short messages."""
    have_messages = all(isinstance(stage.candidates.task, MessageTask) for stage in stages)
    data_bytes = sum(len(stage.estimates) * stage.candidates.task.data_bytes for stage in stages)
    if have_messages and data_bytes <= _MOST_BYTES:
        return max(len(stage.estimates) for stage in stages)
    return max(asked, _FEWEST_LEADERS)


def notes_on_overlap(stages: Sequence[StageResult]) -> tuple[str, ...]:
    if not (count := sum(stage.unsimulated_count for stage in stages)):
        return ()
    return (
        f"No model follows a machine with no window, so {count:,} rows that were not simulated have no figure and no "
        "rank. A faster one may be among them: --verify all simulates every row.",
    )
