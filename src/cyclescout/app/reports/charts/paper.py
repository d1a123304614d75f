"""The paper's figures, drawn from our data."""

from collections.abc import Callable, Sequence

from cyclescout.app.reports.charts.shapes import PEER_ROLES, Plot, Point, Scale, Series, Surface
from cyclescout.families.paper_rsa.reproduction.accuracy import Comparison
from cyclescout.families.paper_rsa.reproduction.costs import Cost
from cyclescout.families.paper_rsa.reproduction.mod_profile import ModPoint


def _bars(series: dict[str, Sequence[float]]) -> list[Series]:
    return [
        Series(name, role, [Point(place, value) for place, value in enumerate(values)], "bars")
        for (name, values), role in zip(series.items(), PEER_ROLES, strict=False)
    ]


def by_algorithm(costs: Sequence[Cost]) -> Plot:
    return Plot(
        "Figure 1(a): cost by multiplication algorithm",
        "One 512-bit block under a 1024-bit key, without CRT or cache. The paper finds Algo 5 the costliest.",
        Scale("Algorithm", labels=[f"Algo {cost.algorithm}" for cost in costs]),
        Scale("Cycles, simulated"),
        _bars(
            {
                "Encryption": [cost.encrypt_simulated_cycles for cost in costs],
                "Decryption": [cost.decrypt_simulated_cycles for cost in costs],
            }
        ),
    )


def by_radix(costs: Sequence[Cost]) -> Plot:
    radices = sorted({cost.radix for cost in costs})
    algorithms = sorted({cost.algorithm for cost in costs}, reverse=True)

    def points(algorithm: int) -> list[Point]:
        return [Point(radices.index(at.radix), at.total_simulated_cycles) for at in costs if at.algorithm == algorithm]

    return Plot(
        "Figure 1(b): cost by radix",
        "One encryption and one decryption. The paper finds radix 256 the cheapest for Algo 3.",
        Scale("Radix (bits of a digit)", labels=[str(radix) for radix in radices]),
        Scale("Cycles, simulated"),
        [
            Series(f"Algo {algorithm}", role, points(algorithm), "joined")
            for algorithm, role in zip(algorithms, PEER_ROLES, strict=False)
        ],
    )


def mod_profile(points: Sequence[ModPoint]) -> list[Surface]:
    """Ours, then the paper's fits."""
    grid = [point for point in points if not point.held_out]
    sizes = sorted({point.dividend_bits for point in grid})
    x, y = (Scale(f"{name} (bits)", labels=[str(size) for size in sizes]) for name in ("Dividend", "Divisor"))

    def cells(cycles: Callable[[ModPoint], float]) -> list[tuple[int, int, float]]:
        return [(sizes.index(point.dividend_bits), sizes.index(point.divisor_bits), cycles(point)) for point in grid]

    return [
        Surface(
            "Figure 3: the cost of mod",
            "Cells are our fitted regions and dots our simulated means, on one colour scale.",
            *(x, y, "Cycles"),
            cells(lambda point: point.estimated_cycles),
            cells(lambda point: point.simulated_cycles),
        ),
        Surface(
            "The paper's three fits",
            "Its formulas on the same grid, for GNU MP on an Xtensa. The colour scale is its own.",
            *(x, y, "Cycles"),
            cells(lambda point: point.paper_estimated_cycles),
            (),
        ),
    ]


def accuracy(rows: Sequence[Comparison]) -> Plot:
    return Plot(
        "Figure 5(a): estimates against simulation",
        "Six configurations of the signing stage, listed below.",
        _numbered(rows),
        Scale("Cycles a byte"),
        _bars(
            {
                "Estimated": [row.estimated_cycles_per_byte for row in rows],
                "Simulated": [row.simulated_cycles_per_byte for row in rows],
            }
        ),
    )


def effort(rows: Sequence[Comparison]) -> Plot:
    return Plot(
        "Figure 5(b): time to get each figure",
        "Wall time on the computer that made this report, for each program alone.",
        _numbered(rows),
        Scale("Milliseconds, measured"),
        _bars(
            {
                "Estimation": [1000 * row.estimate_s for row in rows],
                "Simulation": [1000 * row.simulate_s for row in rows],
            }
        ),
    )


def _numbered(rows: Sequence[Comparison]) -> Scale:
    return Scale("Configuration", labels=[str(number) for number in range(1, len(rows) + 1)])
