"""The simulator's C half, as ctypes sees it."""

import ctypes
import threading
from ctypes import POINTER, c_bool, c_int, c_int32, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from enum import IntEnum, IntFlag
from functools import cache
from pathlib import Path
from typing import Any

# Importing it loads the shared library that ours links to.
import unicorn

from cyclescout.native.targets.fields import Cache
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
    STALE_TABLE = 7
    OUT_OF_MEMORY = 8


class Arrival(IntEnum):
    ON_IDLE_CORE = 0
    BEHIND_LAST_CALL = 1
    UNSEEN_BY_CORE = 2


class Check(IntFlag):
    FETCHES = 1
    LOADS = 2
    STORES = 4
    MULTIPLIES = 8
    DIVIDES = 16
    SIGNED = 32
    MAY_SKIP = 64
    WIDE = 128
    CUSTOM_ADDRESS = 256
    TAKES_TIME_IF_SKIPPED = 512
    USES_CYCLE_COUNTER = 1024


class Trait(IntFlag):
    SINGLE_LOAD = 1
    NARROW = 2
    COMPUTES = 4
    CALLS = 8
    READS_MEMORY = 16
    PLAIN_STORE = 32
    INDEXED_STORE = 64
    RETURNS = 128
    STRADDLES = 256
    USES_MULTIPLIER = 512
    MAY_LEAD = 1024
    MAY_FOLLOW = 2048
    MAY_RUN_EARLY = 4096
    BRANCHES = 8192
    GOES_BACK = 16384


def typed_fields(c_type: type, names: str) -> list[tuple[str, Any]]:
    return [(name, c_type) for name in names.split()]


class Probe(ctypes.Structure):
    _fields_ = (
        *typed_fields(c_uint32, "address due offset cycles_left"),
        ("registers", c_uint16 * 2),
        *typed_fields(c_uint16, "cycles fastest ram_conflict checks"),
        *typed_fields(c_uint8, "size shift words"),
    )


class CostedInstruction(ctypes.Structure):
    _fields_ = (
        *typed_fields(c_uint64, "reads early_reads late_reads address_reads condition_reads"),
        *typed_fields(c_uint64, "writes prompt_writes flag_writes"),
        *typed_fields(c_uint16, "cycles pipelined_cycles taken_penalty late_by result_delay multiplier_delay"),
        *typed_fields(c_uint16, "traits overlaps units"),
        ("bank", c_uint8),
        ("probe", Probe),
    )


class PipelineRules(ctypes.Structure):
    _fields_ = (
        *typed_fields(c_uint16, "address_stall fetch_queue_stall load_after_store_stall write_back_stall return_stall"),
        *typed_fields(c_uint16, "early_operands load_to_multiplier flags_stall"),
        *typed_fields(c_uint16, "miss_penalty early_miss_penalty early_flags lookback"),
    )


class CostedBlock(ctypes.Structure):
    _fields_ = (
        ("count", c_uint32),
        ("routine", c_int32),
        ("target_stall", c_uint16),
        ("starts_routine", c_bool),
        ("instructions", CostedInstruction * MAX_BLOCK_INSTRUCTIONS),
    )


class CustomSite(ctypes.Structure):
    _fields_ = (
        ("address", c_uint64),
        ("execute", c_void_p),
        *typed_fields(c_uint16 * 4, "reads writes"),
        *typed_fields(c_uint8, "constant memory width_bytes"),
    )


class CacheShape(ctypes.Structure):
    _fields_ = typed_fields(c_uint32, "sets ways line_shift")


def cache_shape(cache: Cache) -> CacheShape:
    lines = cache.size_bytes // cache.line_bytes
    ways = cache.ways or lines or 1
    return CacheShape(lines // ways, ways, cache.line_bytes.bit_length() - 1)


class BusShape(ctypes.Structure):
    _fields_ = (
        *typed_fields(c_uint32, "flash_wait_states flash_line_shift ram_wait_states"),
        *typed_fields(c_bool, "prefetch caches_constants_with_code replaces_code_at_random packs_flash"),
        *typed_fields(CacheShape, "instruction_cache data_cache"),
    )


class Checkpoint(ctypes.Structure):
    _fields_ = (("digest", c_uint64), *typed_fields(c_uint32, "address kind"))


class Observer(ctypes.Structure):
    _fields_ = (
        ("digests", c_uint64 * 3),
        *typed_fields(c_uint64, "events next_kept stride kept capacity"),
        ("checkpoints", POINTER(Checkpoint)),
        ("ignores_addresses", c_bool),
    )


class CallEnd(ctypes.Structure):
    _fields_ = (*typed_fields(c_uint64, "cycles longest_gap block_end fault_address"), ("ending", c_uint32))


DescribeBlock = ctypes.CFUNCTYPE(c_bool, c_uint64, c_uint32, c_void_p)

_loading = threading.Lock()


def engine() -> ctypes.CDLL:
    with _loading:
        return _load()


@cache
def _load() -> ctypes.CDLL:
    package = Path(unicorn.__file__).parent
    flags, emulator = [f"-isystem{package / 'include'}"], package / "lib" / "libunicorn.so.2"
    library = load_host_library([Path(__file__).parent / "c"], flags, libraries=[emulator])
    library.machine_open.argtypes = (c_int, c_int, c_int, DescribeBlock)
    library.machine_open.restype = c_void_p
    library.machine_time_in_order.argtypes = (c_void_p, POINTER(PipelineRules), c_int, POINTER(BusShape), c_bool)
    library.machine_time_in_order.restype = c_bool
    library.machine_time_out_of_order.argtypes = (c_void_p, c_void_p)
    library.machine_time_out_of_order.restype = c_bool
    library.machine_arrive.argtypes = (c_void_p, c_int)
    library.machine_profile.argtypes = (c_void_p, c_void_p)
    library.machine_close.argtypes = (c_void_p,)
    library.machine_map.argtypes = (c_void_p, c_uint64, c_uint64, c_uint32, c_void_p)
    library.machine_map.restype = c_bool
    library.machine_watch.argtypes = (c_void_p, c_uint64, c_uint64)
    library.machine_watch.restype = c_bool
    library.machine_add_custom.argtypes = (c_void_p, POINTER(CustomSite), ctypes.c_size_t)
    library.machine_add_custom.restype = c_bool
    library.machine_hook_custom.argtypes = (c_void_p, c_uint64, c_uint64)
    library.machine_hook_custom.restype = c_bool
    library.machine_add_bit_operations.argtypes = (c_void_p,)
    library.machine_add_bit_operations.restype = c_bool
    library.machine_add_detours.argtypes = (c_void_p, c_uint32, c_uint32, POINTER(c_uint32))
    library.machine_set_tables.argtypes = (c_void_p, c_uint32, c_uint32)
    library.machine_add_flash.argtypes = (c_void_p, c_uint32, c_uint32)
    library.machine_add_flash.restype = c_bool
    library.machine_add_counters.argtypes = (c_void_p, c_void_p, c_bool)
    library.machine_reset.argtypes = (c_void_p,)
    library.machine_pace.argtypes = (c_void_p, c_uint64)
    library.machine_record_calls.argtypes = (c_void_p, c_void_p)
    library.machine_set.argtypes = (c_void_p, c_int, c_uint64)
    library.machine_get.argtypes = (c_void_p, c_int)
    library.machine_get.restype = c_uint64
    library.machine_run.argtypes = (
        c_void_p,
        c_uint64,
        c_uint64,
        c_uint64,
        POINTER(Observer),
        POINTER(CallEnd),
        c_void_p,
    )
    return library
