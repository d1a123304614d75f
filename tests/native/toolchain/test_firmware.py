import operator
from functools import cache
from random import Random

import pytest

from cyclescout.common.errors import BuildError, InputError
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.toolchain.cross import GCC_VARIABLES
from tests.support.images import build_image
from tests.support.packages import require
from tests.support.programs import built, call, variant

_SMALL_CORES = [("cortex-m0plus", "armv6-m"), ("handset", "rv32i"), ("cortex-m4", "armv7e-m")]
_ARITHMETIC = """
#include <stdint.h>
#define OPERATION(name, type, expression) \\
    void cs_##name(uint64_t *v) { type a = (type)v[0], b = (type)v[1]; v[0] = (uint64_t)(expression); }
OPERATION(mul32, uint32_t, a * b)
OPERATION(widen, uint32_t, (uint64_t)a * b)
OPERATION(mul64, uint64_t, a * b)
OPERATION(udiv32, uint32_t, a / b)
OPERATION(umod32, uint32_t, a % b)
OPERATION(sdiv32, int32_t, a / b)
OPERATION(smod32, int32_t, a % b)
OPERATION(udiv64, uint64_t, a / b)
OPERATION(umod64, uint64_t, a % b)
OPERATION(left, uint64_t, a << (b & 63))
OPERATION(right, uint64_t, a >> (b & 63))
OPERATION(signed_right, int64_t, a >> (b & 63))
typedef struct { uint32_t words[50]; } large;
void cs_move(large *v) { v[0] = v[1]; v[1] = (large){0}; }
"""


def _signed(value, bits):
    return value % 2**bits - (value >> bits - 1 & 1) * 2**bits


def _on_words(operation):
    return lambda a, b: operation(a % 2**32, b % 2**32)


