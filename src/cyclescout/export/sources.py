"""Which of the library's files some routines need."""

import json
import posixpath
import re
from collections.abc import Container, Iterable
from functools import cache
from io import BytesIO
from typing import NamedTuple

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from cyclescout.common.cache import FileCache, digest
from cyclescout.export.untracing import untraced
from cyclescout.native.library import Build
from cyclescout.native.toolchain.compiler import CLANG_HEADERS
from cyclescout.native.toolchain.cross import BundledClang
from cyclescout.native.toolchain.firmware import HELPERS_FOLDER
from cyclescout.native.toolchain.image import Image
from cyclescout.native.toolchain.recipe import Recipe

_INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
PORTABLE_FLAGS = (
    *("--target=x86_64-elf", "-mavx2", "-O0", "-ffreestanding"),
    *("-nostdinc", "-isystem", str(CLANG_HEADERS)),
)
"""No assembly is for this processor, and every width of vector code is."""


class _SymbolTable(NamedTuple):
    defined: list[str]
    used: list[str]
    """By the portable C. Assembly only ever uses fewer."""


def library_files(build: Build, symbols: Iterable[str]) -> dict[str, str]:
    """The files that define the symbols, and all that those need to compile and link, untraced and by path."""
    tables = _symbol_tables(build)
    homes = {name: path for path, table in tables.items() for name in table.defined}
    files: dict[str, str] = {}
    pending = [homes[name] for name in symbols]
    while pending:
        if (path := pending.pop()) not in files:
            files[path] = untraced(build.files[path].read_text())
            pending += includes_of(path, files[path], build.files)
            if path in tables:
                pending += (homes[name] for name in tables[path].used if name in homes)
    return dict(sorted(files.items()))


def includes_of(path: str, text: str, known: Container[str]) -> list[str]:
    """Those among the known files that the text includes, from its own folder or from the include path."""
    places = (
        place for name in _INCLUDE.findall(text) for place in (posixpath.join(posixpath.dirname(path), name), name)
    )
    return [place for place in dict.fromkeys(places) if place in known]


def defined_symbols(build: Build, paths: Iterable[str]) -> set[str]:
    tables = _symbol_tables(build)
    return {name for path in paths if path in tables for name in tables[path].defined}


def helper_files(image: Image, symbols: Iterable[str]) -> dict[str, str]:
    """The arithmetic helpers that the symbols reach. The firmware has its own `memcpy` and stack protector."""
    reached = {name for name in image.reachable(symbols) if name.startswith("__")}
    texts = {name: (HELPERS_FOLDER / name).read_text() for name in ("divide.c", "multiply.c", "shift.c")}
    files = {name: text for name, text in texts.items() if reached & set(re.findall(r"\w+", text))}
    return files | {"helper.h": (HELPERS_FOLDER / "helper.h").read_text()} if files else {}


@cache
def _symbol_tables(build: Build) -> dict[str, _SymbolTable]:
    """By C file."""
    sources = {name: path for name, path in build.files.items() if path.suffix == ".c"}
    recipe = Recipe(BundledClang(), None, (*PORTABLE_FLAGS, "-w"))

    def tables() -> bytes:
        objects = recipe.library_objects(list(sources.values()), build.include_folders)
        return json.dumps([_symbol_table(compiled.content) for compiled in objects]).encode()

    kept = json.loads(FileCache().fetch("builds", digest("symbols", build.source_hash, recipe.fingerprint), tables))
    return {name: _SymbolTable(*table) for name, table in zip(sources, kept, strict=True)}


def _symbol_table(content: bytes) -> _SymbolTable:
    table = ELFFile(BytesIO(content)).get_section_by_name(".symtab")
    assert isinstance(table, SymbolTableSection)
    public = [table.get_symbol(index) for index in range(table["sh_info"], table.num_symbols())]
    used = [symbol.name for symbol in public if symbol["st_shndx"] == "SHN_UNDEF"]
    return _SymbolTable([symbol.name for symbol in public if symbol.name not in used], used)
