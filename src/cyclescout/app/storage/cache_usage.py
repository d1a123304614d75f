"""The cache folder and the database's entries, counted and pruned together."""

from dataclasses import dataclass
from pathlib import Path

from cyclescout.app.storage.cache import drop_entries_beyond, drop_old_entries, entry_totals
from cyclescout.app.storage.database import Database
from cyclescout.common.cache import FileCache
from cyclescout.common.cache_size import KEPT_FOR, cached_files, cap_bytes, prune


@dataclass(frozen=True)
class Share:
    count: int
    size_bytes: int


@dataclass(frozen=True)
class CacheUsage:
    folder: Path
    size_bytes: int
    cap_bytes: int
    kinds: dict[str, Share]
    """Of the folder."""
    database: Share


@dataclass(frozen=True)
class Pruned:
    removed_count: int
    freed_bytes: int
    kept_bytes: int


def cache_usage(database: Database) -> CacheUsage:
    folder = FileCache().folder
    sizes: dict[str, list[int]] = {}
    for file in cached_files(folder):
        sizes.setdefault(file.path.relative_to(folder).parts[0], []).append(file.size_bytes)
    kinds = {kind: Share(len(own), sum(own)) for kind, own in sorted(sizes.items())}
    with database.transaction() as session:
        stored = Share(*entry_totals(session))
    return CacheUsage(folder, sum(share.size_bytes for share in kinds.values()), cap_bytes(), kinds, stored)


def prune_caches(database: Database, *, max_bytes: int) -> Pruned:
    """The files go first: on a full disk, that makes room for the database's work."""
    files = prune(FileCache().folder, max_bytes, KEPT_FOR)
    with database.transaction(writing=True) as session:
        before = Share(*entry_totals(session))
        drop_old_entries(session)
        # Only earlier versions kept entries in SQLite.
        drop_entries_beyond(session, max_bytes=0 if database.file else max_bytes)
        after = Share(*entry_totals(session))
    if after != before:
        database.release_free_space()
    freed_bytes = sum(file.size_bytes for file in files) + before.size_bytes - after.size_bytes
    kept_bytes = sum(file.size_bytes for file in cached_files(FileCache().folder)) + after.size_bytes
    return Pruned(len(files) + before.count - after.count, freed_bytes, kept_bytes)
