"""The same code runs on two sets of secrets. What it leaves on the stack must be the same."""

import re
from dataclasses import replace
from functools import cache

import pytest

from cyclescout.export import export_c
from cyclescout.export.wiping import EXPLORED_BUILD
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.toolchain.firmware import link_files
from tests.support.builds import FirmwareBuild, gnu_tool
from tests.support.byte_strings import tagging_family, tagging_stage
from tests.support.exports import as_if_explored, run, stage

WATCHED_BYTES = 24 << 10
FIRMWARE = r"""
#include "cases.h"
#ifdef __arm__
#define STACK_POINTER(into) __asm__ volatile("mov %0, sp" : "=r"(into))
#define EVERY_REGISTER "r4", "r5", "r6", "r8", "r10", "r11"
#else
#define STACK_POINTER(into) __asm__ volatile("mv %0, sp" : "=r"(into))
#define EVERY_REGISTER "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11"
#endif

__attribute__((noinline)) static void save_registers(void) { __asm__ volatile("" : : : EVERY_REGISTER); }

/* It pushes its caller's registers far below any wipe. */
void feed(void)
{
    volatile char deep[12000];
    deep[0] = 0;
    save_registers();
    deep[0]++;
}

bool prepare(size_t index) { return cyclescout_cases[index]->prepare(); }

bool operate(size_t index, uint32_t *left, size_t words)
{
    const cyclescout_case *own = cyclescout_cases[index];
    bool is_done = own->operate(cyclescout_output);
    const volatile uint32_t *stack;
    STACK_POINTER(stack);
    for (size_t i = 0; i < words; i++)
        left[i] = *--stack;
    return is_done && cyclescout_same(cyclescout_output, own->answer, own->answer_bytes);
}
"""
DEPTH = """
#include "api/wipe.h"
size_t depth(void) { return CYCLESCOUT_STAGE_SIGN_STACK_BYTES; }
"""
SIGNING = {"squaring": "dedicated", "reduction": "montgomery", "constants": "stored", "exponentiation": "window2"}
KERNELS = {"cortex-m4": {"kernel": "umaal", "rows": 4}, "cortex-m0plus": {"kernel": "thumb"}, "ibex": {"rows": 4}}
KERNELS["cortex-m4f"] = {"kernel": "fpu", "rows": 32, "unroll": 32, "product": "blocks"}
CALLBACK = "-DCYCLESCOUT_CALLBACK=feed"
BUILDS = [
    FirmwareBuild("cortex-m4", "clang", EXPLORED_BUILD),
    FirmwareBuild("cortex-m4", "clang", f"{EXPLORED_BUILD} {CALLBACK}"),
    FirmwareBuild("cortex-m4", "gcc", f"{EXPLORED_BUILD} -O0 -fstack-protector-all"),
    FirmwareBuild("cortex-m4", "gcc", "-O3 -flto -fstack-protector-strong"),
    FirmwareBuild("cortex-m4f", "clang", EXPLORED_BUILD),
    FirmwareBuild("cortex-m0plus", "gcc", f"-Og {CALLBACK}"),
    FirmwareBuild("cortex-m0plus", "clang", "-O0"),
    FirmwareBuild("ibex", "gcc", f"-Os {CALLBACK}"),
]


@cache
def exports(target_name):
    signing = stage("sign", "private", SIGNING | KERNELS[target_name], bits=512)
    result = as_if_explored(target_name, signing, tagging_stage("mac"))
    with tagging_family():
        return [export_c(replace(result, seed=seed), allow_undeployable=True) for seed in (1, 2)]


