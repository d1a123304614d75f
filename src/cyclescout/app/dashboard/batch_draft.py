"""The form for a batch."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import tomli_w
from sqlalchemy.orm import Session

from cyclescout.app.dashboard.controls import Control
from cyclescout.app.dashboard.drafts import Draft
from cyclescout.app.dashboard.offers import Capabilities
from cyclescout.app.dashboard.rendering import url
from cyclescout.app.dashboard.typed_text import amounts
from cyclescout.app.reports import repeat
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.requests import BatchRequest
from cyclescout.common.cache import digest
from cyclescout.explorer.platforms.kinds import cores_among, platform_of
from cyclescout.explorer.sweeps.fields import likely_fields, sweepable_fields

_BATCH_FILE = "batch.toml"
_OWN_LABELS = {
    "bits": "Key sizes (bits)",
    "seeds": "Seeds",
    "sweep_field": "Field",
    "sweep_values": "Values",
    "sweep_areas": "Your area for each",
    "area_unit": "Unit of area",
}


@dataclass
class BatchDraft(Draft):
    collection = "batches"
    member_errors: Sequence[str | None] = ()
    """For each member, why it cannot run."""

    @property
    def controls(self) -> list[Control]:
        """It has lists of key sizes and seeds instead."""
        return [control for control in super().controls if control.name not in ("bits", "seed")]

    @property
    def labels(self) -> dict[str, str]:
        return super().labels | {"workload": "Workloads", "target": "Chips"} | _OWN_LABELS

    @property
    def sweepable(self) -> list[str]:
        """The fields that all its targets have."""
        by_target = [sweepable_fields(core) for core in cores_among(self.targets)]
        return [name for name in next(iter(by_target), ()) if all(name in fields for fields in by_target)]

    @property
    def likely_fields(self) -> list[str]:
        """Those of its first target that the others have too."""
        first = platform_of(self.targets[0]).core
        return [name for name in likely_fields(first) if name in self.sweepable] if first else []

    @property
    def advice_address(self) -> str:
        return url(f"{self.path}/advice", workload=self.workloads[0].name, target=self.targets[0].name)

    @property
    def sweep_stamp(self) -> str:
        """Changes when the page needs other suggestions."""
        return digest(self.advice_address, *self.sweepable)[:12] if self.workloads and self.targets else ""

    def choices_made(self) -> list[tuple[str, str]]:
        return super().choices_made() + self.typed(*_OWN_LABELS)

    def place_of(self, path: str) -> str:
        if not path.startswith("sweeps"):
            return super().place_of(path)
        if key := next((key for key in ("field", "values", "areas") if f".{key}" in path), None):
            return f"sweep_{key}"
        # What is left is about the sweep as a whole.
        if path != "sweeps":
            return "sweep_areas" if self.text("sweep_areas") else "sweep_values"
        return "sweep_values" if self.text("sweep_field") in self.sweepable else "sweep_field"

    def example(self, place: str) -> str | None:
        own = {"seeds": "1, 2, 3", "sweep_field": next(iter(self.sweepable), None)}
        return own.get(place) or super().example(place)

    def _chosen(self, named: list[str], pasted: list[str]) -> list[str]:
        return named + pasted

    def _capabilities(self) -> Collection[Capabilities]:
        """A sweep may give the targets instructions that they lack."""
        return () if self.text("sweep_field") in ("isa", "extensions") else super()._capabilities()

    def _plan(self, session: Session, workloads: list[str], targets: list[str], options: dict[str, Any]) -> None:
        body: dict[str, Any] = {"workloads": workloads, "targets": targets, "options": options}
        body |= {name: amounts(name, self.text(name)) for name in ("bits", "seeds")}
        body |= {name: text for name in ("name", "area_unit") if (text := self.text(name))}
        sweep = {key: text for key in ("field", "values", "areas") if (text := self.text(f"sweep_{key}"))}
        if sweep and "field" not in sweep:
            self.note("sweep_field", "expected the field to sweep.")
        elif sweep and "values" not in sweep:
            self.note("sweep_values", "expected the values to sweep, such as 1..4, 8, 16.")
        elif sweep:
            body["sweeps"] = [sweep]
        request = BatchRequest.model_validate(body)
        if not self.errors:
            self.member_errors = [member.error for member in expand(session, request=request)]
            self.request = request
            self.recipe = repeat.Recipe(f"cyclescout batch {_BATCH_FILE}", {_BATCH_FILE: tomli_w.dumps(self.body)})
