"""The generated kernels on the simulator, in our build and in firmware's."""

from random import Random

import pytest

from cyclescout.native.targets import load_target
from tests.support.builds import FRAME, HARD, M7, M33, NEVER_R9, PROTECTOR, R9, FirmwareBuild, functions_with_r9
from tests.support.lattice_kernels import Bench

BUILDS = [
    FirmwareBuild("cortex-m4f", "gcc", f"-O0 {HARD} {FRAME} {PROTECTOR} {R9}"),
    FirmwareBuild("cortex-m4f", "gcc", f"-Og {R9} {NEVER_R9} -mno-unaligned-access"),
    FirmwareBuild("cortex-m4f", "gcc", f"-Os {M33} -mfloat-abi=soft -flto"),
    FirmwareBuild("cortex-m4f", "clang", f"-O3 {M33} -mfloat-abi=soft -flto"),
    FirmwareBuild("cortex-m4f", "clang", f"-O0 {M7} -mfloat-abi=softfp {FRAME} {PROTECTOR} {R9}"),
]
BUILDS_WITHOUT_DSP = [
    FirmwareBuild("cortex-m3", "clang", "-O2"),
    FirmwareBuild("cortex-m0plus", "gcc", f"-Os {FRAME} {PROTECTOR} {R9} -flto"),
]


def test_kernels_are_right_at_the_bounds_and_take_constant_time():
    bench, random = Bench(load_target("cortex-m4")), Random(1)
    for _ in range(30):
        bench.check_all(random)
    assert all(len(cycles) == 1 for cycles in bench.cycles.values()), bench.cycles


@pytest.mark.parametrize("build", BUILDS_WITHOUT_DSP, ids=str)
def test_keccak_needs_no_dsp_extension(build, monkeypatch):
    Bench(build.target(monkeypatch), build.flags).check_keccak(Random(1))


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_kernels_give_right_answers_and_keep_the_callers_registers(build, monkeypatch, tmp_path):
    bench = Bench(build.target(monkeypatch), build.flags)
    bench.check_all(Random(1))
    users = functions_with_r9(bench.image, tmp_path) - {"checked_call"}
    assert not users if NEVER_R9 in build.flags else "csi_keccak_thumb2" in users
