from dataclasses import replace
from random import Random

import numpy as np
import pytest

from cyclescout.common.errors import InputError, MismatchError
from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.meters.host import HostMeter, Reading
from cyclescout.native.meters.host.build import host_flags
from cyclescout.native.meters.host.processor import read_processor
from cyclescout.native.toolchain.cross import BundledClang

DES = primitives()["des"]


def test_a_reading_is_the_typical_sample_less_the_overhead_in_cycles_of_the_core():
    # The ruler's 1,000 cycles take 500 ticks. One sample is lucky, and one is interrupted.
    work = [240, 1030, 1040, 1040, 1040, 1040, 1050, 90_000]
    ticks = np.array([(40, 540, each) for each in work], np.uint64)
    ticks[2, 1], ticks[5, 2] = 30_000, 1060
    assert Reading.of(ticks, 1000) == Reading(cycles=2005, spread_cycles=20, samples=8)


def test_a_wrong_result_is_never_given_a_reading():
    message = DES.random_message(Random(1), "ecb", 8, 64, 1)
    run = DES.run(DES.variants[0], message, DES.expected(message), "this row")
    assert HostMeter().measure(run, most_samples=9).samples in range(7, 10)
    with pytest.raises(MismatchError, match="this row gave a wrong result"):
        HostMeter().measure(replace(run, expected=bytes(64)))


def test_every_sample_starts_from_the_same_memory():
    data = Buffer(16, bytes(range(16)))
    run = Run(Call("cs_xor", (data, data, Constant(b"\xff" * 16), 16)), output=data, build=DES.build)
    for samples in (7, 8):
        flipped = replace(run, expected=bytes(range(255, 239, -1)))
        assert HostMeter().measure(flipped, most_samples=samples, seconds=60).samples == samples


def test_code_size_counts_the_tables_that_a_routine_reaches_and_no_others():
    image = HostMeter().image_of(DES.build)
    assert image.reachable(["cs_des_rolled"]) == {"cs_des_rolled", "cs_des_boxes"}
    assert image.reachable(["cs_des_blocks_128"]) == {
        f"cs_des_{step}_128" for step in ("blocks", "swizzle_in", "rounds", "swizzle_out")
    }


@pytest.mark.parametrize(
    ("machine", "cpuinfo", "widths"),
    [
        ("x86_64", "model name\t: Old\nflags\t\t: fpu sse2 avx", {128}),
        ("x86_64", "model name\t: New\nflags\t\t: sse2 avx avx2 bmi1", {128, 256}),
        ("aarch64", "Features\t: fp asimd\nCPU part\t: 0xd0c", {128}),
    ],
)
def test_a_processor_offers_the_vector_widths_that_compile_for_it(machine, cpuinfo, widths, tmp_path):
    processor = read_processor(machine, cpuinfo)
    for width in (128, 256):
        source = DES.build.files[f"symmetric/des/bitslice_{width}.c"]
        flags = (*host_flags(processor), "-ffreestanding", *(f"-I{folder}" for folder in DES.build.include_folders))
        BundledClang().compile(*flags, "-S", source, "-o", "out.s", folder=tmp_path, is_c=True)
        is_compiled = f"cs_des_rounds_{width}" in (tmp_path / "out.s").read_text()
        assert is_compiled == (f"vector-{width}" in processor.capabilities) == (width in widths)


def test_another_kind_of_processor_is_refused():
    with pytest.raises(InputError, match="x86_64 or aarch64 processor, and this is s390x"):
        read_processor("s390x", "")
