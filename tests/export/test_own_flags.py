"""The user's compiler flags, from the command line to the firmware that links the export."""

import json
import shlex
import shutil

import pytest

from cyclescout.common.errors import InputError
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer.options import Options
from cyclescout.native.targets import load_target, with_fields
from cyclescout.native.toolchain.firmware import build_fingerprint
from cyclescout.native.toolchain.own_flags import FLAGS_VARIABLES, parse_flags, using_flags, using_recorded_flags
from tests.support.builds import FirmwareBuild, gnu_tool
from tests.support.exports import run
from tests.support.packages import require

HARD_FLOAT = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
OWN = ["-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "-Os", "-ffixed-r9", "-fstack-protector-strong", '-DNAME="it\'s (a) *"']
FIRMWARE = """
#include "cyclescout.h"
unsigned __stack_chk_guard;
void __stack_chk_fail(void) {}
void *memset(void *to, int value, size_t length) { return (char *)to + value + length; }
void *memcpy(void *to, const void *from, size_t length) { return (char *)to + !from + length; }
const void *const volatile used[] = {USED};
float start(float x) { return used[0] ? x * x : x; }
"""
NEEDS_NAME = '_Static_assert(sizeof NAME == sizeof "it\'s (a) *", "the flag came whole");\n'


def link_hard_float_firmware(folder, library, used="cyclescout_stage_sha256_update"):
    (folder / "firmware.c").write_text(FIRMWARE.replace("USED", used))
    options = ("-nostdlib", "-ffreestanding", "-Wl,-e,start", "-Iinclude", "-o", "firmware.elf")
    run(gnu_tool("arm", "gcc"), *HARD_FLOAT, *options, "firmware.c", library, folder=folder)


def test_flags_reach_the_ranking_the_export_and_both_its_build_files(cyclescout, tmp_path):
    settings = ("--set", "primitive=sha256", "--set", "message_bytes=64")
    explore = ("explore", "bulk", "--target", "cortex-m4", "--verify", "1", *settings, "--json")
    result = json.loads(cyclescout(*explore, "--cflags", shlex.join(OWN)).stdout)
    assert result["provenance"]["cflags"] == OWN
    folder = tmp_path / "out"
    cyclescout("export", "latest", "--format", "c", "--output", folder)
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["compiler_flags"], manifest["notes"]) == (result["provenance"]["compiler_flags"], [])
    assert "-DCYCLESCOUT_RESERVED_R9" in manifest["compiler_flags"]

    source = folder / "src/api/wipe.c"
    source.write_text(source.read_text() + NEEDS_NAME)
    gcc, cmake = gnu_tool("arm", "gcc"), require("cmake")
    run(require("make"), "-s", "-j2", "target", f"TARGET_CC={gcc}", folder=folder)
    link_hard_float_firmware(folder, "build/target/libcyclescout.a")
    cross = ("-DCMAKE_SYSTEM_NAME=Generic", f"-DCMAKE_C_COMPILER={gcc}", "-DCMAKE_C_FLAGS=-mcpu=cortex-m4 -mthumb")
    run(cmake, "-S", folder, "-B", tmp_path / "cmake", *cross, "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY")
    run(cmake, "--build", tmp_path / "cmake", "-j2")
    link_hard_float_firmware(folder, tmp_path / "cmake/libcyclescout.a")


def test_the_default_library_links_with_hard_float_and_other_flags_build_it_again(rsa_folder, tmp_path):
    folder = shutil.copytree(rsa_folder, tmp_path / "copy", ignore=shutil.ignore_patterns("build"))
    make = (require("make"), "-j2", "target", f"TARGET_CC={gnu_tool('arm', 'gcc')}")
    assert "-DCYCLESCOUT_EXPLORED_BUILD" in run(*make, folder=folder)
    used = "cyclescout_rsa_private, &cyclescout_stage_private"
    link_hard_float_firmware(folder, "build/target/libcyclescout.a", used)
    assert "key_open.c" not in run(*make, "-n", folder=folder)
    for other in ("EXTRA_CFLAGS=-O3", "TARGET_CFLAGS=-O2", "CPPFLAGS=-flto"):
        commands = run(*make, "-n", other, folder=folder)
        assert "key_open.c" in commands
        assert "EXPLORED_BUILD" not in commands


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-O2 '-Os", "no closing quotation"),
        ("main.c", "does not shape the code"),
        ("@more", "does not shape the code"),
        ("-o /tmp/x", "does not shape the code"),
        ("-D NAME", "must be joined"),
        ("-flto=auto", "add it when you build"),
        ("-fplugin=x.so", "not supported"),
        ("-Wl,--gc-sections", "not supported"),
        ("'-DX=$(shell id)'", "Make or CMake would misread"),
        ("'-DX=1\nall:'", "Make or CMake would misread"),
        ("-O2 " * 2000, "longer than 4,096"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_flags_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=f"--cflags.*{cause}"):
        parse_flags(text, "--cflags")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(("flag", "cause"), [("-fno-such-thing", "no-such-thing"), ("-mbig-endian", "little-endian")])
def test_flags_that_the_compiler_or_the_target_cannot_take_are_bad_input(compiler, flag, cause, monkeypatch):
    target = FirmwareBuild("cortex-m4", compiler, "").target(monkeypatch)
    with using_flags((flag,)), pytest.raises(InputError, match=f"cannot build for armv7e-m .*: .*{cause}"):
        build_fingerprint(target)


def test_the_command_line_comes_before_a_results_flags_and_those_before_the_environment(monkeypatch):
    def fingerprint(name="cortex-m4"):
        return parallel_map(build_fingerprint, [load_target(name)])[0]

    plain, riscv, by_flag = fingerprint(), fingerprint("ibex"), {}
    for flag in ("-O1", "-O3", "-Os"):
        with using_flags((flag,)):
            by_flag[flag] = fingerprint()
    assert len({plain, *by_flag.values()}) == 4
    monkeypatch.setenv(FLAGS_VARIABLES["arm"], "-O1")
    assert (fingerprint(), fingerprint("ibex")) == (by_flag["-O1"], riscv)
    with using_recorded_flags(["-O3"]):
        assert fingerprint() == by_flag["-O3"]
    with using_flags(("-Os",)), using_recorded_flags(["-O3"]):
        assert fingerprint() == by_flag["-Os"]


def test_neither_a_requests_options_nor_a_target_can_hold_flags():
    with pytest.raises(ValueError, match="cflags"):
        Options.model_validate({"cflags": "-O0"})
    with pytest.raises(InputError, match="cflags"):
        with_fields(load_target("cortex-m4"), {"cflags": "-O0"})
