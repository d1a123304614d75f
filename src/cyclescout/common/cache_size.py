"""Keeps the cache folder under its cap. What was used longest ago goes first."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from cyclescout.common.environment import Count, from_environment

KEPT_FOR = timedelta(days=30)
_BLOCK_BYTES = 4096
_TALLY = "growth"
"""A file with one byte for each block stored since the last pruning. Appending to it needs no lock and no scan."""
_PRUNINGS_PER_CAP = 16


@dataclass(frozen=True)
class CachedFile:
    path: Path
    size_bytes: int
    used_at: float


@dataclass(frozen=True)
class _Cap:
    max_cache_mb: Count = 2048


def cap_bytes() -> int:
    return from_environment(_Cap).max_cache_mb << 20


def cached_files(folder: Path) -> Iterator[CachedFile]:
    for place, _, names in os.walk(folder):
        for name in names:
            path = Path(place, name)
            with suppress(FileNotFoundError):
                status = path.lstat()
                if status.st_size and path != folder / _TALLY:
                    yield CachedFile(path, status.st_size, status.st_mtime)


def note_growth(folder: Path, size_bytes: int) -> None:
    """Each pruning leaves room for all that is stored before the next."""
    cap = cap_bytes()
    room_bytes = cap // _PRUNINGS_PER_CAP
    with (folder / _TALLY).open("ab") as tally:
        tally.write(bytes(size_bytes // _BLOCK_BYTES + 1))
        is_due = tally.tell() * _BLOCK_BYTES > room_bytes
        if is_due:
            tally.truncate(0)
    if is_due:
        prune(folder, cap - room_bytes)


def prune(folder: Path, max_bytes: int, unused_for: timedelta = timedelta.max) -> list[CachedFile]:
    """Returns what it removed."""
    removed, total_bytes, now = [], 0, time.time()
    for file in sorted(cached_files(folder), key=lambda file: file.used_at, reverse=True):
        total_bytes += file.size_bytes
        if total_bytes > max_bytes or now - file.used_at > unused_for.total_seconds():
            file.path.unlink(missing_ok=True)
            file.path.with_name(f"{file.path.name}.lock").unlink(missing_ok=True)
            removed.append(file)
    return removed
