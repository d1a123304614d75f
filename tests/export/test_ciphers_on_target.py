"""Exported ciphers and hashes on the simulator: what they leave on the stack, what their time shows, and their cost."""

import hmac
from pathlib import Path
from random import Random

import pytest

from cyclescout.explorer import Workload, simulate
from cyclescout.explorer.pipeline.verifying.constant_time import find_leak
from cyclescout.export import export_c
from cyclescout.export.wiping import EXPLORED_BUILD
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.firmware import link_files
from tests.support.exports import as_if_explored

TARGET = "cortex-m4"
SECRETS = [Random(seed).randbytes(256) for seed in (1, 2)]
STAGES = (
    {"name": "mac", "space": "sha256", "mode": "hmac"},
    {"name": "seal", "space": "aes", "conventional": {"aes_layout": "bitsliced"}},
    {"name": "poly", "space": "chacha20-poly1305"},
)


@pytest.fixture(scope="module")
def bundle():
    return export_c(as_if_explored(TARGET, *STAGES), allow_undeployable=True)


@pytest.fixture(scope="module")
def simulator(bundle):
    files = bundle.files | {"src/main.c": Path(__file__).with_name("ciphers_on_target.c").read_text()}
    sources = [path for path in files if path.startswith("src/") and path.endswith(".c") and "helpers" not in path]
    target = load_target(TARGET)
    return Simulator(target, link_files(target, files, sources, flags=[EXPLORED_BUILD]))


def runs_of(function, secrets=SECRETS):
    seen = Buffer(2048)
    return [Run(Call(function, (seen, Constant(secret))), output=seen) for secret in secrets]


@pytest.mark.parametrize("function", ["use_mac", "use_cbc", "use_aead"])
def test_neither_the_stack_nor_the_time_of_a_call_depends_on_its_secrets(simulator, function):
    first, second = runs = runs_of(function)
    assert simulator.simulate(first).output == simulator.simulate(second).output
    assert find_leak(simulator, runs) is None


def test_the_raw_entry_point_does_leave_secrets_on_the_stack(simulator):
    first, second = runs_of("use_raw")
    assert simulator.simulate(first).output != simulator.simulate(second).output


def test_time_does_not_show_where_a_tag_is_wrong(simulator):
    secret = Random(3).randbytes(224)
    tag = int.from_bytes(hmac.digest(secret[:100], secret[:189], "sha256"))
    forged = [secret + (tag ^ 1 << bit).to_bytes(32) for bit in (0, 255)]
    assert find_leak(simulator, runs_of("use_mac", forged)) is None


@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage["name"])
def test_the_checks_and_the_wiping_cost_little_beside_the_row(bundle, stage):
    name, workload = stage["name"], Workload.model_validate({"name": "one", "stages": [stage]})
    row = simulate(workload, TARGET, name, bundle.rows[name].config)
    assert bundle.figures[name].cycles == pytest.approx(row.cycles, rel=0.03)
