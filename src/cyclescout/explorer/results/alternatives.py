"""Other people's ways to do a workload: a library or a chip's accelerator. Their rows never mix with ours."""

from dataclasses import dataclass
from typing import Literal

from cyclescout.explorer.spaces.space import Value


@dataclass(frozen=True, slots=True)
class AlternativeRow:
    """One way to run all the stages that an alternative has."""

    config: str
    settings: dict[str, Value]
    basis: Literal["simulated", "declared"]
    cycles: int
    cycles_by_stage: dict[str, int]
    ram_bytes: int | None = None
    """Stack, heap and static data in the stage that needs most."""
    code_bytes: int | None = None
    deployable: bool = True
    warnings: tuple[str, ...] = ()
    broken_limits: tuple[str, ...] = ()
    stack_bytes: int | None = None
    heap_bytes: int | None = None
    """Both are parts of `ram_bytes`."""


@dataclass(frozen=True, slots=True)
class Change:
    """One difference between the default row and the best, and what it adds when the others are made."""

    setting: str
    value: Value
    lines: tuple[str, ...]
    """What to write in the header or to tell the compiler."""
    cycles: int
    stack_bytes: int
    heap_bytes: int
    ram_bytes: int
    code_bytes: int


@dataclass(frozen=True, slots=True)
class Failure:
    """Settings that did not build, or gave a wrong answer. They are in no ranking."""

    config: str
    settings: dict[str, Value]
    cause: str


@dataclass(frozen=True, slots=True)
class Header:
    """The best row's settings, as the library's own build takes them."""

    file_name: str
    text: str


@dataclass(frozen=True, slots=True)
class Alternative:
    name: str
    kind: Literal["library", "accelerator"]
    version: str
    default: AlternativeRow | None
    """As it comes, or as the user has it today. None if that fails, or if it has none of the stages."""
    ranking: tuple[AlternativeRow, ...]
    """Best first. Empty if it has none of the stages."""
    missing_stages: tuple[str, ...] = ()
    """Those that it cannot compute. Its cycles leave them out."""
    notes: tuple[str, ...] = ()
    """Whole sentences for the verdict's caveats: where its figures come from, and what they leave out."""
    from_own_header: bool = False
    """Whether the default row has the user's present settings."""
    changes: tuple[Change, ...] = ()
    failures: tuple[Failure, ...] = ()
    header: Header | None = None

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".strip()

    @property
    def starting_point(self) -> str:
        """Words that follow its name, for the default row."""
        return "with your header" if self.from_own_header else "as it comes"

    @property
    def best(self) -> AlternativeRow | None:
        return self.ranking[0] if self.ranking else None
