"""What a user may choose about one exploration, besides its workload and target."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator
from pydantic_core import PydanticCustomError

from cyclescout.common.documents import UNQUOTED, Document, Name
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Chain, Key, read_chain, read_key
from cyclescout.explorer.spaces.space import AxisChoices, SettingValue

MAX_SEED = (1 << 53) - 1
"""JSON's numbers are exact up to here."""

Objective = Literal["cycles", "ram", "code", "energy"]
Bytes = Annotated[int, Field(strict=True, ge=1, le=1 << 40)]
Milliseconds = Annotated[float, Field(strict=True, gt=0, le=1e12)]
_COST = re.compile(r"(\d{1,3}(?:[,_ ]\d{3})+|\d{1,15}(?:\.\d{1,9})?(?:e\d)?) ?(cycles|ms|s)?")


class CostToday(Document):
    """What a stage costs the user now. Also as text: `25000000`, `120ms` or `1.5s`."""

    cycles: Annotated[int, Field(strict=True, ge=1, le=10**15)] | None = None
    ms: Milliseconds | None = None

    @model_validator(mode="after")
    def _has_one_unit(self) -> Self:
        if (self.cycles is None) == (self.ms is None):
            raise ValueError("expected either cycles or ms")
        return self

    def in_cycles(self, clock_hz: int) -> int:
        return self.cycles or max(1, round((self.ms or 0) * clock_hz / 1000))


def _cost_from_text(given: Any) -> Any:
    if not isinstance(given, str | int):
        return given
    found = _COST.fullmatch(str(given).strip().lower())
    number = float(re.sub("[,_ ]", "", found[1])) if found else 0.5
    if found and found[2] in ("ms", "s"):
        return {"ms": number * (1000 if found[2] == "s" else 1)}
    if not number.is_integer():
        raise ValueError("expected whole cycles or a time, such as 25000000, 120ms or 1.5s")
    return {"cycles": int(number)}


def _reading(read: Callable[[str], Any], kind: Any) -> BeforeValidator:
    """Text is read at once, so a private key is only its shape before anything can echo, queue or store it."""

    def from_text(given: Any) -> Any:
        try:
            return read(given) if isinstance(given, str) else given
        except InputError as error:
            raise PydanticCustomError(UNQUOTED, "{cause}", {"cause": str(error).partition(": ")[2]}) from None

    return BeforeValidator(from_text, json_schema_input_type=str | kind | None)


class Options(Document, hide_input_in_errors=True):
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED, description="Chooses the keys and the data.")] = 1
    bits: Annotated[
        Annotated[int, Field(strict=True, ge=1)] | None, Field(description="The key size, in place of the workload's.")
    ] = None
    verify: Annotated[
        Annotated[int, Field(strict=True, ge=0, le=100_000)] | Literal["all"],
        Field(description="How many of each stage's best programs to simulate."),
    ] = 3
    exact: Annotated[StrictBool, Field(description="Trace every call instead of sampling kernels.")] = False
    axes: Annotated[
        AxisChoices, Field(description="For some axes, the values to explore in place of the workload's.")
    ] = {}  # noqa: RUF012 - pydantic copies it
    settings: Annotated[
        dict[str, SettingValue], Field(max_length=64, description="Values for the settings that the workload declares.")
    ] = {}  # noqa: RUF012
    key: Annotated[
        Key | None,
        _reading(read_key, Key),
        Field(description="Your own key, certificate or group, as text. Of a private key only the shape is kept."),
    ] = None
    chain: Annotated[
        Chain | None, _reading(read_chain, Chain), Field(description="The other party's certificates, as text.")
    ] = None
    max_ram_bytes: Annotated[Bytes | None, Field(description="The most RAM that any one stage may take.")] = None
    max_code_bytes: Annotated[Bytes | None, Field(description="The most code for all stages together.")] = None
    deadline_ms: Annotated[Milliseconds | None, Field(description="The longest that one operation may take.")] = None
    objective: Annotated[Objective, Field(description="What is to be least.")] = "cycles"
    include_unsafe: Annotated[StrictBool, Field(description="Also rank rows that leak secrets.")] = False
    today: Annotated[
        dict[
            Name, Annotated[CostToday, BeforeValidator(_cost_from_text, json_schema_input_type=str | int | CostToday)]
        ],
        Field(max_length=64, description="By stage, what it costs you now, to count the saving against."),
    ] = {}  # noqa: RUF012
