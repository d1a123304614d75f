"""Everything with assembly, built as firmware is and run on the simulator, against Python's integers and FIPS 197."""

from functools import cache
from random import Random

import pytest

from cyclescout.common.errors import SimulationError
from cyclescout.explorer.spaces import SPACES
from cyclescout.native.calls import Buffer, Constant, Run
from cyclescout.native.library import build_of, unit_texts
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.firmware import link_files
from tests.support.blocks import block_calls, generated_kernels
from tests.support.builds import (
    CHECKED_CALL,
    FRAME,
    HARD,
    M7,
    M33,
    NEVER_R9,
    PROTECTOR,
    R9,
    SOFTFP,
    FirmwareBuild,
    checked,
    functions_with_r9,
)

# Each compiler meets every level and every option. The options that take registers come together, as that is hardest.
FLAGS = {
    "cortex-m4": (
        f"-O0 {HARD} {FRAME} {PROTECTOR} {R9}",
        f"-Og {M33} -mfloat-abi=hard {R9} {NEVER_R9}",
        f"-Os {SOFTFP} {FRAME} {R9} {NEVER_R9}",
        f"-O2 {HARD} {FRAME} {R9} -flto",
        f"-O3 {M7} -mfloat-abi=softfp {PROTECTOR}",
    ),
    "cortex-m0plus": (f"-O0 {PROTECTOR} {R9}", "-Og", f"-Os {FRAME} {R9} -flto", f"-O3 {FRAME} {PROTECTOR} {R9}"),
    "4w": (f"-O0 {PROTECTOR}", "-Og", f"-Os {FRAME} -flto", f"-O3 {FRAME} {PROTECTOR}"),
    "ibex": (f"-O0 {PROTECTOR}", "-Og", f"-Os {FRAME} -flto", f"-O3 {FRAME} {PROTECTOR}"),
}
BUILDS = [FirmwareBuild(name, cc, words) for name in FLAGS for words in FLAGS[name] for cc in ("gcc", "clang")]
KERNELS = {
    "thumb": ("thumb32_r1u1", "thumb32_r1u4"),
    "umaal": ("umaal32_r4u1", "umaal32_r4u4"),
    "mac": ("mac32_r4u1", "mac64_r4u4"),
}
AES = {f"symmetric/aes/{name}.c" for name in ("thumb2", "key", "circuit", "encrypt_tables", "decrypt_tables")}
AES_VARIANTS = [f"cs_aes_{way}_thumb2_{form}" for way in ("encrypt", "decrypt") for form in ("rolled", "unrolled")]
ARITHMETIC = """
#include <stdint.h>
void arithmetic(uint64_t *r, const uint64_t *x)
{
    r[0] = x[0] * x[1], r[1] = x[0] / x[1], r[2] = x[0] % x[1], r[3] = x[0] << (x[1] & 63), r[4] = x[0] >> (x[1] & 63);
    r[5] = (uint32_t)x[0] / (uint32_t)x[1];
}
"""
EVERYTHING = build_of(*(folder for space in SPACES.values() for folder in space.build.folders))


def limbs(number, count):
    return number.to_bytes(4 * count, "little")


def kernel_calls(kernel, n, a, b, m):
    """Each is a routine, its arguments, and a check of the first argument's number and of what was returned."""
    radix, inverse = 1 << 32 * n, -pow(m, -1, 1 << 32) % (1 << 32)
    first, second, modulus = (Constant(limbs(number, n)) for number in (a, b, m))
    reduced = (a * b + (-a * b * pow(m, -1, radix)) % radix * m) // radix
    added, product = Buffer(8 * n, limbs(m, n)), Buffer(8 * n, limbs(a * b, 2 * n))
    yield f"cs_{kernel}_add_product", (added, first, n, second, n), lambda t, _: t == m + a * b
    yield f"cs_{kernel}_square", (Buffer(8 * n), first, n), lambda t, _: t == a * a
    yield f"cs_{kernel}_reduce", (product, modulus, n, inverse), lambda t, top: t // radix + top * radix == reduced
    arguments = (Buffer(8 * n + 64), first, second, modulus, n, inverse)
    yield f"cs_{kernel}_interleave", arguments, lambda t, top: (t >> 32) % radix + top * radix == reduced


