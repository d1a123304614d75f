"""A form's controls, derived from the schema of the options, so that a new option needs no new markup."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_core import from_json

from cyclescout.app.dashboard.rendering import Fields
from cyclescout.app.dashboard.typed_text import amount

_TITLES = {
    "bits": "Key size (bits)",
    "verify": "Programs to simulate",
    "exact": "Exact tracing",
    "include_unsafe": "Include unsafe rows",
    "key": "Your key",
    "chain": "Their certificates",
}
_UNITS = {"bytes": "bytes", "ms": "ms", "uj": "µJ"}


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    title: str
    description: str
    kind: Literal["switch", "choice", "number", "key"]
    """Free text may hold a private key, so it is never sent back. Only what is kept of it is, in a field of its own."""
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

    def refill(self, fields: Fields) -> str:
        return "" if self.kind == "key" else kept(fields.get(self.name, ""))


def kept(text: str) -> str:
    """What a field shows again. A private key is dropped, wherever it was pasted."""
    return "" if "PRIVATE KEY" in text.upper() else text


@cache
def controls_of(model: type[BaseModel]) -> tuple[Control, ...]:
    """One for each field that holds a single value."""
    controls = []
    for name, field in model.model_json_schema()["properties"].items():
        alternatives = _alternatives(field)
        types = {each.get("type") for each in alternatives}
        choices = tuple(choice for each in alternatives for choice in each.get("enum", ()))
        kind: Literal["switch", "choice", "number", "key"]
        if "boolean" in types:
            kind = "switch"
        elif types & {"integer", "number"}:
            kind = "number"
        elif "string" in types:
            kind = "choice" if choices else "key"
        else:
            continue
        description, default = field.get("description", ""), field.get("default")
        controls.append(Control(name, _title(name), description, kind, default, choices))
    return tuple(controls)


def _alternatives(field: dict[str, Any]) -> list[dict[str, Any]]:
    return [each for inner in field["anyOf"] for each in _alternatives(inner)] if "anyOf" in field else [field]


def _title(name: str) -> str:
    *words, last = name.capitalize().replace("ram", "RAM").split("_")
    return _TITLES.get(name) or " ".join([*words, f"({_UNITS[last]})" if last in _UNITS else last])
