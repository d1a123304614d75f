"""Building a bare-metal image for a target."""

import base64
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common.cache import FileCache, digest
from cyclescout.common.parallel import parallel_map
from cyclescout.native.isa import INSTRUCTION_SETS
from cyclescout.native.library import LIBRARY_FOLDER, source_hash
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.compiler import CLANG_HEADERS, STRICT_FLAGS, compiler_version, zig, zig_version
from cyclescout.native.toolchain.host import c_sources
from cyclescout.native.toolchain.image import Build, Image, read_image

_LINKER_SCRIPT = Path(__file__).with_name("firmware.ld")


def compiler_flags(target: Target) -> tuple[str, ...]:
    """The flags that shape the target's code."""
    isa = INSTRUCTION_SETS[target.isa]
    return (f"--target={isa.clang_triple}", *isa.compiler_flags, "-O2", "-ffreestanding", "-ffunction-sections")


def library_image(target: Target) -> Image:
    """The whole library, compiled once for the target: a configuration only picks routines from it."""
    return _library_image(compiler_flags(target))


def build_image(target: Target, sources: Sequence[Path]) -> Image:
    """Compile other C or assembly for the target, without caching."""
    return _unpack(_build(compiler_flags(target), sources))


@lru_cache(maxsize=32)
def _library_image(flags: tuple[str, ...]) -> Image:
    key = digest(source_hash(), zig_version(), _LINKER_SCRIPT.read_bytes(), Path(__file__).read_bytes(), *flags)
    return _unpack(FileCache().fetch("builds", key, lambda: _build(flags, c_sources(LIBRARY_FOLDER))))


def _build(flags: tuple[str, ...], sources: Sequence[Path]) -> bytes:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def compile_one(index: int) -> str:
            includes = ("-nostdinc", "-isystem", CLANG_HEADERS, "-I", LIBRARY_FOLDER)
            checks = (*STRICT_FLAGS, "-fstack-usage", *includes) if sources[index].suffix == ".c" else ()
            zig("clang", *flags, *checks, "-c", sources[index].absolute(), "-o", f"{index}.o", folder=folder)
            return f"{index}.o"

        objects = parallel_map(compile_one, range(len(sources)))
        # The relocations stay, because they tell which function reaches which.
        zig("ld.lld", "--emit-relocs", "-e", "0", "-T", _LINKER_SCRIPT, *objects, "-o", "image.elf", folder=folder)
        usage = [line.split("\t") for path in folder.glob("*.su") for line in path.read_text().splitlines()]
        packed = {
            "elf": base64.b64encode((folder / "image.elf").read_bytes()).decode(),
            "compiler": compiler_version(),
            "flags": flags,
            "frame_bytes": {place.rpartition(":")[2]: int(size) for place, size, _ in usage},
        }
        return json.dumps(packed).encode()


def _unpack(packed: bytes) -> Image:
    fields = json.loads(packed)
    build = Build(fields["compiler"], tuple(fields["flags"]), fields["frame_bytes"])
    return read_image(base64.b64decode(fields["elf"]), build)
