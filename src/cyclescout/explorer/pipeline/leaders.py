"""Tells the caller of each stage's best row so far, long before the result is whole."""

from collections.abc import Callable, Mapping

from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.costing.priced import PricedStage
from cyclescout.explorer.pipeline.selecting.selection import Selector
from cyclescout.explorer.pipeline.settling import Firmware
from cyclescout.explorer.pipeline.verifying.evidence import Evidence
from cyclescout.explorer.pipeline.writing_up.ranking import row_of
from cyclescout.explorer.results import Row
from cyclescout.explorer.results.limits import Limits

OnLeaders = Callable[[Mapping[str, Row]], None]
"""Called at each change with the leader of every stage that has one, by the stage's name."""


class Leaderboard:
    """It does no work if nobody listens."""

    def __init__(self, listener: OnLeaders | None, options: Options, limits: Limits, *, of_rivals: bool) -> None:
        self._listener = listener
        self._options = options
        self._limits = limits
        self._of_rivals = of_rivals
        self._rows: dict[str, Row] = {}

    def add_priced(self, stage: PricedStage) -> None:
        """Its leader is the best that it has alone. What it must share with other stages is not known yet."""
        if self._listener:
            costs = stage.cost_sheet(known_error=0)
            selector = Selector({costs: stage.by_estimate}, self._options, self._limits, leader_count=0)
            best = stage.candidates.programs[selector.orders()[costs][0]]
            self._announce(self._rows | {costs.name: row_of(Evidence(stage, costs), best, selector, rank=1)})

    def follow(self, firmware: Firmware) -> None:
        """A stage that the firmware lacks is a rival, which stays, or belongs to a choice that has fallen behind."""
        if self._listener:
            rows = {evidence.costs.name: row for evidence, row in firmware.winning_rows().items()}
            self._announce(self._rows | rows if self._of_rivals else rows)

    def _announce(self, rows: Mapping[str, Row]) -> None:
        # Where no model follows the machine, an estimate can be many times too high.
        sound = {stage: row for stage, row in rows.items() if row.is_modelled or row.basis != "estimated"}
        if self._listener and sound != self._rows:
            self._rows = sound
            self._listener(dict(sound))
