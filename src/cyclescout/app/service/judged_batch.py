"""A batch as the API and `batch --json` give it."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from cyclescout.app.reports.batch_verdict import batch_verdict
from cyclescout.app.reports.matrix import load_batch_results
from cyclescout.app.reports.schemes import ComparedScheme, compared_schemes
from cyclescout.app.storage.batches import Batch, load_batch, load_batch_progress
from cyclescout.explorer.results import Verdict


@dataclass(frozen=True, kw_only=True)
class JudgedBatch(Batch):
    verdict: Verdict | None
    """Null until all members have ended."""
    schemes: list[ComparedScheme]
    """If the members differ in a signature or a group: best first, once all have ended."""


def load_judged_batch(session: Session, *, batch_id: str) -> JudgedBatch:
    # A verdict reads every member's result, which is too much for each poll.
    if not load_batch_progress(session, batch_id=batch_id).is_finished:
        return JudgedBatch(**vars(load_batch(session, batch_id=batch_id)), verdict=None, schemes=[])
    found = load_batch_results(session, batch_id=batch_id)
    return JudgedBatch(**vars(found.batch), verdict=batch_verdict(found), schemes=compared_schemes(found))
