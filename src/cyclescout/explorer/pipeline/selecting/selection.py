"""Orders each stage's programs under the limits, by what is known of them so far."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from heapq import heappop, heappush
from math import inf

from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.costing.cost import CostSheet, Winners, shared_code_bytes
from cyclescout.explorer.pipeline.selecting.budget import Aim, Offer, best_set
from cyclescout.explorer.pipeline.selecting.held import HeldRam
from cyclescout.explorer.pipeline.selecting.shipping import Shipments, Shipped
from cyclescout.explorer.results import Footprint
from cyclescout.explorer.results.limits import Demands, Limits

Orders = Mapping[CostSheet, Sequence[str]]
"""Each stage's programs, best first."""

_MOST_DIVISIONS = 40


def winners_of(orders: Orders) -> dict[CostSheet, str]:
    return {stage: order[0] for stage, order in orders.items()}


@dataclass(frozen=True)
class Selector:
    """For stages that run in one firmware, and so share the limits."""

    programs: Orders
    """Those to choose from, by their expected cycles."""
    options: Options
    limits: Limits
    leader_count: int
    held: HeldRam = field(default_factory=HeldRam)
    shipments: Shipments = field(default_factory=Shipments)

    def orders(self) -> dict[CostSheet, list[str]]:
        """A program that breaks a limit is left out, unless all of its stage's do."""
        orders = {stage: self._admitted(stage) for stage in self.programs}
        if self.limits.code_in_ram and self.limits.ram_bytes and len(orders) > 1:
            return self._sharing_ram(orders, self.limits.ram_bytes)
        objective, max_cycles, max_bytes = self.options.objective, self.limits.total_cycles, self._room_for_code
        if max_bytes == inf and max_cycles is None and objective != "code":
            return {stage: self._leaders_first(stage, order, objective) for stage, order in orders.items()}

        winners = self._joint_winners({stage: self._best_standing(stage, order) for stage, order in orders.items()})
        if shared_code_bytes(winners) > max_bytes:
            max_bytes, max_cycles, objective = inf, None, "code"
        elif max_cycles and _total_cycles(winners) > max_cycles:
            max_cycles, objective = None, "cycles"
        # Stage by stage, so that a leader which simulation puts first still fits beside the other winners.
        for stage, order in orders.items():
            others = {other: program for other, program in winners.items() if other is not stage}
            paid = frozenset[str]().union(*(other[program].symbols for other, program in others.items()))
            if max_bytes < inf:
                room = max_bytes - shared_code_bytes(others)
                order = [program for program in order if stage.added_code_bytes(program, paid) <= room]
            if max_cycles is not None:
                order = [program for program in order if _total_cycles(winners | {stage: program}) <= max_cycles]
            orders[stage] = self._leaders_first(stage, order, objective, paid)
            winners[stage] = orders[stage][0]
        return orders

    def leaders_in(self, stage: CostSheet) -> int:
        return self.leader_count + stage.further_leaders

    def demands(self, stage: CostSheet, program: str) -> Demands:
        """Of the program alone, as it would be shipped."""
        cycles, code_bytes = stage.longest_cycles(program), stage[program].code_bytes
        if code_bytes and len(self.programs) == 1:
            shipped = self.shipments.of({stage: program})
            code_bytes = shipped.code_bytes if shipped else code_bytes + self.shipments.added_code_bytes
        varies = stage[program].p99_cycles is not None
        ram_bytes = self.shipments.ram_bytes(stage, program)
        return Demands(ram_bytes and ram_bytes + self._most_held_bytes[stage.name], code_bytes, cycles, cycles, varies)

    def joint_demands(self, winners: Winners) -> Demands:
        """As they are shipped, once they are linked."""
        shipped = self.shipments.of(winners)
        return Demands(
            max(self._ram_bytes(winners, shipped).values()) or None,
            shipped.code_bytes if shipped else shared_code_bytes(winners) or None,
            max(stage.longest_cycles(program) for stage, program in winners.items()),
            _total_cycles(winners),
            varies=any(stage[program].p99_cycles for stage, program in winners.items()),
        )

    def fixed(self, winners: Winners) -> Winners:
        """The first stage's winner in each stage, or nothing if a stage or a joint limit does not allow it."""
        first = next(iter(winners.values()))
        everywhere = dict.fromkeys(winners, first)
        # It need not fit beside the other stages' winners, as a ranked row must, since it replaces them.
        is_allowed = (
            len({stage.space for stage in winners}) == 1
            and all(first in programs for programs in self.programs.values())
            and all(self._standing(stage, first) <= self._standing(stage, winner) for stage, winner in winners.items())
            and shared_code_bytes(everywhere) <= max(self._room_for_code, shared_code_bytes(winners))
            and _total_cycles(everywhere) <= max(self.limits.total_cycles or inf, _total_cycles(winners))
        )
        return everywhere if is_allowed else {}

    def footprint(self, winners: Winners) -> Footprint:
        demands, shipped = self.joint_demands(winners), self.shipments.of(winners)
        broken, ram_bytes = self.limits.complaints(demands), self._ram_bytes(winners, shipped)
        return Footprint(
            ram_bytes=max(self._ram_bytes(winners, None).values()) or None,
            code_bytes=shared_code_bytes(winners) or None,
            longest_ms=1000 * demands.longest_cycles / self.limits.clock_hz,
            margin_percent=100 * max(stage.margin for stage in winners),
            fits=not broken,
            broken_limits=broken,
            shipped_ram_bytes=self.limits.ram_needed(demands) if shipped else None,
            shipped_code_bytes=demands.code_bytes if shipped else None,
            peak_stage=max(ram_bytes, key=ram_bytes.__getitem__) if demands.ram_bytes else None,
            shipped_cycles=_linked_cycles(winners, shipped.slowdowns) if shipped and shipped.slowdowns else None,
        )

    def held_bytes(self, winners: Winners) -> dict[str, int]:
        """By stage."""
        return self.held.by_stage({stage.name: (program,) for stage, program in winners.items()})

    @cached_property
    def _most_held_bytes(self) -> dict[str, int]:
        return self.held.by_stage({stage.name: programs for stage, programs in self.programs.items()})

    def _ram_bytes(self, winners: Winners, shipped: Shipped | None) -> dict[str, int]:
        """By stage, with what is held meanwhile. 0 where nothing is built."""
        own = shipped.ram_bytes if shipped else {stage.name: stage[won].ram_bytes for stage, won in winners.items()}
        return {name: size + held if (size := own[name]) else 0 for name, held in self.held_bytes(winners).items()}

    @property
    def _room_for_code(self) -> float:
        return self.shipments.room_for_rows(self.limits.code_bytes) if self.limits.code_bytes else inf

    def _sharing_ram(self, admitted: Orders, ram_bytes: int) -> dict[CostSheet, list[str]]:
        """The code of all stages and the data of the largest must fit the RAM together.

        It is a branch and bound on the data's share. For a span of shares, the data may take the most and the code all
        but the least. Winners that then do not fit split the span, and the best that do are the best of all.
        """
        found: list[tuple[tuple[float, ...], int, int, int, int, dict[CostSheet, list[str]]]] = []
        tried: list[tuple[int, int, dict[CostSheet, list[str]]]] = []

        def divide(least: int, most: int) -> None:
            room = min(ram_bytes - least, self.limits.code_bytes or ram_bytes)
            limits = replace(self.limits, ram_bytes=most, code_bytes=room, code_in_ram=False)
            orders = replace(self, programs=admitted, limits=limits).orders()
            winners = winners_of(orders)
            data = max(self.shipments.ram_bytes(stage, program) or 0 for stage, program in winners.items())
            shipped = self.shipments.of(winners)
            code = shipped.code_bytes if shipped else shared_code_bytes(winners) + self.shipments.added_code_bytes
            tried.append((data + code, len(tried), orders))
            if data <= most and code <= room:
                size = {"ram": data + code, "code": code}.get(self.options.objective, 0)
                late = max(0, _total_cycles(winners) - (self.limits.total_cycles or inf))
                cycles = sum(stage[program].mean_cycles for stage, program in winners.items())
                heappush(found, ((late, size, cycles), least, most, data, code, orders))

        divide(0, ram_bytes)
        while found and len(tried) < _MOST_DIVISIONS:
            _, least, most, data, code, orders = heappop(found)
            if data + code <= ram_bytes:
                return orders
            divide(least, data - 1)
            if data < ram_bytes:
                divide(data, most)
        return next((orders for *_, data, code, orders in sorted(found) if data + code <= ram_bytes), min(tried)[2])

    def _admitted(self, stage: CostSheet) -> list[str]:
        standings = {program: self._standing(stage, program) for program in self.programs[stage]}
        _, nearest_excess = min(standings.values())
        return [program for program, (_, excess) in standings.items() if nearest_excess or not excess]

    def _standing(self, stage: CostSheet, program: str) -> tuple[bool, float]:
        """What comes before the objective: not leaking, then keeping the limits or coming near them.

        The limits on code and on the total time are for all stages together, so they say nothing of one program.
        """
        leaks = program in stage.leaking and not self.options.include_unsafe
        if not (self.limits.ram_bytes or self.limits.longest_cycles):
            return leaks, 0
        excesses = self.limits.excesses(self.demands(stage, program))
        return leaks, max(excesses.get("ram", 0), excesses.get("deadline", 0))

    def _best_standing(self, stage: CostSheet, programs: Sequence[str]) -> list[str]:
        standings = {program: self._standing(stage, program) for program in programs}
        best = min(standings.values())
        return [program for program in programs if standings[program] == best]

    def _leaders_first(
        self, stage: CostSheet, programs: Sequence[str], objective: str, paid: frozenset[str] = frozenset()
    ) -> list[str]:
        """By expected cycles, but the leaders take the order of their confirmed ones.

        The least code is the least that a program adds to `paid`.
        """

        def before_cycles(program: str) -> tuple[bool, float, int]:
            if objective == "code":
                return *self._standing(stage, program), stage.added_code_bytes(program, paid)
            ram_bytes = stage[program].ram_bytes if objective == "ram" else 0
            if ram_bytes and self.limits.code_in_ram:
                ram_bytes += stage.added_code_bytes(program, paid)
            return *self._standing(stage, program), ram_bytes or 0

        # The sort is stable, and the programs come in the order of their expected cycles.
        ordered = sorted(programs, key=before_cycles)
        count = self.leaders_in(stage)
        return (
            sorted(ordered[:count], key=lambda name: (before_cycles(name), stage[name].mean_cycles)) + ordered[count:]
        )

    def _joint_winners(self, eligible: Orders) -> dict[CostSheet, str]:
        """The best set within the joint limits. If there is none: the fastest within the code, or else the smallest."""
        max_bytes, max_cycles = self._room_for_code, self.limits.total_cycles or inf
        if self.options.objective == "ram":
            found = _leanest(eligible, self._most_held_bytes, max_bytes, max_cycles)
        else:
            least: Aim = "code_bytes" if self.options.objective == "code" else "mean_cycles"
            found = _best(eligible, least, max_bytes, max_cycles)
        if not found and max_cycles < inf:
            found = _best(eligible, "longest_cycles", max_bytes)
        return found or _best(eligible, "code_bytes")


