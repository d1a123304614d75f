"""The form that asks which scheme to take."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from cyclescout.app.dashboard.controls import Control
from cyclescout.app.dashboard.drafts import LIMITS, Draft
from cyclescout.app.service.choices import batch_for, choice_named
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.requests import ChoiceRequest
from cyclescout.explorer.workloads.protocols import SchemeChoice


@dataclass
class ChoiceDraft(Draft):
    collection = "choices"
    scheme_count: int = 0

    @property
    def path(self) -> str:
        return "/choose"

    @property
    def choice(self) -> SchemeChoice:
        return choice_named(self.text("choice"))

    @property
    def controls(self) -> list[Control]:
        return [control for control in super().controls if control.name in (*LIMITS, "objective")]

    def choices_made(self) -> list[tuple[str, str]]:
        return [("choice", self.choice.setting), *super().choices_made()]

    def check(self, session: Session) -> None:
        super().check(session)
        self.settings = [offered for offered in self.settings if offered.name != self.choice.setting]

    def _chosen(self, named: list[str], pasted: list[str]) -> list[str]:
        return named[-1:]

    def _plan(self, session: Session, workloads: list[str], targets: list[str], options: dict[str, Any]) -> None:
        asked = {"choice": self.choice.setting, "workload": "".join(workloads), "target": "".join(targets)}
        request = ChoiceRequest.model_validate(asked | options)
        if not self.errors:
            batch = batch_for(request)
            self.scheme_count, self.request = len(expand(session, request=batch)), batch
