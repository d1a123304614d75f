"""The library compiled for this computer with tracing on, as ctypes sees it."""

import ctypes
import platform
import threading
from ctypes import POINTER, c_size_t, c_uint, c_void_p
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from cyclescout.native.calls import COUNT_COLUMNS
from cyclescout.native.library import Build
from cyclescout.native.toolchain.host import load_host_library
from cyclescout.native.tracer.traces import Cell, Features

SIZE_BITS = 21
MAX_ARGUMENTS = 8
CELL = np.dtype([("caller", np.uint64), ("site", np.uint64), ("sizes", np.uint64)])
ENTRY = np.dtype([("run", np.uint32), ("cell", np.uint32)])
COUNTS = np.dtype((np.float64, COUNT_COLUMNS))


class Failure(IntEnum):
    NONE = 0
    WRONG_RESULT = 1
    WRONG_KERNEL = 2
    OUT_OF_MEMORY = 3
    SAMPLED_TOO_SOON = 4


class GroupOutcome(ctypes.Structure):
    _fields_ = (
        ("cells", c_void_p),
        ("cell_count", c_size_t),
        ("entries", c_void_p),
        ("counts", c_void_p),
        ("entry_count", c_size_t),
        ("finished_runs", c_size_t),
        ("failed_kernel", c_void_p),
    )


class Addresses(dict[str, int]):
    """A loaded library's symbols, looked up as they are asked for."""

    def __init__(self, library: ctypes.CDLL) -> None:
        self._library = library

    def __missing__(self, name: str) -> int:
        address = self[name] = ctypes.addressof(ctypes.c_char.in_dll(self._library, name))
        return address


_OWN_FOLDER = Path(__file__).parent / "c"
_loading: dict[Build, threading.Lock] = {}


def engine(build: Build) -> ctypes.CDLL:
    with _loading.setdefault(build, threading.Lock()):
        return _load(build)


@cache
def addresses(build: Build) -> Addresses:
    return Addresses(engine(build))


@cache
def _load(build: Build) -> ctypes.CDLL:
    # Shortcuts may read memory as wider words, and ask for unrolling where a length is not constant.
    flags = ["-DCS_TRACING", "-fno-strict-aliasing", "-Wno-pass-failed", "-fno-semantic-interposition"]
    # So no source of a family names the tracer. The hooks bring in the C library's headers, hence the macro.
    hooks = build.shortcuts[0] / "hooks.h" if build.shortcuts else _OWN_FOLDER / "trace_hooks.h"
    flags += ["-D_DEFAULT_SOURCE"]
    # A family without shortcuts has short traces, which would not repay the third more time that -O2 takes to compile.
    flags += ["-O2" if build.shortcuts else "-O1"]
    if platform.machine() == "x86_64" and {"avx2", "bmi2"} <= set(Path("/proc/cpuinfo").read_text().split()):
        flags += ["-mavx2", "-mbmi2"]
    folders = [*(folder.path for folder in build.folders), _OWN_FOLDER, *build.shortcuts]
    includes = [*build.include_folders, _OWN_FOLDER, *build.shortcuts]
    library = load_host_library(folders, flags, build.source_hash, include_folders=includes, forced=[hooks])
    library.tracer_open.argtypes = (c_size_t,)
    library.tracer_open.restype = POINTER(GroupOutcome)
    library.tracer_close.argtypes = library.tracer_trim.argtypes = (POINTER(GroupOutcome),)
    library.tracer_run.argtypes = (POINTER(GroupOutcome), c_void_p, c_size_t, c_uint)
    return library


@cache
def read_site(address: int) -> tuple[str, Features]:
    """A routine's name and declaration."""
    routine, *lists = (ctypes.string_at(text or 0).decode() for text in (c_void_p * 3).from_address(address))
    return routine, Features(*(tuple(names.strip("()").replace(",", " ").split()) for names in lists))


@lru_cache(maxsize=1 << 14)
def read_cell(caller: int, site: int, packed_sizes: int) -> Cell:
    routine, features = read_site(site)
    shape = (packed_sizes >> SIZE_BITS * place & (1 << SIZE_BITS) - 1 for place in range(len(features.sizes)))
    return Cell(read_site(caller)[0] if caller else None, routine, tuple(shape))
