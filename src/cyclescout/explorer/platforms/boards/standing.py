"""Which of a board's readings still hold in this version: those of calls that run the same code on the same data."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from cyclescout.common.errors import InputError
from cyclescout.explorer.platforms.boards.bench import (
    WHOLE,
    Bench,
    advice_to_run,
    bench_for,
    export_command,
    library_id,
)
from cyclescout.explorer.platforms.boards.schema import Board, Readings, Timed
from cyclescout.native.meters.board.log import BenchId


class UnusableReadingsError(InputError):
    """A bench timed other code or other calls than this version has, or its readings cannot be true."""


@dataclass(frozen=True)
class Standing:
    bench: Bench
    """This version's."""
    cycles: list[int]
    """By the numbers of its calls, with 0 for those of stale routines."""
    stale: frozenset[str]
    """Those to time again."""

    @property
    def unfittable(self) -> set[str]:
        """The stale ones, and those whose models would rest on theirs."""
        found = set(self.stale)
        while found and (more := _callers(self.bench, found) - found):
            found |= more
        return found


@cache
def _first_release() -> dict[str, Any]:
    """Version 0.1.0 stored only a bench's id. This has its routines' sources, and the calls of its usual benches."""
    table: dict[str, Any] = json.loads(Path(__file__).with_name("benches-0.1.0.json").read_text())
    return table


def is_known(readings: Readings) -> bool:
    """Whether it can be told what they timed. It plans no bench, so it is quick."""
    return bool(readings.routines) or readings.id.library in _first_release()["libraries"]


def timed_in(bench: BenchId) -> list[Timed]:
    """What a log with this id timed."""
    release = _first_release()
    is_released = bench.library in release["libraries"]
    if not is_released and bench.library != library_id(bench.space):
        raise other_source(bench)
    if is_released and bench.plan in release["plans"]:
        planned = [Timed(routine, calls, "", operands) for routine, calls, operands in release["plans"][bench.plan]]
    elif bench.plan == bench_for(bench).id.plan:
        planned = bench_for(bench).timed
    else:
        raise UnusableReadingsError(f"The bench {bench} times other calls than this version's. {advice_on(bench)}")
    if is_released:
        return [timed._replace(source=release["sources"].get(timed.routine, "")) for timed in planned]
    return planned


def standing_of(readings: Readings) -> Standing:
    then, bench = readings.routines or timed_in(readings.id), bench_for(readings.id)
    if (wanted := 1 + sum(timed.calls for timed in then)) != len(readings.cycles):
        raise InputError(f"The bench {readings.id} has {wanted:,} readings, not {len(readings.cycles):,}.")
    unread = iter(readings.cycles[1:])
    read = {timed: list(islice(unread, timed.calls)) for timed in then}
    sources = {timed.routine: timed.source for timed in then}
    changed = [timed.routine for timed in bench.timed if sources.get(timed.routine) != timed.source]
    stale = _callers(bench, changed) | {timed.routine for timed in bench.timed if timed not in read}
    cycles = readings.cycles[:1]
    for timed in bench.timed:
        cycles += [0] * timed.calls if timed.routine in stale else read[timed]
    return Standing(bench, cycles, frozenset(stale))


def standing_on(board: Board, bench: BenchId) -> Standing | None:
    """Of the board's readings for the same space and set, if it has any that can be told apart."""
    for readings in board.readings:
        if readings.id[:2] == bench[:2]:
            try:
                return standing_of(readings)
            except UnusableReadingsError:
                return None
    return None


def remainder_of(bench: Bench, board: Board) -> Bench:
    """Only what the board must time again, and the whole programs, which check old and new readings together."""
    if not (standing := standing_on(board, bench.id)):
        return bench
    if not standing.stale:
        raise InputError(f"The readings of {bench.id.title} on {board.name!r} are current, so nothing is left to run.")
    return replace(bench, left_out=frozenset(timed.routine for timed in bench.timed) - standing.stale - {WHOLE})


def other_source(bench: BenchId) -> UnusableReadingsError:
    return UnusableReadingsError(
        f"The bench {bench} was made from other library source than this version's, so its cycles are those of "
        f"other code. {advice_on(bench)}"
    )


def advice_on(bench: BenchId) -> str:
    return advice_to_run(bench.space, bench.parameter_set)


def advice_on_stale(bench: BenchId) -> str:
    command = export_command(bench.space, bench.parameter_set)
    return f"`{command} --board BOARD` writes a bench of only what changed. Import its log with --update."


def _callers(bench: Bench, routines: Iterable[str]) -> set[str]:
    return {caller for routine in routines for caller in bench.callers.get(routine, ())}
