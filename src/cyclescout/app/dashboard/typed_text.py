"""Reads what people type into fields."""

import re
from collections.abc import Collection
from typing import Any

from cyclescout.app import pairs as pair_reading
from cyclescout.app.dashboard.rendering import Fields
from cyclescout.common.errors import InputError
from cyclescout.common.quantities import BITS, BYTES, COUNT, CYCLES, HERTZ, MILLISECONDS, NUMBER, Quantity
from cyclescout.explorer.spaces.space import Value
from cyclescout.explorer.workloads.scopes import split_scope

AXIS_PREFIX = "axis."
SETTING_PREFIX = "setting."
_BY_UNIT: dict[str, Quantity[Any]] = {"bits": BITS, "bytes": BYTES, "cycles": CYCLES, "hz": HERTZ, "ms": MILLISECONDS}


def quantity_of(name: str, otherwise: Quantity[Any] = COUNT) -> Quantity[Any]:
    """A field's name ends in its unit."""
    return _BY_UNIT.get(name.rpartition("_")[2], otherwise)


def amount(name: str, text: str) -> int | float | str:
    """For the field of this name. Other text is left for a check to refuse."""
    value: float | None = quantity_of(name, NUMBER).parse(text)
    if value is None:
        return text.strip().lower()
    return int(value) if value == int(value) else value


def named_values(text: str) -> dict[str, str]:
    """From `a=1; b=2`. A comma parts them too, unless it stands inside a number."""
    pairs = (pair.partition("=") for pair in re.split(r"[;\n]|,(?![0-9])", text) if pair.strip())
    return {name.strip(): value.strip() for name, _, value in pairs}


def scoped_options(text: str, axis_names: Collection[str]) -> tuple[dict[str, str], dict[str, list[Value]]]:
    """The settings and the axes in `sign.bits=3072; modern.crt=none,garner`."""
    pairs = pair_reading.named_values("This field", list(filter(str.strip, text.split(";"))), "client-sign.bits=3072")
    if unscoped := next((name for name, _ in pairs if not split_scope(name)[0]), None):
        raise InputError(f"expected a stage or a space and a dot before {unscoped[:80]!r}.")
    settings = {name: value for name, value in pairs if split_scope(name)[1] not in axis_names}
    return settings, {name: [*value.replace(",", " ").split()] for name, value in pairs if name not in settings}


def amounts(name: str, text: str) -> list[int | float | str]:
    """Apart by commas, semicolons or spaces. A unit stays with its number."""
    return [amount(name, word) for word in re.findall(r"[^,;\s]+(?: [a-z]+\b)?", text)]


def ticked_axes(fields: Fields) -> dict[str, list[Value]]:
    return {name.removeprefix(AXIS_PREFIX): [*fields.getlist(name)] for name in fields if name.startswith(AXIS_PREFIX)}
