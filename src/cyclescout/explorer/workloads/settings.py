"""What a workload leaves to its user: the role, say, or the length of the chain."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from cyclescout.common.documents import Document, Prose
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.common.quantities import BITS, BYTES, COUNT
from cyclescout.explorer.spaces.space import SettingValue, Value

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_QUANTITIES = {"bytes": BYTES, "bits": BITS}
"""By the last word of a setting's name."""


class Setting(Document):
    """One of `choices`, if it has them; else of its default's kind: yes or no, or a whole number."""

    description: Prose = ""
    default: SettingValue
    choices: Annotated[list[Value], Field(min_length=1, max_length=64)] | None = None
    minimum: StrictInt = 0
    maximum: StrictInt = 1 << 31
    is_minor: StrictBool | None = None
    """If so, a verdict names it only where the user has set it."""

    @model_validator(mode="after")
    def _allows_its_default(self) -> Self:
        if isinstance(self.default, str) and not self.choices:
            raise ValueError("expected choices for a setting that is text")
        try:
            self.value_of("default", self.default)
        except InputError as error:
            raise ValueError(str(error)) from None
        return self

    @property
    def values(self) -> str:
        """What it may be, in words."""
        if self.choices:
            return ", ".join(map(str, self.choices))
        return "yes, no" if isinstance(self.default, bool) else f"{self.minimum:,} to {self.maximum:,}"

    def value_of(self, name: str, given: SettingValue) -> SettingValue:
        """Read a value as it was typed."""
        text = str(given).strip().lower()
        if self.choices:
            known = {str(choice).lower(): choice for choice in self.choices}
            if text not in known:
                raise unknown_name(f"value of {name}", str(given), known)
            return known[text]
        if isinstance(self.default, bool):
            if text not in _TRUTH:
                raise InputError(f"{name} is yes or no, not {text[:80]!r}.")
            return _TRUTH[text]
        number = _QUANTITIES.get(name.rpartition("_")[2], COUNT).parse(text)
        if number is None or not self.minimum <= number <= self.maximum:
            raise InputError(f"{name} is a whole number from {self.values}, not {text[:80]!r}.")
        return number


def as_typed(value: SettingValue) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)
