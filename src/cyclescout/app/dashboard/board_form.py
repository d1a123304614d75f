"""The form that takes a board's logs, and the benches that the workloads need."""

from dataclasses import dataclass, field
from typing import Any

from cyclescout.app.dashboard.forms import WHOLE_FORM, Form
from cyclescout.app.service.references import list_workloads
from cyclescout.common.quantities import NUMBER
from cyclescout.explorer.platforms.boards.needs import NeededBench, benches_for
from cyclescout.explorer.platforms.boards.schema import BoardFacts
from cyclescout.explorer.platforms.kinds import AnyTarget
from cyclescout.explorer.spaces import SPACES

_FACTS = {
    "name": "Name",
    "clock_hz": "Core clock (MHz)",
    "counter_hz": "Counter frequency (MHz)",
    "energy_pj_per_cycle": "Energy a cycle (pJ)",
    "description": "Description",
}
_EXAMPLES = {"bits": "2048", "clock_hz": "240", "counter_hz": "1 or 32.768 kHz", "energy_pj_per_cycle": "550"}


@dataclass
class BoardForm(Form):
    logs: dict[str, bytes] = field(default_factory=dict)
    question: str = ""
    """What would be lost, which the user must agree to."""
    stored: AnyTarget | None = None
    """The target that the question is about."""

    @property
    def path(self) -> str:
        return "/boards"

    @property
    def labels(self) -> dict[str, str]:
        return {"bits": "Longest key (bits)", "log": "Log or CSV files", **_FACTS, WHOLE_FORM: ""}

    def choices_made(self) -> list[tuple[str, str]]:
        return self.typed(*_FACTS)

    def example(self, place: str) -> str | None:
        return _EXAMPLES.get(place)

    def facts(self) -> BoardFacts | None:
        """None while there are errors."""
        if not self.logs:
            self.note("log", "Choose the file that holds what the bench printed.")
        stated: dict[str, Any] = {name: text.strip() for name, text in self.typed(*_FACTS)}
        for name in ("clock_hz", "counter_hz"):
            if name in stated and NUMBER.parse(stated[name]) is not None:
                stated[name] += " MHz"
        with self.noting_errors():
            facts = BoardFacts.model_validate(stated)
            return None if self.errors else facts
        return None


def bench_title(bench: NeededBench) -> str:
    wanted = bench.parameter_set
    if wanted.key_bits:
        return f"{bench.space}, {wanted.key_bits} bits"
    return bench.space if wanted.name == bench.space else f"{bench.space}, {wanted.name}"


def benches_by_name() -> list[NeededBench]:
    """Those that no size of key chooses, and that are not their space's only one."""
    return [
        NeededBench(space.name, declared)
        for space in SPACES.values()
        for declared in space.declared_sets
        if not declared.key_bits
    ]


def workloads_by_benches() -> dict[tuple[NeededBench, ...], list[str]]:
    """Those that need fewest come first."""
    names: dict[tuple[NeededBench, ...], list[str]] = {}
    for workload in list_workloads():
        names.setdefault(tuple(benches_for(workload)), []).append(workload.name)
    return dict(sorted(names.items(), key=lambda item: len(item[0])))
