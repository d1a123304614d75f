"""A whole exploration."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from pydantic import computed_field

from cyclescout.common.errors import unknown_name
from cyclescout.explorer.results.alternatives import Alternative
from cyclescout.explorer.results.limits import Limits
from cyclescout.explorer.results.provenance import Provenance
from cyclescout.explorer.results.rows import Accuracy, Basis
from cyclescout.explorer.results.stages import Footprint, StageResult
from cyclescout.explorer.spaces.space import Value
from cyclescout.explorer.workloads.inputs import Input
from cyclescout.explorer.workloads.protocols import Scheme, Transfer

Standing = Literal[
    "deployable", "not-deployable", "over-limits", "incomplete", "as-expected", "wrong-result", "unchecked"
]
"""Only a batch can be incomplete. The last three are a measurement's, and speak of what its function returned."""


@dataclass(frozen=True, slots=True)
class Totals:
    """Cycles of all stages together. Where they are rivals, these and the footprint are the leading one's."""

    conventional: int
    fixed: int | None
    """With the first stage's winner everywhere; None if some stage does not allow it."""
    adaptive: int
    """With each stage's own winner."""
    today: int | None = None
    """The user's own figures, if every stage has one."""


@dataclass(frozen=True, slots=True)
class SharedChoice:
    """Values that all stages could share, and what their winners come to with them."""

    values: dict[str, Value]
    cycles: int
    basis: Basis
    fits: bool
    """Only a choice that led was linked. The others are held against the limits with their rows' own sizes."""
    deployable: bool


@dataclass(frozen=True, slots=True)
class CycleRange:
    best: int
    worst: int


@dataclass(frozen=True, slots=True)
class WireBytes:
    sent: int
    received: int

    @property
    def total(self) -> int:
        return self.sent + self.received


@dataclass(frozen=True, slots=True)
class Timing:
    """Wall time on the computer that explored. Work found in a cache takes next to none."""

    calibrate_s: float
    trace_s: float
    price_s: float
    verify_s: float


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a result says to a person, in whole sentences."""

    standing: Standing
    headline: str
    """The time, RAM and flash, whether they fit, and whether the code may be shipped."""
    answer: tuple[str, ...]
    asked: tuple[str, ...]
    """Settings, keys and limits, with their defaults."""
    caveats: tuple[str, ...]
    """What may not be shipped, is not counted or is assumed."""
    trust: tuple[str, ...]

    @property
    def sections(self) -> dict[str, tuple[str, ...]]:
        """What follows the headline, by title."""
        titled = {"Answer": self.answer, "Asked": self.asked, "Caveats": self.caveats, "Trust": self.trust}
        return {title: sentences for title, sentences in titled.items() if sentences}


@dataclass(frozen=True)
class Exploration:
    workload: str
    target: str
    seed: int
    clock_hz: int
    energy_pj_per_cycle: float | None
    calibration_basis: Literal["simulated", "measured"]
    """Where the models' cycles come from. If from a board, every row is an estimate and nothing is simulated."""
    stages: tuple[StageResult, ...]
    totals: Totals
    totals_basis: Basis
    footprint: Footprint
    notes: tuple[str, ...]
    """What the figures leave out or assume."""
    accuracy: Accuracy | None
    bench_accuracy: Accuracy | None
    """On a board: over the whole programs that its bench timed and no fit saw."""
    timing: Timing
    provenance: Provenance
    inputs: tuple[Input, ...] = field(default=(), kw_only=True)
    """What each stage computed with."""
    shared_choices: tuple[SharedChoice, ...] = field(default=(), kw_only=True)
    """Best first, if the workload leaves one open. The stages and their rankings are those of the first."""
    schemes: dict[str, Scheme] = field(default_factory=dict, kw_only=True)
    """What some settings stand for, such as the signature: its sizes and its level of security."""
    transfers: tuple[Transfer, ...] = field(default=(), kw_only=True)
    """A protocol's messages, in their order."""
    link_kbps: int | None = field(default=None, kw_only=True)
    facts: tuple[str, ...] = field(default=(), kw_only=True)
    """What its protocol adds to the verdict's answer."""
    alternatives: tuple[Alternative, ...] = field(default=(), kw_only=True)
    """Libraries and accelerators, on the same stages and under the same limits."""
    assumed_cycles: CycleRange | None = field(default=None, kw_only=True)
    """The winners' total, simulated with all of the target's assumed timings at either end of their ranges."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def wire_bytes(self) -> WireBytes | None:
        """Null for a workload that sends nothing."""
        if not self.transfers:
            return None
        sent = sum(transfer.size_bytes for transfer in self.transfers if transfer.is_sent)
        return WireBytes(sent, sum(transfer.size_bytes for transfer in self.transfers) - sent)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def wire_ms(self) -> float | None:
        """What those bytes take, one after another, at `link_kbps`."""
        return self.link_ms(self.wire_bytes.total) if self.wire_bytes else None

    @cached_property
    def limits(self) -> Limits:
        return Limits.on(self.provenance.target, self.clock_hz, self.provenance.options)

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def verdict(self) -> Verdict:
        from cyclescout.explorer.results.verdict import verdict_of

        return verdict_of(self)

    def stage_named(self, name: str) -> StageResult:
        stages = {stage.name: stage for stage in self.stages}
        if name not in stages:
            raise unknown_name("stage", name, stages)
        return stages[name]

    def milliseconds(self, cycles: float) -> float:
        return 1000 * cycles / self.clock_hz

    def link_ms(self, size_bytes: int) -> float | None:
        return 8 * size_bytes / self.link_kbps if self.link_kbps else None

    def microjoules(self, cycles: float) -> float | None:
        return None if self.energy_pj_per_cycle is None else cycles * self.energy_pj_per_cycle / 1e6