def _total_cycles(winners: Winners) -> float:
    return sum(stage.longest_cycles(program) for stage, program in winners.items())


def _linked_cycles(winners: Winners, slowdowns: Mapping[str, float]) -> int:
    return round(sum(stage[program].mean_cycles * slowdowns[stage.name] for stage, program in winners.items()))


def _best(eligible: Orders, least: Aim, max_bytes: float = inf, max_cycles: float = inf) -> dict[CostSheet, str]:
    """Empty if no set is within the limits."""

    def offer(stage: CostSheet, program: str) -> Offer:
        cost, longest = stage[program], stage.longest_cycles(program)
        mean = longest * (cost.mean_cycles / cost.high_cycles)
        return Offer(program, mean, longest, cost.symbols, cost.own_code_bytes)

    offers = [[offer(stage, program) for program in programs] for stage, programs in eligible.items()]
    sizes = {name: size for stage in eligible for name, size in stage.symbol_bytes.items()}
    chosen = best_set(offers, sizes, least, max_bytes, max_cycles) or ()
    return {stage: taken.program for stage, taken in zip(eligible, chosen, strict=False)}


def _leanest(
    eligible: Orders, held_bytes: Mapping[str, int], max_bytes: float, max_cycles: float
) -> dict[CostSheet, str]:
    """The stages share their RAM, so what counts is the most that any needs."""

    def needed(stage: CostSheet, program: str) -> int:
        return (stage[program].ram_bytes or 0) + held_bytes[stage.name]

    def within(cap: int) -> dict[CostSheet, str]:
        lean = {
            stage: [program for program in programs if needed(stage, program) <= cap]
            for stage, programs in eligible.items()
        }
        return _best(lean, "mean_cycles", max_bytes, max_cycles)

    caps = sorted({needed(stage, program) for stage, programs in eligible.items() for program in programs})
    return within(caps[bisect_left(caps, True, hi=len(caps) - 1, key=lambda cap: bool(within(cap)))])
