"""What a user may choose about one exploration, besides its workload and target."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator
from pydantic_core import PydanticCustomError

from cyclescout.common.documents import UNQUOTED, Document, Name
from cyclescout.common.errors import InputError
from cyclescout.common.quantities import BITS, BYTES, COUNT, CYCLES, MILLISECONDS, NUMBER
from cyclescout.explorer.keys import AnyKey, Chain, Key, KeySet, read_chain, read_keys, with_key
from cyclescout.explorer.spaces.space import AxisChoices, SettingValue

MAX_SEED = (1 << 53) - 1
"""JSON's numbers are exact up to here."""
MAX_KEY_FILES = 8
MAX_LIBRARIES = 8

Objective = Literal["cycles", "ram", "code", "energy"]
LibraryName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]*$", max_length=40)]
Bytes = Annotated[int, Field(strict=True, ge=1, le=1 << 40), BYTES]
Milliseconds = Annotated[float, Field(strict=True, gt=0, le=1e12), MILLISECONDS]


class CostToday(Document):
    """What a stage costs the user now. Also as text: `25000000`, `120ms` or `1.5s`."""

    cycles: Annotated[int, Field(strict=True, ge=1, le=10**15), CYCLES] | None = None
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
    text = str(given)
    if (cycles := CYCLES.parse(text)) is not None:
        return {"cycles": cycles}
    # A number without a unit is of cycles, so it must be whole.
    if NUMBER.parse(text) is not None or (time_ms := MILLISECONDS.parse(text)) is None:
        raise ValueError("expected whole cycles or a time, such as 25000000, 120ms or 1.5s")
    return {"ms": time_ms}


def _reading(read: Callable[[Any], Any], input_type: Any) -> BeforeValidator:
    """Text is read at once, so a private key is only its shape before anything can echo, queue or store it."""

    def from_text(given: Any) -> Any:
        try:
            return read(given)
        except InputError as error:
            # The field's own name stands before the message.
            cause = str(error).removeprefix("Key: ").removeprefix("Chain: ")
            raise PydanticCustomError(UNQUOTED, "{cause}", {"cause": cause}) from None

    return BeforeValidator(from_text, json_schema_input_type=input_type)


def _keys_from_text(given: Any) -> Any:
    if not isinstance(given, list):
        return read_keys([(given, "Key")]) if isinstance(given, str) else given
    if len(given) > MAX_KEY_FILES or not all(isinstance(text, str) for text in given):
        raise InputError(f"expected a list of at most {MAX_KEY_FILES} texts, each a key, a certificate or a group.")
    return read_keys([(text, f"text {number}") for number, text in enumerate(given, 1)])


def _chain_from_text(given: Any) -> Any:
    return read_chain(given) if isinstance(given, str) else given


class Options(Document, hide_input_in_errors=True):
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED, description="Chooses the keys and the data."), COUNT] = 1
    bits: Annotated[
        Annotated[int, Field(strict=True, ge=1), BITS] | None,
        Field(description="The key size, in place of the workload's."),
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
        AnyKey | KeySet | None,
        _reading(_keys_from_text, str | list[str] | AnyKey | KeySet | None),
        Field(
            description="Your own keys, certificates or group, one of each kind. "
            "Of a private key only the shape is kept."
        ),
    ] = None
    chain: Annotated[
        Chain | None,
        _reading(_chain_from_text, str | Chain | None),
        Field(description="The other party's certificates, as text."),
    ] = None
    max_ram_bytes: Annotated[Bytes | None, Field(description="The most RAM that any one stage may take.")] = None
    max_code_bytes: Annotated[Bytes | None, Field(description="The most code for all stages together.")] = None
    deadline_ms: Annotated[Milliseconds | None, Field(description="The longest that one operation may take.")] = None
    max_total_ms: Annotated[Milliseconds | None, Field(description="The longest that all stages may take.")] = None
    objective: Annotated[Objective, Field(description="What is to be least.")] = "cycles"
    include_unsafe: Annotated[StrictBool, Field(description="Also rank rows that leak secrets.")] = False
    today: Annotated[
        dict[
            Name, Annotated[CostToday, BeforeValidator(_cost_from_text, json_schema_input_type=str | int | CostToday)]
        ],
        Field(max_length=64, description="By stage, what it costs you now, to count the saving against."),
    ] = {}  # noqa: RUF012
    libraries: Annotated[
        list[LibraryName],
        Field(max_length=MAX_LIBRARIES, description="Other C libraries to tune and compare, by their names."),
    ] = []  # noqa: RUF012

    def with_key(self, key: Key) -> Self:
        return self.model_copy(update={"key": with_key(self.key, key)})
