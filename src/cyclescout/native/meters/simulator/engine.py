"""The simulator's C half, as ctypes sees it."""

import ctypes
import threading
from ctypes import POINTER, c_bool, c_int, c_int32, c_uint16, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from functools import cache
from pathlib import Path

# Importing it loads the shared library that ours links to.
import unicorn

from cyclescout.native.toolchain.host import load_host_library

MAX_BLOCK_INSTRUCTIONS = 512


class Ending(IntEnum):
    RETURNED = 0
    RUNAWAY = 1
    UNTIMED = 2
    BAD_READ = 3
    BAD_WRITE = 4
    BAD_FETCH = 5
    TRAPPED = 6


class CostedInstruction(ctypes.Structure):
    _fields_ = (
        ("reads", c_uint32),
        ("writes", c_uint32),
        ("cycles", c_uint16),
        ("latency", c_uint16),
        ("taken_cycles", c_uint16),
    )


class CostedBlock(ctypes.Structure):
    _fields_ = (("count", c_uint32), ("routine", c_int32), ("instructions", CostedInstruction * MAX_BLOCK_INSTRUCTIONS))


class Outcome(ctypes.Structure):
    _fields_ = (
        ("cycles", c_uint64),
        ("instructions", c_uint64),
        ("block_end", c_uint64),
        ("fault_address", c_uint64),
        ("ending", c_uint32),
    )


DescribeBlock = ctypes.CFUNCTYPE(c_bool, c_uint64, c_uint32, c_void_p)

_loading = threading.Lock()


def engine() -> ctypes.CDLL:
    with _loading:
        return _load()


@cache
def _load() -> ctypes.CDLL:
    package = Path(unicorn.__file__).parent
    # By path: -lunicorn would pick the wheel's static library, which does not load.
    flags = ("-isystem", package / "include", package / "lib" / "libunicorn.so.2")
    library = load_host_library([Path(__file__).parent / "c"], flags)
    library.machine_open.argtypes = (c_int, c_int, DescribeBlock)
    library.machine_open.restype = c_void_p
    library.machine_close.argtypes = (c_void_p,)
    library.machine_map.argtypes = (c_void_p, c_uint64, c_uint64, c_uint32, c_void_p)
    library.machine_map.restype = c_bool
    library.machine_set.argtypes = (c_void_p, c_int, c_uint64)
    library.machine_get.argtypes = (c_void_p, c_int)
    library.machine_get.restype = c_uint64
    library.machine_run.argtypes = (c_void_p, c_uint64, c_uint64, c_uint64, POINTER(Outcome), POINTER(c_uint64))
    return library