def _truncated(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_ORACLES = {
    "mul32": lambda a, b: a * b % 2**32,
    "widen": _on_words(operator.mul),
    "mul64": operator.mul,
    "udiv32": _on_words(operator.floordiv),
    "umod32": _on_words(operator.mod),
    "sdiv32": lambda a, b: _truncated(_signed(a, 32), _signed(b, 32)),
    "smod32": lambda a, b: _signed(a, 32) - _signed(b, 32) * _truncated(_signed(a, 32), _signed(b, 32)),
    "udiv64": operator.floordiv,
    "umod64": operator.mod,
    "left": lambda a, b: a << b % 64,
    "right": lambda a, b: a >> b % 64,
    "signed_right": lambda a, b: _signed(a, 64) >> b % 64,
}


@cache
def _arithmetic(name, isa):
    # At -Oz, clang calls a helper wherever there is one.
    target = variant(name, {"isa": isa, "optimisation": "Oz"})
    return Simulator(target, built(target, _ARITHMETIC))


def _check_arithmetic(simulator):
    random = Random(5)
    edges = [1, 32, 63, 64, 2**16, 2**31 + 1, 2**32 - 1, 2**63 + 3, 2**64 - 1]
    pairs = [(a, b) for a in (0, *edges) for b in edges]
    pairs += [(random.getrandbits(64), random.getrandbits(random.randint(1, 64)) | 1) for _ in range(30)]
    for name, oracle in _ORACLES.items():
        for a, b in pairs:
            values = Buffer(16, (a | b << 64).to_bytes(16, "little"))
            output = simulator.simulate(Run(Call(f"cs_{name}", (values,)), output=values)).output
            assert int.from_bytes(output[:8], "little") == oracle(a, b) % 2**64, (name, a, b)


@pytest.mark.parametrize(("name", "isa"), _SMALL_CORES)
def test_the_helpers_compute_what_python_does(name, isa):
    _check_arithmetic(_arithmetic(name, isa))
    both = Buffer(400, bytes(range(200)) + bytes(range(50, 250)))
    moved = _arithmetic(name, isa).simulate(Run(Call("cs_move", (both,)), output=both)).output
    assert moved == bytes(range(50, 250)) + bytes(200)


@pytest.mark.parametrize(("name", "isa"), _SMALL_CORES)
@pytest.mark.parametrize("routine", ["cs_mul32", "cs_widen", "cs_left", "cs_right"])
def test_multiplying_and_shifting_by_helper_reveals_nothing(name, isa, routine):
    runs = (call(Buffer(16, bytes([byte]) * 16), routine=routine) for byte in (0, 0x21, 0xFF))
    assert len(set(map(_arithmetic(name, isa).observe, runs))) == 1


@pytest.mark.parametrize(("core", "helper"), [(_SMALL_CORES[0], "__aeabi_lmul"), (_SMALL_CORES[1], "__muldi3")])
def test_a_helper_counts_toward_its_callers_cycles_code_and_stack(core, helper):
    simulator = _arithmetic(*core)
    found, image = simulator.simulate(call(Buffer(16), routine="cs_widen")), simulator.image
    assert list(found.accounts) == ["cs_widen"]
    assert helper in image.reachable(["cs_widen"]) - image.reachable(["cs_left"])
    assert 0 < found.stack_bytes <= image.compilation.frame_bytes["cs_widen"] + image.compilation.frame_bytes[helper]


@pytest.mark.parametrize("name", ["handset", "cortex-m0plus", "cortex-m4"])
def test_a_function_reaches_its_constants_and_what_they_point_to(name):
    source = """
    static int one(int x) { return x + 1; }
    int two(int x) { return x + 2; }
    const int unused[9] = {1};
    static const int numbers[4] = {3, 1, 4, 1};
    static int (*const steps[2])(int) = {one, two};
    int cs_test(int i) { return steps[i & 1](numbers[i]); }
    """
    image = built(variant(name), source)
    assert image.reachable(["cs_test"]) == {"cs_test", "steps", "numbers", "one", "two"}
    assert Simulator(variant(name), image).simulate(call(2)).returned == 5


def test_static_functions_of_one_name_are_kept_apart(handset, tmp_path):
    for name, size in (("small", 8), ("large", 400)):
        step = f"static __attribute__((noinline)) int step(int i) {{ volatile char room[{size}]; return room[i] = 1; }}"
        (tmp_path / f"{name}.c").write_text(f"{step} int cs_{name}(int i) {{ return step(i); }}")
    image = build_image(handset, [tmp_path / "small.c", tmp_path / "large.c"])
    assert [image.by_name[name].reaches for name in ("cs_small", "cs_large")] == [{"step"}, {"step#2"}]
    assert image.compilation.frame_bytes["step#2"] >= 400


def test_c_sees_the_targets_capabilities_and_its_optimisation_level():
    source = """
    int cs_test(void) {
    #if defined(CS_HAS_UMAAL) && defined(__OPTIMIZE_SIZE__)
        return 1;
    #endif
        return 0;
    }"""
    targets = [variant(name, {"optimisation": level}) for name in ("cortex-m4", "cortex-m3") for level in ("Os", "O2")]
    assert [Simulator(each, built(each, source)).simulate(call()).returned for each in targets] == [1, 0, 0, 0]


def test_a_warning_stops_the_build(handset):
    with pytest.raises(BuildError, match="unused parameter"):
        built(handset, "int cs_test(int unused) { return 0; }")


@pytest.fixture
def riscv_gcc():
    return require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")


@pytest.mark.parametrize("isa", ["rv32i", "rv32imc"])
def test_the_users_gcc_builds_in_place_of_clang(riscv_gcc, monkeypatch, isa):
    monkeypatch.setenv(GCC_VARIABLES["riscv"], riscv_gcc)
    target = variant("handset", {"isa": isa, "optimisation": "Os"})
    simulator = Simulator(target, built(target, _ARITHMETIC))
    assert "gcc" in simulator.image.compilation.compiler
    _check_arithmetic(simulator)
    assert "clang" in built(variant("cortex-m4"), _ARITHMETIC).compilation.compiler


def test_a_compiler_that_cannot_serve_is_refused(riscv_gcc, monkeypatch):
    for named, message in (
        (riscv_gcc, "cannot build for armv7e-m"),
        ("no-gcc", "no such program"),
        ("false", "not GCC"),
    ):
        monkeypatch.setenv(GCC_VARIABLES["arm"], named)
        with pytest.raises(InputError, match=message):
            built(variant("cortex-m4"), _ARITHMETIC)
