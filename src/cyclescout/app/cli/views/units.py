"""Figures with their units."""


def bytes_or_unknown(size_bytes: int | None) -> str:
    return "unknown" if size_bytes is None else f"{size_bytes:,}"


def time_and_energy(time_ms: float, energy_uj: float | None) -> str:
    return f"{time_ms:,.2f} ms" + ("" if energy_uj is None else f" and {energy_uj:,.1f} µJ")
