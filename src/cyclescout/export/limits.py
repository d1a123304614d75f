"""Holds an export against its exploration's limits. Its rows need not be the winners, nor all of them."""

from collections.abc import Mapping, Sequence

from cyclescout.common.errors import InputError
from cyclescout.explorer.pipeline.selecting.shipping import Shipped
from cyclescout.explorer.results import Exploration
from cyclescout.explorer.results.limits import Demands
from cyclescout.export.choice import ChosenRow
from cyclescout.export.linking import link_rows
from cyclescout.native.targets import Target


class OverLimitsError(InputError):
    """The exported code would break a limit, and the user has not said to export it all the same."""


def broken_limits(exploration: Exploration, chosen: Sequence[ChosenRow], target: Target | None) -> tuple[str, ...]:
    """Only a simulated target's export can be linked. Rivals are held against the limits one by one."""
    limits = exploration.limits
    if not limits.are_set:
        return ()
    firmwares = [[row] for row in chosen] if exploration.stages[0].rival_for else [chosen]
    found = [text for rows in firmwares for text in limits.complaints(_demands(exploration, rows, target))]
    # The exploration's own findings add the models' margin to the times.
    are_winners = [row.row.config for row in chosen] == [stage.winner.config for stage in exploration.stages]
    if not found and are_winners and len(firmwares) == 1:
        found += exploration.footprint.broken_limits
    return tuple(dict.fromkeys(found or (text for row in chosen for text in row.row.broken_limits)))


def shipped_size(chosen: Sequence[ChosenRow], target: Target) -> Shipped:
    return link_rows(target, [(row.stage, row.row) for row in chosen])


def _peak_ram_bytes(exploration: Exploration, ram_bytes: Mapping[str, int]) -> int:
    """From the own RAM of some stages, with what the workload holds during each."""
    return max(size and size + exploration.stage_named(name).held_ram_bytes for name, size in ram_bytes.items())


def _demands(exploration: Exploration, chosen: Sequence[ChosenRow], target: Target | None) -> Demands:
    cycles = [row.row.p99_cycles or row.row.cycles for row in chosen]
    shipped = shipped_size(chosen, target) if target else None
    ram_bytes = shipped.ram_bytes if shipped else {row.stage.name: row.row.ram_bytes or 0 for row in chosen}
    code_bytes = shipped.code_bytes if shipped else None
    return Demands(_peak_ram_bytes(exploration, ram_bytes), code_bytes, max(cycles), sum(cycles))
