"""A form for an exploration or a batch, read into a request and checked as the API would check it."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import tomli_w
from pydantic import ValidationError
from pydantic_core import to_json
from sqlalchemy.orm import Session

from cyclescout.app.api.dependencies import API_PREFIX
from cyclescout.app.api.problems import field_problems
from cyclescout.app.dashboard.controls import Control, controls_of, kept
from cyclescout.app.dashboard.offers import AxisChoice, SettingChoice, axis_choices, setting_choices
from cyclescout.app.dashboard.rendering import Fields
from cyclescout.app.dashboard.typed_text import SETTING_PREFIX, named_values, numbers, ticked_axes
from cyclescout.app.errors import FieldError, QueueFullError
from cyclescout.app.reports import repeat
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.references import resolve_workload
from cyclescout.app.service.requests import BatchRequest, ExplorationRequest
from cyclescout.app.service.submission import plan_exploration
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.common.cache import digest
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options
from cyclescout.explorer.candidates import list_candidates
from cyclescout.explorer.spaces.space import Value

WHOLE_FORM = "form"
"""Where an error stands that no single field is to blame for."""
_BATCH_FILE = "batch.toml"
_UNCOUNTED = {"seed", "verify", "exact", "max_ram_bytes", "max_code_bytes", "deadline_ms", "objective", "today"}
"""Options that leave the number of configurations to price as it is."""


@lru_cache(maxsize=128)
def _counts(spec_json: str) -> tuple[int, ...]:
    # Listing a large space takes long enough to be felt, and the form asks at every keystroke.
    spec = ExplorationSpec.model_validate_json(spec_json)
    return tuple(
        len(each.configurations) for each in list_candidates(spec.workload, spec.options, spec.target.capabilities)
    )


@dataclass
class Draft:
    fields: Fields
    is_batch: bool
    axes: list[AxisChoice] = field(default_factory=list)
    settings: list[SettingChoice] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)
    request: ExplorationRequest | BatchRequest | None = None
    """None while there are errors."""
    counts: Sequence[int] = ()
    """Of an exploration: each stage's configurations."""
    member_errors: Sequence[str | None] = ()
    """Of a batch: for each member, why it cannot run."""
    recipe: repeat.Recipe | None = None

    @property
    def collection(self) -> str:
        return "batches" if self.is_batch else "explorations"

    @property
    def controls(self) -> list[Control]:
        """A batch has lists of key sizes and seeds instead."""
        return [each for each in controls_of(Options) if not (self.is_batch and each.name in ("bits", "seed"))]

    @property
    def offer_stamp(self) -> str:
        """Changes with the axes and settings on offer, so that another workload's choices are not applied."""
        return digest(*(f"{each.axis} {sorted(each.usual)}" for each in self.axes), repr(self.settings))[:12]

    @property
    def body(self) -> dict[str, Any]:
        """Of the same request to the API. A private key is its shape by now."""
        assert self.request is not None
        return self.request.model_dump(mode="json", exclude_defaults=True, exclude_none=True)

    def earlier(self, control: Control) -> str:
        """What is kept of a key that the form was sent with, as JSON. It is empty if there is none."""
        with suppress(ValidationError):
            read = Options.model_validate({control.name: control.read(self.fields)})
            if shape := read.model_dump(mode="json", exclude_none=True).get(control.name):
                return to_json(shape).decode()
        return ""

    def curl(self, origin: str, *, has_tokens: bool) -> str:
        lines = [
            f"curl {shlex.quote(f'{origin}{API_PREFIX}/{self.collection}')}",
            *['-H "Authorization: Bearer $TOKEN"'] * has_tokens,
            "-H 'Content-Type: application/json'",
            f"-d {shlex.quote(to_json(self.body).decode())}",
        ]
        return " \\\n  ".join(lines)

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            for problem in field_problems(error.errors()):
                self._note(problem.field, problem.detail[0].upper() + problem.detail[1:])
        except (InputError, QueueFullError) as error:
            self._note(error.field if isinstance(error, FieldError) else WHOLE_FORM, str(error))

    def _note(self, path: str, message: str) -> None:
        name = path.removeprefix("options.").partition(".")[0]
        name = {"workloads": "workload", "targets": "target"}.get(name, name)
        self.errors.setdefault(name if name in self.places else WHOLE_FORM, message)
        self.request = None

    @property
    def places(self) -> list[str]:
        """Where the form can show an error."""
        own = ["name", "bits", "seeds", "sweeps"] if self.is_batch else []
        return [
            "workload",
            "target",
            "axes",
            "settings",
            "today",
            *own,
            *(each.name for each in self.controls),
            WHOLE_FORM,
        ]

    def _references(self, kind: str) -> list[str]:
        """Pasted TOML joins a batch's list, and takes the place of an exploration's choice."""
        pasted = [text] if (text := self.fields.get(f"{kind}_toml", "").strip()) else []
        given = self.fields.getlist(kind) + pasted
        if not given:
            self.errors[kind] = f"Choose a {kind}."
        return given if self.is_batch else given[-1:]

    def _narrowed_axes(self) -> dict[str, list[Value]]:
        narrowed = {}
        for each in self.axes:
            values = [choice.value for choice in each.axis.choices if str(choice.value) in each.ticked]
            if not values:
                self.errors["axes"] = f"Keep at least one value of “{each.axis.title}”."
            if each.ticked != each.usual:
                narrowed[each.axis.name] = values
        return narrowed

    def setting(self, choice: SettingChoice) -> str:
        is_current = self.fields.get("offer_stamp", self.offer_stamp) == self.offer_stamp
        return (is_current and kept(self.fields.get(SETTING_PREFIX + choice.name, "")).strip()) or choice.usual

    def check(self, session: Session) -> None:
        workloads, targets = self._references("workload"), self._references("target")
        resolved = []
        with suppress(InputError):  # Planning reports it.
            resolved = [resolve_workload(each) for each in workloads]
        self.axes, self.settings = axis_choices(resolved, None), setting_choices(resolved)
        if self.fields.get("offer_stamp") == self.offer_stamp:
            self.axes = axis_choices(resolved, ticked_axes(self.fields))
        elif "offer_stamp" not in self.fields:
            usual: dict[str, list[Value]] = {each.axis.name: [*each.usual] for each in self.axes}
            self.axes = axis_choices(resolved, usual | ticked_axes(self.fields))
        options = {each.name: each.read(self.fields) for each in self.controls}
        options |= {"axes": self._narrowed_axes(), "today": named_values(kept(self.fields.get("today", "")))}
        options["settings"] = {each.name: text for each in self.settings if (text := self.setting(each)) != each.usual}
        with self.noting_errors():
            if self.is_batch:
                self._plan_batch(session, {"workloads": workloads, "targets": targets, "options": options})
            else:
                self._plan_exploration(session, {"workload": "".join(workloads), "target": "".join(targets), **options})

    def _plan_exploration(self, session: Session, body: dict[str, Any]) -> None:
        self.request = ExplorationRequest.model_validate(body)
        spec = plan_exploration(session, request=self.request)
        self.counts = _counts(spec.model_dump_json(exclude={"options": _UNCOUNTED}))
        workload, target = (each.model_dump(mode="json", exclude_none=True) for each in (spec.workload, spec.target))
        self.recipe = repeat.recipe([(workload, target, spec.options, None)])

    def _plan_batch(self, session: Session, body: dict[str, Any]) -> None:
        body |= {name: numbers(self.fields.get(name, "")) for name in ("bits", "seeds")}
        body |= {name: text for name in ("name", "area_unit") if (text := self.fields.get(name, "").strip())}
        sweep = {
            key: text for key in ("field", "values", "areas") if (text := self.fields.get(f"sweep_{key}", "").strip())
        }
        self.request = BatchRequest.model_validate(body | ({"sweeps": [sweep]} if sweep else {}))
        self.member_errors = [member.error for member in expand(session, request=self.request)]
        self.recipe = repeat.Recipe(f"cyclescout batch {_BATCH_FILE}", {_BATCH_FILE: tomli_w.dumps(self.body)})
