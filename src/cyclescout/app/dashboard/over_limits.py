"""What a list of batches says of their results, without unpacking any."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from cyclescout.app.storage.batches import BatchListing
from cyclescout.app.storage.listings import list_explorations


def over_limits_counts(session: Session, batches: Iterable[BatchListing]) -> dict[str, int]:
    """By batch, the members in which nothing fits the limits."""

    def count(batch: BatchListing) -> int:
        members = list_explorations(session, limit=batch.member_count, batch_id=batch.id, status="succeeded").items
        return sum(member.breaks_a_limit for member in members)

    return {batch.id: count(batch) for batch in batches}