def differing_bytes(build, monkeypatch):
    """By stage. The export is made with the bundled compiler, and then built the user's way."""
    bundles, target = exports(build.target_name), build.target(monkeypatch)
    stacks = {name: [] for name in bundles[0].rows}
    for bundle in bundles:
        files = bundle.files | {"test/firmware.c": FIRMWARE}
        sources = [path for path in files if re.fullmatch(r"(src|test)/.*\.c", path) and "/helpers/" not in path]
        sources = [path for path in sources if "cyclescout_board_" not in files[path]]
        simulator = Simulator(
            target, link_files(target, files, sources, roots=["prepare", "operate"], flags=build.flags)
        )
        for index, name in enumerate(stacks):
            left = Buffer(WATCHED_BYTES)
            operate = Call("operate", (index, left, WATCHED_BYTES // 4))
            found = simulator.simulate(Run(operate, (Call("prepare", (index,)),), left))
            assert found.returned
            stacks[name].append(found.output)
    return {name: sum(a != b for a, b in zip(*pair, strict=True)) for name, pair in stacks.items()}


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_nothing_that_depends_on_a_secret_stays_on_the_stack(build, monkeypatch):
    assert set(differing_bytes(build, monkeypatch).values()) == {0}


def test_a_wipe_that_is_too_short_is_noticed(monkeypatch):
    build = FirmwareBuild("cortex-m4", "clang", "-DCYCLESCOUT_STACK_BYTES=16")
    assert 0 not in differing_bytes(build, monkeypatch).values()


def test_the_wipe_adds_little_to_the_stack_of_the_explored_build(monkeypatch):
    bundle, target = exports("cortex-m4")[0], BUILDS[0].target(monkeypatch)
    sources = [path for path in bundle.files if re.fullmatch(r"(src/|test/(cases|sha|stage)).*\.c", path)]
    unwiped = Simulator(target, link_files(target, bundle.files, sources, flags=["-DCYCLESCOUT_STACK_BYTES=16"]))
    output = Buffer(64)
    found = unwiped.simulate(Run(Call("stage_sign_operate", (output,)), (Call("stage_sign_prepare", ()),), output))
    assert 0 < bundle.figures["sign"].stack_bytes - found.stack_bytes <= 48


HARD_FLOAT = "-mfloat-abi=hard -mfpu=fpv4-sp-d16"
ROW_USES_FPU = "-DCYCLESCOUT_WIPES_FPU"


@pytest.mark.parametrize(
    ("compiler", "words", "is_cleared"),
    [
        ("gcc", HARD_FLOAT, True),
        ("gcc", f"{HARD_FLOAT} -mgeneral-regs-only {EXPLORED_BUILD} {ROW_USES_FPU}", True),
        ("clang", f"{EXPLORED_BUILD} {ROW_USES_FPU}", True),
        ("clang", f"{HARD_FLOAT} {EXPLORED_BUILD}", False),
        ("gcc", "", False),
        ("gcc", f"-mcpu=cortex-m3 {ROW_USES_FPU}", False),
    ],
)
def test_the_fpus_scratch_registers_are_cleared_where_they_may_hold_secrets(
    compiler, words, is_cleared, monkeypatch, tmp_path
):
    files, build = exports("cortex-m4")[0].files, FirmwareBuild("cortex-m4", compiler, words)
    image = link_files(build.target(monkeypatch), files, ["src/api/wipe.c"], flags=build.flags)
    wipe = image.by_name["cyclescout_wipe_frames"]
    (tmp_path / "wipe").write_bytes(image.read(wipe.address, wipe.size_bytes))
    listing = run(gnu_tool("arm", "objdump"), "-D", "-bbinary", "-marm", "-Mforce-thumb", tmp_path / "wipe")
    assert re.findall(r"vmov\s+d(\d+), r1, r2", listing) == (list("01234567") if is_cleared else [])


def test_reserving_r9_after_the_exploration_takes_the_deeper_wipe(monkeypatch):
    """Without r9, some kernels spill more, and others give way to C."""
    files = exports("cortex-m4")[0].files | {"depth.c": DEPTH}

    def depth_bytes(words):
        build = FirmwareBuild("cortex-m4", "clang", words)
        target = build.target(monkeypatch)
        image = link_files(target, files, ["depth.c"], flags=build.flags)
        return Simulator(target, image).simulate(Run(Call("depth", ()))).returned

    assert depth_bytes(EXPLORED_BUILD) < depth_bytes(f"{EXPLORED_BUILD} -DCYCLESCOUT_RESERVED_R9") == depth_bytes("")
