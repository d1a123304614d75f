import random
import re

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import BoardFacts, Options, explore, import_logs, load_workload
from cyclescout.explorer.platforms.boards.importing import review
from cyclescout.explorer.platforms.boards.needs import NeededBench, benches_for, can_run
from cyclescout.explorer.platforms.boards.schema import Readings
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from tests.support.boards import SMALL_BITS, simulated_log

CLOCK_HZ = 64_000_000


def imported(change, bench=(), **facts):
    log = re.sub(r",(\d+),ok", lambda found: f",{change(int(found[1]))},ok", simulated_log(*bench))
    return import_logs({"log": log.encode()}, BoardFacts(name="board", clock_hz=CLOCK_HZ, **facts))


def counter(*, hz=CLOCK_HZ, bits=32, declared_bits=None, step=1, slowdown=1):
    """What cs_bench.c prints with it: the least of three masked differences, each from a moment of its own."""
    moments = random.Random(1)

    def difference(cycles):
        start = moments.randrange(1 << 50)
        before, after = (step * (moment * hz // CLOCK_HZ) % 2**bits for moment in (start, start + cycles * slowdown))
        return (after - before) % 2 ** (declared_bits or bits)

    return lambda cycles: min(difference(cycles) for _ in range(3))


REFUSED = {
    "16 bits": ({"bits": 16}, "wraps: .* 16 bits hold"),
    "24 bits on a slow core": ({"bits": 24, "slowdown": 31}, "wraps: .* 24 bits hold"),
    "32 bits on a very slow core": ({"slowdown": 7001}, "counter of cs_bench_cycles"),
    "16 bits taken for 32": ({"bits": 16, "declared_bits": 32}, "went backwards .* CS_BENCH_COUNTER_BITS"),
    "16 bits, down": ({"bits": 16, "step": -1}, "must count up"),
    "24 bits, down": ({"bits": 24, "step": -1}, "must count up"),
    "24 bits, down, taken for 32": ({"bits": 24, "step": -1, "declared_bits": 32}, "must count up"),
    "32 kHz": ({"hz": 32_768}, "counter of cs_bench_cycles is too slow"),
    "1 MHz": ({"hz": 10**6}, "counter of cs_bench_cycles is too slow"),
    "microseconds times the clock": ({"hz": 10**6, "step": 64}, "too slow: it moves once in 64 cycles"),
    "an eighth of the clock, unsaid": ({"hz": CLOCK_HZ // 8}, "slower than the core.*--counter-hz"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_counter_that_cannot_time_the_calls_is_named(kind):
    traits, message = REFUSED[kind]
    read, jitter = counter(**traits), random.Random(2)
    with pytest.raises(InputError, match=message):
        imported(lambda cycles: read(cycles) + (jitter.randrange(2) if "slowdown" in traits else 0))


def test_a_routine_that_wraps_alike_in_every_reading_is_found():
    assert imported(int, ("blowfish", 128)).warnings == ()
    with pytest.raises(InputError, match=r"wraps: .* 16 bits hold"):
        imported(counter(bits=16), ("blowfish", 128))


def test_a_slow_counter_is_refused_even_if_its_frequency_is_given():
    with pytest.raises(InputError, match="moves once in 64 cycles"):
        imported(counter(hz=10**6), counter_hz="1 MHz")


@pytest.mark.parametrize("hz", [CLOCK_HZ // 4, 3 * CLOCK_HZ // 2])
def test_a_counter_at_another_frequency_gives_the_cores_cycles(hz):
    true_cycles = [int(count) for count in re.findall(r",(\d+),ok", simulated_log())]
    report = imported(counter(hz=hz, bits=24), counter_hz=hz)
    checks = report.benches[0].checks
    assert [check.estimated_cycles for check in checks] == pytest.approx(true_cycles[-len(checks) :], rel=0.02)
    assert report.board.clock_hz == CLOCK_HZ


def test_wrapped_readings_in_a_boards_file_open_but_rank_nothing():
    board = imported(int).board
    (sound,) = board.readings
    wrapped = Readings(bench=sound.bench, cycles=[count % 2**16 for count in sound.cycles])
    board = board.model_copy(update={"readings": [wrapped]})
    assert "wraps" in review(board).warnings[0]
    with pytest.raises(InputError, match="wraps"):
        explore("ssl-handset", board, Options(bits=SMALL_BITS))


def test_a_workload_names_the_benches_that_it_needs():
    board, workload = imported(int).board, load_workload("ssl-handset")
    assert benches_for(load_workload("rsa"), Options(bits=3072)) == [
        NeededBench("modern", ParameterSet("rsa-3072", 3072))
    ]
    assert benches_for(workload) == [NeededBench("rsa-blocks", ParameterSet("rsa-1024", 1024))]
    assert can_run(board, workload, Options(bits=SMALL_BITS))
    assert not can_run(board, workload)
