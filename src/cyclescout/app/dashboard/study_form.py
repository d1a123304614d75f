"""The form for a study."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from cyclescout.app.dashboard.controls import Control, controls_of
from cyclescout.app.dashboard.forms import WHOLE_FORM, Form
from cyclescout.app.service.requests import StudyRequest
from cyclescout.app.service.submission import plan_study
from cyclescout.explorer.study.options import StudyOptions, focus_of

_LABELS = {
    "about": "The machine to study",
    "kernels": "Kernels",
    "baseline": "Baseline",
    "baseline_toml": "Your own baseline",
    "targets": "Machines to compare",
    "target_toml": "Your own machine",
    "name": "Name",
    WHOLE_FORM: "",
}


@dataclass
class StudyForm(Form):
    request: StudyRequest | None = None
    """None while there are errors."""
    focus: str = ""
    """The name of the machine that the answer will be about."""

    @property
    def path(self) -> str:
        return "/studies/new"

    @property
    def controls(self) -> list[Control]:
        return [control for control in controls_of(StudyOptions) if control.kind == "number"]

    @property
    def labels(self) -> dict[str, str]:
        return _LABELS | {control.name: control.title for control in self.controls}

    def choices_made(self) -> list[tuple[str, str]]:
        ticked = [(name, value) for name in ("kernel", "target") for value in self.fields.getlist(name) or [""]]
        typed = self.typed("about", "baseline", "name", "baseline_toml", "target_toml")
        return [*ticked, *self.changed(self.controls), *typed]

    def place_of(self, path: str) -> str:
        place = super().place_of(path)
        pasted = f"{place.removesuffix('s')}_toml"
        return pasted if self.typed(pasted) else place

    def example(self, place: str) -> str | None:
        return next((control.example for control in self.controls if control.name == place), None)

    def check(self, session: Session) -> None:
        if not (kernels := [name for _, name in self.typed("kernel")]):
            self.note("kernels", "Choose a kernel.")
        baseline, about = self.text("baseline_toml") or self.text("baseline"), self.text("about")
        targets = [text for _, text in self.typed("target", "target_toml")]
        stated: dict[str, Any] = {control.name: control.read(self.fields) for control in self.controls}
        stated |= {"kernels": kernels, "baseline": baseline, "targets": targets, "name": self.text("name") or None}
        with self.noting_errors():
            spec = plan_study(session, request=StudyRequest.model_validate(stated))
            if about and about not in (machine.name for machine in (spec.baseline, *spec.targets)):
                # The machine that the study is about need not be ticked as well.
                targets.insert(0, about)
            request = StudyRequest.model_validate(stated | {"about": about or None})
            spec = plan_study(session, request=request)
            self.request, self.focus = request, focus_of(spec.baseline, spec.targets, request.about).name
