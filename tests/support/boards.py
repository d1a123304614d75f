"""Boards for the tests and benchmarks: the exported bench on Ibex's RTL, and a log made with the simulator."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.explorer import load_target, plan_bench
from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from tests.support.images import build_image
from tests.support.rtl import CONSOLE_ADDRESS, COUNTER_ADDRESS, run_on_rtl

SMALL_BITS = 512
OVERHEAD_CYCLES = 11

# The counter starts so that it wraps early in the bench.
_FIRMWARE = f"""
#include "cs_bench.h"
int main(void);
uint32_t cs_bench_cycles(void) {{ return *(volatile uint32_t *){COUNTER_ADDRESS:#x} - 3000000u; }}
void cs_bench_print(const char *text) {{ while (*text) *(volatile char *){CONSOLE_ADDRESS:#x} = *text++; }}
int main(void) {{ return (int)cs_bench_run(); }}
"""


def build_bench(bench, target, *flags):
    """From the exported files alone, with warnings as errors."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        bench.write(folder)
        (folder / "main.c").write_text(_FIRMWARE)
        return build_image(load_target(target), sorted(folder.rglob("*.c")), [f"-I{folder / 'library'}", *flags])


def log_from_rtl(bench):
    ran = run_on_rtl("ibex", build_bench(bench, "ibex", "-DCS_BENCH_TRIES=1"), Run(Call("main", ())))
    assert ran.returned == 0
    return ran.console


@cache
def simulated_log(space="rsa-blocks", key_bits=SMALL_BITS):
    return log_of(plan_bench(space, key_bits))


def log_of(bench):
    """What a board with the handset's timing would print."""
    simulator = Simulator(load_target("handset"))
    runs = [*(stimulus.run for stimulus in bench.stimuli), *bench.operations]
    # An empty function's return takes three cycles there.
    cycles = [3, *map(simulator.cycles, runs)]
    lines = (
        f"{bench.id},{call},{routine},{count + OVERHEAD_CYCLES},ok"
        for call, (routine, count) in enumerate(zip(bench.routines, cycles, strict=True))
    )
    return "\n".join(["# compiler: Test C 1.0", "bench,call,routine,cycles,result", *lines, "# done", ""])
