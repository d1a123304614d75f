"""The benchmark `target_models` covers every target; these are the ones whose timing depends on more than the code."""

from statistics import mean

import pytest

from cyclescout.explorer import Options, explore, load_workload

_WORKLOAD = """
axes = { radix = [8, 32], block_bits = [128], crt = ["none", "mrc"], cache = ["none"] }

[[stages]]
name = "random"
space = "rsa-blocks"
operation = "public"
modulus_bits = 512
data_bits = 256

[[stages]]
name = "short-operands"
space = "rsa-blocks"
operation = "public"
modulus_bits = 512
data_hex = "00000000000000000000000000000000 02"
"""


@pytest.mark.parametrize(
    ("target", "mean_limit", "worst_limit"), [("cortex-m3", 0.5, 3), ("stm32f4", 3, 10), ("8w-plus", 5, 15)]
)
def test_estimates_hold_with_early_ending_multipliers_caches_and_overlap(tmp_path, target, mean_limit, worst_limit):
    (tmp_path / "small.toml").write_text(_WORKLOAD)
    for stage in explore(load_workload(tmp_path / "small.toml"), target, Options(verify="all")).stages:
        errors = [100 * abs(row.estimated_cycles / row.simulated_cycles - 1) for row in stage.ranking]
        assert mean(errors) <= mean_limit, stage.name
        assert max(errors) <= worst_limit, stage.name
        best_estimate = min(stage.ranking, key=lambda row: row.estimated_cycles)
        assert best_estimate.simulated_cycles <= 1.01 * stage.winner.simulated_cycles
