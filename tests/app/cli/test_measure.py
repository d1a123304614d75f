import json
import struct
import subprocess
import sys
from random import Random

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import measure
from cyclescout.native.toolchain.compiler import zig
from tests.support.own_programs import squaring
from tests.support.packages import require
from tests.support.programs import assembled, built, variant

_SOURCE = """
int weights[4] = {1, 10, 100, 1000}, scale, history[300];
void start(void) { scale = 2; }
__attribute__((noinline)) int weighted(const int *table, int i) { return history[i] = table[i] * scale; }
int total(const int *table, int count, int sum) { while (count--) sum += weighted(table, count); return sum; }
void spin(void) { for (;;) __asm__ volatile(""); }
int peripheral(void) { return *(volatile int *)0x40021000; }
"""


@pytest.fixture(scope="module")
def programs():
    return {name: built(variant(name), _SOURCE).elf for name in ("ibex", "cortex-m0plus", "cortex-m4")}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "firmware.elf").write_bytes(content)
        return tmp_path / "firmware.elf"

    return save


def test_the_command_gives_cycles_counted_by_hand_and_a_profile(cyclescout, saved):
    path = saved(squaring())
    arguments = ("measure", path, "--target", "ibex", "--function", "cs_test", "--arg", "-3")
    found = json.loads(cyclescout(*arguments, "--json").stdout)
    assert (found["cycles"], found["instructions"], found["returned"]) == (18, 9, 81)
    assert found["functions"] == [
        {"name": "square", "calls": 2, "cycles": 2 * (3 + 2), "instructions": 4, "code_bytes": 8},
        {"name": "cs_test", "calls": 1, "cycles": 1 + 2 + 2 + 1 + 2, "instructions": 5, "code_bytes": 20},
    ]
    assert "18 cycles, 0.180 µs (simulated)" in cyclescout(*arguments).stdout


def test_a_wrong_return_value_exits_with_3_and_is_stored_all_the_same(cyclescout, saved):
    arguments = ("measure", saved(squaring()), "--target", "ibex", "--function", "cs_test", "--arg", "3")
    assert "as expected" in cyclescout(*arguments, "--expect", "0x51").stdout
    failed = cyclescout(*arguments, "--expect", "0", "--json", "--name", "mine", status=3)
    assert "It returned 81 (0x51), and not 0." in failed.stderr
    printed = json.loads(failed.stdout)
    assert printed["as_expected"] is False
    assert json.loads(cyclescout("show", "latest", "--json").stdout) == printed
    assert json.loads(cyclescout("list", "--json").stdout)[0]["name"] == "mine"
    assert "--arg 3 --expect 0" in cyclescout("export", "latest", "--format", "md", "--output", "-").stdout


@pytest.mark.parametrize("target", ["ibex", "4w"])
def test_an_expected_value_is_read_with_or_without_its_sign(saved, target):
    path = saved(assembled(variant(target), "li a0, -2").elf)
    outcomes = {expect: measure(path, target, "cs_test", expect=expect).as_expected for expect in (-2, "0xfffffffe", 2)}
    assert outcomes == {-2: True, "0xfffffffe": True, 2: False}
    with pytest.raises(InputError, match="expected value 'yes' is neither"):
        measure(path, target, "cs_test", expect="yes")


def test_the_verdict_names_what_is_assumed_of_a_chip(saved, programs):
    path = saved(programs["cortex-m4"])
    chip, core = (" ".join(measure(path, target, "start").verdict.trust) for target in ("stm32u5", "cortex-m4"))
    assert "flash.line_bytes" in chip.partition("are assumed:")[2]
    assert "assumed" not in core


def test_the_programs_sizes_are_those_that_size_gives(saved, programs):
    path = saved(programs["ibex"])
    size = require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-size")
    text, data, bss = map(int, subprocess.check_output([size, path], text=True).split()[6:9])
    found = measure(path, "ibex", "start")
    assert (found.flash_bytes, found.static_ram_bytes) == (text + data, data + bss)


def test_a_function_that_never_returns_is_bad_input(cyclescout, saved, programs):
    arguments = ("measure", saved(programs["ibex"]), "--target", "ibex", "--function", "spin", "--max-cycles", 9999)
    assert "spin did not return within 9,999 cycles" in cyclescout(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("built_for", "target"), [("ibex", "picorv32"), ("cortex-m0plus", "cortex-m3"), ("cortex-m4", "stm32f4")]
)
def test_data_is_loaded_bss_is_cleared_and_a_symbol_is_an_address(saved, programs, built_for, target):
    path, arguments = saved(programs[built_for]), ("weights", "0x3", "05")
    assert measure(path, target, "total", arguments).returned == 5
    found = measure(path, target, "total", arguments, setup=["start"])
    assert found.returned == 5 + 2 * 111
    assert {each.name: each.calls for each in found.functions} == {"total": 1, "weighted": 3}
    assert sum(each.cycles for each in found.functions) == found.cycles
    assert found.estimated_energy_uj == (pytest.approx(found.cycles * 785e-6) if target == "stm32f4" else None)


