"""The meter that runs the library on this computer, and reads its counter."""

from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Final

from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import MismatchError
from cyclescout.native.calls import Run
from cyclescout.native.library import Build
from cyclescout.native.meters.host.build import host_build, host_flags
from cyclescout.native.meters.host.memory import HostMemory
from cyclescout.native.meters.host.processor import this_processor
from cyclescout.native.meters.host.stopwatch import Reading, call_once, find_clock_hz, read
from cyclescout.native.toolchain.compiler import zig_version
from cyclescout.native.toolchain.image import Image

__all__ = ["HostMeter", "Reading"]

_FEWEST_SAMPLES = 7


class HostMeter:
    basis: Final = "measured"

    def __init__(self) -> None:
        self.processor = this_processor()
        self.capabilities = self.processor.capabilities

    @cached_property
    def fingerprint(self) -> str:
        own_code = folder_digest(Path(__file__).parent, ".c", ".py")
        return digest(self.processor.model, *host_flags(self.processor), zig_version(), own_code)

    @property
    def clock_hz(self) -> int:
        """Found once for each model of processor. It only turns cycles into time."""
        return int(FileCache().fetch("clocks", digest(self.processor.model), lambda: b"%d" % find_clock_hz()))

    def image_of(self, build: Build) -> Image:
        return host_build(self.processor, build).image

    def cycles(self, run: Run) -> int:
        """For calibration, whose thousands of calls each get few samples."""
        return self.measure(run, most_samples=31, seconds=0.002).cycles

    def measure(self, run: Run, most_samples: int = 1001, seconds: float = 0.1) -> Reading:
        """With warm caches. The output is checked against the oracle's."""
        memory = HostMemory(run, host_build(self.processor, run.build).library)
        *prelude, work = memory.calls
        for call in prelude:
            call_once(call)
        initial, start = memory.writable.copy(), perf_counter()
        call_once(work)
        samples = min(most_samples, max(_FEWEST_SAMPLES, int(seconds / (perf_counter() - start))))
        reading = read(work, samples, memory.writable, initial)
        if run.expected is not None and memory.output(len(run.expected)) != run.expected:
            raise MismatchError(f"{run.label or run.call.routine} gave a wrong result on this computer.")
        return reading
