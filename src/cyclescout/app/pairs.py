"""Reads NAME=VALUE, as flags and query parameters give it."""

from collections.abc import Sequence

from cyclescout.common.errors import InputError


def named_values(flag: str, texts: Sequence[str] | None, example: str) -> list[tuple[str, str]]:
    pairs = []
    for text in texts or ():
        name, _, value = text.partition("=")
        if not value.strip(", "):
            raise InputError(f"{flag} takes a name and a value, as in {example}, not {text[:80]!r}.")
        pairs.append((name.strip(), value.strip()))
    return pairs


def listed_values(texts: Sequence[str] | None) -> list[str]:
    """Of a flag that may be repeated, or take several with commas between them."""
    return [value.strip() for text in texts or () for value in text.split(",") if value.strip()]


def axis_values(flag: str, texts: Sequence[str] | None) -> dict[str, list[int | str]]:
    chosen: dict[str, list[int | str]] = {}
    for name, values in named_values(flag, texts, "radix=32,256"):
        chosen.setdefault(name, []).extend(values.replace(",", " ").split())
    return chosen