@pytest.mark.parametrize(
    ("target", "triple", "layout"),
    [
        (
            "stm32f4",
            "thumbv7em-none-eabi",
            ". = 0x8000000; .text : {*(.text*)} .data 0x20000000 : AT(0x8001000) {*(.data*)}",
        ),
        ("cortex-m0plus", "thumbv6m-none-eabi", ". = 0; .text : {*(.text*)} .data 0x18000000 : {*(.data*)}"),
        ("cortex-m3", "thumbv7m-none-eabi", ". = 0x80000000; .text : {*(.text*)} .data : {*(.data*)}"),
    ],
)
def test_a_program_may_stand_anywhere_in_memory(tmp_path, target, triple, layout):
    (tmp_path / "main.c").write_text(_SOURCE)
    (tmp_path / "link.ld").write_text(f"SECTIONS {{ {layout} .bss : {{*(.bss*)}} /DISCARD/ : {{*(.ARM.exidx*)}} }}")
    zig("clang", f"--target={triple}", "-g", "-O1", "-c", "main.c", folder=tmp_path)
    zig("ld.lld", "-e", "start", "-T", "link.ld", "main.o", "-o", "main.elf", folder=tmp_path)
    assert measure(tmp_path / "main.elf", target, "total", ("weights", 4), setup=["start"]).returned == 2222
    with pytest.raises(InputError, match="is an object file"):
        measure(tmp_path / "main.o", target, "total")


def test_gccs_small_data_is_reached_through_the_global_pointer(tmp_path):
    (tmp_path / "main.c").write_text(_SOURCE)
    gcc = require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")
    subprocess.run([gcc, "-march=rv32im", "-mabi=ilp32", "-O2", "-nostdlib", "-e0", "main.c"], cwd=tmp_path, check=True)
    assert measure(tmp_path / "a.out", "ibex", "total", ("weights", 4), setup=["start"]).returned == 2222


@pytest.mark.parametrize("name", ["md", "config"])
def test_an_export_that_compiles_nothing_refuses_a_gcc(cyclescout, name):
    gcc = require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")
    assert "are for --format c" in cyclescout("export", "latest", "--format", name, "--gcc", gcc, status=2).stderr


def test_explorations_take_the_users_gcc_from_the_command_line(cyclescout):
    gcc = require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")
    arguments = (
        "simulate",
        "ssl-handset",
        "--stage",
        "verify-ca",
        "--config",
        "algo2-b512-nocrt-r32-nocache",
        "--json",
    )
    bundled, own = (
        json.loads(cyclescout(*arguments, "--target", "ibex", *more).stdout) for more in ((), ("--gcc", gcc))
    )
    assert own["output_hex"] == bundled["output_hex"]
    assert own["cycles"] != bundled["cycles"]
    assert "cannot build for armv7-m" in cyclescout(*arguments, "--target", "cortex-m3", "--gcc", gcc, status=2).stderr


@pytest.mark.parametrize(
    ("built_for", "target", "message"),
    [
        ("ibex", "cortex-m4", "built for rv32im, and cortex-m4 is armv7e-m"),
        ("cortex-m4", "cortex-m3", "built for armv7e-m, and cortex-m3 is armv7-m"),
        ("cortex-m0plus", "ibex", "built for armv6-m"),
        ("ibex", variant("ibex", {"isa": "rv32ic"}), "built for rv32im, and ibex is rv32ic"),
    ],
)
def test_a_program_for_another_core_is_refused(saved, programs, built_for, target, message):
    with pytest.raises(InputError, match=f"is for another core: it was {message}"):
        measure(saved(programs[built_for]), target, "start")


def test_a_program_for_this_computer_is_refused():
    with pytest.raises(InputError, match="another core: it was built for 64-bit"):
        measure(sys.executable, "ibex", "main")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda elf: b"", "not an ELF file"),
        (lambda elf: b":020000040800F2\n", "not an ELF file"),
        (lambda elf: elf[:20], "truncated"),
        (lambda elf: elf[:200], "truncated"),
        (lambda elf: elf[:-1], "truncated"),
        (lambda elf: elf.replace(b".symtab", b".nosyms"), "has no symbols"),
        (lambda elf: elf[:16] + struct.pack("<H", 3) + elf[18:], "not a statically linked program"),
    ],
)
def test_a_spoilt_file_is_refused_with_its_cause(saved, programs, spoil, message):
    with pytest.raises(InputError, match=message):
        measure(saved(spoil(programs["ibex"])), "ibex", "start")


@pytest.mark.parametrize("name", ["ibex", "cortex-m4"])
def test_damage_to_the_headers_gives_a_result_or_a_message(saved, programs, name):
    random, refused = Random(name), 0
    for _ in range(100):
        content = bytearray(programs[name])
        for _ in range(4):
            content[random.choice((random.randrange(4, 150), -random.randint(1, 1200)))] = random.randrange(256)
        try:
            assert measure(saved(content), name, "start", max_cycles=10**5).cycles > 0
        except InputError:
            refused += 1
    assert 0 < refused < 100


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("totl", (), "no function 'totl'. Did you mean 'total'"),
        ("weights", (), "is data, not a function"),
        ("total", ("weigths",), "neither a number nor a symbol.*Did you mean 'weights'"),
        ("total", (1 << 32,), "does not fit in 32 bits"),
        ("peripheral", (), "read from 0x40021000, near .* in peripheral"),
    ],
)
def test_a_bad_call_is_refused_with_its_cause(saved, programs, function, arguments, message):
    with pytest.raises(InputError, match=message):
        measure(saved(programs["ibex"]), "ibex", function, arguments)


def test_attributes_whose_length_is_zero_do_not_hang(programs, saved):
    content = programs["cortex-m4"]
    length = content.index(b"aeabi\0") - 4
    damaged = content[:length] + bytes(4) + b"other" + content[length + 9 :]
    assert measure(saved(damaged), "cortex-m4", "total", ["weights", 0, 7]).returned == 7
