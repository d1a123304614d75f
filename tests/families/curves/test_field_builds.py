"""The generated assembly, built as firmware is."""

from random import Random

import pytest

from cyclescout.families.curves.fields import P256, P384, P25519
from cyclescout.native.meters.simulator import Simulator
from tests.support.builds import (
    FRAME,
    HARD,
    M7,
    M33,
    NEVER_R9,
    PROTECTOR,
    R9,
    FirmwareBuild,
    checked,
    functions_with_r9,
)
from tests.support.fields import ASSEMBLY_BY_TARGET, Bench, check_arithmetic, check_formulas, linked_assembly

# No flag changes a naked function, so these try what stands around one: prologues, the FPU's directive and linking.
BUILDS = [
    FirmwareBuild("cortex-m4f", "gcc", f"-O0 {HARD} {FRAME} {PROTECTOR} {R9} {NEVER_R9}"),
    FirmwareBuild("cortex-m4f", "gcc", f"-Os {M33} -mfloat-abi=soft -flto"),
    FirmwareBuild("cortex-m4f", "clang", f"-Os {M33} -mfloat-abi=soft -flto"),
    FirmwareBuild("cortex-m4f", "clang", f"-O0 {M7} -mfloat-abi=softfp {FRAME} {PROTECTOR} {R9}"),
    FirmwareBuild("cortex-m0plus", "gcc", f"-O0 {FRAME} {PROTECTOR} {R9}"),
    FirmwareBuild("cortex-m0plus", "clang", f"-Os {R9} -flto"),
    FirmwareBuild("ibex", "gcc", f"-O0 {FRAME} {PROTECTOR}"),
    FirmwareBuild("ibex", "clang", "-Os -flto"),
]


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_assembly_gives_right_answers_and_keeps_the_callers_registers(build, monkeypatch, tmp_path):
    target = build.target(monkeypatch)
    # Only this flag brings in kernels that no other test runs.
    moduli = (P256, P384, P25519) if NEVER_R9 in build.flags else (P256, P25519)
    image, variants = linked_assembly(target, moduli, ASSEMBLY_BY_TARGET[build.target_name], build.flags)
    simulator = Simulator(target, image)
    for variant in variants:
        bench = Bench(variant, simulator, checked)
        check_arithmetic(bench, Random(1), 40 if NEVER_R9 in build.flags else 2)
        check_formulas(bench, Random(1))
        assert image.compilation.frame_bytes[variant.routines["multiply"]] > 0
    if NEVER_R9 in build.flags or build.target_name == "cortex-m0plus":
        assert functions_with_r9(image, tmp_path) <= {"checked_call"}
    elif build.target_name == "cortex-m4f":
        assert "csi_p256_umaal_multiply" in functions_with_r9(image, tmp_path)
