"""The library compiled for this computer with tracing on, as ctypes sees it."""

import ctypes
import platform
import threading
from ctypes import POINTER, c_size_t, c_uint, c_void_p
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np

from cyclescout.native.library import LIBRARY_FOLDER, PUBLIC_KEY, Part, source_hash
from cyclescout.native.toolchain.host import load_host_library
from cyclescout.native.tracer.traces import COUNT_COLUMNS, Features

SIZE_BITS = 21
MAX_ARGUMENTS = 8
CELL = np.dtype((np.uint64, 3))
ENTRY = np.dtype([("run", np.int64), ("cell", np.int64), ("counts", np.float64, COUNT_COLUMNS)])


class Failure(IntEnum):
    NONE = 0
    WRONG_RESULT = 1
    WRONG_KERNEL = 2
    OUT_OF_MEMORY = 3


class Outcome(ctypes.Structure):
    _fields_ = (
        ("cells", c_void_p),
        ("cell_count", c_size_t),
        ("entries", c_void_p),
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
_loading = threading.Lock()


def engine(part: Part = PUBLIC_KEY) -> ctypes.CDLL:
    with _loading:
        return _load(part)


@cache
def addresses(part: Part) -> Addresses:
    return Addresses(engine(part))


@cache
def _load(part: Part) -> ctypes.CDLL:
    # The fast arithmetic reads words as limbs, and asks for unrolling where a length may not be constant.
    flags = ["-DCS_TRACING", "-fno-strict-aliasing", "-Wno-pass-failed", "-fno-semantic-interposition"]
    # zig's run-time library would put its own, slower memcpy in place of the system's.
    flags += ["-rtlib=none", "-fno-stack-check", f"-I{LIBRARY_FOLDER}", f"-I{_OWN_FOLDER}"]
    if platform.machine() == "x86_64" and {"avx2", "bmi2"} <= set(Path("/proc/cpuinfo").read_text().split()):
        flags += ["-mavx2", "-mbmi2"]
    library = load_host_library([*part.folders, _OWN_FOLDER], flags, source_hash(part))
    library.tracer_open.restype = POINTER(Outcome)
    library.tracer_close.argtypes = (POINTER(Outcome),)
    library.tracer_run.argtypes = (POINTER(Outcome), c_void_p, c_size_t, c_uint)
    return library


@cache
def read_site(address: int) -> tuple[str, Features]:
    """A routine's name and declaration."""
    routine, *lists = (ctypes.string_at(text or 0).decode() for text in (c_void_p * 3).from_address(address))
    return routine, Features(*(tuple(names.strip("()").replace(",", " ").split()) for names in lists))
