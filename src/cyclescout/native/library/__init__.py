"""What the C of all families shares. `routine.h` states its conventions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from cyclescout.common.cache import digest

LIBRARY_FOLDER = Path(__file__).parent
EXTENSIONS_FOLDER = LIBRARY_FOLDER / "extensions"

ROUTINE_PREFIX = "cs_"
"""A function with this prefix is a routine: it is traced and has a macromodel. Others count toward their caller."""


@dataclass(frozen=True)
class Folder:
    """A folder of a family's C."""

    root: Path
    """The folder on the include path that holds it."""
    name: str
    """As `#include` and an export name it, such as `mp` or `symmetric/aes`. No other family may use the same."""
    needs: tuple["Folder", ...] = ()
    """Those whose code it calls, of any family."""
    shortcuts: Path | None = None
    """C that only the tracer compiles, to skip work: see `shortcuts_begin` in its `tracer.h`. A build may have one."""

    @property
    def path(self) -> Path:
        return self.root / self.name


ASSEMBLY = Folder(LIBRARY_FOLDER, "assembly")
"""Needed by a folder with generated kernels."""


@dataclass(frozen=True, eq=False)
class Build:
    """What is compiled and linked together, so that nobody waits for code that their work never calls."""

    folders: tuple[Folder, ...]
    has_short_routines: bool
    """They are so short that an out-of-order core overlaps each call with its neighbours."""

    @cached_property
    def include_folders(self) -> list[Path]:
        return [LIBRARY_FOLDER, *dict.fromkeys(folder.root for folder in self.folders)]

    @property
    def shortcuts(self) -> list[Path]:
        return [folder.shortcuts for folder in self.folders if folder.shortcuts]

    @cached_property
    def files(self) -> dict[str, Path]:
        """Its sources and headers, by their names on the include path."""
        shared = [*sorted(LIBRARY_FOLDER.glob("*.h")), *sorted(EXTENSIONS_FOLDER.glob("*.h"))]
        files = {path.relative_to(LIBRARY_FOLDER).as_posix(): path for path in shared}
        for folder in self.folders:
            files |= {path.relative_to(folder.root).as_posix(): path for path in sorted(folder.path.rglob("*.[ch]"))}
        return files

    @property
    def sources(self) -> list[Path]:
        return [path for path in self.files.values() if path.suffix != ".h"]

    @cached_property
    def source_hash(self) -> str:
        return digest(*(piece for path in self.files.values() for piece in (path.name, path.read_bytes())))


def build_of(*folders: Folder, has_short_routines: bool = False) -> Build:
    """The folders with all that they need. Equal builds are one object."""
    found = set(folders)
    while needed := {need for folder in found for need in folder.needs} - found:
        found |= needed
    return _only_build(tuple(sorted(found, key=lambda folder: folder.name)), has_short_routines)


_only_build = cache(Build)

NO_SOURCES = build_of()
"""For calls into an image that was linked some other way."""


def source_hash(builds: Iterable[Build]) -> str:
    return digest(*sorted({build.source_hash for build in builds}))


def unit_texts(source: Path, include_folders: Sequence[Path] = (LIBRARY_FOLDER,)) -> dict[Path, str]:
    """One file and the headers that it includes, however deeply."""
    texts: dict[Path, str] = {}
    pending = [source]
    while pending:
        if (path := pending.pop()) not in texts:
            texts[path], included = _read(path, tuple(include_folders))
            pending += included
    return texts


@cache
def _read(path: Path, include_folders: tuple[Path, ...]) -> tuple[str, list[Path]]:
    text = path.read_text()
    names = re.findall(r'#\s*include "(.+)"', text)
    places = ((folder / name).resolve() for name in names for folder in (path.parent, *include_folders))
    return text, [place for place in places if place.is_file()]


def unit_hash(source: Path, include_folders: Sequence[Path] = (LIBRARY_FOLDER,)) -> str:
    return digest(*(piece for path, text in unit_texts(source, include_folders).items() for piece in (path.name, text)))
