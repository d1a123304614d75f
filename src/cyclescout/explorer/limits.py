"""The user's limits, and how far a program lies beyond them."""

from dataclasses import dataclass
from typing import Literal, Self

from cyclescout.common.errors import InputError
from cyclescout.explorer.boards import Board
from cyclescout.explorer.host import Host
from cyclescout.explorer.options import Options
from cyclescout.native.targets import Target

Limit = Literal["ram", "code", "deadline"]


@dataclass(frozen=True, slots=True)
class Demands:
    """Of one program, or of all the winners. What is not known is None, and then has no limit."""

    ram_bytes: int | None
    code_bytes: int | None
    longest_cycles: float
    """With the model's margin."""


@dataclass(frozen=True, slots=True)
class Limits:
    ram_bytes: int | None
    code_bytes: int | None
    cycles: float | None
    clock_hz: int

    @classmethod
    def of(cls, options: Options, target: Target | Board | Host) -> Self:
        needs_sizes = options.max_ram_bytes or options.max_code_bytes or options.objective in ("ram", "code")
        if isinstance(target, Board) and needs_sizes:
            raise InputError(
                f"{target.name} is a board, whose stack and code sizes are unknown, so none can be a limit."
            )
        if options.objective == "energy" and target.energy_pj_per_cycle is None:
            raise InputError(f"{target.name} has no energy figure. Extend it, and set energy_pj_per_cycle.")
        cycles = options.deadline_ms and options.deadline_ms * target.clock_hz / 1000
        return cls(options.max_ram_bytes, options.max_code_bytes, cycles, target.clock_hz)

    @property
    def are_set(self) -> bool:
        return bool(self.ram_bytes or self.code_bytes or self.cycles)

    def excesses(self, demands: Demands) -> dict[Limit, float]:
        """For each broken limit, the demand over it."""
        pairs: dict[Limit, tuple[float | None, float | None]] = {
            "ram": (demands.ram_bytes, self.ram_bytes),
            "code": (demands.code_bytes, self.code_bytes),
            "deadline": (demands.longest_cycles, self.cycles),
        }
        return {name: used / most for name, (used, most) in pairs.items() if used and most and used > most}

    def complaints(self, demands: Demands) -> tuple[str, ...]:
        if not (broken := self.excesses(demands)):
            return ()
        ms = 1000 / self.clock_hz
        longest_ms = ms * demands.longest_cycles
        longest = f"{longest_ms:,.1f}" if longest_ms >= 10 else f"{longest_ms:.3g}"
        texts = {
            "ram": f"{demands.ram_bytes or 0:,} bytes of RAM are over the limit of {self.ram_bytes or 0:,}.",
            "code": f"{demands.code_bytes or 0:,} bytes of code are over the limit of {self.code_bytes or 0:,}.",
            "deadline": f"{longest} ms for one operation, the model's error included, "
            f"are over the deadline of {ms * (self.cycles or 0):,.6g} ms.",
        }
        return tuple(texts[name] for name in broken)
