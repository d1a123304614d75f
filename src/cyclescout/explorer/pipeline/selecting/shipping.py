"""What winners take once they are exported and linked, with their padding, checks and wiping.

Limits hold for those sizes. A row knows only its raw operation, and linking every row would take too long, so the
winners are linked, and what linking added to them is expected of the other rows too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cyclescout.explorer.pipeline.costing.cost import CostSheet, Winners, shared_code_bytes

_HOPEFUL_LINKS = 5
"""Until this many sets are linked, a row is expected to grow by the least that any did, and then by the most."""


@dataclass(frozen=True, slots=True)
class Shipped:
    code_bytes: int
    """Flash: code, constants and fixed keys."""
    ram_bytes: dict[str, int]
    """By stage: stack, workspace, and any key or context that the caller holds."""
    slowdowns: dict[str, float] = field(default_factory=dict)
    """By stage, behind a cache: its cycles as the linker places its code, over those with that code side by side."""


@dataclass(eq=False)
class Shipments:
    """The sets of winners that have been linked. With none, rows count as they are."""

    _linked: dict[tuple[str, ...], Shipped] = field(default_factory=dict)
    _row_code_bytes: dict[tuple[str, ...], int] = field(default_factory=dict)
    _ram_bytes: dict[tuple[CostSheet, str], int] = field(default_factory=dict)
    _added_ram_bytes: dict[CostSheet, list[int]] = field(default_factory=dict)

    def add(self, winners: Winners, shipped: Shipped) -> None:
        programs = tuple(winners.values())
        self._linked[programs], self._row_code_bytes[programs] = shipped, shared_code_bytes(winners)
        for stage, program in winners.items():
            ram_bytes = self._ram_bytes[stage, program] = shipped.ram_bytes[stage.name]
            self._added_ram_bytes.setdefault(stage, []).append(ram_bytes - (stage[program].ram_bytes or 0))
            stage.slowdowns[program] = max(stage.slowdowns.get(program, 1), shipped.slowdowns.get(stage.name, 1))

    def of(self, winners: Winners) -> Shipped | None:
        return self._linked.get(tuple(winners.values()))

    def ram_bytes(self, stage: CostSheet, program: str) -> int | None:
        own = stage[program].ram_bytes
        return own and self._ram_bytes.get((stage, program), own + self._expected(self._added_ram_bytes.get(stage, ())))

    @property
    def added_code_bytes(self) -> int:
        return self._expected([self._linked[key].code_bytes - size for key, size in self._row_code_bytes.items()])

    def room_for_rows(self, max_code_bytes: int) -> int:
        """What the rows' own code may come to. It shuts out every set that linked to more than the limit."""
        failed = (size for key, size in self._row_code_bytes.items() if self._linked[key].code_bytes > max_code_bytes)
        return min([max_code_bytes - self.added_code_bytes, *(size - 1 for size in failed)])

    def _expected(self, additions: Sequence[int]) -> int:
        return (min if len(self._linked) < _HOPEFUL_LINKS else max)(additions, default=0)
