"""Each instruction runs on the simulator through its wrapper, against its definition written out in Python."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random

import pytest

from cyclescout.common.errors import BuildError, InputError, SimulationError
from cyclescout.explorer.single_runs.measurement import measure
from cyclescout.explorer.sweeps import Sweep, variants
from cyclescout.native.calls import Buffer
from cyclescout.native.isa.extensions import EXTENSIONS, read_extensions
from cyclescout.native.library import EXTENSIONS_FOLDER, LIBRARY_FOLDER
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import with_fields
from tests.support.programs import assembled, built, call, simulated, variant

NARROW = variant("handset", {"extensions": ["rotate", "rolx", "mulmod", "sbox", "mac"]})
WIDE = variant("handset", {"isa": "rv64im", "extensions": [*NARROW.extensions, "xbox"]})
TABLE = [(0x9E3779B1 * (entry + 1)) % 2**32 for entry in range(256)]


def turned_left(x, count, width):
    bits = f"{x % 2**width:0{width}b}"
    return int(bits[count % width :] + bits[: count % width], 2)


def product_modulo_65537(a, b):
    return (a % 65536 or 65536) * (b % 65536 or 65536) % 65537 % 65536


def permuted_byte(x, places, byte):
    return sum(2 ** (8 * byte + i) for i in range(8) if x // 2 ** (places // 64**i % 64) % 2)


def whole_sum(a, b, c, d, width):
    return sum((a % 2**width, b % 2**width, c % 2**width * (d % 2**width)))


# The instruction that must run, its width, the C, and what that gives for the arguments a, b, c and d.
CASES = [
    ("rol", 32, "cs_rol32(a, b)", lambda a, b, *_: turned_left(a, b, 32)),
    ("ror", 32, "cs_ror32(a, b)", lambda a, b, *_: turned_left(a, -b, 32)),
    ("roli", 32, "cs_rol32(a, 31)", lambda a, *_: turned_left(a, 31, 32)),
    ("roli", 32, "cs_ror32(a, 7)", lambda a, *_: turned_left(a, -7, 32)),
    ("rol64", 64, "cs_rol64(a, (unsigned)b)", lambda a, b, *_: turned_left(a, b, 64)),
    ("ror64", 64, "cs_ror64(a, (unsigned)b)", lambda a, b, *_: turned_left(a, -b, 64)),
    ("roli64", 64, "cs_ror64(a, 5)", lambda a, *_: turned_left(a, -5, 64)),
    ("rolx", 32, "cs_rolx32(a, b, 19)", lambda a, b, *_: a % 2**32 ^ turned_left(b, 19, 32)),
    ("rorx", 32, "cs_rorx32(a, b, 13)", lambda a, b, *_: a % 2**32 ^ turned_left(b, -13, 32)),
    ("rolx64", 64, "cs_rolx64(a, b, 63)", lambda a, b, *_: a ^ turned_left(b, 63, 64)),
    ("rorx64", 64, "cs_rorx64(a, b, 33)", lambda a, b, *_: a ^ turned_left(b, -33, 64)),
    ("mulmod", 32, "cs_mulmod(a, b)", lambda a, b, *_: product_modulo_65537(a, b)),
    ("sbox", 32, "cs_sbox(table, a, 3, 0)", lambda a, *_: TABLE[a % 256]),
    ("sbox", 32, "cs_sbox(table + 255, a, 0, 3)", lambda a, *_: TABLE[a // 2**24 % 256]),
    ("sbox_aliased", 32, "cs_sbox_aliased(table, a, 1, 2)", lambda a, *_: TABLE[a // 2**16 % 256]),
    ("xbox", 64, "cs_xbox(a, b, 0)", lambda a, b, *_: permuted_byte(a, b, 0)),
    ("xbox", 64, "cs_xbox(a, b, 7)", lambda a, b, *_: permuted_byte(a, b, 7)),
    ("mac", 32, "cs_mac32(a, &b, c, d)", lambda *four: whole_sum(*four, 32) % 2**32),
    ("mac", 32, "(cs_mac32(a, &b, c, d), b)", lambda *four: whole_sum(*four, 32) // 2**32),
    ("mac64", 64, "cs_mac64(a, &b, c, d)", lambda *four: whole_sum(*four, 64) % 2**64),
    ("mac64", 64, "(cs_mac64(a, &b, c, d), b)", lambda *four: whole_sum(*four, 64) // 2**64),
]
CORES = {
    "rv32": NARROW,
    "rv32-compressed-O0": with_fields(NARROW, {"isa": "rv32imc", "optimisation": "O0"}),
    "rv64": WIDE,
    "twins": with_fields(WIDE, {"extensions": []}),
}


def cases_for(target):
    return [(number, *each) for number, each in enumerate(CASES) if each[1] <= 8 * target.instruction_set.word_bytes]


@cache
def simulator_for(core):
    """Each function takes whole registers, so that an instruction of 32 bits finds other bits above its own."""
    lines = [f'#include "extensions/{name}.h"' for name in EXTENSIONS]
    lines.append(f"_Alignas(1024) const uint32_t table[512] = {{{', '.join(f'{each}u' for each in TABLE)}}};")
    for number, _, width, text, _ in cases_for(CORES[core]):
        narrowed = ", ".join(f"{name} = (uint{width}_t)whole_{name}" for name in "abcd")
        lines.append(f"size_t cs_{number}({', '.join(f'size_t whole_{name}' for name in 'abcd')})")
        lines.append(f"{{ uint{width}_t {narrowed}; (void)b, (void)c, (void)d; return {text}; }}")
    return Simulator(CORES[core], built(CORES[core], "\n".join(lines)))


@pytest.mark.parametrize("core", CORES)
def test_each_instruction_and_its_twin_do_what_the_definition_says(core):
    simulator, random = simulator_for(core), Random(1)
    isa = simulator.target.instruction_set
    top = 2 ** (8 * isa.word_bytes) - 1
    edges = [0, 1, 31, 32, 0x8000, 0xFFFF, 0x10000, 2**31, 2**32 - 1, top]
    operands = [(a, b, a, b) for a in edges for b in edges]
    operands += [tuple(random.randint(0, top) for _ in range(4)) for _ in range(30)]
    for number, name, _, text, oracle in cases_for(simulator.target):
        function = simulator.image.by_name[f"cs_{number}"]
        code = isa.decode(simulator.image.read(function.address, function.size_bytes), function.address)
        assert [each.mnemonic for each in code if each.custom] == ([] if core == "twins" else [name]), text
        found = [simulator.simulate(call(*each, routine=function.name)).returned for each in operands]
        assert found == [oracle(*each) for each in operands], text


def test_every_instruction_that_computes_has_a_case():
    names = {each.name for extension in EXTENSIONS.values() for each in extension.instructions if each.writes}
    assert names == {name for name, *_ in CASES}


ROLI, ROLX, MULMOD = ".insn r 0x0b, 0, 0x21,", ".insn r 0x0b, 1, 4,", ".insn r 0x0b, 3, 0,"
SBOX, ALIASED, SYNC = ".insn r 0x0b, 4, 0,", ".insn r 0x0b, 4, 0x10,", ".insn r 0x0b, 4, 0x20, zero, zero, zero"
MAC, MAC64, XBOX = ".insn r4 0x0b, 6, 0,", ".insn r4 0x0b, 6, 1,", ".insn r 0x0b, 5, 0,"
PIPELINED = {"cycles": 1, "latency": 3, "interval": 2}


def test_a_narrow_result_has_its_sign_extended_and_x0_stays_zero():
    assert simulated(WIDE, f"{ROLI} a0, a0, zero", 2**30).returned == 2**64 - 2**31
    assert simulated(WIDE, f"{ROLI} zero, a0, zero; {ROLI} a0, zero, zero", 5).returned == 0


@pytest.mark.parametrize(
    ("fields", "body", "cycles"),
    [
        ({}, f"{ROLI} a0, a0, zero; {ROLX} a0, a1, zero; {XBOX} a0, a0, a1; {SYNC}", 1 + 1 + 1 + 2),
        ({}, f"{MULMOD} a0, a0, a1; {MAC} a0, a1, a2, a3; {MAC64} a0, a1, a2, a3", 4 + 4 + 7),
        ({}, f"lw a0, -4(sp); {ROLX} a0, a1, zero", 1 + 1 + 1),
        ({}, f"lw a0, -4(sp); {ROLI} a0, a1, a0", 1 + 1),
        ({}, f"lw a3, -4(sp); {MAC} a0, a1, a2, a3", 1 + 1 + 4),
        ({"timing.mac": PIPELINED}, f"{MAC} a0, a1, a2, a3; addi a1, a1, 1", 1 + 1),
        ({"timing.mac": PIPELINED}, f"{MAC} a0, a1, a2, a3; addi a0, a0, 1", 3 + 1),
        ({"timing.mac": PIPELINED}, f"{MAC} a0, a1, a2, a3; addi a3, a3, 1", 3 + 1),
        ({"timing.mac": PIPELINED}, f"{MAC} a0, a1, a2, a3; mul t0, t1, t1", 2 + 1),
        (
            {"timing.sbox.cycles": 1, "timing.sbox.latency": 2},
            f"auipc t0, 0; {SBOX} a0, t0, zero; mv a1, a0",
            1 + 2 + 1,
        ),
        ({"ram.wait_states": 3}, f"addi t0, sp, -4; {SBOX} a0, t0, zero", 1 + 2 + 3),
        ({"ram.wait_states": 3}, f"auipc t0, 0; {SBOX} a0, t0, zero", 1 + 2),
        ({}, f"li t0, 10; 1: {MULMOD} a0, a0, a0; addi t0, t0, -1; bnez t0, 1b", 1 + 10 * (4 + 1 + 3) - 2),
    ],
)
def test_the_cycles_are_those_counted_by_hand(fields, body, cycles):
    assert simulated(with_fields(WIDE, fields), body).cycles == cycles + 3


def test_the_entry_that_sbox_reads_shows_to_an_observer():
    simulator = Simulator(NARROW, assembled(NARROW, f"addi t0, sp, -4; {SBOX} a0, t0, a0"))
    assert simulator.first_difference(call(1), call(0x101)) is None
    assert simulator.first_difference(call(1), call(2)).kind == "address"


def test_a_changed_entry_needs_a_sync_or_the_alias_bit():
    changing = f"addi t0, sp, -1024; {SBOX} t1, t0, zero; sw a0, 0(t0)"
    assert simulated(NARROW, f"{changing}; {SYNC}; {SBOX} a0, t0, zero", 77).returned == 77
    assert simulated(NARROW, f"{changing}; {ALIASED} a0, t0, zero", 77).returned == 77
    with pytest.raises(SimulationError, match=r"after a store changed it.*needs SBOXSYNC"):
        simulated(NARROW, f"{changing}; {SBOX} a0, t0, zero", 77)


def test_a_table_outside_memory_is_a_fault():
    with pytest.raises(SimulationError, match="read from the page at 0x400"):
        simulated(NARROW, f"{SBOX} a0, a0, zero", 0x400, Buffer(4))


def test_an_instruction_that_the_target_lacks_is_an_error_that_names_both(tmp_path):
    path = tmp_path / "program.elf"
    path.write_bytes(assembled(NARROW, f"{ROLI} a0, a0, zero; {MULMOD} a0, a0, a0").elf)
    assert measure(path, NARROW, "cs_test", [3]).returned == 36
    with pytest.raises(InputError, match=r"'ibex' \(rv32im\) has no `mulmod`, which runs at 0x10004 in cs_test"):
        measure(path, variant("ibex", {"extensions": ["rotate"]}), "cs_test")
    with pytest.raises(InputError, match=r"'ibex' \(rv32im\) has no `roli`.*Add \"rotate\""):
        measure(path, "ibex", "cs_test")
    with pytest.raises(SimulationError, match=r"'handset' \(rv32im\) has no `mac64`.*needs 64-bit registers"):
        simulated(NARROW, f"{MAC64} a0, a1, a2, a3")


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("ibex", {"extensions": ["rotat"]}, "extensions: Unknown extension 'rotat'. Did you mean 'rotate'"),
        ("ibex", {"extensions": ["xbox"]}, "extensions: xbox needs 64-bit registers, and isa is rv32im"),
        ("cortex-m4", {"extensions": ["mac"]}, "extensions: mac is an extension of RISC-V, and isa is armv7e-m"),
        ("ibex", {"extensions": [1]}, r"extensions\[1\]: expected a valid string"),
        ("ibex", {"extensions": ["mac"], "timing.mac": {"cycles": 4, "fastest": 2}}, "timing.mac.fastest: this key"),
        ("ibex", {"timing.rotate": {"cycles": 1, "interval": 2}}, "timing.rotate.interval: this key is only for"),
    ],
)
def test_an_extension_that_does_not_suit_is_refused_by_field(name, fields, message):
    with pytest.raises(InputError, match=message):
        variant(name, fields)


def test_extensions_are_capabilities_in_any_order_or_spelling():
    listed, text = (variant("ibex", {"extensions": each}) for each in (["sbox", "MAC", "sbox"], "mac+sbox"))
    assert listed == text
    assert listed.offers(["mac", "sbox", "multiply"])
    assert not listed.offers(["rotate"])
    assert listed.provenance.checked == "illustrative"
    assert with_fields(listed, {"extensions": "none"}).capabilities == variant("ibex").capabilities


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0x0b, 3, 0x00", "0x0b, 0, 0x25", "mulmod in mulmod.h and roli in rotate.h share a name or an encoding"),
        ("0x0b, 3", "0x33, 3", "mulmod: expected a custom opcode"),
        ("0x0b, 3", "0x0b, 8", "do not fit in their fields"),
        ("rs1 rs2,", "rs1 rs4,", "reads: expected rd, rs1, rs2, rs3"),
        ("latency = 4", "latncy = 4", "unknown fact 'latncy'"),
        ("CS_EXECUTE(mulmod", "CS_EXECUTE(other", "each with its CS_EXECUTE"),
    ],
)
def test_a_mistake_in_a_header_is_named(tmp_path, old, new, message):
    header = shutil.copytree(EXTENSIONS_FOLDER, tmp_path / "extensions") / "mulmod.h"
    header.write_text(header.read_text().replace(old, new))
    with pytest.raises(BuildError, match=re.escape(message)):
        read_extensions(header.parent)


def test_the_manuals_new_instruction_needs_only_its_header(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "architects.md").read_text()
    shutil.copytree(LIBRARY_FOLDER.parents[1], tmp_path / "cyclescout", ignore=shutil.ignore_patterns("app"))
    (tmp_path / "cyclescout/native/library/extensions/sigma.h").write_text(re.search(r"(?s)```c\n(.*?)```", page)[1])
    script = """
from tests.support.programs import Simulator, built, call, variant
target = variant("ibex", {"extensions": ["sigma"]})
image = built(target, '#include "extensions/sigma.h"\\nuint32_t cs_test(uint32_t x) { return cs_sigma(x, 1); }')
found = Simulator(target, image).simulate(call(1 << 20))
print(found.returned, found.cycles)
"""
    paths = {"PYTHONPATH": f"{tmp_path}:{Path(__file__).parents[3]}"}
    printed = subprocess.run([sys.executable, "-c", script], env=os.environ | paths, capture_output=True, text=True)
    assert printed.stdout == f"{2**3 + 2**1 + 2**10} {1 + 2}\n", printed.stderr


def test_a_sweep_varies_the_extensions():
    swept = variants(variant("ibex"), [Sweep(field="extensions", values="none, mac, rotate+sbox")])
    assert [each.target.extensions for each in swept] == [(), ("mac",), ("rotate", "sbox")]


def test_a_headers_first_sentence_gives_its_title_and_summary():
    assert (EXTENSIONS["xbox"].title, EXTENSIONS["xbox"].summary) == ("XBOX", "one byte of a permutation of 64 bits")
    assert all(each.summary for each in EXTENSIONS.values())
