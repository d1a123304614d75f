import ctypes
import json
import re
import shutil
import sys
from dataclasses import replace

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import explore
from cyclescout.export import Bundle, NotDeployableError, export_c, write_folder
from cyclescout.export.untracing import untraced
from cyclescout.families.bignum.builds import MODERN
from cyclescout.families.bignum.keys import seeded_rsa_key
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.compiler import CLANG_HEADERS
from cyclescout.native.toolchain.firmware import library_image, link_files
from tests.support.exports import Loaded, as_if_explored, exported, numbers_of, run, small_exploration, stage
from tests.support.packages import require

CLANG = f"{sys.executable} -m ziglang clang"
BOARD = """
#include "cases.h"
char *console;
unsigned ticks;
void cyclescout_board_print(const char *text) { while (*text) *console++ = *text++; }
uint64_t cyclescout_board_cycles(void) { return ticks += 3000000000u; }
unsigned board(char *text) { console = text; return cyclescout_check_answers() + cyclescout_time_stages(); }
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    return exported(small_exploration(), folder), folder


def test_the_export_costs_what_its_row_says(small):
    for result in small_exploration().stages:
        row, own = result.winner, small[0].figures[result.name]
        assert own.cycles == pytest.approx(row.simulated_cycles, rel=0.02)
        assert own.code_bytes + own.stored_bytes == pytest.approx(row.code_bytes, rel=0.05)
        assert own.longest_gap_cycles == pytest.approx(row.longest_gap_cycles, rel=0.15)
        assert 0 < own.workspace_bytes + own.stack_bytes - row.ram_bytes < 160
        assert f"{own.cycles:,} cycles" in small[0].files["README.md"]


def test_it_holds_only_what_its_rows_need_and_no_tracing(small):
    files = small[0].files
    assert not [path for path, text in files.items() if re.search("CS_TRAC|CS_COUNT|_SPANS", text)]
    assert [path for path in files if re.search(r"_r\du\d", path)] == ["src/kernels/portable32_r4u4.c"]
    assert not {"src/ring/barrett.c", "src/pk/group_power.c", "src/api/group_power.c"} & files.keys()
    assert "not been audited" in files["README.md"]
    verifying = export_c(small_exploration(), {"public": None}, allow_undeployable=True).files
    assert not [path for path in verifying if re.search("private|crt|mbedtls", path)]


@pytest.mark.parametrize("build", [MODERN, PAPER_RSA], ids=["modern", "paper"])
def test_without_tracing_the_library_is_the_same_machine_code(build):
    target = load_target("ibex")
    files = {f"src/{name}": untraced(path.read_text()) for name, path in build.files.items()}
    image = link_files(target, files, [path for path in files if path.endswith(".c")])
    assert image.digest == library_image(target, build).digest


def test_make_builds_without_warnings_under_gcc_and_clang(small):
    """Arm's GCC builds one in test_own_flags.py, and clang builds one for a target in test_shipping.py."""
    make = (require("make"), "-s", "-j2")
    riscv = require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")
    assert run(*make, "test", "target", f"TARGET_CC={riscv}", folder=small[1]) == "public: ok\nprivate: ok\n"
    run(*make, "clean", folder=small[1])
    run(*make, "all", f"CC={CLANG} -ffreestanding -isystem {CLANG_HEADERS}", "CFLAGS=-O0", folder=small[1])


def test_cmake_builds_and_runs_the_known_answers(small, tmp_path):
    cmake = require("cmake")
    run(cmake, "-S", small[1], "-B", tmp_path)
    run(cmake, "--build", tmp_path, "-j2")
    assert run(tmp_path / "known_answers") == "public: ok\nprivate: ok\n"


def test_the_known_answers_catch_a_broken_build(small, tmp_path):
    files = small[0].files
    broken = files["src/api/pss.c"].replace("TRAILER = 0xbc", "TRAILER = 0xcc")
    write_folder(replace(small[0], files=files | {"src/api/pss.c": broken}), tmp_path)
    with pytest.raises(AssertionError, match="public: WRONG\nprivate: WRONG"):
        run(require("make"), "-s", "-j2", "test", "CFLAGS=-O0", folder=tmp_path)


