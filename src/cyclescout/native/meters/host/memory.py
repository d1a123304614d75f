"""A run's arguments in this process's memory."""

import ctypes

import numpy as np
from numpy.typing import NDArray

from cyclescout.native.calls import Buffer, Call, Layout, Run
from cyclescout.native.meters.host.stopwatch import packed
from cyclescout.native.tracer.engine import Addresses

_LINE_BYTES = 64


class HostMemory:
    """Its buffers stand in one array, so that one copy restores them all."""

    def __init__(self, run: Run, library: ctypes.CDLL) -> None:
        self._run, self._kept = run, list[NDArray[np.uint8]]()
        symbols, calls = Addresses(library), (*run.prelude, run.call)
        self._writable_bytes = 0
        # The first layout only finds how much room the buffers take.
        sizing = Layout(8, symbols, len, self._reserve)
        for call in calls:
            self._words(sizing, call)
        self.writable, self._writable_bytes = _aligned(self._writable_bytes), 0
        self._layout = Layout(8, symbols, self._place_constant, self._place_buffer)
        self.calls = [packed(*self._words(self._layout, call)) for call in calls]

    def output(self, size_bytes: int) -> bytes:
        return ctypes.string_at(self._layout.word(self._run.output), size_bytes)

    @staticmethod
    def _words(layout: Layout, call: Call) -> list[int]:
        return [layout.symbols[call.routine], *map(layout.word, call.arguments)]

    def _reserve(self, buffer: Buffer) -> int:
        start = self._writable_bytes
        self._writable_bytes += buffer.size_bytes + -buffer.size_bytes % _LINE_BYTES
        return start

    def _place_buffer(self, buffer: Buffer) -> int:
        address = self.writable.ctypes.data + self._reserve(buffer)
        ctypes.memmove(address, buffer.content, len(buffer.content))
        return address

    def _place_constant(self, content: bytes) -> int:
        self._kept.append(place := _aligned(len(content)))
        ctypes.memmove(place.ctypes.data, content, len(content))
        return place.ctypes.data


def _aligned(size_bytes: int) -> NDArray[np.uint8]:
    """To a cache line, so that where the allocator puts it changes no reading."""
    room = np.zeros(size_bytes + _LINE_BYTES, np.uint8)
    return room[-room.ctypes.data % _LINE_BYTES :][:size_bytes]
