"""Makes a submission safe to repeat."""

import json
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel
from sqlalchemy.orm import Session

from cyclescout.app.storage.database import lock
from cyclescout.app.storage.tables import IdempotencyRow
from cyclescout.common.cache import digest
from cyclescout.common.errors import InputError


@dataclass(frozen=True)
class Receipt:
    """Hashes of an Idempotency-Key and its request. It is kept as long as what the request made."""

    key: str | None
    """Without one, nothing is found or kept."""
    request: str

    @classmethod
    def of(cls, key: str | None, request: BaseModel, place: str = "") -> Self:
        """`place` tells apart equal requests that are sent to different things."""
        # Without defaults, so that a later version with more options still knows the request.
        stated = request.model_dump(mode="json", exclude_defaults=True)
        return cls(key and digest(key), digest(place, json.dumps(stated, sort_keys=True)))

    def find(self, session: Session, *, locking: bool = False) -> str | None:
        """The id of the job or batch that the key made before. `locking` keeps others from making one meanwhile."""
        if self.key and locking:
            lock(session, f"idempotency {self.key}")
        if not self.key or (seen := session.get(IdempotencyRow, self.key)) is None:
            return None
        if seen.request != self.request:
            raise InputError("This Idempotency-Key was used for a different request. Use a new key.")
        return seen.job_id or seen.batch_id

    def keep(self, session: Session, *, job_id: str | None = None, batch_id: str | None = None) -> None:
        if self.key:
            session.add(IdempotencyRow(key=self.key, request=self.request, job_id=job_id, batch_id=batch_id))
