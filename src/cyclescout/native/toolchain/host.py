"""Building and loading shared libraries for this computer."""

import ctypes
import os
import platform
import re
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import BuildError
from cyclescout.native.toolchain.compiler import LIBC_HEADERS, zig
from cyclescout.native.toolchain.cross import BundledClang
from cyclescout.native.toolchain.recipe import Recipe

_GLIBC_MINOR = 28
"""The headers declare only what this old version has."""


def c_sources(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.rglob("*.c"))]


def load_host_library(
    folders: Sequence[Path],
    flags: Sequence[str] = (),
    included: str = "",
    *,
    include_folders: Sequence[Path] = (),
    forced: Sequence[Path] = (),
    libraries: Sequence[Path] = (),
) -> ctypes.CDLL:
    """Compile all C under the folders into one library, or take it from the cache, and load it.

    `included` is a hash of the headers that it includes from elsewhere. Those in `forced` come before every source.
    """
    if sys.platform != "linux":
        raise BuildError("Cyclescout runs on Linux only. On Windows or macOS, use WSL or a container.")
    triple = f"{platform.machine()}-linux-gnu"
    options = (f"--target={triple}", "-O2", "-fPIC", "-DNDEBUG", f"-D__GLIBC_MINOR__={_GLIBC_MINOR}", *flags)
    recipe = Recipe(BundledClang(), None, options)

    def build() -> bytes:
        # Not by `zig cc`, which would first build stand-ins for the C library, and share no object between libraries.
        headers = [*_libc_headers(), *(f"-include{path}" for path in forced)]
        objects = recipe.adding(*headers).library_objects(c_sources(*folders), include_folders, forced)
        with TemporaryDirectory() as scratch:
            paths = [Path(scratch, f"unit{number}.o") for number in range(len(objects))]
            for path, compiled in zip(paths, objects, strict=True):
                path.write_bytes(compiled.content)
            output = Path(scratch, "library.so")
            zig("ld.lld", "-shared", "-Bsymbolic", "-znow", *paths, *libraries, *_loaded_libc(), "-o", output)
            return output.read_bytes()

    sources = (folder_digest(folder, ".c", ".h") for folder in folders)
    names = (path.name for path in (*forced, *libraries))
    key = digest(recipe.fingerprint, *platform.libc_ver(), included, *names, *sources)
    return load_library(FileCache().fetch("builds", key, build))


def _libc_headers() -> list[str]:
    """zig's own, so that no system compiler is needed."""
    family = {"x86_64": "x86", "riscv64": "riscv"}.get(platform.machine(), platform.machine())
    folders = (f"{family}-linux-gnu", "generic-glibc", f"{family}-linux-any", "any-linux-any")
    return [f"-isystem{LIBC_HEADERS / folder}" for folder in folders]


def _loaded_libc() -> list[str]:
    """Linked without it, a library would get the oldest version of each function, and a slow `memcpy`."""
    return re.findall(r"/.*/libc(?:-[\d.]+)?\.so[.\d]*$", Path("/proc/self/maps").read_text(), re.MULTILINE)[:1]


def load_library(content: bytes) -> ctypes.CDLL:
    """From memory, since a file in the cache could be deleted or changed under the loader."""
    return ctypes.CDLL(_file_in_memory(content))


@cache
def _file_in_memory(content: bytes) -> str:
    """It is never closed: the loader knows a library by its path, and would take the next for this one."""
    descriptor = os.memfd_create("cyclescout")
    path = Path(f"/proc/self/fd/{descriptor}")
    path.write_bytes(content)
    return str(path)
