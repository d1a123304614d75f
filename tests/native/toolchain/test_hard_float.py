import pytest

from cyclescout.export.toolchain import Toolchain
from cyclescout.native.targets import load_target


@pytest.mark.parametrize("name", ["cortex-m4f", "cortex-m33", "cortex-m7"])
def test_a_build_that_takes_its_core_from_elsewhere_still_aligns_functions_and_spares_the_fpu(name):
    build = Toolchain.of(load_target(name))
    assert "-falign-functions=4" in build.shaping_flags
    assert build.own_and_implied(build.gcc_flags) == ("-mgeneral-regs-only",)
    assert build.own_and_implied(build.clang_flags) == ("-mno-implicit-float",)
