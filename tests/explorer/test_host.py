import json
import subprocess

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, explore
from cyclescout.explorer.platforms.host import HOST
from cyclescout.export.bundle import export_c
from cyclescout.families.ciphers.swipe import sweep_swipe
from cyclescout.native.meters.host import HostMeter
from cyclescout.native.meters.host.processor import read_processor

IN_ECB = {"primitive": "des", "mode": "ecb"}


def test_on_the_host_rows_are_measured_and_ranked_by_their_readings():
    result = explore("bulk", "host", Options(settings=IN_ECB))
    rows = result.stages[0].ranking
    assert (result.calibration_basis, result.totals_basis) == ("measured", "measured")
    assert all(row.simulated_cycles is None and row.measured_spread_cycles >= 0 for row in rows)
    assert [row.measured_cycles for row in rows] == sorted(row.measured_cycles for row in rows)
    wide = {256} if "vector-256" in HOST.capabilities else set()
    assert {row.parameters["des_lanes"] for row in rows} == {1, 32, 64, 128} | wide
    assert all(row.ram_bytes > row.workspace_bytes and row.code_bytes > 2048 for row in rows)
    assert HostMeter().processor.model in result.provenance.target["description"]


def test_a_result_from_the_host_is_stored_and_reported_as_measured(cyclescout, tmp_path):
    found = json.loads(cyclescout("explore", "bulk", "--target", "host", "--set", "primitive=des", "--json").stdout)
    assert found["stages"][0]["ranking"][0]["measured_cycles"] > 0
    assert "The winners' cycles are measured." in cyclescout("show", found["id"]).stdout
    assert "± is half the distance" in cyclescout("show", found["id"], "--rankings").stdout
    cyclescout("export", found["id"], "--format", "md", "--output", "report.md")
    assert "--target host" in (tmp_path / "report.md").read_text()


def test_the_host_cannot_be_simulated(cyclescout):
    asked = ("bulk", "--target", "host", "--stage", "des", "--config", "des-lanes1-rolled")
    assert "is measured" in cyclescout("simulate", *asked, status=2).stderr


@pytest.mark.parametrize("lanes", [[128], [32, 256]])
def test_a_vector_width_that_the_target_lacks_is_refused_with_the_valid_ones(lanes):
    with pytest.raises(InputError, match=rf"des_lanes {lanes[-1]} needs vector-{lanes[-1]},.* Valid: 1, 32, 64\.$"):
        explore("bulk", "cortex-m4", Options(settings=IN_ECB, axes={"des_lanes": lanes}))


def test_a_host_without_avx2_refuses_256_lanes(monkeypatch):
    processor = read_processor("x86_64", "flags : sse2")
    monkeypatch.setattr("cyclescout.native.meters.host.this_processor", lambda: processor)
    with pytest.raises(InputError, match=r"Valid: 1, 32, 64, 128\.$"):
        explore("bulk", "host", Options(settings=IN_ECB, axes={"des_lanes": [256]}))


def test_bitslicing_loses_below_its_break_even_and_wins_from_there():
    sweep = sweep_swipe("cortex-m4")
    assert (sweep.basis, [width.lanes for width in sweep.widths]) == ("simulated", [32, 64])
    width = sweep.widths[0]
    wins = [ours < tables for ours, tables in zip(width.cycles, sweep.table_cycles, strict=False)]
    assert wins == [blocks >= width.break_even_blocks for blocks in range(1, 33)]
    steps = width.swizzle_in_cycles + width.rounds_cycles + width.swizzle_out_cycles
    assert steps == pytest.approx(width.cycles[-1], rel=0.01)


def test_the_swipe_command_lists_the_hosts_widths_and_refuses_other_ciphers(cyclescout):
    sweep = json.loads(cyclescout("swipe", "--target", "host", "--cipher", "3DES", "--json").stdout)
    assert (sweep["basis"], [width["lanes"] for width in sweep["widths"]][:3]) == ("measured", [32, 64, 128])
    assert "3des" in cyclescout("swipe", "--target", "host", "--cipher", "rc4", status=2).stderr


def test_a_row_of_the_widest_vectors_exports_as_c_that_passes_its_test(tmp_path):
    result = explore("bulk", "host", Options(settings=IN_ECB))
    widest = max(result.stages[0].ranking, key=lambda row: row.parameters["des_lanes"])
    for path, text in export_c(result, {"des": widest.config}, allow_undeployable=True).files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    subprocess.run(["make", "-C", tmp_path, "test"], check=True)
