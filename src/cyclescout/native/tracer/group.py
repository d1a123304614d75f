"""Traces one group of runs, on one thread."""

import ctypes
import weakref
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.errors import CyclescoutError, MismatchError
from cyclescout.native.calls import Buffer, Call, Layout, Run
from cyclescout.native.library import PUBLIC_KEY, Part
from cyclescout.native.tracer.engine import CELL, ENTRY, MAX_ARGUMENTS, Failure, addresses, engine, read_site

_STEP_WORDS = 7 + MAX_ARGUMENTS
_NO_ARGUMENTS = (0,) * MAX_ARGUMENTS


@dataclass(frozen=True)
class GroupTraces:
    cells: list[list[int]]
    """The addresses of the caller's and the routine's sites, and the packed sizes."""
    entries: NDArray[np.void]


class _Memory:
    """What runs point to. Groups share their keys and tables, so these are laid out once."""

    def __init__(self, part: Part) -> None:
        self._kept: list[array[int]] = []
        self._expected: dict[bytes, int] = {}
        self._layout = Layout(8, addresses(part), self._place, self._place_buffer)

    def steps(self, runs: Sequence[Run]) -> "array[int]":
        """As an array of run.c's `step`."""
        # A workspace holds nothing between runs, so one that stays in the processor's cache serves all.
        workspaces = [run.workspace for run in runs if run.workspace]
        shared = self._place(bytes(max((each.size_bytes for each in workspaces), default=0)))
        self._layout.addresses.update(dict.fromkeys(workspaces, shared))
        words: list[int] = []
        for run in runs:
            workspace = (shared, run.workspace.size_bytes) if run.workspace else (0, 0)
            for call in run.prelude:
                words += self._step(call, (False, *workspace, 0, 0, 0))
                workspace = (0, 0)
            words += self._step(run.call, (True, *workspace, *self._check(run)))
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

    def _step(self, call: Call, fields: tuple[int, ...]) -> tuple[int, ...]:
        arguments = self._layout.words(call.arguments)
        return (self._layout.symbols[call.routine], *fields, *arguments, *_NO_ARGUMENTS[len(arguments) :])


class GroupTracer:
    def __init__(self, part: Part = PUBLIC_KEY) -> None:
        self._engine = engine(part)
        self._memory = _Memory(part)
        self._handle = self._engine.tracer_open()
        if not self._handle:
            raise CyclescoutError("There is not enough memory to start tracing.")
        weakref.finalize(self, self._engine.tracer_close, self._handle).atexit = False

    def trace(self, runs: Sequence[Run], samples: int) -> GroupTraces:
        """A buffer keeps what an earlier group left in it, so groups may share only their outputs."""
        steps = self._memory.steps(runs)
        address, word_count = steps.buffer_info()
        failure = self._engine.tracer_run(self._handle, address, word_count // _STEP_WORDS, samples)
        outcome = self._handle.contents
        if failure:
            run = runs[outcome.finished_runs]
            label = run.label or run.call.routine
            if failure == Failure.WRONG_RESULT:
                raise MismatchError(f"{label} gave a wrong result when run natively.")
            if failure == Failure.WRONG_KERNEL:
                raise MismatchError(f"{read_site(outcome.failed_kernel)[0]} gave a wrong result in {label}.")
            raise CyclescoutError(f"Tracing {label} ran out of memory.")
        cells = np.frombuffer(ctypes.string_at(outcome.cells, outcome.cell_count * CELL.itemsize), CELL)
        entries = np.frombuffer(ctypes.string_at(outcome.entries, outcome.entry_count * ENTRY.itemsize), ENTRY)
        return GroupTraces(cells.tolist(), entries)

    def output(self, run: Run) -> bytes:
        """What a run leaves, where no oracle can say."""
        self._memory = _Memory(run.part)
        self.trace([run], 0)
        return self._memory.read(run.output) if run.output else b""
