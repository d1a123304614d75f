"""What a chip adds to an exploration. One cheap stage, SHA-256 over a kilobyte, serves most."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from elftools.elf.elffile import ELFFile

from cyclescout.explorer import Options, explore, load_target, target_from_table, with_fields
from cyclescout.explorer.pipeline.costing.cache_misses import reread_bytes, rescanned_bytes, unread_bytes, with_helpers
from cyclescout.explorer.pipeline.costing.cost import Cost, CostSheet
from cyclescout.explorer.pipeline.selecting.selection import Selector
from cyclescout.explorer.pipeline.selecting.shipping import Shipped
from cyclescout.explorer.platforms.simulated import SimulatedCore
from cyclescout.explorer.results.limits import Limits
from cyclescout.explorer.spaces.space import LookupTable
from cyclescout.explorer.workloads import Workload
from cyclescout.export.bundle import export_c
from cyclescout.families.bignum.builds import MODERN
from cyclescout.native.calls import Constant
from cyclescout.native.toolchain.firmware import library_image
from tests.support.programs import simulated, variant

_HASH = Workload.model_validate(
    {"name": "hash", "stages": [{"name": "hash", "space": "sha256", "message_bytes": 1024}]}
)


@pytest.fixture(scope="module")
def from_flash():
    return explore(_HASH, "Pico")


@pytest.fixture(scope="module")
def from_ram():
    return explore(_HASH, "rp2040@ram")


def _code_bytes(result):
    return result.stages[0].winner.code_bytes


def test_serial_flash_favours_less_code_and_the_estimates_know_it(from_flash, from_ram):
    assert _code_bytes(from_flash) < _code_bytes(from_ram)
    assert from_flash.totals.adaptive > from_ram.totals.adaptive
    assert from_flash.accuracy.worst_error_percent < 3


def test_the_verdict_says_how_far_the_assumed_fields_move_the_time(from_flash, from_ram):
    slowest = explore(_HASH, with_fields(load_target("rp2040"), {"flash.wait_states": 80}))
    same_row = next(row for row in slowest.stages[0].ranking if row.config == from_flash.stages[0].winner.config)
    assumed = from_flash.assumed_cycles
    assert (assumed.best, assumed.worst) == (from_flash.totals.adaptive, same_row.simulated_cycles)
    assert any("assumed: flash.wait_states. At the ends" in words for words in from_flash.verdict.trust)
    assert any("energy is assumed" in words for words in from_flash.verdict.trust)
    assert from_ram.assumed_cycles.best == from_ram.assumed_cycles.worst
    assert slowest.assumed_cycles is None


def test_the_verdict_gives_the_time_of_an_export_whose_functions_evict_each_other():
    result = explore("ecdh", "nrf52840")
    exported_cycles = sum(figures.cycles for figures in export_c(result).figures.values())
    assert exported_cycles > 1.02 * result.totals.adaptive
    assert result.footprint.shipped_cycles == pytest.approx(exported_cycles, rel=0.01)
    assert any(words.startswith("Linked as exported") for words in result.verdict.answer)


def test_a_limit_on_time_is_held_against_the_linked_code():
    sheet = CostSheet("stage", "space", {"fast": Cost("simulated", 100), "slow": Cost("simulated", 105)}, {})
    selector = Selector({sheet: ["fast", "slow"]}, Options(), Limits(clock_hz=1000, total_cycles=110), leader_count=1)
    assert selector.footprint({sheet: "fast"}).fits
    for program, slowdown in (("fast", 1.2), ("slow", 1.0)):
        selector.shipments.add({sheet: program}, Shipped(1, {"stage": 1}, {"stage": slowdown}))
    assert not selector.footprint({sheet: "fast"}).fits
    assert selector.orders()[sheet] == ["slow"]


def test_code_in_ram_counts_toward_the_limit_on_ram(from_flash, from_ram):
    footprint = from_ram.footprint
    assert footprint.shipped_ram_bytes > footprint.shipped_code_bytes
    limit = Options(max_ram_bytes=footprint.shipped_ram_bytes - 1)
    limited = explore(_HASH, "rp2040@ram", limit)
    assert limited.footprint.fits
    assert _code_bytes(limited) < _code_bytes(from_ram)
    assert _code_bytes(explore(_HASH, "rp2040", limit)) == _code_bytes(from_flash)


def test_the_answer_is_held_against_the_chips_sizes(from_flash):
    assert "fits the limits" not in from_flash.verdict.headline
    assert any("of the chip's 264 KiB of RAM" in words for words in from_flash.verdict.answer)
    tiny = explore(_HASH, target_from_table({"name": "tiny", "extends": "rp2040", "flash": {"size_bytes": 256}}))
    assert tiny.verdict.standing == "over-limits"
    assert "bytes of code are over the chip's 256." in tiny.footprint.broken_limits[0]


def test_an_export_for_ram_links_into_ram_with_an_ordinary_script(from_ram, tmp_path):
    files = export_c(from_ram).files
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    manifest = json.loads(next(text for name, text in files.items() if name.endswith(".json")))
    assert (manifest["code_in"], manifest["shipped_ram_bytes"]) == ("ram", from_ram.footprint.shipped_ram_bytes)
    script = "SECTIONS { .text 0x10000000 : { *(.text*) *(.rodata*) } .data 0x20000000 : AT(0x10100000) { *(.data*) } }"
    Path(tmp_path, "chip.ld").write_text(script)
    link = "-mcpu=cortex-m0plus -nostdlib -T chip.ld -Wl,--whole-archive build/target-ram/libcyclescout.a -o all.elf"
    for command in ("make target-ram TARGET_CC=arm-none-eabi-gcc", f"arm-none-eabi-gcc {link}"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    with Path(tmp_path, "all.elf").open("rb") as file:
        symbols = list(ELFFile(file).get_section_by_name(".symtab").iter_symbols())
    assert {symbol["st_value"] >> 28 for symbol in symbols if symbol.name.startswith(("cs_", "cyclescout_"))} == {2}


def test_routines_are_read_again_only_where_they_overflow_the_cache():
    """Two routines, called at random, share a cache that holds one: half of all calls miss."""
    counts, sizes = np.array([[1000.0, 0], [1000, 1000]]), np.array([4096.0, 4096])
    assert reread_bytes(counts, sizes, 4096) == pytest.approx([0, 1000 * 4096], rel=0.01)


@pytest.mark.parametrize("replacement", ["lru", "random"])
@pytest.mark.parametrize("table_bytes", [6 << 10, 20 << 10, 32 << 10])
def test_the_misses_of_a_table_that_is_scanned_again_are_the_simulators(replacement, table_bytes):
    """With one wait state and lines of a word, each cycle that the loop loses is four bytes missed."""
    cache = {"size_bytes": "16K", "line_bytes": 4, "ways": 2, "holds_constants": True, "replacement": replacement}
    target, passes = variant("handset", {"flash.wait_states": 1, "instruction_cache": cache}), 20
    scan = "1: mv t0, a0; add t1, a0, a1; 2: lw t2, 0(t0); addi t0, t0, 4; bne t0, t1, 2b; addi a2, a2, -1; bnez a2, 1b"
    in_flash, in_ram = (
        simulated(target, scan, Constant(bytes(table_bytes), is_in_flash), table_bytes, passes).cycles
        for is_in_flash in (True, False)
    )
    table = LookupTable(table_bytes, blocks=1, entries_per_block=64, lookups=passes, scanned_by="cs_test")
    estimated_bytes = table_bytes + rescanned_bytes(table, 32, target.instruction_cache)
    assert estimated_bytes == pytest.approx(4 * (in_flash - in_ram), rel=0.1)


def test_look_ups_by_a_public_index_leave_most_of_a_large_table_unread():
    drawn = np.random.default_rng(1).integers(128, size=(2000, 16))
    unread_entries = 128 - np.mean([len(set(indices)) for indices in drawn])
    table = LookupTable(2 * 128 * 64, blocks=2, entries_per_block=128, lookups=2 * 16)
    assert unread_bytes(table) == pytest.approx(2 * 64 * unread_entries, rel=0.002)


def test_a_generated_kernel_counts_toward_the_cache_once_though_it_is_not_traced():
    image = library_image(load_target("ibex"), MODERN)
    routines = [f"cs_riscv32_r32u32_montgomery_{kind}" for kind in ("square", "product")]
    own = np.array([image.by_name[name].size_bytes for name in routines], float)
    counts, sizes = with_helpers(routines, np.array([[1000.0, 200]]), own, image)
    calls_by_size = dict(zip(sizes, counts[0], strict=True))
    for kernel, calls in (("square_16", 1000), ("product_32", 200), ("reduce_16", 1200)):
        assert calls_by_size[image.by_name[f"csi_riscv32_r32u32_{kernel}"].size_bytes] == calls
    assert own.sum() < 16 << 10 < sizes.sum()


def test_the_verdict_quotes_a_check_against_silicon_only_for_the_timing_that_was_checked():
    def words(target):
        return SimulatedCore.timing_words(target.model_dump(mode="json", exclude_none=True))

    assert "times that others measured on an STM32H753" in words(load_target("stm32h7@200MHz"))
    assert "not checked against hardware" in words(load_target("rp2040"))
    assert "not checked against hardware" in words(with_fields(load_target("stm32h7"), {"flash.wait_states": 1}))