def test_the_board_program_runs_on_the_target_and_prints_measured_beside_predicted(small):
    files, target = small[0].files | {"test/board.c": BOARD}, load_target("ibex")
    sources = [
        path for path in files if re.fullmatch(r"(src|test)/.*\.c", path) and not re.search("host|helpers", path)
    ]
    console = Buffer(400)
    found = Simulator(target, link_files(target, files, sources)).simulate(Run(Call("board", (console,)), (), console))
    timed = [
        f"{name}: measured 3000000000 cycles, predicted {own.cycles} (+{100 * (3e9 / own.cycles - 1):.1f} %)"
        for name, own in small[0].figures.items()
    ]
    assert (found.returned, found.output.rstrip(b"\0").decode().splitlines()) == (
        0,
        ["public: ok", "private: ok", *timed],
    )


def test_the_callback_comes_before_every_multiplication(small, tmp_path):
    shutil.copytree(small[1] / "src", tmp_path / "src")
    shutil.copytree(small[1] / "include", tmp_path / "include")
    (tmp_path / "dog.c").write_text("unsigned meals; void feed(void) { meals++; }")
    loaded = Loaded(tmp_path, "-DCYCLESCOUT_CALLBACK=feed", tmp_path / "dog.c")
    secret = seeded_rsa_key(512, 65537, "any")
    assert loaded.key("public", numbers_of(secret)).public((2).to_bytes(64))[1] == pow(2, 65537, secret.n).to_bytes(64)
    entering = small_exploration().stages[0].winner.parameters["constants"] == "stored"
    assert ctypes.c_uint.in_dll(loaded.library, "meals").value == 16 + 1 + entering


def test_a_missed_deadline_brings_the_offer_of_the_callback():
    options = small_exploration().provenance.options
    assert not any("watchdog" in note for note in small_exploration().notes)
    for deadline_ms, verdict in ((5, "within"), (0.001, "still over")):
        result = explore("rsa", "ibex", options.model_copy(update={"deadline_ms": deadline_ms}))
        late = [stage.winner for stage in result.stages if stage.winner.estimated_time_ms > deadline_ms]
        gap_ms = result.milliseconds(max(row.longest_gap_cycles for row in late))
        assert f"{gap_ms:.2f} ms (simulated), which is {verdict} the deadline" in result.notes[0]


def test_a_row_is_tested_for_constant_time_as_it_is_exported():
    result = as_if_explored("cortex-m3", stage("send", "encrypt"))
    row = replace(result.stages[0].winner, deployable=True, warnings=(), constant_time="untested")
    with pytest.raises(NotDeployableError, match="failed the constant-time test"):
        export_c(replace(result, stages=(replace(result.stages[0], winner=row),)))


def test_an_export_says_so_if_the_ranking_had_another_compiler(small):
    made = replace(small_exploration().provenance, compiler="my-gcc (any) 12.2")
    bundle = export_c(replace(small_exploration(), provenance=made), {"public": None}, allow_undeployable=True)
    assert "export with --gcc my-gcc." in bundle.files["README.md"]
    assert (len(bundle.notes), small[0].notes) == (1, ())


def test_the_papers_winners_need_the_override_and_then_pass_their_test(exploration, tmp_path):
    with pytest.raises(NotDeployableError, match="verify-ca is not deployable"):
        export_c(exploration)
    bundle = exported(exploration, tmp_path)
    assert "Stage client-sign must not be shipped" in bundle.files["README.md"]
    assert run(require("make"), "-s", "-j2", "test", "CFLAGS=-O0", folder=tmp_path).count(": ok") == 3
    for result in exploration.stages:
        assert bundle.figures[result.name].cycles == pytest.approx(result.winner.simulated_cycles, rel=0.02)


def test_a_cipher_is_exported_from_its_declaration_alone(tmp_path):
    stages = ({"name": name, "space": name, "message_bytes": 80} for name in ("chacha20", "sha512"))
    exported(as_if_explored("ibex", *stages), tmp_path)
    assert run(require("make"), "-s", "-j2", "test", folder=tmp_path) == "chacha20: ok\nsha512: ok\n"


def test_an_earlier_export_is_replaced_but_never_a_users_own_work(small, tmp_path):
    manifest = json.loads(small[0].files["manifest.json"]) | {"sha256": {}}
    other = Bundle({"Makefile": "other", "manifest.json": json.dumps(manifest)}, {}, {})
    write_folder(small[0], tmp_path)
    (tmp_path / "mine.c").write_text("mine")
    (tmp_path / "Makefile").write_text("changed")
    with pytest.raises(InputError, match="Makefile is not as an export left it"):
        write_folder(other, tmp_path)
    assert (tmp_path / "Makefile").read_text() == "changed"
    assert (tmp_path / "README.md").exists()
    (tmp_path / "Makefile").unlink()
    write_folder(other, tmp_path)
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"Makefile", "manifest.json", "mine.c"}
