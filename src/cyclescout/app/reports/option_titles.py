"""What forms and comparisons call an option."""

_TITLES = {
    "bits": "Key size (bits)",
    "verify": "Programs to simulate",
    "exact": "Exact tracing",
    "include_unsafe": "Include unsafe rows",
    "key": "Your key",
    "chain": "Their certificates",
    "max_total_ms": "Max total time (ms)",
}
_UNITS = {"bytes": "bytes", "ms": "ms", "uj": "µJ"}


def title_of(name: str) -> str:
    *words, last = name.capitalize().replace("ram", "RAM").split("_")
    return _TITLES.get(name) or " ".join([*words, f"({_UNITS[last]})" if last in _UNITS else last])
