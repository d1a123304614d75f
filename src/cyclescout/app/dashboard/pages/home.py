"""Running and recent work."""

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, url
from cyclescout.app.storage.batches import list_batches
from cyclescout.app.storage.listings import list_explorations

router = APIRouter()
_PAGE_SIZE = 20
_RECENT_BATCHES = 5


@router.get("/")
def home(request: Request, service: TheService, number: PageNumber = 1) -> Response:
    with service.reading() as session:
        running = list_explorations(session, limit=_PAGE_SIZE, status="running")
        queued_count = list_explorations(session, limit=0, status="queued").total
        pager = Pager(number, _PAGE_SIZE, list_explorations(session, limit=0).total, lambda to: url("/", page=to))
        recent = list_explorations(session, limit=pager.size, offset=pager.offset)
        batches = list_batches(session, limit=_RECENT_BATCHES)
    work = {"running": running.items, "queued_count": queued_count, "recent": recent.items, "batches": batches}
    return page(request, "home.html", pager=pager, **work)
