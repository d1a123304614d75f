"""A family takes one folder, `tests/support/toy_family`, and one line in the registry."""

import ctypes
import subprocess
import sys

import pytest

from cyclescout.app.service.references import _builtin_workloads
from cyclescout.app.settings import Settings
from cyclescout.explorer import BoardFacts, Options, explore, import_logs, load_workload, plan_bench
from cyclescout.explorer.family import Family
from cyclescout.explorer.platforms.boards.needs import can_run
from cyclescout.explorer.registry import FAMILIES
from cyclescout.native.tracer.engine import engine
from tests.support.boards import log_of
from tests.support.exports import Loaded, Status, exported, run
from tests.support.packages import require
from tests.support.service import serving
from tests.support.site import store
from tests.support.toy_family.spaces import BUILD

WIDE = Options(settings={"width": "wide"})
COLD_CALIBRATION = """
import sys
from cyclescout.explorer import load_target
from cyclescout.explorer.family import Family
from cyclescout.explorer.platforms.calibration import calibrate_space
from cyclescout.explorer.registry import FAMILIES
from cyclescout.native.meters.simulator import Simulator

class NothingKept:
    def fetch(self, kind, key, compute):
        return compute()

FAMILIES.append(family := Family("tests.support.toy_family", ("sum",)))
made = calibrate_space(family.spaces["sum"], Simulator(load_target("ibex")), cache=NothingKept())
print(*map(len, made.samples.values()), *sorted({"sklearn", "statsmodels"} & sys.modules.keys()))
"""


@pytest.fixture(scope="module", autouse=True)
def _registered():
    FAMILIES.append(Family("tests.support.toy_family", ("sum",)))
    _builtin_workloads.cache_clear()
    yield
    FAMILIES.pop()
    _builtin_workloads.cache_clear()


@pytest.fixture(scope="module")
def summed():
    calibrations = []
    return explore("sums", "ibex", WIDE, on_calibration=calibrations.append), calibrations


def test_it_is_ranked_confirmed_and_tested_for_constant_time(summed):
    (stage,) = summed[0].stages
    assert [row.config for row in stage.ranking] == ["sum-unrolled", "sum-rolled"]
    assert [row.estimated_cycles for row in stage.ranking] == [row.simulated_cycles for row in stage.ranking]
    assert stage.winner.code_bytes > stage.ranking[1].code_bytes
    assert (stage.winner.constant_time, summed[0].inputs[0].parameter_set) == ("passed", "wide")


def test_the_dashboard_offers_it_and_shows_its_result(summed, tmp_path):
    with serving(Settings(f"sqlite:///{tmp_path / 'site.sqlite'}"), workers=0) as client:
        stored = store(client.service, *summed)

        def page(path):
            return client.get(client.root(path)).raise_for_status().text

        assert 'name="axis.loop"' in page("/explorations/new?workload=sums")
        assert "sum-unrolled" in page(f"/explorations/{stored}")
        assert "cs_add_unrolled" in page(f"/calibrations/{summed[1][0].id}")
        assert "/bench?space=sum&amp;parameter_set=wide" in page("/boards")
        bench = client.get(client.root("/bench?space=sum&parameter_set=wide"))
        assert "cyclescout-bench-sum-wide.zip" in bench.headers["content-disposition"]
        wanted = {"target": "ibex", "space": "sum"}
        assert "wide" in client.read(client.submit(wanted | {"parameter_set": "wide"}, "/calibrations"))["name"]
        assert "Valid: narrow, wide" in client.post("/calibrations", json=wanted | {"parameter_set": "huge"}).text


def test_its_exported_c_passes_its_cases_and_adds(summed, tmp_path):
    require("gcc")
    exported(summed[0], tmp_path)
    run(require("make"), "-s", "test", folder=tmp_path)
    total, workspace, size = ctypes.create_string_buffer(64), (ctypes.c_uint64 * 8)(), ctypes.c_size_t(64)
    a, b = (number.to_bytes(64, "little") for number in (2**400 - 1, 2**200 + 1))
    status = Loaded(tmp_path).library.cyclescout_stage_total_add(total, size, a, size, b, size, workspace)
    assert (status, int.from_bytes(total.raw, "little")) == (Status.OK, 2**400 + 2**200)


def test_a_board_is_measured_for_one_of_its_sets_by_name():
    bench = plan_bench("sum", parameter_set="wide")
    board = import_logs({"log": log_of(bench).encode()}, BoardFacts(name="kit", clock_hz=10**8)).board
    assert board.readings[0].bench.startswith("cs:sum:wide:")
    assert [can_run(board, load_workload("sums"), options) for options in (WIDE, Options())] == [True, False]
    measured, simulated = (explore("sums", target, WIDE).stages[0].winner for target in (board, "handset"))
    assert measured.cycles == pytest.approx(simulated.simulated_cycles, rel=0.03)


def test_its_tracer_has_no_other_familys_shortcuts():
    assert hasattr(engine(BUILD), "cs_sum_wide")
    assert not hasattr(engine(BUILD), "trace_enter_kernel")


def test_routines_of_fixed_size_take_a_few_calls_and_no_regression_library(request):
    command = [sys.executable, "-c", COLD_CALIBRATION]
    ran = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True, check=True)
    assert ran.stdout.split() == ["6", "6", "6"]
