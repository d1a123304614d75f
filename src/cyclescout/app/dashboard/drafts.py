"""A form for an exploration or a batch, read into a request and checked as the API would check it."""

import shlex
from abc import abstractmethod
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pydantic_core import to_json
from sqlalchemy.orm import Session

from cyclescout.app.api.dependencies import API_PREFIX
from cyclescout.app.dashboard import examples
from cyclescout.app.dashboard.controls import Control, controls_of
from cyclescout.app.dashboard.forms import WHOLE_FORM, Form
from cyclescout.app.dashboard.offers import (
    AxisChoice,
    Capabilities,
    SettingChoice,
    in_use,
    offered_axes,
    offered_settings,
)
from cyclescout.app.dashboard.own_keys import NOT_KEPT, OwnKey
from cyclescout.app.dashboard.typed_text import named_values, scoped_options
from cyclescout.app.reports import repeat
from cyclescout.app.service.references import resolve_target, resolve_workload
from cyclescout.app.service.requests import BatchRequest, ExplorationRequest
from cyclescout.common.cache import digest
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Workload
from cyclescout.explorer.platforms.kinds import AnyTarget
from cyclescout.explorer.spaces.space import Value
from cyclescout.families.libraries.finding import operators_libraries

LIMITS = ("max_ram_bytes", "max_code_bytes", "deadline_ms", "max_total_ms")
_LABELS = {
    "workload": "Workload",
    "target": "Chip",
    "target_part": "Or a part number",
    "workload_toml": "Your own workload",
    "target_toml": "Your own chip",
    "name": "Name",
    "today": "Your costs today",
    "scoped": "For one stage or space",
    "libraries": "Also tune these libraries",
    "axes": "Which ways to try",
    WHOLE_FORM: "",
}


