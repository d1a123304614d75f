"""The form for one exploration."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy.orm import Session

from cyclescout.app.dashboard.board_form import bench_title
from cyclescout.app.dashboard.drafts import LIMITS, Draft
from cyclescout.app.dashboard.forms import WHOLE_FORM
from cyclescout.app.reports import repeat
from cyclescout.app.service.requests import ExplorationRequest
from cyclescout.app.service.submission import plan_exploration
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.common.units import some_of
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.platforms.boards.needs import benches_for, can_run
from cyclescout.explorer.platforms.kinds import platform_of
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.explorer.workloads.stages import resolve_stages

_UNCOUNTED = {"seed", "verify", "exact", *LIMITS, "objective", "today"}
"""Options that leave the number of configurations to price as it is."""


@lru_cache(maxsize=128)
def _counts(spec_json: str) -> tuple[int, ...]:
    # Listing a large space takes long enough to be felt, and the form asks at every keystroke.
    spec = ExplorationSpec.model_validate_json(spec_json)
    stages = list_candidates(spec.workload, spec.options, spec.target.capabilities)
    return tuple(len(stage.configurations) for stage in stages)


@dataclass
class ExplorationDraft(Draft):
    collection = "explorations"
    counts: Sequence[int] = ()
    """Each stage's configurations."""
    key_sizes: Sequence[int] = ()
    """Of the keys that are generated."""
    keys_of: str = ""
    """The exploration whose keys it uses, through which its address can have them back."""

    def choices_made(self) -> list[tuple[str, str]]:
        has_keys = self.keys_of and any(key.is_wanted for key in self.keys)
        return super().choices_made() + ([("keys_of", self.keys_of)] if has_keys else [])

    def _chosen(self, named: list[str], pasted: list[str]) -> list[str]:
        return (named + pasted)[-1:]

    def _plan(self, session: Session, workloads: list[str], targets: list[str], options: dict[str, Any]) -> None:
        self.keys_of = "" if self.typed(*(key.control.name for key in self.keys)) else self.text("keys_of")
        references = {"workload": "".join(workloads), "target": "".join(targets)}
        request = ExplorationRequest.model_validate({**references, **options, "name": self.text("name") or None})
        if self.errors:
            return
        with self.noting_errors("axes" if request.axes else WHOLE_FORM):
            # The costs are checked apart, so that an unknown stage is blamed on their field.
            spec = plan_exploration(session, request=request.model_copy(update={"today": {}}))
            stages = [stage.name for stage in resolve_stages(spec.workload, spec.options)]
            if request.today.keys() - stages:
                self.note("today", f"expected the name of a stage: {', '.join(stages)}.")
            self._describe(spec.model_copy(update={"options": request.options}))
            self.request = request

    def _describe(self, spec: ExplorationSpec) -> None:
        if (board := platform_of(spec.target).board) and not can_run(board, spec.workload, spec.options):
            needed = some_of([bench_title(bench) for bench in benches_for(spec.workload, spec.options)])
            self.note(
                "target",
                f"The board {spec.target.name} lacks a bench that {spec.workload.name} needs ({needed}). "
                "Choose another workload or a shorter key, or add the bench under Targets, Measure a board.",
            )
        inputs = inputs_of(spec.workload, spec.options)
        self.key_sizes = sorted({used.key_bits for used in inputs if used.key_bits and used.source == "seed"})
        self.counts = _counts(spec.model_dump_json(exclude={"options": _UNCOUNTED}))
        workload, target = (part.model_dump(mode="json", exclude_none=True) for part in (spec.workload, spec.target))
        self.recipe = repeat.recipe([(workload, target, spec.options, ())])
