"""Numbers as people read them, the same on every page and in every report."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

MISSING = "–"


def whole(value: float | None) -> str:
    return MISSING if value is None else f"{value:,.0f}"


def decimal(value: float | None) -> str:
    """At least three significant digits, and never an exponent."""
    if value is None:
        return MISSING
    size = abs(value)
    places = 0 if size >= 1000 or size == 0 else 1 if size >= 100 else 2 if size >= 1 else 3 if size >= 0.1 else 4
    return f"{value:,.{places}f}".replace("-", "−")


def percent(value: float | None, places: int = 1) -> str:
    return MISSING if value is None else f"{round(value, places) + 0.0:,.{places}f} %".replace("-", "−")


def change(value: float | None, places: int = 1) -> str:
    """A signed percentage."""
    return "+" * (value is not None and round(value, places) > 0) + percent(value, places)


def factor(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}×"


def megahertz(clock_hz: int) -> str:
    return f"{clock_hz / 1e6:,g} MHz"


def moment(when: datetime) -> str:
    return f"{when:%Y-%m-%d %H:%M} UTC"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def some_of(names: Sequence[str], most: int = 4) -> str:
    return "; ".join(names[:most]) + (f"; and {len(names) - most:,} more" if len(names) > most else "")


FILTERS: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (whole, decimal, percent, change, factor, megahertz, moment, counted, some_of)
}
