"""What the timing of one of the user's functions found, and what that says to a person."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from pydantic import computed_field

from cyclescout.common import units
from cyclescout.explorer.platforms.simulated import SimulatedCore
from cyclescout.explorer.results import Verdict

DEFAULT_MAX_CYCLES = 10**9


@dataclass(frozen=True, slots=True)
class TimedCall:
    function: str
    arguments: tuple[str, ...] = ()
    """Each is a number, or a symbol that stands for its address."""
    setup: tuple[str, ...] = ()
    """Functions to call first, untimed."""
    max_cycles: int = DEFAULT_MAX_CYCLES
    expect: str | None = None
    """What the function must return, written as an argument is."""

    def __str__(self) -> str:
        return f"{self.function}({', '.join(self.arguments)})"


@dataclass(frozen=True, slots=True)
class MeasurementProvenance:
    """All that is needed to repeat it, but for the program, which may hold secrets."""

    call: TimedCall
    file_name: str
    sha256: str
    target: dict[str, Any]
    """What its TOML file would say."""
    cyclescout_version: str


@dataclass(frozen=True, slots=True)
class FunctionProfile:
    """A function's own share, without that of the functions that it called."""

    name: str
    calls: int
    cycles: int
    instructions: int
    code_bytes: int | None = None


@dataclass(frozen=True)
class Measurement:
    """The JSON of version 0.1.0 has none of the fields after `basis`, and no size of a function."""

    function: str
    target: str
    cycles: int
    instructions: int
    returned: int
    """The first result register, without a sign."""
    milliseconds: float
    estimated_energy_uj: float | None
    """Where the target has an energy per cycle."""
    stack_bytes: int
    functions: tuple[FunctionProfile, ...]
    """The costliest first."""
    basis: Literal["simulated"] = "simulated"
    code_bytes: int | None = field(default=None, kw_only=True)
    """Of the functions that ran."""
    flash_bytes: int | None = field(default=None, kw_only=True)
    static_ram_bytes: int | None = field(default=None, kw_only=True)
    """Both of the whole program: what `size` gives as text and data, and as data and bss."""
    as_expected: bool | None = field(default=None, kw_only=True)
    """Whether it returned what it must. None if that was not stated."""
    provenance: MeasurementProvenance | None = field(default=None, kw_only=True)

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def verdict(self) -> Verdict:
        cost = f"{self.cycles:,} cycles, {units.duration(self.milliseconds)} (simulated)"
        headline = f"{self.function} on {self.target} takes {cost}."
        return Verdict(
            standing="unchecked" if self.as_expected is None else "as-expected" if self.as_expected else "wrong-result",
            headline=f"{headline} {self.return_words}" if self.as_expected is False else headline,
            answer=tuple(self._answer()),
            asked=tuple(self._asked()),
            caveats=tuple(self._caveats()),
            trust=tuple(self._trust()),
        )

    @property
    def return_words(self) -> str:
        said = f"It returned {self.returned} ({self.returned:#x})"
        if self.as_expected is None or not self.provenance:
            return f"{said}."
        return f"{said}, as expected." if self.as_expected else f"{said}, and not {self.provenance.call.expect}."

    def share_of(self, function: FunctionProfile) -> float:
        return function.cycles / self.cycles

    def _answer(self) -> Iterator[str]:
        if self.as_expected is not False:
            yield self.return_words
        yield f"It ran {units.counted(self.instructions, 'instruction')} and wrote {self.stack_bytes:,} bytes of stack."
        if self.functions[1:]:
            costliest = self.functions[0]
            yield f"{costliest.name} takes most, {units.percent(100 * self.share_of(costliest))} of the cycles."
        if self.code_bytes is not None:
            yield (
                f"The code that ran is {self.code_bytes:,} bytes; the whole program has {self.flash_bytes:,} bytes of "
                f"flash and {self.static_ram_bytes:,} bytes of static RAM."
            )
        if self.estimated_energy_uj is not None:
            yield f"It needs an estimated {self.estimated_energy_uj:,.4g} µJ."

    def _asked(self) -> Iterator[str]:
        if made := self.provenance:
            after = f", after {units.listed(made.call.setup)}" if made.call.setup else ""
            yield f"{made.call} of {made.file_name} at {units.megahertz(made.target['clock_hz'])}{after}."

    def _caveats(self) -> Iterator[str]:
        if self.as_expected is None:
            yield "No return value was expected, so a call that fails early would only look fast."
        yield "This is one call with these arguments; others may take more time or stack."
        yield "Interrupts, peripherals and the heap's size are not counted."

    def _trust(self) -> Iterator[str]:
        yield "The cycles are simulated, instruction by instruction."
        if made := self.provenance:
            yield SimulatedCore.timing_words(made.target)
            if assumed := list(made.target.get("assumed", ())):
                yield f"These figures of the chip are assumed: {units.listed(assumed)}."
            if any(made.target.get(cache, {}).get("size_bytes") for cache in ("instruction_cache", "data_cache")):
                yield f"The caches hold only what {'the set-up' if made.call.setup else 'the call itself'} brought."
