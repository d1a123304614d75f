"""Which of the library's files some routines need."""

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from cyclescout.common.cache import FileCache, digest
from cyclescout.common.parallel import parallel_map
from cyclescout.export.untracing import untraced
from cyclescout.native.library import LIBRARY_FOLDER, Part, source_hash
from cyclescout.native.toolchain.compiler import CLANG_HEADERS, zig, zig_version
from cyclescout.native.toolchain.firmware import HELPERS_FOLDER
from cyclescout.native.toolchain.image import Image

_INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
_PORTABLE = ("--target=x86_64-elf", "-mavx2", "-O0", "-ffreestanding", "-nostdinc", "-isystem", str(CLANG_HEADERS))
"""No assembly is for this processor, and every width of vector code is."""


def library_files(part: Part, symbols: Iterable[str]) -> dict[str, str]:
    """The files that define the symbols, and all that those need to compile and link, untraced and by path."""
    tables = _symbol_tables(part)
    homes = {name: path for path, (defined, _) in tables.items() for name in defined}
    files: dict[str, str] = {}
    pending = [homes[name] for name in symbols]
    while pending:
        if (path := pending.pop()) not in files:
            files[path] = untraced((LIBRARY_FOLDER / path).read_text())
            pending += includes_of(path, files[path])
            pending += (homes[name] for name in tables.get(path, ((), ()))[1] if name in homes)
    return dict(sorted(files.items()))


def includes_of(path: str, text: str) -> list[str]:
    beside = (LIBRARY_FOLDER / path).parent
    found = (beside / name if (beside / name).exists() else LIBRARY_FOLDER / name for name in _INCLUDE.findall(text))
    return [each.relative_to(LIBRARY_FOLDER).as_posix() for each in found]


def defined_symbols(part: Part, paths: Iterable[str]) -> set[str]:
    tables = _symbol_tables(part)
    return {name for path in paths if path in tables for name in tables[path][0]}


def helper_files(image: Image, symbols: Iterable[str]) -> dict[str, str]:
    """The arithmetic helpers that the symbols reach. `memcpy` and `memset` are left to the firmware's own."""
    reached = {name for name in image.reachable(symbols) if name.startswith("__")}
    texts = {path.name: path.read_text() for path in sorted(HELPERS_FOLDER.glob("*.c")) if path.stem != "memory"}
    files = {name: text for name, text in texts.items() if reached & set(re.findall(r"\w+", text))}
    return files | {"helper.h": (HELPERS_FOLDER / "helper.h").read_text()} if files else {}


@cache
def _symbol_tables(part: Part) -> dict[str, tuple[list[str], list[str]]]:
    """For each C file, the symbols that it defines and those that it uses. Assembly only ever uses fewer."""

    def read(source: Path) -> tuple[list[str], list[str]]:
        with TemporaryDirectory() as scratch:
            output = Path(scratch, "object.o")
            zig("clang", *_PORTABLE, "-I", LIBRARY_FOLDER, "-c", source, "-o", output)
            with output.open("rb") as stream:
                table = ELFFile(stream).get_section_by_name(".symtab")
                assert isinstance(table, SymbolTableSection)
                public = [table.get_symbol(index) for index in range(table["sh_info"], table.num_symbols())]
        used = [each.name for each in public if each["st_shndx"] == "SHN_UNDEF"]
        return [each.name for each in public if each.name not in used], used

    def read_all() -> bytes:
        sources = [path for path in part.files if path.suffix == ".c"]
        paths = (path.relative_to(LIBRARY_FOLDER).as_posix() for path in sources)
        return json.dumps(dict(zip(paths, parallel_map(read, sources), strict=True))).encode()

    key = digest("symbols", source_hash(part), zig_version(), *_PORTABLE)
    tables: dict[str, tuple[list[str], list[str]]] = json.loads(FileCache().fetch("builds", key, read_all))
    return tables
