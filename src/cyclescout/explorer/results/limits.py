"""The user's limits and the chip's sizes, and how far a program lies beyond them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from cyclescout.common import units
from cyclescout.explorer.options import Options

Limit = Literal["ram", "code", "deadline", "total"]


@dataclass(frozen=True, slots=True)
class Demands:
    """Of one program, or of all the winners. What is not known is None, and then has no limit."""

    ram_bytes: int | None
    code_bytes: int | None
    longest_cycles: float
    total_cycles: float
    """Both with the model's margin."""
    varies: bool = False
    """Whether they are 99th percentiles."""
    has_margin: bool = True
    """False where no model took part."""


@dataclass(frozen=True, slots=True)
class Limits:
    clock_hz: int
    ram_bytes: int | None = None
    code_bytes: int | None = None
    longest_cycles: float | None = None
    total_cycles: float | None = None
    code_in_ram: bool = False
    """Then code and constants count toward the RAM too."""
    from_the_chip: frozenset[Limit] = frozenset()
    """Those that are its sizes, because the user set none lower."""

    @classmethod
    def on(cls, target: Mapping[str, Any], clock_hz: int, options: Options) -> Self:
        """`target` is what a result records of it."""
        longest, total = (ms and ms * clock_hz / 1000 for ms in (options.deadline_ms, options.max_total_ms))
        sizes: dict[Limit, int | None] = {"ram": options.max_ram_bytes, "code": options.max_code_bytes}
        tighter = {name: size for name, size in chip_sizes(target).items() if size < (sizes[name] or size + 1)}
        sizes.update(tighter)
        in_ram = target.get("code_in") == "ram"
        return cls(clock_hz, sizes["ram"], sizes["code"], longest, total, in_ram, frozenset(tighter))

    @property
    def are_set(self) -> bool:
        return bool(self.ram_bytes or self.code_bytes or self.longest_cycles or self.total_cycles)

    @property
    def has_own_sizes(self) -> bool:
        """Whether the user limits RAM or code."""
        sizes = (("ram", self.ram_bytes), ("code", self.code_bytes))
        return any(size and name not in self.from_the_chip for name, size in sizes)

    @property
    def are_asked_for(self) -> bool:
        return self.has_own_sizes or bool(self.longest_cycles or self.total_cycles)

    def ram_needed(self, demands: Demands) -> int | None:
        return demands.ram_bytes and demands.ram_bytes + ((demands.code_bytes or 0) if self.code_in_ram else 0)

    def excesses(self, demands: Demands) -> dict[Limit, float]:
        """For each broken limit, the demand over it."""
        pairs: dict[Limit, tuple[float | None, float | None]] = {
            "ram": (self.ram_needed(demands), self.ram_bytes),
            "code": (demands.code_bytes, self.code_bytes),
            "deadline": (demands.longest_cycles, self.longest_cycles),
            "total": (demands.total_cycles, self.total_cycles),
        }
        return {name: used / most for name, (used, most) in pairs.items() if used and most and used > most}

    def complaints(self, demands: Demands) -> tuple[str, ...]:
        if not (broken := self.excesses(demands)):
            return ()
        ms, percentile = 1000 / self.clock_hz, " at the 99th percentile" if demands.varies else ""
        timed = f"{percentile}, the model's error included," if demands.has_margin else percentile
        texts = {
            "ram": f"{self.ram_needed(demands) or 0:,} bytes of RAM{', with the code,' if self.code_in_ram else ''} "
            f"are over {self._named('ram', self.ram_bytes)}.",
            "code": f"{demands.code_bytes or 0:,} bytes of code are over {self._named('code', self.code_bytes)}.",
            "deadline": f"{units.decimal(ms * demands.longest_cycles)} ms for one operation{timed} "
            f"are over the deadline of {ms * (self.longest_cycles or 0):,.6g} ms.",
            "total": f"{units.decimal(ms * demands.total_cycles)} ms in all{timed} "
            f"are over the limit of {ms * (self.total_cycles or 0):,.6g} ms.",
        }
        return tuple(texts[name] for name in broken)

    def _named(self, name: Limit, size_bytes: int | None) -> str:
        return f"the chip's {size_bytes:,}" if name in self.from_the_chip else f"the limit of {size_bytes or 0:,}"


def chip_sizes(target: Mapping[str, Any]) -> dict[Limit, int]:
    """Those that it states."""
    memories: dict[Limit, str] = {"ram": "ram", "code": "flash"}
    return {name: size for name, memory in memories.items() if (size := target.get(memory, {}).get("size_bytes"))}
