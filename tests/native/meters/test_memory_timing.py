"""Wait states, prefetch and caches, counted by hand. Each instruction has four bytes; the return takes 3 cycles."""

import pytest

from cyclescout.native.calls import Buffer, Constant, Record, Symbol
from cyclescout.native.meters.simulator import Simulator
from tests.support.programs import assembled, call, simulated, variant

_TWO_LINES = ".rept 7; nop; .endr"
# Ten rounds through the second and third lines. Without stalls: 4, then 9 × (7 + 3), then 7 + 1, then the return.
_LOOP = "li t0, 10; nop; nop; nop; 1: .rept 6; nop; .endr; addi t0, t0, -1; bnez t0, 1b"
_LOOP_CYCLES = 4 + 90 + 8 + 3
_TABLE = ".section .rodata; .balign 256; .type table, %object; table: .space 256; .size table, 256"


def _flash(wait_states, fields=None):
    return variant("handset", {"flash.wait_states": wait_states, "flash.line_bytes": 16, **(fields or {})})


@pytest.mark.parametrize(
    ("wait_states", "fields", "stalls"),
    [
        (3, {}, 3 + 3),
        (3, {"flash.line_bytes": 4}, 8 * 3),
        (3, {"flash.line_bytes": 32}, 3),
        (3, {"flash.prefetch": True}, 3 + 0),
        # The second line takes six cycles to read, and the first lasts four.
        (5, {"flash.prefetch": True}, 5 + 2),
        (5, {"code_in": "ram"}, 0),
        (5, {"code_in": "ram", "ram.wait_states": 1}, 8 * 1),
        # One line of the cache is two reads of the flash.
        (3, {"instruction_cache.size_bytes": 64, "instruction_cache.line_bytes": 32}, 3 + 4),
    ],
)
def test_straight_code_waits_once_for_each_line(wait_states, fields, stalls):
    assert simulated(_flash(wait_states, fields), _TWO_LINES).cycles == 7 + 3 + stalls


@pytest.mark.parametrize(
    ("fields", "misses"),
    [
        ({}, 1 + 2 * 10 + 1),
        ({"flash.prefetch": True}, 1 + 9),
        ({"instruction_cache.size_bytes": 32}, 4),
        ({"instruction_cache.size_bytes": 16}, 1 + 2 * 10 + 1),
    ],
)
def test_a_loop_waits_in_every_round_unless_it_fits_the_cache(fields, misses):
    assert simulated(_flash(3, fields), _LOOP).cycles == _LOOP_CYCLES + 3 * misses


def test_a_simulation_starts_with_empty_caches_and_a_calibration_with_warm_ones():
    target = _flash(3, {"instruction_cache.size_bytes": 64})
    simulator = Simulator(target, assembled(target, _TWO_LINES))
    assert [simulator.simulate(call()).cycles, simulator.cycles(call())] * 2 == [16, 10, 16, 10]
    assert simulator.simulate(call()).cycles == 16


@pytest.mark.parametrize(
    ("offsets", "cache", "misses"),
    [
        ((0, 4, 0), {}, 3),
        ((0, 4, 12, 16), {"size_bytes": 32}, 2),
        ((0, 16, 0, 32, 0, 16), {"size_bytes": 32}, 4),
        ((0, 32, 0, 32), {"size_bytes": 32}, 2),
        ((0, 32, 0, 32), {"size_bytes": 32, "ways": 1}, 4),
        ((0, 16, 0, 16), {"size_bytes": 32, "ways": 1}, 2),
    ],
)
def test_constants_in_flash_wait_unless_the_data_cache_holds_them(offsets, cache, misses):
    target = _flash(3, {"data_cache": cache})
    body = "; ".join(f"lw t0, {offset}(a0)" for offset in offsets)
    from_flash, from_ram = (
        simulated(target, body, each, after=_TABLE).cycles for each in (Symbol("table"), Buffer(64))
    )
    assert from_flash - from_ram == 3 * misses


def test_reading_a_constant_holds_up_the_prefetch():
    target = _flash(5, {"flash.prefetch": True})
    found = simulated(target, "lw t0, 0(a0); nop; nop; nop", Symbol("table"), after=_TABLE)
    # The flash reads code, the constant, and code again, six cycles each; the return starts in the last of them.
    assert found.cycles == 3 * 6 - 1 + 3


