"""Compiles in the background, since planning and fitting a calibration leave all cores but one idle."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context

from cyclescout.common.progress import Progress
from cyclescout.explorer.platforms.platform import Platform
from cyclescout.native.library import Build
from cyclescout.native.meters.simulator.engine import engine as simulator_engine
from cyclescout.native.tracer.engine import engine as tracer_engine


@contextmanager
def compiling(platform: Platform, builds: Sequence[Build], progress: Progress) -> Iterator[Callable[[Build], None]]:
    """Gives a function that waits until a build can be traced."""
    first, *later = dict.fromkeys(builds)
    if not platform.simulator:
        # A compiler would disturb this computer's measurements.
        platform.compile(builds, progress)
        yield lambda build: None
        return
    pool = ThreadPoolExecutor(1)

    def start(work: Callable[..., object], *arguments: object) -> Future[object]:
        return pool.submit(copy_context().run, work, *arguments)

    pending = {first: start(tracer_engine, first)}
    # Whoever needs these two waits for them, and meets any error of theirs again.
    start(platform.simulator.image_of, first)
    start(simulator_engine)
    pending |= {build: start(platform.compile, [build]) for build in later}
    count = len(pending)

    def wait_for(build: Build) -> None:
        if future := pending.pop(build, None):
            progress("compile", count - len(pending) - 1, count)
            future.result()
            progress("compile", count - len(pending), count)

    try:
        yield wait_for
    finally:
        pool.shutdown(cancel_futures=True)
