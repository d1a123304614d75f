"""Numbers as people read them, the same on every page and in every report."""

from collections.abc import Sequence
from datetime import datetime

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
    sign = "+" if value is not None and round(value, places) > 0 else ""
    return sign + percent(value, places)


def factor(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}×"


def megahertz(clock_hz: int) -> str:
    return f"{clock_hz / 1e6:,g} MHz"


def duration(time_ms: float) -> str:
    return f"{decimal(time_ms)} ms" if time_ms >= 0.1 else f"{decimal(1000 * time_ms)} µs"


def listed(items: Sequence[str], last: str = "and") -> str:
    """As in a sentence: a, b and c."""
    return f" {last} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def moment(when: datetime) -> str:
    return f"{when:%Y-%m-%d %H:%M} UTC"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def some_of(names: Sequence[str], most: int = 4) -> str:
    return "; ".join(names[:most]) + (f"; and {len(names) - most:,} more" if len(names) > most else "")
