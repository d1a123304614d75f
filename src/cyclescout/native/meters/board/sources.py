"""What each routine compiles from. A board's readings of it hold for as long as that stays the same."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.native.library import ROUTINE_PREFIX, Build
from cyclescout.native.meters.board.declarations import Declaration, declarations_in
from cyclescout.native.toolchain.compiler import CLANG_HEADERS, zig, zig_version

SOURCE_DIGITS = 10
_CORES = ("riscv32-unknown-elf", "thumbv6m-none-eabi", "thumbv7em-none-eabi")
"""Portable C takes different branches on them. Any other core takes the first one's."""
_UNIT_START = re.compile(r'^# 1 "<built-in>" 1\n', re.MULTILINE)
_NOT_CODE = re.compile(r"^# \d+ .*\n|(?<=noinline), aligned\(\d+\)", re.MULTILINE)
"""Line numbers, and where a routine is placed, which the board's own link decided anyway."""

_Unit = Mapping[str, Sequence[Declaration]]


@cache
def routine_sources(build: Build) -> dict[str, str]:
    def compute() -> bytes:
        return json.dumps(hashes_of_routines(build.sources, build.include_folders)).encode()

    key = digest("routines", build.source_hash, zig_version(), folder_digest(Path(__file__).parent, ".py"))
    sources: dict[str, str] = json.loads(FileCache().fetch("builds", key, compute))
    return sources


def hashes_of_routines(sources: Sequence[Path], include_folders: Sequence[Path]) -> dict[str, str]:
    """Of each one's tokens, and those of the types, constants and helpers that it uses. Other routines do not count."""
    by_routine: dict[str, list[str]] = {}
    for core in _CORES:
        units = [_by_name(declarations_in(text)) for text in _preprocessed(sources, include_folders, core)]
        shared = {name: unit for unit in units for name in unit if any(found.is_shared for found in unit[name])}
        for unit in units:
            for name in (name for name in unit if any(map(_is_routine, unit[name]))):
                by_routine.setdefault(name, []).append(_hash(name, unit, shared))
    return {name: digest(*hashes)[:SOURCE_DIGITS] for name, hashes in sorted(by_routine.items())}


def _preprocessed(sources: Sequence[Path], include_folders: Sequence[Path], core: str) -> list[str]:
    # The front end itself takes all files in one process, where the driver would start one for each.
    options = ("-cc1", "-E", "-std=c11", "-ffreestanding", "-fgnuc-version=4.2.1", "-triple", core)
    includes = (f"-I{folder}" for folder in include_folders)
    output = zig("clang", *options, "-isystem", CLANG_HEADERS, *includes, *sources)
    return [_NOT_CODE.sub("", text) for text in _UNIT_START.split(output)[1:]]


def _by_name(declarations: Iterable[Declaration]) -> _Unit:
    unit: dict[str, list[Declaration]] = {}
    for declaration in declarations:
        for name in declaration.names:
            unit.setdefault(name, []).append(declaration)
    return unit


def _is_routine(found: Declaration) -> bool:
    return found.is_function and found.names[0].startswith(ROUTINE_PREFIX) and "noinline" in found.tokens


def _hash(routine: str, own: _Unit, shared: Mapping[str, _Unit]) -> str:
    used: set[tuple[str, ...]] = set()
    pending, seen = [(routine, own)], set()
    while pending:
        name, unit = pending.pop()
        if name in shared and not any(found.is_function or "=" in found.tokens for found in unit[name]):
            unit = shared[name]
        if (name, id(unit)) in seen or (name != routine and any(map(_is_routine, unit[name]))):
            continue
        seen.add((name, id(unit)))
        # A function's prototype says nothing that its definition does not.
        for declaration in [found for found in unit[name] if found.is_function] or unit[name]:
            used.add(declaration.tokens)
            pending += ((token, unit) for token in set(declaration.tokens) if token in unit)
    return digest(*sorted(map(" ".join, used)))
