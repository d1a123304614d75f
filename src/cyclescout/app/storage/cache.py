"""Traces and calibrations, shared through the database by workers that share no disk."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from cyclescout.app.storage.database import Database, lock
from cyclescout.app.storage.tables import CacheRow
from cyclescout.common.cache import FileCache

_KEPT_FOR = timedelta(days=30)


class DatabaseCache:
    """What it lacks comes from this computer's file cache, which the Python library fills too, or is computed."""

    def __init__(self, database: Database, files: FileCache | None = None) -> None:
        self._database = database
        self._files = files or FileCache()

    def fetch(self, kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
        stored = select(CacheRow.content).where(CacheRow.kind == kind, CacheRow.key == key)
        with self._database.transaction() as session:
            if (content := session.scalar(stored)) is not None:
                return content
        # On PostgreSQL, whoever computes holds this lock, and loses it by dying. SQLite's users are on one
        # computer, where the file cache's own lock does the same.
        with self._database.transaction() as holder:
            lock(holder, f"computing {kind} {key}")
            with self._database.transaction() as session:
                content = session.scalar(stored)
            if content is None:
                content = self._files.fetch(kind, key, compute)
                with self._database.transaction(writing=True) as session:
                    session.merge(CacheRow(kind=kind, key=key, created_at=datetime.now(UTC), content=content))
        return content


def drop_old_entries(session: Session) -> None:
    """Each new seed and each new version leaves some behind. No stored result depends on them."""
    session.execute(delete(CacheRow).where(CacheRow.created_at < datetime.now(UTC) - _KEPT_FOR))
