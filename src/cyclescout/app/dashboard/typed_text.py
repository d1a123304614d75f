"""Reads what people type into fields."""

import re

from cyclescout.app.dashboard.rendering import Fields
from cyclescout.explorer.spaces.space import Value

AXIS_PREFIX = "axis."
_WHOLE = re.compile(r"-?(?:[0-9]{1,18}|[1-9][0-9]{0,2}(?:[,_'\s][0-9]{3}){1,5})")
_FRACTION = re.compile(r"-?[0-9]{0,18}[.,][0-9]{1,18}")


def number_or_word(text: str) -> int | float | str:
    """Takes 6,144 and 6 144 for thousands, and 0,5 for a half. Other text is left for a check to refuse."""
    text = text.strip()
    if _WHOLE.fullmatch(text):
        return int(re.sub(r"[^-0-9]", "", text))
    return float(text.replace(",", ".")) if _FRACTION.fullmatch(text) else text.lower()


def numbers(text: str) -> list[int | float | str]:
    """Apart by commas, semicolons or spaces."""
    return [number_or_word(word) for word in re.findall(r"[^,;\s]+", text)]


def ticked_axes(fields: Fields) -> dict[str, list[Value]]:
    return {name.removeprefix(AXIS_PREFIX): [*fields.getlist(name)] for name in fields if name.startswith(AXIS_PREFIX)}
