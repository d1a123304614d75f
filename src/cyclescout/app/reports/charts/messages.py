"""Charts of ciphers and hashes against the length of their data."""

from collections.abc import Callable, Sequence
from math import log2

from cyclescout.app.reports.charts.shapes import PEER_ROLES, Plot, Point, Role, Scale, Series, rounded
from cyclescout.app.reports.messages import crossover_words, length, telling_stages
from cyclescout.common import units
from cyclescout.explorer.results import Exploration, LengthCost, StageResult
from cyclescout.explorer.results.verdict.answer import recommended_stages
from cyclescout.families.ciphers.results.lengths import LENGTHS
from cyclescout.families.ciphers.results.messages import session_shares, setup_percent

_SHORTEST_SESSION_BYTES = 1 << 10


def length_charts(result: Exploration) -> list[Plot]:
    stages = telling_stages(result)
    charts = (_shares(result), _throughput(result, stages), _setup(stages)) if stages else ()
    return [chart for chart in charts if chart]


def _lengths(sizes: Sequence[int]) -> Scale:
    return Scale("Data", labels=list(map(length, sizes)))


def _place(size_bytes: int, sizes: Sequence[int]) -> int:
    """Several streams may bring a length between two of the scale's."""
    return round(log2(size_bytes / sizes[0]))


def _curves(
    named: Sequence[StageResult], stages: Sequence[StageResult], y: Callable[[LengthCost], float]
) -> list[Series]:
    """The first few of `named` stand out."""

    def points(stage: StageResult) -> list[Point]:
        return [
            Point(_place(cost.data_bytes, LENGTHS), rounded(y(cost)), stage.name, f"On {cost.data_bytes:,} bytes")
            for cost in stage.by_length
            if cost.data_bytes <= LENGTHS[-1]
        ]

    chosen = list(zip(named, PEER_ROLES, strict=False))
    others = [stage for stage in stages if stage.name not in {picked.name for picked, _ in chosen}]
    return [
        *(Series(stage.name, role, points(stage), "joined") for stage, role in chosen),
        *(Series("Others", "cloud", points(stage), "joined") for stage in others),
    ]


def _throughput(result: Exploration, stages: Sequence[StageResult]) -> Plot:
    recommended = {stage.name for stage in recommended_stages(result)}
    named = [stage for stage in stages if stage.name in recommended]
    several = " The best for each job stand out." if len(named) < len(stages) else ""
    return Plot(
        "Throughput",
        f"Estimated for each winner at {units.megahertz(result.clock_hz)}, with its key set-up.{several}",
        _lengths(LENGTHS),
        Scale("KB a second", is_logarithmic=True),
        _curves(named, stages, lambda cost: cost.data_bytes / 1024 * result.clock_hz / cost.cycles),
    )


def _setup(stages: Sequence[StageResult]) -> Plot | None:
    keyed = [stage for stage in stages if stage.by_length[0].setup_cycles]
    keyed.sort(key=lambda stage: -stage.by_length[0].setup_cycles / (stage.winner.estimated_cycles_per_byte or 1))
    several = " Those that take longest to earn it back stand out." if len(keyed) > len(PEER_ROLES) else ""
    caption = f"The estimated share of each winner's cycles that goes to setting up its key.{several}"
    series = _curves(keyed, keyed, setup_percent)
    return Plot("Key set-up against length", caption, _lengths(LENGTHS), Scale("Share (%)"), series) if keyed else None


def _shares(result: Exploration) -> Plot | None:
    shares = [at for at in session_shares(result) if _SHORTEST_SESSION_BYTES <= at.data_bytes <= LENGTHS[-1]]
    if not shares:
        return None
    sizes = [at.data_bytes for at in shares]
    kinds: dict[tuple[str, Role], list[float]] = {
        ("Public key", "first"): [at.public_key for at in shares],
        ("Cipher", "second"): [at.cipher for at in shares],
        ("Hash or tag", "third"): [at.hash for at in shares],
        ("Key set-up", "cloud"): [at.setup for at in shares],
    }
    series = [
        Series(name, role, [Point(place, rounded(value), name) for place, value in enumerate(values)], "joined")
        for (name, role), values in kinds.items()
        if any(values)
    ]
    # The first length on the scale at which the public-key work has less than half.
    crossing = next((place for place, at in enumerate(shares) if 0 < at.public_key < 50), None)
    if crossing:
        mark = Point(crossing, rounded(shares[crossing].public_key), "Past the crossover", crossover_words(result))
        series.append(Series("Past the crossover", "winner", [mark]))
    caption = f"Estimated, with the winners. {crossover_words(result)}".strip()
    return Plot("Shares of a session's cycles", caption, _lengths(sizes), Scale("Share (%)"), series)
