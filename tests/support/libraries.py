"""Tuning a library without exploring our own code first."""

from pathlib import Path
from types import SimpleNamespace

from cyclescout.common.progress import silent
from cyclescout.explorer import Options, Workload, load_workload
from cyclescout.explorer.pipeline.alternatives import Question
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.platforms.kinds import platform_of
from cyclescout.explorer.results.limits import Limits
from cyclescout.families.libraries.tuning import tuned
from tests.support.packages import require

TOY = Path(__file__).parents[1] / "families" / "libraries" / "toy"
STREAM = {"name": "stream", "space": "chacha20", "message_bytes": 256}


def workload_of(*stages):
    return Workload.model_validate({"name": "made-up", "stages": stages})


def require_gccs():
    require("gcc-arm-none-eabi", "arm-none-eabi-gcc")
    require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")


def tune(library, workload, target="ibex", **chosen):
    """The first of our rows stands in for the winner."""
    require_gccs()
    platform, options = platform_of(target), Options(**chosen)
    stages = list_candidates(load_workload(workload) if isinstance(workload, str) else workload, options)
    firsts = {own.stage.name: own.configurations[0] for own in stages}
    ours = {
        name: SimpleNamespace(
            winner=SimpleNamespace(config=row.config, parameters=row.parameters, cycles=10**6), held_ram_bytes=0
        )
        for name, row in firsts.items()
    }
    limits = Limits.on(platform.table, platform.target.clock_hz, options)
    return tuned(library, Question(stages, ours, platform, options, limits, None, silent))
