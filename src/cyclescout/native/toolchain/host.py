"""Building and loading shared libraries for this computer."""

import ctypes
import platform
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import BuildError
from cyclescout.native.toolchain.compiler import STRICT_FLAGS, zig, zig_version


def c_sources(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.rglob("*.c"))]


def load_host_library(folders: Sequence[Path], flags: Sequence[str | Path] = (), included: str = "") -> ctypes.CDLL:
    """Compile all C under the folders into one library, or take it from the cache, and load it.

    `included` is a hash of the headers that it includes from elsewhere.
    """
    if sys.platform != "linux":
        raise BuildError("Cyclescout runs on Linux only. On Windows or macOS, use WSL or a container.")
    # A named target keeps zig from the system's headers, so no system compiler is needed.
    triple = f"{platform.machine()}-linux-gnu.2.28"
    options = ["-target", triple, "-O2", "-shared", "-fPIC", "-fno-sanitize=all", "-Wl,-Bsymbolic"]
    options += [*STRICT_FLAGS, *map(str, flags)]

    def build() -> bytes:
        with TemporaryDirectory() as scratch:
            library = Path(scratch) / "library.so"
            zig("cc", *c_sources(*folders), *options, "-o", library)
            return library.read_bytes()

    key = digest(zig_version(), included, *options, *(folder_digest(folder, ".c", ".h") for folder in folders))
    return ctypes.CDLL(str(FileCache().fetch_path("builds", key, build)))
