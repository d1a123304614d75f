"""`measure` on firmware as people build it: hard float, newlib, a vector table and the core's own registers."""

import subprocess
from pathlib import Path

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import measure
from cyclescout.native.toolchain.compiler import CLANG_HEADERS, zig
from tests.support.packages import require, require_header
from tests.support.programs import assembled, built, variant

_FOLDER = Path(__file__).with_name("firmware")
_CORES = {"cortex-m4f": ("cortex-m4", "fpv4-sp-d16"), "cortex-m33": ("cortex-m33", "fpv5-sp-d16")}
_CORES["cortex-m7"] = ("cortex-m7", "fpv5-d16")


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    gcc, folder = require("gcc-arm-none-eabi", "arm-none-eabi-gcc"), tmp_path_factory.mktemp("firmware")
    headers = require_header("libnewlib-arm-none-eabi", "newlib/stdlib.h").parent

    def build(core, compiler="gcc"):
        cpu, fpu = _CORES[core]
        flags, path = [f"-mcpu={cpu}", "-mthumb", "-mfloat-abi=hard", f"-mfpu={fpu}"], folder / f"{core}-{compiler}.elf"
        if path.exists():
            return path
        compiling = [*flags, "-O2", "-g", "-c", _FOLDER / "cortex_m.c", "-o", "main.o"]
        if compiler == "gcc":
            subprocess.run([gcc, *compiling], cwd=folder, check=True)
        else:
            includes = ("-ffreestanding", "-isystem", CLANG_HEADERS, "-isystem", headers)
            zig("clang", "--target=arm-none-eabihf", "-fshort-enums", *includes, *compiling, folder=folder)
        linking = ["-nostartfiles", "--specs=nano.specs", "-T", _FOLDER / "cortex_m.ld", "-Wl,-z,noexecstack"]
        subprocess.run([gcc, *flags, *linking, "main.o", "-o", path], cwd=folder, check=True)
        return path

    return build


@pytest.fixture(params=[(core, compiler) for core in _CORES for compiler in ("gcc", "clang")], ids="-".join)
def measured(request, firmware):
    core, compiler = request.param
    return lambda function, *arguments, **more: measure(firmware(core, compiler), core, function, arguments, **more)


def test_newlib_finds_its_heap_and_the_initialised_data(measured):
    found = measured("copied", 100_000, setup=["system_init"])
    assert found.returned == sum(b"initialised data")
    assert {"copied", "memcpy", "memset", "_malloc_r", "_sbrk"} <= {function.name for function in found.functions}
    assert sum(function.cycles for function in found.functions) == found.cycles


def test_critical_sections_floats_and_packed_arithmetic_give_their_results(measured):
    locked = measured("locked", 10)
    assert locked.returned == 0x40 + 2
    assert 64 < locked.stack_bytes < 128
    # The sum is 18.5, and the root 4.
    assert measured("weighted", 4).returned == 4626
    assert measured("packed", 0x7FFF0001, 0x00010002).returned == 0x7FFF * 1 + 3 * 2 + 0x7FFF0001


@pytest.mark.parametrize("function", ["by_dwt", "by_cleared_dwt", "by_systick"])
@pytest.mark.parametrize("core", [*_CORES, "stm32f4"])
def test_the_cores_counters_count_simulated_cycles(firmware, core, function):
    path = firmware("cortex-m4f" if core == "stm32f4" else core)
    short, long = (measure(path, core, function, [rounds]) for rounds in (100, 200))
    assert long.returned - short.returned == long.cycles - short.cycles > 200
    assert abs(short.returned - measure(path, core, "work", [100]).cycles) < 25


def test_systick_wraps_and_raises_its_flag(firmware):
    assert 5000 <= measure(firmware("cortex-m4f"), "cortex-m4f", "wait_for_ticks", [1000, 5]).cycles < 5030


