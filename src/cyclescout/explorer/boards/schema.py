"""A board: a target known by its benches' readings, where another has an instruction set and timings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from pydantic import AfterValidator, Field

from cyclescout.common.documents import Document, Name, Prose, read_toml, validate
from cyclescout.native.meters.board.log import COUNTER_PERIOD, MAX_CALLS, BenchId
from cyclescout.native.targets import Target, load_target, target_from_table

MAX_BENCHES = 64


def _bench_id(text: str) -> str:
    if str(BenchId.find(text)) != text or ":" not in text:
        raise ValueError("expected the first column of a bench's log")
    return text


class Readings(Document):
    bench: Annotated[str, Field(max_length=100), AfterValidator(_bench_id)]
    cycles: Annotated[list[Annotated[int, Field(strict=True, ge=0, lt=COUNTER_PERIOD)]], Field(max_length=MAX_CALLS)]
    """By the call's number, as the counter gave them; 0 where the log had none."""

    @property
    def id(self) -> BenchId:
        found = BenchId.find(self.bench)
        assert found is not None
        return found


class BoardFacts(Document):
    """What the user says of a board."""

    name: Name
    description: Prose = ""
    clock_hz: Annotated[int, Field(ge=1000, le=10**11)]
    energy_pj_per_cycle: Annotated[float, Field(strict=True, gt=0, le=10**9)] | None = None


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
    if path.suffix and is_board(table := read_toml(path)):
        return validate(Board, {"name": path.stem[:64], **table}, str(path))
    return load_target(name_or_path)
