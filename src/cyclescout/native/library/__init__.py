"""The freestanding C library under exploration. `routine.h` states its conventions."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cyclescout.common.cache import digest, folder_digest

LIBRARY_FOLDER = Path(__file__).parent
SYMMETRIC_FOLDER = LIBRARY_FOLDER / "symmetric"
EXTENSIONS_FOLDER = LIBRARY_FOLDER / "extensions"

ROUTINE_PREFIX = "cs_"
"""A function with this prefix is a routine: it is traced and has a macromodel. Others count toward their caller."""


@dataclass(frozen=True, slots=True)
class Part:
    """What is compiled and linked together, so that nobody waits for code that their work never calls."""

    symmetric: tuple[str, ...] = ()
    """Folders under `symmetric/`. Without any, the part is the public-key folders below."""
    public_key: tuple[str, ...] = ("cache", "modexp", "modmul", "mp", "rsa")

    @property
    def folders(self) -> list[Path]:
        if self.symmetric:
            return [SYMMETRIC_FOLDER / name for name in sorted({"common", *self.symmetric})]
        return [LIBRARY_FOLDER / name for name in self.public_key]

    @property
    def files(self) -> list[Path]:
        """Its C sources and headers."""
        inner = (path for folder in self.folders for path in sorted(folder.rglob("*.[ch]")))
        return [*sorted(LIBRARY_FOLDER.glob("*.h")), *sorted(EXTENSIONS_FOLDER.glob("*.h")), *inner]


PUBLIC_KEY = Part()
"""The paper's."""
MODERN = Part(public_key=("ct", "kernels", "mp", "pk", "power", "ring"))


@cache
def unit_texts(source: Path) -> dict[Path, str]:
    """One file and the headers that it includes, however deeply, from its own folder or from the library's."""
    texts: dict[Path, str] = {}
    pending = [source]
    while pending:
        if (path := pending.pop()) not in texts:
            texts[path] = path.read_text()
            names = re.findall(r'#\s*include "(.+)"', texts[path])
            places = ((folder / name).resolve() for name in names for folder in (path.parent, LIBRARY_FOLDER))
            pending += filter(Path.is_file, places)
    return texts


@cache
def unit_hash(source: Path) -> str:
    return digest(*(each for path, text in unit_texts(source).items() for each in (path.name, text)))


@cache
def source_hash(part: Part | None = None) -> str:
    """Of one part, or of the whole library."""
    if part is None:
        return folder_digest(LIBRARY_FOLDER, ".c", ".h")
    return digest(*(each for path in part.files for each in (path.name, path.read_bytes())))
