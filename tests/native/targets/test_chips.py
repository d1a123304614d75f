"""The expected sizes and wait states are the vendors'."""

import pytest

from cyclescout.common.errors import InputError
from cyclescout.native.targets import assumed_ends, load_target, target_from_table, timing_check, with_fields

KIB = 1024


def _child(parent, **fields):
    return target_from_table({"name": "mine", "extends": parent, **fields})


@pytest.mark.parametrize(
    ("chip", "core", "megahertz", "ram_kib"),
    [
        ("nrf52840", "cortex-m4f", 64, 256),
        ("rp2040", "cortex-m0plus", 125, 264),
        ("rp2350", "cortex-m33", 150, 520),
        ("rp2350-riscv", "hazard3", 150, 520),
        ("stm32l4", "cortex-m4f", 80, 128),
        ("stm32u5", "cortex-m33", 160, 786),
        ("stm32h7", "cortex-m7", 480, 1024),
        ("esp32-c3", "esp32-c3-core", 160, 384),
    ],
)
def test_a_chip_is_its_core_behind_slow_flash(chip, core, megahertz, ram_kib):
    chip, core = load_target(chip), load_target(core)
    assert (chip.isa, chip.timing) == (core.isa, core.timing)
    assert (chip.clock_hz, chip.ram.size_bytes) == (megahertz * 10**6, ram_kib * KIB)
    assert chip.flash.wait_states
    assert chip.energy_pj_per_cycle
    assert "uniform-reads" not in chip.capabilities
    best, worst = assumed_ends(chip)
    assert not best.has_timing_of(worst)


@pytest.mark.parametrize(
    ("chip", "megahertz", "wait_states"),
    [
        ("stm32l4", 16, 0),
        ("stm32l4", 17, 1),
        ("stm32l4", 48, 2),
        ("stm32l4", 80, 4),
        ("stm32u5", 96, 2),
        ("stm32f4", 24, 0),
        ("stm32f4", 168, 5),
        # Overclocked: a read still takes 62.5 ns.
        ("stm32l4", 160, 9),
        ("rp2040", 48, 50),
    ],
)
def test_wait_states_follow_the_clock_and_the_check_still_holds(chip, megahertz, wait_states):
    child = _child(chip, clock_hz=f"{megahertz} MHz")
    assert (child.flash.wait_states, timing_check(child)) == (wait_states, timing_check(load_target(chip)))


def test_stated_wait_states_stay_at_any_clock():
    pinned = with_fields(_child("stm32l4", flash={"wait_states": 1}), {"clock_hz": 4_000_000})
    assert (pinned.flash.wait_states, timing_check(pinned)) == (1, "illustrative")


def test_a_table_and_wait_states_that_disagree_are_refused():
    with pytest.raises(InputError, match="by_clock gives 4 wait states at this clock"):
        _child("cortex-m4", flash={"wait_states": 1, "by_clock": [{"up_to_hz": "80 MHz", "wait_states": 4}]})


@pytest.mark.parametrize(
    ("part", "chip", "ram_kib", "flash_kib"),
    [
        ("STM32L476RG", "stm32l4", 128, 1024),
        ("stm32l432kcu6", "stm32l4", 64, 256),
        ("NUCLEO-L4A6ZG", "stm32l4", 320, 1024),
        ("STM32H750VBT6", "stm32h7", 1024, 128),
        ("STM32F407VET6", "stm32f4", 192, 512),
        ("B-U585I-IOT02A", "stm32u5", 786, 2048),
        ("nRF52840-DK", "nrf52840", 256, 1024),
        ("Raspberry Pi Pico 2", "rp2350", 520, 4096),
        ("pico_w", "rp2040", 264, 2048),
        ("ESP32-C3-DevKitM-1", "esp32-c3", 384, 4096),
    ],
)
def test_a_part_number_finds_its_chip_and_its_sizes(part, chip, ram_kib, flash_kib):
    found = load_target(part)
    assert (found.name, found.ram.size_bytes, found.flash.size_bytes) == (chip, ram_kib * KIB, flash_kib * KIB)
    assert found.cycle_determinants == load_target(chip).cycle_determinants == _child(part).cycle_determinants


@pytest.mark.parametrize(
    ("part", "nearest"),
    [("STM32L4R5ZI", "stm32l4"), ("NUCLEO-F411RE", "stm32f4"), ("nRF52832-QFAA", "nrf52840"), ("ESP32-C6", "esp32-c3")],
)
def test_a_part_with_other_timing_gets_the_nearest_names(part, nearest):
    with pytest.raises(InputError, match=f"Unknown target.*(The nearest: |Did you mean '){nearest}"):
        load_target(part)


def test_settings_follow_the_name():
    found = load_target("STM32L476RG@48 MHz@RAM")
    assert (found.name, found.flash.wait_states, found.code_in) == ("stm32l4@48MHz@RAM", 2, "ram")
    with pytest.raises(InputError, match="expected ram, flash or a clock"):
        load_target("rp2040@rom")


def test_a_stated_field_is_no_longer_assumed():
    child = _child("nrf52840", flash={"wait_states": 1}, instruction_cache={"size_bytes": 24})
    assert list(child.assumed) == ["flash.prefetch"]


def test_an_assumed_range_follows_the_clock():
    assert [end.flash.wait_states for end in assumed_ends(load_target("esp32-c3@80MHz"))] == [51, 162]


@pytest.mark.parametrize("assumed", [{"flash.wait_state": 3}, {"flash.line_bytes": 12}])
def test_a_range_must_suit_its_field(assumed):
    with pytest.raises(InputError, match="assumed: an end of a range is not valid"):
        _child("rp2040", assumed={field: {"best": 4, "worst": worst} for field, worst in assumed.items()})
