"""The rows that no other beats on both cycles and a second cost."""

from collections.abc import Callable, Iterable

from cyclescout.explorer.results import Row


def pareto_front(rows: Iterable[Row], cost: Callable[[Row], float | None]) -> list[Row]:
    """Fastest first. Of rows that tie on both, the first stands for all; one without the cost is left out."""
    costed = [(row.cycles, value, row) for row in rows if (value := cost(row)) is not None]
    front, least = [], float("inf")
    for _, value, row in sorted(costed, key=lambda costs: costs[:2]):
        if value < least:
            front.append(row)
            least = value
    return front
