"""Traces one group of runs, on one thread."""

import ctypes
import weakref
from array import array
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.errors import CyclescoutError, MismatchError
from cyclescout.common.parallel import core_count
from cyclescout.native.calls import Argument, Buffer, Call, Layout, Record, Run, Symbol
from cyclescout.native.library import Build
from cyclescout.native.tracer.engine import CELL, COUNTS, ENTRY, MAX_ARGUMENTS, Failure, addresses, engine, read_site

_STEP_WORDS = 7 + MAX_ARGUMENTS
_FIRST_TREE_BYTES = 64 << 20
_MAX_TREE_BYTES = 1 << 30
"""Each thread reserves room for its call trees, which counts against a cap on address space even while unused."""


@dataclass(frozen=True)
class GroupTraces:
    cells: list[tuple[int, int, int]]
    """The addresses of the caller's and the routine's sites, and the packed sizes."""
    entries: NDArray[np.void]
    counts: NDArray[np.float64]


class _HostLayout(Layout):
    build: Build

    def word(self, argument: Argument) -> int:
        if type(argument) is Record and (table := _laid_out_table(argument, self.build)):
            return table.buffer_info()[0]
        return Layout.word(self, argument)


def _laid_out_table(record: Record, build: Build) -> "array[int] | None":
    """A record of numbers, symbols and such records is the same for all threads and stages. Any other gives None."""
    if build not in record.on_host:
        words: list[int] = []
        symbols = addresses(build)
        for value in record.fields.values():
            if isinstance(value, Symbol):
                words.append(symbols[value.name])
            elif value is None or isinstance(value, int):
                words.append(value or 0)
            elif isinstance(value, Record) and (inner := _laid_out_table(value, build)):
                words.append(inner.buffer_info()[0])
            else:
                return record.on_host.setdefault(build, None)
        # Of two threads that race, both take the first one's.
        record.on_host.setdefault(build, array("Q", words))
    return record.on_host[build]


class _PlacedArguments:
    """What runs point to. They share their keys and tables, so these are laid out once."""

    def __init__(self, build: Build) -> None:
        self._kept: list[array[int]] = []
        self._expected: dict[bytes, int] = {}
        self._layout = _HostLayout(8, addresses(build), self._place, self._place_buffer)
        self._layout.build = build

    def steps(self, runs: Sequence[Run]) -> "array[int]":
        """As an array of run.c's `step`."""
        # A workspace holds nothing between runs, so one that stays in the processor's cache serves all.
        workspaces = [run.workspace for run in runs if run.workspace]
        shared = self._place(bytes(max((workspace.size_bytes for workspace in workspaces), default=0)))
        self._layout.addresses.update(dict.fromkeys(workspaces, shared))
        words: list[int] = []
        for run in runs:
            workspace = (shared, run.workspace.size_bytes) if run.workspace else (0, 0)
            for call in run.prelude:
                words += (self._layout.symbols[call.routine], False, *workspace, 0, 0, 0)
                words += self._arguments(call)
                workspace = (0, 0)
            words += (self._layout.symbols[run.call.routine], True, *workspace, *self._check(run))
            words += self._arguments(run.call)
        return array("Q", words)

    def read(self, buffer: Buffer) -> bytes:
        return ctypes.string_at(self._layout.word(buffer), buffer.size_bytes)

    def _place(self, content: bytes) -> int:
        # An array of words, for their alignment.
        self._kept.append(array("Q", content + bytes(8 - len(content) % 8)))
        return self._kept[-1].buffer_info()[0]

    def _place_buffer(self, buffer: Buffer) -> int:
        return self._place(buffer.content.ljust(buffer.size_bytes, b"\0"))

    def _check(self, run: Run) -> tuple[int, int, int]:
        if run.expected is None:
            return 0, 0, 0
        if run.expected not in self._expected:
            self._expected[run.expected] = self._place(run.expected)
        return self._layout.word(run.output), self._expected[run.expected], len(run.expected)

    def _arguments(self, call: Call) -> list[int]:
        return self._layout.words(call.arguments) + [0] * (MAX_ARGUMENTS - len(call.arguments))


class GroupTracer:
    def __init__(self, build: Build) -> None:
        self.build = build
        self._engine = engine(build)
        self._open(_FIRST_TREE_BYTES)

    def _open(self, tree_bytes: int) -> None:
        self._tree_bytes = tree_bytes
        self._memory = _PlacedArguments(self.build)
        self._handle = self._engine.tracer_open(tree_bytes)
        if not self._handle:
            raise CyclescoutError("There is not enough memory for tracing.")
        self._close = weakref.finalize(self, self._engine.tracer_close, self._handle)
        self._close.atexit = False

    def trace(self, runs: Sequence[Run], samples: int) -> GroupTraces:
        steps = self._memory.steps(runs)
        address, word_count = steps.buffer_info()
        failure = self._engine.tracer_run(self._handle, address, word_count // _STEP_WORDS, samples)
        if failure == Failure.OUT_OF_MEMORY and self._tree_bytes < _MAX_TREE_BYTES:
            # The trees point into themselves, so they cannot move. The group starts again with more room.
            self._close()
            self._open(2 * self._tree_bytes)
            return self.trace(runs, samples)
        if failure == Failure.SAMPLED_TOO_SOON:
            self._memory = _PlacedArguments(self.build)
            return self.trace(runs, 0)
        outcome = self._handle.contents
        if failure:
            run = runs[outcome.finished_runs]
            label = run.label or run.call.routine
            if failure == Failure.WRONG_RESULT:
                raise MismatchError(f"{label} gave a wrong result when run natively.")
            if failure == Failure.WRONG_KERNEL:
                raise MismatchError(f"{read_site(outcome.failed_kernel)[0]} gave a wrong result in {label}.")
            raise CyclescoutError(f"Tracing {label} ran out of memory.")
        return GroupTraces(
            _copied(outcome.cells, outcome.cell_count, CELL).tolist(),
            _copied(outcome.entries, outcome.entry_count, ENTRY),
            _copied(outcome.counts, outcome.entry_count, COUNTS),
        )

    def output(self, run: Run) -> bytes:
        """What a run leaves, where no oracle can say."""
        self._memory = _PlacedArguments(run.build)
        self.trace([run], 0)
        return self._memory.read(run.output) if run.output else b""

    def rest(self) -> None:
        """Forget the runs, and wait for the next group."""
        self._memory = _PlacedArguments(self.build)
        self._engine.tracer_trim(self._handle)
        _resting.append(self)


def _copied(address: int, count: int, item: np.dtype[Any]) -> NDArray[Any]:
    return np.frombuffer(ctypes.string_at(address, count * item.itemsize), item)


_resting: deque[GroupTracer] = deque(maxlen=core_count())


def trace_group(runs: Sequence[Run], samples: int) -> GroupTraces:
    (build,) = {run.build for run in runs}
    tracer = _tracer_for(build)
    traced = tracer.trace(runs, samples)
    tracer.rest()
    return traced


def _tracer_for(build: Build) -> GroupTracer:
    """One that was used before if possible, since fresh pages take as long to clear as a small stage to trace."""
    with suppress(IndexError):
        if (tracer := _resting.pop()).build is build:
            return tracer
    return GroupTracer(build)
