"""Orders each stage's programs under the limits, by what is known of them so far."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cyclescout.explorer.budget import Code, Offer, cheapest_within, smallest
from cyclescout.explorer.evidence import Evidence
from cyclescout.explorer.limits import Demands, Limits
from cyclescout.explorer.options import Options
from cyclescout.explorer.priced import PricedStage
from cyclescout.explorer.results import Footprint

_RAM_WEIGHT = 1 << 56
"""More than any sum of cycles, so that cycles only break ties."""


@dataclass(frozen=True)
class Selector:
    evidence: Mapping[PricedStage, Evidence]
    options: Options
    limits: Limits
    leader_count: int

    def orders(self) -> dict[PricedStage, list[str]]:
        """Winner first. A program that breaks a limit is left out, unless all of its stage's do."""
        orders = {stage: self._admitted(stage) for stage in self.evidence}
        budget, wants_least_code = self.limits.code_bytes, self.options.objective == "code"
        if budget is None and not wants_least_code:
            return {stage: self._leaders_first(stage, order) for stage, order in orders.items()}

        winners = dict(zip(orders, self._joint_winners(orders), strict=True))
        if budget and (_shared_bytes(winners) or 0) > budget:
            budget, wants_least_code = None, True
        # Stage by stage, so that a leader which simulation puts first still fits beside the other winners.
        for stage, order in orders.items():
            others = {other: program for other, program in winners.items() if other is not stage}
            paid = frozenset().union(*(other.code(program) for other, program in others.items()))
            if budget:
                room = budget - (_shared_bytes(others) or 0)
                order = [each for each in order if stage.added_code_bytes(each, paid) <= room]
            orders[stage] = self._leaders_first(stage, order, paid if wants_least_code else None)
            winners[stage] = orders[stage][0]
        return orders

    def demands(self, stage: PricedStage, program: str) -> Demands:
        estimate = stage.estimates[program]
        return Demands(estimate.ram_bytes, estimate.code_bytes, self.evidence[stage].longest_cycles(program))

    def fixed(self, orders: Mapping[PricedStage, Sequence[str]]) -> list[tuple[PricedStage, str]]:
        """The first stage's winner in each stage, or nothing if a stage or the budget of code does not allow it."""
        winners = {stage: order[0] for stage, order in orders.items()}
        first = next(iter(winners.values()))
        is_allowed = len({stage.candidates.space.name for stage in orders}) == 1 and all(
            first in stage.by_estimate and self._standing(stage, first) <= self._standing(stage, winner)
            for stage, winner in winners.items()
        )
        # It need not fit beside the other stages' winners, as a ranked row must, since it replaces them.
        if is_allowed and (budget := self.limits.code_bytes):
            is_allowed = (_shared_bytes(dict.fromkeys(orders, first)) or 0) <= max(budget, _shared_bytes(winners) or 0)
        return [(stage, first) for stage in orders] if is_allowed else []

    def fixed_total(self, orders: Mapping[PricedStage, Sequence[str]]) -> int | None:
        """Verified along with the winners, so on the same basis as theirs."""
        cycles = (self._cycles(stage, program) for stage, program in self.fixed(orders))
        return sum(cycles) or None

    def footprint(self, winners: Mapping[PricedStage, str]) -> Footprint:
        each = [self.demands(stage, program) for stage, program in winners.items()]
        longest = max(demands.longest_cycles for demands in each)
        together = Demands(max(demands.ram_bytes or 0 for demands in each) or None, _shared_bytes(winners), longest)
        broken = self.limits.complaints(together)
        margin = max(evidence.margin for evidence in self.evidence.values())
        longest_ms = 1000 * longest / self.limits.clock_hz
        return Footprint(together.ram_bytes, together.code_bytes, longest_ms, 100 * margin, not broken, broken)

    def _admitted(self, stage: PricedStage) -> list[str]:
        standings = {each: self._standing(stage, each) for each in stage.by_estimate}
        _, nearest_excess = min(standings.values())
        return [each for each, (_, excess) in standings.items() if nearest_excess or not excess]

    def _standing(self, stage: PricedStage, program: str) -> tuple[bool, float]:
        """What comes before the objective: not leaking, then keeping the limits or coming near them.

        The limit on code is for all stages together, so it says nothing of one program.
        """
        limits = self.limits
        leaks = not self.options.include_unsafe and self.evidence[stage].leak_in(program) is not None
        if not (limits.ram_bytes or limits.cycles):
            return leaks, 0
        excesses = limits.excesses(self.demands(stage, program))
        return leaks, max(excesses.get("ram", 0), excesses.get("deadline", 0))

    def _cycles(self, stage: PricedStage, program: str) -> int:
        return self.evidence[stage].confirmed(program) or stage.estimates[program].cycles

    def _leaders_first(self, stage: PricedStage, programs: Sequence[str], paid: Code | None = None) -> list[str]:
        """By estimate, but the leaders take the order of their simulated or measured cycles.

        With `paid`, the code that a program adds to that comes first.
        """
        wants_least_ram = self.options.objective == "ram"

        def before_cycles(program: str) -> tuple[bool, float, int, int]:
            code = 0 if paid is None else stage.added_code_bytes(program, paid)
            ram = stage.estimates[program].ram_bytes if wants_least_ram else 0
            return *self._standing(stage, program), code, ram or 0

        def by_simulation(program: str) -> tuple[bool, float, int, int, int]:
            return *before_cycles(program), self._cycles(stage, program)

        # The sort is stable, and the programs come in the order of their estimates.
        ordered = sorted(programs, key=before_cycles)
        return sorted(ordered[: self.leader_count], key=by_simulation) + ordered[self.leader_count :]

    def _joint_winners(self, orders: Mapping[PricedStage, Sequence[str]]) -> list[str]:
        offers: list[list[Offer]] = []
        sizes: dict[str, int] = {}
        for stage, order in orders.items():
            standings = {each: self._standing(stage, each) for each in order}
            best = min(standings.values())
            offers.append([self._offer(stage, each) for each in order if standings[each] == best])
            sizes |= stage.code_sizes
        within = self.limits.code_bytes if self.options.objective != "code" else None
        if within and self.options.objective == "ram":
            offers = _under_least_ram(offers, sizes, within)
        chosen = (within and cheapest_within(offers, sizes, within)) or smallest(offers, sizes)
        return [offer.program for offer in chosen]

    def _offer(self, stage: PricedStage, program: str) -> Offer:
        estimate = stage.estimates[program]
        ram = (estimate.ram_bytes or 0) if self.options.objective == "ram" else 0
        return Offer(program, ram * _RAM_WEIGHT + estimate.cycles, stage.code(program))


def _under_least_ram(stages: list[list[Offer]], sizes: Mapping[str, int], max_bytes: int) -> list[list[Offer]]:
    """The stages share their RAM, so what counts is the most that any needs."""

    def under(cap: int) -> list[list[Offer]]:
        return [[offer for offer in offers if offer.cost // _RAM_WEIGHT <= cap] for offers in stages]

    caps = sorted({offer.cost // _RAM_WEIGHT for offers in stages for offer in offers})
    least = bisect_left(caps, True, key=lambda cap: cheapest_within(under(cap), sizes, max_bytes) is not None)
    return under(caps[least]) if least < len(caps) else stages


def _shared_bytes(chosen: Mapping[PricedStage, str]) -> int | None:
    """What several stages use counts once."""
    if any(stage.image is None for stage in chosen):
        return None
    pieces = {name: stage.code_sizes[name] for stage, program in chosen.items() for name in stage.code(program)}
    return sum(pieces.values())
