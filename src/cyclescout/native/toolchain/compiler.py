"""Running the compiler that the `ziglang` package carries."""

import os
import subprocess
from functools import cache
from importlib.metadata import version
from pathlib import Path

import ziglang

from cyclescout.common.cache import home_folder
from cyclescout.common.errors import BuildError

_ZIG_FOLDER = Path(ziglang.__file__).parent
CLANG_HEADERS = _ZIG_FOLDER / "lib" / "include"
STRICT_FLAGS = ("-std=c11", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wvla", "-Werror")


def zig(*arguments: str | Path, folder: Path | None = None) -> str:
    """Run one of zig's commands (`cc`, `clang`, `ld.lld`) and return what it prints."""
    zig_cache = str(home_folder() / "cache" / "zig")
    environment = {**os.environ, "ZIG_GLOBAL_CACHE_DIR": zig_cache, "ZIG_LOCAL_CACHE_DIR": zig_cache}
    command = [_ZIG_FOLDER / "zig", *arguments]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if result.returncode:
        raise BuildError(f"The compiler failed:\n{result.stderr.strip()}")
    return result.stdout


@cache
def zig_version() -> str:
    return version("ziglang")


@cache
def compiler_version() -> str:
    return f"{zig('clang', '--version').splitlines()[0]} (ziglang {zig_version()})"
