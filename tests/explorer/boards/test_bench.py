import re
import subprocess
from collections import Counter
from dataclasses import replace

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import BoardFacts, Options, explore, import_logs, load_target, plan_bench, simulate
from cyclescout.native.meters.board.log import read_log
from cyclescout.native.toolchain.compiler import STRICT_FLAGS
from tests.support.boards import SMALL_BITS, log_from_rtl
from tests.support.packages import require

FACTS = BoardFacts(name="board", clock_hz=10**8)
# Every second reading of this counter is across its wrap.
HOST_MAIN = """
#include <stdio.h>
#include "cs_bench.h"
uint32_t cs_bench_cycles(void) { static unsigned reads; return reads++ % 2 ? 4 : UINT32_MAX - 2; }
void cs_bench_print(const char *text) { fputs(text, stdout); }
int main(void) { return cs_bench_run() != 0; }
"""


@pytest.fixture(scope="module")
def bench():
    return plan_bench("rsa-blocks", SMALL_BITS)


@pytest.fixture(scope="module")
def run_on_host(bench, tmp_path_factory):
    """Builds the exported files with the system's GCC. A replacement stands in for one of the library's files."""
    require("gcc")
    folder = tmp_path_factory.mktemp("bench")
    bench.write(folder)
    (folder / "main.c").write_text(HOST_MAIN)
    gcc = ["gcc", *STRICT_FLAGS, "-Wno-unknown-pragmas", "-Ilibrary", "-fsanitize=address"]
    sources = {path: folder / f"{number}.o" for number, path in enumerate(folder.glob("library/*/*.c"))}
    for source, output in sources.items():
        subprocess.run([*gcc, "-c", source, "-o", output], cwd=folder, check=True)

    def run(*flags, replacing=None):
        parts = [output for source, output in sources.items() if source != folder / "library" / str(replacing)]
        subprocess.run([*gcc, *flags, "main.c", "cs_bench.c", *parts, "-o", "bench"], cwd=folder, check=True)
        return subprocess.run([folder / "bench"], capture_output=True)

    run.folder = folder
    return run


def test_the_bench_builds_with_gcc_and_times_every_call_across_a_wrap(bench, run_on_host):
    ran = run_on_host()
    readings = read_log(ran.stdout, "log").readings
    assert ran.returncode == 0, ran.stderr
    assert [each.routine for each in readings] == [*bench.routines, "overhead"]
    assert {(each.cycles, each.is_right) for each in readings} == {(7, True)}
    with pytest.raises(InputError, match="not running"):
        import_logs({"log": ran.stdout}, FACTS)


def test_the_parts_of_a_bench_hold_each_call_once_even_with_a_narrow_counter(bench, run_on_host):
    flags = ("-DCS_BENCH_PARTS=2", "-DCS_BENCH_COUNTER_BITS=24")
    parts = [read_log(run_on_host(*flags, f"-DCS_BENCH_PART={part}").stdout, "log").readings for part in (1, 2)]
    calls = Counter(each.call for part in parts for each in part if each.call)
    assert calls == Counter(range(1, len(bench.routines)))
    assert min(map(len, parts)) > len(calls) / 4
    assert {each.cycles for part in parts for each in part} == {7}


def test_a_bench_that_leaves_routines_out_times_the_others_under_their_usual_numbers(bench, run_on_host):
    kept = {"cs_rsa_garner", "whole_operation"}
    replace(bench, left_out=frozenset(bench.routines) - kept).write(run_on_host.folder)
    try:
        readings = read_log(run_on_host().stdout, "log").readings
    finally:
        bench.write(run_on_host.folder)
    expected = [(call, routine) for call, routine in enumerate(bench.routines) if routine in kept]
    assert [(reading.call, reading.routine) for reading in readings if reading.call] == expected


def test_a_miscompiled_routine_is_caught_and_named(run_on_host):
    source = (run_on_host.folder / "library/mp/zero.c").read_text()
    (run_on_host.folder / "broken.c").write_text(re.sub(r"\] = 0;", "] = 1;", source))
    ran = run_on_host("broken.c", "-Ilibrary/mp", replacing="mp/zero.c")
    assert ran.returncode == 1
    with pytest.raises(InputError, match=r"wrong results in .*cs_mp_zero"):
        import_logs({"log": ran.stdout}, FACTS)


def test_a_log_from_ibex_rtl_predicts_whole_operations(bench):
    report = import_logs({"log": log_from_rtl(bench)}, FACTS)
    assert report.warnings == ()
    assert "clang" in report.board.compiler.lower()
    assert max(abs(check.error_percent) for check in report.benches[0].checks) < 1

    # The simulator's Ibex is itself compared with that RTL.
    options = Options(bits=SMALL_BITS, axes={"block_bits": [256], "cache": ["none"], "crt": ["mrc"]})
    stage = explore("ssl-handset", report.board, options).stage_named("verify-ca")
    for row in stage.ranking:
        simulated = simulate("ssl-handset", load_target("ibex"), stage.name, row.config, options)
        assert row.estimated_cycles == pytest.approx(simulated.cycles, rel=0.01)
