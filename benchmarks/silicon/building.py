"""Builds a row's library with GCC, as its authors would. On Arm, the C library is newlib-nano, as in ST's projects."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.silicon.published import FOLDER
from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import BuildError
from cyclescout.native.toolchain.cross import find_gcc
from cyclescout.native.toolchain.elf import read_image
from cyclescout.native.toolchain.image import Compilation

DRIVERS = FOLDER / "drivers"
_GCC_NAMES = {"arm": "arm-none-eabi-gcc", "riscv": "riscv64-unknown-elf-gcc"}
_LIBC_FLAGS = {"arm": ("--specs=nano.specs", "--specs=nosys.specs", "-nostartfiles"), "riscv": ("-nostdlib", "-lgcc")}
_NEWLIB_HEADERS = "/usr/include/newlib"


def image_of(row, target):
    isa, root = target.instruction_set, row.package.unpacked()
    gcc = find_gcc(_GCC_NAMES[isa.family])
    options = [flag for flag in row.flags if not flag.startswith("-D")]
    flags = (*isa.compiler_flags, *options, "-ffunction-sections", "-fdata-sections", "-w")
    preprocessing = [flag for flag in row.flags if flag.startswith("-D")]
    preprocessing += [f"-I{DRIVERS}", *(f"-I{root / folder}" for folder in row.includes), "-isystem", _NEWLIB_HEADERS]
    sources = [DRIVERS / f"{row.driver}.c", DRIVERS / f"runtime_{isa.family}.c"]
    sources += [path for pattern in row.sources for path in sorted(root.glob(pattern))]

    def link():
        with TemporaryDirectory() as scratch:
            objects = [Path(scratch, f"{index}.o") for index in range(len(sources))]
            for path, source in zip(objects, sources, strict=True):
                path.write_bytes(_compiled(gcc, flags, _run(gcc, *flags, *preprocessing, "-E", "-P", source)))
            output = Path(scratch, "image.elf")
            linking = ("-Wl,--gc-sections,-e,open_keys", "-T", DRIVERS / "image.ld")
            _run(gcc, *flags, *linking, *objects, *_LIBC_FLAGS[isa.family], "-o", output)
            return output.read_bytes()

    inputs = (row.package.version(), folder_digest(DRIVERS, ".c", ".h", ".ld"), *map(str, sources))
    elf = FileCache().fetch("peer-builds", digest(gcc.identity, *flags, *preprocessing, *inputs), link)
    return read_image(elf, Compilation(gcc.version, flags))


def _compiled(gcc, flags, text):
    def compile_text():
        with TemporaryDirectory() as scratch:
            Path(scratch, "source.i").write_bytes(text)
            _run(gcc, *flags, "-c", Path(scratch, "source.i"), "-o", Path(scratch, "source.o"))
            return Path(scratch, "source.o").read_bytes()

    return FileCache().fetch("peer-builds", digest(gcc.identity, *flags, text), compile_text)


def _run(gcc, *arguments):
    result = subprocess.run([gcc.path, *arguments], capture_output=True, check=False)
    if result.returncode:
        raise BuildError(f"{gcc.path} failed:\n{result.stderr.decode().strip()}")
    return result.stdout
