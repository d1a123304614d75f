import pytest

from tests.support.programs import built, call
from tests.support.rtl import CONSOLE_ADDRESS, CORES, COUNTER_ADDRESS, run_on_rtl
from tests.support.rtl.comparison import EVERY_CLASS, algorithm_runs, builds_for, error_percent


@pytest.fixture(scope="module")
def runs():
    return [*algorithm_runs(operation="public", modulus_bits=512, public_exponent=3, data_bits=64), EVERY_CLASS]


@pytest.mark.parametrize(
    ("core", "build"),
    [(core, build) for core in CORES for build in builds_for(core) if core == "ibex-fast" or build in ("-O2", "-Os")],
)
def test_the_simulator_counts_the_cycles_of_the_rtl(runs, core, build):
    assert [error_percent(core, build, run) for run in runs] == [0] * len(runs)


def test_the_comparison_notices_a_missing_load_use_stall(runs):
    assert error_percent("ibex-fast", "-O0", runs[0], {"timing.load.latency": 1}) > 1


def test_a_program_on_the_rtl_can_print_and_read_the_cycle_counter(handset):
    source = f"""
    unsigned cs_test(void)
    {{
        unsigned before = *(volatile unsigned *){COUNTER_ADDRESS};
        for (const char *text = "hello"; *text; text++)
            *(volatile char *){CONSOLE_ADDRESS} = *text;
        return *(volatile unsigned *){COUNTER_ADDRESS} - before;
    }}"""
    found = run_on_rtl("ibex", built(handset, source), call())
    assert found.console == b"hello"
    assert 5 * 2 < found.returned < found.cycles
