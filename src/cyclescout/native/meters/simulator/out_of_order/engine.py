"""The structs of c/out_of_order, as ctypes sees them."""

import ctypes
from ctypes import c_bool, c_int32, c_uint8, c_uint16, c_uint32
from enum import IntEnum

from cyclescout.native.meters.simulator.engine import CacheShape, typed_fields

NO_RESULT = 32
MAX_CLASSES = 256


class Unit(IntEnum):
    ALU = 0
    MULTIPLIER = 1
    HALF_MULTIPLIER = 2
    MEMORY_PORT = 3
    ROTATOR = 4
    MEMORY_BUS = 5
    SBOX_PORT = 6


class Role(IntEnum):
    COMPUTE = 0
    LOAD = 1
    STORE = 2
    SBOX = 3
    SBOX_SYNC = 4
    BRANCH = 5
    JUMP = 6
    INDIRECT_JUMP = 7


class Operation(ctypes.Structure):
    _fields_ = (
        ("address", c_uint32),
        ("offset", c_int32),
        ("site", c_uint32),
        *typed_fields(c_uint16, "base_sample result_sample"),
        ("sources", c_uint8 * 4),
        ("results", c_uint8 * 2),
        *typed_fields(c_uint8, "timing_class role size_bytes sbox_cache"),
    )


class SamplePoint(ctypes.Structure):
    _fields_ = typed_fields(c_uint32, "address unicorn_register")


class BlockHead(ctypes.Structure):
    _fields_ = (
        *typed_fields(c_uint32, "count sample_count"),
        ("routine", c_int32),
        *typed_fields(c_bool, "starts_routine ends_in_call"),
    )


class Claim(ctypes.Structure):
    _fields_ = typed_fields(c_uint8, "unit pool share capacity issues")


class ClassCost(ctypes.Structure):
    _fields_ = (*typed_fields(c_uint16, "latency held"), ("claim", Claim))


class HierarchyShape(ctypes.Structure):
    _fields_ = (
        *typed_fields(CacheShape, "instructions data level2"),
        *typed_fields(c_uint32, "level2_latency latency bus_cycles"),
        *typed_fields(c_bool, "is_perfect prefetches starts_warm"),
    )


class CoreShape(ctypes.Structure):
    _fields_ = (
        *typed_fields(c_uint32, "fetch_width fetch_blocks issue_width window load_store_queue"),
        *typed_fields(c_uint32, "predictor predictor_entries mispredict_penalty sbox_caches calendar_cycles"),
        ("waits_for_store_addresses", c_bool),
        ("sbox_cache_cost", ClassCost),
        ("costs", ClassCost * MAX_CLASSES),
        ("memory", HierarchyShape),
    )
