"""What a batch says of one dimension of a sweep."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from cyclescout.common.documents import Document, Name
from cyclescout.common.quantities import BYTES, HERTZ

MAX_STEPS = 256
Setting = bool | int | float | str
Area = Annotated[float, Field(strict=True, ge=0, le=1e15)]
_FieldName = Annotated[str, Field(max_length=64, pattern=r"^\w+(\.\w+){0,2}$")]
_SPACED_UNIT = re.compile(r"(?i)(?<=[0-9]) ([kmg](?:i?b|hz)?|bytes|hz)\b")


def _as_list(given: Any) -> Any:
    return given.replace(",", " ").split() if isinstance(given, str) else given


def _typed_values(given: Any) -> Any:
    """Text such as "1..8, 16, 32", "rv32i, rv32im" or "1K, 4K"."""
    if not isinstance(given, str):
        return given
    values: list[Setting] = []
    spaced = " ".join(re.split(r"[\s,;]+", given))
    for word in _SPACED_UNIT.sub(r"\1", re.sub(r" ?\.\. ?", "..", spaced)).split():
        if span := re.fullmatch(r"([0-9]{1,12})(?:\.\.|[-–])([0-9]{1,12})", word):
            low, high = map(int, span.groups())
            if not 0 <= high - low < MAX_STEPS:
                raise ValueError(f"expected a rising range of at most {MAX_STEPS} values, not {word}")
            values += range(low, high + 1)
        elif re.fullmatch(r"-?[0-9_]{0,15}[0-9](\.[0-9]{1,15})?", word):
            values.append(float(word) if "." in word else int(word))
        elif word[-1].isalpha() and (amount := BYTES.parse(word) or HERTZ.parse(word)):
            values.append(amount)
        else:
            values.append({"true": True, "false": False}.get(word.lower(), word))
    return values


class Design(Document):
    """One step of a sweep."""

    label: Name
    area: Area | None = None
    set: Annotated[dict[str, Any], Field(default_factory=dict, description="Fields of the target, with their values.")]


class Sweep(Document):
    """Either `field` with `values`, or `designs`."""

    name: Annotated[Name | None, Field(description="By default, the field's.")] = None
    field: Annotated[
        list[_FieldName],
        BeforeValidator(_as_list, json_schema_input_type=str | list[str]),
        Field(default_factory=list, max_length=16, description="As in timing.mul.latency. Several move together."),
    ]
    values: Annotated[
        list[Setting],
        BeforeValidator(_typed_values, json_schema_input_type=str | list[Setting]),
        Field(default_factory=list, max_length=MAX_STEPS, description='A list, or text such as "1..8, 16, 32".'),
    ]
    areas: Annotated[
        list[Area],
        BeforeValidator(_typed_values, json_schema_input_type=str | list[float]),
        Field(default_factory=list, max_length=MAX_STEPS, description="Your own figure for each value."),
    ]
    designs: Annotated[list[Design], Field(default_factory=list, max_length=MAX_STEPS)]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if any((self.field, self.values, self.areas)) if self.designs else not (self.field and self.values):
            raise ValueError("expected either field and values, or designs")
        if (areas := self.step_areas) and len(areas) != len(self.labels):
            raise ValueError(f"expected {len(self.labels)} areas, one for each step, not {len(areas)}")
        for label in self.labels:
            if self.labels.count(label) > 1:
                raise ValueError(f"expected different steps, but {label!r:.80} stands twice")
        return self

    @property
    def title(self) -> str:
        return self.name or " and ".join(self.field) or "design"

    @property
    def labels(self) -> list[Setting]:
        return self.values or [design.label for design in self.designs]

    @property
    def step_areas(self) -> list[float]:
        """One for each label, or none."""
        return self.areas or [design.area for design in self.designs if design.area is not None]

    @property
    def settings(self) -> list[dict[str, Any]]:
        """For each label, the fields that it sets, by their dotted names."""
        by_value = [dict.fromkeys(self.field, value) for value in self.values]
        return by_value or [_dotted(design.set) for design in self.designs]


def _dotted(table: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in table.items():
        inner = _dotted(value) if isinstance(value, dict) else None
        found |= {key: value} if inner is None else {f"{key}.{name}": field for name, field in inner.items()}
    return found
