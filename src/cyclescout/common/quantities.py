"""The one reader for quantities as people write them, in forms, flags and files: 6K, 1.272 sec, 80 MHz, 3,072."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, TypeVar

from pydantic import ByteSize, GetCoreSchemaHandler, GetJsonSchemaHandler, TypeAdapter
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from cyclescout.common.errors import InputError

Number = TypeVar("Number", int, float)

_WRITTEN = re.compile(
    r"""(?: 0x(?P<hexadecimal>[0-9a-f_]{1,20})
          | (?P<grouped>-?[1-9][0-9]{0,2}(?:[,' ][0-9]{3}){1,5}(?:\.[0-9]{1,18})?)
          | (?P<plain>-?(?:[0-9][0-9_]{0,23}(?:[.,][0-9]{0,18})?|[.,][0-9]{1,18})(?:e[-+]?[0-9]{1,2})?)
        ) [ ]? (?P<unit>[a-zμ]{0,12})""",
    re.VERBOSE,
)
_BYTE_SIZE = TypeAdapter(ByteSize)


@dataclass(frozen=True)
class Quantity(Generic[Number]):
    """As the last item of an `Annotated` number, it lets that field of a document be written as text too."""

    noun: str
    examples: str
    convert: Callable[[Decimal, str], Number]
    """From a number and its unit, which may be empty. It raises ValueError or KeyError for what it cannot read."""

    def parse(self, text: str) -> Number | None:
        """Commas and spaces before three digits part thousands, as in 6,144. Any other comma is a decimal point."""
        plain = " ".join(unicodedata.normalize("NFKC", text).lower().split())
        if found := _WRITTEN.fullmatch(plain):
            with suppress(ValueError, KeyError):
                return self.convert(_number(found), found["unit"])
        return None

    def read(self, name: str, text: str) -> Number:
        """The value of the flag or setting with this name."""
        if (value := self.parse(text)) is None:
            raise InputError(f"{name} takes {self.noun}, as in {self.examples}, not {text[:80]!r}.")
        return value

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self._from_text, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        number = handler(schema)
        return {"anyOf": [number, {"type": "string"}]} if handler.mode == "validation" else number

    def _from_text(self, given: object) -> object:
        value = self.parse(given) if isinstance(given, str) else given
        if value is None and given is not None:
            raise PydanticCustomError("quantity", "expected {noun}, such as {examples}", vars(self))
        return value


def _number(found: re.Match[str]) -> Decimal:
    if found["hexadecimal"]:
        return Decimal(int(found["hexadecimal"], 16))
    if found["grouped"]:
        return Decimal(re.sub("[,' ]", "", found["grouped"]))
    return Decimal(found["plain"].replace("_", "").replace(",", "."))


def _exactly(number: Decimal) -> int:
    if number != int(number):
        raise ValueError("expected a whole number")
    return int(number)


def _units(factors: Mapping[str, int | str]) -> dict[str, Decimal]:
    """Each key lists the names of one unit. A number without a unit has the factor 1."""
    return {"": Decimal(1)} | {name: Decimal(factor) for names, factor in factors.items() for name in names.split()}


def _whole(factors: Mapping[str, int | str]) -> Callable[[Decimal, str], int]:
    units = _units(factors)
    return lambda number, unit: _exactly(number * units[unit])


def _real(factors: Mapping[str, int | str]) -> Callable[[Decimal, str], float]:
    units = _units(factors)
    return lambda number, unit: float(number * units[unit])


def _bytes(number: Decimal, unit: str) -> int:
    if unit in ("", "b", "byte", "bytes"):
        return _exactly(number)
    # In a data sheet and a linker script K and KB are 1,024, which pydantic calls KiB.
    binary_unit = re.sub(r"^([kmg])i?(?:b|bytes?)?$", r"\1ib", unit)
    return int(_BYTE_SIZE.validate_python(f"{number:f} {binary_unit}"))


COUNT = Quantity("a whole number", "3", _whole({}))
BITS = Quantity("a number of bits", "2048", _whole({"bit bits": 1}))
CYCLES = Quantity("a number of cycles", "25000000", _whole({"cycle cycles": 1}))
BYTES = Quantity("bytes", "6144 or 6K", _bytes)
HERTZ = Quantity("a frequency", "80000000 or 80 MHz", _whole({"hz": 1, "khz": 10**3, "mhz": 10**6, "ghz": 10**9}))
NUMBER = Quantity("a number", "1.5", _real({}))
PICOJOULES = Quantity("an energy", "550 or 0.55 nJ", _real({"pj": 1, "nj": 10**3, "uj μj": 10**6}))
MILLISECONDS = Quantity(
    "a time",
    "500 ms or 1.5 s",
    _real(
        {
            "us μs usec microsecond microseconds": "0.001",
            "ms msec msecs millisecond milliseconds": 1,
            "s sec secs second seconds": 1000,
            "min minute minutes": 60_000,
        }
    ),
)
