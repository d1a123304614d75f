"""A form's controls, derived from the schema of the options, so that a new option needs no new markup."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_core import from_json

from cyclescout.app.dashboard.rendering import Fields
from cyclescout.app.dashboard.typed_text import amount, quantity_of
from cyclescout.app.reports.option_titles import title_of

Kind = Literal["switch", "choice", "number", "text", "key"]


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    title: str
    description: str
    kind: Kind
    """A key's text is never sent back. Only what is kept of it is, in a field of its own."""
    default: Any
    choices: tuple[str, ...]

    def read(self, fields: Fields) -> Any:
        """Its default, if it is left empty."""
        text = fields.get(self.name, "")
        if self.kind == "switch":
            return bool(text)
        if text.strip():
            return amount(self.name, text) if self.kind == "number" else text
        with suppress(ValueError):
            return from_json(fields.get(self.earlier_name, ""))
        return self.default

    @property
    def earlier_name(self) -> str:
        return f"{self.name}_earlier"

    @property
    def example(self) -> str:
        """Of a number."""
        if self.default is None:
            return quantity_of(self.name).examples
        return " or ".join([str(self.default), *self.choices])

    def is_changed(self, fields: Fields) -> bool:
        return bool(self.read(fields) != self.default)


@cache
def controls_of(model: type[BaseModel]) -> tuple[Control, ...]:
    """One for each field that holds a single value."""
    controls = []
    for name, field in model.model_json_schema()["properties"].items():
        alternatives = _alternatives(field)
        types = {"table" if "$ref" in option else option.get("type") for option in alternatives}
        words = (option.get("enum", [option["const"]] if "const" in option else []) for option in alternatives)
        choices = tuple(word for listed in words for word in listed)
        kind: Kind
        if "boolean" in types:
            kind = "switch"
        elif types & {"integer", "number"}:
            kind = "number"
        elif "string" in types:
            kind = "choice" if choices else "key" if "table" in types else "text"
        else:
            continue
        description, default = field.get("description", "").replace("`", ""), field.get("default")
        controls.append(Control(name, title_of(name), description, kind, default, choices))
    return tuple(controls)


def _alternatives(field: dict[str, Any]) -> list[dict[str, Any]]:
    return [option for inner in field["anyOf"] for option in _alternatives(inner)] if "anyOf" in field else [field]
