"""Finds the winners: selects, links and verifies in turn, until nothing new is learnt."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from importlib import import_module

from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.costing.cost import CostSheet, Winners
from cyclescout.explorer.pipeline.selecting.held import HeldRam
from cyclescout.explorer.pipeline.selecting.selection import Selector, winners_of
from cyclescout.explorer.pipeline.shared_choices import Agreement
from cyclescout.explorer.pipeline.verifying.evidence import Evidence
from cyclescout.explorer.pipeline.verifying.verification import Program
from cyclescout.explorer.pipeline.writing_up.ranking import row_of
from cyclescout.explorer.results import Row, SharedChoice
from cyclescout.explorer.results.limits import Limits
from cyclescout.explorer.results.rows import weakest_basis

Verify = Callable[[Iterable[Program]], bool]

_CLOSE_ENOUGH = 1.005
_MOST_ROUNDS = 4


class Firmware:
    """Stages that run together: a workload's under one shared choice, or one rival."""

    def __init__(
        self,
        agreement: Agreement,
        evidence: Mapping[str, Evidence],
        options: Options,
        limits: Limits,
        leaders: int,
        held: HeldRam,
    ) -> None:
        self.agreement = agreement
        self.evidence = {evidence[name].costs: evidence[name] for name in agreement.rows}
        programs = {}
        for costs, own in self.evidence.items():
            left = {row.program for row in agreement.rows[costs.name]}
            programs[costs] = [program for program in own.stage.by_estimate if program in left]
        self.selector = Selector(programs, options, limits, leaders, held)

    @cached_property
    def orders(self) -> dict[CostSheet, list[str]]:
        return self.selector.orders()

    @property
    def winners(self) -> Winners:
        return winners_of(self.orders)

    def settle(self, verify: Verify, on_ordered: Callable[["Firmware"], None]) -> None:
        """A leader may prove to leak, to miss the deadline, or to be too large once linked, and then gives way."""
        selector = self.selector
        while True:
            self.orders = selector.orders()
            if selector.limits.has_own_sizes and self._link():
                continue
            on_ordered(self)
            leaders = [
                (own, program)
                for costs, own in self.evidence.items()
                for program in (
                    *self.orders[costs][: selector.leaders_in(costs)],
                    own.stage.candidates.conventional.program,
                )
            ]
            fixed = [(self.evidence[costs], program) for costs, program in selector.fixed(self.winners).items()]
            if selector.leader_count and (verify(leaders) or self._widen() or verify(fixed)):
                continue
            # Linking seldom decides a limit on time or a chip's own sizes, so for those only the last winners are.
            if not self._link() or selector.footprint(self.winners).fits:
                return

    def as_choice(self) -> SharedChoice:
        rows = self.winning_rows().values()
        return SharedChoice(
            values=self.agreement.values,
            cycles=sum(row.cycles for row in rows),
            basis=weakest_basis(row.basis for row in rows),
            fits=self.selector.footprint(self.winners).fits,
            deployable=all(row.deployable for row in rows),
        )

    def standing(self) -> tuple[float, bool, int, int]:
        """Keeping the limits or coming near them, then being deployable, and then the objective."""
        demands, choice = self.selector.joint_demands(self.winners), self.as_choice()
        size = {"ram": demands.ram_bytes, "code": demands.code_bytes}.get(self.selector.options.objective)
        excess = max(self.selector.limits.excesses(demands).values(), default=0)
        return excess, not choice.deployable, size or 0, choice.cycles

    def _widen(self) -> bool:
        """Behind a cache, all leaders may lose to misses that a later row avoids. True if more must be simulated."""
        count, is_widened = self.selector.leader_count, False
        for costs, order in self.orders.items():
            core, leader_count = self.evidence[costs].stage.platform.core, self.selector.leaders_in(costs)
            if not (core and core.caches_its_code) or leader_count >= min(len(order), _MOST_ROUNDS * count):
                continue
            luck = min(cost.mean_cycles / costs.expected[name].mean_cycles for name, cost in costs.confirmed.items())
            hoped_cycles = costs.expected[order[leader_count]].mean_cycles * luck
            is_by_time = self.selector.options.objective not in ("ram", "code")
            if is_by_time and hoped_cycles * _CLOSE_ENOUGH < costs[order[0]].mean_cycles:
                costs.further_leaders += count
                is_widened = True
        return is_widened

    def winning_rows(self) -> dict[Evidence, Row]:
        rows = {}
        for costs, program in self.winners.items():
            first = next(row for row in self.agreement.rows[costs.name] if row.program == program)
            rows[self.evidence[costs]] = row_of(self.evidence[costs], first, self.selector, rank=1)
        return rows

    def _link(self) -> bool:
        """False if there was nothing new to link."""
        core = next(iter(self.evidence.values())).stage.platform.core
        if core is None or self.selector.shipments.of(self.winners):
            return False
        rows = [(evidence.stage.candidates.stage, row) for evidence, row in self.winning_rows().items()]
        # The export is built on the explorer, so it is found by its name.
        self.selector.shipments.add(self.winners, import_module("cyclescout.export.linking").link_rows(core, rows))
        return True


def best_first(firmwares: Sequence[Firmware], verify: Verify, on_ordered: Callable[[Firmware], None]) -> list[Firmware]:
    """Only one that leads is settled, until one still leads afterwards."""
    if len(firmwares) == 1:
        firmwares[0].settle(verify, on_ordered)
        return list(firmwares)
    leader = None
    while (ranked := sorted(firmwares, key=Firmware.standing))[0] is not leader:
        leader = ranked[0]
        leader.settle(verify, on_ordered)
    return ranked
