"""The form that takes a program, and the function of it to time."""

from dataclasses import dataclass

from cyclescout.app.dashboard.forms import WHOLE_FORM, Form
from cyclescout.app.service.measuring import UNNAMED_FILE, MeasurementRequest

_TYPED = {
    "target": "Chip",
    "target_toml": "Your own target",
    "function": "Function",
    "arg": "Arguments",
    "expect": "Must return",
    "setup": "Call first",
    "max_cycles": "Give up after (cycles)",
    "name": "Name",
}


@dataclass
class MeasurementForm(Form):
    elf: bytes | None = None
    file_name: str = UNNAMED_FILE

    @property
    def path(self) -> str:
        return "/measurements/new"

    @property
    def labels(self) -> dict[str, str]:
        return {"elf": "ELF file", **_TYPED, WHOLE_FORM: ""}

    def choices_made(self) -> list[tuple[str, str]]:
        return self.typed(*_TYPED)

    def place_of(self, path: str) -> str:
        place = super().place_of(path)
        return "target_toml" if place == "target" and self.typed("target_toml") else place

    def request(self) -> MeasurementRequest | None:
        """None while there are errors."""
        if self.elf is None:
            self.note("elf", "Choose the file that your linker wrote.")
        stated: dict[str, object] = {name: text.strip() for name, text in self.choices_made()}
        stated |= {name: self.text(name).replace(",", " ").split() for name in ("arg", "setup")}
        if own_target := stated.pop("target_toml", None):
            stated["target"] = own_target
        with self.noting_errors():
            request = MeasurementRequest.model_validate(stated | {"elf": self.elf or b"", "file_name": self.file_name})
            return None if self.errors else request
        return None
