"""The instruction-set simulator: Unicorn executes the compiled code, and our timing model counts its cycles."""

from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Final

from cyclescout.common.cache import digest, folder_digest
from cyclescout.native import isa
from cyclescout.native.calls import Run
from cyclescout.native.meters import Simulation
from cyclescout.native.meters.simulator.costing import BlockCoster
from cyclescout.native.meters.simulator.machine import Machine
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.firmware import library_image
from cyclescout.native.toolchain.image import Image

DEFAULT_CYCLE_LIMIT = 10**10


class Simulator:
    """Runs the library, or another image, on a target. Threads may share it: each gets a machine of its own."""

    basis: Final = "simulated"

    def __init__(self, target: Target, image: Image | None = None) -> None:
        self.target = target
        self.image = image or library_image(target)
        self._coster = BlockCoster(target, self.image)
        self._idle: SimpleQueue[Machine] = SimpleQueue()

    @cached_property
    def fingerprint(self) -> str:
        code = (folder_digest(Path(path).parent, ".c", ".h", ".py") for path in (__file__, isa.__file__))
        return digest(self.target.cycle_determinants, self.image.digest, *code)

    def simulate(self, run: Run, cycle_limit: int = DEFAULT_CYCLE_LIMIT) -> Simulation:
        try:
            machine = self._idle.get_nowait()
        except Empty:
            machine = Machine(isa.INSTRUCTION_SETS[self.target.isa], self.image, self._coster)
        # A machine whose run failed is dropped, with whatever state that left.
        simulation = machine.run(run, cycle_limit)
        self._idle.put(machine)
        return simulation

    def cycles(self, run: Run) -> int:
        return self.simulate(run).cycles
