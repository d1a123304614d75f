"""Reads what people type into fields."""

import re

from cyclescout.app.dashboard.rendering import Fields
from cyclescout.common.documents import parse_byte_count
from cyclescout.explorer.spaces.space import Value

AXIS_PREFIX = "axis."
SETTING_PREFIX = "setting."
_WHOLE = re.compile(r"-?(?:[0-9]{1,18}|[1-9][0-9]{0,2}(?:[,_'\s][0-9]{3}){1,5})")
_FRACTION = re.compile(r"-?[0-9]{0,18}[.,][0-9]{1,18}")


def number_or_word(text: str) -> int | float | str:
    """Takes 6,144 and 6 144 for thousands, and 0,5 for a half. Other text is left for a check to refuse."""
    text = text.strip()
    if _WHOLE.fullmatch(text):
        return int(re.sub(r"[^-0-9]", "", text))
    return float(text.replace(",", ".")) if _FRACTION.fullmatch(text) else text.lower()


def amount(name: str, text: str) -> int | float | str:
    """For the field of this name. One in bytes also takes 6K or 6 KiB for 6,144, as the command line does."""
    return (name.endswith("_bytes") and parse_byte_count(text)) or number_or_word(text)


def named_values(text: str) -> dict[str, str]:
    """From `a=1; b=2`. A comma parts them too, unless it stands inside a number."""
    pairs = (each.partition("=") for each in re.split(r"[;\n]|,(?![0-9])", text) if each.strip())
    return {name.strip(): value.strip() for name, _, value in pairs}


def numbers(text: str) -> list[int | float | str]:
    """Apart by commas, semicolons or spaces."""
    return [number_or_word(word) for word in re.findall(r"[^,;\s]+", text)]


def ticked_axes(fields: Fields) -> dict[str, list[Value]]:
    return {name.removeprefix(AXIS_PREFIX): [*fields.getlist(name)] for name in fields if name.startswith(AXIS_PREFIX)}
