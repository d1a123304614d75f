"""What this computer's processor offers."""

import platform
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cyclescout.common.errors import InputError

_ALWAYS = frozenset({"multiply", "long-multiply", "divide", "vector-128"})
"""SSE2 is part of x86-64, and NEON of AArch64."""
_X86_FLAGS = {"avx2": "-mavx2", "bmi1": "-mbmi", "bmi2": "-mbmi2", "movbe": "-mmovbe"}


@dataclass(frozen=True)
class Processor:
    machine: str
    model: str
    compiler_flags: tuple[str, ...]
    capabilities: frozenset[str]


@cache
def this_processor() -> Processor:
    return read_processor(platform.machine(), Path("/proc/cpuinfo").read_text())


def read_processor(machine: str, cpuinfo: str) -> Processor:
    """The kernel lists a feature only if it also saves that feature's registers."""
    facts = {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in cpuinfo.splitlines())}
    model = facts.get("model name") or f"{machine} part {facts.get('CPU part', 'unknown')}"
    if machine == "aarch64":
        return Processor(machine, model, (), _ALWAYS)
    if machine != "x86_64":
        raise InputError(f"The target host needs an x86_64 or aarch64 processor, and this is {machine}.")
    features = facts.get("flags", "").split()
    flags = tuple(flag for feature, flag in _X86_FLAGS.items() if feature in features)
    return Processor(machine, model, flags, _ALWAYS | {"vector-256"} if "avx2" in features else _ALWAYS)
