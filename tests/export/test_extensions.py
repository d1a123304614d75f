import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

from cyclescout.explorer import Options, explore
from cyclescout.native.targets import load_target
from tests.support.exports import as_if_explored, exported, run, stage
from tests.support.packages import require

TARGET = str(Path(__file__).parents[2] / "examples" / "targets" / "ibex-mac.toml")


def test_an_export_has_the_instruction_for_its_target_and_the_twin_for_the_host(tmp_path):
    gcc = require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")
    public = stage("public", "verify", {"kernel": "mac", "rows": 4, "unroll": 1}, bits=512)
    exported(as_if_explored(TARGET, public), tmp_path)
    assert run(require("make"), "-s", "-j2", "test", "target", f"TARGET_CC={gcc}", folder=tmp_path) == "public: ok\n"
    with (tmp_path / "build/target/src/kernels/row_mac.o").open("rb") as stream:
        code = ELFFile(stream).get_section_by_name(".text.cs_row_mac").data()
    assert [each.mnemonic for each in load_target(TARGET).instruction_set.decode(code, 0) if each.custom] == ["mac"] * 4


def test_an_export_for_rv64_gives_its_back_end_flag_only_to_a_clang_that_knows_it(tmp_path):
    folder, bundled, older = tmp_path / "export", f"{sys.executable} -m ziglang clang", tmp_path / "older-clang"
    older.write_text('#!/bin/sh\ncase "$*" in *-mllvm=*) exit 1;; esac\n')
    older.chmod(0o755)
    exported(explore("bulk", "4w", Options(settings={"primitive": "rc6", "message_bytes": 16})), folder)
    assert "-mllvm" not in run(require("make"), "target", "-n", f"TARGET_CC={older}", folder=folder)
    assert "-mllvm" in run(require("make"), "target", f"TARGET_CC={bundled}", folder=folder)
