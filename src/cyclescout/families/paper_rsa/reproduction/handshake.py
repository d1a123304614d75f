"""Tables 2 and 3: each stage's winner, and the handshake's totals."""

from dataclasses import asdict, dataclass

from cyclescout.explorer.results import Basis, Exploration
from cyclescout.explorer.spaces.space import Value
from cyclescout.families.paper_rsa.reproduction import paper


@dataclass(frozen=True, slots=True)
class WinnerField:
    stage: str
    parameter: str
    ours: Value | float
    paper: Value | float
    basis: Basis


@dataclass(frozen=True, slots=True)
class Total:
    assignment: str
    cycles: int | None
    basis: Basis
    paper_cycles: int


def winners(exploration: Exploration) -> list[WinnerField]:
    found = []
    for stage in exploration.stages:
        ours = {**stage.winner.parameters, "saving_percent": round(stage.saving_percent, 2)}
        theirs = asdict(paper.WINNERS[stage.name])
        found += [WinnerField(stage.name, name, ours[name], theirs[name], stage.saving_basis) for name in theirs]
    return found


def totals(exploration: Exploration) -> list[Total]:
    return [
        Total(name, getattr(exploration.totals, name), exploration.totals_basis, cycles)
        for name, cycles in paper.TOTAL_CYCLES.items()
    ]
