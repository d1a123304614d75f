"""What a program costs, however that came to be known. Selection knows nothing else of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cyclescout.explorer.results import Basis


@dataclass(frozen=True, slots=True)
class Cost:
    basis: Basis
    mean_cycles: int
    p99_cycles: int | None = None
    """None where the time does not vary."""
    ram_bytes: int | None = None
    code_bytes: int | None = None
    """Both are None where nothing is built."""
    symbols: frozenset[str] = frozenset()
    """The functions and constants in its code, which other stages may use too."""
    own_code_bytes: int = 0
    """The rest of its code: its table, and the constants that it stores with a key."""

    @property
    def high_cycles(self) -> int:
        return self.p99_cycles or self.mean_cycles


@dataclass(eq=False)
class CostSheet:
    """The costs of one stage's programs, as far as they are known."""

    name: str
    space: str
    expected: Mapping[str, Cost]
    """By program: what was known of all before any was confirmed."""
    symbol_bytes: Mapping[str, int]
    margin: float = 0
    """The share by which expected cycles may be too low: the models' held-out error, or any that was seen since."""
    is_modelled: bool = True
    """False where expected cycles can be many times too high, so that confirmed ones take their place."""
    confirmed: dict[str, Cost] = field(default_factory=dict)
    leaking: set[str] = field(default_factory=set)
    further_leaders: int = 0
    """Beyond the number that was asked for, where a cache has upset the estimates."""
    slowdowns: dict[str, float] = field(default_factory=dict)
    """Of programs that were linked: the most by which their place in flash multiplied their cycles."""

    def __getitem__(self, program: str) -> Cost:
        """The most trusted."""
        return self.confirmed.get(program) or self.expected[program]

    def confirm(self, program: str, cost: Cost) -> None:
        self.confirmed[program] = cost
        shortfall = 1 - self.expected[program].mean_cycles / cost.mean_cycles
        self.margin = max(self.margin, abs(shortfall) if self.is_modelled else shortfall)

    def longest_cycles(self, program: str) -> float:
        """What a limit on time is held against: the high percentile, with the margin, as it is linked."""
        known = self[program]
        expected = self.expected[program] if self.is_modelled else known
        slowdown = self.slowdowns.get(program) or max(self.slowdowns.values(), default=1)
        return slowdown * max(expected.high_cycles * (1 + self.margin), known.high_cycles)

    def added_code_bytes(self, program: str, paid: frozenset[str]) -> int:
        cost = self.expected[program]
        return cost.own_code_bytes + sum(map(self.symbol_bytes.__getitem__, cost.symbols - paid))


Winners = Mapping[CostSheet, str]
"""A program for each stage."""


def shared_code_bytes(winners: Winners) -> int:
    """What several of them use counts once. It is 0 where nothing is built."""
    costs = {sheet: sheet.expected[program] for sheet, program in winners.items()}
    sizes = {name: sheet.symbol_bytes[name] for sheet, cost in costs.items() for name in cost.symbols}
    return sum(sizes.values()) + sum(cost.own_code_bytes for cost in costs.values())
