"""Takes samples with `c/stopwatch.c`, and sums them up."""

import ctypes
from ctypes import c_size_t, c_uint64, c_void_p
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cyclescout.native.toolchain.host import load_host_library
from cyclescout.native.tracer.engine import MAX_ARGUMENTS, Addresses

PackedCall: TypeAlias = "ctypes.Array[c_size_t]"
_NO_MEMORY = np.zeros(0, np.uint8)


@dataclass(frozen=True, slots=True)
class Reading:
    cycles: int
    """The typical value: the mean of the middle half of the samples, less the cost of reading the counter."""
    spread_cycles: int
    """From the first quartile to the third."""
    samples: int

    @classmethod
    def of(cls, ticks: NDArray[np.uint64], chain_cycles: int) -> "Reading":
        """Each row of `ticks` is a `sample` of stopwatch.c."""
        empty, chain, work = map(_middle_half, ticks.T)
        cycles_per_tick = chain_cycles / (chain.mean() - empty.mean())
        typical = max(1, round((work.mean() - empty.mean()) * cycles_per_tick))
        return cls(typical, round((work[-1] - work[0]) * cycles_per_tick), len(ticks))


def _middle_half(values: NDArray[np.uint64]) -> NDArray[np.float64]:
    return np.sort(values)[len(values) // 4 : len(values) - len(values) // 4].astype(np.float64)


def packed(function: int, *arguments: int) -> PackedCall:
    return (c_size_t * (1 + MAX_ARGUMENTS))(function, *arguments)


def call_once(call: PackedCall) -> None:
    _library().time_call(call)


def read(
    call: PackedCall, samples: int, memory: NDArray[np.uint8] = _NO_MEMORY, initial: NDArray[np.uint8] = _NO_MEMORY
) -> Reading:
    """`memory` is set to `initial` before each sample."""
    return Reading.of(_ticks(call, samples, memory, initial), _chain_cycles())


def find_clock_hz() -> int:
    """The counter's rate, times the cycles in one of its ticks; to 10 MHz."""
    library = _library()
    start, first = perf_counter(), library.read_counter()
    ticks = _ticks(packed(Addresses(library)["read_counter"]), 30_000, _NO_MEMORY, _NO_MEMORY)
    ticks_per_s = (library.read_counter() - first) / (perf_counter() - start)
    empty, chain, _ = map(_middle_half, ticks.T)
    return int(round(ticks_per_s * _chain_cycles() / (chain.mean() - empty.mean()), -7))


def _ticks(call: PackedCall, count: int, memory: NDArray[np.uint8], initial: NDArray[np.uint8]) -> NDArray[np.uint64]:
    ticks = np.zeros((count, 3), np.uint64)
    _library().take_samples(ticks.ctypes.data, count, call, memory.ctypes.data, initial.ctypes.data, len(memory))
    return ticks


def _chain_cycles() -> int:
    return c_size_t.in_dll(_library(), "chain_cycles").value


@cache
def _library() -> ctypes.CDLL:
    library = load_host_library([Path(__file__).parent / "c"])
    library.take_samples.argtypes = (c_void_p, c_size_t, c_void_p, c_void_p, c_void_p, c_size_t)
    library.read_counter.restype = c_uint64
    return library
