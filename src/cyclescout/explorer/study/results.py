"""What a study finds. Every figure is simulated."""

from dataclasses import dataclass
from typing import Any, Literal

from cyclescout.common.errors import unknown_name

ALL_INSTRUCTIONS = "all"


@dataclass(frozen=True, slots=True)
class Fastest:
    """The fastest variant of a kernel on one machine."""

    config: str
    cycles: int
    instructions: int


@dataclass(frozen=True, slots=True)
class Gain:
    """One machine without an instruction and with it, and nothing else changed."""

    instruction: str
    """An extension's name, or `all` for every one that the machine can take."""
    before: Fastest
    after: Fastest
    speed_up: float


@dataclass(frozen=True, slots=True)
class Bottleneck:
    """The dataflow machine with one limit put back."""

    limit: str
    cycles: int
    percent_of_dataflow: float
    """Of its speed."""


@dataclass(frozen=True, slots=True)
class Predictability:
    """How often an instruction gives the result that it gave the last time."""

    all_percent: float
    """Constants, addresses and round keys included."""
    data_percent: float | None
    """Of the instructions whose results follow the data."""
    best_data_percent: float | None
    """The most predictable one of those."""


@dataclass(frozen=True, slots=True)
class Finding:
    """One kernel on one machine. All but `gains` is about the variant that is fastest there."""

    target: str
    config: str
    cycles: int
    instructions: int
    cycles_per_byte: float | None
    speed_up: float
    """The baseline's cycles over these."""
    speed_up_over_no_rotates: float | None
    """The same for the baseline without its rotates, if it has them."""
    gains: tuple[Gain, ...]
    """Of the instructions that the kernel can use."""
    dataflow_cycles: int | None
    """With every limit lifted. None unless the core is out of order."""
    bottlenecks: tuple[Bottleneck, ...]
    limited_by: str | None
    """The costliest limit; `dependences` within 10 % of the dataflow machine's speed."""
    mix: dict[str, int]
    """Instructions, by operation. Empty unless the core is RISC-V."""
    predictability: Predictability | None

    @property
    def percent_of_dataflow(self) -> float | None:
        return self.dataflow_cycles and 100 * self.dataflow_cycles / self.cycles

    @property
    def percents_of_dataflow(self) -> list[float | None]:
        """With each limit, and then with all."""
        return [*(bottleneck.percent_of_dataflow for bottleneck in self.bottlenecks), self.percent_of_dataflow]

    def gain_of(self, instruction: str) -> Gain | None:
        return next((gain for gain in self.gains if gain.instruction == instruction), None)


@dataclass(frozen=True, slots=True)
class KernelResult:
    name: str
    title: str
    work: str
    """What is timed."""
    data_bytes: int | None
    """None for modular exponentiation."""
    without_rotates: Fastest | None
    """On the baseline without its rotates, if it has them."""
    findings: tuple[Finding, ...]
    """In the order of the study's targets."""

    def on(self, target: str) -> Finding:
        return next(finding for finding in self.findings if finding.target == target)


@dataclass(frozen=True, slots=True)
class Mean:
    geometric: float
    arithmetic: float


@dataclass(frozen=True, slots=True)
class StudiedTarget:
    name: str
    extensions: tuple[str, ...]
    tried: tuple[str, ...]
    """The instructions that its instruction set can take."""
    held: tuple[str, ...]
    """Those that it keeps while another is tried: the ones that the baseline has too."""
    mean_speed_up: Mean | None
    mean_speed_up_over_no_rotates: Mean | None
    """These two are over the ciphers and hashes, if there are several."""


@dataclass(frozen=True, slots=True)
class StudyProvenance:
    """All that is needed to repeat the study."""

    targets: tuple[dict[str, Any], ...]
    """What their TOML files would say, the baseline first."""
    options: dict[str, Any]
    """The fields of `StudyOptions`."""
    source_hash: str
    compiler: str
    cyclescout_version: str


@dataclass(frozen=True, slots=True)
class Study:
    basis: Literal["simulated"]
    answer: tuple[str, ...]
    """In plain words."""
    baseline: str
    targets: tuple[StudiedTarget, ...]
    """The baseline first."""
    kernels: tuple[KernelResult, ...]
    instruction_descriptions: dict[str, str]
    limit_descriptions: dict[str, str]
    notes: tuple[str, ...]
    """What the figures leave out or assume."""
    simulation_count: int
    study_s: float
    """Spent on this computer, builds included."""
    provenance: StudyProvenance

    def target_named(self, name: str) -> StudiedTarget:
        by_name = {target.name: target for target in self.targets}
        if name not in by_name:
            raise unknown_name("target of this study", name, by_name)
        return by_name[name]
