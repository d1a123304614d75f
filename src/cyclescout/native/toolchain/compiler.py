"""Running the compiler that the `ziglang` package carries."""

import os
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import ziglang

from cyclescout.common.errors import BuildError

_ZIG_FOLDER = Path(ziglang.__file__).parent
CLANG_HEADERS = _ZIG_FOLDER / "lib" / "include"
LIBC_HEADERS = _ZIG_FOLDER / "lib" / "libc" / "include"
STRICT_FLAGS = ("-std=c11", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wvla", "-Werror")


def zig(*arguments: str | Path, folder: Path | None = None) -> str:
    """Run one of zig's commands (`clang`, `ld.lld`) and return what it prints."""
    return run_zig(*arguments, folder=folder).stdout


def run_zig(*arguments: str | Path, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    command = [_ZIG_FOLDER / "zig", *arguments]
    # zig links what it finds in its own cache without checking it, so that cache lasts for one command.
    with TemporaryDirectory() as zig_cache:
        environment = {**os.environ, "ZIG_GLOBAL_CACHE_DIR": zig_cache, "ZIG_LOCAL_CACHE_DIR": zig_cache}
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if result.returncode:
        raise BuildError(f"The compiler failed:\n{result.stderr.strip()}")
    return result


@cache
def zig_version() -> str:
    return version("ziglang")


@cache
def compiler_version() -> str:
    return f"{zig('clang', '--version').splitlines()[0]} (ziglang {zig_version()})"
