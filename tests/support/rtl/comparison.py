"""The builds and programs on which the simulator is compared with the RTL."""

from functools import cache
from pathlib import Path

from cyclescout.common.documents import validate
from cyclescout.explorer.spaces import SPACES
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target, with_fields
from tests.support.images import build_image
from tests.support.rtl import CORES, run_on_rtl

BUILDS = {
    "-O0": ({"optimisation": "O0"}, ()),
    "-O2": ({}, ()),
    "-Os": ({"optimisation": "Os"}, ()),
    "unrolled": ({"optimisation": "O3"}, ('-DCS_UNROLL=_Pragma("GCC unroll 16")',)),
    "without M": ({"isa": "rv32i"}, ()),
    "compressed": ({"isa": "rv32imc"}, ()),
}
EVERY_CLASS = Run(Call("cs_every_class", (Buffer(64, bytes(range(1, 65))),)), label="every class")


def builds_for(core):
    """PicoRV32 is built without its decoder for compressed instructions."""
    return [build for build in BUILDS if build != "compressed" or CORES[core].design == "ibex"]


def algorithm_runs(**stage_fields):
    """One program for each of the five algorithms, with the ways of CRT and caching spread over them."""
    space = SPACES["rsa-blocks"]
    task = space.task(validate(space.stage_type, {"name": "rtl", "space": space.name, **stage_fields}, "RTL"), 1)
    choices = zip(("none", "src", "mrc", "none", "mrc"), ("none", "pre-me", "none", "intra-mm", "none"), strict=True)
    return [
        task.run(space.configuration({**space.conventional, "algorithm": number, "crt": crt, "cache": cached}))
        for number, (crt, cached) in enumerate(choices, 1)
    ]


@cache
def _image(build):
    fields, flags = BUILDS[build]
    return build_image(
        with_fields(load_target("ibex"), fields),
        [*PAPER_RSA.sources, Path(__file__).with_name("mix.S")],
        flags,
        PAPER_RSA,
    )


def error_percent(core, build, run, changes=None):
    """Of the core's target, or of one with changes. Both sides check the result against the oracle's."""
    target = with_fields(load_target(CORES[core].target), BUILDS[build][0] | (changes or {}))
    simulated, real = Simulator(target, _image(build)).simulate(run), run_on_rtl(core, _image(build), run)
    assert run.output or simulated.returned == real.returned
    return 100 * abs(simulated.cycles / real.cycles - 1)
