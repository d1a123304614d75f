"""A board: a target known by its benches' readings, where another has an instruction set and timings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import tomli_w
from pydantic import AfterValidator, Field, model_validator

from cyclescout.common.documents import Document, Name, Prose, read_toml, validate
from cyclescout.common.files import is_file
from cyclescout.common.quantities import HERTZ, PICOJOULES
from cyclescout.native.meters.board.log import COUNTER_PERIOD, MAX_CALLS, BenchId
from cyclescout.native.targets import Target, load_target, target_from_table

MAX_BENCHES = 64


def _bench_id(text: str) -> str:
    if str(BenchId.find(text)) != text or ":" not in text:
        raise ValueError("expected the first column of a bench's log")
    return text


class Timed(NamedTuple):
    """What a bench's calls of one routine were."""

    routine: Annotated[str, Field(max_length=100)]
    calls: Annotated[int, Field(strict=True, ge=1, le=MAX_CALLS)]
    source: Annotated[str, Field(max_length=64)]
    operands: Annotated[str, Field(max_length=64)]
    """With `source`, the start of a hash."""


class Readings(Document):
    bench: Annotated[str, Field(max_length=100), AfterValidator(_bench_id)]
    cycles: Annotated[list[Annotated[int, Field(strict=True, ge=0, lt=COUNTER_PERIOD)]], Field(max_length=MAX_CALLS)]
    """By the call's number, in the core's cycles; 0 where the log had none."""
    routines: Annotated[list[Timed], Field(max_length=MAX_CALLS)] = Field(default_factory=list)
    """In the order of their calls, after the empty function's. Version 0.1.0 stored none."""

    @model_validator(mode="after")
    def _lists_every_call(self) -> Self:
        if self.routines and (listed := 1 + sum(timed.calls for timed in self.routines)) != len(self.cycles):
            raise ValueError(f"expected {listed:,} cycles for its routines, not {len(self.cycles):,}")
        return self

    @property
    def id(self) -> BenchId:
        found = BenchId.find(self.bench)
        assert found is not None
        return found


class BoardFacts(Document):
    """What the user says of a board."""

    name: Name
    description: Prose = ""
    clock_hz: Annotated[int, Field(ge=1000, le=10**11), HERTZ]
    """The core's."""
    counter_hz: Annotated[int, Field(ge=1000, le=10**11), HERTZ] | None = None
    """That of the bench's counter, where it does not run at the core's clock."""
    energy_pj_per_cycle: Annotated[float, Field(strict=True, gt=0, le=10**9), PICOJOULES] | None = None


class Board(BoardFacts):
    compiler: Prose = ""
    readings: Annotated[list[Readings], Field(min_length=1, max_length=MAX_BENCHES)]

    @property
    def capabilities(self) -> frozenset[str]:
        """None, since its bench is portable C."""
        return frozenset()

    def offers(self, needs: Iterable[str]) -> bool:
        return self.capabilities.issuperset(needs)

    def as_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(exclude_none=True))


def is_board(table: Mapping[str, Any]) -> bool:
    return "readings" in table


def target_or_board(table: Mapping[str, Any], source: str) -> Target | Board:
    """From what a file would say."""
    return validate(Board, table, source) if is_board(table) else target_from_table(table, source)


def load_target_or_board(name_or_path: str | Path) -> Target | Board:
    path = Path(name_or_path)
    if path.suffix and is_file(path) and is_board(table := read_toml(path)):
        return validate(Board, {"name": path.stem[:64], **table}, str(path))
    return load_target(name_or_path)
