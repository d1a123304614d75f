"""The library compiled for this computer as it is for any target: freestanding, and without tracing."""

import ctypes
from dataclasses import dataclass
from functools import cache

from cyclescout.native.library import Build
from cyclescout.native.meters.host.processor import Processor
from cyclescout.native.toolchain.firmware import shared_image
from cyclescout.native.toolchain.host import load_library
from cyclescout.native.toolchain.image import Image


@dataclass(frozen=True)
class HostBuild:
    image: Image
    """For the sizes of code and stack."""
    library: ctypes.CDLL


def host_flags(processor: Processor) -> tuple[str, ...]:
    # The red zone is stack that the compiler would not report.
    placing = ("-fpie", "-mno-red-zone", "-fno-stack-protector", "-fomit-frame-pointer")
    # A vectorised loop over blocks would give a variant lanes that it does not declare.
    return (f"--target={processor.machine}-linux-gnu", *processor.compiler_flags, *placing, "-fno-vectorize")


@cache
def host_build(processor: Processor, build: Build) -> HostBuild:
    image = shared_image(host_flags(processor), build)
    return HostBuild(image, load_library(image.elf))
