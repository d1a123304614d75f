"""Which function called which in a run, and how deep the stack was at each call."""

import ctypes
from ctypes import POINTER, c_int32, c_uint32, c_uint64
from dataclasses import dataclass, field

import numpy as np

from cyclescout.native.isa.model import Emulation
from cyclescout.native.meters.simulator.engine import typed_fields
from cyclescout.native.toolchain.image import Image

_MAX_CALLS = 1 << 15


@dataclass(frozen=True, slots=True, eq=False)
class Called:
    """All calls of one function from one chain of callers."""

    function: str
    depth_bytes: int
    """The stack in use when it starts."""
    argument: int
    """The first, for the one function whose calls are kept apart by it."""
    callees: list["Called"] = field(default_factory=list)


class _Node(ctypes.Structure):
    _fields_ = (("stack_pointer", c_uint64), *typed_fields(c_uint32, "function argument parent child sibling"))


class _Tree(ctypes.Structure):
    _fields_ = (
        *typed_fields(c_uint64, "code_start halfwords"),
        ("owners", POINTER(c_uint32)),
        ("calls", POINTER(_Node)),
        *typed_fields(c_uint32, "count capacity current running keyed"),
        *typed_fields(c_int32, "stack_register argument_register"),
    )


class CallRecorder:
    """The engine fills its `tree`, which points into memory that the recorder keeps alive."""

    def __init__(self, image: Image, emulation: Emulation, keyed_function: str | None) -> None:
        functions = [definition for definition in image.definitions if definition.is_function]
        self._names = ["", *(function.name for function in functions)]
        start, end = functions[0].address, functions[-1].address + functions[-1].size_bytes
        owners = self._owners = np.zeros((end - start + 1) // 2, np.uint32)
        for number, function in enumerate(functions, 1):
            first = (function.address - start) // 2
            owners[first : first + function.size_bytes // 2] = 2 * number
            owners[first] = 2 * number + 1
        self.tree = _Tree(
            code_start=start,
            halfwords=len(owners),
            owners=owners.ctypes.data_as(POINTER(c_uint32)),
            calls=(_Node * _MAX_CALLS)(_Node(stack_pointer=(1 << 64) - 1)),
            count=1,
            capacity=_MAX_CALLS,
            keyed=self._names.index(keyed_function or ""),
            stack_register=emulation.registers[emulation.stack_pointer],
            argument_register=emulation.registers[emulation.arguments[0]],
        )

    def outermost_calls(self) -> list[Called]:
        """Each counts its stack from 0."""
        found, tops = [Called("", 0, 0)], [0]
        for node in self.tree.calls[1 : self.tree.count]:
            tops.append(tops[node.parent] or node.stack_pointer)
            found.append(Called(self._names[node.function], tops[-1] - node.stack_pointer, node.argument))
            found[node.parent].callees.append(found[-1])
        return found[0].callees
