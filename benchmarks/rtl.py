"""The simulator against the RTL of PicoRV32 and Ibex: all five algorithms, in every build, on each configuration."""

from functools import partial

from benchmarks.figures import Figure
from cyclescout.common.parallel import parallel_map
from tests.support.rtl import CORES
from tests.support.rtl.comparison import EVERY_CLASS, algorithm_runs, builds_for, error_percent


def measure():
    # Verilator runs a few million cycles a second, which rules out private exponents.
    runs = algorithm_runs(operation="public", modulus_bits=1024, public_exponent=32771, data_bits=128)
    for core in CORES:
        for build in builds_for(core):
            errors = [error_percent(core, build, EVERY_CLASS), *parallel_map(partial(error_percent, core, build), runs)]
            yield Figure(f"{core}, {build}: worst error against the RTL", max(errors), "%", at_most=0.1)
