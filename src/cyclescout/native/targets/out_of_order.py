"""The `[out_of_order]` table of a target. A limit that is not stated is lifted, and is None here."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from cyclescout.common.documents import Document
from cyclescout.common.quantities import BYTES
from cyclescout.native.targets.fields import Cache, Cycles, Stall, power_of_two


def _lifted_by(word: str, otherwise: str) -> BeforeValidator:
    """TOML has no null, and a target must be able to lift a limit that it inherits."""

    def read(stated: object) -> object:
        if isinstance(stated, str) and stated != word:
            raise ValueError(f'expected {otherwise}, or "{word}"')
        return None if stated == word else stated

    return BeforeValidator(read)


_OR_UNLIMITED = _lifted_by("unlimited", "a whole number")
_OR_PERFECT = _lifted_by("perfect", "a table")
PerCycle = Annotated[Annotated[int, Field(strict=True, ge=1, le=64)] | None, _OR_UNLIMITED]
Entries = Annotated[Annotated[int, Field(strict=True, ge=1, le=1 << 16)] | None, _OR_UNLIMITED]


class Units(Document):
    """How many of each kind there are. A class of instructions holds its unit for its `cycles`."""

    alu: PerCycle = None
    """Arithmetic, logic, shifts, branches and jumps."""
    multiplier: PerCycle = None
    """Multiplications and divisions."""
    split_multiplier: StrictBool = False
    """Whether each multiplier can take two of `mulw` and `mulmod` at once."""
    memory_port: PerCycle = None
    rotator: PerCycle = None
    """Rotates and permutations."""


class SboxCaches(Document):
    """Each holds one table. Without any, SBOX reads the data cache."""

    count: Annotated[int, Field(strict=True, ge=0, le=4)] = 0
    ports: PerCycle = None
    latency: Cycles = 1


class Branches(Document):
    predictor: Literal["static", "bimodal", "gshare"] = "bimodal"
    entries: Annotated[int, Field(strict=True, ge=1, le=1 << 16), AfterValidator(power_of_two)] = 2048
    mispredict_penalty: Stall
    """Cycles from when a mispredicted branch completes until the instruction after it can issue."""


class Level2(Cache):
    """It serves both first-level caches."""

    size_bytes: Annotated[int, Field(strict=True, ge=0, le=1 << 24), BYTES] = 0
    ways: Annotated[int, Field(strict=True, ge=1, le=64)] = 4
    latency: Stall = 0
    """Further cycles for a line that comes from it."""


class Memory(Document):
    """What stands behind the target's `instruction_cache` and `data_cache`."""

    latency: Stall
    """Further cycles for a line that no cache has."""
    bus_cycles: Stall = 0
    """How long such a line keeps the next from being asked for."""
    prefetch: StrictBool = False
    """Whether the data cache asks for the next line after a miss, and after the first use of a line so fetched."""
    level2: Level2 = Level2()


class OutOfOrder(Document):
    """It makes the core a superscalar one that issues out of order. Where it says "unlimited" or "perfect", or
    nothing, that limit is lifted."""

    fetch_width: PerCycle = None
    """Instructions that enter the window in a cycle."""
    fetch_blocks: PerCycle = None
    """How many stretches of code they may come from. A stretch ends with a taken branch or a jump."""
    issue_width: PerCycle = None
    """Instructions that issue in a cycle, and that retire in one."""
    window: Entries = None
    """Instructions between fetch and retirement."""
    load_store_queue: Entries = None
    """Loads and stores among them."""
    aliasing: Literal["conservative", "perfect"] = "perfect"
    """Whether a load waits for the addresses of all earlier stores, or only for the stores that it reads from."""
    start: Literal["warm", "cold"] = "warm"
    """Whether a place in a cache or the predictor that a run has not used yet counts as a hit, or as empty."""
    units: Units = Units()
    sbox_caches: SboxCaches = SboxCaches()
    branches: Annotated[Branches | None, _OR_PERFECT] = None
    memory: Annotated[Memory | None, _OR_PERFECT] = None
