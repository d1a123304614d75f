"""A form's controls, derived from the schema of the options, so that a new option needs no new markup."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel

from cyclescout.app.dashboard.rendering import Fields
from cyclescout.app.dashboard.typed_text import number_or_word

_TITLES = {"bits": "Key size (bits)", "verify": "Programs to simulate", "exact": "Exact tracing"}
_UNITS = {"bytes": "bytes", "ms": "ms", "uj": "µJ"}


@dataclass(frozen=True, slots=True)
class Control:
    name: str
    title: str
    description: str
    kind: Literal["switch", "choice", "number", "text"]
    default: Any
    choices: tuple[str, ...]
    is_secret: bool
    """Then it is never sent back: not in its field, and not in a command."""

    def read(self, fields: Fields) -> Any:
        """Its default, if it is left empty."""
        text = fields.get(self.name, "")
        if self.kind == "switch":
            return bool(text)
        if not text.strip():
            return self.default
        return number_or_word(text) if self.kind == "number" else text

    def refill(self, fields: Fields) -> str:
        return "" if self.is_secret else kept(fields.get(self.name, ""))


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
        kind: Literal["switch", "choice", "number", "text"]
        if "boolean" in types:
            kind = "switch"
        elif types & {"integer", "number"}:
            kind = "number"
        elif "string" in types:
            kind = "choice" if choices else "text"
        else:
            continue
        is_secret = name == "key" or any(each.get("writeOnly") for each in (field, *alternatives))
        description, default = field.get("description", ""), field.get("default")
        controls.append(Control(name, _title(name), description, kind, default, choices, is_secret))
    return tuple(controls)


def _alternatives(field: dict[str, Any]) -> list[dict[str, Any]]:
    return [each for inner in field["anyOf"] for each in _alternatives(inner)] if "anyOf" in field else [field]


def _title(name: str) -> str:
    *words, last = name.capitalize().replace("ram", "RAM").split("_")
    return _TITLES.get(name) or " ".join([*words, f"({_UNITS[last]})" if last in _UNITS else last])
