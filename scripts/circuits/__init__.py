"""Searches for small gate circuits that compute S-boxes. `anneal.c` says how."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cyclescout.native.toolchain.host import load_host_library

_INPUTS, _OUTPUTS, _ROWS = 6, 4, 64
_FIRST_GATE = _INPUTS + 1
_OPERATIONS = ("{} & {}", "{} | {}", "{} ^ {}", "{} & ~{}")


@dataclass(frozen=True)
class Circuit:
    gates: tuple[str, ...]
    """Expressions over the inputs x0, x1, … and the earlier gates t0, t1, …, valid both in C and in Python."""
    outputs: tuple[str, ...]
    """Their names. Inputs and outputs count from the least significant bit."""


def search(sbox: Sequence[int], seed: int, steps: int) -> Circuit:
    """For a table of 16 or 64 nibbles. The same arguments give the same circuit."""
    rows = [row % len(sbox) for row in range(_ROWS)]
    # An input that the S-box lacks repeats one that it has.
    bits = [bit % (len(sbox).bit_length() - 1) for bit in range(_INPUTS)]
    inputs, outputs = _truth_tables(rows, bits), _truth_tables([sbox[row] for row in rows], range(_OUTPUTS))
    found = ctypes.create_string_buffer(1024)
    _library().anneal(found, inputs, outputs, ctypes.c_uint64(seed), ctypes.c_uint64(steps))

    signals, wiring = found.raw[0], found.raw[1 + _OUTPUTS :]
    names = [*(f"x{bit}" for bit in bits), "ones", *(f"t{number}" for number in range(signals - _FIRST_GATE))]
    gates = (wiring[3 * signal : 3 * signal + 3] for signal in range(_FIRST_GATE, signals))
    return Circuit(
        tuple(_expression(operation, names[left], names[right]) for operation, left, right in gates),
        tuple(names[signal] for signal in found.raw[1 : 1 + _OUTPUTS]),
    )


def _truth_tables(values: Sequence[int], bits: Sequence[int]) -> "ctypes.Array[ctypes.c_uint64]":
    tables = [sum((value >> bit & 1) << row for row, value in enumerate(values)) for bit in bits]
    return (ctypes.c_uint64 * len(tables))(*tables)


def _expression(operation: int, left: str, right: str) -> str:
    if "ones" in (left, right):
        return f"~{right if left == 'ones' else left}"
    return _OPERATIONS[operation].format(left, right)


@cache
def _library() -> ctypes.CDLL:
    return load_host_library([Path(__file__).parent])
