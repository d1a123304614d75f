"""Runs laid out in an image's address space. Targets that differ only in their costs share them."""

from dataclasses import dataclass
from functools import lru_cache

from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator.memory import Snapshot
from cyclescout.native.toolchain.image import Image

_MAX_KEPT_RUNS = 30_000


@dataclass(frozen=True, slots=True)
class PreparedCall:
    call: Call
    registers: tuple[tuple[int, int], ...]
    """Unicorn's number, and the value."""
    stacked: bytes
    """The arguments that the registers cannot hold."""


@dataclass(frozen=True, slots=True)
class LaidOut:
    memory: Snapshot
    calls: tuple[PreparedCall, ...]
    """The timed one is last."""
    output_address: int
    table_bytes: int
    """The first of the constants, which an export keeps with its code."""


@lru_cache(maxsize=2)
def _kept(image: Image) -> dict[Run, LaidOut]:
    return {}


def kept_runs(image: Image) -> dict[Run, LaidOut]:
    if len(kept := _kept(image)) > _MAX_KEPT_RUNS:
        kept.clear()
    return kept
