"""Running and recent work."""

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.over_limits import over_limits_counts
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, url
from cyclescout.app.reports.batch_verdict import batch_verdict
from cyclescout.app.reports.matrix import load_batch_results
from cyclescout.app.storage.batches import BatchListing, list_recent
from cyclescout.app.storage.explorations import load_summary
from cyclescout.app.storage.jobs import Job
from cyclescout.app.storage.listings import list_explorations
from cyclescout.explorer.results import Verdict

router = APIRouter()
_PAGE_SIZE = 20
_MOST_MEMBERS_READ = 8
"""A batch's verdict takes every member's result, and the page is polled. A larger batch shows only its counts."""


@router.get("/")
def home(request: Request, service: TheService, number: PageNumber = 1) -> Response:
    with service.reading() as session:
        running = list_explorations(session, limit=_PAGE_SIZE, status="running")
        queued_count = list_explorations(session, limit=0, status="queued").total
        pager = Pager(number, _PAGE_SIZE, list_recent(session, limit=0).total, lambda to: url("/", page=to))
        recent = list_recent(session, limit=pager.size, offset=pager.offset).items
        over_limits = over_limits_counts(session, [work for work in recent if isinstance(work, BatchListing)])
        verdicts = {work.id: verdict for work in recent if (verdict := _verdict_of(session, work))}
    shown = {"running": running.items, "queued_count": queued_count, "recent": recent}
    return page(request, "home.html", pager=pager, verdict_of=verdicts, over_limits=over_limits, **shown)


def _verdict_of(session: Session, work: Job | BatchListing) -> Verdict | None:
    if work.status != "succeeded":
        return None
    if not isinstance(work, BatchListing):
        return load_summary(session, exploration_id=work.id).result.verdict
    is_small = work.member_count <= _MOST_MEMBERS_READ
    return batch_verdict(load_batch_results(session, batch_id=work.id)) if is_small else None