def test_a_chip_whose_library_spares_the_fpu_still_runs_firmware_that_uses_it(firmware):
    assert measure(firmware("cortex-m4f"), "stm32f4", "weighted", [4]).returned == 4626
    with pytest.raises(InputError, match=r"in weighted\. That needs a core with an FPU, such as cortex-m4f"):
        measure(firmware("cortex-m4f"), "cortex-m4", "weighted", [4])
    with pytest.raises(InputError, match=r"built for armv8-m\.main, and cortex-m4f is"):
        measure(firmware("cortex-m33"), "cortex-m4f", "work", [4])


@pytest.mark.parametrize("address", [0x40020C14, 0xE000E104, 0xE0042004, 0x20020000])
def test_any_other_peripheral_is_named_with_the_function_that_touched_it(firmware, address):
    with pytest.raises(InputError, match=f"wrote to {address:#x}, near 0x[0-9a-f]+ in touch"):
        measure(firmware("cortex-m33"), "cortex-m33", "calls_a_driver", [address])


def _measured_assembly(tmp_path, target, body, *arguments):
    (tmp_path / "program.elf").write_bytes(assembled(target, body).elf)
    return measure(tmp_path / "program.elf", target, "cs_test", arguments)


def test_a_counter_is_read_to_the_cycle_and_an_m0_has_only_systick(tmp_path):
    body = "ldr r1, [r0]; muls r2, r2; muls r2, r2; ldr r0, [r0]; subs r0, r1, r0"
    assert _measured_assembly(tmp_path, variant("cortex-m0"), body, 0xE000E018).returned == 2 + 1 + 1
    with pytest.raises(InputError, match="read from 0xe0001004"):
        _measured_assembly(tmp_path, variant("cortex-m0"), body, 0xE0001004)


@pytest.mark.parametrize(
    ("body", "returned"),
    [
        ("csrr a1, mcycle; divu t0, a1, a1; csrr a0, mcycle; sub a0, a0, a1", 1 + 18),
        ("csrci mcountinhibit, 1; nop; rdcycle a0", 2),
        ("divu t0, a1, a1; csrw mcycle, zero; nop; csrr a0, mcycle", 2),
        ("li t0, -1; csrwi mcycleh, 6; csrw mcycle, t0; nop; csrr a0, mcycleh", 7),
        ("csrwi 0x7e0, 1; csrwi 0x7e1, 1; csrr a0, 0x7e2", 2),
        ("csrsi mstatus, 8; csrrci a0, mstatus, 8; fence; csrs mstatus, a0; andi a0, a0, 8", 8),
        ("addi t0, sp, -4; li t1, 21; sw t1, 0(t0); amoadd.w.aqrl zero, t1, (t0); lr.w a0, (t0)", 42),
    ],
)
def test_risc_vs_counter_critical_sections_and_atomics_work(tmp_path, body, returned):
    assert _measured_assembly(tmp_path, variant("hazard3"), body).returned == returned


def test_mcycle_counts_in_firmware_from_gcc_and_clang(tmp_path):
    source = """
    static unsigned now(void) { unsigned count; __asm__ volatile("csrr %0, mcycle" : "=r"(count)); return count; }
    unsigned timed(volatile unsigned n) { unsigned start = now(); while (n--) {} return now() - start; }
    """
    (tmp_path / "main.c").write_text(source)
    (tmp_path / "clang.elf").write_bytes(built(variant("hazard3"), source).elf)
    gcc = require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")
    flags = ("-march=rv32imac_zicsr_zba_zbb_zbs_zbkb", "-mabi=ilp32", "-O2", "-nostdlib", "-e0")
    subprocess.run([gcc, *flags, "main.c", "-o", "gcc.elf"], cwd=tmp_path, check=True)
    for name in ("gcc.elf", "clang.elf"):
        found = measure(tmp_path / name, "hazard3", "timed", [100])
        assert 400 < found.cycles - 10 < found.returned < found.cycles