def linear_calls(kind, n, a, b, m):
    radix, x = 1 << 32 * n, b % (1 << 32)
    first, modulus = Constant(limbs(a, n)), Constant(limbs(m, n))
    yield f"cs_row_{kind}", (Buffer(4 * n, limbs(m, n)), first, n, x), lambda t, top: t + top * radix == m + a * x
    if kind == "mac":
        return
    entries = [a, b, m, a // 3]
    table = Constant(b"".join(limbs(entry, n) for entry in entries))
    for index, entry in enumerate(entries):
        yield f"cs_select_{kind}", (Buffer(4 * n), table, 4, index, n), lambda t, _, entry=entry: t == entry
    for flag, left in ((0, a), (1, (a - m) % radix)):
        yield f"cs_subtract_if_{kind}", (Buffer(4 * n), first, modulus, n, flag), lambda t, _, left=left: t == left


def all_calls(kinds):
    random = Random(1)
    for n in (8, 24):
        ones = (1 << 32 * n) - 1
        for a, b, m in ((ones, ones, ones), [random.getrandbits(32 * n) | 1 for _ in range(3)]):
            for kind in kinds:
                yield from linear_calls(kind, n, a, b, m)
                for kernel in KERNELS[kind]:
                    yield from kernel_calls(kernel, n, a, b, m)
    x, y = random.getrandbits(64), random.getrandbits(40)
    results = (x * y, x // y, x % y, x << y % 64, x >> y % 64, x % 2**32 // (y % 2**32))
    packed = sum(result % 2**64 << 64 * index for index, result in enumerate(results))
    yield "arithmetic", (Buffer(48), Constant(limbs(y << 64 | x, 4))), lambda t, _: t == packed


@cache
def library_files(paths):
    names = {path: name for name, path in EVERYTHING.files.items()}
    units = (unit_texts(EVERYTHING.files[path], EVERYTHING.include_folders).items() for path in paths)
    return {f"src/{names[path]}": text for unit in units for path, text in unit}


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_assembly_gives_right_answers_and_keeps_the_callers_registers(build, monkeypatch, tmp_path):
    target = build.target(monkeypatch)
    kinds, has_aes = [kind for kind in KERNELS if kind in target.capabilities], "thumb2" in target.capabilities
    paths = {"mp/zero.c", *(AES if has_aes else ())}
    for kind in kinds:
        paths |= {f"kernels/{name}.c" for name in (f"row_{kind}", *KERNELS[kind])}
        paths |= set() if kind == "mac" else {f"ct/select_{kind}.c", f"ct/subtract_if_{kind}.c"}
    core = load_target("cortex-m4f") if "-mfpu" in build.words else target
    generated = generated_kernels(core)
    paths |= {f"kernels/{kernel.name}.c" for kernel in generated}
    files = library_files(frozenset(paths)) | {"arithmetic.c": ARITHMETIC, "checked_call.S": CHECKED_CALL}
    calls = [*all_calls(kinds), *(call for kernel in generated for call in block_calls(kernel, Random(1), rounds=2))]
    roots = {"checked_call", *(routine for routine, *_ in calls)}
    roots |= {*AES_VARIANTS, "cs_aes_encrypt_key", "cs_aes_decrypt_key"} if has_aes else set()
    sources = sorted(path for path in files if not path.endswith(".h"))
    image = link_files(target, files, sources, roots=sorted(roots), flags=build.flags)
    simulator = Simulator(core, image)

    for routine, arguments, is_right in calls:
        found = simulator.simulate(Run(checked(routine, *arguments), output=arguments[0], label=routine))
        assert is_right(int.from_bytes(found.output, "little"), found.returned), routine
    if has_aes:
        assert_aes_gives_the_standards_example(simulator)
    if NEVER_R9 in build.flags or (R9 in build.flags and "umaal" not in kinds):
        assert functions_with_r9(image, tmp_path) <= {"checked_call"}
    elif "umaal" in kinds:
        assert "cs_umaal32_r4u4_square" in functions_with_r9(image, tmp_path)


def assert_aes_gives_the_standards_example(simulator):
    plain, cipher = bytes.fromhex("00112233445566778899aabbccddeeff"), bytes.fromhex("69c4e0d86a7b0430d8cdb78070b4c55a")
    for routine in AES_VARIANTS:
        way, given, expected = ("encrypt", plain, cipher) if "encrypt" in routine else ("decrypt", cipher, plain)
        context, output = Buffer(256), Buffer(16)
        set_up = checked(f"cs_aes_{way}_key", context, Constant(bytes(range(16))), 16)
        run = Run(checked(routine, context, output, Constant(given), 1), (set_up,), output)
        assert simulator.simulate(run).output == expected


def test_the_check_of_registers_notices_a_changed_r9(monkeypatch):
    target = FirmwareBuild("cortex-m4", "clang", "").target(monkeypatch)
    files = {"checked_call.S": CHECKED_CALL, "bad.c": 'void bad(void) { __asm__("mov r9, #1"); }'}
    with pytest.raises(SimulationError, match="checked_call"):
        Simulator(target, link_files(target, files, list(files))).simulate(Run(checked("bad")))


CUSTOM_BUILDS = [FirmwareBuild("4w", "gcc", f"-O0 {PROTECTOR}"), FirmwareBuild("4w", "clang", f"-Og {FRAME}")]


@pytest.mark.parametrize("build", CUSTOM_BUILDS, ids=str)
def test_ciphers_with_custom_instructions_compile_where_constants_are_not_folded(build, monkeypatch):
    paths = [name for name in EVERYTHING.files if name.endswith("/extended.c")]
    files = library_files(frozenset(paths)) | {"checked_call.S": CHECKED_CALL}
    sources = [path for path in files if not path.endswith(".h")]
    image = link_files(build.target(monkeypatch), files, sources, roots=["checked_call"], flags=build.flags)
    assert len(paths) > 5
    assert list(image.by_name) == ["checked_call"]
