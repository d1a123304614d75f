"""Figures with their units."""


def bytes_or_unknown(size_bytes: int | None) -> str:
    return "unknown" if size_bytes is None else f"{size_bytes:,}"


def time_and_energy(time_ms: float, energy_uj: float | None) -> str:
    time = f"{time_ms:,.2f} ms" if time_ms >= 0.1 else f"{1000 * time_ms:.2f} µs"
    return time + ("" if energy_uj is None else f" and {energy_uj:,.1f} µJ")
