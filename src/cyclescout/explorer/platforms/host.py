"""The target `host`. Whichever computer does the work answers for it, so a queued job keeps none of its facts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from cyclescout.common.documents import Document, Prose
from cyclescout.explorer.platforms.platform import Platform, TimedRun
from cyclescout.native.calls import Run

if TYPE_CHECKING:
    from cyclescout.native.meters.host import HostMeter


def _meter() -> "HostMeter":
    # It brings numpy and the tracer, which a command for another target may not need.
    from cyclescout.native.meters.host import HostMeter

    return HostMeter()


class Host(Document):
    name: Literal["host"]
    description: Prose = "This computer, measured with its own counter. It alone runs vector code."

    @property
    def capabilities(self) -> frozenset[str]:
        return _meter().capabilities

    @property
    def clock_hz(self) -> int:
        return _meter().clock_hz

    @property
    def energy_pj_per_cycle(self) -> None:
        return None


HOST = Host(name="host")


class ThisComputer(Platform):
    summary, basis = "this computer, which is measured", "measured"
    meter: "HostMeter"
    word_bytes = 8
    fewest_leaders = 16
    """Measuring is quick, and adding up routines' cycles is rough on a core that overlaps them."""

    def __init__(self, host: Host) -> None:
        self.target, self.meter = host, _meter()

    @classmethod
    def timing_words(cls, table: Mapping[str, Any]) -> str:
        return f"Cycles are measured on {table['description']}, and vary with its other work."

    @property
    def table(self) -> dict[str, Any]:
        return super().table | {"description": f"{self.meter.processor.model} ({self.meter.processor.machine})"}

    def time(self, run: Run, cycle_limit: int) -> TimedRun:
        reading = self.meter.measure(run)
        return TimedRun(reading.cycles, reading.spread_cycles)
