"""Traces and calibrations, shared through PostgreSQL by workers that share no disk."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from sqlalchemy import delete, func, select, tuple_
from sqlalchemy.orm import Session

from cyclescout.app.errors import StorageError
from cyclescout.app.storage.database import Database, lock
from cyclescout.app.storage.tables import CacheRow
from cyclescout.common.cache import FileCache
from cyclescout.common.cache_size import KEPT_FOR, cap_bytes

_SIZE = func.length(CacheRow.content)


class DatabaseCache:
    """What it lacks comes from this computer's file cache, which the Python library fills too, or is computed."""

    def __init__(self, database: Database, files: FileCache | None = None) -> None:
        self._database = database
        self._files = files or FileCache()

    def fetch(self, kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
        # SQLite's users are on one computer, where a second copy would only swell the database and its backups.
        if self._database.file:
            return self._files.fetch(kind, key, compute)
        stored = select(CacheRow.content).where(CacheRow.kind == kind, CacheRow.key == key)
        with self._database.transaction() as session:
            if (content := session.scalar(stored)) is not None:
                return content
        # Whoever computes holds this lock, and loses it by dying.
        with self._database.transaction() as holder:
            lock(holder, f"computing {kind} {key}")
            with self._database.transaction() as session:
                content = session.scalar(stored)
            if content is None:
                content = self._files.fetch(kind, key, compute)
                with suppress(StorageError), self._database.transaction(writing=True) as session:
                    session.merge(CacheRow(kind=kind, key=key, created_at=datetime.now(UTC), content=content))
                    drop_entries_beyond(session, max_bytes=cap_bytes())
        return content


def entry_totals(session: Session) -> tuple[int, int]:
    """How many there are, and their bytes."""
    count, size_bytes = session.execute(select(func.count(), func.sum(_SIZE))).one()
    return count, size_bytes or 0


def drop_old_entries(session: Session) -> None:
    """Each new seed and each new version leaves some behind. No stored result depends on them."""
    session.execute(delete(CacheRow).where(CacheRow.created_at < datetime.now(UTC) - KEPT_FOR))


def drop_entries_beyond(session: Session, *, max_bytes: int) -> None:
    """The newest stay."""
    total = func.sum(_SIZE).over(order_by=CacheRow.created_at.desc()).label("total")
    entries = select(CacheRow.kind, CacheRow.key, total).subquery()
    excess = select(entries.c.kind, entries.c.key).where(entries.c.total > max_bytes)
    session.execute(delete(CacheRow).where(tuple_(CacheRow.kind, CacheRow.key).in_(excess)))
