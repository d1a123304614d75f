"""The most stack that linked code can use, from its frames and its calls alone."""

import re
from collections.abc import Iterable
from functools import cache

from cyclescout.native.toolchain.image import Definition, Image

_CALL_THROUGH_REGISTER = {
    "arm": re.compile(rb"(?=[\x80-\xf8]\x47)"),
    "riscv": re.compile(rb"(?=\xe7[\x00\x80][\x00-\x0f]\x00|[\x02\x82][\x90-\x9f])"),
}
"""BLX, and JALR in both its sizes. A constant that looks like one only raises the bound."""


def stack_bound_bytes(image: Image, family: str, entries: Iterable[str], pointed_to: Iterable[str]) -> int:
    """For code without recursion or tail calls, where a call through a pointer reaches only `pointed_to`.

    A chain of calls is a row of direct stretches, each but the last ending in such a call, and no function comes twice.
    """

    @cache
    def direct(name: str) -> int:
        return image.compilation.frame_bytes[name] + max(map(direct, image.callees(name)), default=0)

    @cache
    def until_pointer(name: str) -> int:
        """0 if it never calls through one."""
        below = max(map(until_pointer, image.callees(name)), default=0)
        return (
            image.compilation.frame_bytes[name] + below
            if below or _calls_pointer(image, image.by_name[name], family)
            else 0
        )

    entries, pointed_to = list(entries), list(pointed_to)
    last = max((direct(name) - until_pointer(name) for name in pointed_to), default=0)
    through = sum(map(until_pointer, pointed_to)) + last
    return max((max(direct(name), until_pointer(name) + through) for name in entries), default=0)


def _calls_pointer(image: Image, function: Definition, family: str) -> bool:
    code = image.read(function.address, function.size_bytes)
    return any(found.start() % 2 == 0 for found in _CALL_THROUGH_REGISTER[family].finditer(code))