@dataclass
class Draft(Form):
    collection: ClassVar[str]
    workloads: list[Workload] = field(default_factory=list)
    targets: list[AnyTarget] = field(default_factory=list)
    axes: list[AxisChoice] = field(default_factory=list)
    settings: list[SettingChoice] = field(default_factory=list)
    keys: list[OwnKey] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    """The operator's, and any other that was asked for, so that it can be unticked."""
    request: ExplorationRequest | BatchRequest | None = None
    """It may be started only if there are no errors."""
    recipe: repeat.Recipe | None = None

    @abstractmethod
    def _chosen(self, named: list[str], pasted: list[str]) -> list[str]:
        """The workloads, or the targets, to take."""

    @abstractmethod
    def _plan(self, session: Session, workloads: list[str], targets: list[str], options: dict[str, Any]) -> None: ...

    @property
    def path(self) -> str:
        return f"/{self.collection}/new"

    @property
    def controls(self) -> list[Control]:
        return list(controls_of(Options))

    @property
    def labels(self) -> dict[str, str]:
        titles = {control.name: control.title for control in self.controls}
        return _LABELS | titles | {choice.place: choice.label for choice in self.settings}

    @property
    def is_ready(self) -> bool:
        return self.request is not None and not self.errors

    @property
    def offer_stamp(self) -> str:
        """Changes when the page needs other axes or settings."""
        axes = (f"{choice.stamp} {sorted(choice.lacking)}" for choice in self.axes)
        return digest(*axes, *(f"{choice.name} {choice.setting!r}" for choice in self.settings))[:12]

    @property
    def body(self) -> dict[str, Any]:
        """Of the same request to the API. A private key is its shape by now."""
        assert self.request is not None
        return self.request.model_dump(mode="json", exclude_defaults=True, exclude_none=True)

    def curl(self, origin: str, *, has_tokens: bool) -> str:
        lines = [
            f"curl {shlex.quote(f'{origin}{API_PREFIX}/{self.collection}')}",
            *(['-H "Authorization: Bearer $TOKEN"'] if has_tokens else []),
            "-H 'Content-Type: application/json'",
            f"-d {shlex.quote(to_json(self.body).decode())}",
        ]
        return " \\\n  ".join(lines)

    def choices_made(self) -> list[tuple[str, str]]:
        made = [(kind, name) for kind in ("workload", "target") for name in self.fields.getlist(kind) or [""]]
        made += [(choice.field, choice.text) for choice in self.settings if choice.is_changed]
        made += [(key.control.earlier_name, NOT_KEPT) for key in self.keys if key.is_wanted]
        made += self.changed(self.controls) + self.typed("libraries", "name", "today", "scoped")
        for choice in (choice for choice in self.axes if choice.ticked != choice.usual):
            made += [(choice.field, str(one.value)) for one in choice.among(choice.ticked)] or [(choice.field, "")]
        return made + self.typed("target_part", "workload_toml", "target_toml")

    def place_of(self, path: str) -> str:
        name = path.removeprefix("options.").partition(".")[0]
        name = {"workloads": "workload", "targets": "target"}.get(name, name)
        return next((place for place in (f"{name}_toml", f"{name}_part") if self.typed(place)), name)

    def example(self, place: str) -> str | None:
        if place == "bits":
            if any(key.is_wanted for key in self.keys):
                return "leaving it empty"
            return examples.key_size(self.workloads, self._valid_settings())
        if place == "today":
            return examples.cost_today(self.workloads, self._valid_settings())
        numbers = {control.name: control.example for control in self.controls if control.kind == "number"}
        return (numbers | {choice.place: choice.usual for choice in self.settings}).get(place)

    def check(self, session: Session) -> None:
        workloads, targets = self._references("workload"), self._references("target")
        with self.noting_errors(self.place_of("workload")):
            self.workloads = [resolve_workload(given) for given in workloads]
        with self.noting_errors(self.place_of("target")):
            self.targets = [resolve_target(session, given=given) for given in targets]
        self.axes = offered_axes(self.workloads, self._capabilities(), self.fields)
        self.settings = offered_settings(self.workloads, self.fields)
        self.keys = [OwnKey.of(control, self.fields) for control in self.controls if control.kind == "key"]
        for key in (key for key in self.keys if key.is_missing):
            self.note(key.control.name, "paste it again, as the page does not keep it, or untick “Use my own”.")
        for choice in self.settings:
            try:
                choice.setting.value_of(choice.name, choice.text)
            except InputError:
                self.note(choice.place, f"expected {'one of ' if choice.choices else ''}{choice.setting.values}.")
        options = {control.name: control.read(self.fields) for control in self.controls}
        options["libraries"] = self.libraries = [name for _, name in self.typed("libraries")]
        with self.noting_errors("libraries"):
            self.libraries = list(dict.fromkeys((*operators_libraries(), *self.libraries)))
        scoped_settings, scoped_axes = self._scoped()
        options["settings"] = self._valid_settings() | scoped_settings
        self.axes = in_use(self.axes, self.workloads, options)
        options["axes"] = self._narrowed_axes() | scoped_axes
        with self.noting_errors():
            self._plan(session, workloads, targets, options | {"today": named_values(self.text("today"))})

    def _scoped(self) -> tuple[dict[str, str], dict[str, list[Value]]]:
        with self.noting_errors("scoped"):
            axis_names = {name for workload in self.workloads for name in workload.declared_axes}
            settings, axes = scoped_options(self.text("scoped"), axis_names)
            for workload in self.workloads:
                workload.scoped_values(settings)
                workload.check_axes(axes)
            return settings, axes
        return {}, {}

    def _capabilities(self) -> Collection[Capabilities]:
        return {target.capabilities for target in self.targets}

    def _references(self, kind: str) -> list[str]:
        named = [text.strip() for _, text in self.typed(kind, f"{kind}_part")]
        pasted = [text.strip() for _, text in self.typed(f"{kind}_toml")]
        if not (chosen := self._chosen(named, pasted)):
            self.note(kind, f"Choose a {_LABELS[kind].lower()}.")
        # One line without a key would be taken for a name.
        return [f"{text}\n#" if text in pasted and "=" not in text else text for text in chosen]

    def _narrowed_axes(self) -> dict[str, list[Value]]:
        narrowed = {}
        for choice in (choice for choice in self.axes if choice.is_narrowed):
            if runnable := choice.among(choice.ticked - choice.lacking):
                narrowed[choice.axis.name] = [one.value for one in runnable]
            else:
                self.note("axes", f"Keep at least one value of “{choice.axis.title}”.")
        return narrowed

    def _valid_settings(self) -> dict[str, Any]:
        """Those that are not as usual."""
        valid = {}
        for choice in (choice for choice in self.settings if choice.is_changed):
            with suppress(InputError):
                choice.setting.value_of(choice.name, choice.text)
                valid[choice.name] = choice.text
        return valid
