"""What the threads of one process share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Condition, Event

from sqlalchemy.orm import Session

from cyclescout.app.settings import Settings
from cyclescout.app.storage.database import Database
from cyclescout.common.errors import InputError


class Service:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.from_environment()
        if self.settings.broker_url and not (self.settings.database_url or "").startswith("postgres"):
            raise InputError("CYCLESCOUT_BROKER_URL needs CYCLESCOUT_DATABASE_URL to name a PostgreSQL database.")
        self.database = Database(self.settings)
        self.stopping = Event()
        self.change_count = 0
        self._changed = Condition()

    def reading(self) -> AbstractContextManager[Session]:
        return self.database.transaction()

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Once it has committed, whatever it queued is dispatched at once, not at the next poll."""
        with self.database.transaction(writing=True) as session:
            yield session
        self._announce()

    def wait_for_change(self, seen_count: int, timeout_s: float) -> None:
        """Until `change_count` has moved on, or the service is stopping."""
        with self._changed:
            self._changed.wait_for(lambda: self.change_count != seen_count or self.stopping.is_set(), timeout_s)

    def stop(self) -> None:
        self.stopping.set()
        self._announce()

    def _announce(self) -> None:
        with self._changed:
            self.change_count += 1
            self._changed.notify_all()