@pytest.mark.parametrize(
    ("body", "cache_bytes", "stalls"),
    [
        ("sw t0, 0(a0); lw t0, 0(a0)", 0, 2 + 2),
        # A line is four reads of three cycles, and the instruction has one of them already.
        ("lw t0, 0(a0); sw t1, 4(a0)", 16, 11),
        ("lw t0, 0(a0); lw t0, 16(a0)", 16, 11 + 11),
        ("sw t0, 0(a0); lw t0, 16(a0)", 16, 11 + 12 + 11),
    ],
)
def test_slow_ram_waits_and_a_changed_line_is_written_back(body, cache_bytes, stalls):
    target = variant("handset", {"ram.wait_states": 2, "data_cache.size_bytes": cache_bytes})
    assert simulated(target, body, Buffer(64)).cycles == 2 + 3 + stalls


def test_code_in_ram_shares_the_bus_with_its_data_but_never_waits_for_flash():
    body, in_ram = "ldm r0, {r1-r3}; nop", '.section .ramfunc, "awx"'
    assert simulated(variant("stm32f4"), body, Buffer(16)).cycles == 5 + 4 + 1 + 2
    assert simulated(variant("stm32f4", {"code_in": "ram"}), body, Buffer(16)).cycles == 4 + 3 + 1 + 2
    assert simulated(variant("stm32f4"), body, Buffer(16), before=in_ram).cycles == 4 + 3 + 1 + 2


def test_a_literal_pool_is_read_from_flash_through_the_data_cache():
    found = simulated(variant("stm32f4"), "ldr r0, =0x12345678; nop; ldr r1, =0x12345678", after=".ltorg")
    assert (found.returned, found.cycles) == (0x12345678, 5 + (2 + 5) + 0 + 2 + 2)


@pytest.mark.parametrize(("holds_constants", "misses"), [(False, 1 + 3), (True, 1 + 1)])
def test_one_cache_can_serve_code_and_constants(holds_constants, misses):
    cache = {"size_bytes": 64, "holds_constants": holds_constants}
    body = "lw t0, 0(a0); lw t0, 4(a0); lw t0, 8(a0)"
    assert (
        simulated(_flash(3, {"instruction_cache": cache}), body, Symbol("table"), after=_TABLE).cycles == 6 + 3 * misses
    )


def test_random_replacement_keeps_some_of_a_loop_that_is_too_large():
    loop = "li t0, 100; nop; nop; nop; 1: .rept 10; nop; .endr; addi t0, t0, -1; bnez t0, 1b"

    def misses(replacement):
        cache = {"size_bytes": 32, "replacement": replacement}
        return simulated(_flash(1, {"instruction_cache": cache}), loop).cycles - simulated(_flash(0), loop).cycles

    assert misses("lru") == 1 + 3 * 100 + 1
    # Three lines in two ways: in the long run, two of three fetches miss.
    assert 180 < misses("random") == misses("random") < 220


@pytest.mark.parametrize(
    ("routine", "fields", "stalls"), [(None, {}, 0), ("cs_test", {}, 2 * 3), ("cs_test", {"code_in": "ram"}, 0)]
)
def test_a_record_that_names_routines_is_in_flash_with_its_tables(routine, fields, stalls):
    target, body = _flash(3, fields), "lw t0, 0(a0); lw t0, 0(t0)"
    record = Record("program", {"table": Constant(bytes(8)), "routine": routine and Symbol(routine)})
    in_ram = Record("key", {"value": Buffer(8)})
    assert simulated(target, body, record).cycles - simulated(target, body, in_ram).cycles == stalls


@pytest.mark.parametrize(("fields", "stalls"), [({}, 3), ({"code_in": "ram"}, 0)])
def test_an_argument_is_in_flash_only_if_it_is_linked_there(fields, stalls):
    target, body = _flash(3, fields), "lw t0, 0(a0)"
    linked, given = Constant(bytes(8), is_in_flash=True), Constant(bytes(8))
    assert simulated(target, body, linked).cycles - simulated(target, body, given).cycles == stalls
