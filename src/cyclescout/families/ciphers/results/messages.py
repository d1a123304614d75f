"""What a result says of its ciphers and hashes. Every figure that depends on a length is an estimate."""

from dataclasses import dataclass

from cyclescout.explorer.results import Exploration, LengthCost, Row, StageResult


@dataclass(frozen=True, slots=True)
class Shares:
    """Of a session's cycles, in percent."""

    data_bytes: int
    public_key: float
    setup: float
    cipher: float
    hash: float


def message_stages(result: Exploration) -> list[StageResult]:
    """Fewest cycles a byte first."""
    found = (stage for stage in result.stages if stage.by_length)
    return sorted(found, key=lambda stage: stage.winner.estimated_cycles_per_byte or 0)


def cost_at(stage: StageResult, data_bytes: int) -> LengthCost | None:
    return next((cost for cost in stage.by_length if cost.data_bytes == data_bytes), None)


def setup_percent(cost: LengthCost) -> float:
    return 100 * cost.setup_cycles / cost.cycles


def session_shares(result: Exploration) -> list[Shares]:
    """By length, if one stage takes the data of a session. The others cost the same at any length."""
    stages = message_stages(result)
    if len(stages) != 1 or not (stages[0].crossover_bytes or stages[0].ranked_axis):
        return []
    public_key = result.totals.adaptive - stages[0].winner.cycles

    def shares(cost: LengthCost) -> Shares:
        cycles = (public_key, cost.setup_cycles, cost.cipher_cycles, cost.hash_cycles)
        return Shares(cost.data_bytes, *(100 * part / sum(cycles) for part in cycles))

    return list(map(shares, stages[0].by_length))


def best_of_each(stage: StageResult) -> list[tuple[str, Row]]:
    """If an axis asks for its values to be ranked: each one's label and best row, best first."""
    best: dict[str, Row] = {}
    if axis := stage.ranked_axis:
        for row in stage.ranking:
            best.setdefault(axis.label(row.parameters[axis.name]), row)
    return list(best.items())
