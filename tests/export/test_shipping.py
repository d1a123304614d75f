"""Limits hold for the export as a user's own tools link it."""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from cyclescout.explorer import Options, explore, load_target
from cyclescout.export import OverLimitsError, export_c, write_folder
from cyclescout.export.key_packing import packed_key_source, read_layout
from cyclescout.native.calls import Call, Constant, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.toolchain.elf import read_image
from tests.support.builds import gnu_tool
from tests.support.exports import Status, run
from tests.support.keys import rsa_key
from tests.support.packages import require

TARGET, MAX_CODE_BYTES, IMAGE = "cortex-m0plus", 8192, bytes(range(256)) * 16
AXES = {"product": ["schoolbook"], "reduction": ["montgomery"], "exponentiation": ["binary"]}
SCRIPT = """
SECTIONS {
    .loader 0x10000 : { boot_loader.o(.text .text.* .rodata .rodata.*) }
    .crypto : { *(.text .text.* .rodata .rodata.*) }
    .bss 0x100000 : { *(.bss .bss.*) }
    /DISCARD/ : { *(.ARM.exidx*) }
}
"""
LOADERS_FRAME_BYTES = 96
"""At most: its digest, its saved registers, and the arguments that it passes on the stack."""


@cache
def boot(**options):
    settings = {"image_bytes": len(IMAGE)}
    return explore("secure-boot", TARGET, Options(verify=1, axes=AXES, settings=settings, **options))


def total_ms(result):
    return result.milliseconds(sum(stage.winner.cycles for stage in result.stages))


@pytest.fixture(scope="module")
def signer():
    """Dividing by this modulus needs a digit corrected for some signatures, which takes the deepest stack."""
    return rsa_key("factory", 2048)


@pytest.fixture(scope="module")
def loader(signer, tmp_path_factory):
    """Its image, as GNU's linker makes it from the library of `make target`."""
    folder, gcc = tmp_path_factory.mktemp("boot"), gnu_tool("arm", "gcc")
    write_folder(export_c(boot(max_code_bytes=MAX_CODE_BYTES)), folder)
    run(require("make"), "-s", "-j2", "target", f"TARGET_CC={sys.executable} -m ziglang clang", folder=folder)
    layout, pem = read_layout(folder, None), signer.public_key().public_bytes(Encoding.PEM, PublicFormat.PKCS1)
    (folder / "key.c").write_text(packed_key_source(layout, layout.pack(pem, "Key")))
    (folder / "boot.ld").write_text(SCRIPT)
    core = (f"-mcpu={TARGET}", "-mthumb")
    run(gcc, *core, "-Os", "-Iinclude", "-c", Path(__file__).with_name("boot_loader.c"), "key.c", folder=folder)
    options = ("-nostdlib", "-Wl,--gc-sections,-e,boot,-z,noexecstack", "-Tboot.ld", "-o", "boot.elf")
    run(gcc, *core, *options, "boot_loader.o", "key.o", "build/target/libcyclescout.a", folder=folder)
    sizes = (line.split() for line in run(gnu_tool("arm", "size"), "-A", "boot.elf", folder=folder).splitlines())
    return read_image((folder / "boot.elf").read_bytes()), {
        words[0]: int(words[1]) for words in sizes if len(words) == 3 and words[1].isdigit()
    }


def booted(image, signature):
    call = Call("boot", (Constant(IMAGE), len(IMAGE), Constant(signature)))
    return Simulator(load_target(TARGET), image).simulate(Run(call))


def test_the_linked_flash_is_what_was_reported_and_keeps_the_limit(loader):
    reported = boot(max_code_bytes=MAX_CODE_BYTES).footprint
    assert reported.fits
    assert reported.code_bytes < loader[1][".crypto"] <= MAX_CODE_BYTES < boot().footprint.shipped_code_bytes
    assert loader[1][".crypto"] == pytest.approx(reported.shipped_code_bytes, abs=16)


def test_the_loader_checks_a_real_signature_within_the_reported_ram_and_time(loader, signer):
    (image, sizes), result = loader, boot(max_code_bytes=MAX_CODE_BYTES)
    found = booted(image, signer.sign(IMAGE, PKCS1v15(), SHA256()))
    assert found.returned == Status.OK
    assert booted(image, signer.sign(IMAGE[1:], PKCS1v15(), SHA256())).returned == Status.BAD_SIGNATURE
    assert result.milliseconds(found.cycles) == pytest.approx(total_ms(result), rel=0.01)
    stacks = {booted(image, Random(seed).randbytes(255).rjust(256, b"\x7f")).stack_bytes for seed in range(20)}
    assert len(stacks) > 1, "Some signatures must take the deeper branch, and some not."
    assert 0 <= sizes[".bss"] + max(stacks) - result.footprint.shipped_ram_bytes <= LOADERS_FRAME_BYTES


def test_a_boot_whose_every_operation_meets_the_deadline_may_still_break_the_total():
    between_ms = (boot().footprint.longest_ms + total_ms(boot())) / 2
    assert boot(deadline_ms=between_ms).footprint.fits
    (complaint,) = boot(max_total_ms=between_ms).footprint.broken_limits
    assert "ms in all" in complaint
    assert total_ms(boot(max_total_ms=between_ms)) == total_ms(boot())


@pytest.mark.parametrize("objective", ["ram", "code"])
def test_under_a_total_time_an_objective_gives_the_least_that_is_fast_enough(objective):
    least = boot(objective=objective)
    limit_ms = (total_ms(boot()) + total_ms(least)) / 2
    within = boot(objective=objective, max_total_ms=limit_ms)
    assert within.footprint.fits
    assert total_ms(within) <= limit_ms < total_ms(least)
    smallest, found, fastest = (getattr(result.footprint, f"{objective}_bytes") for result in (least, within, boot()))
    assert smallest < found < fastest


def test_a_row_that_takes_the_export_over_a_limit_needs_the_override():
    result, largest = boot(max_code_bytes=MAX_CODE_BYTES), boot().stages[0].winner
    hashing = replace(result.stages[0], ranking=(*result.stages[0].ranking, largest))
    result, configs = (
        replace(result, stages=(hashing, result.stages[1])),
        {hashing.name: largest.config, "verify-image": None},
    )
    with pytest.raises(OverLimitsError, match="bytes of code are over the limit of 8,192"):
        export_c(result, configs)
    assert "breaks the limits" in export_c(result, configs, allow_over_limits=True).files["README.md"]
